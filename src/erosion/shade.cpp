#include "erosion/shade.hpp"

#include <drumlin/surface.hpp>

#include "base/lease.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "erosion/shade.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "erosion/layouts-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::erosion::HWY_NAMESPACE {
namespace {

// Within this of the water a bank keeps its full height: as far as a block's neighbours lie.
constexpr float kBankTop = 1.5F;

struct Scratch {
    using Plane = std::array<float, Block::kMostColumns * Block::kMostRows + kMaxLanes>;

    alignas(64) Plane height;
    alignas(64) Plane raised;  // The least height, which holds the water in.
    alignas(64) Plane still;   // The level of the sea or a lake.
    alignas(64) Plane across;  // From the middle of the nearest channel, in its radii: under 1 in its water.
    alignas(64) Plane river;   // That channel's surface.
    alignas(64) Plane depth;
};

HWY_INLINE void lower(float* values, Floats to) { store(hn::Min(load(values), to), values); }
HWY_INLINE void raise(float* values, Floats to) { store(hn::Max(load(values), to), values); }

// A number from 0 up to 1 for each layer of rock, and 0 for layer 0.
HWY_INLINE Floats trait_of(Floats layer, float irrational) {
    const Floats turns = layer * splat(irrational);
    const Floats mixed = (turns - hn::Floor(turns)) * (layer + splat(7.0F));
    return mixed - hn::Floor(mixed);
}

// Each layer has a thickness of its own, a sloping bench and one cliff. No height moves by two steps.
HWY_INLINE Floats terraced(Floats height, float step) {
    const auto bottom_of = [](Floats layer) DRUMLIN_LAMBDA { return layer + splat(0.7F) * trait_of(layer, 0.618034F); };
    const Floats steps = height / splat(step);
    Floats layer = hn::Floor(steps);
    layer -= hn::IfThenElseZero(steps < bottom_of(layer), splat(1.0F));
    const Floats bottom = bottom_of(layer);
    const Floats thickness = hn::Max(bottom_of(layer + splat(1.0F)) - bottom, splat(0.25F));
    const Floats within = (steps - bottom) / thickness;
    const Floats hardness = trait_of(layer, 0.414214F);
    const Floats cliff = ease(0, 0.2F, within - splat(0.7F) + splat(0.55F) * hardness);
    return (bottom + thickness * blend(within, cliff, splat(0.45F) + splat(0.35F) * hardness)) * splat(step);
}

void terrace_all(float step, float* heights, std::size_t count) {
    for (std::size_t i = 0; i < count; i += kLanes) store(terraced(load(heights + i), step), heights + i);
}

// False for a NaN too.
HWY_INLINE FloatMask within_limit(Floats height) { return hn::Abs(height) <= splat(kHeightLimit); }

// Below the sea the ground is the base. Above it, it lies between a low beach and three times the base.
HWY_INLINE Floats keep_coast(Floats land, Floats base) {
    const Floats dry = hn::Max(base, splat(0.0F));
    // Higher land is past the reach of the beach.
    if (!hn::AllTrue(kFloat, land > splat(4.0F))) {
        const Floats beach = splat(1.5F) * dry / (dry + splat(1.5F));
        const Floats overlap = hn::Max(splat(1.0F) - hn::Abs(land - beach) * splat(0.5F), splat(0.0F));
        land = hn::Max(land, beach) + overlap * overlap * splat(0.5F);
    }
    return hn::Min(land, hn::Min(base, splat(0.0F)) + splat(3.0F) * dry);
}

template <class Layout>
void shape_land(const Model& model, const Patch& patch, const Block block, const Layout& layout, Scratch& s) {
    const Floats datum = splat(model.datum);
    const float terraces = model.terraces;
    const bool has_sea = model.has_sea;
    const auto shape = [&](std::size_t i, Floats lowering) DRUMLIN_LAMBDA {
        Floats base = load(block.base + i) - datum;
        base = hn::IfThenElseZero(within_limit(base), base);
        Floats land = base - lowering;
        if (terraces > 0) land = terraced(land, terraces);
        if (has_sea) land = keep_coast(land, base);
        if (block.protect != nullptr) {
            const Floats protect = load(block.protect + i);
            land = hn::IfThenElse(protect > splat(0.0F), blend(land, base, saturate(protect)), land);
        }
        store(land, &s.height[i]);
    };
    layout.interpolate(patch.lowering, shape);
}

// Wide enough to be an unbroken line of samples, and a great river twice that.
Channel widened(Channel channel, float detail) {
    const float least = detail * std::clamp(0.08F * std::sqrt(channel.root / detail), 0.6F, kWidening);
    channel.from_radius = std::max(channel.from_radius, least);
    channel.to_radius = std::max(channel.to_radius, least);
    channel.reach = channel.reach.grown(least);
    return channel;
}

HWY_INLINE Floats radius_of(const Channel& channel, const Beside& beside) {
    return blend(splat(channel.from_radius), splat(channel.to_radius), beside.along);
}

// Works out the water of a block, and with `kGround` also cuts its height down to beds and banks.
template <class Layout, bool kGround>
class Waters {
  public:
    Waters(const Model& model, const Block& block, const Layout& layout, Scratch& scratch)
        : model_(model), block_(block), layout_(layout), s_(scratch) {}

