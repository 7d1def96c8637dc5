// Sponge schematics, version 2: gzipped NBT, in Minecraft's axes, which are ours.
//
// The file runs a layer at a time, and the world is cheapest to make a column at a time. So each strip of columns
// deflates its part of each layer alone, and only those small pieces wait for their turn.

#include <crc.h>
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

#include "export/blocks/block_kernels.hpp"
#include "export/blocks/names.hpp"
#include "export/blocks/parts.hpp"
#include "export/blocks/places.hpp"
#include "export/blocks/source.hpp"
#include "export/bytes.hpp"
#include "export/deflater.hpp"
#include "export/sequence.hpp"

namespace drumlin::exporting {
namespace {

constexpr std::int32_t kMinecraftDataVersion = 3700;  ///< 1.20.4.
constexpr Layers kMinecraftLayers{-64, 320};
constexpr std::int64_t kMinecraftHeight = kMinecraftLayers.high - kMinecraftLayers.low;
constexpr std::int64_t kMinecraftSeaLevel = 63;
constexpr std::int64_t kMinecraftBorder = 29'999'984;

/// WorldEdit holds a whole schematic in memory and pastes it at once.
constexpr std::int64_t kUsualSchematicSide = 256;
constexpr std::int64_t kLongestSchematicSide = 65535;
/// The longest array that Java can make.
constexpr std::uint64_t kMostSchematicBytes = 2'147'483'639;

Result<void> check_schematic_size(const BlockPos& size, std::uint64_t bytes) {
    if (std::max({size.x, size.y, size.z}) <= kLongestSchematicSide && bytes <= kMostSchematicBytes) return {};
    return fail(
        fmt::format("a schematic holds at most {} blocks a side and 2^31 bytes of them, and this region is {} by "
                    "{} by {}",
                    kLongestSchematicSide, size.x, size.y, size.z),
        "use a smaller --size, and --origin for each part");
}

/// Without a size, it narrows until its ground fits the game's height.
Result<BlockBox> schematic_box(const Job& job) {
    for (std::int64_t side = kUsualSchematicSide;; side /= 2) {
        Result<BlockBox> box = columns_to_visit(job, side).and_then([&](const BlockBox& columns) {
            return check_schematic_size(columns.size, columns.volume()).and_then([&] {
                return with_layers(job, columns);
            });
        });
        if (!box || job.grid.y || box->size.y <= kMinecraftHeight) return box;
        if (!job.options.region.size && side > kCube) continue;
        return fail(fmt::format("the ground here takes {} layers, from y = {} up to {}, and Minecraft's world has {}",
                                box->size.y, box->origin.y, box->end().y, kMinecraftHeight),
                    fmt::format("use a smaller --size, or choose the layers: --y {},{} keeps the top, and --y {},{} "
                                "keeps all for a server with a taller world",
                                box->end().y - kMinecraftHeight, box->end().y, box->origin.y, box->end().y));
    }
}

/// Where the box's lowest corner belongs in the game: at its own x and z, and with the two seas level, if it fits.
BlockPos minecraft_corner(const World& world, const BlockBox& box) {
    const auto across = [](std::int64_t first, std::int64_t size) {
        return first >= -kMinecraftBorder && first + size <= kMinecraftBorder ? first : 0;
    };
    const double sea = std::ceil(std::clamp(world.sea_level().value_or(kMinecraftSeaLevel), -kWorldLimit, kWorldLimit));
    const std::int64_t level = box.origin.y + kMinecraftSeaLevel - static_cast<std::int64_t>(sea);
    return {across(box.origin.x, box.size.x),
            std::max(std::min(level, kMinecraftLayers.high - box.size.y), kMinecraftLayers.low),
            across(box.origin.z, box.size.z)};
}

struct SchemPalette {
    /// Indexes below this take one byte.
    static constexpr std::size_t kShortIndexes = 128;
    static constexpr std::uint8_t kNameless = 255;

    std::vector<std::string_view> states;
    std::vector<std::uint32_t> indexes;  ///< By block id.
    std::vector<std::uint8_t> bytes;     ///< The same, if all are short.
    std::uint64_t data_bytes = 0;

