// What C gives is what C++ and the command line give.

#include <cmath>
#include <drumlin/block_textures.hpp>
#include <drumlin/collision.hpp>
#include <drumlin/tile_map.hpp>

#include "c/support.hpp"

namespace drumlin::test {
namespace {

class CValues : public InFolder {
  protected:
    const World world_ = world_of(kTuned);
    const CWorld c_ = c_world(kTuned);
};

TEST_F(CValues, GridsAndPointsHaveTheBitsOfCpp) {
    const CField cave(drumlin_field_create, c_, "cave", 0);
    const Field field = world_.field("cave").value();
    const DrumlinGrid grid{{1e12, 0.75, 33, 5}, {-900, 2, 17, -3}, {-4, 3, 6, 1}};
    std::vector<float> expected(33 * 17 * 6);
    ASSERT_TRUE(field.grid({{1e12, 33, 0.75, 5}, {-900, 17, 2, -3}, Axis{-4, 6, 3, 1}}, expected));
    EXPECT_TRUE(same_bits(c_grid(cave, grid), expected));
    EXPECT_TRUE(answer<bool>(drumlin_field_depends_on_y, cave));

    const std::array x{0.5, -1e9, 7.0}, y{3.0, 40.25, -8.0}, z{11.0, 2.0, 1e12};
    std::array<float, 3> values{};
    call(drumlin_field_sample, cave, x.data(), y.data(), z.data(), 3, values.data(), 3);
    for (std::size_t i = 0; i < 3; ++i) {
        EXPECT_EQ(values[i], field.at(x[i], y[i], z[i]).value());
        EXPECT_EQ(answer<float>(drumlin_field_at, cave, DrumlinPosition{x[i], y[i], z[i]}), values[i]);
    }
    const auto range =
        answer<DrumlinRange>(drumlin_field_bounds, cave, DrumlinPosition{0, 9, 20}, DrumlinPosition{1, 10, 21});
    const Range bounds = field.bounds({{0, 1}, {20, 21}, {9, 10}}).value();
    EXPECT_EQ(std::pair(range.low, range.high), std::pair(bounds.low, bounds.high));

    expected.resize(64);
    ASSERT_TRUE(world_.field("height", {50})->grid({{0, 8, 50}, {0, 8, 50}}, expected));
    EXPECT_TRUE(
        same_bits(c_grid(CField(drumlin_field_create, c_, "height", 50), drumlin_flat_grid(0, 0, 8, 8, 50)), expected));
}

TEST_F(CValues, ASeedAndSettingsGiveTheBitsOfTheCommandLine) {
    std::filesystem::create_directory("Höhen 山");
    write("Höhen 山/ré.toml", kTuned);
    const std::array<DrumlinSetting, 3> settings{
        {{"relief", nullptr, 120}, {"look", "smooth", 0}, {"caves", nullptr, 0}}};
    DrumlinWorldOptions options = drumlin_default_world_options();
    options.seed = "nad läbs";
    options.settings = settings.data();
    options.setting_count = settings.size();
    const CRecipe recipe(drumlin_recipe_open, "Höhen 山/ré.toml");
    const CWorld world(drumlin_world_create, recipe, &options);
    const std::string exported = succeed(
        "drumlin export 'Höhen 山/ré.toml' --seed 'nad läbs' --set relief=120 --origin 1e12,-70 --size 40,30 --step "
        "2.5 "
        "--format f32 -o -");
    const CField height(drumlin_field_create, world, "height", 0);
    EXPECT_TRUE(same_bits(c_grid(height, drumlin_flat_grid(1e12, -70, 40, 30, 2.5)), exported));

    const auto info = answer<DrumlinWorldInfo>(drumlin_world_info, world);
    EXPECT_STREQ(info.seed, "nad läbs");
    EXPECT_TRUE(info.has_sea && !info.has_bounds);
    const auto params = list<DrumlinParam>(drumlin_world_params, world);
    ASSERT_EQ(params.size(), 3);
    EXPECT_EQ(std::tuple(params[0].kind, params[0].value, params[0].min, params[0].max, params[0].step),
              std::tuple(DRUMLIN_PARAM_NUMBER + 0, 120.0, 0.0, 400.0, 1.0));
    EXPECT_STREQ(params[0].doc, "Höhe, m");
    EXPECT_EQ(params[1].kind, DRUMLIN_PARAM_SWITCH);
    EXPECT_STREQ(params[1].text, "false");
    EXPECT_TRUE(std::isinf(params[1].max));
    ASSERT_EQ(params[2].choice_count, 2);
    EXPECT_EQ(params[2].kind, DRUMLIN_PARAM_CHOICE);
    EXPECT_STREQ(params[2].choices[static_cast<int>(params[2].value)], "smooth");
    EXPECT_STREQ(list<DrumlinParam>(drumlin_recipe_params, recipe).at(2).text, "rough");
    EXPECT_STREQ(list<const char*>(drumlin_world_field_names, world).at(1), "cave");
}

TEST_F(CValues, TheBuiltInRecipesAreListed) {
    const auto recipes = list<DrumlinBuiltIn>(drumlin_built_in_recipes);
    ASSERT_EQ(recipes.size(), built_in_recipes().size());
    for (std::size_t i = 0; i < recipes.size(); ++i) {
        const BuiltInRecipe& own = built_in_recipes()[i];
        EXPECT_TRUE(own.name == recipes[i].name && own.summary == recipes[i].summary && own.text == recipes[i].text);
    }
    const CWorld starter(drumlin_world_create, CRecipe(drumlin_recipe_built_in, "starter"), nullptr);
    const auto feet = answer<DrumlinPosition>(drumlin_world_spawn, starter);
    const Position spawn = World::create(Recipe::built_in("starter").value())->spawn().value();
    EXPECT_EQ(std::tuple(feet.x, feet.y, feet.z), std::tuple(spawn.x, spawn.y, spawn.z));
}

TEST_F(CValues, AHostSuppliesARecipesFiles) {
    using Files = std::map<std::string, std::string>;
    Files files{{"pack/base.toml", with_height("image('höhe.r16', samples = [2, 2], range = [0, 65535])")},
                {"pack/höhe.r16", std::string("\7\0\7\0\7\0\7\0", 8)}};
    const DrumlinRead supply = [](void* user, const char* path, DrumlinFile* file) {
        const Files& all = *static_cast<Files*>(user);
        if (!all.contains(path)) return false;
        // In two parts, and heedless of errors.
        const std::string& bytes = all.at(path);
        drumlin_file_append(file, bytes.data(), 3, nullptr);
        drumlin_file_append(file, bytes.data() + 3, bytes.size() - 3, nullptr);
        return true;
    };
    const std::string text =
        "\xEF\xBB\xBF"
        "extends = 'base.toml'\r\n";
    const auto parse = [&](DrumlinRead reader) {
        return CRecipe(drumlin_recipe_parse, "pack/a.toml", text.data(), text.size(), reader, &files);
    };
    const auto refused = [](const std::string& why) {
        return testing::ThrowsMessage<std::runtime_error>(HasSubstr(why));
    };
    const CField height(drumlin_field_create, CWorld(drumlin_world_create, parse(supply), nullptr), "height", 0);
    EXPECT_NEAR(answer<float>(drumlin_field_at, height, DrumlinPosition{}), 7, 1e-3);

    EXPECT_THAT([&] { parse(nullptr); }, refused("no way to read files"));
    EXPECT_THAT([&] { parse([](void*, const char*, DrumlinFile*) -> bool { throw 1; }); }, refused("a callback threw"));
    files.erase("pack/höhe.r16");
    EXPECT_THAT([&] { parse(supply); }, refused("cannot read 'pack/höhe.r16'"));
    files["pack/base.toml"] = std::string(kMaxRecipeBytes + 1, ' ');
    EXPECT_THAT([&] { parse(supply); }, refused("larger than the limit"));
}

TEST_F(CValues, TheSurfaceHasTheBitsOfCpp) {
    struct Arrays {
        std::vector<float> height, water, weights, density;
        std::vector<std::uint16_t> biome, tile;
        std::vector<Color> color;
    };
    const auto floats = [](std::size_t planes) { return std::vector<float>(600 * planes); };
    const std::vector<std::uint16_t> indexes(600);
    Arrays ours{
        floats(1), floats(1), floats(world_.materials().size()), floats(3), indexes, indexes, std::vector<Color>(600)};
    Arrays theirs = ours;
    const DrumlinSurface out{ours.height.data(),
                             ours.water.data(),
                             ours.biome.data(),
                             ours.tile.data(),
                             reinterpret_cast<DrumlinColor*>(ours.color.data()),
                             600,
                             ours.weights.data(),
                             ours.weights.size(),
                             ours.density.data(),
                             ours.density.size()};
    call(drumlin_world_surface, c_, drumlin_flat_grid(-200, 9, 30, 20, 16), 8, &out);
    ASSERT_TRUE(world_.surface(
        {{-200, 30, 16}, {9, 20, 16}},
        {theirs.height, theirs.water, theirs.biome, theirs.tile, theirs.color, theirs.weights, theirs.density}, {8}));
    for (const auto plane : {&Arrays::height, &Arrays::water, &Arrays::weights, &Arrays::density})
        EXPECT_TRUE(same_bits(ours.*plane, theirs.*plane));
    EXPECT_TRUE(ours.biome == theirs.biome && ours.tile == theirs.tile && ours.color == theirs.color);

    const auto biomes = list<DrumlinSwatch>(drumlin_world_swatches, c_, DRUMLIN_COVER_BIOMES);
    ASSERT_EQ(biomes.size(), 3);
    EXPECT_STREQ(biomes[1].name, "wood");
    EXPECT_THAT((std::array{biomes[1].color.red, biomes[1].color.green, biomes[1].color.blue}),
                ElementsAre(0x50, 0x80, 0x40));

    DrumlinTileOptions options = drumlin_default_tile_options();
    options.cells = 16;
    options.cover = DRUMLIN_COVER_BIOMES;
    const CPiece page(drumlin_tile_map_page, CMap(drumlin_tile_map_create, c_, &options), DrumlinKey{-1, 0, 2, 4});
    const TileMap map = TileMap::create(world_, {.cells = 16, .layer = MapLayer::biomes}).value();
    EXPECT_TRUE(same_bits(list<std::uint16_t>(drumlin_piece_tiles, page), map.page({-1, 2, 4})->indexes));
    const auto info = answer<DrumlinPieceInfo>(drumlin_piece_info, page);
    EXPECT_EQ(std::tuple(info.origin.x, info.origin.z, info.side, info.cells), std::tuple(-256.0, 512.0, 256.0, 16));
}

TEST_F(CValues, ScatterAndStructuresAreThoseOfCpp) {
    const DrumlinArea area{-150, -100, 300, 200};
    const auto instances = list<DrumlinInstance>(drumlin_world_scatter, c_, area, DRUMLIN_ALL_RULES);
    const std::vector<Instance> expected = world_.scatter({-150, -100, 300, 200}).value();
    ASSERT_TRUE(same_bits(instances, expected));
    EXPECT_EQ(list<DrumlinInstance>(drumlin_world_scatter, c_, area, 1).size(),
              std::ranges::count(expected, 1U, &Instance::rule));
    EXPECT_STREQ(list<DrumlinScatterRule>(drumlin_world_scatter_rules, c_).at(1).structure, "conifer");

    DrumlinBlockBox box{};
    const Structure& tree = *world_.structure(expected[0]);
    EXPECT_TRUE(same_bits(list<DrumlinBlock>(drumlin_world_structure, c_, instances.data(), &box), tree.blocks));
    EXPECT_TRUE(same_bits(std::array{box}, std::array{tree.box}));
}

TEST_F(CValues, BlocksAreThoseOfCpp) {
    const DrumlinBlockBox box{{-1'000'000'000'020, -30, 7}, {40, 70, 9}};
    std::vector<BlockId> ours(40 * 70 * 9 + 1, 999);
    std::vector<BlockId> theirs = ours;
    call(drumlin_world_blocks, c_, box, ours.data(), ours.size());
    ASSERT_TRUE(world_.blocks({{box.origin.x, -30, 7}, {40, 70, 9}}, std::span(theirs).first(theirs.size() - 1)));
    EXPECT_TRUE(same_bits(ours, theirs));

    Layers layers;
    call(drumlin_world_surface_layers, c_, DrumlinArea{5, -60, 20, 40}, &layers.low, &layers.high);
    EXPECT_EQ(layers, world_.surface_layers({5, -60, 20, 40}).value());
    const auto grass = answer<DrumlinBlock>(drumlin_world_block_id, c_, "grass");
    const auto types = list<DrumlinBlockType>(drumlin_world_block_types, c_);
    EXPECT_STREQ(types.at(grass).name, "grass");
    EXPECT_TRUE(types[grass].solid && !types[grass].see_through && types[DRUMLIN_WATER].liquid);
    EXPECT_TRUE(same_bits(list<std::uint8_t>(drumlin_world_block_texture, c_, grass, DRUMLIN_FACE_UP),
                          block_texture(world_.block_types()[grass], Face::up, nullptr)->bitmap.texels));
}

TEST_F(CValues, EditsShowInChunksAndCanBeCopied) {
    const CVoxels voxels(drumlin_voxels_create, c_, nullptr);
    VoxelWorld theirs = VoxelWorld::create(world_).value();
    const BlockId sand = world_.block_id("sand").value();
    const DrumlinBlockBox hole{{30, -9, 1}, {1, 2, 3}};
    call(drumlin_voxels_fill, voxels, DrumlinBlockBox{{28, -12, 0}, {6, 5, 4}}, sand);
    call(drumlin_voxels_revert, voxels, hole);
    call(drumlin_voxels_set, voxels, DrumlinBlockPos{0, 200, 5}, sand);
    ASSERT_TRUE(theirs.fill({{28, -12, 0}, {6, 5, 4}}, sand) && theirs.revert(BlockBox{{30, -9, 1}, {1, 2, 3}}) &&
                theirs.set({0, 200, 5}, sand));
    EXPECT_EQ(answer<std::uint64_t>(drumlin_voxels_revision, voxels), 3);
    EXPECT_TRUE(same_bits(list<DrumlinChunkPos>(drumlin_voxels_stale_since, voxels, 2), theirs.stale_since(2)));

    const CVoxels copy(drumlin_voxels_create, c_, nullptr);
    std::vector<BlockId> blocks(DRUMLIN_CHUNK_VOLUME);
    for (const DrumlinChunkPos& at : list<DrumlinChunkPos>(drumlin_voxels_edited_since, voxels, 0)) {
        call(drumlin_voxels_chunk, voxels, at, blocks.data(), blocks.size());
        call(drumlin_voxels_restore, copy, at, blocks.data(), blocks.size());
    }
    std::vector<BlockId> expected = blocks;
    call(drumlin_voxels_blocks, copy, DrumlinBlockBox{{16, -16, -8}, {32, 32, 32}}, blocks.data(), blocks.size());
    ASSERT_TRUE(theirs.blocks({{16, -16, -8}, {32, 32, 32}}, expected));
    EXPECT_TRUE(same_bits(blocks, expected));
    EXPECT_EQ(answer<DrumlinBlock>(drumlin_voxels_block, copy, DrumlinBlockPos{0, 200, 5}), sand);
}

TEST(CCollision, RaysAndBodiesMeetTheGround) {
    const CVoxels voxels(drumlin_voxels_create, c_world(with_height("10") + "[world]\nsea_level = 12\n"), nullptr);
    const auto cast = [&](DrumlinPosition direction, DrumlinStop stop) {
        return answer<DrumlinRayHit>(drumlin_voxels_cast_ray, voxels, DrumlinPosition{3.5, 20, -6.5}, direction, 64,
                                     stop);
    };
    const DrumlinRayHit hit = cast({0, -2, 0}, DRUMLIN_STOP_SOLID);
    EXPECT_TRUE(hit.hit && hit.face == DRUMLIN_FACE_UP);
    EXPECT_EQ(std::tuple(hit.at.x, hit.at.y, hit.at.z, hit.before.y, hit.distance), std::tuple(3, 9, -7, 10, 10));
    EXPECT_EQ(cast({0, -1, 0}, DRUMLIN_STOP_ANY).block, DRUMLIN_WATER);
    EXPECT_FALSE(cast({1, 1, 0}, DRUMLIN_STOP_ANY).hit);

    DrumlinBody body{{0.5, 20, 0.5}, {0.6, 1.8, 0.6}};
    const auto move = answer<DrumlinMove>(drumlin_voxels_move_body, voxels, body, DrumlinPosition{4, -50, -2});
    EXPECT_EQ(std::tuple(move.feet.x, move.feet.y, move.feet.z), std::tuple(4.5, 10, -1.5));
    EXPECT_TRUE(move.blocked_y && move.on_ground && move.in_liquid && !move.blocked_x && !move.blocked_z &&
                !move.in_solid);
    body.feet.y = 3;
    DrumlinPosition feet{};
    EXPECT_FALSE(answer<bool>(drumlin_voxels_lift_clear, voxels, body, 2, &feet));
    EXPECT_TRUE(answer<bool>(drumlin_voxels_lift_clear, voxels, body, 20, &feet));
    EXPECT_EQ(feet.y, 10);
    EXPECT_EQ(answer<DrumlinBlockBox>(drumlin_body_blocks, body).size.y, 2);
}

}  // namespace
}  // namespace drumlin::test
