#pragma once

// Which of a world's trees, rocks and plants a map shows, and with what tile.

#include <drumlin/autotile.hpp>

#include "tiles/patch.hpp"

namespace drumlin::tiles {

class Planter {
  public:
    Planter(const World& world, const AutotileOptions& options, const WangIndex& index);

    /// From north to south, and blocks the tiles of those that are solid. Throws a `Failure` if the world does.
    [[nodiscard]] std::vector<MapObject> plant(const World& world, const Patch& patch,
                                               std::vector<std::uint8_t>& blocked) const;

  private:
    struct Kind {
        Variants tiles;
        const Tileset* tileset = nullptr;  ///< Null for bare points.
        /// The share of its instances that are shown. Below 1, a tile has at most one object of all such kinds.
        double share = 1;
        bool solid = false;
    };
    class Bed;

    void add_instances(const World& world, Bed& bed) const;
    void add_stand_ins(const World& world, Bed& bed) const;

    const AutotileOptions& options_;
    std::vector<Kind> kinds_;
    std::vector<std::uint32_t> listed_;   ///< The rules whose own instances are used.
    std::vector<std::uint32_t> crowded_;  ///< Those with so many to a tile that only their density is.
};

}  // namespace drumlin::tiles
