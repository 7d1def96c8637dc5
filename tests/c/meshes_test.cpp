#include <drumlin/block_textures.hpp>
#include <drumlin/height_mesh.hpp>
#include <drumlin/plant_models.hpp>
#include <drumlin/voxel_world.hpp>

#include "c/support.hpp"

namespace drumlin::test {
namespace {

DrumlinMeshOptions with_parts(DrumlinParts parts) {
    DrumlinMeshOptions options = drumlin_default_mesh_options();
    options.parts = parts;
    return options;
}

/// For each triangle, the cross product of its sides along its first normal: twice its area, if it is flat.
std::vector<float> turns_of(const CMesh& mesh) {
    std::vector<float> turns;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto side = [&](int corner, int axis) {
            return mesh.positions.at(mesh.indices[i + corner])[axis % 3] - mesh.positions.at(mesh.indices[i])[axis % 3];
        };
        float turn = 0;
        for (int a = 0; a < 3; ++a)
            turn +=
                mesh.normals[mesh.indices[i]][a] * (side(1, a + 1) * side(2, a + 2) - side(1, a + 2) * side(2, a + 1));
        turns.push_back(turn);
    }
    return turns;
}

TEST(CMeshes, AChunksVerticesAreTheCornersOfItsQuads) {
    const World world = world_of(kTuned);
    const VoxelWorld theirs = VoxelWorld::create(world).value();
    const CVoxels voxels(drumlin_voxels_create, c_world(kTuned), nullptr);
    std::size_t vertices = 0;
    for (std::int64_t i = 0; i < 16; ++i) {
        const ChunkPos at{31'000'000'000 + i / 2, i % 2 - 1, -3};
        const CPiece piece(drumlin_voxels_mesh, voxels, DrumlinChunkPos{at.x, at.y, at.z}, i % 3 != 0);
        const ChunkMesh quads = theirs.mesh(at, {i % 3 != 0}).value();
        EXPECT_TRUE(bytes_of(list<DrumlinQuad>(drumlin_piece_quads, piece, false)) == bytes_of(quads.blocks));
        EXPECT_TRUE(bytes_of(list<DrumlinQuad>(drumlin_piece_quads, piece, true)) == bytes_of(quads.water));
        EXPECT_EQ(answer<DrumlinPieceInfo>(drumlin_piece_info, piece).origin.x, at.origin().x);

        const CMesh mesh(piece, with_parts(DRUMLIN_PART_OPAQUE | DRUMLIN_PART_SEE_THROUGH | DRUMLIN_PART_LIQUIDS));
        std::vector<std::array<float, 3>> positions;
        std::vector<BlockId> blocks;
        for (const auto* some : {&quads.blocks, &quads.water}) {
            for (const Quad& quad : *some) {
                if (is_plant(world.block_types()[quad.block()])) continue;
                for (const QuadCorner& corner : corners_of(quad))
                    positions.push_back({float(corner.x), float(corner.y), float(corner.z)});
                blocks.insert(blocks.end(), 4, quad.block());
            }
        }
        EXPECT_TRUE(mesh.positions == positions && mesh.blocks == blocks);
        vertices += positions.size();
    }
    EXPECT_GT(vertices, 5000);
}

TEST(CMeshes, EachPartOfAChunkHasItsOwnBlocks) {
    const CWorld world = c_world(with_height("1") + "[[blocks]]\nname = 'red'\ncolor = '#c80000'\n");
    const CVoxels voxels(drumlin_voxels_create, world, nullptr);
    const auto id = [&](const char* name) { return answer<DrumlinBlock>(drumlin_world_block_id, world, name); };
    call(drumlin_voxels_fill, voxels, DrumlinBlockBox{{2, 33, 2}, {3, 1, 1}}, id("tall_grass"));
    call(drumlin_voxels_set, voxels, DrumlinBlockPos{9, 33, 9}, id("glass"));
    call(drumlin_voxels_set, voxels, DrumlinBlockPos{12, 33, 9}, DRUMLIN_WATER);
    call(drumlin_voxels_fill, voxels, DrumlinBlockBox{{20, 40, 20}, {2, 1, 1}}, id("red"));
    call(drumlin_voxels_set, voxels, DrumlinBlockPos{20, 41, 20}, id("red"));
    const CPiece piece(drumlin_voxels_mesh, voxels, DrumlinChunkPos{0, 1, 0}, true);
    EXPECT_EQ(CMesh(piece, with_parts(DRUMLIN_PART_PLANTS)).blocks, std::vector(3 * 2 * 4, id("tall_grass")));
    EXPECT_EQ(CMesh(piece, with_parts(DRUMLIN_PART_SEE_THROUGH)).blocks, std::vector(6 * 4, id("glass")));
    EXPECT_EQ(CMesh(piece, with_parts(DRUMLIN_PART_LIQUIDS)).blocks, std::vector<BlockId>(6 * 4, kWater));

    // The step has one inside corner, which is darker.
    DrumlinMeshOptions options = with_parts(DRUMLIN_PART_OPAQUE);
    using Colors = std::set<std::array<std::uint8_t, 4>>;
    const CMesh step(piece, options);
    EXPECT_EQ(Colors(step.colors.begin(), step.colors.end()), (Colors{{200, 0, 0, 255}, {182, 0, 0, 255}}));
    options.textured = true;
    const CMesh shade(piece, options);
    EXPECT_EQ(Colors(shade.colors.begin(), shade.colors.end()), (Colors{{255, 255, 255, 255}, {232, 232, 232, 255}}));
    for (std::size_t i = 0; i < step.positions.size(); ++i) {
        // A side's texture is upright, and the top's has north at its top.
        const auto [x, y, z] = step.positions[i];
        if (step.normals[i][2] == 1) {
            EXPECT_THAT(step.uvs[i], ElementsAre(x, -y));
        }
        if (step.normals[i][1] == 1) {
            EXPECT_THAT(step.uvs[i], ElementsAre(x, z));
        }
    }
}

TEST(CMeshes, TrianglesTurnTheWayThatIsAskedInEitherHand) {
    const CWorld world = c_world(kTuned);
    const CPiece chunk(drumlin_voxels_mesh, CVoxels(drumlin_voxels_create, world, nullptr), DrumlinChunkPos{0, -1, 0},
                       true);
    const CPiece tile(drumlin_height_mesher_tile, CMesher(drumlin_height_mesher_create, world, nullptr),
                      DrumlinKey{-1, 0, 0, 0});
    for (const CPiece& piece : {chunk, tile}) {
        for (int way = 0; way < 4; ++way) {
            DrumlinMeshOptions options = with_parts(15);
            const CMesh plain(piece, options);
            options.clockwise = way % 2 == 1;
            options.left_handed = way / 2 == 1;
            const CMesh mesh(piece, options);
            ASSERT_GT(mesh.indices.size(), 100);
            // In left-handed axes, a cross product follows the left hand.
            const float sign = options.clockwise == options.left_handed ? 1 : -1;
            EXPECT_TRUE(std::ranges::all_of(turns_of(mesh), [&](float turn) { return sign * turn > 0; })) << way;
            const auto [x, y, z] = plain.positions.back();
            EXPECT_THAT(mesh.positions.back(), ElementsAre(x, y, options.left_handed ? -z : z));
        }
    }
}

// A model's normals are bent for soft light, so its volume tells which way it turns.
TEST(CMeshes, ModelsTurnTheWayThatIsAskedToo) {
    const CWorld world = c_world(kTuned);
    for (int model = 0; model < 2 * kPlantVersions; ++model) {
        for (int way = 0; way < 4; ++way) {
            DrumlinMeshOptions options = drumlin_default_mesh_options();
            options.clockwise = way % 2 == 1;
            options.left_handed = way / 2 == 1;
            CMesh mesh(CPiece(drumlin_world_model, world, model % 2, model / 2), options);
            mesh.normals = mesh.positions;  // Each turn is then six times a tetrahedron's volume.
            float volume = 0;
            for (const float turn : turns_of(mesh)) volume += turn / 6;
            EXPECT_GT(options.clockwise == options.left_handed ? volume : -volume, 1) << model << ' ' << way;
        }
    }
}

TEST(CMeshes, HeightTilesAndModelsHaveTheBitsOfCpp) {
    const World world = world_of(kTuned);
    const HeightMesher mesher = HeightMesher::create(world, {.cell = 2, .cells = 64, .scatter_levels = 2}).value();
    const HeightTile tile = mesher.tile({-1, 2, 1}).value();
    DrumlinHeightOptions shape = drumlin_default_height_options();
    shape.cell = 2;
    shape.cells = 64;
    shape.scatter_levels = 2;
    const CWorld ours = c_world(kTuned);
    const CPiece piece(drumlin_height_mesher_tile, CMesher(drumlin_height_mesher_create, ours, &shape),
                       DrumlinKey{-1, 0, 2, 1});
    EXPECT_TRUE(same_bits(list<DrumlinInstance>(drumlin_piece_scatter, piece), tile.scatter));
    EXPECT_EQ(answer<DrumlinPieceInfo>(drumlin_piece_info, piece).heights.high, tile.bounds.y.high);

    const Borders borders{Borders::west, Borders::south};
    for (const DrumlinParts part : {DRUMLIN_PART_OPAQUE, DRUMLIN_PART_LIQUIDS}) {
        DrumlinMeshOptions options = with_parts(part);
        options.borders = {borders.coarser, borders.finer};
        options.morph = 0.25;
        const CMesh mesh(piece, options);
        const PlainMesh plain =
            part == DRUMLIN_PART_OPAQUE ? mesher.ground(tile, borders, 0.25) : mesher.water(tile, borders, 0.25);
        ASSERT_TRUE(same_bits(mesh.positions, plain.positions));
        EXPECT_TRUE(same_bits(mesh.normals, plain.normals) && same_bits(mesh.indices, plain.indices));
        const Color color = plain.colors.empty() ? world.block_types()[kWater].color : plain.colors.back();
        EXPECT_THAT(mesh.colors.back(), ElementsAre(color.red, color.green, color.blue, 255));
        EXPECT_THAT(mesh.uvs.back(), ElementsAre(plain.positions.back()[0] / 256, plain.positions.back()[2] / 256));
    }

    const CMesh fir(CPiece(drumlin_world_model, ours, 1, 0));
    const std::shared_ptr<const Model> model = model_of(world.scatter_rules()[1], 0);
    ASSERT_TRUE(same_bits(fir.indices, model->indices));
    EXPECT_EQ(fir.positions.back(), model->vertices.back().position);
}

}  // namespace
}  // namespace drumlin::test
