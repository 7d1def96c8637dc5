#pragma once

#include "outdoors/geometry.hpp"

namespace drumlin::viewer::mesh {

/// Fills in what `place` leaves out so as to give a good view. Without one, it looks for a place near the world's
/// spawn, or takes in the whole of a small world. Samples the world, so it is not for the drawing thread.
[[nodiscard]] Result<Pose> choose_viewpoint(const World& world, const std::optional<Place>& place, double distance,
                                            Threads threads);

}  // namespace drumlin::viewer::mesh
