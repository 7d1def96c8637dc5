#pragma once

#include <array>
#include <drumlin/export.hpp>
#include <drumlin/model.hpp>
#include <map>

namespace drumlin::test {

using Triple = std::array<float, 3>;

/// An export, as tinygltf reads it.
struct GlbFile {
    struct Primitive {
        std::string material;
        std::string alpha_mode;
        std::vector<Triple> positions;
        std::vector<Triple> normals;
        std::vector<std::array<float, 2>> uvs;
        std::vector<std::array<std::uint32_t, 3>> triangles;
        Bitmap texture;
        Bitmap normal_map;
    };
    struct Node {
        int mesh = -1;
        std::vector<double> translation;
        std::vector<double> rotation;
        std::vector<double> scale;
        std::vector<Triple> batch;  ///< The translations of its instances, if it uses the extension.
    };

    /// Throws the rendered error.
    GlbFile(const World& world, const ExportOptions& options);

    /// Empty if there is no such node.
    [[nodiscard]] std::vector<Primitive> object(const std::string& name) const {
        return nodes.contains(name) ? meshes.at(nodes.at(name).mesh) : std::vector<Primitive>();
    }

    std::string bytes;
    Grid grid;
    SceneReport report;
    std::vector<std::vector<Primitive>> meshes;
    std::map<std::string, Node> nodes;
};

/// The rendered error, or nothing. It checks that no file is left.
[[nodiscard]] std::string glb_error(const World& world, const ExportOptions& options);

}  // namespace drumlin::test
