#include "erosion/network.hpp"

#include "base/parallel.hpp"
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

// Each request works down from the top. On its own threads it solves the tiles that nobody has begun, and only then
// waits for the rest. Solving a tile waits for no other, so whoever is waited for is at work.
Tiles Network::under(int level, const Zone& zone) const {
    const Tiling tiling(model_, level);
    std::vector<std::pair<std::size_t, TileKey>> missing;
    Tiles tiles;
    for (std::int64_t z = tiling.index(zone.north); z <= tiling.index(zone.south); ++z) {
        for (std::int64_t x = tiling.index(zone.west); x <= tiling.index(zone.east); ++x) {
            const TileKey key{x, z, level};
            if (!tiles.emplace_back(cache_.find(key))) missing.emplace_back(tiles.size() - 1, key);
        }
    }
    if (missing.empty()) return tiles;

    Zone unsolved = tiling.zone(missing[0].second);
    for (const auto& [place, key] : missing) unsolved = unsolved.with(tiling.zone(key));
    const Tiles parents = level == 0 ? Tiles{} : under(level - 1, parent_zone(model_, level, unsolved));
    const auto solver_of = [&](const TileKey& key) {
        return [&, own = tiling.zone(key)] {
            Tiles read;
            for (const auto& parent : parents) {
                if (parent->zone.touches(parent_zone(model_, level, own))) read.push_back(parent);
            }
            ++solved_;
            return solve(model_, level, own, read);
        };
    };
    share_out_within(missing.size(), [&](std::size_t begin, std::size_t end) {
        for (const auto& [place, key] : std::span(missing).subspan(begin, end - begin))
            tiles[place] = cache_.get_unless_begun(key, solver_of(key));
    });
    for (const auto& [place, key] : missing) {
        if (!tiles[place]) tiles[place] = cache_.get(key, solver_of(key));
    }
    return tiles;
}

}  // namespace drumlin::erosion
