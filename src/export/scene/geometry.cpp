#include "export/scene/geometry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace drumlin::exporting::scene {
namespace {

/// The way east along the surface.
std::array<float, 4> tangent_of(const Vertex& vertex) {
    const Vec3 east = normalized(Vec3{vertex.normal.y, 0 - vertex.normal.x, 0});
    return {east.x, east.y, east.z, 1};
}

}  // namespace

std::array<std::uint16_t, 4> vertex_color(Vec3 light) {
    const auto fraction = [](float share) {
        return static_cast<std::uint16_t>(std::clamp(share, 0.0F, 1.0F) * 0xFFFF);
    };
    return {fraction(light.x), fraction(light.y), fraction(light.z), 0xFFFF};
}

void Geometry::add(const Patch& patch) {
    if (patch.indices.empty()) return;
    if (triangles_ == 0) {
        attributes_.resize(2 + int{has_.uv} + int{has_.tangent} + int{has_.color});
        for (Glb::View& view : attributes_) view = glb_.add_view(Glb::Holds::vertices);
        indices_ = glb_.add_view(Glb::Holds::indices);
        low_ = high_ = patch.vertices.front().position.array();
    }
    std::vector<Vertex> fresh;
    std::vector<std::uint32_t> places;
    for (std::size_t i = 0; i < patch.vertices.size(); ++i) {
        std::uint32_t place = vertices_;
        if (const std::uint64_t join = patch.joins.empty() ? 0 : patch.joins[i]; join != 0) {
            const auto earlier = last_row_.find(join);
            place = this_row_.try_emplace(join, earlier != last_row_.end() ? earlier->second : place).first->second;
        }
        places.push_back(place);
        if (place != vertices_) continue;
        fresh.push_back(patch.vertices[i]);
        ++vertices_;
    }
    add_vertices(fresh);
    std::vector<std::uint32_t> indices = patch.indices;
    for (std::uint32_t& index : indices) index = places[index];
    glb_.append(indices_, indices);
    triangles_ += indices.size() / 3;
}

void Geometry::add_vertices(std::span<const Vertex> vertices) {
    auto view = attributes_.begin();
    const auto append = [&](auto read) {
        std::vector<std::remove_cvref_t<std::invoke_result_t<decltype(read), const Vertex&>>> items(vertices.size());
        std::ranges::transform(vertices, items.begin(), read);
        glb_.append(*view++, items);
    };
    append(&Vertex::position);
    append(&Vertex::normal);
    if (has_.uv) append(&Vertex::uv);
    if (has_.tangent) append(tangent_of);
    if (has_.color) append(&Vertex::color);
    for (const Vertex& vertex : vertices) {
        for (int axis = 0; axis < 3; ++axis) {
            low_[axis] = std::min(low_[axis], vertex.position.array()[axis]);
            high_[axis] = std::max(high_[axis], vertex.position.array()[axis]);
        }
    }
}

void Geometry::start_row() { last_row_ = std::exchange(this_row_, {}); }

std::string Geometry::primitive(std::size_t material) {
    if (accessors_.empty()) {
        auto view = attributes_.begin();
        std::vector<std::string> attributes;
        const auto add = [&](std::string_view name, Glb::Item item, std::string_view more = {}) {
            attributes.push_back(fmt::format(R"("{}":{})", name, glb_.add_accessor(*view++, item, more)));
        };
        // In full, so that they read back exactly as doubles too.
        const auto exact = [](const std::array<float, 3>& at) {
            return fmt::format("[{},{},{}]", double{at[0]}, double{at[1]}, double{at[2]});
        };
        add("POSITION", Glb::Item::vec3, fmt::format(R"(,"min":{},"max":{})", exact(low_), exact(high_)));
        add("NORMAL", Glb::Item::vec3);
        if (has_.uv) add("TEXCOORD_0", Glb::Item::vec2);
        if (has_.tangent) add("TANGENT", Glb::Item::vec4);
        if (has_.color) add("COLOR_0", Glb::Item::color);
        accessors_ = fmt::format(R"("attributes":{{{}}},"indices":{})", fmt::join(attributes, ","),
                                 glb_.add_accessor(indices_, Glb::Item::index));
    }
    return fmt::format(R"({{{},"material":{}}})", accessors_, material);
}

}  // namespace drumlin::exporting::scene
