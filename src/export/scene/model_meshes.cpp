#include "export/scene/model_meshes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/srgb.hpp"

namespace drumlin::exporting::scene {

Geometry ModelMeshes::geometry_of(const Model& model, const Model::Part& part) {
    Patch patch;
    std::unordered_map<std::uint32_t, std::uint32_t> places;
    for (const std::uint32_t index : std::span(model.indices).subspan(part.first, part.count)) {
        const auto [place, is_new] = places.try_emplace(index, patch.vertices.size());
        patch.indices.push_back(place->second);
        if (!is_new) continue;
        const auto& [position, normal, uv, color] = model.vertices[index];
        patch.vertices.push_back({mesh::vec3_of(position), normalized(mesh::vec3_of(normal)), uv,
                                  vertex_color({to_linear(color.red), to_linear(color.green), to_linear(color.blue)})});
    }
    Geometry geometry(glb_, {.uv = part.texture != nullptr, .color = true});
    geometry.add(patch);
    return geometry;
}

Material ModelMeshes::material_of(const Model& model, const Model::Part& part) {
    Material material{.name = model.name, .two_sided = true};
    if (!part.texture) return material;
    if (!textures_.contains(part.texture))
        textures_[part.texture] = glb_.add_texture(model.name, *part.texture, Glb::Sampler::repeating);
    material.texture = textures_[part.texture];
    if (std::ranges::any_of(part.texture->texels, [](Bitmap::Texel texel) { return texel.alpha < 128; }))
        material.alpha = Material::Alpha::mask;
    return material;
}

std::size_t ModelMeshes::mesh_of(const std::shared_ptr<const Model>& model) {
    if (const auto found = meshes_.find(model); found != meshes_.end()) return found->second;
    std::vector<std::string> primitives;
    for (const Model::Part& part : model->parts) {
        if (part.count == 0) continue;
        const std::size_t material = glb_.add_material(material_of(*model, part));
        primitives.push_back(geometry_of(*model, part).primitive(material));
    }
    return meshes_[model] = glb_.add_mesh(model->name, primitives);
}

std::vector<std::size_t> ModelMeshes::shades_of(const Model& plant) {
    constexpr std::array<std::array<float, 4>, 3> kShades{
        {{1, 1, 1, 1}, {0.66F, 0.72F, 0.72F, 1}, {1, 0.9F, 0.78F, 1}}};
    Geometry geometry = geometry_of(plant, plant.parts.front());
    std::vector<std::size_t> meshes;
    for (const auto& shade : kShades) {
        const std::string name = fmt::format("{} {:c}", plant.name, static_cast<char>('a' + meshes.size()));
        const std::size_t material = glb_.add_material({.name = name, .color = shade, .roughness = 1});
        meshes.push_back(glb_.add_mesh(name, std::array{geometry.primitive(material)}));
    }
    return meshes;
}

}  // namespace drumlin::exporting::scene
