// MagicaVoxel scenes. Their space is right-handed with z up, so our (x, y, z) is their (x, -z, y).

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/path.hpp"
#include "export/blocks/block_kernels.hpp"
#include "export/blocks/parts.hpp"
#include "export/blocks/places.hpp"
#include "export/blocks/source.hpp"
#include "export/bytes.hpp"
#include "export/sequence.hpp"
#include "export/sidecar.hpp"
#include "voxel/space.hpp"

namespace drumlin::exporting {
namespace {

constexpr std::int64_t kVoxModelSide = 256;
constexpr std::size_t kVoxColors = 256;
/// The editor's world.
constexpr std::int64_t kVoxSceneSide = 2000;
constexpr std::int64_t kVoxSceneHeight = 1000;
/// A file is under 2^31 bytes, and a voxel takes four.
constexpr std::int64_t kVoxSceneVolume = 500'000'000;

struct VoxPalette {
    std::vector<Color> colors;     ///< The first stands for air.
    std::vector<BlockId> indexes;  ///< By block id. Empty if they are the ids.
};

/// With too many blocks to give each a colour, it has only those that occur.
Result<VoxPalette> vox_palette(const Job& job, const BlockBox& box, Range& share) {
    const std::span<const BlockType> types = job.world.block_types();
    VoxPalette palette;
    if (types.size() <= kVoxColors) {
        for (const BlockType& type : types) palette.colors.push_back(type.color);
        return palette;
    }
    const auto counts = count_blocks(job, box, part_of(share, 0, 0.5));
    if (!counts) return tl::unexpected(counts.error());
    share = part_of(share, 0.5, 1);
    palette = {.colors = {Color{}}, .indexes = std::vector<BlockId>(types.size())};
    std::map<std::array<std::uint8_t, 3>, BlockId> known;
    for (std::size_t id = 1; id < types.size(); ++id) {
        if ((*counts)[id] == 0) continue;
        const Color color = types[id].color;
        const auto [place, added] = known.try_emplace({color.red, color.green, color.blue}, palette.colors.size());
        if (added) palette.colors.push_back(color);
        palette.indexes[id] = place->second;
    }
    if (palette.colors.size() <= kVoxColors) return palette;
    return fail(
        fmt::format("the region's blocks have {} colours, and a .vox file holds {}", known.size(), kVoxColors - 1),
        "give some blocks the same colour, or export a smaller region");
}

std::string vox_ints(std::initializer_list<std::int64_t> numbers) {
    std::string bytes;
    for (const std::int64_t number : numbers) bytes += packed(static_cast<std::int32_t>(number));
    return bytes;
}

std::string vox_text(std::string_view text) { return vox_ints({std::ssize(text)}).append(text); }

/// `more` bytes of its content follow.
std::string vox_chunk(std::string_view id, const std::string& content, std::int64_t more = 0) {
    return std::string(id) + vox_ints({std::ssize(content) + more, 0}) + content;
}

/// One file: models of at most 256 a side, placed about the editor's origin and standing on its ground.
class VoxScene {
  public:
    VoxScene(const Job& job, const BlockBox& box, const VoxPalette& palette)
        : job_(job),
          box_(box),
          palette_(palette),
          models_(box, {kVoxModelSide, kVoxModelSide, kVoxModelSide}),
          counts_(models_.count()) {}

    /// A model starts with its count. A file gets that afterwards; for a stream the blocks are made twice.
    [[nodiscard]] Result<void> write(Output& output, Range share) {
        if (output.target()) return write_in_place(output, share);
        const auto count = [&](const Strip& strip) {
            counts_[strip.model] += static_cast<std::int64_t>(strip.count);
            return Result<void>{};
        };
        std::int64_t begun = -1;
        const auto send = [&](const Strip& strip) {
            Result<void> sent;
            if (std::exchange(begun, strip.model) != strip.model && is_written(strip.model))
                sent = output.write(model_head(strip.model));
            return sent.and_then([&] { return output.write(strip.bytes()); });
        };
        return sweep(part_of(share, 0, 0.5), count)
            .and_then([&] { return output.write(file_head()); })
            .and_then([&] { return sweep(part_of(share, 0.5, 1), send); })
            .and_then([&] { return output.write(file_tail()); });
    }

  private:
    static constexpr std::int64_t kFileHeadBytes = 20;
    static constexpr std::int64_t kModelHeadBytes = 40;
    /// A model that is not on the lattice of cubes has one more.
    static constexpr std::int64_t kStrips = kVoxModelSide / kCube + 1;