    /// False if there is none near the block; the scratch is then untouched.
    bool run(const Patch& patch) {
        for (const Patch::Pool& lake : patch.lakes) add_lake(lake);
        const Rect box = block_.box.grown(kWidening * block_.detail);
        for (const Channel& channel : patch.channels) {
            if (channel.reach.touches(box) && shows_at(channel.root, block_.detail))
                add_channel(block_.detail == 0 ? channel : widened(channel, block_.detail));
        }
        return begun_;
    }

  private:
    void begin() {
        if (std::exchange(begun_, true)) return;
        const Floats still = splat(model_.has_sea ? 0 : -kFar);
        for_each_vector(block_, [&](std::size_t i) DRUMLIN_LAMBDA {
            store(splat(-kFar), &s_.raised[i]);
            store(still, &s_.still[i]);
            store(splat(kFar), &s_.across[i]);
            store(splat(-kFar), &s_.river[i]);
            if constexpr (kGround) store(splat(0.0F), &s_.depth[i]);
        });
    }

    // A bowl inside the shore. Outside it a rim is forced above the water, and fades out within a top cell.
    void add_lake(const Patch::Pool& lake) {
        begin();
        const Floats level = splat(lake.level);
        const Floats depth = splat(lake_depth(model_));
        const Floats per_reach = splat(1 / model_.top);
        const auto flood = [&](std::size_t i, Floats shore) DRUMLIN_LAMBDA {
            const FloatMask wet = shore < splat(0.0F);
            const Floats room = splat(1.0F) - shore * per_reach;
            const FloatMask near = room > splat(0.001F);
            const Floats inland = shore / room;
            const Floats bowl = level - splat(0.02F) + depth * shore / (depth * splat(7.0F) - shore);
            const Floats rim = level + hn::Min(splat(0.1F) * inland, splat(0.7F)) -
                               splat(0.2F) * hn::Max(inland - splat(12.0F), splat(0.0F));
            raise(&s_.raised[i], hn::IfThenElse(near, hn::IfThenElse(wet, bowl, rim), splat(-kFar)));
            raise(&s_.still[i], hn::IfThenElse(wet, level, splat(-kFar)));
            if constexpr (!kGround) return;
            const Floats slope = level + (splat(0.15F) + splat(0.02F) * inland) * inland;
            lower(&s_.height[i], hn::IfThenElse(near, hn::IfThenElse(wet, bowl, slope), splat(kFar)));
        };
        layout_.interpolate(lake.shore, flood);
    }

    void add_channel(const Channel& channel) {
        begin();
        add_banks(channel);
        add_water(channel);
    }

    // Each channel raises banks for its own surface, whichever of them covers the water beside it.
    HWY_NOINLINE void add_banks(const Channel channel) {
        const Ruler ruler(channel);
        const Floats from_level = splat(channel.from_level);
        const Floats fall = splat(channel.to_level - channel.from_level);
        const Floats crest = splat(channel.from_level + channel.freeboard() - 0.2F);
        const Floats steepness = splat((0.3F + channel.gradient) * kBankWidth * kBankWidth);
        Scratch& s = s_;
        layout_.for_each_in(channel.reach, [&](std::size_t i, Floats x, Floats z) DRUMLIN_LAMBDA {
            const Beside beside = ruler.measure(x, z);
            const Floats ashore = hn::Max(beside.distance - radius_of(channel, beside), splat(0.0F));
            const FloatMask near = ashore < splat(0.999F * kBankWidth);
            const Floats slope = steepness / (splat(kBankWidth * kBankWidth) - ashore * ashore);
            const Floats bank = crest + hn::Max(beside.beyond, splat(0.0F)) * fall +
                                splat(0.2F) * hn::Min(ashore, splat(1.0F)) -
                                slope * hn::Max(ashore - splat(kBankTop), splat(0.0F));
            raise(&s.raised[i], hn::IfThenElse(hn::And(near, from_level > load(&s.still[i])), bank, splat(-kFar)));
            if constexpr (!kGround) return;
            const Floats side = from_level + splat(0.05F) + hn::Min(beside.beyond, splat(1.0F)) * fall + slope * ashore;
            lower(&s.height[i], hn::IfThenElse(near, side, splat(kFar)));
        });
    }

