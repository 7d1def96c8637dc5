// The mesher's rectangles meet in T-junctions, where a renderer leaves pinholes. So each takes as vertices all the
// corners that lie on its sides, and every whole position on its chunk's border, where the neighbours are unknown.

#include <meshoptimizer.h>

#include <bitset>
#include <drumlin/voxel_panels.hpp>

#include "base/failure.hpp"
#include "base/hash.hpp"
#include "base/srgb.hpp"
#include "export/scene/cubes.hpp"

namespace drumlin::exporting::scene {
namespace {

class Corners {
  public:
    explicit Corners(const ChunkMesh& mesh) {
        for (const auto* quads : {&mesh.blocks, &mesh.water}) {
            for (const Quad& quad : *quads) {
                for (const QuadCorner& corner : corners_of(quad)) used_.set(bit_of({corner.x, corner.y, corner.z}));
            }
        }
    }

    [[nodiscard]] bool has(const BlockPos& at) const {
        return at.x % kChunkSide == 0 || at.y % kChunkSide == 0 || at.z % kChunkSide == 0 || used_[bit_of(at)];
    }

  private:
    static constexpr std::size_t kSide = kChunkSide + 1;

    static std::size_t bit_of(const BlockPos& at) { return (at.y * kSide + at.z) * kSide + at.x; }

    std::bitset<kSide * kSide * kSide> used_;
};

/// Joins a rectangle's outline, which starts at a corner and has the opposite one at `far`, with no empty triangle.
void zip_outline(std::uint32_t first, std::uint32_t far, std::uint32_t end, std::vector<std::uint32_t>& indices) {
    std::uint32_t ahead = first + 1;
    std::uint32_t behind = end - 1;
    indices.insert(indices.end(), {first, ahead, behind});
    while (ahead + 1 < far || behind - 1 > far) {
        if (far - ahead > behind - far) {
            indices.insert(indices.end(), {ahead, ahead + 1, behind});
            ++ahead;
        } else {
            indices.insert(indices.end(), {ahead, behind - 1, behind});
            --behind;
        }
    }
    indices.insert(indices.end(), {ahead, far, behind});
}

class CubeMesher {
  public:
    CubeMesher(const Job& job, const Skins& skins, const CubeLattice& lattice, const BlockBox& part)
        : job_(job), skins_(skins), lattice_(lattice), part_(part) {}

    std::map<Skin, Patch> mesh() {
        const CubeChunks chunks(job_, lattice_, part_);
        const VoxelMesher mesher = or_throw(VoxelMesher::create(job_.world.block_types()));
        for (std::int64_t i = 0; i < chunks.count.x * chunks.count.z * chunks.count.y; ++i) {
            const ChunkPos at{i % chunks.count.x, i / chunks.count.x / chunks.count.z,
                              i / chunks.count.x % chunks.count.z};
            const ChunkMesh quads = mesher.mesh(chunks.around(at));
            const Corners corners(quads);
            const BlockPos origin{part_.origin.x + at.origin().x, part_.origin.y + at.origin().y,
                                  part_.origin.z + at.origin().z};
            for (const Quad& quad : quads.blocks) add_quad(origin, quad, corners);
            for (const Quad& quad : quads.water) add_quad(origin, quad, corners);
        }
        for (const auto& [at, block] : chunks.plants) add_plant(at, block);
        for (auto& [skin, patch] : patches_) weld(patch);
        return std::move(patches_);
    }

  private:
    /// Of a corner of the lattice, in the scene.
    [[nodiscard]] Vec3 position_of(const BlockPos& at) const {
        const auto& [origin, size] = lattice_.box;
        const auto along = [&](std::int64_t cubes, std::int64_t most) { return std::min(cubes * lattice_.side, most); };
        const BlockPos middle{size.x / 2, 0, size.z / 2};
        return {float(along(at.x, size.x) - middle.x), float(origin.y + along(at.y, size.y)),
                float(along(at.z, size.z) - middle.z)};
    }

    /// The colour of the ground's cover, from the nearest cube of the box.
    [[nodiscard]] Vec3 cover_at(const BlockPos& at) {
        const BlockPos all = lattice_.cubes().size;
        const std::int64_t width = std::min(part_.size.x + 1, all.x - part_.origin.x);
        const std::int64_t depth = std::min(part_.size.z + 1, all.z - part_.origin.z);
        if (cover_.empty()) {
            cover_.resize(width * depth);
            const auto step = static_cast<double>(lattice_.side);
            const Grid grid{{double(lattice_.box.origin.x), width, step, part_.origin.x},
                            {double(lattice_.box.origin.z), depth, step, part_.origin.z}};
            or_throw(job_.world.surface(grid, {.color = cover_}, {}, Threads{1}));
        }
        return mesh::channels_of(
            cover_[std::min(at.z - part_.origin.z, depth - 1) * width + std::min(at.x - part_.origin.x, width - 1)]);
    }

