#pragma once

#include "export/format.hpp"
#include "export/scene/glb.hpp"

namespace drumlin::exporting::scene {

struct Scene {
    Grid grid;
    SceneReport report;
};

// Each adds all of one form of the job's region to a file, or throws a `Failure`.

[[nodiscard]] Scene add_land(const Job& job, Glb& glb);
[[nodiscard]] Scene add_blocks(const Job& asked, Glb& glb);

}  // namespace drumlin::exporting::scene