    // Where channels overlap, the surface is that of the one whose middle is nearest, in its own radii. So along its
    // middle each river has its own, whatever runs beside it. The lower wins a tie, so their order cannot matter.
    HWY_NOINLINE void add_water(const Channel channel) {
        const Ruler ruler(channel);
        const Floats fall = splat(channel.to_level - channel.from_level);
        const Floats per_shelf = splat(1 / std::min(channel.to_radius, 6.0F));
        const Rect box = channel.box().grown(std::max(channel.from_radius, channel.to_radius) + kUnderBank + 0.1F);
        Scratch& s = s_;
        layout_.for_each_in(box, [&](std::size_t i, Floats x, Floats z) DRUMLIN_LAMBDA {
            const Beside beside = ruler.measure(x, z);
            const Floats radius = radius_of(channel, beside);
            const Floats outside = beside.distance - radius;
            const Floats ramp = hn::Max(splat(channel.from_level) + beside.along * fall, splat(channel.to_level));
            const Floats level = hn::IfThenElse(beside.along < splat(channel.brink), ramp, splat(channel.to_level));
            const Floats across = beside.distance / radius;
            const Floats least = load(&s.across[i]);
            const Floats held = load(&s.river[i]);
            const FloatMask wins =
                hn::And(outside < splat(kUnderBank), hn::Or(across < least, hn::And(across == least, level < held)));
            store(hn::IfThenElse(wins, across, least), &s.across[i]);
            store(hn::IfThenElse(wins, level, held), &s.river[i]);
            if constexpr (!kGround) return;
            const Floats shelf = saturate(splat(1.0F) + outside * per_shelf);
            const Floats depth = splat(channel.depth()) * (splat(1.0F) - shelf * shelf);
            raise(&s.depth[i], hn::IfThenElseZero(outside < splat(0.0F), depth));
        });
    }

