#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <drumlin/export.hpp>

#include "engines/lopsided.hpp"
#include "export/file_set.hpp"

namespace drumlin::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

constexpr std::array<std::string_view, 3> kEngines{"unity", "unreal", "terrain3d"};

class Engines : public InFolder {
  protected:
    Engines() { write("a.toml", kMarkedSlope); }

    static std::string command(std::string_view format, std::string_view more = "") {
        return fmt::format("drumlin export a.toml -o out --format {} {}", format, more);
    }
    static std::vector<double> fact(const std::string& pointer) {
        return rows_of(read_json("out/manifest.json", pointer)).at(0);
    }
    static std::vector<Instance> trees_on(double width, double depth) {
        return world_of(kMarkedSlope).scatter({kLopsidedWest, kLopsidedNorth, width, depth}).value();
    }
    /// Expects a row for each of `trees`, in any order.
    static void expect_rows(const std::string& name, const std::vector<Instance>& trees, double tolerance,
                            const std::function<std::vector<double>(const Instance&)>& row_of) {
        const auto rows = rows_of(read(name));
        ASSERT_GT(trees.size(), 5);
        ASSERT_EQ(rows.size(), trees.size());
        for (const Instance& tree : trees)
            EXPECT_THAT(rows, testing::Contains(Pointwise(DoubleNear(tolerance), row_of(tree))));
    }
    /// Those of an OBJ file.
    std::vector<std::vector<double>> vertices_of(const std::string& name) const {
        return rows_of(succeed("grep '^v ' " + name));
    }
};

TEST(FileNames, AreSafeAndDistinct) {
    EXPECT_THAT(exporting::file_names(
                    {"oak", "Oak", "oak_2", "../..", "", "a b/c", "CON", "-rf", "雪", "x.", std::string(99, 'y')}),
                ElementsAre("oak", "Oak_2", "oak_2_2", "unnamed", "unnamed_2", "a_b_c", "CON_2", "rf", "unnamed_3", "x",
                            std::string(48, 'y')));
}

TEST_F(Engines, UnityTilesStartFromTheSouthAndShareTheirEdges) {
    succeed(command("unity", "--tile 33"));
    EXPECT_THAT(fact("/size"), ElementsAre(129, 65));
    const std::vector<float> heights = samples_of(kMarkedSlope, lopsided_grid(129, 65));
    const double base = fact("/unity/position")[1];
    const double tall = fact("/unity/size")[1];
    std::map<int, int> seen;
    for (int tile = 0; tile < 8; ++tile) {
        const std::vector<int> words = words_of(read(fmt::format("out/height_{}_{}.raw", tile % 4, tile / 4)));
        ASSERT_EQ(words.size(), 33 * 33);
        for (int i = 0; i < 33 * 33; ++i) {
            const int sample = (64 - tile / 4 * 32 - i / 33) * 129 + tile % 4 * 32 + i % 33;
            ASSERT_NEAR(base + words[i] / 65536.0 * tall, heights[sample], 0.51 * tall / 65536);
            ASSERT_EQ(seen.try_emplace(sample, words[i]).first->second, words[i]);
        }
    }
    expect_rows("out/trees_1_0.csv", world_of(kMarkedSlope).scatter({1e12 + 32, -268, 32, 32}).value(), 1e-3,
                [&](const Instance& tree) {
                    return std::vector<double>{1.0 * tree.rule,      (tree.x - 1e12 - 32) / 32, (tree.y - base) / tall,
                                               (-236 - tree.z) / 32, tree.turn / 57.29578,      tree.size};
                });
}

