#pragma once

// The last stage: values at single positions of one patch.

#include "erosion/patch.hpp"

namespace drumlin::erosion {

enum class Output : std::uint8_t { height, water_level, river_distance, catchment, flow };

/// Some positions in one patch: every combination of `x` and `z`, or their pairs. Every array has room for a vector
/// past its end, and there `x` and `z` also hold positions in the patch.
struct Block {
    static constexpr std::size_t kMostColumns = 128;
    static constexpr std::size_t kMostRows = 64;

    bool scattered = false;  ///< Then there is one row.
    std::size_t columns = 0;
    std::size_t rows = 1;
    std::size_t stride = 0;  ///< From one row of values to the next: at least `columns`, in whole `kMaxLanes`.
    const float* x = nullptr;
    const float* z = nullptr;
    Rect box = {};
    float detail = 0;

    // Values at the positions, for those outputs that read them.
    const float* base = nullptr;
    const float* protect = nullptr;  ///< Null if nothing is protected.

    float* out = nullptr;  ///< Written exactly.
    std::size_t out_stride = 0;
};

void shade_height(const Model& model, const Patch& patch, const Block& block);
void shade_water(const Model& model, const Patch& patch, const Block& block);
void shade_riverside(const Model& model, const Riverside& side, Output output, const Block& block);

/// Gives heights the model's terraces, which keep their order. The array has room for a vector past its end.
void terrace(const Model& model, float* heights, std::size_t count);

/// The depth that a lake tends to.
[[nodiscard]] inline float lake_depth(const Model& model) { return 3 * model.least_relief; }

/// The water level where there is no river or lake.
[[nodiscard]] float open_water_level(const Model& model);

}  // namespace drumlin::erosion
