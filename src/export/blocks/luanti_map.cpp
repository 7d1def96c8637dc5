#include "export/blocks/luanti_map.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "export/blocks/luanti_light.hpp"
#include "export/blocks/names.hpp"
#include "export/blocks/source.hpp"
#include "export/bytes.hpp"
#include "export/sequence.hpp"
#include "voxel/space.hpp"

namespace drumlin::exporting {
namespace {

/// A little short of where the game's world ends, to leave room for the extent.
constexpr std::int64_t kLuantiReach = 30'800;
constexpr std::int64_t kLongestLuantiSide = 61'440;

/// A shaft's outermost mapblocks only pass light on to the rest.
constexpr std::int64_t kShaftStep = kShaftSide - 2 * kMapblockSide;
constexpr BlockPos kSlabSize{kShaftSide, kCube, kShaftSide};

/// The world's blocks, and then those that only the game needs. A node's id in a mapblock is its index here.
struct NodeTable {
    std::vector<std::string_view> names;
    std::vector<std::uint64_t> optics;
    BlockId wall = 0;
    BlockId floor = 0;
    /// The game's sea water makes more of itself, so a river of it would flood its valley.
    FreshWater fresh = {};

    NodeTable(const World& world, std::span<const std::string> block_names) {
        const std::span<const BlockType> types = world.block_types();
        for (std::size_t id = 0; id < types.size(); ++id) add(block_names[id], optics_of(types[id], block_names[id]));
        wall = add(kLuantiWall, Optics::clear);
        floor = add(kLuantiFloor, Optics::opaque);
        const double sea = std::clamp(world.sea_level().value_or(-kWorldLimit), -kWorldLimit, kWorldLimit);
        fresh = types[kWater].luanti.empty() ? FreshWater{static_cast<std::int64_t>(std::ceil(sea)),
                                                          add("default:river_water_source", Optics::dims)}
                                             : FreshWater{0, kWater};
    }

    BlockId add(std::string_view name, Optics kind) {
        names.push_back(name);
        optics.push_back((kind == Optics::opaque ? 0 : LayerOptics::kPasses) |
                         (kind == Optics::clear ? LayerOptics::kSunPasses : 0) |
                         (kind == Optics::glows ? LayerOptics::kGlows : 0));
        return static_cast<BlockId>(names.size() - 1);
    }
};

/// Makes the mapblocks under a square of columns, on one thread.
class ShaftEncoder {
  public:
    ShaftEncoder(const Job& job, const LuantiLayout& layout, const NodeTable& nodes)
        : job_(job), layout_(layout), nodes_(nodes), light_(kernels_, nodes.optics) {}

    /// `x` and `z` are the shaft's corner. Slabs are on the lattice of the world's cubes, and the mapblocks that each
    /// completes lie half in it and half in the one above.
    Result<void> make(std::int64_t x, std::int64_t z) {
        rows_.clear();
        data_.clear();
        light_.begin();
        const std::int64_t top = divide_down(layout_.extent.end().y + kMapblockSide - 1, kCube) * kCube;
        for (std::int64_t y = top; y + kCube + kMapblockSide > layout_.extent.origin.y; y -= kCube) {
            std::swap(upper_, lower_);
            if (auto read = read_slab({{x, y, z}, kSlabSize}); !read) return read;
            light_.add(lower_.data(), layout_.box.origin.y - 1 - y);
            if (y == top) continue;
            light_.shine();
            if (auto added = add_middle({x, y, z}); !added) return added;
        }
        return {};
    }

    /// In order of their keys, which the database takes fastest.
    Result<void> deliver(const MapblockSink& sink) {
        std::ranges::sort(rows_, {}, &Row::pos);
        for (const Row& row : rows_) {
            if (auto taken = sink(row.pos, std::string_view(data_).substr(row.start, row.size)); !taken) return taken;
        }
        return {};
    }

  private:
    struct Row {
        std::int64_t pos;
        std::size_t start;
        std::size_t size;
    };