TEST_F(Engines, UnitySplatsSumToOneAndMeetAtEdges) {
    succeed(command("unity"));
    const std::array<Png, 2> west{read_png("out/splat0_0_0.png"), read_png("out/splat1_0_0.png")};
    const Png east = read_png("out/splat0_1_0.png");
    const std::vector<float> weights = lopsided_weights(lopsided_grid(64, 64, 64.0 / 63));
    for (std::size_t i = 0; i < std::size_t{64} * 64; ++i) {
        int sum = 0;
        for (std::size_t layer = 0; layer < 8; ++layer) {
            const int byte = west.at(layer / 4).bytes.at(4 * i + layer % 4);
            ASSERT_NEAR(byte, layer < 5 ? 255 * weights[layer * 4096 + i] : 0, layer < 5 ? 1.01 : 0);
            if (i % 64 == 63 && layer < 4) {
                ASSERT_EQ(byte, east.bytes.at(4 * (i - 63) + layer));
            }
            sum += byte;
        }
        ASSERT_EQ(sum, 255);
    }
}

TEST_F(Engines, UnrealsNumbersPutEverySampleInItsPlace) {
    const std::string told = shell(command("unreal", "--origin 1e12,-300 --size 253,127 --step 0.5")).err;
    EXPECT_THAT(told, HasSubstr("Scale                   50.000000, 50.000000, "));
    EXPECT_THAT(told, HasSubstr("Number of Components    4 x 2"));
    EXPECT_THAT(told, testing::EndsWith(read("out/how-to-import.txt")));
    const std::vector<double> scale = fact("/unreal/scale");
    const std::vector<double> actor = fact("/unreal/actor_location");
    EXPECT_THAT(actor, ElementsAre(-6300, -3150, fact("/unreal/location")[2]));

    const Grid grid = lopsided_grid(253, 127, 0.5);
    const std::vector<float> heights = samples_of(kMarkedSlope, grid);
    const std::vector<float> weights = lopsided_weights(grid);
    const Png png = read_png("out/heightmap.png");
    for (std::size_t i = 0; i < heights.size(); ++i)
        ASSERT_NEAR(actor[2] + (png.grey(i) - 32768) * scale[2] / 128, 100.0 * heights[i], 0.51 * scale[2] / 128);
    std::vector<int> sums(heights.size());
    const float* weight = weights.data();
    for (const std::string id : {"grass", "Grass_2", "a_System_IO_File_Delete_x", "nul_2", "unnamed"}) {
        const Png map = read_png("out/weight_" + id + ".png");
        ASSERT_EQ(map.bytes.size(), sums.size());
        for (std::size_t i = 0; i < sums.size(); sums[i] += map.bytes[i], ++i)
            ASSERT_NEAR(map.bytes[i], 255 * *weight++, 1.01);
    }
    EXPECT_THAT(sums, testing::Each(255));
    expect_rows("out/trees.csv", trees_on(126, 63), 0.06, [](const Instance& tree) {
        return std::vector<double>{
            1.0 * tree.rule, 100 * (tree.x - 1e12 - 63), 100 * (tree.z + 268.5), 100 * tree.y, tree.turn, tree.size};
    });
    EXPECT_THAT(fact("/props/0/position"), Pointwise(DoubleNear(0.01), {3700.0, -2150.0, 2062.5}));
}

