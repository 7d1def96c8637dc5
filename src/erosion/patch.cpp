#include "erosion/patch.hpp"

#include <numbers>

#include "erosion/relief.hpp"
#include "erosion/shade.hpp"
#include "field/kernels.hpp"

namespace drumlin::erosion {
namespace {

// Gentle ground is blurred this far each way, m.
constexpr float kRounding = 28;
// Water is drawn a little wider than its river, so that even a spring is an unbroken line of blocks.
constexpr float kSpare = 0.25F;

// A spline reads one point before a patch and two after, and a position may round up to its far edge.
Raster lattice_of(const Zone& zone, float cell, std::size_t margin = 0) {
    const double inset = cell / 2 * static_cast<double>(margin + 1);
    return {zone.west - inset, zone.north - inset, cell / 2, 2 * (kPatchCells + margin) + 4};
}

// On a lattice, the finest noise costs a sample nothing.
void add_grain(const Model& model, Raster heights, Raster& lowering) {
    while (lowering.spacing > kGrainSpacing) {
        lowering = lowering.subdivided();
        heights = heights.subdivided();
    }
    Raster grain = lowering.filled(0);
    sample_noise(model.grain, grain);
    for (std::size_t i = 0; i < grain.values.size(); ++i) lowering[i] -= heights[i] * grain[i];
}

std::vector<Reach> rivers_near(const Tiles& tiles, const Zone& zone, float margin) {
    std::vector<Reach> rivers;
    for_each_in(tiles, &Tile::rivers, zone, zone.within(zone).grown(margin),
                [&](const Reach& river) { rivers.push_back(river); });
    return rivers;
}

// For each point of a patch's lattice, the nearest of the rivers' waters.
Nearest nearest_waters(const Model& model, const Zone& zone, const Raster& lattice, std::span<const Reach> rivers,
                       float sight) {
    Raster x = lattice;
    Raster z = lattice;
    for (std::size_t i = 0; i < x.side * x.side; ++i) {
        x[i] = static_cast<float>(static_cast<int>(i % x.side)) * x.spacing;
        z[i] = static_cast<float>(static_cast<int>(i / x.side)) * x.spacing;
    }
    const Point shift = zone.within(lattice.zone()).low;
    std::vector<Capsule> waters;
    for (const Reach& river : rivers)
        waters.push_back({{river.from + shift, river.to + shift}, river.to_radius + kSpare, river.rank()});
    return find_nearest(x, z, waters, sight, model.simd);
}

// A lake can spread over a divide. It stays a cell away from any river below its level, which would seem to climb
// into it, and its rim runs between them.
void hold_back(const Model& model, const Tiles& tiles, const Zone& zone, Patch::Pool& pool) {
    const float cell = 2 * pool.shore.spacing;
    std::vector<Reach> lower = rivers_near(tiles, zone, 3 * cell + 1);
    std::erase_if(lower, [&](const Reach& river) { return river.to_height >= pool.level; });
    if (lower.empty()) return;
    const Nearest nearest = nearest_waters(model, zone, pool.shore, lower, 2 * cell);
    for (std::size_t i = 0; i < pool.shore.side * pool.shore.side; ++i) {
        if (nearest.gap[i] < 2 * cell) pool.shore[i] = std::max(pool.shore[i], 2 * (cell - nearest.gap[i]));
    }
}

std::vector<Patch::Pool> pools_of(const Model& model, const Tiles& tiles, const Zone& zone, const Raster& lattice) {
    std::vector<Patch::Pool> pools;
    for (const auto& lake : lakes_in(tiles, zone)) {
        Patch::Pool pool{lake->level(), lattice.filled(0)};
        lake->shore(model, pool.shore);
        // Lakes at one level are one sheet of water, with no rim between them.
        const auto same = std::ranges::find(pools, pool.level, &Patch::Pool::level);
        if (same == pools.end()) {
            pools.push_back(std::move(pool));
            continue;
        }
        for (std::size_t i = 0; i < pool.shore.values.size(); ++i)
            same->shore[i] = std::min(same->shore[i], pool.shore[i]);
    }
    std::erase_if(pools, [&](const Patch::Pool& pool) {
        return *std::min_element(&pool.shore[0], &pool.shore[lattice.side * lattice.side]) >= model.top;
    });
    for (Patch::Pool& pool : pools) {
        hold_back(model, tiles, zone, pool);
        std::array<float, kMaxLanes> level{pool.level};
        terrace(model, level.data(), 1);
        pool.level = level[0];
    }
    return pools;
}

std::vector<float> bearings_of(const Model& model, std::span<const Reach> rivers) {
    std::vector<float> east(rivers.size() + kMaxLanes);
    std::vector<float> north = east;
    std::vector<float> angles = east;
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        east[i] = rivers[i].span().x;
        north[i] = -rivers[i].span().z;
    }
    const std::array<Operand, 3> in{Operand{east.data()}, Operand{north.data()}, Operand{}};
    field::kernels_for(model.simd, field::Type::f32)
        .of(field::Op::atan2)(nullptr, in.data(), rivers.size(), angles.data());
    for (float& angle : angles)
        angle = std::min(angle * (180 / std::numbers::pi_v<float>)+(angle < 0 ? 360.0F : 0), 360.0F);
    return angles;
}

}  // namespace

