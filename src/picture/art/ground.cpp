// The terrains of the generated tileset. Each is a calm field of one colour with a few small marks, which stay clear of
// the tile's sides so that any two variants can lie together.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/dice.hpp"
#include "base/float_mode.hpp"
#include "picture/art/outline.hpp"
#include "picture/art/trim.hpp"

namespace drumlin::art {
namespace {

constexpr std::size_t kMostTerrains = 250;
constexpr unsigned kWholeVariants = 22;
/// The last few have flowers, shells and the like.
constexpr unsigned kRareVariants = 8;

/// From the lowest layer to the highest.
enum class Look : std::uint8_t { sand, soil, grass, rock, snow, water };

struct Ground {
    std::string name;
    Look look;
    Color color;
};

Look look_of(const Swatch& tile) {
    const auto [red, green, blue] = tile.color;
    const int chroma = std::max({red, green, blue}) - std::min({red, green, blue});
    if (names_water(tile.name)) return Look::water;
    if (mentions(tile.name, {"snow", "glacier", "frost"})) return Look::snow;
    if (mentions(tile.name, {"rock", "stone", "cliff", "crag", "mountain", "scree", "scarp"})) return Look::rock;
    if (mentions(tile.name, {"sand", "beach", "desert", "dune"})) return Look::sand;
    if (mentions(tile.name, {"grass", "meadow", "heath", "savanna", "steppe", "prairie"}) || is_green(tile.color))
        return Look::grass;
    if (lightness(tile.color) > 200 && blue >= red - 12) return Look::snow;
    if (chroma < 20) return Look::rock;
    return lightness(tile.color) > 170 ? Look::sand : Look::soil;
}

/// Tames a loud colour, and leaves room for lighter and darker tones.
Color base_color(Look look, Color color) {
    constexpr std::array<Color, 6> kTypical{
        {{232, 210, 152}, {146, 110, 76}, {106, 168, 74}, {140, 134, 132}, {228, 238, 248}, {66, 156, 208}}};
    const auto [red, green, blue] = color;
    const double chroma = std::max({red, green, blue}) - std::min({red, green, blue});
    const double pull = look == Look::snow    ? 0.7
                        : look == Look::water ? 0.62
                                              : std::clamp((chroma - 60) / 130, 0.1, 0.65);
    return mixed(color, kTypical[static_cast<std::size_t>(look)], pull);
}

std::vector<Ground> grounds_of(const World& world) {
    std::vector<Ground> grounds;
    for (const Swatch& tile : world.tiles())
        grounds.push_back({tile.name, look_of(tile), base_color(look_of(tile), tile.color)});
    if (std::ranges::count(grounds, Look::water, &Ground::look) == 0)
        grounds.push_back({"water", Look::water, base_color(Look::water, {58, 120, 188})});
    // Darker grass overhangs lighter, as a wood does a meadow.
    std::ranges::stable_sort(grounds, {}, [](const Ground& one) { return std::pair(one.look, -lightness(one.color)); });
    return grounds;
}

struct Marks {
    std::vector<std::string_view> common;
    std::vector<std::string_view> rare;
    int most;  ///< In a tile.
};

const Marks& marks_of(Look look) {
    static const std::array<Marks, 6> marks{{
        {{"3", "5", "3 5", " 555/3   3", "55  /33 5/   3", "2/ 5"},
         {" ** /*55*/ 22 ", " 66 /5542/ 22 ", "6/2  6/   2"},
         4},
        {{"3", "5", "53/3", "33", "6/2", "5  3"}, {" 66 /6552/ 221", "2   /322/   3", " 6/552/22"}, 5},
        {{"6 6/2 2", "  6/6 5/323", "6/3", "5", "6   6/3 6 3/ 222", "2 2/ 2", " 6/52"},
         {" *** /**+**/ *** /3 2 3/ 222 ", "**   /+*   /2  **/   *+/    2", " ** /*++*/ ** /32 3",
          " 66 /6556/2552/ 22 "},
         4},
        {{"3", "5"}, {" 66/6552/ 11", "1/21/  1"}, 1},
        {{"3", "6", " 666/3   3", "66/ 333", "3  3"}, {" * /*8*/ * ", " 666 /65553/ 322"}, 2},
        {{" 77/6  66", "666", "77 6", " 66/6  6"}, {" 8 /6 6", "77 6", "8"}, 1},
    }};
    return marks[static_cast<std::size_t>(look)];
}

/// Slabs of stone. Those at a tile's sides are the same in every variant.
double slab_tone(int x, int y, std::uint64_t variant) {
    double nearest = 1e9;
    double next = nearest;
    double light = 0;
    const std::array<std::array<double, 2>, 4> sites{
        {{1, 1}, {9.5, 15}, {15, 8.5}, {6 + 3.5 * grain(variant, 0, 0), 6 + 3 * grain(variant, 1, 0)}}};
    for (const auto& [site_x, site_y] : sites) {
        const auto wrapped = [](double offset) { return offset - kSide * std::floor(offset / kSide + 0.5); };
        const double east = wrapped(x - site_x);
        const double south = wrapped(y - site_y);
        const double distance = std::sqrt(east * east + 1.4 * south * south);
        next = std::min(next, std::max(distance, nearest));
        if (distance >= nearest) continue;
        nearest = distance;
        light = -(0.5 * east + south) / (distance + 0.1);
    }
    if (cloud(variant + 3, x, y, 5) < -0.25) return 0;  // Weathered smooth.
    if (next - nearest < 0.95) return -1;
    return next - nearest < 2.6 && std::abs(light) > 0.4 ? (light > 0 ? 0.5 : -0.35) : 0;
}

void paint_field(Canvas& canvas, const Ground& ground, std::uint64_t seed, bool is_rare) {
    canvas.each([&](int x, int y) {
        const double inset = std::min({x + 1, y + 1, kSide - x, kSide - y, 4}) / 4.0;
        const double patch = inset * cloud(seed, x * 0.7, y, 4) + 0.25 * (grain(seed, x, y) - 0.5);
        const double mottle = ground.look == Look::water ? 0 : patch > 0.5 ? 0.25 : patch < -0.5 ? -0.22 : 0;
        canvas.dab(x, y, tone(ground.color, ground.look == Look::rock ? slab_tone(x, y, seed) : mottle));
    });
    constexpr std::array<Color, 4> kAccents{{{255, 250, 240}, {248, 168, 188}, {255, 250, 240}, {176, 196, 255}}};
    const Marks& marks = marks_of(ground.look);
    Dice dice(seed);
    const auto count = static_cast<int>(is_rare ? 1 : dice.below(marks.most + 1));
    const auto first = static_cast<int>(dice.below(4));
    for (int i = 0; i < count; ++i) {
        const std::vector<std::string_view>& choices = is_rare ? marks.rare : marks.common;
        const std::string_view mark = choices[dice.below(std::ssize(choices))];
        const int quarter = (first + 3 * i) % 4;
        const auto x = static_cast<int>(quarter % 2 * 7 + dice.below(5));
        const auto y = static_cast<int>(quarter / 2 * 7 + dice.below(5));
        canvas.stamp(x, y, mark, ground.color, kAccents[ground.look == Look::grass ? dice.below(kAccents.size()) : 0]);
    }
}

/// Which pixels an overlay covers, with a border of pixels about the tile.
class Fringe {
  public:
    Fringe(Look look, const Outline& outline) : look_(look), outline_(outline) {}

