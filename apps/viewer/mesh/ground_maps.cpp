#include "mesh/ground_maps.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <numbers>

namespace drumlin::viewer::mesh {
namespace {

/// Samples beyond a map's own, for slopes and hollows.
constexpr int kApron = 2;

/// The part of an axis within the limits, and for each of its samples the nearest of those.
struct Clipped {
    Axis axis;
    std::vector<int> nearest;

    Clipped(const Axis& whole, Range limits) {
        std::int64_t begin = 0;
        std::int64_t end = whole.count;
        while (begin < end && whole.position(begin) < limits.low) ++begin;
        while (begin < end && whole.position(end - 1) > limits.high) --end;
        axis = begin < end ? whole.slice(begin, end - begin) : Axis{.origin = (limits.low + limits.high) / 2};
        for (std::int64_t i = 0; i < whole.count; ++i)
            nearest.push_back(static_cast<int>(std::clamp<std::int64_t>(i - begin, 0, axis.count - 1)));
    }
};

/// The centres of a map's texels and of its apron. Outside the world's bounds the edge is repeated.
class Lattice {
  public:
    Lattice(const Design& design, const PieceKey& key, int levels_up)
        : step(design.quadtree().side(key.level + levels_up) / design.profile.texels),
          side(((design.profile.texels + 2 * kMapBorder) >> levels_up) + 2 * kApron),
          detail(design.detail(key.level + levels_up)),
          x_(axis(key.x, design.profile.texels, levels_up), design.quadtree().bounds().x),
          z_(axis(key.z, design.profile.texels, levels_up), design.quadtree().bounds().z) {}

    [[nodiscard]] Grid grid() const { return {x_.axis, z_.axis}; }
    [[nodiscard]] std::size_t samples() const { return static_cast<std::size_t>(x_.axis.count * z_.axis.count); }

    /// From one item for each sample of `grid` to one for each point.
    template <class T>
    void spread(std::vector<T>& items) const {
        if (items.size() == static_cast<std::size_t>(side) * side) return;
        std::vector<T> all;
        all.reserve(static_cast<std::size_t>(side) * side);
        for (const int row : z_.nearest) {
            for (const int column : x_.nearest) all.push_back(items[row * x_.axis.count + column]);
        }
        items = std::move(all);
    }

    double step;
    int side;
    Detail detail;

  private:
    [[nodiscard]] Axis axis(std::int64_t tile, int texels, int levels_up) const {
        return {step / 2, side, step, ((tile * texels - kMapBorder) >> levels_up) - kApron};
    }

    Clipped x_;
    Clipped z_;
};

glm::vec3 channels(Color color) { return {color.red, color.green, color.blue}; }

/// Where instances are drawn, the ground beneath takes only a little of their colour.
float tint_at(int level, int last_drawn) { return level > last_drawn ? 1.0F : level == last_drawn ? 0.75F : 0.3F; }

/// What a rule's instances add to a texel, for each one on a square metre: their colour times their cover, and that
/// cover.
glm::vec4 paint_of(const ScatterRule& rule, float tint) {
    // From the side, a tree hides more ground than it stands on.
    const double size = (rule.sizes.low + rule.sizes.high) / 2;
    const double hidden = size * size * rule.radius * (std::numbers::pi * rule.radius + 2 * rule.height);
    return tint * tint * static_cast<float>(hidden) * glm::vec4(channels(rule.color), 1);
}

class MapMaker {
  public:
    MapMaker(const Design& design, const PieceKey& key, int levels_up)
        : design_(design),
          level_(key.level + levels_up),
          lattice_(design, key, levels_up),
          step_(static_cast<float>(lattice_.step)),
          depth_unit_(static_cast<float>(design.depth_unit(key.level))),
          sea_(static_cast<float>(design.world.sea_level().value_or(kNoWater))) {}

    Result<GroundMap> make() {
        if (auto sampled = sample(); !sampled) return tl::unexpected(sampled.error());
        is_stepped_ = std::ranges::all_of(height_, [](float height) { return height == std::floor(height); });
        GroundMap map;
        map.side = lattice_.side - 2 * kApron;
        map.has_water = !std::ranges::equal(water_, height_, std::less_equal());
        map.cover.reserve(static_cast<std::size_t>(map.side) * map.side);
        map.shape.reserve(map.cover.capacity());
        for (int row = kApron; row < lattice_.side - kApron; ++row) {
            for (int column = kApron; column < lattice_.side - kApron; ++column)
                add_texel(row * lattice_.side + column, map);
        }
        return map;
    }

