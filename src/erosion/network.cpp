#include "erosion/network.hpp"

#include "erosion/solve.hpp"

namespace drumlin::erosion {
namespace {

// Where the tiles of a level lie.
class Tiling {
  public:
    // The top level's halo is wide, so its tiles are large. One is centred on the origin, where most worlds are seen.
    Tiling(const Model& model, int level)
        : side_(static_cast<double>(level == 0 ? model.tile_cells / 2 * 6 : model.tile_cells) * model.spacing(level)),
          offset_(level == 0 ? side_ / 2 : 0) {}

    [[nodiscard]] std::int64_t index(double position) const { return whole_below((position + offset_) / side_); }
    [[nodiscard]] Zone zone(const TileKey& key) const {
        return Zone::square(static_cast<double>(key.x) * side_ - offset_, static_cast<double>(key.z) * side_ - offset_,
                            side_);
    }

  private:
    double side_;
    double offset_;
};

}  // namespace

Tiles Network::around(int level, const Zone& zone) const {
    const float valleys = model_.longest(level) + model_.widest_floor;
    return under(level, zone.grown(level == 0 ? std::max(valleys, Lake::kReach * model_.top) : valleys));
}

// No work is handed to other threads. Those that need the same tiles share them out: each works down from the top,
// takes the tiles that nobody has begun, and only then waits for the rest.
Tiles Network::under(int level, const Zone& zone) const {
    const Tiling tiling(model_, level);
    std::vector<TileKey> keys;
    Tiles tiles;
    std::optional<Zone> missing;
    for (std::int64_t z = tiling.index(zone.north); z <= tiling.index(zone.south); ++z) {
        for (std::int64_t x = tiling.index(zone.west); x <= tiling.index(zone.east); ++x) {
            const TileKey& key = keys.emplace_back(TileKey{x, z, level});
            if (!tiles.emplace_back(cache_.find(key)))
                missing = tiling.zone(key).with(missing.value_or(tiling.zone(key)));
        }
    }
    if (!missing) return tiles;

    const Tiles parents = level == 0 ? Tiles{} : under(level - 1, parent_zone(model_, level, *missing));
    for (const bool wait : {false, true}) {
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (tiles[i]) continue;
            const auto make = [&] {
                const Zone own = tiling.zone(keys[i]);
                Tiles read;
                for (const auto& parent : parents) {
                    if (parent->zone.touches(parent_zone(model_, level, own))) read.push_back(parent);
                }
                ++solved_;
                return solve(model_, level, own, read);
            };
            tiles[i] = wait ? cache_.get(keys[i], make) : cache_.get_unless_begun(keys[i], make);
        }
    }
    return tiles;
}

}  // namespace drumlin::erosion
