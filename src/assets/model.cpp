#include "assets/model.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "assets/decode.hpp"
#include "base/path.hpp"
#include "base/srgb.hpp"
#include "base/text.hpp"
#include "structure/modelling.hpp"

namespace drumlin::assets {
namespace {

constexpr std::size_t kMostTriangles = 2'000'000;
constexpr std::size_t kMostTexels = std::size_t{1} << 28U;
constexpr std::size_t kMostModelBytes = std::size_t{512} << 20U;

}  // namespace

void ModelBuilder::expect(std::size_t triangles) const {
    if (triangles > kMostTriangles - triangles_)
        refuse_file(path_, fmt::format("has more than {} million triangles", kMostTriangles / 1'000'000),
                    "simplify it");
}

void ModelBuilder::add(std::array<Model::Vertex, 3> corners, const std::shared_ptr<const Bitmap>& texture) {
    expect(1);
    ++triangles_;
    const auto wide = [](const std::array<float, 3>& floats) { return glm::dvec3(glm::make_vec3(floats.data())); };
    const glm::dvec3 face = glm::cross(wide(corners[1].position) - wide(corners[0].position),
                                       wide(corners[2].position) - wide(corners[0].position));
    for (Model::Vertex& corner : corners) {
        if (!(glm::length(wide(corner.position)) < 1e9) || !(std::abs(corner.uv[0]) + std::abs(corner.uv[1]) < 1e9))
            refuse_file(path_, "has a vertex that is not a number, or is over 1e9 m from its origin");
        const double length = glm::length(wide(corner.normal));
        const glm::vec3 normal =
            length > 0 && std::isfinite(length) ? wide(corner.normal) / length : glm::normalize(face);
        corner.normal = {normal.x + 0.0F, normal.y + 0.0F, normal.z + 0.0F};  // Welding would tell -0 from 0.
    }
    if (glm::length(face) == 0) return;
    const auto [place, added] = group_of_.try_emplace(texture.get(), groups_.size());
    if (added) groups_.push_back({texture, {}});
    groups_[place->second].corners.insert(groups_[place->second].corners.end(), corners.begin(), corners.end());
}

std::shared_ptr<Bitmap> ModelBuilder::texture(const std::string& name, std::string_view bytes) {
    auto bitmap = std::make_shared<Bitmap>(decode_bitmap(name, bytes));
    texels_ += bitmap->texels.size();
    if (texels_ > kMostTexels) refuse_file(path_, "has more than 1 GB of textures", "scale them down");
    return bitmap;
}

Model ModelBuilder::finish() && {
    if (groups_.empty()) refuse_file(path_, "has no triangles");
    Model model;
    const std::u8string stem = as_path(path_).stem().u8string();
    model.name.assign(stem.begin(), stem.end());
    for (const auto& [texture, corners] : groups_) {
        // The padding after the colour must not count.
        const meshopt_Stream whole{corners.data(), offsetof(Model::Vertex, color) + sizeof(Color),
                                   sizeof(Model::Vertex)};
        std::vector<unsigned> welded(corners.size());
        const std::size_t first = model.vertices.size();
        model.vertices.resize(first + meshopt_generateVertexRemapMulti(welded.data(), nullptr, corners.size(),
                                                                       corners.size(), &whole, 1));
        model.parts.push_back(
            {static_cast<std::uint32_t>(model.indices.size()), static_cast<std::uint32_t>(corners.size()), texture});
        for (std::size_t i = 0; i < corners.size(); ++i) {
            model.vertices[first + welded[i]] = corners[i];
            model.indices.push_back(static_cast<std::uint32_t>(first + welded[i]));
        }
    }
    structure::finish_model(model);
    return model;
}

Color srgb_of(const std::array<double, 3>& light) { return {to_srgb(light[0]), to_srgb(light[1]), to_srgb(light[2])}; }

Result<std::shared_ptr<const Model>> read_model(const std::string& path, const Assets& files) {
    return decoding(path, [&] {
        const std::string extension = lower_case(as_text(as_path(path).extension()));
        if (extension != ".obj" && extension != ".gltf" && extension != ".glb")
            refuse_file(path, "is not a model that can be read", "export it as .glb, .gltf or .obj");
        const std::string bytes = or_throw(files.read(path, kMostModelBytes));
        if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
            refuse_file(path, "is in UTF-16", "save it as UTF-8");
        return (extension == ".obj" ? decode_obj : decode_gltf)(path, without_byte_order_mark(bytes), files);
    });
}

}  // namespace drumlin::assets
