#include "erosion/relief.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "erosion/relief.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "erosion/shapes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::erosion::HWY_NAMESPACE {
namespace {

// Valley floors lie this far above their rivers, m.
constexpr float kFloodPlain = 0.6F;

void carve_valleys(std::span<const Valley> valleys, float reach, Raster& land) {
    const Floats lanes = hn::Iota(kFloat, 0);
    const Floats spacing = splat(land.spacing);
    const Floats per_reach = splat(1 / reach);
    const Floats last_column = splat(static_cast<float>(land.side - 1));
    float* const heights = land.values.data();
    for (const Valley valley : valleys) {
        const Ruler ruler(valley);
        const Floats fall = splat(valley.to_height - valley.from_height);
        // The first row and column of cells under a box start before it, out of reach.
        Rect box = valley.box().grown(valley.floor + reach);
        box.low = box.low + Point{land.spacing, land.spacing};
        for_cells_under(box, land, [&](std::size_t i, std::int64_t column, std::int64_t row) DRUMLIN_LAMBDA {
            const Floats columns = splat(static_cast<float>(column)) + lanes;
            const Beside beside = ruler.measure(columns * spacing, splat(static_cast<float>(row)) * spacing);
            const Floats outside = hn::Max(beside.distance - splat(valley.floor), splat(0.0F));
            // A side steepens without limit towards its reach, so that no step shows where it ends.
            Floats near_end = outside * per_reach;
            near_end *= near_end;
            near_end *= near_end;
            const Floats room = splat(1.0F) - near_end * near_end;
            const Floats rise = (splat(valley.side) * outside + splat(0.004F) * beside.distance) / room;
            const Floats height = splat(valley.from_height) + beside.along * fall + rise;
            const Floats held = load(heights + i);
            const FloatMask counts = hn::And(room > splat(0.01F), columns <= last_column);
            store(hn::IfThenElse(counts, hn::Min(height, held), held), heights + i);
        });
    }
}

void measure_steepness(const Raster& land, Raster& steepness) {
    const Floats scale = splat(0.5F / land.spacing);
    for (std::size_t i = land.side; i + land.side < land.side * land.side; i += kLanes) {
        const Floats east = load(&land[i + 1]) - load(&land[i - 1]);
        const Floats south = load(&land[i + land.side]) - load(&land[i - land.side]);
        store(hn::Sqrt(east * east + south * south) * scale, &steepness[i]);
    }
}

// `relief` comes in holding the smoothed base and the rock noise.
void finish_relief(const Model& model, const Raster& land, const Raster& round, const Raster& steepness,
                   const Raster& from_rivers, Relief& relief) {
    const Floats cell = splat(2 * land.spacing * model.roughness);
    for (std::size_t i = 0; i < land.side * land.side; i += kLanes) {
        const Floats steep = load(&steepness[i]);
        const Floats hilly = ease(0, 0.12F, steep);
        const Floats craggy = ease(0.4F, 1, steep);
        // Rounding would fill a river's valley in, and leave it in a ditch.
        const Floats upland = ease(0, kRiversideWidth, load(&from_rivers[i]));
        const Floats rocks = (splat(0.3F) + splat(0.7F) * upland) * cell *
                             (splat(0.025F) + splat(0.055F) * hilly + splat(0.19F) * craggy);
        const Floats shape = blend(load(&land[i]), load(&round[i]), upland * ease(0.65F, 0.2F, steep));
        const Floats height = shape + splat(kFloodPlain) + rocks * load(&relief.grain[i]);
        store(load(&relief.lowering[i]) - height, &relief.lowering[i]);
        store(cell * (splat(0.016F) + splat(0.02F) * hilly + splat(0.14F) * craggy), &relief.grain[i]);
    }
}

}  // namespace
}  // namespace drumlin::erosion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::erosion {

Relief shape_relief(const Model& model, int level, const Tiles& tiles, const Raster& lattice, std::size_t rounding) {
    const float cell = model.spacing(level);
    const Zone zone = lattice.zone();
    Raster coarse = Raster::around(zone, 2 * cell, 1);
    model.sample_base(coarse);
    Relief relief{lattice, lattice};
    resample(coarse, relief.lowering, model.simd);
    if (level == model.finest) sample_noise(model.rocks, relief.grain);

    // No valley reaches the open sea. Elsewhere a node always does; the last resort only bounds the land.
    Raster land = relief.lowering;
    for (float& height : land.values)
        height = std::min(model.has_sea ? 3 * std::max(height, 0.0F) + 1 : kFar, height + model.most_rise);
    std::vector<Valley> valleys;
    valleys.reserve(lattice.side * lattice.side / 3);
    for_each_in(tiles, &Tile::valleys, zone, zone.within(zone).grown(kValleyCells * cell),
                [&](const Valley& valley) { valleys.push_back(valley); });
    DRUMLIN_FOR_SIMD(model.simd, carve_valleys)(valleys, kValleyCells * cell, land);

    Raster steepness = lattice;
    DRUMLIN_FOR_SIMD(model.simd, measure_steepness)(land, steepness);
    Raster round = land;
    if (rounding > 0) {
        blur(round, rounding, model.simd);
        blur(steepness, rounding, model.simd);
    }

    // The sides of a level valley that rises one in one give the distance from its floor.
    Raster from_rivers = lattice.filled(kRiversideWidth);
    valleys.clear();
    for_each_in(tiles, &Tile::rivers, zone, zone.within(zone).grown(kRiversideWidth), [&](const Reach& river) {
        valleys.push_back({{river.from, river.to}, 0, 0, river.to_radius, 1});
    });
    DRUMLIN_FOR_SIMD(model.simd, carve_valleys)(valleys, 1.2F * kRiversideWidth, from_rivers);
    DRUMLIN_FOR_SIMD(model.simd, finish_relief)(model, land, round, steepness, from_rivers, relief);
    return relief;
}

}  // namespace drumlin::erosion
#endif