TEST_F(Engines, Terrain3dControlHoldsTheTwoHeaviestLayers) {
    succeed(command("terrain3d", "--tile 64"));
    EXPECT_THAT(fact("/terrain3d/import_position"), ElementsAre(-64, 0));
    const Grid grid = lopsided_grid(128, 64);
    EXPECT_EQ(read_exr("out/height.exr", 128), samples_of(kMarkedSlope, grid));
    const std::vector<float> weights = lopsided_weights(grid);
    const std::vector<float> control = read_exr("out/control.exr", 128);
    std::vector<Color> colors(control.size());
    ASSERT_TRUE(world_of(kMarkedSlope).surface(grid, {.color = colors}));
    const Png png = read_png("out/color.png");
    for (std::size_t i = 0; i < control.size(); ++i) {
        std::array<std::uint32_t, 5> order{0, 1, 2, 3, 4};
        const auto weight = [&](std::uint32_t layer) { return weights[layer * control.size() + i]; };
        std::ranges::stable_sort(order, std::greater(), weight);
        const auto bits = std::bit_cast<std::uint32_t>(control[i]);
        const std::uint32_t blend = bits >> 14U & 255U;
        ASSERT_EQ(bits, order[0] << 27U | order[blend > 0 ? 1 : 0] << 22U | blend << 14U);
        ASSERT_NEAR(blend, 255 * weight(order[1]) / (weight(order[0]) + weight(order[1])), 0.51);
        ASSERT_THAT(std::span(&png.bytes.at(4 * i), 4),
                    ElementsAre(colors[i].red, colors[i].green, colors[i].blue, 128));
    }
    expect_rows("out/trees.txt", trees_on(127, 63), 0.006, [](const Instance& tree) {
        return std::vector<double>{1.0 * tree.rule, tree.x - 1e12 - 64, tree.y, tree.z + 300, -tree.turn, tree.size};
    });
}

TEST_F(Engines, DefaultSizesSuitTheBounds) {
    const auto expect_size = [&](std::string_view format, int width, int depth, const std::string& size,
                                 double step = 1) {
        const ExportFormat about = choose_format(format, {}).value();
        const Region::Size legal =
            legal_size(about, {static_cast<std::int64_t>(width / step), static_cast<std::int64_t>(depth / step)});
        EXPECT_EQ(fmt::format("{},{}", legal.width, legal.depth), size) << format;
    };
    expect_size("unity", 4096, 4096, "4097,4097");
    expect_size("unity", 3000, 200, "3073,257");
    expect_size("unreal", 4096, 4096, "4033,4033");
    expect_size("unreal", 8192, 8192, "8129,8129");
    expect_size("unreal", 993, 993, "993,993");
    expect_size("terrain3d", 4000, 3000, "4096,3072");
    expect_size("png", 17, 5, "17,5");
    for (const auto& [format, size] :
         {std::pair{"unity", "[129,65]"}, {"unreal", "[127,64]"}, {"terrain3d", "[256,256]"}}) {
        succeed("rm -rf out; " + command(format));
        EXPECT_EQ(read_json("out/manifest.json", "/size"), size);
    }
    write("a.toml", kRamp + "[world]\nbounds = { origin = [0, 0], size = [20000, 100] }\n");
    succeed("rm -rf out; " + command("unreal"));
    EXPECT_THAT(fact("/step"), ElementsAre(2));
    expect_refusal(command("unreal", "--step 1"), 1, "use a larger --step");
}

TEST_F(Engines, AnIllegalSizeGetsTheNearestLegalOnes) {
    for (const auto& [options, message] :
         {std::pair{"unity --size 1000", "Unity cannot take a size of 1000: the nearest legal sizes are 513 and 1025"},
          {"unity --size 4096", "are 3073 and 4097"},
          {"unity --size 1", "the nearest legal size is 33"},
          {"unity --size 300,100 --tile 65", "are 257,65 and 321,129"},
          {"unity --tile 512", "are 257 and 513"},
          {"unreal --size 1000", "are 993 and 1009"},
          {"unreal --size 4097", "are 4081 and 4319"},
          {"unreal --size 99999", "the nearest legal size is 16321"},
          {"terrain3d --size 4097", "are 4096 and 4352"},
          {"terrain3d --tile 100", "are 64 and 128"},
          {"terrain3d --size 64 --step 0.1", "0.25 to 100 m apart"}}) {
        expect_refusal(command(options), 1, message);
    }
}

