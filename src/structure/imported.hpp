#pragma once

// Structures that a user has built, and not generated ones.

#include <array>
#include <drumlin/decoders.hpp>
#include <drumlin/model.hpp>
#include <memory>
#include <span>
#include <vector>

#include "structure/stock.hpp"

namespace drumlin::structure {

struct Import {
    std::shared_ptr<const Voxels> voxels;
    std::array<BlockId, 256> blocks = {};  ///< For each colour.
};

/// Each is a variant. Its anchor is over the middle of its lowest layer, with `sink` layers beneath.
[[nodiscard]] std::shared_ptr<const Stock> stock_of(std::vector<Import> imports, std::int64_t sink);

/// The outer faces of its cubes, with the middle of the anchor's floor as the origin. A large one gets coarser cubes.
[[nodiscard]] Model cubes_of(const Import& import, std::span<const BlockType> types, std::int64_t sink);

}  // namespace drumlin::structure
