#pragma once

// Heights in this layer are measured from the `datum`: the sea level, or 0 in a world without a sea.

#include <optional>

#include "erosion/raster.hpp"
#include "erosion/source.hpp"
#include "noise/noise.hpp"

namespace drumlin::erosion {

/// Ground farther than this from the datum is left as it is.
inline constexpr float kHeightLimit = 1e6F;
/// Stands for no height, or no distance.
inline constexpr float kFar = 1e9F;
/// Half the width of a stream at its source, m.
inline constexpr float kSpringRadius = 0.5F;
/// Close up, the land has a lattice this fine, m.
inline constexpr float kGrainSpacing = 2;

/// The most that a steep base adds to the talus slope, which is itself at most 2.
inline constexpr float kMostSteepening = 6;

struct Settings {
    double scale = 4000;
    float strength = 1;
    float river_width = 0;  ///< 0 derives it from the scale.
    float terraces = 0;
    float roughness = 1;
    bool rivers = true;
    std::optional<double> sea_level = {};
    std::uint64_t stream = 0;
    /// No result depends on these two.
    std::size_t cache_bytes = std::size_t{256} << 20U;
    std::int64_t tile_cells = 64;
};

/// Everything that is fixed for one call of erode(). Level 0 has a node every `top` metres, and each
/// further level halves that.
struct Model : Settings {
    Model(const Settings& settings, Source base_source, std::optional<Source> protect_source, Simd instructions);

    [[nodiscard]] float spacing(int level) const { return top / static_cast<float>(1U << level); }
    /// The coarsest with cells at most twice the detail; none if even the top is too fine to show.
    [[nodiscard]] std::optional<int> level_for(double detail) const;
    [[nodiscard]] bool shows_grain(double detail) const { return roughness > 0 && detail < spacing(finest) / 2; }
    /// Whether streams with water can start at this level.
    [[nodiscard]] bool has_springs(int level) const { return level == 0 || 8 * spacing(level) >= least_wet_root; }
    /// Half the width of a stream, from the square root of its catchment; 0 if it is dry.
    [[nodiscard]] float radius(float root) const;
    /// The longest that a segment of this level can be.
    [[nodiscard]] float longest(int level) const { return 3.5F * spacing(level) + widest_floor; }

    /// These give the base from the datum, within the height limit, and with 0 for a NaN.
    void sample_base(Raster& raster) const;
    void sample_base(const double* x, const double* z, std::size_t count, float* out) const;

    Source base;
    std::optional<Source> protect;
    Simd simd;
    bool has_sea;
    float datum;
    float top;
    int finest = 0;
    float soft_length;     ///< Hills narrower than this are rounded.
    float least_relief;    ///< What even a flat base rises by, so that it drains.
    float incision;        ///< How much a greater catchment flattens a stream.
    float prominence;      ///< How much of a peak's rise over its surroundings is added, to repay erosion.
    float width_per_root;  ///< A river's width over the square root of its catchment.
    float least_wet_root;
    float widest_floor;  ///< Half the width of the widest valley floor.
    float most_rise;     ///< Of the land over the smoothed base.

    noise::Noise softness;
    noise::Noise talus;
    noise::Noise sinks;  ///< Where a flat base drains to.
    noise::Noise shores;
    noise::Noise rocks;
    noise::Noise grain;  ///< Finer than the lattice of the finest level.
};

/// A noise at scattered points. All three arrays have room for `kMaxLanes` past their ends.
void sample_noise(const noise::Noise& noise, const double* x, const double* z, std::size_t count, float* out);
void sample_noise(const noise::Noise& noise, Raster& raster);

}  // namespace drumlin::erosion
