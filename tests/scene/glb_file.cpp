#include "scene/glb_file.hpp"

#include <tiny_gltf.h>

#include <cstring>
#include <fstream>

#include "engine/support.hpp"
#include "support/scratch_folder.hpp"

namespace drumlin::test {
namespace {

template <class Item>
std::vector<Item> items_of(const tinygltf::Model& model, int accessor) {
    const tinygltf::BufferView& view = model.bufferViews.at(model.accessors.at(accessor).bufferView);
    std::vector<Item> items(view.byteLength / sizeof(Item));
    std::memcpy(items.data(), &model.buffers.at(0).data.at(view.byteOffset), items.size() * sizeof(Item));
    return items;
}

Bitmap bitmap_of(const tinygltf::Model& model, int texture) {
    if (texture < 0) return {};
    const tinygltf::Image& image = model.images.at(model.textures.at(texture).source);
    Bitmap bitmap{image.width, image.height, {}};
    for (std::size_t i = 0; i < image.image.size(); i += 4)
        bitmap.texels.push_back({{image.image[i], image.image[i + 1], image.image[i + 2]}, image.image[i + 3]});
    return bitmap;
}

GlbFile::Primitive primitive_of(const tinygltf::Model& model, const tinygltf::Primitive& read) {
    const tinygltf::Material& material = model.materials.at(read.material);
    const auto uv = read.attributes.find("TEXCOORD_0");
    using Uvs = std::vector<std::array<float, 2>>;
    return {material.name,
            material.alphaMode,
            items_of<Triple>(model, read.attributes.at("POSITION")),
            items_of<Triple>(model, read.attributes.at("NORMAL")),
            uv == read.attributes.end() ? Uvs() : items_of<Uvs::value_type>(model, uv->second),
            items_of<std::array<std::uint32_t, 3>>(model, read.indices),
            bitmap_of(model, material.pbrMetallicRoughness.baseColorTexture.index),
            bitmap_of(model, material.normalTexture.index)};
}

}  // namespace

GlbFile::GlbFile(const World& world, const ExportOptions& options) {
    const ScratchFolder folder;
    const ExportReport written = checked(export_file(world, folder / "a.glb", options));
    grid = written.grid;
    report = written.scene.value_or(SceneReport{});
    bytes.resize(written.bytes);
    std::ifstream(folder / "a.glb", std::ios::binary).read(bytes.data(), std::ssize(bytes));

    tinygltf::Model model;
    std::string problem;
    if (!tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &problem, &problem, folder / "a.glb"))
        throw std::runtime_error(problem);
    for (const tinygltf::Mesh& mesh : model.meshes) {
        meshes.emplace_back();
        for (const auto& primitive : mesh.primitives) meshes.back().push_back(primitive_of(model, primitive));
    }
    for (const tinygltf::Node& read : model.nodes) {
        Node& node = nodes[read.name] = {read.mesh, read.translation, read.rotation, read.scale, {}};
        for (const auto& [name, value] : read.extensions)
            node.batch = items_of<Triple>(model, value.Get("attributes").Get("TRANSLATION").GetNumberAsInt());
    }
}

std::string glb_error(const World& world, const ExportOptions& options) {
    const ScratchFolder folder;
    const auto written = export_file(world, folder / "a.glb", options);
    return written || !std::filesystem::is_empty(folder.path()) ? "" : render(written.error());
}

}  // namespace drumlin::test
