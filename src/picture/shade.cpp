// The colour of one pixel: ground cover, then light, then water, then what stands on the ground.
// Only exactly rounded operations are used, so every instruction set gives the same picture.

#include "picture/shade.hpp"

#include "picture/brush.hpp"
#include "picture/palette.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "picture/shade.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/dispatch.hpp"
#include "picture/blend-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::picture::HWY_NAMESPACE {

using Bytes = hn::Rebind<std::uint8_t, hn::ScalableTag<float>>;

/// From 0 to 255, in sRGB.
struct Colour {
    V red, green, blue;
};

/// The shape of the ground at a pixel.
struct Ground {
    V height;
    V water;        ///< Its level.
    V east, south;  ///< Slopes, as lit.
    V steepness;
    V upness;  ///< The upward part of the unit normal.
    V crag;    ///< From -1 to 1: how much more it turns to the sun than the steep face that it is on.
    V hollow;  ///< From -1 on a crest to 1 in a ravine.
    V sunlit;  ///< From 0 in cast shadow to 1.
    V land_near;
};

HWY_INLINE Colour operator*(const Colour& a, const Colour& b) {
    return {a.red * b.red, a.green * b.green, a.blue * b.blue};
}
HWY_INLINE Colour operator+(const Colour& a, const Colour& b) {
    return {a.red + b.red, a.green + b.green, a.blue + b.blue};
}

HWY_INLINE Colour mix(const Colour& from, const Colour& to, V share) {
    return {mix(from.red, to.red, share), mix(from.green, to.green, share), mix(from.blue, to.blue, share)};
}

HWY_INLINE Colour unpack(hn::Vec<hn::ScalableTag<std::int32_t>> packed) {
    const auto byte = hn::Set(kInt, 0xff);
    return {hn::ConvertTo(kFloat, hn::ShiftRight<16>(packed)), hn::ConvertTo(kFloat, hn::ShiftRight<8>(packed) & byte),
            hn::ConvertTo(kFloat, packed & byte)};
}

HWY_INLINE Colour plain(std::int32_t colour) { return unpack(hn::Set(kInt, colour)); }

HWY_INLINE Colour look_up(const Ramp& ramp, V share) {
    return unpack(hn::GatherIndex(kInt, ramp.data(), hn::ConvertTo(kInt, unit(share) * all(kRampSize - 1))));
}

HWY_INLINE Ground read_ground(const Scale& scale, const Row& row, std::size_t i) {
    const auto around = [&](Row::Pair pair)
                            HWY_ATTR { return mix(load(pair.first + i), load(pair.second + i), all(row.blend)); };
    const V height = load(row.heights + i);
    const V east = (load(row.heights + i + 1) - load(row.heights + i - 1)) * all(scale.per_rise_x / 2);
    const V south = (load(row.south + i) - load(row.north + i)) * all(scale.per_rise_z / 2);
    // A steep face would be all glare or all shadow. Easing its broad slope leaves room for its crags.
    const V broad_east = around(row.mean_east) * all(scale.per_rise_x / kCell);
    const V broad_south = around(row.mean_south) * all(scale.per_rise_z / kCell);
    const V broad = broad_east * broad_east + broad_south * broad_south;
    const V eased = all(0.65F) * broad / (broad + all(1.2F));
    const V lit_east = east - broad_east * eased;
    const V lit_south = south - broad_south * eased;
    const V turn = east - broad_east + south - broad_south;
    // In pixels, so that valleys and shadows read alike at any zoom.
    const V below_mean = (around(row.mean) - height) * all(scale.per_rise_x);
    const V above_shadow = (height - around(row.shadow)) * all(scale.per_rise_x);
    return {.height = height,
            .water = load(row.water + i),
            .east = lit_east,
            .south = lit_south,
            .steepness = hn::Sqrt(east * east + south * south),
            .upness = all(1) / hn::Sqrt(lit_east * lit_east + lit_south * lit_south + all(1)),
            .crag = turn / (hn::Abs(turn) + all(0.6F)) * broad / (broad + all(0.25F)),
            .hollow = below_mean / (hn::Abs(below_mean) + all(3)),
            .sunlit = ease(-4, 2, above_shadow),
            .land_near = around(row.land)};
}