    explicit SchemPalette(std::span<const std::string> names) : indexes(names.size()), bytes(names.size(), kNameless) {
        std::map<std::string_view, std::uint32_t> known;
        for (std::size_t id = 0; id < names.size(); ++id) {
            if (names[id].empty()) continue;
            const auto [place, added] = known.try_emplace(names[id], states.size());
            if (added) states.emplace_back(names[id]);
            indexes[id] = place->second;
            bytes[id] = static_cast<std::uint8_t>(place->second);
        }
    }
    [[nodiscard]] bool is_short() const { return states.size() <= kShortIndexes; }
};

/// The data's length comes before the data. Unless every index is short, that takes a count of the blocks, and then
/// the names of those that do not occur are cleared.
Result<SchemPalette> schem_palette(const Job& job, const BlockBox& box, std::vector<std::string>& names, Range& share) {
    SchemPalette palette(names);
    palette.data_bytes = box.volume();
    if (palette.is_short()) return palette;

    const auto counts = count_blocks(job, box, part_of(share, 0, 0.5));
    if (!counts) return tl::unexpected(counts.error());
    share = part_of(share, 0.5, 1);
    for (std::size_t id = 0; id < names.size(); ++id) {
        if ((*counts)[id] == 0) {
            names[id].clear();
        } else if (names[id].empty()) {
            return nameless(job.world.block_types(), static_cast<BlockId>(id), Game::minecraft);
        }
    }
    palette = SchemPalette(names);
    for (std::size_t id = 0; id < names.size(); ++id)
        palette.data_bytes += (*counts)[id] * divide_up<std::uint64_t>(std::bit_width(palette.indexes[id] | 1U), 7);
    return check_schematic_size(box.size, palette.data_bytes).map([&] { return palette; });
}

/// All that comes before the blocks.
std::string schematic_head(const BlockPos& size, const BlockPos& corner, const SchemPalette& palette) {
    enum Tag : char { kEnd = 0, kShort = 2, kInt = 3, kByteArray = 7, kCompound = 10, kIntArray = 11 };
    std::string nbt;
    const auto put = [&](Tag tag, std::string_view name, std::initializer_list<std::int64_t> numbers = {}) {
        put_short_text(nbt += char{tag}, name);
        for (const std::int64_t number : numbers) put_big_endian(nbt, number, tag == kShort ? 2 : 4);
    };
    put(kCompound, "Schematic");
    put(kInt, "Version", {2});
    put(kInt, "DataVersion", {kMinecraftDataVersion});
    put(kShort, "Width", {size.x});
    put(kShort, "Height", {size.y});
    put(kShort, "Length", {size.z});
    put(kIntArray, "Offset", {3, corner.x, corner.y, corner.z});
    // From whoever pastes, who stands at sea level and just outside the north-west corner, so as not to be buried.
    put(kCompound, "Metadata");
    put(kInt, "WEOffsetX", {0});
    put(kInt, "WEOffsetY", {corner.y - kMinecraftSeaLevel});
    put(kInt, "WEOffsetZ", {1});
    nbt += char{kEnd};
    put(kInt, "PaletteMax", {std::ssize(palette.states)});
    put(kCompound, "Palette");
    for (std::int64_t i = 0; i < std::ssize(palette.states); ++i) put(kInt, palette.states[i], {i});
    nbt += char{kEnd};
    put(kByteArray, "BlockData", {static_cast<std::int64_t>(palette.data_bytes)});
    return nbt;
}

/// A stretch of a gzip stream.
struct GzipRun {
    std::string bytes;
    std::uint64_t crc = 0;
    std::uint64_t length = 0;  ///< Before it was deflated.

    Result<void> assign(std::span<const std::uint8_t> raw, Deflater& deflater) {
        crc = crc32_gzip_refl(0, raw.data(), raw.size());
        length = raw.size();
        return deflater.deflate(raw, Deflater::Wrapping::piece).map([&](std::span<const std::uint8_t> packed) {
            bytes.assign(packed.begin(), packed.end());
        });
    }
    void count(const GzipRun& next) {
        crc = crc32_combine(crc, next.crc, static_cast<z_off_t>(next.length));
        length += next.length;
    }
};

class SchemWriter {
  public:
    SchemWriter(const Job& job, const BlockBox& box, const SchemPalette& palette)
        : job_(job), box_(box), palette_(palette) {}

    [[nodiscard]] Result<void> write(std::string_view head, Range share) {
        constexpr std::string_view kGzipHead{"\x1f\x8b\x08\0\0\0\0\0\0\xff", 10};
        constexpr std::string_view kEndOfRoot{"\0", 1};
        return job_.output.write(kGzipHead)
            .and_then([&] { return send(head); })
            .and_then([&] { return write_blocks(share); })
            .and_then([&] { return send(kEndOfRoot); })
            .and_then([&] {
                std::string tail(std::begin(Deflater::kEnd), std::end(Deflater::kEnd));
                tail += packed(static_cast<std::uint32_t>(sent_.crc), static_cast<std::uint32_t>(sent_.length));
                return job_.output.write(tail);
            });
    }

  private:
    /// Some whole rows, through a band of layers.
    struct Strip {
        BlockBox box;
        std::vector<GzipRun> layers;
        std::vector<BlockId> blocks;
        std::vector<std::uint8_t> indexes;
        Deflater deflater;
    };

    [[nodiscard]] BlockPos strip_size() const {
        constexpr std::int64_t kWorthDeflating = 1 << 15;
        constexpr std::int64_t kMostInALayer = 1 << 18;
        constexpr std::int64_t kMostWaiting = 1 << 29;
        /// The world remembers the columns of an area this small, and thin bands give every thread some work.
        constexpr std::int64_t kRememberedArea = 1 << 17;
        const auto fitting = [](std::int64_t total, std::int64_t each) {
            return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(total / each) | 1U));
        };
        const std::int64_t area = box_.size.x * box_.size.z;
        return {box_.size.x, std::min(box_.size.y, area <= kRememberedArea ? kCube : fitting(kMostWaiting, area)),
                std::max(fitting(kWorthDeflating, box_.size.x), std::min(kCube, fitting(kMostInALayer, box_.size.x)))};
    }