    struct Strip {
        std::int64_t model = 0;
        std::vector<BlockId> blocks;
        std::vector<std::uint32_t> voxels;
        std::size_t count = 0;

        [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(voxels).first(count)); }
    };

    Result<void> write_in_place(Output& output, Range share) {
        const auto put = [&](std::int64_t at, const std::string& bytes) {
            return output.write_at(at, std::as_bytes(std::span(bytes)));
        };
        std::int64_t end = kFileHeadBytes;
        Result<void> done = sweep(share, [&](const Strip& strip) {
            if (strip.count == 0) return Result<void>{};
            if (counts_[strip.model] == 0) end += kModelHeadBytes;
            counts_[strip.model] += static_cast<std::int64_t>(strip.count);
            return output.write_at(std::exchange(end, end + std::ssize(strip.bytes())), strip.bytes());
        });
        end = kFileHeadBytes;
        for (std::int64_t model = 0; done && model < models_.count(); ++model) {
            if (is_written(model)) done = put(std::exchange(end, end + model_bytes(model)), model_head(model));
        }
        return done.and_then([&] { return put(0, file_head()); }).and_then([&] { return put(end, file_tail()); });
    }

    template <class Take>
    Result<void> sweep(Range share, const Take& take) const {
        constexpr std::size_t kBytes = kVoxModelSide * kCube * (kVoxModelSide * 4 + kCube * sizeof(BlockId));
        return Sequence(job_, models_.count() * kStrips, kBytes, share)
            .run<Strip>([&](std::int64_t index, Strip& strip) { return list(index, strip); }, take);
    }

    Result<void> list(std::int64_t index, Strip& strip) const {
        strip.model = index / kStrips;
        strip.count = 0;
        const BlockBox model = models_[strip.model];
        const Parts strips(model, {kVoxModelSide, kVoxModelSide, kCube});
        if (index % kStrips >= strips.count()) return {};
        const Parts slabs(strips[index % kStrips], {kVoxModelSide, kCube, kCube});
        for (std::int64_t i = 0; i < slabs.count(); ++i) {
            const BlockBox slab = slabs[i];
            if (auto read = read_blocks(job_, slab, strip.blocks); !read) return read;
            if (!palette_.indexes.empty()) {
                for (BlockId& block : strip.blocks) block = palette_.indexes[block];
            }
            strip.voxels.resize(std::max(strip.voxels.size(), strip.count + slab.volume()));
            voxel::for_each_row(slab, [&](const BlockPos& row) {
                const std::int64_t first = (model.end().z - 1 - row.z) << 8 | (row.y - model.origin.y) << 16;
                strip.count += kernels_.list_voxels(std::span(strip.blocks).subspan(slab.index_of(row), slab.size.x),
                                                    static_cast<std::uint32_t>(first), &strip.voxels[strip.count]);
            });
        }
        return {};
    }

    /// Empty models are left out, but a file needs one.
    [[nodiscard]] bool is_written(std::int64_t model) const {
        return counts_[model] > 0 || (model == 0 && std::ranges::max(counts_) == 0);
    }
    [[nodiscard]] std::int64_t model_bytes(std::int64_t model) const {
        return is_written(model) ? kModelHeadBytes + 4 * counts_[model] : 0;
    }

    [[nodiscard]] std::string model_head(std::int64_t model) const {
        const BlockPos size = models_[model].size;
        return vox_chunk("SIZE", vox_ints({size.x, size.z, size.y})) +
               vox_chunk("XYZI", vox_ints({counts_[model]}), 4 * counts_[model]);
    }

    [[nodiscard]] std::string file_head() const {
        std::int64_t bytes = std::ssize(file_tail());
        for (std::int64_t model = 0; model < models_.count(); ++model) bytes += model_bytes(model);
        return "VOX " + vox_ints({150}) + "MAIN" + vox_ints({0, bytes});
    }

