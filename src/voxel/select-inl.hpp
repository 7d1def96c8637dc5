// Bit volumes straight from packed chunks: which blocks are of some matter, and which equal their neighbours.

#if defined(DRUMLIN_VOXEL_SELECT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_VOXEL_SELECT_INL
#undef DRUMLIN_VOXEL_SELECT_INL
#else
#define DRUMLIN_VOXEL_SELECT_INL
#endif

#include <algorithm>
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
        planes_ = chunk.planes();
        const std::span<const BlockId> palette = chunk.palette();
        const auto wanted = [&](BlockId id) { return (rules.matter_of(id) & matters) != 0; };
        // Each listed entry costs a pass over the planes, so list the smaller side.
        inverted_ = 2 * static_cast<std::size_t>(std::ranges::count_if(palette, wanted)) > palette.size();
        listed_.clear();
        for (std::uint32_t i = 0; i < palette.size(); ++i) {
            if (wanted(palette[i]) != inverted_) listed_.push_back(i);
        }
    }

    /// Writes the 32 words along z at one y.
    HWY_INLINE void along_z(int y, std::uint32_t* out) const {
        select(planes_.data(), static_cast<std::size_t>(y) * 32, kPlaneWords, out);
    }

    /// Writes the 32 words along y at one z.
    void along_y(int z, std::uint32_t* out) const {
        alignas(32) std::array<std::uint32_t, 15 * 32> lines;
        if (!listed_.empty()) {
            for (std::size_t i = 0; i < planes_.size() / 32; ++i) lines[i] = planes_[i * 32 + z];
        }
        select(lines.data(), 0, 32, out);
    }

  private:
    HWY_INLINE void select(const std::uint32_t* planes, std::size_t first, std::size_t stride,
                           std::uint32_t* out) const {
        Words others[kLineVectors];
        for (Words& words : others) words = splat(~0U);
        for (const std::uint32_t index : listed_) {
            Words differ[kLineVectors];
            for (Words& words : differ) words = hn::Zero(kWord);
            for (std::size_t bit = 0; bit < planes_.size() / kPlaneWords; ++bit) {
                const Words expected = splat(0U - (index >> bit & 1U));
                for (int i = 0; i < kLineVectors; ++i)
                    differ[i] = differ[i] | (load(planes + first + bit * stride + i * kLanes) ^ expected);
            }
            for (int i = 0; i < kLineVectors; ++i) others[i] = others[i] & differ[i];
        }
        for (int i = 0; i < kLineVectors; ++i) store(others[i] ^ splat(inverted_ ? 0U : ~0U), out + i * kLanes);
    }

    std::span<const std::uint32_t> planes_;
    std::vector<std::uint32_t> listed_;
    bool inverted_ = false;
};

/// The blocks of some matter in a chunk and one block around it, so that a neighbour in any direction is a load.
class Surroundings {
  public:
    /// Without `diagonals`, only steps along one axis are right.
    void find(const MeshRules& rules, const Neighbourhood& around, unsigned matters, bool diagonals) {
        for (int dx = -1; dx <= 1; ++dx) {
            const auto aim = [&](int dy, int dz) {
                selector_.aim(rules, *around.chunks[Neighbourhood::index_of(dx, dy, dz)], matters);
            };
            Volume& volume = by_dx_[dx + 1];
            aim(0, 0);
            for (int y = 0; y < 32; ++y) selector_.along_z(y, volume.line(y));
            if (dx == 0 || diagonals) fill_margin(volume, aim, diagonals);
        }
        std::uint32_t* west = by_dx_[0].words.data();
        const std::uint32_t* centre = by_dx_[1].words.data();
        std::uint32_t* east = by_dx_[2].words.data();
        for (int i = 0; i < Volume::kWords; i += kStep) {
            const Words here = load(centre + i);
            store(hn::ShiftLeft<1>(here) | hn::ShiftRight<31>(load(west + i)), west + i);
            store(hn::ShiftRight<1>(here) | hn::ShiftLeft<31>(load(east + i)), east + i);
        }
    }

    /// Line 0 of a volume whose bit for each block tells of the block `step` away from it.
    [[nodiscard]] const std::uint32_t* at(const std::array<int, 3>& step) const {
        return by_dx_[step[0] + 1].line(step[1]) + step[2];
    }

  private:
    template <class Aim>
    HWY_INLINE void fill_margin(Volume& volume, const Aim& aim, bool diagonals) {
        const auto margin = [](int side) { return side < 0 ? -1 : 32; };
        alignas(32) std::array<std::uint32_t, 32> line;
        for (const int side : {-1, 1}) {
            aim(side, 0);
            selector_.along_z(margin(side) & 31, volume.line(margin(side)));
            aim(0, side);
            selector_.along_y(margin(side) & 31, line.data());
            for (int y = 0; y < 32; ++y) volume.line(y)[margin(side)] = line[y];
            if (!diagonals) continue;
            for (const int dz : {-1, 1}) {
                aim(side, dz);
                selector_.along_z(margin(side) & 31, line.data());
                volume.line(margin(side))[margin(dz)] = line[margin(dz) & 31];
            }
        }
    }

    std::array<Volume, 3> by_dx_;
    Selector selector_;
};

/// For each axis, the blocks that equal the one before them in the chunk. It leaves the margins alone.
inline void find_repeats(const Chunk& chunk, std::array<Volume, 3>& repeats) {
    const std::span<const std::uint32_t> planes = chunk.planes();
    // The very first word has none before it to load.
    std::array<std::uint32_t, 33> first_line = {};
    if (!planes.empty()) std::copy_n(planes.begin(), 32, first_line.begin() + 1);
    for (int y = 0; y < 32; ++y) {
        for (int z = 0; z < 32; z += kStep) {
            Words differ_x = splat(1U);
            Words differ_y = splat(y == 0 ? ~0U : 0U);
            Words differ_z = hn::Zero(kWord);
            for (std::size_t line = static_cast<std::size_t>(y) * 32; line < planes.size(); line += kPlaneWords) {
                const std::uint32_t* words = (line == 0 ? &first_line[1] : &planes[line]) + z;
                const Words here = load(words);
                differ_x = differ_x | (here ^ (here + here));
                differ_y = differ_y | (here ^ load(words - (y == 0 ? 0 : 32)));
                differ_z = differ_z | (here ^ load(words - 1));
            }
            store(hn::Not(differ_x), repeats[0].line(y) + z);
            store(hn::Not(differ_y), repeats[1].line(y) + z);
            store(hn::Not(differ_z), repeats[2].line(y) + z);
        }
        repeats[2].line(y)[0] = 0;
    }
}

}  // namespace drumlin::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