    [[nodiscard]] std::array<std::uint16_t, 4> color_at(const BlockPos& at, Skin skin, float occlusion) {
        const float light = light_of(occlusion);
        const float tint = skins_.tint(skin);
        if (tint == 0) return vertex_color({light, light, light});
        const Vec3 own = mesh::channels_of(job_.world.block_types()[skin.first].color) + Vec3{1, 1, 1};
        const Color share = mesh::color_of(255 / kTintHeadroom * (mesh::mix(own, cover_at(at), tint) / own));
        return vertex_color(light * Vec3{to_linear(share.red), to_linear(share.green), to_linear(share.blue)});
    }

    void add_quad(const BlockPos& origin, const Quad& quad, const Corners& used) {
        const Skin skin = skins_.of(quad.block(), quad.face());
        Patch& patch = patches_[skin];
        const BlockPos normal = normal_of(quad.face());
        const auto corners = corners_of(quad);
        std::array<std::uint32_t, 4> starts{};
        // From corner 1, which cuts a plain rectangle between corners 0 and 2.
        for (int i = 0; i < 4; ++i) {
            const QuadCorner& from = corners[(i + 1) % 4];
            const QuadCorner& to = corners[(i + 2) % 4];
            const BlockPos way{to.x - from.x, to.y - from.y, to.z - from.z};
            const std::int64_t length = std::abs(way.x + way.y + way.z);
            starts[i] = static_cast<std::uint32_t>(patch.vertices.size());
            for (std::int64_t n = 0; n < length; ++n) {
                const BlockPos in_chunk{from.x + way.x * n / length, from.y + way.y * n / length,
                                        from.z + way.z * n / length};
                if (!used.has(in_chunk)) continue;
                const BlockPos at{origin.x + in_chunk.x, origin.y + in_chunk.y, origin.z + in_chunk.z};
                const float occlusion =
                    float(from.occlusion) + float((to.occlusion - from.occlusion) * n) / float(length);
                patch.vertices.push_back({position_of(at),
                                          {float(normal.x), float(normal.y), float(normal.z)},
                                          uv_of(at, normal),
                                          color_at(at, skin, occlusion)});
            }
        }
        zip_outline(starts[0], starts[2], static_cast<std::uint32_t>(patch.vertices.size()), patch.indices);
    }

    void add_plant(const BlockPos& at, BlockId block) {
        const Skin skin = skins_.of(block, Face::south);
        Patch& patch = patches_[skin];
        for (const PlantPanel& panel : plant_panels()) {
            const auto first = static_cast<std::uint32_t>(patch.vertices.size());
            for (const auto& [place, uv] : panel.corners) {
                patch.vertices.push_back({position_of(at) + Vec3{place[0], place[1], place[2]},
                                          {panel.normal[0], panel.normal[1], panel.normal[2]},
                                          uv,
                                          color_at(at, skin, 0)});
            }
            patch.indices.insert(patch.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
        }
    }

    void weld(Patch& patch) const {
        static_assert(sizeof(Vertex) == 40, "padding would be compared");
        auto& [vertices, indices, joins] = patch;
        std::vector<std::uint32_t> places(vertices.size());
        const std::size_t count = meshopt_generateVertexRemap(places.data(), indices.data(), indices.size(),
                                                              vertices.data(), vertices.size(), sizeof(Vertex));
        meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), places.data());
        meshopt_remapVertexBuffer(vertices.data(), vertices.data(), vertices.size(), sizeof(Vertex), places.data());
        vertices.resize(count);
        const Vec3 low = position_of(part_.origin);
        const Vec3 high = position_of(part_.end());
        for (const Vertex& vertex : vertices) {
            const Vec3 apart = (vertex.position - low) * (vertex.position - high);
            const std::string_view bytes(reinterpret_cast<const char*>(&vertex), sizeof(Vertex));
            joins.push_back(apart.x == 0 || apart.y == 0 || apart.z == 0 ? hash_with(0, bytes) : 0);
        }
    }

    const Job& job_;
    const Skins& skins_;
    const CubeLattice& lattice_;
    BlockBox part_;
    std::vector<Color> cover_;
    std::map<Skin, Patch> patches_;
};

}  // namespace

std::map<Skin, Patch> mesh_cubes(const Job& job, const Skins& skins, const CubeLattice& lattice, const BlockBox& part) {
    return CubeMesher(job, skins, lattice, part).mesh();
}

}  // namespace drumlin::exporting::scene