    Result<void> read_slab(const BlockBox& slab) {
        const BlockBox& box = layout_.box;
        const BlockBox part = voxel::overlap(slab, box);
        if (part.size == slab.size) return read_blocks(job_, slab, lower_);

        lower_.assign(slab.volume(), kAir);
        const auto fill = [&](const BlockBox& where, BlockId node) {
            const BlockBox within = voxel::overlap(slab, where);
            voxel::for_each_row(
                within, [&](const BlockPos& row) { std::fill_n(&lower_[slab.index_of(row)], within.size.x, node); });
        };
        const BlockPos low{box.origin.x - 1, box.origin.y, box.origin.z - 1};
        const BlockPos size{box.size.x + 2, layout_.extent.end().y - low.y, box.size.z + 2};
        fill({{low.x, low.y - 1, low.z}, {size.x, 1, size.z}}, nodes_.floor);
        for (const std::int64_t x : {low.x, box.end().x}) fill({{x, low.y, low.z}, {1, size.y, size.z}}, nodes_.wall);
        for (const std::int64_t z : {low.z, box.end().z}) fill({{low.x, low.y, z}, {size.x, size.y, 1}}, nodes_.wall);
        if (voxel::is_empty(part)) return {};
        return read_blocks(job_, part, part_).map([&] {
            voxel::for_each_row(part, [&](const BlockPos& row) {
                std::copy_n(&part_[part.index_of(row)], part.size.x, &lower_[slab.index_of(row)]);
            });
        });
    }

    Result<void> add_middle(const BlockPos& origin) {
        for (std::int64_t y = kMapblockSide; y <= kCube; y += kMapblockSide) {
            for (std::int64_t z = kMapblockSide; z <= kShaftStep; z += kMapblockSide) {
                for (std::int64_t x = kMapblockSide; x <= kShaftStep; x += kMapblockSide) {
                    const BlockPos at{origin.x + x, origin.y + y, origin.z + z};
                    if (!layout_.extent.contains(at)) continue;
                    if (auto added = add_mapblock({x, y, z}, at); !added) return added;
                }
            }
        }
        return {};
    }

    /// `corner` counts from the lower slab's, and `at` is the same block in the world.
    Result<void> add_mapblock(const BlockPos& corner, const BlockPos& at) {
        // Most are all air or all rock, and one of each is enough to pack. Water is one of two nodes.
        const std::optional<BlockId> kind = light_.plain_block(corner);
        std::string* plain = kind && kind != kWater ? &plain_[*kind] : nullptr;
        const std::size_t start = data_.size();
        if (plain != nullptr && !plain->empty()) {
            data_ += *plain;
        } else {
            const BlockId* blocks = (corner.y < kCube ? lower_ : upper_).data() +
                                    BlockBox{{}, kSlabSize}.index_of({corner.x, corner.y % kCube, corner.z});
            kernels_.gather(blocks, {nodes_.fresh.from - at.y, nodes_.fresh.block}, body_.ids.data(), kinds_);
            if (auto packed = pack(light_.write(corner, body_.light.data())); !packed) return packed;
            if (plain != nullptr) *plain = data_.substr(start);
        }
        const BlockPos node = layout_.node_of(at);
        const auto index = [](std::int64_t along) { return divide_down(along, kMapblockSide); };
        rows_.push_back({(index(node.z) * 4096 + index(node.y)) * 4096 + index(node.x), start, data_.size() - start});
        return {};
    }

    /// Appends the mapblock to `data_`, in version 29 of the format.
    Result<void> pack(const ShaftLight::Summary& light) {
        constexpr char kVersion = 29;
        constexpr unsigned kUnderground = 1;
        constexpr unsigned kDayAndNightDiffer = 2;
        constexpr std::string_view kLitAndNeverVisited = "\xff\xff\xff\xff\xff\xff";
        const bool is_air = kinds_.size() == 1 && kinds_[0] == kAir;
        raw_.clear();
        put_big_endian(
            raw_, (light.has_sun ? 0 : kUnderground) | (light.changes_at_night && !is_air ? kDayAndNightDiffer : 0), 1);
        raw_ += kLitAndNeverVisited;
        put_big_endian(raw_, 0, 1);  // The version of the list of names.
        put_big_endian(raw_, kinds_.size(), 2);
        for (const BlockId kind : kinds_) {
            if (nodes_.names[kind].empty()) return nameless(job_.world.block_types(), kind, Game::luanti);
            put_big_endian(raw_, kind, 2);
            put_short_text(raw_, nodes_.names[kind]);
        }
        raw_ += "\2\2";  // The bytes in a node's id, and in its params.
        raw_.append(reinterpret_cast<const char*>(&body_), offsetof(Body, end));

        packed_.resize(std::max(packed_.size(), ZSTD_compressBound(raw_.size())));
        const std::size_t size =
            ZSTD_compressCCtx(zstd_.get(), packed_.data(), packed_.size(), raw_.data(), raw_.size(), 1);
        if (ZSTD_isError(size) != 0) return fail(fmt::format("the compressor failed: {}", ZSTD_getErrorName(size)));
        (data_ += kVersion).append(packed_.data(), size);
        return {};
    }

