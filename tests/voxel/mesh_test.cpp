#include <algorithm>

#include "voxel/scenes.hpp"

namespace drumlin::test {
namespace {

using Point = std::array<std::int64_t, 3>;

// For each direction and block of a chunk: the `look` of its face with a bit to mark its mesh, or 0.
using Faces = std::vector<std::uint32_t>;
constexpr std::uint32_t kInBlocks = 1U << 24U;
constexpr std::uint32_t kInWater = 1U << 25U;

std::size_t slot_of(int face, const Point& at) { return face * kChunkVolume + (at[1] * 32 + at[2]) * 32 + at[0]; }
int u_axis(int face) { return face < 2 ? 1 : 0; }
int v_axis(int face) { return face < 4 ? 2 : 1; }

BlockBox with_margin(const ChunkPos& at) {
    const BlockPos origin = at.origin();
    return {{origin.x - 1, origin.y - 1, origin.z - 1}, {34, 34, 34}};
}

// The rules, one face at a time.
struct NaiveMesher {
    const Dense& blocks;  // A chunk with its margin.
    std::span<const BlockType> types;
    std::optional<Area> bounds;
    bool occlusion;

    [[nodiscard]] BlockId id(const Point& at) const {
        return blocks.ids[((at[1] + 1) * 34 + at[2] + 1) * 34 + at[0] + 1];
    }
    [[nodiscard]] bool opaque(const Point& at) const { return id(at) != kAir && !types[id(at)].see_through; }

    [[nodiscard]] bool in_bounds(const Point& at, int axis) const {
        if (!bounds || axis == 1) return true;
        const auto place = static_cast<double>(at[axis] + 1 + (axis == 0 ? blocks.box.origin.x : blocks.box.origin.z));
        return axis == 0 ? place >= bounds->x && place < bounds->x + bounds->width
                         : place >= bounds->z && place < bounds->z + bounds->depth;
    }

    [[nodiscard]] std::uint32_t shading(int face, const Point& front) const {
        std::uint32_t bits = 0;
        for (int corner = 0; corner < 4; ++corner) {
            const auto blocked = [&](int along_u, int along_v) {
                Point at = front;
                at[u_axis(face)] += along_u * (corner % 2 * 2 - 1);
                at[v_axis(face)] += along_v * (corner / 2 * 2 - 1);
                return opaque(at) ? 1U : 0U;
            };
            const unsigned sides = blocked(1, 0) + blocked(0, 1);
            bits |= (sides == 2 ? 3 : sides + blocked(1, 1)) << (16 + 2 * corner);
        }
        return bits;
    }

    [[nodiscard]] std::uint32_t face_at(int face, const Point& at) const {
        Point front = at;
        front[face / 2] += face % 2 * 2 - 1;
        if (id(at) == kAir || id(at) == id(front) || opaque(front)) return 0;
        if (in_bounds(at, face / 2) && !in_bounds(front, face / 2)) return 0;
        if (!types[id(at)].liquid) return kInBlocks | id(at) | (occlusion ? shading(face, front) : 0);
        const bool plant = !types[id(front)].solid && !types[id(front)].liquid;
        return id(front) == kAir || (plant && static_cast<Face>(face) == Face::up) ? kInWater | id(at) : 0;
    }