HWY_INLINE Colour cover(const Scale& scale, const Ground& ground) {
    // Green climbs the valleys and snow lies in them, which breaks up bands that would follow the contours.
    const V level = hn::Sqrt(unit(ground.height));
    Colour colour = look_up(kLandRamp, level - ground.hollow * level * all(0.22F));
    const V beach = ease(0.008F, 0.002F, ground.height - all(scale.sea_level)) * ease(1, 0.85F, ground.land_near);
    colour = mix(colour, plain(kSand), beach);
    colour = mix(colour, plain(kRock), ease(0.95F, 1.7F, ground.steepness + level * all(0.3F)) * all(0.9F));
    const V cold = ground.height + ground.hollow * all(0.3F) - ground.steepness * all(0.1F);
    return mix(colour, plain(kSnow), ease(0.66F, 0.78F, cold) * ease(2.4F, 1.4F, ground.steepness));
}

/// How squarely the ground faces a direction, given as a unit vector.
HWY_INLINE V facing(const Ground& ground, float east, float up, float south) {
    return hn::Max((all(up) - ground.east * all(east) - ground.south * all(south)) * ground.upness, all(0));
}

/// What a warm sun in the north-west and a blue sky multiply a colour by. Level ground in the open keeps its own.
HWY_INLINE Colour light(const Ground& ground) {
    const V sun = facing(ground, -0.6F, 0.53F, -0.6F) * mix(all(0.38F), all(1), ground.sunlit) *
                  (all(1) + ground.crag * all(0.55F));
    // Brighter parts of the sky, to either side of the sun, bring out ridges that run towards it.
    const V sides = facing(ground, -0.62F, 0.74F, 0.26F) + facing(ground, 0.26F, 0.74F, -0.62F);
    const V sky =
        (all(0.15F) + ground.upness * all(0.33F) + sides * all(0.35F)) * (all(1) - ground.hollow * all(0.55F));
    // Light adds up linearly, and a square root is close enough to sRGB's curve.
    return {hn::Sqrt(sun * all(1.28F) + sky * all(0.32F)), hn::Sqrt(sun * all(1.17F) + sky * all(0.38F)),
            hn::Sqrt(sun * all(0.98F) + sky * all(0.5F))};
}

/// Light beyond that of level ground bleaches a colour, which would otherwise turn garish.
HWY_INLINE Colour lit(const Colour& colour, const Colour& light) {
    const V grey = (colour.red + colour.green + colour.blue) * all(1 / 3.F);
    const auto channel = [&](V value, V gain) DRUMLIN_LAMBDA {
        return value * gain + (grey - value) * hn::Max(gain - all(1), all(0)) * all(0.9F);
    };
    return {channel(colour.red, light.red), channel(colour.green, light.green), channel(colour.blue, light.blue)};
}

/// `offshore` is the distance from the waterline in pixels, as far as the slope tells it.
HWY_INLINE Colour water(const Scale& scale, const Ground& ground, V offshore) {
    const V under = hn::Max(ground.water - ground.height, all(0));
    const V depth = hn::Sqrt(unit(under * all(scale.per_depth)));
    // The sea pales near land even where the shore is a cliff.
    const Colour sea = look_up(kSeaRamp, (depth * all(0.94F) + all(0.06F)) * (all(1) - ground.land_near * all(0.5F)));
    // Water that is narrow or above the sea would be lost in the land if it were that pale.
    const V inland = hn::Max(ease(0.62F, 0.86F, ground.land_near),
                             unit((ground.water - all(scale.sea_level)) / all(scale.murky_depth / 4)));
    const Colour fresh = mix(plain(kShallowRiver), plain(kDeepLake), under / (under + all(scale.murky_depth)));
    const V bed = (ground.east + ground.south) * ground.upness * (all(0.2F) - depth * all(0.13F));
    const V gain = (all(1) + bed) * mix(all(0.86F), all(1), hn::Max(ground.sunlit, ease(0, 0.3F, depth)));
    return mix(mix(sea, fresh, inland) * Colour{gain, gain, gain}, plain(kSurf),
               ease(2.2F, 0.4F, offshore) * all(0.5F) * (all(1) - inland));
}

