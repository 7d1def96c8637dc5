// The tiles that are nothing but edges: light, cliffs, depths and shores.

#include "picture/art/trim.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "picture/art/outline.hpp"

namespace drumlin::art {
namespace {

void paint_shore(Canvas& canvas, const Outline& water) {
    constexpr Color kFoam{240, 252, 250};
    constexpr Color kShoal{150, 235, 220};
    canvas.each([&](int x, int y) {
        const double depth = water.at(x, y);
        if (depth <= 0) {
            // The bank shows its face where the water is to its south.
            if (water.at(x, y + 1) > 0) return canvas.dab(x, y, {52, 34, 44}, 165);
            if (water.at(x, y + 2) > 0) return canvas.dab(x, y, {84, 52, 40}, 110);
            return canvas.dab(x, y, {60, 44, 48}, depth > -1 ? 105 : depth > -2.2 ? 28 : 0);
        }
        const double ripple = cloud(water.seed + 5, x, y, 3);
        canvas.dab(x, y, kShoal, depth < 3.2 ? 105 : depth < 5.4 ? 48 : 0);
        if (depth < 1.15) canvas.dab(x, y, kFoam, 225);
        if (depth > 2.7 && depth < 3.7 && ripple > 0) canvas.dab(x, y, kFoam, 95);
    });
}

void paint_depths(Canvas& canvas, const Outline& deep) {
    canvas.each([&](int x, int y) {
        const double depth = deep.at(x, y);
        canvas.dab(x, y, {8, 30, 104}, depth > 2 ? 44 : depth > -2 ? 22 : 0);
    });
}

/// A wash whose edge breaks up into specks.
void paint_wash(Canvas& canvas, const Outline& area, Color color, int alpha) {
    canvas.each([&](int x, int y) {
        const double depth = area.at(x, y) + 1.5 * cloud(area.seed, x * 0.6, y, 1.5);
        canvas.dab(x, y, color, depth > 2.5 ? alpha : depth > -2.5 ? alpha / 2 : 0);
    });
}

void paint_sun(Canvas& canvas, const Outline& slope) { paint_wash(canvas, slope, {255, 244, 150}, 22); }
void paint_shade(Canvas& canvas, const Outline& slope) { paint_wash(canvas, slope, {10, 44, 84}, 28); }

/// The brink and the foot of a cliff are one outline, squeezed to the north and to the south.
class Cliff {
  public:
    /// Bit i of `steep` is the side that follows corner i.
    Cliff(unsigned corners, unsigned steep, unsigned variant)
        : outline_{corners, 900 + variant * 16 + corners, 1.5},
          crossed_((corners ^ (corners >> 1U | corners << 3U)) & kAllCorners),
          steep_(steep) {}

    [[nodiscard]] unsigned crossed() const { return crossed_; }

    void paint(Canvas& canvas) const {
        canvas.each([&](int x, int y) {
            const double strength = strength_at(x, y);
            if (strength < 0.14) return;
            if (is_top(x, y)) {
                const bool at_brink = !is_top(x, y + 1) || !is_top(x - 1, y) || !is_top(x, y - 1) || !is_top(x + 1, y);
                return canvas.dab(x, y, kGlint,
                                  static_cast<int>(strength * (at_brink          ? 105
                                                               : brink(x, y) < 3 ? 30
                                                                                 : 0)));
            }
            if (is_rock(x, y)) return canvas.dab(x, y, face(x, y));
            if (brink(x, y) > -1.3) return canvas.dab(x, y, tone(kRock, -3.2), static_cast<int>(235 * strength));
            if (is_rock(x, y - 1) || is_rock(x - 1, y)) return canvas.dab(x, y, kShade, 84);
            if (is_rock(x - 1, y - 2) || is_rock(x - 2, y)) return canvas.dab(x, y, kShade, 44);
        });
    }

  private:
    static constexpr Color kRock{146, 126, 108};
    static constexpr double kReach = 4.4;  ///< Half the height of a face.

    /// 1 at a side that the cliff crosses, and 0 where it has died away to a slope.
    [[nodiscard]] double strength_at(int x, int y) const {
        const std::array<int, 4> distances{y, kSide - 1 - x, kSide - 1 - y, x};
        double sum = 0;
        double total = 0;
        for (unsigned side = 0; side < distances.size(); ++side) {
            const double weight = (crossed_ >> side & 1U) / (std::max(distances[side], 0) + 0.05);
            sum += (steep_ >> side & 1U) * weight;
            total += weight;
        }
        return std::min(1.25 * sum / total, 1.0);
    }