TEST_F(Engines, WaterIsTheSeaAndWhatStandsAboveIt) {
    succeed(command("terrain3d", "--origin 1e12,-300 --size 128"));
    EXPECT_THAT(vertices_of("out/models/water.obj"), ElementsAre(ElementsAre(0, 0, 0), ElementsAre(0, 0, 127),
                                                                 ElementsAre(127, 0, 127), ElementsAre(127, 0, 0)));

    // A round pond that lies across four patches.
    write("a.toml", with_height("length(x, z)") + "water_level = '20.5'\n");
    succeed(command("terrain3d", "--origin -256,-256 --size 512"));
    const auto vertices = vertices_of("out/models/water.obj");
    double area = 0;
    for (const auto& face : rows_of(succeed("grep '^f ' out/models/water.obj | sed 's|/1/1||g'"))) {
        const auto& north_west = vertices.at(static_cast<std::size_t>(face[0]) - 1);
        const auto& south_east = vertices.at(static_cast<std::size_t>(face[2]) - 1);
        EXPECT_EQ(north_west[1], 20.5);
        area += (south_east[0] - north_west[0]) * (south_east[2] - north_west[2]);
    }
    EXPECT_GT(area, 3.1416 * 20.5 * 20.5);
    EXPECT_LT(area, 3.1416 * 22 * 22);
    EXPECT_LT(vertices.size(), 400);

    write("a.toml", kRamp);
    succeed(command("terrain3d", "--size 64"));
    EXPECT_EQ(read_json("out/manifest.json", "/water"), R"("")");
    EXPECT_FALSE(std::filesystem::exists("out/models"));
}

TEST_F(Engines, WhatStandsInCavesIsLeftOut) {
    write("a.toml", with_height("10") +
                        "solid = 'y < height and abs(y) > 3'\n[[scatter]]\nname = 'moss'\nblock = 'flower'\n"
                        "surfaces = 'all'\nwhen = 'abs(y) < 20'\nspacing = 8\n");
    succeed(command("terrain3d", "--size 64"));
    const auto rows = rows_of(read("out/trees.txt"));
    EXPECT_LT(rows.size(),
              rows_of(succeed("drumlin export a.toml -o - --format points --size 63 --origin -32,-32")).size());
    ASSERT_GT(rows.size(), 10);
    for (const auto& row : rows) EXPECT_NEAR(row[2], 10, 1);
}

TEST_F(Engines, NamesStayTextAndFilesStayInTheFolder) {
    for (const std::string_view format : kEngines) {
        succeed("rm -rf out; " + command(format));
        for (const auto& [name, bytes] : snapshot()) {
            EXPECT_THAT(name, testing::MatchesRegex(
                                  R"(\./(a\.toml|out(/(Editor|layers|models))?(/[A-Za-z0-9][A-Za-z0-9_.-]*)?))"));
            if (name == "./a.toml" || name == "./out/manifest.json") continue;
            for (const char* part : {"System.IO.File.Delete", "=1+1", "/tmp", "<b>\""})
                EXPECT_THAT(bytes, testing::Not(HasSubstr(part))) << name;
        }
        EXPECT_EQ(read_json("out/manifest.json", "/layers/2/name"),
                  R"json("a\"); System.IO.File.Delete(\"x\"); // \\")json");
        EXPECT_EQ(read_json("out/manifest.json", "/trees/0"),
                  R"({"id":"1_1_marker","models":[],"name":"=1+1, marker"})");
    }
}

TEST_F(Engines, BytesDependOnNeitherThreadsNorInstructionSet) {
    write("a.toml", kWoods);
    for (const std::string options :
         {"unity --size 513,257 --tile 129", "unreal --size 505,379", "terrain3d --size 512,320"}) {
        succeed("rm -rf out; " + command(options, "--threads 1"));
        const auto expected = snapshot();
        for (const Simd simd : available_simd()) {
            succeed(fmt::format("rm -r out; DRUMLIN_SIMD={} {}", name_of(simd), command(options)));
            EXPECT_TRUE(snapshot() == expected) << options << " on " << name_of(simd);
        }
    }
}

