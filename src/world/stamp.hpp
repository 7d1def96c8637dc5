#pragma once

#include <span>
#include <vector>

#include "structure/stock.hpp"
#include "world/slab_kernels.hpp"

namespace drumlin::world {

/// The structures that reach into one footprint's square.
class Planting {
  public:
    explicit Planting(const TileKey& square = {}) : corner_{square.x * kFootprintSide, 0, square.z * kFootprintSide} {}

    /// Ignores one that is wholly outside. `specimen` must outlive it.
    void add(const structure::Specimen& specimen, const BlockPos& anchor, bool in_water);

    /// Holds them all.
    [[nodiscard]] Layers layers() const { return layers_; }
    [[nodiscard]] std::size_t bytes() const { return planted_.capacity() * sizeof(Planted); }

    /// Adds them in order to the blocks of `part`, whose x and z are measured from the square's corner. They never
    /// replace a solid block. Opaque parts go first, so that no trunk is lost in another tree's leaves; the rest take
    /// only air, or water if meant for it.
    void stamp(std::span<const BlockType> types, const BlockBox& part, BlockArray blocks) const;

  private:
    struct Planted {
        const structure::Specimen* specimen;
        /// The anchor, from the square's corner.
        std::int32_t x;
        std::int32_t y;
        std::int32_t z;
        bool in_water;
    };

    /// Calls `place(planted, part, block)` for the box's blocks that meet a part which is `see_through`, or is not.
    template <class Place>
    void for_each_part(std::span<const BlockType> types, bool see_through, const BlockBox& box, BlockArray blocks,
                       const Place& place) const;

    BlockPos corner_;
    std::vector<Planted> planted_;
    Extremes layers_;
};

}  // namespace drumlin::world