  private:
    Result<void> sample() {
        const auto rules = design_.world.scatter_rules();
        const std::size_t count = lattice_.samples();
        height_.resize(count);
        water_.resize(count);
        color_.resize(count);
        canopy_.assign(count, glm::vec4(0));
        std::vector<float> density(count * rules.size());
        const Surface out{.height = height_, .water_level = water_, .color = color_, .density = density};
        if (auto done = design_.world.surface(lattice_.grid(), out, lattice_.detail, {1}); !done) return done;
        for (std::size_t rule = 0; rule < rules.size(); ++rule) {
            const std::span plane(&density[rule * count], count);
            if ((rules[rule].structure.empty() && !rules[rule].model) ||
                std::ranges::count(plane, 0.0F) == std::ssize(plane))
                continue;
            const glm::vec4 paint = paint_of(rules[rule], tint_at(level_, design_.plant_levels[rule]));
            for (std::size_t i = 0; i < count; ++i) canopy_[i] += plane[i] * paint;
        }
        lattice_.spread(height_);
        lattice_.spread(water_);
        lattice_.spread(color_);
        lattice_.spread(canopy_);
        return {};
    }

    void add_texel(int i, GroundMap& map) const {
        constexpr float kTreetopShade = 0.8F;
        constexpr float kClearOfShore = 1;
        const float depth = map.has_water ? depth_at(i) : -depth_unit_;
        map.has_land = map.has_land || depth < kClearOfShore;
        const glm::vec4 trees = canopy_[i] * (depth > 0 ? 0 : 1 / std::sqrt(1 + canopy_[i].a * canopy_[i].a));
        const glm::vec3 color = channels(color_[i]) * (1 - trees.a) + kTreetopShade * glm::vec3(trees);
        map.cover.emplace_back(glm::vec4(color, 255 * trees.a) + 0.5F);

        const glm::vec3 normal = normal_at(i);
        const glm::vec3 signed_part(normal.x, normal.z, depth / (std::abs(depth) + depth_unit_));
        map.shape.emplace_back(127.0F * signed_part + 128.5F, 255 * (is_stepped_ ? 0.5F : openness_at(i)));
    }

    /// Heights in whole metres get a broad look, since their steps would beat against the texels.
    [[nodiscard]] glm::vec3 normal_at(int i) const {
        const float* h = &height_[i];
        const int down = lattice_.side;
        if (!is_stepped_) return glm::normalize(glm::vec3(h[-1] - h[1], 2 * step_, h[-down] - h[down]));
        glm::vec3 sum(0);
        for (int aside = -kApron; aside <= kApron; ++aside) {
            for (int out = 1; out <= kApron; ++out) {
                sum += glm::vec3(h[aside * down - out] - h[aside * down + out], 2 * float(out) * step_,
                                 h[aside - out * down] - h[aside + out * down]);
            }
        }
        return glm::normalize(sum);
    }

    /// A bank is measured from the water beside it, which puts the shore between the two texels.
    [[nodiscard]] float depth_at(int i) const {
        const float depth = water_[i] - height_[i];
        if (depth > 0) return depth * murkiness(water_[i]);
        float best = std::max(depth, -depth_unit_);
        const int side = lattice_.side;
        for (const int offset : {-1, 1, -side, side, -side - 1, -side + 1, side - 1, side + 1}) {
            const float level = water_[i + offset];
            const float beside = level - height_[i + offset];
            // Steep banks would pinch a stream that is one texel wide out of sight.
            if (beside > 0)
                best = std::max(best, murkiness(level) * std::max(-std::abs(level - height_[i]), -3 * beside));
        }
        return best;
    }

    /// Rivers and lakes are shallow, and would hardly show if they were as clear as the sea.
    [[nodiscard]] float murkiness(float level) const { return 1 + 1.5F * std::clamp(level - sea_, 0.0F, 2.0F); }

    /// A half on a plane, less in a hollow and more on a crest.
    [[nodiscard]] float openness_at(int i) const {
        const float* h = &height_[i];
        const int down = kApron * lattice_.side;
        const float around = h[-kApron] + h[kApron] + h[-down] + h[down] + h[-down - kApron] + h[-down + kApron] +
                             h[down - kApron] + h[down + kApron];
        const float bulge = (*h - around / 8) / (0.5F * step_);
        return 0.5F + 0.5F * bulge / (1 + std::abs(bulge));
    }

    const Design& design_;
    int level_;
    Lattice lattice_;
    float step_;
    float depth_unit_;
    float sea_;
    bool is_stepped_ = false;
    std::vector<float> height_;
    std::vector<float> water_;
    std::vector<Color> color_;
    std::vector<glm::vec4> canopy_;
};

}  // namespace

Result<std::array<GroundMap, 2>> make_ground_maps(const Design& design, const PieceKey& key) {
    std::array<GroundMap, 2> maps;
    for (int levels_up = 0; levels_up < (design.profile.rich_shading ? 2 : 1); ++levels_up) {
        auto map = MapMaker(design, key, levels_up).make();
        if (!map) return tl::unexpected(map.error());
        maps[levels_up] = std::move(*map);
    }
    return maps;
}

}  // namespace drumlin::viewer::mesh
