#include "erosion/terrain.hpp"

namespace drumlin::erosion {

Terrain::Terrain(Model model)
    : model_(std::move(model)),
      network_(model_, model_.cache_bytes / 2),
      patches_(model_.cache_bytes / 4),
      riversides_(model_.cache_bytes / 8),
      sheets_(model_.cache_bytes / 8) {}

Zone Terrain::zone_of(const TileKey& patch) const {
    const double side = patch_side(static_cast<int>(patch.level));
    return Zone::square(static_cast<double>(patch.x) * side, static_cast<double>(patch.z) * side, side);
}

std::shared_ptr<const Patch> Terrain::patch(const TileKey& key, double detail) const {
    // Only the finest level has grain, so the next is free to keep it under.
    const bool grained = model_.shows_grain(detail);
    const TileKey kept{key.x, key.z, key.level + (grained ? 1 : 0)};
    if (auto found = patches_.find(kept)) return found;
    // A thread that waited for the patch instead could not help with its tiles.
    const int level = static_cast<int>(key.level);
    const Tiles tiles = network_.around(level, zone_of(key).grown(patch_margin(model_, level)));
    return patches_.get(kept, [&] { return make_patch(model_, tiles, level, zone_of(key), grained); });
}

std::shared_ptr<const Riverside> Terrain::riverside(const TileKey& key) const {
    if (auto found = riversides_.find(key)) return found;
    const int level = static_cast<int>(key.level);
    const Tiles tiles = network_.around(level, zone_of(key).grown(riverside_margin(model_, level)));
    return riversides_.get(key, [&] { return make_riverside(model_, tiles, level, zone_of(key)); });
}

}  // namespace drumlin::erosion