    /// The outline's depth, with the tile's middle row moved south by `shift`.
    [[nodiscard]] double squeezed(int x, int y, double shift) const {
        const double row = y + 0.5 - kHalf - shift;
        return outline_.depth(x + 0.5, kHalf + row * kHalf / (row < 0 ? kHalf + shift : kHalf - shift));
    }
    [[nodiscard]] double brink(int x, int y) const {
        const double strength = strength_at(x, y);
        // Ground that is high to the south shows no face, and keeps its place.
        return std::min(squeezed(x, y, -kReach * strength), outline_.at(x, y)) -
               (1.9 + 0.7 * cloud(outline_.seed + 1, x, y, 2.5)) * strength;
    }
    [[nodiscard]] bool is_top(int x, int y) const { return brink(x, y) > 0; }
    [[nodiscard]] bool is_rock(int x, int y) const {
        const double strength = strength_at(x, y);
        const double foot =
            std::max(squeezed(x, y, kReach * strength * 0.75), outline_.at(x, y) - 0.4) + 2.3 * strength;
        return strength >= 0.14 && !is_top(x, y) && foot + cloud(outline_.seed, x, y, 2.5) * strength > 0;
    }

    /// Crags, lit from the west and darker towards the foot.
    [[nodiscard]] Color face(int x, int y) const {
        int below_brink = 1;
        while (below_brink < 10 && !is_top(x, y - below_brink)) ++below_brink;
        const bool at_rim = (!is_rock(x, y + 1) && !is_top(x, y + 1)) || (!is_rock(x + 1, y) && !is_top(x + 1, y)) ||
                            (!is_rock(x - 1, y) && !is_top(x - 1, y)) || (!is_rock(x, y - 1) && !is_top(x, y - 1));
        if (at_rim) return tone(kRock, -3.4);
        if (below_brink == 1) return tone(kRock, -2.6);
        const auto crag = [&](int east, int south) {
            return cloud(outline_.seed + 2, x + east, (y + south) * 0.45, 2.6);
        };
        const double facet = std::round(std::clamp(2.6 * (crag(1, 1) - crag(-1, -1)) / 2, -1.0, 1.0));
        const double cleft = crag(0, 0) < -0.5 ? -1.4 : 0;
        return tone(kRock, facet + cleft + (below_brink > 7 ? -1 : below_brink > 4 ? -0.3 : 0.4));
    }

    Outline outline_;
    unsigned crossed_;
    unsigned steep_;
};

void add_cliffs(SheetMaker& sheet) {
    sheet.begin_set(std::string(kCliffTerrain), {150, 122, 98}, Tileset::Match::mixed);
    for (unsigned corners = 1; corners < kAllCorners; ++corners) {
        for (unsigned steep = 1; steep <= kAllCorners; ++steep) {
            const unsigned crossed = Cliff(corners, steep, 0).crossed();
            if ((steep & ~crossed) != 0) continue;
            const unsigned edges = (steep & 1U) | (steep & 2U) << 1U | (steep & 4U) << 2U | (steep & 8U) << 3U;
            for (unsigned variant = 0; variant < (steep == crossed ? kEdgeVariants : 1); ++variant)
                sheet.add_to_set(corner_places(corners) | edges, 1,
                                 [&](Canvas& canvas) { Cliff(corners, steep, variant).paint(canvas); });
        }
    }
}

}  // namespace

void add_trim(SheetMaker& sheet) {
    add_cliffs(sheet);
    for (const auto& [name, painter] : {std::pair{kSunTerrain, &paint_sun},
                                        {kShadeTerrain, &paint_shade},
                                        {kDeepTerrain, &paint_depths},
                                        {kDeeperTerrain, &paint_depths},
                                        {kShoreTerrain, &paint_shore}}) {
        sheet.begin_set(std::string(name), kShade, Tileset::Match::corner);
        // Open water has no shore.
        for (unsigned i = 0; i < (kAllCorners - 1) * kEdgeVariants + (name == kShoreTerrain ? 0 : 1); ++i) {
            const unsigned corners = 1 + i / kEdgeVariants;
            sheet.add_to_set(corner_places(corners), 1, [&, paint = painter](Canvas& canvas) {
                paint(canvas, water_outline(corners, i % kEdgeVariants));
            });
        }
    }
}

}  // namespace drumlin::art
