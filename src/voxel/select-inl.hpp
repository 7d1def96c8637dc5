// Bit volumes straight from packed chunks: which blocks are of some matter, and which equal their neighbours.

#if defined(DRUMLIN_VOXEL_SELECT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_VOXEL_SELECT_INL
#undef DRUMLIN_VOXEL_SELECT_INL
#else
#define DRUMLIN_VOXEL_SELECT_INL
#endif

#include <hwy/cache_control.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "voxel/mesh_kernel.hpp"
#include "voxel/packing.hpp"
#include "voxel/volume-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::voxel::HWY_NAMESPACE {

/// Picks out the blocks of one chunk whose matter is in a set.
class Selector {
  public:
    void aim(const MeshRules& rules, const Chunk& chunk, unsigned matters) {
        packed_ = Packed::of(chunk);
        const std::span<const BlockId> palette = packed_ != nullptr ? packed_->palette : chunk.palette();
        const auto wanted = [&](BlockId id) { return (rules.matter_of(id) & matters) != 0; };
        // Each listed entry costs a pass over the planes, so list the smaller side.
        inverted_ = 2 * static_cast<std::size_t>(std::ranges::count_if(palette, wanted)) > palette.size();
        listed_.clear();
        for (std::uint32_t i = 0; i < palette.size(); ++i) {
            if (wanted(palette[i]) != inverted_) listed_.push_back(i);
        }
    }

    /// Writes the 32 words along z at one y.
    HWY_INLINE void line(int y, std::uint32_t* out) const {
        select([&] { return &packed_->words[static_cast<std::size_t>(y) * 32]; }, kPlaneWords, out);
    }

    /// Writes the 32 words of a wall, laid out as `Packed` says.
    HWY_INLINE void wall(int axis, bool far, std::uint32_t* out) const {
        select([&] { return packed_->wall(axis, far); }, 32, out);
    }

  private:
    template <class Source>
    HWY_INLINE void select(const Source& source, std::size_t stride, std::uint32_t* out) const {
        const Words flip = splat(inverted_ ? 0U : ~0U);
        Words others[kLineVectors];
        for (Words& words : others) words = splat(~0U);
        for (const std::uint32_t index : listed_) {
            Words differ[kLineVectors];
            for (Words& words : differ) words = hn::Zero(kWord);
            for (std::size_t bit = 0; bit < packed_->bits; ++bit) {
                const Words expected = splat(0U - (index >> bit & 1U));
                for (int i = 0; i < kLineVectors; ++i)
                    differ[i] = differ[i] | (load(source() + bit * stride + i * kLanes) ^ expected);
            }
            for (int i = 0; i < kLineVectors; ++i) others[i] = others[i] & differ[i];
        }
        for (int i = 0; i < kLineVectors; ++i) store(others[i] ^ flip, out + i * kLanes);
    }

    const Packed* packed_ = nullptr;
    std::vector<std::uint32_t> listed_;  // None in a uniform chunk.
    bool inverted_ = false;
};

/// Asks for all that will be read of a chunk and the six beside it. One read at a time would mostly wait for memory.
/// GCC drops a call that only prefetches, so this must be inlined.
HWY_INLINE void fetch_ahead(const Neighbourhood& around) {
    const auto fetch = [](const std::uint32_t* words, std::size_t count) DRUMLIN_LAMBDA {
        for (std::size_t i = 0; i < count; i += Packed::kLineWords) hwy::Prefetch(words + i);
    };
    std::array<const Packed*, 6> beside;
    for (std::size_t face = 0; face < beside.size(); ++face) {
        const auto [x, y, z] = normal_of(static_cast<Face>(face));
        beside[face] = Packed::of(
            *around.chunks[Neighbourhood::index_of(static_cast<int>(x), static_cast<int>(y), static_cast<int>(z))]);
        hwy::Prefetch(beside[face]);
    }
    const std::span<const std::uint32_t> planes = planes_of(*around.chunks[Neighbourhood::index_of(0, 0, 0)]);
    fetch(planes.data(), planes.size());
    for (int face = 0; face < 6; ++face) {
        const Packed* packed = beside[face];
        if (packed == nullptr) continue;
        hwy::Prefetch(packed->palette.data());
        const bool far = face % 2 == 0;
        for (std::size_t bit = 0; bit < packed->bits; ++bit) {
            fetch(face / 2 == 1 ? &packed->words[bit * kPlaneWords + (far ? kPlaneWords - 32 : 0)]
                                : packed->wall(face / 2, far) + 32 * bit,
                  32);
        }
    }
}

/// The blocks of some matter in a chunk and one block around it, so that a neighbour in any direction is a load.
class Surroundings {
  public:
    /// First step: reads the chunks. Without `diagonals`, only steps along one axis will be right.
    HWY_NOINLINE void read(const MeshRules& rules, const Neighbourhood& around, unsigned matters, bool diagonals) {
        fetch_ahead(around);
        diagonals_ = diagonals;
        const int reach = diagonals ? 1 : 0;
        const auto aim = [&](int dx, int dy, int dz) {
            selector_.aim(rules, *around.chunks[Neighbourhood::index_of(dx, dy, dz)], matters);
        };
        Volume& centre = by_dx_[1];
        aim(0, 0, 0);
        for (int y = 0; y < 32; ++y) selector_.line(y, centre.line(y));
        for (const int side : {-1, 1}) {
            aim(0, side, 0);
            selector_.line(margin(side) & 31, centre.line(margin(side)));
            for (int dy = -reach; dy <= reach; ++dy) {
                Line wall;
                aim(0, dy, side);
                selector_.wall(2, side < 0, wall.data());
                const Stretch lines = dy == 0 ? Stretch{} : Stretch{margin(dy), margin(dy) + 1};
                for (int y = lines.begin; y < lines.end; ++y) centre.line(y)[margin(side)] = wall[y & 31];

                std::uint32_t* edges = &edges_[side > 0][dy + 1][kEdgeStart];
                aim(side, dy, 0);
                selector_.wall(0, side < 0, edges);
                for (int dz = -1; diagonals && dz <= 1; dz += 2) {
                    aim(side, dy, dz);
                    selector_.wall(0, side < 0, wall.data());
                    edges[margin(dz)] = wall[margin(dz) & 31];
                }
            }
        }
    }

