#include "picture/block_patterns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <drumlin/block_textures.hpp>

#include "base/hash.hpp"

namespace drumlin::picture {
namespace block_patterns {

constexpr int kLast = kPatternSide - 1;
constexpr Color kStoneColor{133, 135, 138};

/// From -1 to 1.
double speck(int x, int y, std::string_view salt) {
    const auto place = static_cast<std::uint64_t>(y & kLast) * kPatternSide + (x & kLast);
    return static_cast<double>(hash_with(place, salt) >> 11U) * 0x1p-52 - 1;
}

/// Smooth, with features `wide` by `tall` texels, which are powers of two.
double blotch(int x, int y, int wide, int tall, std::string_view salt) {
    const int left = x & -wide;
    const int top = y & -tall;
    const auto between = [](double from, double to, double part) { return from + (to - from) * part; };
    const auto along = [&](int row) {
        return between(speck(left, row, salt), speck(left + wide, row, salt), double(x - left) / wide);
    };
    return between(along(top), along(top + tall), double(y - top) / tall);
}

/// A few flat tones read better than many.
double stepped(double value, double step) { return std::floor(value / step + 0.5) * step; }

/// The nearest of some scattered sites.
struct Cell {
    double luck = 0;
    double dx = 0;  ///< From the site.
    double dy = 0;
    double distance = 1e9;
    double inside = 0;  ///< How much farther the next site is.
};

/// Has `across` sites each way, in staggered rows.
Cell cell_at(int x, int y, int across, std::string_view salt) {
    const double pitch = double(kPatternSide) / across;
    const auto wrapped = [](double offset) { return offset - stepped(offset, kPatternSide); };
    Cell nearest;
    double next = nearest.distance;
    for (int site = 0; site < across * across; ++site) {
        const int row = site / across;
        const double dx = wrapped(x - pitch * (site % across + 0.5 * (row % 2) + 0.3 * speck(site, 0, salt)));
        const double dy = wrapped(y - pitch * (row + 0.3 * speck(site, 1, salt)));
        const double distance = std::sqrt(dx * dx + dy * dy);
        next = std::min(next, std::max(distance, nearest.distance));
        if (distance < nearest.distance) nearest = {speck(site, 2, salt), dx, dy, distance};
    }
    nearest.inside = next - nearest.distance;
    return nearest;
}

Dab plain(int /*x*/, int /*y*/, Color color) { return {color}; }

Dab grain(int x, int y, Color color) {
    return {color, stepped(0.035 * speck(x, y, "grain") + 0.03 * blotch(x + y, y, 8, 2, "ripple"), 0.022)};
}

Dab soil(int x, int y, Color color) {
    const auto is_grit = [x](int row) { return speck(x, row, "grit") > 0.93; };
    if (is_grit(y)) return {color, 0.3};
    if (is_grit(y - 1)) return {color, -0.2};
    return {color, stepped(0.12 * blotch(x, y, 2, 2, "clod") + 0.07 * speck(x, y, "soil"), 0.07)};
}

Dab turf(int x, int y, Color color) {
    const double blades = 0.075 * speck(x, (y + x % 2) & -2, "blade") + 0.035 * speck(x, y, "turf");
    return {color, stepped(blades + 0.05 * blotch(x, y, 4, 4, "sward"), 0.045)};
}

Dab turf_side(int x, int y, Color color) {
    const double fringe = 4.4 + 1.3 * blotch(x, 0, 2, 1, "fringe") + speck(x, 0, "strand");
    if (y < fringe) return {color, turf(x, y, color).light - 0.022 * y};
    return {kSoilColor, soil(x, y, kSoilColor).light - (y < fringe + 1 ? 0.24 : 0), false};
}

Dab rock(int x, int y, Color color) {
    const auto relief = [x](int row) { return blotch(x + row / 2 * 2, row, 4, 2, "ledge"); };
    const double lit = relief(y) - relief((y + kLast) & kLast);
    return {
        color,
        stepped(0.07 * relief(y) + 0.07 * lit + 0.04 * blotch(x, y, 8, 8, "mass") + 0.035 * speck(x, y, "rock"), 0.05)};
}

Dab pebbles(int x, int y, Color color) {
    const Cell stone = cell_at(x, y, 4, "pebble");
    if (stone.inside < 0.6) return {color, -0.24};
    return {color, stepped(0.06 + 0.13 * stone.luck - 0.04 * (stone.dx + stone.dy) + 0.03 * speck(x, y, "chip"), 0.05)};
}

Dab strata(int x, int y, Color color) {
    const int bed = y + (blotch(x, y, 8, 4, "fold") > 0.25 ? 1 : 0);
    const double tone = 0.075 * speck(0, bed & -2, "bed") + 0.025 * speck(x & -2, y, "strata");
    return {color, stepped(tone + ((bed & 7) == 7 ? -0.09 : 0.01), 0.03)};
}

Dab ore(int x, int y, Color color) {
    const Cell nugget = cell_at(x, y, 3, "nugget");
    const double size = nugget.luck < -0.6 ? 0 : 1.55 + 0.4 * nugget.luck;
    if (nugget.distance < size) return {color, stepped(-0.17 * (nugget.dx + nugget.dy), 0.14)};
    const bool is_shaded = nugget.distance < size + 0.9 && nugget.dy > 0 && size > 0;
    return {kStoneColor, rock(x, y, kStoneColor).light - (is_shaded ? 0.17 : 0), false};
}

Dab crystal(int x, int y, Color color) {
    const Cell facet = cell_at(x, y, 3, "facet");
    if (facet.inside < 0.7) return {color, facet.dx + facet.dy < 0 ? 0.5 : -0.3};
    return {color, stepped(0.17 * facet.luck - 0.04 * (facet.dx + facet.dy), 0.07)};
}

Dab bark(int x, int y, Color color) {
    // Pale bark is smooth, with dark scars across it.
    if (std::min({color.red, color.green, color.blue}) > 170) {
        const double scar = blotch(x + 3 * y, y, 4, 1, "scar");
        return {color, scar > 0.68 ? -0.68 : scar > 0.56 ? -0.3 : stepped(0.03 + 0.05 * scar, 0.03)};
    }
    const double ridge = 0.2 * blotch(x, y + 5 * x, 1, 8, "ridge") + (x % 3 == 0 ? -0.12 : 0.06);
    return {color, stepped(ridge + 0.04 * speck(x, y, "bark"), 0.07)};
}

Dab rings(int x, int y, Color color) {
    const double dx = std::abs(x - kLast / 2.0);
    const double dy = std::abs(y - kLast / 2.0);
    if (std::max(dx, dy) > 7) return bark(x, y, color);
    const auto paled = [](int channel, int wood) { return static_cast<std::uint8_t>((channel + wood) / 2); };
    const Color wood{paled(color.red, 226), paled(color.green, 192), paled(color.blue, 128)};
    const auto ring = static_cast<int>(std::max(dx, dy) + 0.25 * std::min(dx, dy));
    return {wood, (ring % 2 == 0 ? -0.11 : 0.03) + 0.025 * speck(x, y, "rings")};
}

Dab leaves(int x, int y, Color color) {
    const Cell leaf = cell_at(x, y, 5, "leaf");
    if (leaf.inside < 0.6 && blotch(x, y, 2, 2, "gap") > -0.1) return {color, -0.36, true, true};
    const double lit = 0.17 * leaf.luck - 0.1 * leaf.dy - 0.04 * leaf.dx + 0.06 * speck(x, y, "vein");
    return {color, stepped(0.07 + lit, 0.1)};
}

Dab tuft(int x, int y, Color color) {
    struct Blade {
        double foot;
        double lean;  ///< Of its tip, in texels.
        int height;
    };
    constexpr std::array<Blade, 8> kBlades{{{7.5, 1.4, 13},
                                            {5.5, -2.6, 11},
                                            {9.5, 3.4, 10},
                                            {3.5, -2.9, 7},
                                            {11.5, 3.2, 6},
                                            {6.5, -0.9, 8},
                                            {10.5, 0.4, 7},
                                            {4.5, 0.2, 4}}};
    for (const Blade& blade : kBlades) {
        const double up = double(kPatternSide - y) / blade.height;
        if (up <= 1 && std::floor(blade.foot + blade.lean * up * up) == x)
            return {color, stepped(0.32 * up - 0.2 + 0.07 * speck(blade.height, 0, "tuft"), 0.06)};
    }
    return {color, 0, true, true};
}

Dab bloom(int x, int y, Color color) {
    // Petals from light to dark, the eye, and green from light to dark.
    constexpr std::array<std::string_view, kPatternSide> kDrawing{
        "................", "................", "................", ".....11.........",
        "....1122........", "...112o23.......", "....2233........", ".....33....11...",
        "......b...1o23..", "......a....23...", "...a..a....b....", "...aa.a...a.....",
        "....abb.a.a.a...", "......baa.bab...", "......bb.bb.....", "......b..b......"};
    const char mark = kDrawing[y][x];
    constexpr Color kStem{78, 140, 56};
    if (mark == '.') return {y < 9 ? color : kStem, 0, false, true};
    if (mark == 'o') return {{250, 214, 80}, 0, false};
    return mark >= 'a' ? Dab{kStem, mark == 'a' ? 0.1 : -0.15, false} : Dab{color, 0.2 * ('2' - mark)};
}

Dab planks(int x, int y, Color color) {
    const int board = y / 4;
    const int along = (x + 3 + 7 * board + board / 2 * 5) & kLast;
    if (y % 4 == 3) return {color, -0.27};
    if (along == 0) return {color, -0.18};
    const double streak = 0.075 * blotch(along, y, 8, 1, "streak") + 0.04 * speck(0, board, "board");
    return {color, stepped(streak + (y % 4 == 0 ? 0.11 : 0.06), 0.035)};
}

Dab brick(int x, int y, Color color) {
    const int along = (x + y / 4 % 2 * 4) & kLast;
    if (y % 4 == 3 || along % 8 == 7) return {{176, 166, 154}, 0.05 * speck(x, y, "mortar"), false};
    const double fired = 0.1 * speck(along / 8, y / 4, "fired") + 0.04 * speck(x, y, "brick");
    return {color, stepped(fired + 0.05 * (1 - y % 4), 0.04)};
}

Dab glass(int x, int y, Color color) {
    if (x == 0 || y == 0) return {color, 0.05};
    if (x == kLast || y == kLast) return {color, -0.12};
    const bool gleams =
        (x + y == 7 && x > 1 && y > 1) || (x + y == 10 && x > 3 && y > 3) || (x + y == 24 && x > 10 && y > 10);
    return gleams ? Dab{color, 0.16} : Dab{color, stepped(0.035 * blotch(x + y, y, 4, 16, "pane"), 0.02), true, true};
}

Dab water(int x, int y, Color color) {
    const Cell swell = cell_at(x, y, 3, "swell");
    const double crest = 0.2 - 0.11 * std::min(swell.inside, 3.0);
    return {color, stepped(crest + 0.06 * blotch(x, y, 4, 2, "wave") - 0.04, 0.05)};
}

struct Named {
    std::string_view name;
    Pattern pattern;
};

constexpr std::array<Named, 19> kPatterns{{{"plain", plain},
                                           {"grain", grain},
                                           {"soil", soil},
                                           {"turf", turf},
                                           {"turf_side", turf_side},
                                           {"rock", rock},
                                           {"pebbles", pebbles},
                                           {"strata", strata},
                                           {"ore", ore},
                                           {"crystal", crystal},
                                           {"bark", bark},
                                           {"rings", rings},
                                           {"leaves", leaves},
                                           {"tuft", tuft},
                                           {"bloom", bloom},
                                           {"planks", planks},
                                           {"brick", brick},
                                           {"glass", glass},
                                           {"water", water}}};

}  // namespace block_patterns

std::optional<Pattern> find_pattern(std::string_view name) {
    const auto* found = std::ranges::find(block_patterns::kPatterns, name, &block_patterns::Named::name);
    return found == block_patterns::kPatterns.end() ? std::nullopt : std::optional(found->pattern);
}

}  // namespace drumlin::picture
