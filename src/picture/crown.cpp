// A crown is a spiral of limbs, drawn from the lowest and outermost to the top. Each also casts a shadow from
// its own height, which gives a fir a pointed one and a palm a tuft on a stalk.

#include "picture/crown.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/dice.hpp"

namespace drumlin::picture {

/// Lengths are shares of the crown's radius, and heights of its height.
struct Look::Shape {
    int limbs;
    float root;        ///< Where a limb starts, as a share of the way to its tip.
    float root_width;  ///< Radii.
    float tip_width;
    float top_reach;  ///< How far out the highest limb's tip is; the lowest reaches the rim.
    float base;       ///< The height of the lowest limb.
    float top;
    float filled;  ///< The radius of a disc that has the crown's area.
};

namespace {

constexpr Look::Shape kBroadleaf{14, 1, 0.40F, 0.40F, 0.05F, 0.55F, 0.85F, 0.93F};
constexpr Look::Shape kConifer{26, 0.1F, 0.34F, 0.13F, 0.02F, 0.2F, 0.97F, 0.82F};
constexpr Look::Shape kPalm{11, 0.05F, 0.17F, 0.1F, 0.7F, 0.88F, 0.95F, 0.62F};
constexpr Look::Shape kBoulder{4, 0.4F, 0.6F, 0.55F, 0.3F, 0.2F, 0.6F, 0.86F};
constexpr Look::Shape kTuft{6, 0.1F, 0.3F, 0.2F, 0.6F, 0.1F, 0.5F, 0.6F};

/// Below this radius, in pixels, limbs would only blur.
constexpr float kSmallestWithLimbs = 2;

const Look::Shape& shape_of(const ScatterRule& rule) {
    if (rule.structure.empty()) return kTuft;
    if (rule.structure == "palm") return kPalm;
    if (rule.structure == "conifer") return kConifer;
    return rule.structure == "boulder" || rule.structure == "cactus" ? kBoulder : kBroadleaf;
}

float roll(Dice& dice) { return static_cast<float>(dice.between(-1, 1)); }

struct Direction {
    float east;
    float south;

    /// By the golden angle, so that no limb lies over an earlier one.
    [[nodiscard]] Direction turned() const {
        constexpr float kCosine = -0.7373689F;
        constexpr float kSine = 0.6754903F;
        return {east * kCosine - south * kSine, east * kSine + south * kCosine};
    }
};

/// Any direction, from the tangent of half its angle.
Direction direction_from(float tangent) {
    const float square = tangent * tangent;
    return {(1 - square) / (1 + square), 2 * tangent / (1 + square)};
}

Stroke::End fallen(const Stroke::End& end, float height) {
    return {end.east + kShadowFall * height, end.south + kShadowFall * height, end.radius};
}

Paint brightened(const Paint& paint, float gain) {
    return {paint[0] * (1 + 1.2F * gain), paint[1] * (1 + gain), paint[2] * (1 + 0.6F * gain)};
}

}  // namespace

Look::Look(const ScatterRule& rule)
    : shape_(&shape_of(rule)),
      paint_{static_cast<float>(rule.color.red), static_cast<float>(rule.color.green),
             static_cast<float>(rule.color.blue)} {}

float Look::crown_area(float radius) const {
    const float filled = radius * shape_->filled;
    return std::numbers::pi_v<float> * filled * filled;
}

void Look::sketch(const Crown& crown, std::vector<Stroke>& strokes) const {
    const Shape& shape = *shape_;
    Dice dice(crown.luck);
    const Paint paint = brightened(paint_, 0.11F * roll(dice));
    if (crown.radius < kSmallestWithLimbs) {
        const Stroke::End ball{crown.east, crown.south, crown.radius * shape.filled};
        const Stroke::End shadow = fallen(ball, crown.height * (shape.base + shape.top) / 2);
        strokes = {{.from = shadow, .to = shadow, .is_shadow = true}, {ball, ball, paint}};
        return;
    }

    const auto limbs = static_cast<std::size_t>(shape.limbs);
    const Stroke::End trunk{crown.east, crown.south, crown.radius * 0.1F};
    strokes.resize(2 * limbs + 1);
    strokes[0] = {.from = trunk, .to = fallen(trunk, crown.height * shape.top), .is_shadow = true};
    Direction way = direction_from(3 * roll(dice));
    for (std::size_t i = 0; i < limbs; ++i, way = way.turned()) {
        const float up = static_cast<float>(i) / static_cast<float>(limbs - 1);
        const float out = shape.top_reach + (1 - shape.top_reach) * std::sqrt(1 - up);
        const float reach = out * (1.04F - shape.tip_width) * (1 + 0.1F * roll(dice));
        const float bulk = (0.7F + 0.3F * std::max(out, shape.root)) * (1 + 0.15F * roll(dice));
        const auto end = [&](float distance, float width) {
            return Stroke::End{crown.east + way.east * distance * crown.radius,
                               crown.south + way.south * distance * crown.radius, width * bulk * crown.radius};
        };
        // Limbs are lighter towards the top and towards the sun.
        const float gain = 0.24F * (up - 0.6F) - 0.16F * (way.east + way.south) * reach;
        const Stroke limb{end(reach * shape.root, shape.root_width), end(reach, shape.tip_width),
                          brightened(paint, gain)};
        const float height = crown.height * (shape.base + (shape.top - shape.base) * (1 - out * out + up) / 2);
        strokes[1 + i] = {.from = fallen(limb.from, height), .to = fallen(limb.to, height), .is_shadow = true};
        strokes[1 + limbs + i] = limb;
    }
}

}  // namespace drumlin::picture
