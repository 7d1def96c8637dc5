#pragma once

#include <drumlin/blocks.hpp>
#include <drumlin/model.hpp>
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
    /// The built-in block that has this colour by default or, with `nearest`, one like it. Failing that, a block named
    /// like "#c04020", which it adds.
    [[nodiscard]] BlockId for_color(Color color, bool nearest, const Toml& blamed);
    /// Adds a plain block, unless there is one of that name. Throws a `Failure` at `blamed` if there are too many.
    BlockId add(const std::string& name, Color color, const Toml& blamed);
};

/// The built-in blocks, changed and added to by `[[blocks]]`. Throws a `Failure`.
[[nodiscard]] BlockTable read_blocks(const std::vector<Toml>& entries, const Reader& reader);

/// Throws a `Failure` if one of `[[blocks]]` names a cell that the atlas, which may be null, does not have.
void check_atlas_cells(const std::vector<Toml>& entries, const Atlas* atlas);

}  // namespace drumlin::recipe
