#include "mesh/land.hpp"

#include <algorithm>
#include <cmath>

namespace drumlin::viewer::mesh {
namespace {

gl::Texture upload(const std::array<GroundMap, 2>& maps, std::vector<glm::u8vec4> GroundMap::*texels) {
    gl::Texture texture(glm::ivec2(maps[0].side), gl::kRgba8, (maps[0].*texels).data());
    if (maps[1].side > 0) texture.add_half_size((maps[1].*texels).data());
    return texture;
}

/// Merges every other inner vertex into the one before it.
std::vector<std::uint16_t> thin(std::span<const std::uint16_t> indices, int cells) {
    const auto merged = [cells](int vertex) {
        const int column = vertex % (cells + 1);
        const int row = vertex / (cells + 1);
        const bool is_inner = column % cells != 0 && row % cells != 0;
        return static_cast<std::uint16_t>(is_inner ? vertex - column % 2 - row % 2 * (cells + 1) : vertex);
    };
    std::vector<std::uint16_t> kept;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        const std::array corners{merged(indices[i]), merged(indices[i + 1]), merged(indices[i + 2])};
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            kept.insert(kept.end(), corners.begin(), corners.end());
    }
    return kept;
}

}  // namespace

LoadedPatch::LoadedPatch(std::shared_ptr<const Patch> made, const gl::Buffer& indices)
    : patch(std::move(made)),
      cover(upload(patch->bulk->maps, &GroundMap::cover)),
      shape(upload(patch->bulk->maps, &GroundMap::shape)) {
    vertices.upload(patch->vertices);
    array.set_attribute(vertices, {.location = 0, .components = 4, .stride = sizeof(PatchVertex)});
    array.set_attribute(vertices, {.location = 1,
                                   .type = GL_UNSIGNED_INT,
                                   .as = gl::Attribute::As::integer,
                                   .stride = sizeof(PatchVertex),
                                   .offset = offsetof(PatchVertex, marks)});
    array.set_indices(indices);
    if (!patch->bulk->plants.empty()) plants.emplace().upload(patch->bulk->plants);
    *patch->bulk = {};
}

Land::Land(std::shared_ptr<const Design> design) : design_(std::move(design)) {
    std::vector<std::uint16_t> all;
    const auto add = [&](std::span<const std::uint16_t> list) {
        const Triangles added{all.size() * sizeof(std::uint16_t), static_cast<int>(list.size())};
        all.insert(all.end(), list.begin(), list.end());
        return added;
    };
    for (std::uint8_t coarser = 0; coarser < 16; ++coarser) {
        const auto list = design_->mesher.indices({.coarser = coarser});
        triangles_[2 * coarser] = add(list);
        triangles_[2 * coarser + 1] = add(thin(list, design_->quadtree().cells()));
    }
    indices_.upload(all);
}

void Land::apply(const Update<Patch>& update, std::span<const Visible> visible) {
    for (const PieceKey& key : update.removed) patches_.erase(key);
    for (const auto& [key, patch] : update.added) patches_.try_emplace(key, patch, indices_);
    if (!update.redraw) return;
    shown_.clear();
    coarsest_ = 0;
    lowest_ = kWorldLimit;
    for (const Visible& tile : visible) {
        const LoadedPatch& loaded = patches_.at(tile.key);
        shown_.push_back({&loaded, tile, Bounds::of(loaded.patch->bounds)});
        coarsest_ = std::max(coarsest_, tile.key.level);
        lowest_ = std::min(lowest_, loaded.patch->bounds.y.low);
    }
}

std::optional<double> Land::height_under(const glm::dvec3& place) const {
    const Quadtree& quadtree = design_->quadtree();
    const Box& limits = quadtree.bounds();
    std::optional<double> height;
    if (place.x >= limits.x.low && place.x <= limits.x.high && place.z >= limits.z.low && place.z <= limits.z.high) {
        for (int level = coarsest_; level >= 0; --level) {
            const double side = quadtree.side(level);
            // The bounds' own east and south edges belong to the patch within.
            const auto index = [side](double position, Range within) {
                return static_cast<std::int64_t>(
                    std::min(std::floor(position / side), std::ceil(within.high / side) - 1));
            };
            const auto found = patches_.find({index(place.x, limits.x), index(place.z, limits.z), level});
            if (found == patches_.end()) break;
            height = found->second.patch->heights_at(place.x, place.z).x;
            // Any nearer, and this patch is sure to be split, so the answer cannot change which patches are loaded.
            if (place.y - *height > side) break;
        }
    }
    return height ? height : design_->world.sea_level();
}

}  // namespace drumlin::viewer::mesh
