#pragma once

// erode() in the field language.

#include <memory>
#include <optional>

#include "field/call.hpp"

namespace drumlin::erosion {

class Terrain;

/// Its entry in the function table. It has no `build`: whoever lowers a recipe supplies one that calls `erode`.
[[nodiscard]] field::Function erode_function();

/// What erode() reads besides its arguments.
struct Context {
    std::optional<double> sea_level;
    std::size_t cache_bytes;
};

/// All that one call gives.
struct Eroded {
    std::shared_ptr<const Terrain> terrain;  ///< It reads the graph, which must outlive its use.
    bool has_water;
    field::NodeId height;
    field::NodeId water_level;
    field::NodeId river_distance;
    field::NodeId catchment;
    field::NodeId flow;
};

/// Solves nothing yet. Bad arguments throw a `Failure`.
[[nodiscard]] Eroded erode(const field::Call& call, const Context& context);

/// What `river_distance` is with no river in sight, m.
[[nodiscard]] double river_sight();

}  // namespace drumlin::erosion
