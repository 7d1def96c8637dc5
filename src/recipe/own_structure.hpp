#pragma once

// A scatter rule's `structure`, where it names MagicaVoxel files.

#include <drumlin/scatter.hpp>
#include <memory>

#include "recipe/block_table.hpp"
#include "recipe/library.hpp"
#include "structure/imported.hpp"

namespace drumlin::recipe {

/// For each rule, its variants: none unless its structure is a file or a list of them.
using OwnStructures = std::vector<std::vector<structure::Import>>;

/// Adds a block for each colour that is to keep its look. Throws a `Failure`.
[[nodiscard]] OwnStructures read_own_structures(const std::vector<Toml>& rules, Library& library, BlockTable& blocks);

}  // namespace drumlin::recipe