    [[nodiscard]] Faces faces() const {
        Faces found(6 * kChunkVolume);
        for_each_block(ChunkPos{}.box(), [&](const BlockPos& block) {
            const Point at{block.x, block.y, block.z};
            for (int face = 0; face < 6 && id(at) != kAir; ++face) found[slot_of(face, at)] = face_at(face, at);
        });
        return found;
    }
};

void paint(const Quad& quad, std::uint32_t mark, Faces& faces) {
    const int face = static_cast<int>(quad.face());
    // Shading that changes along a side would be stretched by merging along it.
    ASSERT_TRUE(quad.width() == 1 ||
                (quad.occlusion(0) == quad.occlusion(1) && quad.occlusion(2) == quad.occlusion(3)));
    ASSERT_TRUE(quad.height() == 1 ||
                (quad.occlusion(0) == quad.occlusion(2) && quad.occlusion(1) == quad.occlusion(3)));
    for (int i = 0; i < quad.width() * quad.height(); ++i) {
        Point at{quad.lowest().x, quad.lowest().y, quad.lowest().z};
        at[u_axis(face)] += i % quad.width();
        at[v_axis(face)] += i / quad.width();
        ASSERT_TRUE(std::ranges::max(at) < 32 && faces.at(slot_of(face, at)) == 0) << "quads overlap or stick out";
        faces[slot_of(face, at)] = mark | quad.look;
    }
}

void expect_covers(const ChunkMesh& mesh, const Faces& expected) {
    Faces faces(expected.size());
    for (const Quad& quad : mesh.blocks) paint(quad, kInBlocks, faces);
    for (const Quad& quad : mesh.water) paint(quad, kInWater, faces);
    const auto [got, wanted] = std::ranges::mismatch(faces, expected);
    ASSERT_TRUE(got == faces.end()) << "slot " << got - faces.begin() << std::hex << ": " << *got << " for " << *wanted;
    EXPECT_TRUE(std::ranges::is_sorted(mesh.blocks, {}, &Quad::face));
}

// Air and water, and then stone, glass, a plant, a liquid, and an opaque block that is not solid, over and over.
std::vector<BlockType> many_types() {
    std::vector<BlockType> types(700);
    for (std::size_t id = 0; id < types.size(); ++id) {
        const std::size_t kind = id == kAir ? 4 : id == kWater ? 0 : id % 5;
        types[id].liquid = kind == 0;
        types[id].solid = kind == 2 || kind == 3;
        types[id].see_through = kind == 0 || kind >= 3;
    }
    return types;
}

// Boxes and specks, so that there are both large rectangles and every small arrangement.
Dense random_scene(Random& random, const ChunkPos& at) {
    Dense scene{with_margin(at)};
    const std::int64_t last = random.pick({2, 3, 9, 9, 40, 699});
    const auto kind = [&] { return static_cast<BlockId>(random.one_in(3) ? 0 : random.whole(1, last)); };
    std::ranges::fill(scene.ids, kind());
    for (int i = random.pick({0, 1, 4, 60}); i > 0; --i) {
        const BlockPos low{random.whole(-9, 33), random.whole(-9, 33), random.whole(-9, 33)};
        const BlockId id = kind();
        for_each_block({low, {random.whole(1, 30), random.whole(1, 30), random.whole(1, 30)}},
                       [&](const BlockPos& block) {
                           const BlockBox all{{}, scene.box.size};
                           if (all.contains(block)) scene.ids[all.index_of(block)] = id;
                       });
    }
    for (int i = random.pick({0, 2, 300, 5000, 80'000}); i > 0; --i)
        scene.ids[random.bits() % scene.ids.size()] = kind();
    return scene;
}

// Beyond the margin, each neighbour repeats its nearest block or holds one that must not matter.
struct Packed {
    std::array<Chunk, 27> chunks;
    Neighbourhood around;

    Packed(const Dense& scene, const ChunkPos& centre, std::optional<BlockId> beyond) : around{.centre = centre} {
        for (std::int64_t i = 0; i < 27; ++i) {
            const BlockPos low{i % 3 * 32 - 31, i / 9 * 32 - 31, i / 3 % 3 * 32 - 31};
            const auto nearest = [](std::int64_t at) { return std::clamp<std::int64_t>(at, 0, 33); };
            std::vector<BlockId> ids(kChunkVolume);
            auto out = ids.begin();
            for_each_block({low, {32, 32, 32}}, [&](const BlockPos& at) {
                const BlockPos near{nearest(at.x), nearest(at.y), nearest(at.z)};
                *out++ = beyond && near != at ? *beyond : scene.ids[(near.y * 34 + near.z) * 34 + near.x];
            });
            chunks[i] = checked(Chunk::pack(ids));
            around.chunks[i] = chunks[i] == Chunk(kAir) ? nullptr : &chunks[i];
        }
    }
};

TEST(VoxelMesh, CoversExactlyTheFacesOfANaiveMesherOnEveryInstructionSet) {
    const std::vector<BlockType> types = many_types();
    for (std::uint64_t trial = 0; trial < trials(80); ++trial) {
        SCOPED_TRACE(trial);
        Random random(trial);
        const ChunkPos at{random.pick<std::int64_t>({0, -1, kFar / 32}), random.whole(-2, 1), random.whole(-2, 1)};
        const Dense scene = random_scene(random, at);
        const Packed packed(scene, at, random.pick<std::optional<BlockId>>({{}, {}, kAir, kStone, 3}));
        std::optional<Area> bounds;
        if (random.one_in(3)) {
            const auto some = [&] { return random.pick({0.0, 32.0, random.real(0, 32)}); };
            bounds = {static_cast<double>(at.origin().x) + some(), static_cast<double>(at.origin().z) + some() - 20,
                      1 + some(), 20 + some()};
        }
        for (const bool occlusion : {false, true}) {
            const auto mesh_on = [&](Simd simd) {
                return checked(VoxelMesher::create(types, bounds, simd)).mesh(packed.around, {occlusion});
            };
            const ChunkMesh first = mesh_on(Simd::scalar);
            expect_covers(first, NaiveMesher{scene, types, bounds, occlusion}.faces());
            for (const Simd simd : available_simd()) {
                const ChunkMesh mesh = mesh_on(simd);
                ASSERT_TRUE(mesh.blocks == first.blocks && mesh.water == first.water) << name_of(simd);
            }
        }
        if (HasFailure()) return;
    }
}

TEST(VoxelMesh, OfAWorldCoversItsFacesAcrossBordersAndAtItsBounds) {
    for (const std::string bounds : {"", "bounds = { origin = [-40, -32], size = [45, 64] }\n"}) {
        const VoxelWorld voxels = voxels_of(kRugged + bounds);
        const World& world = voxels.world();
        std::size_t water = 0;
        for_each_block({{-2, -1, -1}, {3, 2, 2}}, [&](const BlockPos& place) {
            const ChunkPos at{place.x, place.y, place.z};
            const Dense blocks = Dense::of(world, with_margin(at));
            for (const bool occlusion : {false, true}) {
                const ChunkMesh mesh = checked(voxels.mesh(at, {occlusion}));
                expect_covers(mesh, NaiveMesher{blocks, world.block_types(), world.bounds(), occlusion}.faces());
                water += mesh.water.size();
            }
        });
        EXPECT_GT(water, 0U);
    }
}

TEST(VoxelMesh, FlatGroundIsOneQuadAtAnyHeightAndNoneAtTheBounds) {
    const VoxelWorld bounded = voxels_of(kFlat + "[world]\nbounds = { origin = [0, 0], size = [20, 32] }\n");
    const ChunkMesh mesh = checked(bounded.mesh({0, -1, 0}));
    ASSERT_EQ(mesh.blocks.size(), 1U);
    const Quad quad = mesh.blocks[0];
    EXPECT_EQ(std::tuple(quad.face(), quad.lowest(), quad.width(), quad.height()),
              std::tuple(Face::up, BlockPos{0, 31, 0}, 20, 32));
    EXPECT_TRUE(checked(bounded.mesh({0, -9, 0})).empty());

    VoxelWorld endless = voxels_of(kFlat);
    const ChunkPos highest{0, (std::int64_t{1} << 35) - 1, 0};
    checked(endless.fill(highest.box(), kStone));
    const ChunkMesh cube = checked(endless.mesh(highest));
    ASSERT_EQ(cube.blocks.size(), 6U);
    EXPECT_EQ(cube.blocks[3].face(), Face::up);
}

TEST(VoxelMesh, HoldsEveryFaceOfEveryBlock) {
    std::vector<BlockId> ids;
    for_each_block(ChunkPos{}.box(), [&](const BlockPos& at) { ids.push_back((at.x + at.y + at.z) % 2 == 0 ? 3 : 8); });
    const Chunk two_glasses = checked(Chunk::pack(ids));
    Neighbourhood alone;
    alone.chunks[Neighbourhood::index_of(0, 0, 0)] = &two_glasses;
    EXPECT_EQ(checked(VoxelMesher::create(many_types())).mesh(alone).blocks.size(), 6 * kChunkVolume);
}

TEST(VoxelMesh, CornersWindOutwardAndSplitAlongTheLighterDiagonal) {
    for (std::uint32_t face = 0; face < 6; ++face) {
        for (std::uint32_t shading = 0; shading < 256; ++shading) {
            const Quad quad{4U | 5U << 5U | 6U << 10U | 2U << 15U | 6U << 20U | face << 25U, shading << 16U};
            const std::array<QuadCorner, 4> corners = corners_of(quad);
            const BlockPos normal = normal_of(quad.face());
            for (std::size_t i = 0; i < 4; ++i) {
                const auto edge = [&](std::size_t to) {
                    const QuadCorner end = corners[(i + to) % 4];
                    return BlockPos{end.x - corners[i].x, end.y - corners[i].y, end.z - corners[i].z};
                };
                const BlockPos a = edge(1);
                const BlockPos b = edge(3);
                ASSERT_EQ((BlockPos{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}),
                          (BlockPos{21 * normal.x, 21 * normal.y, 21 * normal.z}));
                const Point from_lowest{corners[i].x - 4, corners[i].y - 5, corners[i].z - 6};
                ASSERT_EQ(from_lowest[face / 2], face % 2);
                const auto number = from_lowest[u_axis(face)] / 3 + 2 * (from_lowest[v_axis(face)] / 7);
                ASSERT_EQ(corners[i].occlusion, quad.occlusion(static_cast<int>(number)));
            }
            ASSERT_LE(corners[0].occlusion + corners[2].occlusion, corners[1].occlusion + corners[3].occlusion);
        }
    }
}

}  // namespace
}  // namespace drumlin::test