TEST_F(Engines, UnityExportsThatDifferAtAllHaveTheirOwnNamespaces) {
    EXPECT_EQ(succeed("for more in a b a/ 'a --tile 33' 'a --range -200,400'; do "
                      "drumlin export a.toml --format unity --size 65 -o $more && "
                      "grep -h ^namespace ${more%% *}/Editor/*.cs; done | sort -u | wc -l"),
              "4\n");
}

using Folders = Engines;

TEST_F(Folders, ExportingAgainLeavesNoStaleTilesAndKeepsOthersFiles) {
    succeed(command("unity", "--seed 2"));
    auto expected = snapshot();
    succeed("rm -r out; " + command("unity", "--tile 33"));
    for (const std::string name : {"./out/height_0_0.raw.meta", "./out/models/mine.obj", "./out/height_3_1.raw"})
        write(name, expected[name] = "mine");
    succeed(command("unity", "--seed 2"));
    EXPECT_TRUE(snapshot() == expected);
}

TEST_F(Folders, NothingOfTheUsersIsReplaced) {
    succeed("mkdir out; echo mine >out/trees.csv");
    expect_refusal(command("unreal"), 1, "'out/trees.csv': it is already there");
    succeed("rm out/trees.csv; echo {} >out/manifest.json");
    expect_refusal(command("unreal"), 1, "not from an earlier unreal export");
    succeed("rm out/manifest.json; " + command("unreal"));
    expect_refusal(command("unity"), 1, "not from an earlier unity export");
    expect_refusal("drumlin export a.toml --format unity -o a.toml", 1, "is not a folder");
    expect_refusal("drumlin export a.toml --format unity -o -", 1, "is not a folder");

    write("b.toml", with_height("image('out/heightmap.png', origin = [0, 0], size = [64, 64], range = [0, 9])"));
    expect_refusal("drumlin export b.toml --format unreal -o out --size 64", 1, "an input of this export");
    write("out/weight_grass.png", "repainted");
    expect_refusal(command("unreal"), 1, "it has been changed since it was exported");
}

TEST_F(Folders, AManifestCannotHaveOtherFilesRemoved) {
    succeed(command("unreal") +
            R"( && cp out/trees.csv mine.csv && sed -i 's|"trees.csv"|"../mine.csv"|' out/manifest.json)");
    succeed(command("unreal"));
    EXPECT_EQ(read("mine.csv"), read("out/trees.csv"));
}

TEST_F(Folders, FailingOrCancellingChangesNothing) {
    for (const std::string_view format : kEngines) {
        for (const bool has_older : {false, true}) {
            succeed(has_older ? command(format, "--seed 5") : "rm -rf out");
            const auto before = snapshot();
            for (const double stop : {0.1, 0.8}) {
                const ExportOptions options{.format = std::string(format),
                                            .progress = [&](double done) { return done < stop; }};
                EXPECT_EQ(export_file(world_of(kMarkedSlope), "out", options).error().message,
                          "the export was cancelled");
                EXPECT_TRUE(snapshot() == before);
            }
            expect_refusal("ulimit -f 30; " + command(format), 1, "cannot write 'out/");
        }
    }
}

TEST_F(Folders, TheNextExportClearsAwayWhatAKilledOneLeft) {
    write("slow.toml", with_height("cellular3(x, perlin(period = 9), z, period = 9, octaves = 12)"));
    succeed(command("unreal"));
    const auto before = snapshot();
    const Outcome second = shell(
        "drumlin export slow.toml -o out --format unreal --size 16321 --threads 1 &\n"
        "while kill -0 $! && ! ls out/.drumlin-*/*.py; do sleep 0.01; done\n" +
        command("unreal") + "; kill -9 $!; wait");
    EXPECT_THAT(second.err, HasSubstr("another export is writing"));
    succeed(command("unreal"));
    EXPECT_TRUE(snapshot() == before);
}

}  // namespace
}  // namespace drumlin::test