    /// After `read`: a stretch of heights outside which every block of `drawn` has these on all six sides.
    [[nodiscard]] HWY_NOINLINE std::optional<Stretch> exposed(const std::uint32_t* drawn) const {
        std::uint32_t walled = ~0U;
        for (std::size_t z = kEdgeStart; z < kEdgeStart + 32; ++z) walled &= edges_[0][1][z] & edges_[1][1][z];
        const auto buried = [&](int y) DRUMLIN_LAMBDA {
            const std::uint32_t* line = by_dx_[1].line(y);
            Words all = splat(line[-1] & line[32] & (0U - (walled >> y & 1U)));
            for (int z = 0; z < 32; z += kStep)
                all = all & load(line + z) & load(line + z - Volume::kStride) & load(line + z + Volume::kStride);
            return lanes_in_use(hn::Not(all)) == 0;
        };
        const auto empty = [&](int y) DRUMLIN_LAMBDA {
            Words any = hn::Zero(kWord);
            for (int z = 0; z < 32; z += kStep) any = any | load(drawn + y * Volume::kStride + z);
            return lanes_in_use(any) == 0;
        };
        Stretch lines;
        while (lines.end > 0 && (empty(lines.end - 1) || buried(lines.end - 1))) --lines.end;
        if (lines.end == 0) return std::nullopt;
        while (buried(lines.begin) || empty(lines.begin)) ++lines.begin;
        return lines;
    }

    /// Second step: makes steps along x right for the blocks at these heights.
    HWY_NOINLINE void shift(Stretch lines) {
        const int reach = diagonals_ ? 1 : 0;
        for (int y = lines.begin - reach; y < lines.end + reach; ++y) {
            const std::uint32_t* centre = by_dx_[1].line(y);
            const std::uint32_t* west = &edges_[0][(y >> 5) + 1][kEdgeStart];
            const std::uint32_t* east = &edges_[1][(y >> 5) + 1][kEdgeStart];
            const auto write = [&](int z) DRUMLIN_LAMBDA {
                const Words here = load(centre + z);
                const auto bit = [&](const std::uint32_t* edge)
                                     DRUMLIN_LAMBDA { return hn::ShiftRightSame(load(edge + z), y & 31); };
                store((here + here) | (bit(west) & splat(1U)), by_dx_[0].line(y) + z);
                store(hn::ShiftRight<1>(here) | hn::ShiftLeft<31>(bit(east)), by_dx_[2].line(y) + z);
            };
            for (int z = 0; z < 32; z += kStep) write(z);
            if (!diagonals_) continue;
            write(-1);
            write(33 - kStep);
        }
    }

    /// Line 0 of a volume whose bit for each block tells of the block `step` away from it.
    [[nodiscard]] const std::uint32_t* at(const std::array<int, 3>& step) const {
        return by_dx_[step[0] + 1].line(step[1]) + step[2];
    }

  private:
    using Line = std::array<std::uint32_t, 32>;

    [[nodiscard]] static int margin(int side) { return side < 0 ? -1 : 32; }

    static constexpr std::size_t kEdgeStart = 8;

    std::array<Volume, 3> by_dx_;
    // The walls to the west and the east, of the chunks below, level and above. Words follow z and bits y.
    std::array<std::array<std::array<std::uint32_t, 32 + 2 * kEdgeStart>, 3>, 2> edges_;
    bool diagonals_ = false;
    Selector selector_;
};

/// For each axis, the blocks that equal the one before them in the chunk. It leaves the margins alone.
inline HWY_NOINLINE void find_repeats(const Chunk& chunk, Stretch lines, std::array<Volume, 3>& repeats) {
    const std::span<const std::uint32_t> planes = planes_of(chunk);
    // The very first word has none before it to load.
    std::array<std::uint32_t, 33> first_line = {};
    if (!planes.empty()) std::copy_n(planes.begin(), 32, first_line.begin() + 1);
    for (int y = lines.begin; y < lines.end; ++y) {
        Words differ[3][kLineVectors];
        for (int i = 0; i < kLineVectors; ++i) {
            differ[0][i] = splat(1U);
            differ[1][i] = splat(y == 0 ? ~0U : 0U);
            differ[2][i] = hn::Zero(kWord);
        }
        for (std::size_t line = static_cast<std::size_t>(y) * 32; line < planes.size(); line += kPlaneWords) {
            const std::uint32_t* words = line == 0 ? &first_line[1] : &planes[line];
            const std::uint32_t* below = y == 0 ? words : words - 32;
            for (int i = 0; i < kLineVectors; ++i) {
                const Words here = load(words + i * kLanes);
                differ[0][i] = differ[0][i] | (here ^ (here + here));
                differ[1][i] = differ[1][i] | (here ^ load(below + i * kLanes));
                differ[2][i] = differ[2][i] | (here ^ load(words + i * kLanes - 1));
            }
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (int i = 0; i < kLineVectors; ++i) store(hn::Not(differ[axis][i]), repeats[axis].line(y) + i * kLanes);
        }
        repeats[2].line(y)[0] = 0;
    }
}

}  // namespace drumlin::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
