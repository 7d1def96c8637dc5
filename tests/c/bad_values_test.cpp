#include <cmath>

#include "c/misuse.hpp"

namespace drumlin::test {
namespace {

TEST_F(CMisuse, ShortArraysInStructsAreRefused) {
    std::vector<float> floats(100'000);
    for (float* DrumlinSurface::*array :
         {&DrumlinSurface::height, &DrumlinSurface::weights, &DrumlinSurface::density}) {
        DrumlinSurface surface{};
        surface.*array = floats.data();
        surface.capacity = 5;
        surface.weights_capacity = surface.density_capacity = 17;
        refused(DRUMLIN_SHORT_BUFFER, "are needed", drumlin_world_surface, world_, grid_, 0, &surface);
    }
    for (const CPiece& piece : {chunk_, CPiece(drumlin_height_mesher_tile, mesher_, DrumlinKey{}),
                                CPiece(drumlin_world_model, world_, 0, 1)}) {
        const CMesh whole(piece);
        std::vector<std::uint32_t> indices(whole.indices.size());
        DrumlinMesh mesh{nullptr,
                         floats.data(),
                         nullptr,
                         nullptr,
                         nullptr,
                         indices.data(),
                         whole.normals.size() - 1,
                         indices.size(),
                         0,
                         0};
        refused(DRUMLIN_SHORT_BUFFER, "'mesh'", drumlin_piece_mesh, piece, nullptr, &mesh);
        mesh.vertex_capacity = mesh.vertex_count;
        --mesh.index_capacity;
        refused(DRUMLIN_SHORT_BUFFER, "'indices'", drumlin_piece_mesh, piece, nullptr, &mesh);
        EXPECT_TRUE(mesh.vertex_count == whole.normals.size() && mesh.index_count == indices.size());
    }
    EXPECT_EQ(std::ranges::count(floats, 0.0F), floats.size());
    refused(DRUMLIN_FAILED, "32768", drumlin_voxels_restore, voxels_, DrumlinChunkPos{}, &out_.block, 1);
}

TEST_F(CMisuse, PlacesThatAreNotInTheWorldAreRefused) {
    std::array<float, 4> values{};
    for (const double bad : {std::nan(""), HUGE_VAL, -1e300}) {
        SCOPED_TRACE(bad);
        const auto fails = [&](auto function, auto... arguments) {
            refused(DRUMLIN_FAILED, "error: ", function, arguments...);
        };
        const DrumlinPosition lost{0, 0, bad};
        const DrumlinBody ghost{lost, body_.size};
        fails(drumlin_field_create, world_, "height", bad, &made_.field);
        fails(drumlin_field_grid, field_, drumlin_flat_grid(bad, 0, 2, 2, 1), values.data(), 4);
        fails(drumlin_field_grid, field_, drumlin_flat_grid(0, 0, 2, 2, bad), values.data(), 4);
        fails(drumlin_field_sample, field_, &spot_.x, nullptr, &bad, 1, values.data(), 4);
        fails(drumlin_field_at, field_, lost, &out_.value);
        fails(drumlin_field_bounds, field_, spot_, lost, &out_.range);
        fails(drumlin_world_surface, world_, drumlin_flat_grid(0, bad, 2, 2, 1), 0, &out_.surface);
        for (const DrumlinArea& area : {DrumlinArea{bad, 0, 1, 1}, DrumlinArea{0, 0, 1, bad}}) {
            fails(drumlin_world_surface_layers, world_, area, &out_.layer, &out_.layer);
            fails(drumlin_world_scatter, world_, area, DRUMLIN_ALL_RULES, nullptr, 0, &out_.count);
        }
        const DrumlinInstance warped{{}, {}, 0, 0, 0, NAN};
        fails(drumlin_world_structure, world_, &warped, &out_.box, nullptr, 0, &out_.count);
        fails(drumlin_voxels_cast_ray, voxels_, lost, spot_, 9, DRUMLIN_STOP_ANY, &out_.hit);
        fails(drumlin_voxels_cast_ray, voxels_, spot_, spot_, bad, DRUMLIN_STOP_ANY, &out_.hit);
        fails(drumlin_voxels_move_body, voxels_, body_, lost, &out_.move);
        fails(drumlin_voxels_lift_clear, voxels_, ghost, 9, &out_.position, &out_.flag);
        fails(drumlin_body_blocks, ghost, &out_.box);
        const DrumlinPlayer player{lost, 0, 0, false};
        fails(drumlin_save_set_player, save_, &player);
        const DrumlinFocus focus{lost, 8, 0, 0, 0, 0};
        fails(drumlin_streamer_focus, streamer_, &focus);
        fails(drumlin_streamer_ready, streamer_, lost, 1, &out_.flag);
        DrumlinMeshOptions morphed = drumlin_default_mesh_options();
        morphed.morph = static_cast<float>(std::clamp(bad, -2.0, 2.0));
        fails(drumlin_piece_mesh, chunk_, &morphed, &out_.mesh);
    }
}

TEST_F(CMisuse, WholeNumbersThatAreOutOfRangeAreRefused) {
    std::vector<DrumlinBlock> blocks(DRUMLIN_CHUNK_VOLUME);
    for (const std::int64_t far : {INT64_MIN, INT64_MAX}) {
        const auto fails = [&](auto function, auto... arguments) {
            refused(DRUMLIN_FAILED, "error: ", function, arguments...);
        };
        fails(drumlin_field_grid, field_, drumlin_flat_grid(0, 0, far, far, 1), &out_.value, 1);
        for (const DrumlinBlockBox& box :
             {DrumlinBlockBox{{far, 0, 0}, {1, 1, 1}}, DrumlinBlockBox{{}, {far, far, 2}}}) {
            fails(drumlin_world_blocks, world_, box, blocks.data(), blocks.size());
            fails(drumlin_voxels_blocks, voxels_, box, blocks.data(), blocks.size());
            fails(drumlin_voxels_fill, voxels_, box, 2);
            fails(drumlin_voxels_revert, voxels_, box);
        }
        fails(drumlin_voxels_block, voxels_, DrumlinBlockPos{0, far, 0}, &out_.block);
        fails(drumlin_voxels_chunk, voxels_, DrumlinChunkPos{0, 0, far}, blocks.data(), blocks.size());
        fails(drumlin_voxels_restore, voxels_, DrumlinChunkPos{0, 0, far}, blocks.data(), blocks.size());
        fails(drumlin_voxels_mesh, voxels_, DrumlinChunkPos{far, 0, 0}, true, &made_.piece);
        fails(drumlin_height_mesher_tile, mesher_, DrumlinKey{far, 0, 0, 0}, &made_.piece);
        fails(drumlin_tile_map_page, map_, DrumlinKey{0, 0, 0, far < 0 ? -1 : 99}, &made_.piece);
        fails(drumlin_voxels_set, voxels_, box_.origin, 9999);
    }
    for (const std::int32_t bad : {-2, 16, 256, INT32_MAX}) {
        const auto misused = [&](const char* name, auto function, auto... arguments) {
            refused(DRUMLIN_MISUSE, name, function, arguments...);
        };
        misused("'cover'", drumlin_world_swatches, world_, bad, nullptr, 0, &out_.count);
        misused("'face'", drumlin_world_block_texture, world_, 2, bad, nullptr, 0, &out_.count);
        misused("'block'", drumlin_world_block_texture, world_, 9999, 0, nullptr, 0, &out_.count);
        misused("'rule'", drumlin_world_scatter, world_, area_, bad, nullptr, 0, &out_.count);
        misused("'rule'", drumlin_world_model, world_, bad, 0, &made_.piece);
        misused("'version'", drumlin_world_model, world_, 0, bad, &made_.piece);
        misused("'stop'", drumlin_voxels_cast_ray, voxels_, spot_, spot_, 9, bad, &out_.hit);
        const DrumlinInstance stray{{}, {}, static_cast<std::uint32_t>(bad), 0, 0, 1};
        misused("'rule'", drumlin_world_structure, world_, &stray, &out_.box, nullptr, 0, &out_.count);
        DrumlinMeshOptions mesh = drumlin_default_mesh_options();
        mesh.parts = bad;
        misused("'parts'", drumlin_piece_mesh, chunk_, &mesh, &out_.mesh);
        DrumlinTileOptions tiles = drumlin_default_tile_options();
        tiles.cover = bad;
        misused("'cover'", drumlin_tile_map_create, world_, &tiles, &made_.map);
    }
}

template <class T>
const T kZeroed{};

TEST_F(CMisuse, OptionsThatWereNeverInitialisedAreRefused) {
    const auto unset = [&](const std::string& kind, auto function, auto... arguments) {
        refused(DRUMLIN_MISUSE, "start from drumlin_default_" + kind + "_options()", function, arguments...);
    };
    made_.world = world_;
    unset("world", drumlin_world_create, recipe_, &kZeroed<DrumlinWorldOptions>, &made_.world);
    EXPECT_EQ(made_.world, nullptr);
    unset("mesh", drumlin_piece_mesh, chunk_, &kZeroed<DrumlinMeshOptions>, &out_.mesh);
    unset("height", drumlin_height_mesher_create, world_, &kZeroed<DrumlinHeightOptions>, &made_.mesher);
    unset("tile", drumlin_tile_map_create, world_, &kZeroed<DrumlinTileOptions>, &made_.map);
    unset("voxel", drumlin_voxels_create, world_, &kZeroed<DrumlinVoxelOptions>, &made_.voxels);
    unset("save", drumlin_save_start, world_, "saves", &kZeroed<DrumlinSaveOptions>, &made_.save);
    unset("stream", drumlin_stream_tiles, map_, &kZeroed<DrumlinStreamOptions>, &made_.streamer);
}

TEST_F(CMisuse, AnErrorHoldsWhatCppWouldPrint) {
    const std::string text = with_height("perlni(period = 9)");
    EXPECT_EQ(drumlin_recipe_parse("älps.toml", text.data(), text.size(), nullptr, nullptr, &made_.recipe, &error_),
              DRUMLIN_FAILED);
    const Error expected = Recipe::parse({"älps.toml", text}).error();
    EXPECT_EQ(error_.text, render(expected));
    EXPECT_EQ(error_.message, expected.message);
    EXPECT_EQ(std::tuple(std::string(error_.file), error_.line, error_.column), std::tuple("älps.toml", 2U, 11U));

    for (std::string name : {"", "a", "aa"}) {
        while (name.size() < 5000) name += "山";
        EXPECT_EQ(drumlin_field_create(world_, name.c_str(), 0, &made_.field, &error_), DRUMLIN_FAILED);
        EXPECT_THAT(error_.text, testing::EndsWith("山"));
        EXPECT_THAT(error_.message, testing::EndsWith("山"));
        EXPECT_TRUE(error_.line == 0 && error_.file[0] == 0);
    }
}

}  // namespace
}  // namespace drumlin::test