std::vector<Channel> channels_of(const Model& model, std::span<const Reach> rivers) {
    std::vector<float> levels;
    for (const Reach& river : rivers) levels.insert(levels.end(), {river.from_height, river.to_height});
    if (model.has_sea) {
        for (float& level : levels) level = std::max(level, 0.0F);
    }
    levels.resize(levels.size() + kMaxLanes);
    terrace(model, levels.data(), 2 * rivers.size());

    std::vector<Channel> channels;
    channels.reserve(rivers.size());
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        const Reach& river = rivers[i];
        const float span = length(river.span()) + 1e-3F;
        // Each ends in a pool, so a steep stream is a stair of them.
        const float pool = std::max(std::min(river.to_radius + kSpare, span / 2), river.mouth + kSpare);
        channels.push_back({{river.from, river.to},
                            levels[2 * i],
                            levels[2 * i + 1],
                            river.from_radius + kSpare,
                            river.to_radius + kSpare,
                            (levels[2 * i] - levels[2 * i + 1]) / span,
                            1 - pool / span,
                            river.root,
                            river.box().grown(std::max(river.from_radius, river.to_radius) + kBankWidth + 1)});
    }
    return channels;
}

float patch_margin(const Model& model, int level) { return kRounding + (1.5F + kValleyCells) * model.spacing(level); }

float riverside_margin(const Model& model, int level) { return kRiverSight + 4 * model.spacing(level); }

Patch make_patch(const Model& model, const Tiles& tiles, int level, const Zone& zone, bool grained) {
    const float cell = model.spacing(level);
    const auto rounding = static_cast<std::size_t>(2 * kRounding / cell);
    const Relief relief = shape_relief(model, level, tiles, lattice_of(zone, cell, rounding + 1), rounding);
    Patch patch{relief.lowering.trimmed(rounding + 1), {}, {}};
    if (grained) add_grain(model, relief.grain.trimmed(rounding + 1), patch.lowering);
    if (!model.rivers) return patch;
    patch.channels = channels_of(model, rivers_near(tiles, zone, kBankWidth + 1 + 2 * kWidening * cell));
    patch.lakes = pools_of(model, tiles, zone, lattice_of(zone, cell));
    return patch;
}

Riverside make_riverside(const Model& model, const Tiles& tiles, int level, const Zone& zone) {
    const float cell = model.spacing(level);
    // The spline of distances reaches the limit only where all of its points have passed it.
    const float sight = kRiverSight + 2 * cell;
    std::vector<Reach> rivers = rivers_near(tiles, zone, riverside_margin(model, level));
    std::erase_if(rivers, [](const Reach& river) { return river.drowned; });

    const Raster lattice = lattice_of(zone, cell);
    Riverside side{lattice, lattice, lattice, channels_of(model, rivers)};
    Nearest nearest = nearest_waters(model, zone, lattice, rivers, sight);
    const std::vector<float> bearings = bearings_of(model, rivers);
    for (std::size_t i = 0; i < lattice.side * lattice.side; ++i) {
        if (nearest.gap[i] >= kRiverSight) continue;
        side.catchment[i] = square_kilometres(rivers[nearest.index[i]].root);
        side.flow[i] = bearings[nearest.index[i]];
    }
    side.distance.values = std::move(nearest.gap);
    std::erase_if(side.channels, [&](const Channel& channel) { return !channel.reach.touches(zone.within(zone)); });
    side.channels.shrink_to_fit();
    return side;
}

}  // namespace drumlin::erosion
