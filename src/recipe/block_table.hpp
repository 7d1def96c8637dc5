#pragma once

#include <drumlin/blocks.hpp>
#include <string>
#include <unordered_map>
#include <vector>

#include "recipe/reader.hpp"

namespace drumlin::recipe {

/// The kinds of block in a world.
struct BlockTable {
    std::vector<BlockType> types;
    std::vector<BlockId> under_water;  ///< What each becomes as a layer with water on it.
    std::unordered_map<std::string, BlockId> ids;

    [[nodiscard]] Result<BlockId> find(std::string_view name) const;
    /// Throws a `Failure` if the value names no block.
    [[nodiscard]] BlockId read(const Toml& value) const;
};

/// The built-in blocks, changed and added to by `[[blocks]]`. Throws a `Failure`.
[[nodiscard]] BlockTable read_blocks(const std::vector<Toml>& entries, const Reader& reader);

}  // namespace drumlin::recipe
