#pragma once

#include <gtest/gtest.h>

#include <drumlin/voxel_world.hpp>
#include <ostream>

#include "engine/support.hpp"
#include "support/blocks.hpp"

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

/// Blocks in a plain array, to check against.
struct Dense {
    BlockBox box;
    std::vector<BlockId> ids = std::vector<BlockId>(box.volume());

    [[nodiscard]] static Dense of(const World& world, const BlockBox& box) { return {box, blocks_of(world, box)}; }
    [[nodiscard]] BlockId& operator[](const BlockPos& at) { return ids.at(box.index_of(at)); }
    [[nodiscard]] BlockId operator[](const BlockPos& at) const { return ids.at(box.index_of(at)); }
};

}  // namespace drumlin::test
