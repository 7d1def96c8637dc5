#include "mesh/patch.hpp"

#include <algorithm>
#include <cmath>

namespace drumlin::viewer::mesh {
namespace {

std::uint32_t borders_touched(int column, int row, int cells) {
    const bool west = column == 0;
    const bool east = column == cells;
    const bool north = row == 0;
    const bool south = row == cells;
    return west * Borders::west | east * Borders::east | north * Borders::north | south * Borders::south |
           (north && west) * Borders::north_west | (north && east) * Borders::north_east |
           (south && west) * Borders::south_west | (south && east) * Borders::south_east;
}

void add_grid(const HeightTile& tile, double cell, Patch& patch) {
    const auto in_cells = [cell](float metres) {
        const double cells = metres / cell;
        return static_cast<float>(std::abs(cells - std::round(cells)) < 1e-6 * cells ? std::round(cells) : cells);
    };
    patch.vertices.reserve(tile.vertices.size());
    for (int i = 0; i < patch.grid_vertices(); ++i) {
        const HeightVertex& vertex = tile.vertices[i];
        glm::vec2 heights(vertex.own.y, vertex.parent.y);
        if (!tile.water.empty()) heights = glm::max(heights, {tile.water[i].own, tile.water[i].parent});
        patch.vertices.push_back({{in_cells(vertex.x), in_cells(vertex.z)},
                                  heights,
                                  borders_touched(i % (patch.cells + 1), i / (patch.cells + 1), patch.cells)});
    }
}

float roughness_of(const Patch& patch) {
    const auto height = [&](int column, int row) { return patch.vertices[row * (patch.cells + 1) + column].heights.x; };
    float most = 0;
    for (int row = 0; row <= patch.cells; ++row) {
        for (int column = 0; column <= patch.cells; ++column) {
            const float between =
                (height(column + column % 2, row - row % 2) + height(column - column % 2, row + row % 2)) / 2;
            most = std::max(most, std::abs(height(column, row) - between));
        }
    }
    return most;
}

void add_walls(const Quadtree& quadtree, Patch& patch) {
    struct Side {
        int x;
        int z;
        int start;
        int stride;
    };
    const int row = patch.cells + 1;
    const int last = patch.grid_vertices() - 1;
    for (const Side side :
         {Side{-1, 0, 0, row}, {0, 1, last - patch.cells, 1}, {1, 0, last, -row}, {0, -1, patch.cells, -1}}) {
        if (quadtree.has({patch.key.x + side.x, patch.key.z + side.z, patch.key.level})) continue;
        for (int i = 0; i < patch.cells; ++i) {
            const PatchVertex left = patch.vertices[side.start + i * side.stride];
            const PatchVertex right = patch.vertices[side.start + (i + 1) * side.stride];
            if (left.place == right.place) continue;
            const auto foot = [](PatchVertex top) {
                return PatchVertex{top.place, top.heights, top.marks | PatchVertex::kFoot};
            };
            patch.vertices.insert(patch.vertices.end(), {left, foot(left), right, right, foot(left), foot(right)});
        }
    }
}

Result<void> add_plants(const Design& design, Patch& patch) {
    const auto rules = design.world.scatter_rules();
    std::vector<std::uint32_t> shown;
    double tallest_model = 0;
    for (std::uint32_t rule = 0; rule < rules.size(); ++rule) {
        if (std::max(design.plant_levels[rule], 0) < patch.key.level) continue;
        if (rules[rule].model) {
            tallest_model = std::max(tallest_model, rules[rule].height * rules[rule].sizes.high);
        } else if (rules[rule].radius > 0 && design.plant_levels[rule] >= -1) {
            shown.push_back(rule);
        }
    }
    // Models are drawn apart, but shadow maps are fitted to these bounds.
    patch.bounds.y.high += tallest_model;
    constexpr double kLongestShadow = 150;
    if (shown.empty() || !design.may_show(patch.bounds, kLongestShadow)) return {};
    const auto instances = design.world.scatter_of(shown, patch.area, {1});
    if (!instances) return tl::unexpected(instances.error());

    std::vector<Plant>& plants = patch.bulk->plants;
    const double cell = design.quadtree().cell(0);
    for (const Instance& instance : *instances) {
        const ScatterRule& rule = rules[instance.rule];
        // They stand on the triangles, which only come near the true ground.
        const glm::vec2 heights = patch.heights_at(instance.x, instance.z);
        const bool buried = instance.y < heights.x - 2 - design.quadtree().cell(patch.key.level);
        if (buried && rule.all_surfaces) continue;
        if (patch.stands.empty() || patch.stands.back().rule != instance.rule)
            patch.stands.push_back({instance.rule, static_cast<int>(plants.size()), 0});
        ++patch.stands.back().count;
        plants.push_back({glm::dvec2(instance.x - patch.area.x, instance.z - patch.area.z) / cell, heights,
                          instance.size, glm::radians(instance.turn),
                          glm::fract(instance.turn * glm::vec2(0.731F, 3.917F))});
        const double top = std::max(heights.x, heights.y) + 1.3 * rule.height * instance.size;
        patch.bounds.y.high = std::max(patch.bounds.y.high, top);
    }
    return {};
}

Result<void> add_maps(const Design& design, Patch& patch) {
    if (!design.may_show(patch.bounds, kOverhang)) return {};
    return make_ground_maps(design, patch.key).map([&](std::array<GroundMap, 2> maps) {
        patch.has_land = std::ranges::any_of(maps, &GroundMap::has_land);
        patch.has_water = std::ranges::any_of(maps, &GroundMap::has_water);
        patch.bulk->maps = std::move(maps);
    });
}

}  // namespace

glm::vec2 Patch::heights_at(double x, double z) const {
    const glm::vec2 at = glm::clamp(glm::dvec2(x - area.x, z - area.z) / area.width, 0.0, 1.0) * double(cells);
    const glm::ivec2 cell = glm::min(glm::ivec2(at), cells - 1);
    const glm::vec2 part = at - glm::vec2(cell);
    const auto corner = [&](int east, int south) {
        return vertices[(cell.y + south) * (cells + 1) + cell.x + east].heights;
    };
    // Cells are cut from north-east to south-west.
    const float beyond = part.x + part.y - 1;
    return beyond < 0 ? -beyond * corner(0, 0) + part.x * corner(1, 0) + part.y * corner(0, 1)
                      : beyond * corner(1, 1) + (1 - part.y) * corner(1, 0) + (1 - part.x) * corner(0, 1);
}

std::size_t Patch::bytes() const {
    std::size_t total = sizeof(Patch) + 2 * std::span(vertices).size_bytes() + std::span(bulk->plants).size_bytes();
    for (const GroundMap& map : bulk->maps) total += 2 * std::span(map.cover).size_bytes();
    return total;
}

Result<Patch> make_patch(const Design& design, const PieceKey& key) {
    const auto tile = design.mesher.tile(key);
    if (!tile) return tl::unexpected(tile.error());
    Patch patch;
    patch.key = key;
    patch.area = tile->area;
    patch.bounds = tile->bounds;
    patch.cells = design.quadtree().cells();
    patch.bulk = std::make_unique<Patch::Bulk>();
    add_grid(*tile, design.quadtree().cell(0), patch);
    patch.roughness = roughness_of(patch);
    add_walls(design.quadtree(), patch);
    return add_plants(design, patch).and_then([&] { return add_maps(design, patch); }).map([&] {
        return std::move(patch);
    });
}

}  // namespace drumlin::viewer::mesh
