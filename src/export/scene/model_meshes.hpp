#pragma once

#include <map>

#include "export/scene/geometry.hpp"

namespace drumlin::exporting::scene {

/// Puts models into a file, and each of them and their textures only once.
class ModelMeshes {
  public:
    explicit ModelMeshes(Glb& glb) : glb_(glb) {}

    [[nodiscard]] std::size_t mesh_of(const std::shared_ptr<const Model>& model);
    /// A few meshes that share a generated plant's triangles, in different shades.
    [[nodiscard]] std::vector<std::size_t> shades_of(const Model& plant);

  private:
    [[nodiscard]] Geometry geometry_of(const Model& model, const Model::Part& part);
    [[nodiscard]] Material material_of(const Model& model, const Model::Part& part);

    Glb& glb_;
    std::map<std::shared_ptr<const Model>, std::size_t> meshes_;
    std::map<std::shared_ptr<const Bitmap>, std::size_t> textures_;
};

}  // namespace drumlin::exporting::scene
