#pragma once

// What Minecraft and Luanti call a world's blocks.

#include <cstdint>
#include <drumlin/blocks.hpp>
#include <drumlin/result.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace drumlin::exporting {

enum class Game : std::uint8_t { minecraft, luanti };

/// By id, and empty for a block that has none. Each is plain ASCII in the game's one spelling, under 1,100 bytes.
/// Fails if the recipe gives a name that the game could not read.
[[nodiscard]] Result<std::vector<std::string>> game_names(std::span<const BlockType> types, Game game);

/// The error for a block that occurs and has no name.
[[nodiscard]] tl::unexpected<Error> nameless(std::span<const BlockType> types, BlockId block, Game game);

/// The sidecar's keys for a game: what it calls each block, and where it puts the lowest north-west one.
[[nodiscard]] std::string game_facts(std::span<const BlockType> types, std::span<const std::string> names,
                                     const BlockPos& corner);

/// What a node does to light in Luanti.
enum class Optics : std::uint8_t {
    opaque,
    dims,   ///< Light passes, one level weaker.
    clear,  ///< Likewise, but sunlight falls straight through.
    glows,  ///< Dims, and shines as lava does.
};

/// Known for the nodes that built-in blocks use, and otherwise judged from the block.
[[nodiscard]] Optics optics_of(const BlockType& type, std::string_view node);

}  // namespace drumlin::exporting
