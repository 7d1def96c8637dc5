// Trees, rocks and plants, seen from the south and above, and lit from the north-west.

#include "picture/art/sprites.hpp"

#include <algorithm>
#include <cmath>

#include "base/dice.hpp"
#include "picture/art/canvas.hpp"

namespace drumlin::art {
namespace {

constexpr int kSpriteVariants = 4;
constexpr Color kBark{112, 78, 52};

/// Paints one sprite. Places are in multiples of its radius, east and up from its foot.
class Figure {
  public:
    Figure(Canvas& canvas, Color color, double radius, int room, std::uint64_t seed)
        : canvas_(canvas),
          color_(color),
          radius_(radius),
          foot_x_(canvas.width / 2.0),
          foot_y_(canvas.height - room),
          seed_(seed),
          dice_(seed) {}

    void broadleaf() { tree(kBark, 0.55, 1, 0.92); }
    void birch() { tree({226, 222, 208}, 0.75, 0.85, 1.1); }
    void acacia() {
        for (const double side : {-0.45, 0.5}) limb({0, 0}, {side * 0.1, 0.6}, {side, 1.15}, 0.09, 0.06, kBark);
        crown({-0.35, 1.2}, 0.65, 0.36);
        crown({0.25, 1.45}, 0.72, 0.38);
        finish(0.9);
    }
    void bush() {
        crown({0, 0.6}, 1, 0.75);
        finish(0.9);
    }

    void conifer() {
        limb({0, 0}, {0, 0.3}, {0, 0.6}, 0.16, 0.14, tone(kBark, -0.6));
        const int tiers = radius_ < 9 ? 3 : radius_ < 16 ? 4 : 5;
        const double rise = 2.45 / (tiers + 0.7);
        for (int tier = 0; tier < tiers; ++tier) {
            const double hem = 0.38 + tier * rise;
            const double reach = 0.95 - 0.6 * tier / (tiers - 1);
            const double tall = rise * (tier + 1 == tiers ? 1.7 : 2.1);
            each([&](int x, int y, Point at) {
                const double side = at.east / reach;
                const double up = (at.up - hem - 0.16 * side * side + (x % 3 == tier % 3 ? 1 / radius_ : 0)) / tall;
                if (up < 0 || std::abs(side) > 1 - up) return;
                const double light = -1.1 * side / (1.05 - up) + 0.7 * cloud(seed_, x, y * 0.6, 1.6) +
                                     (tier + 1 < tiers && up > 0.3 ? -1.3 : 0.35);
                canvas_.dab(x, y, tone(color_, std::round(std::clamp(light, -2.0, 2.0)) * 1.1 + 0.9));
            });
        }
        finish(0.8);
    }

    void palm() {
        const Point top{dice_.between(-0.25, 0.25), 1.65};
        limb({0, 0}, {top.east < 0 ? 0.35 : -0.35, 0.9}, top, 0.12, 0.07, {168, 128, 80});
        constexpr std::array<Point, 7> kTips{
            {{-0.55, 0.5}, {0.6, 0.45}, {-0.98, 0.02}, {0.98, -0.03}, {-0.75, -0.52}, {0.72, -0.56}, {0.05, -0.5}}};
        for (const Point& tip : kTips) {
            const Point arch{top.east + tip.east * 0.6, top.up + tip.up * 0.3 + 0.36};
            limb(top, arch, {top.east + tip.east, top.up + tip.up}, 0.15, 0.05,
                 tone(color_, tip.up - 0.7 * tip.east + 0.2));
        }
        finish(0.6);
    }

    void cactus() {
        for (const double side : {-0.92, 0.92}) {
            const double low = dice_.between(0.6, 1.2);
            limb({0, low}, {side * 1.1, low - 0.2}, {side, low + 0.8}, 0.18, 0.18, color_);
        }
        limb({0, 0.1}, {0, 1}, {0, 2.2}, 0.28, 0.26, color_);
        finish(0.7);
    }

    void boulder() {
        const double side = dice_.below(2) == 0 ? -0.62 : 0.62;
        stone({-0.15 * side, 0.5}, 0.85, dice_.between(0.62, 0.8));
        stone({side, 0.16}, 0.42, 0.36);
        finish(1);
    }

    void tuft() { plant("   6   /6  5  6/5 64 5 / 5 4 4 / 343432/  222  "); }
    void flower() { plant("  *     / *+*    /  *   * /  4  *+*/5 4   * / 43  54 /  3   3 "); }

  private:
    struct Point {
        double east = 0;
        double up = 0;
    };

    template <class Work>
    void each(const Work& work) {
        canvas_.each([&](int x, int y) {
            work(x, y, Point{(x + 0.5 - foot_x_) / radius_, (foot_y_ - y - 0.5) / radius_});
        });
    }