    /// The scene graph, in which node 0 holds the group 1, and the palette. An empty dictionary is a 0.
    [[nodiscard]] std::string file_tail() const {
        std::string members;
        std::string nodes;
        std::int64_t written = 0;
        for (std::int64_t model = 0; model < models_.count(); ++model) {
            if (!is_written(model)) continue;
            const auto [origin, size] = models_[model];
            const std::string pivot = fmt::format("{} {} {}", origin.x - box_.origin.x - box_.size.x / 2 + size.x / 2,
                                                  box_.end().z - origin.z - size.z - box_.size.z / 2 + size.z / 2,
                                                  origin.y - box_.origin.y + size.y / 2);
            const std::int64_t node = 2 + 2 * written;
            members += vox_ints({node});
            nodes += vox_chunk("nTRN", vox_ints({node, 0, node + 1, -1, 0, 1, 1}) + vox_text("_t") + vox_text(pivot));
            nodes += vox_chunk("nSHP", vox_ints({node + 1, 0, 1, written++, 0}));
        }
        std::string colors;
        for (std::size_t index = 1; index <= kVoxColors; ++index) {
            const Color color = index < palette_.colors.size() ? palette_.colors[index] : Color{};
            colors += packed(color.red, color.green, color.blue, std::uint8_t{255});
        }
        return vox_chunk("nTRN", vox_ints({0, 0, 1, -1, -1, 1, 0})) +
               vox_chunk("nGRP", vox_ints({1, 0, written}) + members) + nodes +
               vox_chunk("LAYR", vox_ints({0, 0, -1})) + vox_chunk("RGBA", colors);
    }

    const Job& job_;
    BlockBox box_;
    const VoxPalette& palette_;
    BlockKernels kernels_ = block_kernels(job_.world.simd());
    Parts models_;
    std::vector<std::int64_t> counts_;  ///< Of each model's voxels.
};

/// The size of each of the fewest equal parts that the editor can open.
BlockPos vox_scene_size(const BlockPos& size) {
    const auto even = [](std::int64_t whole, std::int64_t most) { return divide_up(whole, divide_up(whole, most)); };
    for (std::int64_t side = kVoxSceneSide;; --side) {
        const BlockPos part{even(size.x, side), even(size.y, kVoxSceneHeight), even(size.z, side)};
        if (part.x * part.y * part.z <= kVoxSceneVolume) return part;
    }
}

/// Gives the sidecar's list of them.
Result<std::vector<std::string>> write_vox_scenes(const Job& job, const BlockBox& box, const VoxPalette& palette,
                                                  Range share) {
    const BlockPos most = vox_scene_size(box.size);
    const Parts parts({{}, box.size}, most);
    if (!job.output.target() && parts.count() > 1)
        return fail(fmt::format("this region takes {} .vox files, and a stream can hold only one", parts.count()),
                    "write to a file, or use a smaller --size");
    const std::filesystem::path first = job.output.target().value_or("").filename();
    std::vector<std::string> entries;
    for (std::int64_t i = 0; i < parts.count(); ++i) {
        const auto [at, size] = parts[i];
        const BlockBox part{{box.origin.x + at.x, box.origin.y + at.y, box.origin.z + at.z}, size};
        const std::string name = i == 0 ? as_text(first)
                                        : fmt::format("{}_x{}_y{}_z{}.vox", as_text(first.stem()), at.x / most.x,
                                                      at.y / most.y, at.z / most.z);
        const auto count = static_cast<double>(parts.count());
        const Range own = part_of(share, static_cast<double>(i) / count, static_cast<double>(i + 1) / count);
        const auto write = [&](Output& output) { return VoxScene(job, part, palette).write(output, own); };
        if (auto written = i == 0 ? write(job.output) : job.files.add(name, write); !written)
            return tl::unexpected(written.error());
        entries.push_back(fmt::format(R"({{"file":{},"origin":[{},{}],"size":[{},{}],"y":[{},{}]}})", json_string(name),
                                      part.origin.x, part.origin.z, size.x, size.z, part.origin.y, part.end().y));
    }
    return entries;
}

Result<Written> write_vox(const Job& job) {
    const Result<BlockBox> box = columns_to_visit(job, kVoxModelSide).and_then([&](const BlockBox& columns) {
        return job.output.check_room(4 * columns.size.x * columns.size.z).and_then([&] {
            return with_layers(job, columns);
        });
    });
    if (!box) return tl::unexpected(box.error());
    Range share = share_after_layers(job);
    const Result<VoxPalette> palette = vox_palette(job, *box, share);
    if (!palette) return tl::unexpected(palette.error());
    return write_vox_scenes(job, *box, *palette, share).map([&](const std::vector<std::string>& scenes) {
        std::string facts = fmt::format(R"({{"scenes":[{}])", fmt::join(scenes, ","));
        if (!palette->indexes.empty()) facts += fmt::format(R"(,"indexes":[{}])", fmt::join(palette->indexes, ","));
        return Written{.grid = grid_of(*box), .legend = Legend::blocks, .facts = facts + '}'};
    });
}

}  // namespace

constinit const Format kVoxFormat{
    .about = {.name = "vox", .extension = ".vox", .summary = "Blocks as coloured cubes, for MagicaVoxel and Goxel"},
    .takes = {.step = false, .y = true},
    .write = write_vox,
};

}  // namespace drumlin::exporting
