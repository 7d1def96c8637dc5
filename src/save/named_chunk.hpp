#pragma once

// Chunks that belong to no one world.

#include <drumlin/chunk.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace drumlin::save {

using Names = std::vector<std::string>;

struct NamedChunk {
    ChunkPos at;
    Chunk blocks;
    std::shared_ptr<const Names> names;  ///< By the ids in `blocks`.
};

/// As it is in the file.
struct ChunkRow {
    ChunkPos at;
    std::int64_t checksum = 0;
    std::string bytes = {};
};

[[nodiscard]] ChunkRow encode(const NamedChunk& chunk);
/// Which rows to decode, so that a small file cannot unpack to gigabytes of names. Those that unpack to far more than a
/// chunk and their own length share one allowance, in order.
[[nodiscard]] std::vector<bool> affordable(std::span<const ChunkRow> rows);
/// Nothing if the row is damaged.
[[nodiscard]] std::optional<NamedChunk> decode(const ChunkRow& row);

/// The same blocks, with each id in its palette replaced by the one at that place in `palette`.
[[nodiscard]] Chunk with_palette(const Chunk& chunk, std::span<const BlockId> palette);

/// Numbers the names of several chunks alike, so that their blocks can be compared and mixed.
class Glossary {
  public:
    using Blocks = std::vector<std::uint32_t>;

    [[nodiscard]] Blocks spread(const NamedChunk& chunk);
    [[nodiscard]] NamedChunk gather(const ChunkPos& at, const Blocks& blocks) const;

  private:
    Names names_;
    std::unordered_map<std::string, std::uint32_t> numbers_;
};

}  // namespace drumlin::save
