#include <algorithm>
#include <cmath>

#include "base/float_mode.hpp"
#include "mesh/mesher_state.hpp"

namespace drumlin {
namespace {

using Triple = std::array<float, 3>;

// Adds the two by two cells from this corner. `stitched` has the sides of them that lie along a coarser tile.
// Either way the triangles divide the parent's, so that a tile can morph into it.
void add_block(int corner, int stride, unsigned stitched, std::vector<std::uint16_t>& out) {
    const auto add = [&](std::initializer_list<int> offsets) {
        for (const int offset : offsets) out.push_back(static_cast<std::uint16_t>(corner + offset));
    };
    if (stitched == 0) {
        for (const int cell : {0, 1, stride, stride + 1})
            add({cell, cell + stride, cell + 1, cell + 1, cell + stride, cell + stride + 1});
        return;
    }
    const int centre = stride + 1;
    const std::array<int, 5> corners{0, 2 * stride, 2 * stride + 2, 2, 0};
    const std::array sides{Borders::west, Borders::south, Borders::east, Borders::north};
    for (std::size_t i = 0; i < sides.size(); ++i) {
        const int middle = (corners[i] + corners[i + 1]) / 2;
        if ((stitched & sides[i]) != 0) {
            add({centre, corners[i], corners[i + 1]});
        } else {
            add({centre, corners[i], middle, centre, middle, corners[i + 1]});
        }
    }
}

unsigned sides_at(int column, int row, int last) {
    const auto bit = [](bool holds, unsigned side) { return holds ? side : 0; };
    return bit(column == 0, Borders::west) | bit(column == last, Borders::east) | bit(row == 0, Borders::north) |
           bit(row == last, Borders::south);
}

// The bounds flatten the triangles outside them.
bool has_area(const HeightTile& tile, const std::uint16_t* corners) {
    const HeightVertex& a = tile.vertices[corners[0]];
    const HeightVertex& b = tile.vertices[corners[1]];
    const HeightVertex& c = tile.vertices[corners[2]];
    return (double{b.z} - a.z) * (double{c.x} - a.x) != (double{b.x} - a.x) * (double{c.z} - a.z);
}

template <class Keep>
std::vector<std::uint16_t> triangles_where(const HeightTile& tile, std::span<const std::uint16_t> all,
                                           const Keep& keep) {
    std::vector<std::uint16_t> kept;
    for (const std::uint16_t* corners = all.data(); corners != all.data() + all.size(); corners += 3) {
        if (std::any_of(corners, corners + 3, keep) && has_area(tile, corners))
            kept.insert(kept.end(), corners, corners + 3);
    }
    return kept;
}

// Calls `add(vertex)` the first time that each is used, and gives indices in that order.
template <class Add>
std::vector<std::uint32_t> renumber(const std::vector<std::uint16_t>& indices, std::size_t vertices, const Add& add) {
    constexpr std::uint32_t kUnused = ~0U;
    std::vector<std::uint32_t> numbers(vertices, kUnused);
    std::vector<std::uint32_t> out;
    out.reserve(indices.size());
    std::uint32_t next = 0;
    for (const std::uint16_t vertex : indices) {
        if (numbers[vertex] == kUnused) {
            numbers[vertex] = next++;
            add(vertex);
        }
        out.push_back(numbers[vertex]);
    }
    return out;
}

float mix(float own, float parent, float morph) { return own * (1 - morph) + parent * morph; }

Triple normal_of(const HeightVertex& vertex, float morph) {
    const float x = mix(vertex.own.normal_x, vertex.parent.normal_x, morph) / 32767;
    const float z = mix(vertex.own.normal_z, vertex.parent.normal_z, morph) / 32767;
    return {x, std::sqrt(std::max(1 - x * x - z * z, 0.0F)), z};
}

Color color_of(const HeightVertex& vertex, float morph) {
    const auto channel = [&](std::uint8_t Color::*which) {
        return static_cast<std::uint8_t>(std::lrintf(mix(vertex.own.color.*which, vertex.parent.color.*which, morph)));
    };
    return {channel(&Color::red), channel(&Color::green), channel(&Color::blue)};
}

}  // namespace

mesh::Patterns mesh::patterns_for(int cells) {
    Patterns patterns;
    for (unsigned coarser = 0; coarser < patterns.size(); ++coarser) {
        patterns[coarser].reserve(6 * cells * cells);
        for (int row = 0; row < cells; row += 2) {
            for (int column = 0; column < cells; column += 2)
                add_block(row * (cells + 1) + column, cells + 1, coarser & sides_at(column, row, cells - 2),
                          patterns[coarser]);
        }
    }
    return patterns;
}

float Borders::morph_at(int column, int row, int cells, float wanted) const {
    unsigned touched = sides_at(column, row, cells);
    if (touched == (north | west)) touched |= north_west;
    if (touched == (north | east)) touched |= north_east;
    if (touched == (south | west)) touched |= south_west;
    if (touched == (south | east)) touched |= south_east;
    if ((touched & coarser) != 0) return 1;
    return (touched & finer) != 0 ? 0 : wanted;
}

std::span<const std::uint16_t> HeightMesher::indices(Borders borders) const {
    return state_->patterns[borders.coarser % 16];
}

std::vector<std::uint16_t> HeightMesher::water_indices(const HeightTile& tile, Borders borders) const {
    if (tile.water.empty()) return {};
    return triangles_where(tile, indices(borders), [&](int i) {
        return tile.water[i].own > tile.vertices[i].own.y || tile.water[i].parent > tile.vertices[i].parent.y;
    });
}

PlainMesh HeightMesher::ground(const HeightTile& tile, Borders borders, float morph) const {
    const StandardFloatMode mode;
    const int cells = state_->quadtree.cells();
    PlainMesh out;
    const auto triangles = triangles_where(tile, indices(borders), [](int /*vertex*/) { return true; });
    out.indices = renumber(triangles, tile.vertices.size(), [&](int i) {
        const HeightVertex& vertex = tile.vertices[i];
        const float here = borders.morph_at(i % (cells + 1), i / (cells + 1), cells, morph);
        out.positions.push_back({vertex.x, mix(vertex.own.y, vertex.parent.y, here), vertex.z});
        out.normals.push_back(normal_of(vertex, here));
        out.colors.push_back(color_of(vertex, here));
    });
    return out;
}

PlainMesh HeightMesher::water(const HeightTile& tile, Borders borders, float morph) const {
    if (tile.water.empty()) return {};
    const StandardFloatMode mode;
    const int cells = state_->quadtree.cells();
    const auto morph_of = [&](int i) { return borders.morph_at(i % (cells + 1), i / (cells + 1), cells, morph); };
    const auto level_of = [&](int i) { return mix(tile.water[i].own, tile.water[i].parent, morph_of(i)); };
    const auto triangles = triangles_where(tile, indices(borders), [&](int i) {
        return level_of(i) > mix(tile.vertices[i].own.y, tile.vertices[i].parent.y, morph_of(i));
    });
    PlainMesh out;
    out.indices = renumber(triangles, tile.vertices.size(), [&](int i) {
        out.positions.push_back({tile.vertices[i].x, level_of(i), tile.vertices[i].z});
    });
    out.normals.assign(out.positions.size(), {0, 1, 0});
    return out;
}

}  // namespace drumlin
