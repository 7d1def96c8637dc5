#include "scenes.hpp"

#include <algorithm>

#include "map/map_scene.hpp"
#include "mesh/mesh_scene.hpp"

namespace drumlin::viewer {
namespace {

std::optional<SceneKind> kind_of(View::Form form) {
    const auto kinds = scene_kinds();
    const auto found = std::ranges::find(kinds, form, &SceneKind::form);
    return found == kinds.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

std::span<const SceneKind> scene_kinds() {
    static const std::vector<SceneKind> kKinds = {{View::Form::map, "map", make_map_scene},
                                                  {View::Form::mesh, "mesh", make_mesh_scene}};
    return kKinds;
}

Result<SceneKind> choose_scene(std::optional<View::Form> asked, const World& world) {
    auto kind = kind_of(asked.value_or(world.view().form.value_or(View::Form::map)));
    if (!kind && !asked) kind = kind_of(View::Form::mesh);
    if (!kind) return fail("there is no such view yet", "use --view map or --view mesh");
    return *kind;
}

}  // namespace drumlin::viewer
