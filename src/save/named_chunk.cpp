#include "save/named_chunk.hpp"

#include <zstd.h>

#include <algorithm>

#include "base/failure.hpp"
#include "base/lease.hpp"
#include "save/checksum.hpp"
#include "voxel/packing.hpp"
#include "voxel/space.hpp"

namespace drumlin::save {
namespace {

constexpr int kCompressionLevel = 1;
/// More than the names in the longest chain of recipes.
constexpr std::size_t kMostUnpackedBytes = std::size_t{64} << 20U;

/// What a thread keeps from one chunk to the next.
struct Workspace {
    voxel::DenseChunk dense;
    std::string plain;
    std::string packed;
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor{ZSTD_createCCtx(), ZSTD_freeCCtx};
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> decompressor{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

std::size_t index_bytes(std::size_t names) { return names == 1 ? 0 : names <= 256 ? 1 : 2; }

std::int64_t checksum_of(const ChunkRow& row) {
    return Checksum().add(row.at.x).add(row.at.y).add(row.at.z).add(row.bytes).value();
}

/// Writes to `out` what each block's place in the palette has in `values`.
template <class Value>
void look_up(const Chunk& chunk, std::span<const Value> values, Value* out) {
    const std::span<const BlockId> palette = chunk.palette();
    std::vector<Value> table(std::ranges::max(palette) + 1U);
    for (std::size_t i = 0; i < palette.size(); ++i) table[palette[i]] = values[i];
    const Lease<voxel::DenseChunk> dense;
    or_throw(chunk.unpack(dense.get().ids));
    std::ranges::transform(dense.get().ids, out,
                           [values_by_id = table.data()](BlockId id) { return values_by_id[id]; });
}

std::optional<Chunk> read_indexes(std::string_view bytes, std::size_t names, std::span<BlockId> dense) {
    if (names == 0 || bytes.size() != index_bytes(names) * kChunkVolume) return {};
    if (names == 1) return Chunk(0);
    const auto* low = reinterpret_cast<const std::uint8_t*>(bytes.data());
    std::copy_n(low, kChunkVolume, dense.begin());
    for (std::size_t i = kChunkVolume; i < bytes.size(); ++i) dense[i - kChunkVolume] |= low[i] << 8U;
    Chunk chunk = or_throw(Chunk::pack(dense));
    if (std::ranges::max(chunk.palette()) >= names) return {};
    return chunk;
}

}  // namespace

ChunkRow encode(const NamedChunk& chunk) {
    const Lease<Workspace> lease;
    Workspace& work = lease.get();
    const std::span<const BlockId> palette = chunk.blocks.palette();
    work.plain.clear();
    for (const BlockId id : palette) work.plain.append(chunk.names->at(id)).push_back('\n');
    work.plain.push_back('\n');
    std::vector<char> bytes(palette.size());
    for (std::size_t byte = 0; byte < index_bytes(palette.size()); ++byte) {
        for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i >> (8 * byte));
        work.plain.resize(work.plain.size() + kChunkVolume);
        look_up<char>(chunk.blocks, bytes, &work.plain[work.plain.size() - kChunkVolume]);
    }

    work.packed.resize(ZSTD_compressBound(work.plain.size()));
    if (!work.compressor) throw std::bad_alloc();
    const std::size_t size = ZSTD_compressCCtx(work.compressor.get(), work.packed.data(), work.packed.size(),
                                               work.plain.data(), work.plain.size(), kCompressionLevel);
    if (ZSTD_isError(size) != 0) refuse(ZSTD_getErrorName(size));
    ChunkRow row{.at = chunk.at, .bytes = work.packed.substr(0, size)};
    row.checksum = checksum_of(row);
    return row;
}

std::vector<bool> affordable(std::span<const ChunkRow> rows) {
    constexpr std::size_t kUsualBytes = 2 * kChunkVolume + 4096;
    constexpr std::size_t kUsualRatio = 32;
    std::size_t spare = kMostUnpackedBytes;
    std::vector<bool> fits(rows.size(), true);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const ChunkRow& row = rows[i];
        const auto size = ZSTD_getFrameContentSize(row.bytes.data(), row.bytes.size());
        const std::size_t usual = kUsualBytes + kUsualRatio * row.bytes.size();
        if (size <= usual) continue;
        fits[i] = size - usual <= spare && row.checksum == checksum_of(row);
        if (fits[i]) spare -= size - usual;
    }
    return fits;
}

std::optional<NamedChunk> decode(const ChunkRow& row) {
    if (row.checksum != checksum_of(row) || !voxel::within_limit(row.at)) return {};
    const auto size = ZSTD_getFrameContentSize(row.bytes.data(), row.bytes.size());
    if (size > kMostUnpackedBytes) return {};
    const Lease<Workspace> lease;
    Workspace& work = lease.get();
    work.plain.resize(size);
    if (!work.decompressor) throw std::bad_alloc();
    if (ZSTD_decompressDCtx(work.decompressor.get(), work.plain.data(), size, row.bytes.data(), row.bytes.size()) !=
        size)
        return {};

    std::string_view rest = work.plain;
    Names names;
    while (!rest.starts_with('\n')) {
        const std::size_t end = rest.find('\n');
        if (end == std::string_view::npos || names.size() == kChunkVolume) return {};
        names.emplace_back(rest.substr(0, end));
        rest.remove_prefix(end + 1);
    }
    const std::optional<Chunk> blocks = read_indexes(rest.substr(1), names.size(), work.dense.ids);
    if (!blocks) return {};
    return NamedChunk{row.at, *blocks, std::make_shared<const Names>(std::move(names))};
}

Chunk with_palette(const Chunk& chunk, std::span<const BlockId> palette) {
    if (chunk.is_uniform()) return Chunk(palette[0]);
    if (std::ranges::equal(chunk.palette(), palette)) return chunk;
    const Lease<Workspace> work;
    look_up(chunk, palette, work.get().dense.ids.data());
    return or_throw(Chunk::pack(work.get().dense.ids));
}

Glossary::Blocks Glossary::spread(const NamedChunk& chunk) {
    Blocks palette;
    for (const BlockId id : chunk.blocks.palette()) {
        const auto [place, added] = numbers_.try_emplace(chunk.names->at(id), names_.size());
        if (added) names_.push_back(place->first);
        palette.push_back(place->second);
    }
    Blocks blocks(kChunkVolume);
    look_up<std::uint32_t>(chunk.blocks, palette, blocks.data());
    return blocks;
}

NamedChunk Glossary::gather(const ChunkPos& at, const Blocks& blocks) const {
    constexpr auto kUnused = static_cast<BlockId>(kChunkVolume);
    std::vector<BlockId> ids(names_.size(), kUnused);
    Names names;
    const Lease<voxel::DenseChunk> dense;
    for (std::size_t i = 0; i < kChunkVolume; ++i) {
        BlockId& id = ids[blocks[i]];
        if (id == kUnused) {
            id = static_cast<BlockId>(names.size());
            names.push_back(names_[blocks[i]]);
        }
        dense.get().ids[i] = id;
    }
    return {at, or_throw(Chunk::pack(dense.get().ids)), std::make_shared<const Names>(std::move(names))};
}

}  // namespace drumlin::save