    [[nodiscard]] bool covers(int x, int y) const {
        const double depth = outline_.at(x, y);
        const std::uint64_t seed = outline_.seed;
        switch (look_) {
            case Look::grass: return depth + 1.7 * (cloud(seed, x, y * 0.45, 1.4)) > -0.3;
            case Look::rock: return depth + 1.1 * cloud(seed, x, y, 3) > 0;
            case Look::sand:
            case Look::soil: return depth + 1.3 * cloud(seed, x, y, 2) + ((x + y) % 2 == 0 ? 0.8 : -0.8) > 0;
            default: return depth > 0;
        }
    }

  private:
    Look look_;
    Outline outline_;
};

void paint_edge(Canvas& canvas, const Ground& ground, const Outline& outline) {
    Bitmap scrap{kSide, kSide, std::vector<Texel>(std::size_t{kSide} * kSide)};
    Canvas field(scrap, {.width = kSide, .height = kSide});
    paint_field(field, ground, outline.seed, false);
    const Fringe fringe(ground.look, outline);
    const bool is_raised = ground.look == Look::grass || ground.look == Look::rock || ground.look == Look::snow;
    const bool is_thick = is_raised && ground.look != Look::grass;
    canvas.each([&](int x, int y) {
        if (!fringe.covers(x, y)) {
            if (is_raised && fringe.covers(x, y - 1)) return canvas.dab(x, y, kShade, is_thick ? 66 : 36);
            // A wash of its colour softens the step from one ground to the next.
            if (ground.look != Look::water)
                canvas.dab(x, y, ground.color, outline.at(x, y) > -2.6 && !is_thick ? 80 : 0);
            return;
        }
        Color color = outline.at(x, y) > 2 ? field.at(x, y).color : ground.color;
        if (is_raised && !fringe.covers(x, y + 1)) {
            color = tone(ground.color, ground.look == Look::rock ? -2.2 : is_thick ? -1.3 : -0.8);
        } else if (is_thick && (!fringe.covers(x, y + 2) || !fringe.covers(x + 1, y))) {
            color = tone(ground.color, ground.look == Look::rock ? -1.2 : -0.6);
        } else if (is_raised && (!fringe.covers(x, y - 1) || (is_thick && !fringe.covers(x - 1, y)))) {
            color = tone(ground.color, is_thick ? 0.8 : 0.4);
        }
        canvas.dab(x, y, color);
    });
}

void add_ground(SheetMaker& sheet, const Ground& ground) {
    const std::uint64_t seed = hash_with(0, ground.name);
    sheet.begin_set(ground.name, ground.color, Tileset::Match::corner);
    for (unsigned variant = 0; variant < kWholeVariants; ++variant) {
        const bool is_rare = variant >= kWholeVariants - kRareVariants;
        sheet.add_to_set(corner_places(kAllCorners), is_rare ? 0.06 : 1,
                         [&](Canvas& canvas) { paint_field(canvas, ground, seed + variant, is_rare); });
    }
    for (unsigned i = 0; i < (kAllCorners - 1) * kEdgeVariants; ++i) {
        const unsigned corners = 1 + i / kEdgeVariants;
        const Outline outline = ground.look == Look::water ? water_outline(corners, i % kEdgeVariants)
                                                           : Outline{corners, seed + 100 + i, 2.8};
        sheet.add_to_set(corner_places(corners), 1, [&](Canvas& canvas) { paint_edge(canvas, ground, outline); });
    }
}

}  // namespace
}  // namespace drumlin::art

namespace drumlin {

Result<Tileset> terrain_art(const World& world) {
    const StandardFloatMode mode;
    if (world.tiles().size() > art::kMostTerrains) {
        return fail(fmt::format("a tileset is generated for at most {} kinds of tile, and the recipe has {}",
                                art::kMostTerrains, world.tiles().size()),
                    "give it a tileset of your own");
    }
    art::SheetMaker sheet("terrain", art::kSide, art::kSide, 32);
    for (const art::Ground& ground : art::grounds_of(world)) art::add_ground(sheet, ground);
    art::add_trim(sheet);
    return sheet.finish();
}

}  // namespace drumlin