    void plant(std::string_view rows) {
        const bool blooms = rows.find('*') != std::string_view::npos;
        const auto shift = static_cast<int>(dice_.below(3));
        canvas_.stamp(static_cast<int>(foot_x_) - 5 + shift, static_cast<int>(foot_y_) - 6, rows,
                      blooms ? Color{62, 122, 56} : tone(color_, -0.5), tone(color_, shift * 0.6));
    }

    /// A round bar along a curve that leans towards `bend`.
    void limb(Point from, Point bend, Point to, double from_width, double to_width, Color color) {
        const int steps = static_cast<int>(4 * radius_);
        for (int step = 0; step <= steps; ++step) {
            const double far = static_cast<double>(step) / steps;
            const auto along = [&](double a, double b, double c) {
                return radius_ * ((1 - far) * ((1 - far) * a + 2 * far * b) + far * far * c);
            };
            const double middle_x = foot_x_ + along(from.east, bend.east, to.east);
            const double middle_y = foot_y_ - along(from.up, bend.up, to.up);
            const double width = std::max(radius_ * (from_width + (to_width - from_width) * far), 0.72);
            for (auto y = static_cast<int>(middle_y - width); y <= std::min(middle_y + width, foot_y_); ++y) {
                for (auto x = static_cast<int>(middle_x - width); x <= middle_x + width; ++x) {
                    const double east = (x + 0.5 - middle_x) / width;
                    const double south = (y + 0.5 - middle_y) / width;
                    if (east * east + south * south <= 1)
                        canvas_.dab(x, y, tone(color, east < -0.35 ? 0.7 : east > 0.3 ? -0.9 : 0));
                }
            }
        }
    }

    /// Clumps of leaves in an oval, the lowest first.
    void crown(Point middle, double wide, double tall) {
        constexpr std::array<Point, 10> kClumps{{{0, -0.5},
                                                 {0.45, -0.36},
                                                 {-0.45, -0.38},
                                                 {0.58, 0.05},
                                                 {-0.58, 0.02},
                                                 {0.08, -0.08},
                                                 {0.36, 0.42},
                                                 {-0.02, 0.56},
                                                 {-0.38, 0.4},
                                                 {-0.12, 0.2}}};
        for (const Point& clump : kClumps) {
            const double east = clump.east + dice_.between(-0.07, 0.07);
            const double up = clump.up + dice_.between(-0.07, 0.07);
            const double size = dice_.between(0.4, 0.5);
            each([&](int x, int y, Point at) {
                const Point whole{(at.east - middle.east) / wide, (at.up - middle.up) / tall};
                const Point own{(whole.east - east) / size, (whole.up - up) / size};
                if (std::abs(own.east) > 1.2 || std::abs(own.up) > 1.2) return;
                const double leaves = cloud(seed_, x, y * 1.3, radius_ < 12 ? 1.7 : 2.3);
                if (own.east * own.east + own.up * own.up > 1 + 0.22 * leaves) return;
                const double light = 1.05 * whole.up - 0.5 * whole.east + 1.35 * own.up - 0.5 * own.east + 0.6 * leaves;
                canvas_.dab(x, y, tone(color_, std::round(std::clamp(light, -2.0, 2.0)) * 1.2 + 0.6));
            });
        }
    }

    void tree(Color bark, double clear, double wide, double tall) {
        limb({0, 0}, {dice_.between(-0.1, 0.1), clear / 2}, {0, clear + 0.4}, 0.17 * wide * wide, 0.1, bark);
        crown({0, clear + tall * 0.85}, wide, tall);
        finish(0.85 * wide);
    }

    /// Flat faces: a top, a lit west side and a shaded east one.
    void stone(Point middle, double wide, double tall) {
        const double ridge = dice_.between(-0.1, 0.35);
        const double tilt = dice_.between(-0.25, 0.25);
        each([&](int x, int y, Point at) {
            const double east = (at.east - middle.east) / wide;
            const double up = (at.up - middle.up) / tall;
            if (std::abs(east) > 1 || up < -0.9 || up > 0.95 + tilt * east || std::abs(east - tilt) + up > 1.35 ||
                std::abs(east) - up > 1.6)
                return;
            const bool is_top = up > 0.05 + 0.45 * std::abs(east - ridge);
            const double light = is_top ? 1.5 : east > ridge - 0.2 * up ? -1.1 : 0.2;
            canvas_.dab(x, y, tone(color_, light - (up < -0.6 ? 0.6 : 0) - (grain(seed_, x, y) < 0.07 ? 0.6 : 0)));
        });
    }

