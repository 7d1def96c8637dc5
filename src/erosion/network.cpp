#include "erosion/network.hpp"

#include "base/parallel.hpp"
#include "erosion/solve.hpp"

namespace drumlin::erosion {
namespace {

// Where the tiles of a level lie.
class Tiling {
  public:
    // The top level's halo is wide, so its tiles are large, and one of them is centred on `middle`. At the others four
    // meet there, which are just enough to be the parents of the four below.
    Tiling(const Model& model, int level, const std::array<double, 2>& middle)
        : side_(static_cast<double>(level == 0 ? model.tile_cells / 2 * 7 : model.tile_cells) * model.spacing(level)) {
        const double cell = model.spacing(level);
        for (const std::size_t axis : {0, 1})
            corner_[axis] = std::floor(middle[axis] / cell + 0.5) * cell - (level == 0 ? side_ / 2 : 0);
    }

    [[nodiscard]] std::int64_t column(double x) const { return whole_below((x - corner_[0]) / side_); }
    [[nodiscard]] std::int64_t row(double z) const { return whole_below((z - corner_[1]) / side_); }
    [[nodiscard]] Zone zone(const TileKey& key) const {
        return Zone::square(corner_[0] + static_cast<double>(key.x) * side_,
                            corner_[1] + static_cast<double>(key.z) * side_, side_);
    }

  private:
    double side_;
    std::array<double, 2> corner_{};
};

}  // namespace

Tiles Network::around(int level, const Zone& zone) const {
    const float valleys = model_.longest(level) + model_.widest_floor;
    return under(level, zone.grown(level == 0 ? std::max(valleys, Lake::kReach * model_.top) : valleys));
}

// Each request works down from the top. On its own threads it solves the tiles that nobody has begun, and only then
// waits for the rest. Solving a tile waits for no other, so whoever is waited for is at work.
Tiles Network::under(int level, const Zone& zone) const {
    // Where tiles lie changes no bit, so they are laid round the first request, which then needs the fewest.
    std::call_once(placed_, [&] { middle_ = {(zone.west + zone.east) / 2, (zone.north + zone.south) / 2}; });
    const Tiling tiling(model_, level, middle_);
    std::vector<std::pair<std::size_t, TileKey>> missing;
    Tiles tiles;
    for (std::int64_t z = tiling.row(zone.north); z <= tiling.row(zone.south); ++z) {
        for (std::int64_t x = tiling.column(zone.west); x <= tiling.column(zone.east); ++x) {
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
