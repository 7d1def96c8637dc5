#pragma once

#include <gtest/gtest.h>

#include <drumlin/voxel_world.hpp>
#include <ostream>

#include "engine/support.hpp"

namespace drumlin {

inline std::ostream& operator<<(std::ostream& out, const BlockPos& at) {
    return out << at.x << ' ' << at.y << ' ' << at.z;
}
inline std::ostream& operator<<(std::ostream& out, const ChunkPos& at) { return out << BlockPos{at.x, at.y, at.z}; }

}  // namespace drumlin

namespace drumlin::test {

inline constexpr BlockId kStone = 2;
inline constexpr std::int64_t kFar = 1'000'000'000'000;

/// Hills around y = 0, with a sea, overhangs and caves.
inline const std::string kRugged = R"toml(
[fields]
height = "14 * perlin(period = 40, octaves = 3)"
solid = "y < height + 6 * perlin3(period = 9) and abs(perlin3(period = 14)) > 0.08"
[world]
sea_level = -1
)toml";

/// Ground below y = 0.
inline const std::string kFlat = "[fields]\nheight = '0'\n";

[[nodiscard]] inline VoxelWorld voxels_of(const std::string& recipe, const VoxelOptions& options = {}) {
    return checked(VoxelWorld::create(world_of(recipe), options));
}

template <class Visit>
void for_each_block(const BlockBox& box, const Visit& visit) {
    for (std::int64_t y = box.origin.y; y < box.end().y; ++y) {
        for (std::int64_t z = box.origin.z; z < box.end().z; ++z) {
            for (std::int64_t x = box.origin.x; x < box.end().x; ++x) visit(BlockPos{x, y, z});
        }
    }
}

/// Blocks in a plain array, to check against.
struct Dense {
    BlockBox box;
    std::vector<BlockId> ids = std::vector<BlockId>(box.volume());

    [[nodiscard]] static Dense of(const World& world, const BlockBox& box) {
        Dense dense{box};
        checked(world.blocks(box, dense.ids, Threads{1}));
        return dense;
    }
    [[nodiscard]] BlockId& operator[](const BlockPos& at) { return ids.at(box.index_of(at)); }
    [[nodiscard]] BlockId operator[](const BlockPos& at) const { return ids.at(box.index_of(at)); }
};

}  // namespace drumlin::test
