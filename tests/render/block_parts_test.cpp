#include <drumlin/block_textures.hpp>

#include "blocks/arena.hpp"
#include "blocks/column_maps.hpp"
#include "gl/context.hpp"
#include "render/pictures.hpp"

namespace drumlin::test {
namespace {

TEST(BlockTextures, OnlySeeThroughBlocksHaveHolesAndOnlyTintedOnesATint) {
    const World world = world_of(painted("0"));
    for (const BlockType& type : world.block_types().subspan(1)) {
        SCOPED_TRACE(type.name);
        for (const Face face : {Face::up, Face::east, Face::down}) {
            const BlockTexture texture = checked(block_texture(type, face, nullptr));
            ASSERT_EQ(texture.bitmap.texels.size(), std::size_t{kPatternSide} * kPatternSide);
            const auto holes = std::ranges::count(texture.bitmap.texels, 0, &Bitmap::Texel::alpha);
            EXPECT_EQ(holes > 0, type.see_through && !type.liquid);
            const bool is_soil = face == Face::down && !type.see_through;
            EXPECT_EQ(std::ranges::max(texture.tint) > 0, type.tinted && !is_soil);
        }
    }
}

TEST(BlockTextures, TurfHangsOverSoil) {
    const World world = world_of(painted("0"));
    const BlockType& grass = world.block_types()[checked(world.block_id("grass"))];
    const BlockTexture side = checked(block_texture(grass, Face::north, nullptr));
    EXPECT_TRUE(is_green(side.bitmap.texels.front().color));
    EXPECT_TRUE(is_red(side.bitmap.texels.back().color));
    EXPECT_EQ(std::pair(side.tint.front(), side.tint.back()), std::pair(std::uint8_t{255}, std::uint8_t{0}));
}

TEST(BlockTextures, CellsOfAnAtlasAreCountedAlongItsRows) {
    Bitmap sheet{6, 4, {}};
    for (std::uint8_t i = 0; i < 24; ++i) sheet.texels.push_back({{i, 200, 0}, static_cast<std::uint8_t>(8 * i)});
    const Atlas atlas{std::make_shared<const Bitmap>(sheet), 2};
    BlockType type{.name = "lattice", .see_through = true, .texture = {4U, 6U, "felt"}};
    const std::vector<Bitmap::Texel> expected{
        {{14, 200, 0}, 0}, {{15, 200, 0}, 0}, {{20, 200, 0}, 255}, {{21, 200, 0}, 255}};
    EXPECT_EQ(checked(block_texture(type, Face::up, &atlas)).bitmap.texels, expected);
    EXPECT_EQ(block_texture(type, Face::east, &atlas).error().message,
              "the block 'lattice' asks for cell 6, but the atlas has 6");
    EXPECT_FALSE(block_texture(type, Face::up, nullptr));
    EXPECT_FALSE(block_texture(type, Face::down, &atlas));
}

TEST(Arena, RunsNeverOverlapAndTheirRoomIsUsedAgain) {
    const auto context = checked(viewer::gl::HeadlessContext::create());
    viewer::blocks::Arena arena;
    Random random(1);
    std::map<std::uint32_t, std::uint32_t> held;
    for (int step = 0; step < 600; ++step) {
        if (!held.empty() && random.one_in(3)) {
            const auto run = std::next(held.begin(), random.whole(0, std::ssize(held) - 1));
            arena.remove(run->first, run->second);
            held.erase(run);
            continue;
        }
        const std::vector<viewer::blocks::DrawnQuad> quads(static_cast<std::size_t>(random.whole(1, 4000)));
        ASSERT_TRUE(held.emplace(checked(arena.add(quads)), quads.size()).second);
        std::uint32_t end = 0;
        for (const auto& [first, count] : held) ASSERT_LE(std::exchange(end, first + count), first);
    }
    const std::vector<viewer::blocks::DrawnQuad> all(held.rbegin()->first);
    for (const auto& [first, count] : held) arena.remove(first, count);
    EXPECT_EQ(arena.bytes_used(), 0U);
    EXPECT_EQ(checked(arena.add(all)), 0U);
}

TEST(Daylight, ComesInUnderARoofFromTheNextChunk) {
    viewer::blocks::Heights roof;
    viewer::blocks::Heights yard;
    roof.fill(10);
    yard.fill(0);
    for (const int side : {1, 3, 5, 7}) {
        std::array<const viewer::blocks::Heights*, 9> tops{};
        tops[4] = &roof;
        tops[side] = &yard;
        const viewer::blocks::Heights heights = viewer::blocks::daylight_heights(tops);
        for (int i = 0; i < std::ssize(heights); ++i) {
            const int along = side == 3 || side == 5 ? i % kChunkSide : i / kChunkSide;
            const int from_yard = side < 4 ? along + 1 : kChunkSide - along;
            ASSERT_EQ(heights[i], std::min(2 * from_yard, 10)) << side << " " << i;
        }
    }
}

}  // namespace
}  // namespace drumlin::test
