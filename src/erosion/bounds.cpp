#include "erosion/bounds.hpp"

namespace drumlin::erosion {
namespace {

using field::Interval;
using Spread = Bounds::Spread;

constexpr double kDeepestChannel = 8;

// A spline stays within its points, and a position reads the four from its cell on.
void add_points_under(const Raster& raster, const Rect& box, Spread& spread) {
    const float step = raster.spacing;
    const Cells columns = Cells::under(box.low.x, box.high.x + 3 * step, 1 / step, raster.side);
    const Cells rows = Cells::under(box.low.z, box.high.z + 3 * step, 1 / step, raster.side);
    float low = kFar;
    float high = -kFar;
    for (std::int64_t row = rows.first; row <= rows.last; ++row) {
        for (std::int64_t column = columns.first; column <= columns.last; ++column) {
            low = std::min(low, raster[row * raster.side + column]);
            high = std::max(high, raster[row * raster.side + column]);
        }
    }
    spread.add(low);
    spread.add(high);
}

// Allows for the rounding of some dozens of float operations on numbers up to `magnitude`.
Interval padded(double low, double high, double magnitude, bool maybe_nan = false) {
    const double pad = 1e-3 + magnitude * 0x1p-17;
    return {low - pad, high + pad, maybe_nan};
}

Interval bound_height(const Model& model, const Interval& base, const Interval& protect, const Spread& lowering,
                      const Spread& shaping) {
    const Range from{base.low - model.datum, base.high - model.datum};
    Range land{from.low - lowering.high - 2 * model.terraces, from.high - lowering.low + 2 * model.terraces};
    if (model.has_sea) {
        const auto ceiling = [](double height) { return height < 0 ? height : 3 * height; };
        land = {std::min(std::max(land.low, 0.0), ceiling(from.low)),
                std::min(std::max(land.high, 1.5) + 0.5, ceiling(from.high))};
    }
    Range all{std::min(land.low, shaping.low), std::max(land.high, shaping.high)};
    if (protect.high > 0 || std::max(-from.low, from.high) > kHeightLimit / 2)
        all = {std::min(all.low, from.low), std::max(all.high, from.high)};
    const double magnitude = std::max({-all.low, all.high, base.magnitude(), -lowering.low, lowering.high});
    return padded(all.low + model.datum, all.high + model.datum, magnitude + std::abs(model.datum),
                  base.maybe_nan || protect.maybe_nan);
}

Interval bound_water(const Model& model, const Spread& surfaces) {
    const double open = open_water_level(model);
    if (surfaces.empty()) return Interval::of(open);
    const double magnitude = std::max(-surfaces.low, surfaces.high) + std::abs(model.datum);
    return {open, std::max(open, padded(0, surfaces.high + model.datum, magnitude).high), false};
}

Interval bound_protect(const Model& model, Range x, Range z) {
    return model.protect ? model.protect->bound(x, z) : Interval::of(0.0);
}

}  // namespace

float far_from_rivers(const Model& model, Output output) {
    if (output == Output::water_level) return open_water_level(model);
    return output == Output::river_distance ? kRiverSight : 0;
}

Interval bound_everywhere(const Model& model, const Source& base, Output output) {
    constexpr Range kAnywhere{-4 * kWorldLimit, 4 * kWorldLimit};
    if (output == Output::river_distance) return Interval::of({0, kRiverSight});
    if (output == Output::flow) return Interval::of({0, 360});
    // A catchment is counted for less than 128 top cells each way.
    if (output == Output::catchment) return Interval::of({0, 0.256 * 0.256 * model.top * model.top});

    // The network lies between the lowest base and the highest start of a top node, plus ten links and a join a
    // level. Those rise at no more than the talus slope.
    const Interval full = model.base.bound(kAnywhere, kAnywhere);
    Spread from;
    for (const double height : {full.low, full.high})
        from.add(std::clamp<double>(height - model.datum, -kHeightLimit, kHeightLimit));
    if (full.maybe_nan) from.add(0);
    const double span = from.high - from.low;
    const double slack = 3 * model.least_relief + 2 * model.terraces + model.roughness * model.top;
    Spread network{from.low - slack,
                   from.high + 4 * model.prominence * span + 30 * (2 + kMostSteepening) * model.top + slack};
    if (model.has_sea) network.add(0);
    if (output == Output::water_level) return bound_water(model, model.rivers ? network : Spread{});

    // A bank stands above its river by half as much again as the river falls in a metre, and no link is that short.
    const Spread shaping{network.low - kDeepestChannel - lake_depth(model), 2.5 * network.high - 1.5 * network.low + 1};
    const double grain = model.roughness * model.top;
    const Spread lowering{-model.most_rise - span - slack - 1 - grain, from.high - network.low + grain};
    return bound_height(model, base.bound(kAnywhere, kAnywhere), bound_protect(model, kAnywhere, kAnywhere), lowering,
                        shaping);
}

void Bounds::add(const TileKey& patch) {
    const Zone zone = terrain_.zone_of(patch);
    const Rect box = Zone{std::max(zone.west, zone_.west), std::max(zone.north, zone_.north),
                          std::min(zone.east, zone_.east), std::min(zone.south, zone_.south)}
                         .within(zone);
    if (output_ == Output::height || output_ == Output::water_level) return add(*terrain_.patch(patch, detail_), box);

    const std::shared_ptr<const Riverside> side = terrain_.riverside(patch);
    if (output_ != Output::river_distance)
        return add_points_under(output_ == Output::flow ? side->flow : side->catchment, box, raster_);
    add_points_under(side->distance, box, raster_);
    if (std::ranges::any_of(side->channels, [&](const Channel& channel) { return channel.reach.touches(box); }))
        raster_.add(0);
}

void Bounds::add(const Patch& patch, const Rect& box) {
    if (output_ == Output::height) add_points_under(patch.lowering, box, raster_);
    for (const Channel& channel : patch.channels) {
        if (!channel.reach.touches(box.grown(kWidening * detail_))) continue;
        if (channel.reach.touches(box.grown(kWidening * detail_ - kBankWidth + kUnderBank)))
            water_.add(channel.from_level);
        shaping_.add(channel.from_level + channel.freeboard());
        shaping_.add(channel.to_level - (detail_ > 0 ? kDeepestChannel : 1.1));
        // A bed lies below the lowest surface over it, which may be another channel's.
        deepest_ = std::max<double>(deepest_, channel.depth());
    }
    for (const Patch::Pool& lake : patch.lakes) {
        Spread shore;
        add_points_under(lake.shore, box, shore);
        if (shore.low > model_.top) continue;
        if (shore.low < 1) water_.add(lake.level);
        shaping_.add(lake.level + 0.7);
        shaping_.add(lake.level - (shore.low < 1 ? lake_depth(model_) + 0.1 : 0));
    }
}

Interval Bounds::result(const Source& base) const {
    const Range x{zone_.west, zone_.east};
    const Range z{zone_.north, zone_.south};
    switch (output_) {
        case Output::height:
            return bound_height(model_, base.bound(x, z), bound_protect(model_, x, z), raster_,
                                {shaping_.low - deepest_, shaping_.high});
        case Output::water_level: return bound_water(model_, water_);
        case Output::river_distance: {
            const Interval wide = padded(raster_.low, raster_.high, raster_.high);
            return Interval::of(
                {std::clamp<double>(wide.low, 0, kRiverSight), std::clamp<double>(wide.high, 0, kRiverSight)});
        }
        default: return Interval::of({raster_.low, raster_.high});
    }
}

}  // namespace drumlin::erosion
