#pragma once

#include <drumlin/scatter.hpp>
#include <span>
#include <vector>

#include "world/footprint.hpp"

namespace drumlin::world {

/// The structures that reach into one footprint's square.
class Planting {
  public:
    explicit Planting(const TileKey& square = {}) : corner_{square.x * kFootprintSide, 0, square.z * kFootprintSide} {}

    /// Ignores one that is wholly outside. `structure` must outlive it.
    void add(const Structure& structure, const BlockPos& anchor, bool in_water);

    /// Holds them all.
    [[nodiscard]] Layers layers() const { return layers_; }
    [[nodiscard]] std::size_t bytes() const { return planted_.capacity() * sizeof(Planted); }

    /// Adds them to the blocks of a slab of the square, in order. They never replace a solid block. Opaque parts go
    /// first, so that no trunk is lost in another tree's leaves; the rest take only air, or water if meant for it.
    void stamp(std::span<const BlockType> types, const BlockBox& slab, BlockId* blocks) const;

  private:
    struct Planted {
        const Structure* structure;
        /// Its lowest corner, from the square's.
        std::int32_t y;
        std::int32_t x;
        std::int32_t z;
        bool in_water;
    };

    template <class Place>
    static void for_each_part(const Planted& planted, const BlockBox& slab, BlockId* blocks, const Place& place);

    BlockPos corner_;
    std::vector<Planted> planted_;
    Extremes layers_;
};

}  // namespace drumlin::world
