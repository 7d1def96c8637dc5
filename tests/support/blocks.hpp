#pragma once

#include <cstdint>
#include <drumlin/world.hpp>
#include <vector>

#include "support/results.hpp"

namespace drumlin::test {

/// Any that the world fails to write come back as an id that it does not have.
[[nodiscard]] inline std::vector<BlockId> blocks_of(const World& world, const BlockBox& box, Threads threads = {1}) {
    std::vector<BlockId> blocks(box.volume(), 0xABCD);
    checked(world.blocks(box, blocks, threads));
    return blocks;
}

/// In the order of an array over `box`.
template <class Visit>
void for_each_block(const BlockBox& box, const Visit& visit) {
    for (std::int64_t y = box.origin.y; y < box.end().y; ++y) {
        for (std::int64_t z = box.origin.z; z < box.end().z; ++z) {
            for (std::int64_t x = box.origin.x; x < box.end().x; ++x) visit(BlockPos{x, y, z});
        }
    }
}

}  // namespace drumlin::test