    /// What follows a mapblock's names.
    struct Body {
        std::array<std::uint16_t, kMapblockNodes> ids = {};
        std::array<std::uint8_t, kMapblockNodes> light = {};
        std::array<std::uint8_t, kMapblockNodes> param2 = {};
        std::array<std::uint8_t, 7> no_metadata_objects_or_timers = {0, 0, 0, 0, 10, 0, 0};
        std::uint8_t end = 0;
    };

    const Job& job_;
    const LuantiLayout& layout_;
    const NodeTable& nodes_;
    BlockKernels kernels_ = block_kernels(job_.world.simd());
    ShaftLight light_;
    std::vector<BlockId> upper_;
    std::vector<BlockId> lower_;
    std::vector<BlockId> part_;

    Body body_;
    std::vector<BlockId> kinds_;
    std::string raw_;
    std::string packed_;
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd_{ZSTD_createCCtx(), ZSTD_freeCCtx};
    std::map<BlockId, std::string> plain_;

    std::vector<Row> rows_;
    std::string data_;
};

}  // namespace

Result<LuantiLayout> LuantiLayout::of(const BlockBox& box) {
    const auto [origin, size] = box;
    if (std::max({size.x, size.y, size.z}) > kLongestLuantiSide)
        return fail(fmt::format("a Luanti world is at most {} blocks a side, and this region is {} by {} by {}",
                                kLongestLuantiSide, size.x, size.y, size.z),
                    "use a smaller --size");
    const auto shift = [](std::int64_t first, std::int64_t count) {
        const bool fits = first >= -kLuantiReach && first + count <= kLuantiReach;
        return fits ? 0 : -divide_down(first + count / 2, kCube) * kCube;
    };
    LuantiLayout layout{box, {}, {shift(origin.x, size.x), shift(origin.y, size.y), shift(origin.z, size.z)}};

    // The game's middle cube starts two mapblocks before its origin.
    constexpr std::int64_t kSide = kLuantiChunkSize * kMapblockSide;
    constexpr std::int64_t kBefore = kLuantiChunkSize / 2 * kMapblockSide;
    const auto start = [](std::int64_t node) { return divide_down(node + kBefore, kSide) * kSide - kBefore; };
    // The walls rise too far above the ground to be jumped.
    const BlockPos low = layout.node_of({origin.x - 1, origin.y - 1, box.end().z});
    const BlockPos high = layout.node_of({box.end().x, box.end().y + kMapblockSide, origin.z - 1});
    const BlockPos by = layout.shift;
    layout.extent = voxel::between({start(low.x) - by.x, start(low.y) - by.y, -start(high.z) - kSide - by.z},
                                   {start(high.x) + kSide - by.x, start(high.y) + kSide - by.y, -start(low.z) - by.z});
    return layout;
}

Result<void> make_mapblocks(const Job& job, const LuantiLayout& layout, std::span<const std::string> names,
                            const MapblockSink& sink) {
    constexpr std::size_t kMostKinds = 32'000;
    if (names.size() > kMostKinds)
        return fail(
            fmt::format("Luanti has room for {} kinds of block, and this world has {}", kMostKinds, names.size()));
    const NodeTable nodes(job.world, names);
    const auto first = [](std::int64_t edge) { return divide_down(edge - kMapblockSide, kCube) * kCube; };
    const std::int64_t x = first(layout.extent.origin.x);
    const std::int64_t z = first(layout.extent.origin.z);
    const std::int64_t across = divide_up(layout.extent.end().x - x - kMapblockSide, kShaftStep);
    const std::int64_t down = divide_up(layout.extent.end().z - z - kMapblockSide, kShaftStep);

    using Encoder = std::unique_ptr<ShaftEncoder>;
    const auto make = [&](std::int64_t index, Encoder& encoder) {
        if (!encoder) encoder = std::make_unique<ShaftEncoder>(job, layout, nodes);
        // From south to north, as the keys run.
        return encoder->make(x + index % across * kShaftStep, z + (down - 1 - index / across) * kShaftStep);
    };
    // Three slabs, about one more for the light, and mapblocks that seldom take a bit for each node.
    const std::size_t bytes = kShaftColumns * (4 * kCube * sizeof(BlockId) + layout.extent.size.y / 8);
    return Sequence(job, across * down, bytes, share_after_layers(job)).run<Encoder>(make, [&](const Encoder& encoder) {
        return encoder->deliver(sink);
    });
}

}  // namespace drumlin::exporting
