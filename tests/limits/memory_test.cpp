// Whichever allocation fails, a call gives an error, and the same objects then give the right answer.

#include <gtest/gtest.h>

#include <drumlin/height_mesh.hpp>
#include <drumlin/tile_map.hpp>
#include <drumlin/voxel_world.hpp>

#include "limits/rationing.hpp"

namespace drumlin::test {
namespace {

constexpr std::string_view kWoodedCaves = R"toml(
[fields]
solid = "y < height and perlin3(period = 20) < 0.3"
[world]
sea_level = 0
[[biomes]]
name = "hill"
when = "perlin(period = 90) > 0"
height = "9 + 9 * perlin(period = 40)"
[[biomes]]
name = "dale"
height = 2
surfaces = "all"
[[rules]]
block = "coal_ore"
when = "value3(period = 4) > 0.7"
[[scatter]]
name = "bush"
structure = "bush"
variants = 1
)toml";

World wooded_caves() {
    static const Recipe recipe = Recipe::parse({"caves", std::string(kWoodedCaves)}).value();
    return World::create(recipe).value();
}

/// Fails ever later allocations of `call(subject)`, each time with a new subject. `digest` reads a result.
template <class Make, class Call, class Digest>
void starve(const Make& make, const Call& call, const Digest& digest, std::size_t tries_a_doubling = 12) {
    auto first = make();
    const auto right = digest(call(first).value());
    std::size_t errors = 0;
    for (std::size_t failing = 0;; failing += 1 + failing / tries_a_doubling) {
        auto subject = make();
        std::optional<Rationing> rationing(std::in_place, Rationing::Terms{.failing = failing});
        auto result = call(subject);
        const bool starved = rationing->has_refused();
        rationing.reset();
        if (!result) {
            ++errors;
            ASSERT_EQ(result.error().message.find("out of memory"), 0) << result.error().message;
            result = call(subject);
        }
        ASSERT_TRUE(digest(result.value()) == right) << "after allocation " << failing << " failed";
        if (!starved) break;
    }
    EXPECT_GT(errors, 0);
}

TEST(OutOfMemory, MakingAWorld) {
    const auto height_of = [](const World& world) { return world.field("height")->at(3, 4).value(); };
    starve([] { return wooded_caves().recipe(); }, [](const Recipe& recipe) { return World::create(recipe); },
           height_of);
}

TEST(OutOfMemory, CompilingAndSamplingAField) {
    std::vector<double> places(100);
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = static_cast<double>(i * i % 97);
    const auto sample = [&](const World& world) -> Result<std::array<float, 202>> {
        std::array<float, 202> values{};
        const auto field = world.field("height");
        if (!field) return tl::unexpected(field.error());
        return field->grid({{900, 10}, {0, 10}}, std::span(values).first(100), {1})
            .and_then([&] {
                return field->sample({places, places}, std::span(values).last(100), {1});
            })
            .and_then([&] {
                return field->bounds({{2000, 2001}, {0, 1}});
            })
            .and_then([&](Range bounds) {
                values[100] = static_cast<float>(bounds.high);
                return field->at(-3000, 0);
            })
            .map([&](float value) {
                values[101] = value;
                return values;
            });
    };
    starve(wooded_caves, sample, std::identity());
}

TEST(OutOfMemory, ErodingGround) {
    const Recipe recipe =
        Recipe::parse({"r", "[fields]\nheight = 'erode(40 * perlin(period = 300), scale = 100)'"}).value();
    starve([&] { return World::create(recipe)->field("height", {60}).value(); },
           [](const Field& field) { return field.at(5, 5); }, std::identity(), 1);
}

TEST(OutOfMemory, ListingScatter) {
    starve(
        wooded_caves,
        [](const World& world) {
            return world.scatter({0, 0, 40, 40}, {1});
        },
        std::identity());
}

TEST(OutOfMemory, MakingTilesAndPages) {
    starve([] { return HeightMesher::create(wooded_caves()).value(); },
           [](const HeightMesher& mesher) { return mesher.tile({}); },
           [](const HeightTile& tile) { return tile.vertices; });
    starve([] { return TileMap::create(wooded_caves()).value(); }, [](const TileMap& map) { return map.page({}); },
           [](const TilePage& page) { return page.indexes; });
}

TEST(OutOfMemory, MeshingAChunk) {
    starve([] { return VoxelWorld::create(wooded_caves()).value(); },
           [](const VoxelWorld& voxels) {
               return voxels.mesh({0, 0, 0}, {.ambient_occlusion = false});
           },
           [](const ChunkMesh& mesh) { return mesh.blocks; });
}

TEST(OutOfMemory, AnEditThatFailsChangesNothing) {
    const World world = wooded_caves();
    for (std::size_t failing = 0;; ++failing) {
        VoxelWorld voxels = VoxelWorld::create(world).value();
        ASSERT_TRUE(voxels.set({0, 200, 0}, 3));
        std::optional<Rationing> rationing(std::in_place, Rationing::Terms{.failing = failing});
        const Result<Change> change = voxels.fill({{30, 200, 0}, {4, 1, 1}}, 2);
        rationing.reset();
        ASSERT_EQ(voxels.revision(), change ? 2 : 1);
        ASSERT_EQ(voxels.edited_chunks().size(), change ? 2 : 1);
        ASSERT_EQ(voxels.stale_since(1).empty(), !change);
        for (const std::int64_t x : {30, 33}) ASSERT_EQ(voxels.block({x, 200, 0}).value(), change ? 2 : kAir);
        ASSERT_TRUE(failing > 0 || !change);
        if (change) break;
    }
}

}  // namespace
}  // namespace drumlin::test
