// The colour of one pixel: ground cover, then light, then water over both.
// Only exactly rounded operations are used, so every instruction set gives the same picture.

#include "picture/shade.hpp"

#include "picture/palette.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "picture/shade.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/dispatch.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::picture::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Floats>;
using V = hn::Vec<Floats>;

/// From 0 to 255, in sRGB.
struct Colour {
    V red, green, blue;
};

/// The shape of the ground at a pixel.
struct Ground {
    V height;
    V east, south;  ///< Slopes, as lit.
    V steepness;
    V upness;  ///< The upward part of the unit normal.
    V hollow;  ///< From -1 on a crest to 1 in a ravine.
    V sunlit;  ///< From 0 in cast shadow to 1.
    V land_near;
};

HWY_INLINE V all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE V load(const float* values) { return hn::LoadU(Floats(), values); }
HWY_INLINE V unit(V value) { return hn::Min(hn::Max(value, all(0)), all(1)); }
HWY_INLINE V mix(V from, V to, V share) { return from + (to - from) * share; }

/// Eases from 0 at `from` to 1 at `to`.
HWY_INLINE V ease(float from, float to, V value) {
    const V t = unit((value - all(from)) * all(1 / (to - from)));
    return t * t * (all(3) - t - t);
}

HWY_INLINE Colour mix(const Colour& from, const Colour& to, V share) {
    return {mix(from.red, to.red, share), mix(from.green, to.green, share), mix(from.blue, to.blue, share)};
}

HWY_INLINE Colour unpack(hn::Vec<Ints> packed) {
    const auto byte = hn::Set(Ints(), 0xff);
    return {hn::ConvertTo(Floats(), hn::ShiftRight<16>(packed)),
            hn::ConvertTo(Floats(), hn::ShiftRight<8>(packed) & byte), hn::ConvertTo(Floats(), packed & byte)};
}

HWY_INLINE Colour plain(std::int32_t colour) { return unpack(hn::Set(Ints(), colour)); }

HWY_INLINE Colour look_up(const Ramp& ramp, V share) {
    return unpack(hn::GatherIndex(Ints(), ramp.data(), hn::ConvertTo(Ints(), unit(share) * all(kRampSize - 1))));
}

HWY_INLINE Ground read_ground(const Scale& scale, const Row& row, std::size_t i) {
    const auto around = [&](Row::Pair pair)
                            HWY_ATTR { return mix(load(pair.first + i), load(pair.second + i), all(row.blend)); };
    const V height = load(row.heights + i);
    const V east = (load(row.heights + i + 1) - load(row.heights + i - 1)) * all(scale.per_rise_x / 2);
    const V south = (load(row.south + i) - load(row.north + i)) * all(scale.per_rise_z / 2);
    const V square = east * east + south * south;
    // In pixels, so that valleys and shadows read alike at any zoom.
    const V below_mean = (around(row.mean) - height) * all(scale.per_rise_x);
    const V above_shadow = (height - around(row.shadow)) * all(scale.per_rise_x);
    return {.height = height,
            .east = east,
            .south = south,
            .steepness = hn::Sqrt(square),
            .upness = all(1) / hn::Sqrt(square + all(1)),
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

/// A warm sun in the north-west and a blue sky. Level ground in the open keeps its colour.
HWY_INLINE Colour light(const Colour& colour, const Ground& ground) {
    const V sun = facing(ground, -0.6F, 0.53F, -0.6F) * mix(all(0.3F), all(1), ground.sunlit);
    // Brighter parts of the sky, to either side of the sun, bring out ridges that run towards it.
    const V sides = facing(ground, -0.62F, 0.74F, 0.26F) + facing(ground, 0.26F, 0.74F, -0.62F);
    const V sky = (all(0.33F) + sides * all(0.45F)) * (all(1) - ground.hollow * all(0.55F));
    // Light adds up linearly, and a square root is close enough to sRGB's curve.
    return {colour.red * hn::Sqrt(sun * all(1.28F) + sky * all(0.32F)),
            colour.green * hn::Sqrt(sun * all(1.17F) + sky * all(0.38F)),
            colour.blue * hn::Sqrt(sun * all(0.98F) + sky * all(0.5F))};
}

/// `offshore` is the distance from the waterline in pixels, as far as the slope tells it.
HWY_INLINE Colour water(const Scale& scale, const Ground& ground, V offshore) {
    const V depth = hn::Sqrt(unit((all(scale.sea_level) - ground.height) * all(scale.per_depth)));
    // Water pales near land even where the shore is a cliff.
    const Colour tint = look_up(kSeaRamp, (depth * all(0.94F) + all(0.06F)) * (all(1) - ground.land_near * all(0.5F)));
    const V bed = (ground.east + ground.south) * ground.upness * (all(0.2F) - depth * all(0.13F));
    const V gain = (all(1) + bed) * mix(all(0.86F), all(1), hn::Max(ground.sunlit, ease(0, 0.3F, depth)));
    return mix({tint.red * gain, tint.green * gain, tint.blue * gain}, plain(kSurf),
               ease(2.2F, 0.4F, offshore) * all(0.5F));
}

HWY_INLINE Colour shade(const Scale& scale, const Ground& ground) {
    const V offshore = (all(scale.sea_level) - ground.height) * all(scale.per_rise_x) / (ground.steepness + all(1e-6F));
    // Ground that is level with the sea is dry.
    const V wet = hn::IfThenZeroElse(offshore == all(0), unit(offshore + all(0.5F)));
    if (hn::AllTrue(Floats(), wet == all(1))) return water(scale, ground, offshore);
    const Colour dry = light(cover(scale, ground), ground);
    if (hn::AllTrue(Floats(), wet == all(0))) return dry;

    // Written so that a weight of 0 or 1 gives just what the short cuts above do.
    const Colour sea = water(scale, ground, offshore);
    const V rest = all(1) - wet;
    return {dry.red * rest + sea.red * wet, dry.green * rest + sea.green * wet, dry.blue * rest + sea.blue * wet};
}

void shade_row(const Scale& scale, const Row& row, std::uint8_t* rgb) {
    const hn::Rebind<std::uint8_t, Floats> bytes;
    const auto to_byte = [&](V value)
                             HWY_ATTR { return hn::DemoteTo(bytes, hn::ConvertTo(Ints(), value + all(0.5F))); };
    for (std::size_t i = 0; i < row.width; i += hn::Lanes(Floats())) {
        const Colour colour = shade(scale, read_ground(scale, row, i));
        hn::StoreInterleaved3(to_byte(colour.red), to_byte(colour.green), to_byte(colour.blue), bytes, rgb + 3 * i);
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