    Result<void> write_blocks(Range share) {
        const BlockPos most = strip_size();
        const Parts strips(box_, most);
        std::vector<GzipRun> band(most.y);
        const auto take = [&](const Strip& strip) {
            const bool is_last = strip.box.end().z == box_.end().z;
            for (std::int64_t y = 0; y < strip.box.size.y; ++y) {
                band[y].bytes += strip.layers[y].bytes;
                band[y].count(strip.layers[y]);
                if (y > 0 && !is_last) continue;
                if (auto sent = send(std::exchange(band[y], {})); !sent) return sent;
            }
            return Result<void>{};
        };
        return Sequence(job_, strips.count(), most.x * most.z * (kCube * sizeof(BlockId) + most.y / 4 + 8), share)
            .run<Strip>([&](std::int64_t index, Strip& strip) { return make(strips[index], strip); }, take);
    }

    Result<void> make(const BlockBox& box, Strip& strip) const {
        strip.box = box;
        strip.layers.resize(box.size.y);
        const std::int64_t area = box.size.x * box.size.z;
        const Parts slabs(box, {box.size.x, kCube, box.size.z});
        Result<void> done;
        for (std::int64_t i = 0; done && i < slabs.count(); ++i) {
            const BlockBox slab = slabs[i];
            done = read_blocks(job_, slab, strip.blocks);
            for (std::int64_t y = 0; done && y < slab.size.y; ++y) {
                const std::span layer = std::span(strip.blocks).subspan(y * area, area);
                GzipRun* run = &strip.layers[slab.origin.y - box.origin.y + y];
                if (y > 0 && std::memcmp(layer.data() - area, layer.data(), layer.size_bytes()) == 0) {
                    *run = run[-1];
                } else {
                    done = encode(layer, strip.indexes).and_then([&] {
                        return run->assign(strip.indexes, strip.deflater);
                    });
                }
            }
        }
        return done;
    }

    Result<void> encode(std::span<const BlockId> blocks, std::vector<std::uint8_t>& out) const {
        if (palette_.is_short()) {
            out.resize(blocks.size());
            kernels_.translate(blocks, palette_.bytes.data(), out.data());
            const auto* found =
                static_cast<std::uint8_t*>(std::memchr(out.data(), SchemPalette::kNameless, out.size()));
            if (found == nullptr) return {};
            return nameless(job_.world.block_types(), blocks[found - out.data()], Game::minecraft);
        }
        out.clear();
        for (const BlockId block : blocks) {
            std::uint32_t index = palette_.indexes[block];
            for (; index >= SchemPalette::kShortIndexes; index >>= 7U)
                out.push_back(static_cast<std::uint8_t>(index | 0x80U));
            out.push_back(static_cast<std::uint8_t>(index));
        }
        return {};
    }

    Result<void> send(const GzipRun& run) {
        sent_.count(run);
        return job_.output.write(run.bytes);
    }

    Result<void> send(std::string_view raw) {
        Deflater deflater;
        GzipRun run;
        return run.assign({reinterpret_cast<const std::uint8_t*>(raw.data()), raw.size()}, deflater).and_then([&] {
            return send(run);
        });
    }

    const Job& job_;
    BlockBox box_;
    const SchemPalette& palette_;
    BlockKernels kernels_ = block_kernels(job_.world.simd());
    GzipRun sent_;  ///< Without its bytes.
};

Result<Written> write_schem(const Job& job) {
    const std::span<const BlockType> types = job.world.block_types();
    Result<std::vector<std::string>> names = game_names(types, Game::minecraft);
    if (!names) return tl::unexpected(names.error());
    const Result<BlockBox> box = schematic_box(job);
    if (!box) return tl::unexpected(box.error());
    const BlockPos corner = minecraft_corner(job.world, *box);
    Written written{
        .grid = grid_of(*box), .legend = Legend::blocks, .facts = '{' + game_facts(types, *names, corner) + '}'};
    Range share = share_after_layers(job);
    return check_schematic_size(box->size, box->volume())
        .and_then([&] { return schem_palette(job, *box, *names, share); })
        .and_then([&](const SchemPalette& palette) {
            return SchemWriter(job, *box, palette).write(schematic_head(box->size, corner, palette), share);
        })
        .map([&] { return written; });
}

}  // namespace

constinit const Format kSchemFormat{
    .about = {.name = "schem", .extension = ".schem", .summary = "A Minecraft schematic, for WorldEdit"},
    .takes = {.step = false, .y = true},
    .write = write_schem,
};

}  // namespace drumlin::exporting
