#include <fmt/core.h>

#include <drumlin/export.hpp>
#include <drumlin/files.hpp>
#include <drumlin/save.hpp>

#include "cli/harness.hpp"
#include "support/results.hpp"

namespace drumlin::test {
namespace {

/// The parameter is the locale. Folders and files have letters of two, three and four bytes.
class Utf8Paths : public InFolder, public testing::WithParamInterface<const char*> {
  protected:
    Utf8Paths() {
        std::filesystem::create_directories("Größe 地形/🏔");
        write("Größe 地形/база.toml", with_height("image('🏔/høyde.png', range = [0, 9])"));
        write("Größe 地形/île.toml",
              "extends = 'база.toml'\n[[scatter]]\nname = 'hut'\nstructure = '🏔/小屋.vox'\n");
        write("flat.toml", with_height("2"));
        run("export starter -o 'Größe 地形/🏔/høyde.png' --size 40");
        run("export flat.toml -o 'Größe 地形/🏔/小屋.vox' --size 2 --y 0,2");
    }

    [[nodiscard]] std::string line(const std::string& arguments) const {
        return fmt::format("LC_ALL={} drumlin {}", GetParam(), arguments);
    }
    std::string run(const std::string& arguments) const { return succeed(line(arguments) + " 2>&1"); }
};

TEST_P(Utf8Paths, RecipesImportsAndPointsAreRead) {
    write("Größe 地形/точки.csv", "3,4\n");
    const float height =
        checked(World::create(checked(open_recipe("Größe 地形/île.toml"))).value().field("height")->at(3, 4));
    EXPECT_EQ(run("sample 'Größe 地形/île.toml' 'Größe 地形/точки.csv'"), fmt::format("3,4,{}\n", height));
    EXPECT_THAT(run("new 'Größe 地形/ny ø' --from 'Größe 地形/île.toml'"), HasSubstr("wrote Größe 地形/ny ø.toml"));
    run("check 'Größe 地形/ny ø.toml'");
    expect_refusal(line("check 'Größe 地形/无.toml'"), 1, "'Größe 地形/无.toml'");
    expect_refusal(line("export 'Größe 地形/île.toml' -o 'Größe 地形/🏔/høyde.png'"), 1,
                   "an input of this export");
}

TEST_P(Utf8Paths, EveryFormatIsWrittenAndThenReplaced) {
    for (const ExportFormat& format : export_formats()) {
        if (format.name == "rivers") continue;  // It needs erode(), and is written as `points` is.
        const std::string path =
            fmt::format("Größe 地形/出 {}{}", format.name, format.is_folder ? "" : format.extension);
        const std::int64_t side = legal_size(format, {33, 33}).width;
        const std::string arguments =
            fmt::format("export 'Größe 地形/île.toml' -o '{}' --format {} --size {}", path, format.name, side);
        run(arguments);
        EXPECT_THAT(run(arguments), HasSubstr(path));
        EXPECT_THAT(read(path + (format.is_folder ? "/manifest.json" : ".json")), HasSubstr("Größe 地形/île.toml"));
    }
    EXPECT_THAT(read("Größe 地形/出 tmx.tmx"), HasSubstr("source=\"出 tmx-tiles.tsx\""));
    const std::string bake = "export 'Größe 地形/île.toml' -o 'Größe 地形/плитки' --format png --size 33 --tile 17";
    run(bake);
    EXPECT_THAT(run(bake), HasSubstr("kept 4"));
}

TEST_P(Utf8Paths, ASaveIsWrittenReadAndUnpacked) {
    {
        const World world = checked(World::create(checked(open_recipe("Größe 地形/île.toml"))));
        Save save = checked(Save::start(world, "данные"));
        checked(save.voxels().set({0, 50, 0}, kWater));
        checked(save.flush());
        EXPECT_EQ(save.status().file.parent_path(), "данные");
        checked(save.save_as("Größe 地形/🏔/世界?.drumlin"));
    }
    const std::string block =
        run("export 'Größe 地形/🏔/世界?.drumlin' --format blocks --origin 0,0 --size 1 --y 50,51 -o 块.npy");
    EXPECT_TRUE(read("块.npy").ends_with(std::string_view("\1\0", 2))) << block;
    run("new копия --from 'Größe 地形/🏔/世界?.drumlin'");
    EXPECT_TRUE(read("копия/🏔/小屋.vox") == read("Größe 地形/🏔/小屋.vox"));
}

INSTANTIATE_TEST_SUITE_P(In, Utf8Paths, testing::Values("C", "C.UTF-8"));

}  // namespace
}  // namespace drumlin::test
