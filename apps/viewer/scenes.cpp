#include "scenes.hpp"

#include <algorithm>

#include "map/map_scene.hpp"
#include "mesh/mesh_scene.hpp"
#include "voxel/voxel_scene.hpp"

namespace drumlin::viewer {

std::span<const SceneKind> scene_kinds() {
    static const std::vector<SceneKind> kKinds = {{View::Form::map, "map", make_map_scene},
                                                  {View::Form::mesh, "mesh", make_mesh_scene},
                                                  {View::Form::voxel, "voxel", make_voxel_scene}};
    return kKinds;
}

SceneKind choose_scene(std::optional<View::Form> asked, const World& world) {
    return *std::ranges::find(scene_kinds(), asked.value_or(world.view().form.value_or(View::Form::map)),
                              &SceneKind::form);
}

}  // namespace drumlin::viewer
