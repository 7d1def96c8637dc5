#pragma once

#include <array>
#include <atomic>
#include <mutex>

#include "base/shared_cache.hpp"
#include "erosion/tile.hpp"

namespace drumlin::erosion {

/// The drainage network of every level, solved tile by tile as it is asked for. Threads may share it.
class Network {
  public:
    Network(const Model& model, std::size_t cache_bytes) : model_(model), cache_(cache_bytes) {}

    /// The tiles that hold every valley whose floor touches `zone`, and every lake that affects it.
    [[nodiscard]] Tiles around(int level, const Zone& zone) const;
    /// The tiles that touch it.
    [[nodiscard]] Tiles under(int level, const Zone& zone) const;

    /// So far, counting again any that were dropped from the cache and asked for again.
    [[nodiscard]] std::size_t tiles_solved() const { return solved_; }

  private:
    const Model& model_;
    SharedCache<Tile> cache_;
    mutable std::once_flag placed_;
    mutable std::array<double, 2> middle_{};  ///< The x and z that tiles are laid round.
    mutable std::atomic<std::size_t> solved_ = 0;
};

}  // namespace drumlin::erosion