    /// Draws a dark line round the figure, and a shadow beneath it.
    void finish(double shadow) {
        std::vector<Texel> added;
        each([&](int x, int y, Point at) {
            Texel texel{kShade, 0};
            const double east = (at.east - 0.12) / shadow;
            const double up = at.up / std::min(0.36 * shadow, (canvas_.height - foot_y_) / radius_);
            if (east * east + up * up < 1) texel.alpha = 62;
            for (const auto& [right, down] : {std::pair{0, 1}, {1, 0}, {-1, 0}, {0, -1}}) {
                const Texel beside = canvas_.at(x + right, y + down);
                if (beside.alpha == 255)
                    texel = {mixed(tone(beside.color, -2.4), kShade, right + down > 0 ? 0.12 : 0.3)};
            }
            added.push_back(canvas_.at(x, y).alpha == 255 ? Texel{{}, 0} : texel);
        });
        canvas_.each([&](int x, int y) {
            canvas_.dab(x, y, added[y * canvas_.width + x].color, added[y * canvas_.width + x].alpha);
        });
    }

    Canvas& canvas_;
    Color color_;
    double radius_;
    double foot_x_;
    double foot_y_;
    std::uint64_t seed_;
    Dice dice_;
};

struct Species {
    std::string_view structure;
    void (Figure::*paint)();
    Range radius;   ///< In sixteenths of a cell.
    double height;  ///< In radii.
};

constexpr std::array<Species, 11> kSpecies{{
    {"oak", &Figure::broadleaf, {8.5, 30}, 2.45},
    {"jungle", &Figure::broadleaf, {10, 36}, 2.45},
    {"birch", &Figure::birch, {7.5, 22}, 3},
    {"acacia", &Figure::acacia, {10, 32}, 2},
    {"conifer", &Figure::conifer, {7.5, 26}, 2.9},
    {"palm", &Figure::palm, {9.5, 26}, 2.4},
    {"cactus", &Figure::cactus, {6.5, 12}, 2.6},
    {"bush", &Figure::bush, {5, 11}, 1.5},
    {"boulder", &Figure::boulder, {5.5, 12}, 1.5},
    {"", &Figure::tuft, {6, 6}, 1.5},
    {"", &Figure::flower, {6, 6}, 1.5},
}};

const Species& species_of(const World& world, const ScatterRule& rule) {
    const auto named = [](std::string_view name) { return std::ranges::find(kSpecies, name, &Species::structure); };
    if (rule.structure.empty() && !rule.model) {
        const auto block = std::ranges::find(world.block_types(), rule.color, &BlockType::color);
        if (block != world.block_types().end() && block->solid) return *named("boulder");
        const bool is_tuft =
            block == world.block_types().end() ? is_green(rule.color) : block->texture.side == Texture("tuft");
        return kSpecies[kSpecies.size() - (is_tuft ? 2 : 1)];
    }
    if (!rule.structure.empty() && named(rule.structure) != kSpecies.end()) return *named(rule.structure);
    return *named(is_green(rule.color) || mentions(rule.name, {"tree"}) ? "oak" : "boulder");
}

}  // namespace

std::shared_ptr<const Tileset> sprites_for(const World& world, double step, int cell_pixels) {
    const double scale = std::clamp(cell_pixels, 8, 32) / 16.0;
    const int room = foot_room(cell_pixels);
    const auto radius_of = [&](const ScatterRule& rule, int variant) {
        const Range limits = species_of(world, rule).radius;
        const double true_size = rule.radius * (rule.sizes.low + rule.sizes.high) / 2 / step * 16;
        return scale * std::clamp(0.62 * true_size, limits.low, limits.high) * (1.06 - 0.07 * variant);
    };
    int width = 0;
    int height = 0;
    for (const ScatterRule& rule : world.scatter_rules()) {
        if (rule.radius <= 0) continue;
        width = std::max({width, 2 * static_cast<int>(1.25 * radius_of(rule, 0) + 2), 12});
        height = std::max(height, static_cast<int>(species_of(world, rule).height * radius_of(rule, 0)) + 3 + room);
    }
    if (width == 0) return nullptr;

    SheetMaker sheet("objects", width, height,
                     world.scatter_rules().size() > 16 ? 8 * kSpriteVariants : kSpriteVariants);
    for (const ScatterRule& rule : world.scatter_rules()) {
        for (int variant = 0; variant < kSpriteVariants && rule.radius > 0; ++variant) {
            sheet.add(rule.name, 1, [&](Canvas& canvas) {
                const Color color = tone(rule.color, variant % 2 == 0 ? 0.15 * variant : -0.1 * variant);
                Figure figure(canvas, color, radius_of(rule, variant), room, hash_with(variant, rule.name));
                (figure.*species_of(world, rule).paint)();
            });
        }
    }
    return std::make_shared<const Tileset>(sheet.finish());
}

}  // namespace drumlin::art
