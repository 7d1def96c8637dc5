#include <algorithm>
#include <drumlin/block_textures.hpp>

#include "base/failure.hpp"
#include "export/blocks/parts.hpp"
#include "export/blocks/source.hpp"
#include "export/scene/cubes.hpp"
#include "voxel/space.hpp"

namespace drumlin::exporting::scene {
namespace {

BlockPos parts_in(const BlockPos& size, std::int64_t side) {
    return {divide_up(size.x, side), divide_up(size.y, side), divide_up(size.z, side)};
}

/// Fills `cubes`, which is an array over `slab`, where that meets `wanted`.
void read_cubes(const Job& job, const CubeLattice& lattice, const BlockBox& wanted, const BlockBox& slab,
                std::vector<BlockId>& cubes) {
    const auto types = job.world.block_types();
    const auto standing = [&](BlockId block) { return types[block].solid ? 2 : types[block].liquid ? 1 : 0; };
    cubes.assign(slab.volume(), kAir);
    const BlockBox blocks_box = lattice.blocks_of(voxel::overlap(wanted, slab));
    if (blocks_box.volume() == 0) return;
    const BlockPos& corner = lattice.box.origin;
    const Parts parts(blocks_box, {256, kCube, 256});
    std::vector<BlockId> blocks;
    for (std::int64_t index = 0; index < parts.count(); ++index) {
        const BlockBox part = parts[index];
        or_throw(read_blocks(job, part, blocks));
        for (std::int64_t row = 0; row < part.size.y * part.size.z; ++row) {
            const BlockPos from{part.origin.x - corner.x, part.origin.y + row / part.size.z - corner.y,
                                part.origin.z + row % part.size.z - corner.z};
            BlockId* cube =
                &cubes[slab.index_of({from.x / lattice.side, from.y / lattice.side, from.z / lattice.side})];
            const auto run = std::span(blocks).subspan(row * part.size.x, part.size.x);
            if (lattice.side == 1) {
                std::ranges::copy(run, cube);
                continue;
            }
            for (std::int64_t within = from.x % lattice.side; const BlockId block : run) {
                if (standing(block) >= std::max(standing(*cube), 1)) *cube = block;
                if (++within < lattice.side) continue;
                within = 0;
                ++cube;
            }
        }
    }
}

}  // namespace

BlockBox CubeLattice::cubes() const { return {{}, parts_in(box.size, side)}; }

BlockBox CubeLattice::blocks_of(const BlockBox& some) const {
    const BlockPos low{box.origin.x + side * some.origin.x, box.origin.y + side * some.origin.y,
                       box.origin.z + side * some.origin.z};
    return voxel::overlap(box, {low, {side * some.size.x, side * some.size.y, side * some.size.z}});
}

CubeChunks::CubeChunks(const Job& job, const CubeLattice& lattice, const BlockBox& part) {
    const BlockPos size = parts_in(part.size, kChunkSide);
    count = {size.x, size.y, size.z};
    chunks_.resize((count.x + 2) * (count.y + 2) * (count.z + 2));
    const BlockBox wanted{{part.origin.x - 1, part.origin.y - 1, part.origin.z - 1},
                          {part.size.x + 2, part.size.y + 2, part.size.z + 2}};
    std::vector<std::uint8_t> are_plants;
    for (const BlockType& type : job.world.block_types()) are_plants.push_back(!are_plants.empty() && is_plant(type));

    std::vector<BlockId> cubes;
    std::vector<BlockId> one(kChunkVolume);
    for (std::int64_t y = -1; y <= count.y; ++y) {
        const BlockBox slab{{part.origin.x - kChunkSide, part.origin.y + y * kChunkSide, part.origin.z - kChunkSide},
                            {(count.x + 2) * kChunkSide, kChunkSide, (count.z + 2) * kChunkSide}};
        read_cubes(job, lattice, wanted, slab, cubes);
        for (std::int64_t i = 0; i < (count.x + 2) * (count.z + 2); ++i) {
            const ChunkPos at{i % (count.x + 2) - 1, y, i / (count.x + 2) - 1};
            const BlockPos low{part.origin.x + at.origin().x, slab.origin.y, part.origin.z + at.origin().z};
            for (int row = 0; row < kChunkSide * kChunkSide; ++row) {
                const BlockPos first{low.x, low.y + row / kChunkSide, low.z + row % kChunkSide};
                std::copy_n(&cubes[slab.index_of(first)], kChunkSide, &one[std::size_t{kChunkSide} * row]);
            }
            Chunk chunk = or_throw(Chunk::pack(one));
            if (std::ranges::any_of(chunk.palette(), [&](BlockId block) { return are_plants[block] != 0; })) {
                for (std::int64_t n = 0; n < std::ssize(one); ++n) {
                    if (are_plants[one[n]] == 0) continue;
                    const Plant plant{{low.x + n % 32, low.y + n / 1024, low.z + n / 32 % 32},
                                      std::exchange(one[n], kAir)};
                    if (part.contains(plant.at)) plants.push_back(plant);
                }
                chunk = or_throw(Chunk::pack(one));
            }
            chunks_[index_of(at)] = std::move(chunk);
        }
    }
}

std::size_t CubeChunks::index_of(const ChunkPos& at) const {
    return static_cast<std::size_t>(((at.y + 1) * (count.z + 2) + at.z + 1) * (count.x + 2) + at.x + 1);
}

Neighbourhood CubeChunks::around(const ChunkPos& at) const {
    Neighbourhood neighbours{at};
    for (int i = 0; i < 27; ++i) {
        const int dx = i % 3 - 1;
        const int dz = i / 3 % 3 - 1;
        const int dy = i / 9 - 1;
        neighbours.chunks[Neighbourhood::index_of(dx, dy, dz)] = &chunks_[index_of({at.x + dx, at.y + dy, at.z + dz})];
    }
    return neighbours;
}

}  // namespace drumlin::exporting::scene