HWY_INLINE Colour read_colours(const Color* colors) {
    hn::Vec<Bytes> red;
    hn::Vec<Bytes> green;
    hn::Vec<Bytes> blue;
    hn::LoadInterleaved3(Bytes(), &colors->red, red, green, blue);
    const auto wide = [](auto bytes) DRUMLIN_LAMBDA { return hn::ConvertTo(kFloat, hn::PromoteTo(kInt, bytes)); };
    return {wide(red), wide(green), wide(blue)};
}

HWY_INLINE Colour shade_ground(const Scale& scale, const Row& row, std::size_t i, const Ground& ground) {
    const V offshore = (ground.water - ground.height) * all(scale.per_rise_x) / (ground.steepness + all(1e-6F));
    // Ground that is level with the water is dry.
    const V wet = hn::IfThenZeroElse(offshore == all(0), unit(offshore + all(0.5F)));
    if (hn::AllTrue(kFloat, wet == all(1))) return water(scale, ground, offshore);
    const Colour dry = lit(row.colors != nullptr ? read_colours(row.colors + i) : cover(scale, ground), light(ground));
    if (hn::AllTrue(kFloat, wet == all(0))) return dry;

    // Written so that a weight of 0 or 1 gives just what the short cuts above do.
    const V rest = all(1) - wet;
    return dry * Colour{rest, rest, rest} + water(scale, ground, offshore) * Colour{wet, wet, wet};
}

/// Where the overlay is clear, this changes no bit.
HWY_INLINE Colour overlaid(const Colour& below, const Scale& scale, const Row& row, std::size_t i,
                           const Ground& ground) {
    const auto channel = [&](std::size_t which)
                             DRUMLIN_LAMBDA { return load(row.overlay + which * row.overlay_stride + i); };
    const V open = all(1) - channel(Overlay::kCover);
    const V shadow = channel(Overlay::kShadow);
    if (hn::AllTrue(kFloat, hn::And(open == all(1), shadow == all(0)))) return below;
    const Colour white{all(1), all(1), all(1)};
    const Colour crowns = lit({channel(Overlay::kRed), channel(Overlay::kGreen), channel(Overlay::kBlue)},
                              mix(white, light(ground), all(scale.relief_on_crowns)));
    const Colour skylight{all(0.57F), all(0.62F), all(0.71F)};
    return (below * Colour{open, open, open} + crowns) *
           mix(white, skylight, shadow * mix(all(0.6F), all(1), ground.sunlit));
}

/// Rolls off towards white, so that sunlit snow keeps its relief.
HWY_INLINE hn::Vec<Bytes> to_bytes(V value) {
    constexpr float kKnee = 215;
    const V excess = hn::Max(value - all(kKnee), all(0));
    const V eased = value - excess * excess / (excess + all(1.4F * (255 - kKnee)));
    return hn::DemoteTo(Bytes(), hn::ConvertTo(kInt, eased + all(0.5F)));
}

void shade_row(const Scale& scale, const Row& row, std::uint8_t* rgb) {
    for (std::size_t i = 0; i < row.width; i += kLanes) {
        const Ground ground = read_ground(scale, row, i);
        Colour colour = shade_ground(scale, row, i, ground);
        if (row.overlay != nullptr) colour = overlaid(colour, scale, row, i, ground);
        hn::StoreInterleaved3(to_bytes(colour.red), to_bytes(colour.green), to_bytes(colour.blue), Bytes(),
                              rgb + 3 * i);
    }
}

}  // namespace drumlin::picture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::picture {

void shade_row(Simd simd, const Scale& scale, const Row& row, std::uint8_t* rgb) {
    DRUMLIN_FOR_SIMD(simd, shade_row)(scale, row, rgb);
}

}  // namespace drumlin::picture
#endif
