#include "voxel/space.hpp"

#include <fmt/format.h>

#include "base/failure.hpp"

namespace drumlin::voxel {

void check_limit(const ChunkPos& at) {
    if (!within_limit(at))
        refuse(fmt::format("chunk ({}, {}, {}) is past the world's limit of 2^40 m", at.x, at.y, at.z));
}

void check_limit(const BlockBox& box) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t low = axes_of(box.origin)[axis];
        const std::int64_t size = axes_of(box.size)[axis];
        if (size < 0) refuse(fmt::format("the box's size along {} is negative: {}", kAxisNames[axis], size));
        if (low < -kBlockLimit || size > kBlockLimit - low)
            refuse(fmt::format("blocks from {} = {} reach past the world's limit of 2^40 m", kAxisNames[axis], low));
    }
}

}  // namespace drumlin::voxel
