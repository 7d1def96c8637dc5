#include "mesh/land.hpp"

#include <algorithm>
#include <cmath>

namespace drumlin::viewer::mesh {
namespace {

gl::Texture upload(const std::array<GroundMap, 2>& maps, std::vector<glm::u8vec4> GroundMap::*texels) {
    gl::Texture texture(glm::ivec2(maps[0].side), gl::kRgba8, (maps[0].*texels).data());
    texture.add_half_size((maps[1].*texels).data());
    return texture;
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
    for (std::size_t coarser = 0; coarser < triangles_.size(); ++coarser) {
        const auto list = design_->mesher.indices({.coarser = static_cast<std::uint8_t>(coarser)});
        triangles_[coarser] = {all.size() * sizeof(std::uint16_t), static_cast<int>(list.size())};
        all.insert(all.end(), list.begin(), list.end());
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
            const auto index = [side](double position) {
                return static_cast<std::int64_t>(std::floor(position / side));
            };
            const auto found = patches_.find({index(place.x), index(place.z), level});
            if (found == patches_.end()) break;
            height = found->second.patch->heights_at(place.x, place.z).x;
            // Any nearer, and this patch is sure to be split, so the answer cannot change which patches are loaded.
            if (place.y - *height > side) break;
        }
    }
    return height ? height : design_->world.sea_level();
}

}  // namespace drumlin::viewer::mesh
