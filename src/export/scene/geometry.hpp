#pragma once

#include <unordered_map>

#include "export/scene/glb.hpp"
#include "mesh/vec3.hpp"

namespace drumlin::exporting::scene {

using mesh::Vec3;

struct Vertex {
    Vec3 position;
    Vec3 normal;
    std::array<float, 2> uv = {};
    std::array<std::uint16_t, 4> color = {0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF};  ///< Linear.
};

/// From shares of light, which are clamped to 1.
[[nodiscard]] std::array<std::uint16_t, 4> vertex_color(Vec3 light);

/// One tile's part of a mesh.
struct Patch {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    /// Empty, or one for each vertex. Those of any tiles that have the same one, other than 0, are welded.
    std::vector<std::uint64_t> joins;
};

/// Triangles of one material, which go into a file a patch at a time.
class Geometry {
  public:
    /// What its vertices have besides positions and normals.
    struct Has {
        bool uv = false;
        bool tangent = false;  ///< Of ground whose u runs east and whose v runs south.
        bool color = false;
    };

    Geometry(Glb& glb, Has has) : glb_(glb), has_(has) {}

    void add(const Patch& patch);
    /// Tiles come in rows, and join only those of the same row or the last.
    void start_row();

    [[nodiscard]] std::uint64_t triangles() const { return triangles_; }
    /// As JSON. It needs some triangles, and ends the adding.
    [[nodiscard]] std::string primitive(std::size_t material);

  private:
    using Joins = std::unordered_map<std::uint64_t, std::uint32_t>;

    void add_vertices(std::span<const Vertex> vertices);

    Glb& glb_;
    Has has_;
    /// Positions, normals, and then what else it has. They are made with the first triangle.
    std::vector<Glb::View> attributes_;
    Glb::View indices_ = 0;
    std::uint32_t vertices_ = 0;
    std::uint64_t triangles_ = 0;
    std::array<float, 3> low_{};
    std::array<float, 3> high_{};
    Joins this_row_;
    Joins last_row_;
    std::string accessors_;
};

}  // namespace drumlin::exporting::scene