    const Model& model_;
    const Block& block_;
    const Layout& layout_;
    Scratch& s_;
    bool begun_ = false;
};

template <class Layout>
void height_of(const Model& model, const Patch& patch, const Block& block) {
    const Lease<Scratch> lease;
    Scratch& s = lease.get();
    const Layout layout(block);
    shape_land(model, patch, block, layout, s);
    if (Waters<Layout, true>(model, block, layout, s).run(patch)) {
        const Floats sea = splat(model.has_sea ? 0 : -kFar);
        for_each_vector(block, [&](std::size_t i) DRUMLIN_LAMBDA {
            // At sea level nothing adds a block of water to a shallow column, so there a channel is a metre deep.
            const Floats surface = hn::IfThenElse(load(&s.across[i]) < splat(1.0F), load(&s.river[i]), splat(kFar));
            const Floats shallowest = hn::IfThenElse(surface <= sea, splat(1.02F), splat(0.02F));
            const Floats bed = surface - hn::Max(load(&s.depth[i]), shallowest);
            store(hn::Min(hn::Max(load(&s.height[i]), load(&s.raised[i])), bed), &s.height[i]);
        });
    }
    const Floats datum = splat(model.datum);
    const float* const bases = block.base;
    const float* const protects = block.protect;
    emit(block, [&](std::size_t i) DRUMLIN_LAMBDA {
        const Floats base = load(bases + i);
        const Floats height = load(&s.height[i]);
        const Floats result =
            hn::IfThenElse(hn::And(within_limit(base - datum), height != base - datum), height + datum, base);
        if (protects == nullptr) return result;
        const Floats protect = load(protects + i);
        return hn::IfThenElse(protect < splat(1.0F), result, hn::IfThenElse(hn::IsNaN(protect), protect, base));
    });
}

template <class Layout>
void water_of(const Model& model, const Patch& patch, const Block& block) {
    const Lease<Scratch> lease;
    Scratch& s = lease.get();
    const Layout layout(block);
    const Floats open = splat(open_water_level(model));
    if (!Waters<Layout, false>(model, block, layout, s).run(patch))
        return emit(block, [&](std::size_t) DRUMLIN_LAMBDA { return open; });
    emit(block, [&](std::size_t i) DRUMLIN_LAMBDA {
        const Floats river = load(&s.river[i]);
        const Floats banked = hn::Min(river, load(&s.raised[i]));
        const Floats level =
            hn::Max(hn::IfThenElse(load(&s.across[i]) < splat(1.0F), river, banked), load(&s.still[i]));
        FloatMask wet = level > splat(-kFar);
        if (block.protect != nullptr) wet = hn::AndNot(load(block.protect + i) >= splat(1.0F), wet);
        return hn::IfThenElse(wet, level + splat(model.datum), open);
    });
}

template <class Layout>
void riverside_of(const Riverside& side, Output output, const Block& block) {
    const Lease<Scratch> lease;
    float* const values = lease.get().height.data();
    const Layout layout(block);
    if (output != Output::river_distance) {
        const Raster& raster = output == Output::catchment ? side.catchment : side.flow;
        const auto nearest = [&](Floats at)
                                 DRUMLIN_LAMBDA { return hn::Floor(at * splat(1 / raster.spacing) + splat(1.5F)); };
        layout.for_each_in(block.box, [&](std::size_t i, Floats x, Floats z) DRUMLIN_LAMBDA {
            const Floats index = nearest(z) * splat(static_cast<float>(raster.side)) + nearest(x);
            store(hn::GatherIndex(kFloat, &raster[0], hn::ConvertTo(kInt, index)), values + i);
        });
        return emit(block, [&](std::size_t i) DRUMLIN_LAMBDA { return load(values + i); });
    }
    layout.interpolate(side.distance,
                       [&](std::size_t i, Floats distance) DRUMLIN_LAMBDA { store(distance, values + i); });
    for (const Channel channel : side.channels) {
        if (!channel.reach.touches(block.box)) continue;
        const Ruler ruler(channel);
        layout.for_each_in(channel.reach, [&](std::size_t i, Floats x, Floats z) DRUMLIN_LAMBDA {
            const Beside beside = ruler.measure(x, z);
            const Floats outside = beside.distance - radius_of(channel, beside);
            lower(values + i, hn::IfThenElse(outside < splat(kBankWidth), outside, splat(kFar)));
        });
    }
    emit(block, [&](std::size_t i)
                    DRUMLIN_LAMBDA { return hn::Min(hn::Max(load(values + i), splat(0.0F)), splat(kRiverSight)); });
}

void any_height(const Model& model, const Patch& patch, const Block& block) {
    (block.scattered ? height_of<ScatteredLayout> : height_of<GridLayout>)(model, patch, block);
}

void any_water(const Model& model, const Patch& patch, const Block& block) {
    (block.scattered ? water_of<ScatteredLayout> : water_of<GridLayout>)(model, patch, block);
}

void any_riverside(const Riverside& side, Output output, const Block& block) {
    (block.scattered ? riverside_of<ScatteredLayout> : riverside_of<GridLayout>)(side, output, block);
}

}  // namespace
}  // namespace drumlin::erosion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::erosion {

void shade_height(const Model& model, const Patch& patch, const Block& block) {
    DRUMLIN_FOR_SIMD(model.simd, any_height)(model, patch, block);
}

void shade_water(const Model& model, const Patch& patch, const Block& block) {
    DRUMLIN_FOR_SIMD(model.simd, any_water)(model, patch, block);
}

void shade_riverside(const Model& model, const Riverside& side, Output output, const Block& block) {
    DRUMLIN_FOR_SIMD(model.simd, any_riverside)(side, output, block);
}

void terrace(const Model& model, float* heights, std::size_t count) {
    if (model.terraces > 0) DRUMLIN_FOR_SIMD(model.simd, terrace_all)(model.terraces, heights, count);
}

float open_water_level(const Model& model) { return model.has_sea ? model.datum + 0.0F : kNoWater; }

}  // namespace drumlin::erosion
#endif
