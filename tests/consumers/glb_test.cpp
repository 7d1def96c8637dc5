#include <fmt/core.h>

#include <cmath>
#include <drumlin/model.hpp>
#include <sstream>

#include "cli/harness.hpp"

namespace drumlin::test {
namespace {

/// 200 m by 120, with a sea, a lake, and a red mesa in its north-east corner.
const std::string kLopsidedScene = R"toml([fields]
mark = "x > 1170 and z < -380"
height = "if(mark, 60, (x - 1040) / 8 + (z + 400) / 20 + 2 * perlin(period = 30))"
water_level = "if(x > 1090 and x < 1110 and z > -330, 16, 0)"
[world]
sea_level = 0
bounds = { origin = [1000, -400], size = [200, 120] }
[[materials]]
name = "grass"
color = "#40a040"
[[materials]]
name = "mark"
color = "#e02020"
weight = "mark"
[[scatter]]
name = 'oak "}], \ <é>'
structure = "oak"
when = "x < 1150"
spacing = 15
[[scatter]]
name = "grass"
block = "tall_grass"
when = "x < 1150"
spacing = 9
[[scatter]]
name = "camp"
spacing = 50
[[props]]
name = "hen"
model = "chicken"
at = [1160, 100, -300]
height = 10
turn = 90
)toml";

/// What assimp writes as OBJ, where every node's transform has been applied.
struct AssimpObj {
    struct Corner {
        std::array<double, 3> at;
        std::array<double, 2> uv;
        std::array<double, 3> normal;
    };

    explicit AssimpObj(const std::string& text) {
        std::map<std::string, std::vector<std::array<double, 3>>> lists;
        std::string group;
        std::istringstream lines(text);
        for (std::string line, word; std::getline(lines, line);) {
            std::istringstream words(line);
            if (!(words >> word)) continue;
            if (word == "g" && words >> group) group.resize(std::min(group.find('-'), group.size()));
            if (word[0] == 'v') {
                auto& [x, y, z] = lists[word].emplace_back();
                words >> x >> y >> z;
            }
            for (std::string corner; word == "f" && words >> corner;) {
                const std::size_t slash = corner.find('/');
                const auto uv = corner[slash + 1] == '/' ? std::array<double, 3>{}
                                                         : lists["vt"].at(std::stoul(corner.substr(slash + 1)) - 1);
                groups[group].push_back({lists["v"].at(std::stoul(corner) - 1),
                                         {uv[0], uv[1]},
                                         lists["vn"].at(std::stoul(corner.substr(corner.rfind('/') + 1)) - 1)});
            }
        }
    }

    /// Three to a triangle, by the first word of the mesh's name.
    std::map<std::string, std::vector<Corner>> groups;
};

class GlbConsumers : public InFolder {
  protected:
    GlbConsumers() { write("map.toml", kLopsidedScene); }

    AssimpObj through_assimp(const std::string& flags) {
        succeed("drumlin export map.toml -o map.glb " + flags + " && assimp export map.glb map.obj");
        return AssimpObj(read("map.obj"));
    }

    /// Turned to the west, its beak leads.
    static void expect_hen(const AssimpObj& obj) {
        const auto& hen = obj.groups.at("chicken");
        const auto top = std::ranges::max(hen, {}, [](const auto& corner) { return corner.at[1]; }).at;
        const Prop prop = world_of(kLopsidedScene).props().value().at(0);
        EXPECT_NEAR(top[1], 100 + prop.scale * prop.model->bounds.y.high, 1e-3);
        EXPECT_THAT(top[0], testing::AllOf(testing::Gt(54), testing::Lt(60)));
        EXPECT_NEAR(top[2], 40, 1);
    }
};

TEST_F(GlbConsumers, KhronosFindsNothingWrong) {
    write("check.js", R"(
        const bytes = new Uint8Array(require('fs').readFileSync('map.glb'));
        require('gltf-validator').validateBytes(bytes, {ignoredIssues: ['UNUSED_OBJECT', 'NODE_EMPTY']}).then(report => {
            console.log(report.issues.numErrors, report.issues.numWarnings, JSON.stringify(report.issues.messages));
        });)");
    for (const char* flags : {"", "--triangles 300", "--max-error 0", "--step 7 --instances 0", "--gpu-instancing",
                              "--form voxel", "--form voxel --triangles 5000", "--origin 1e12,-1e12 --size 2"}) {
        succeed(fmt::format("drumlin export map.toml -o map.glb {}", flags));
        EXPECT_THAT(succeed("NODE_PATH='" DRUMLIN_NODE_MODULES "' node check.js"), testing::StartsWith("0 0 "))
            << flags;
    }
}

TEST_F(GlbConsumers, AssimpAgreesOnTheMeshAndItsTexture) {
    const AssimpObj obj = through_assimp("--max-error 0.2");
    succeed("assimp extract map.glb");
    const Png texture = read_png("map_img0.png");
    const Field height = world_of(kLopsidedScene).field("height").value();
    const auto& ground = obj.groups.at("terrain");
    int red_corners = 0;
    for (const auto& [at, uv, normal] : ground) {
        ASSERT_NEAR(at[1], height.at(at[0] + 1100, at[2] - 340).value(), 1e-4);
        ASSERT_GT(normal[1], 0);
        if (std::abs(at[0]) < 100 || std::abs(at[2]) < 60) continue;
        // An OBJ's v runs upwards.
        const auto column = std::size_t(uv[0] * (texture.width - 1));
        const auto row = std::size_t((1 - uv[1]) * (texture.height - 1));
        const bool is_red = texture.bytes.at((row * texture.width + column) * texture.channels) > 180;
        EXPECT_EQ(is_red, at[0] > 0 && at[2] < 0);
        red_corners += is_red ? 1 : 0;
    }
    EXPECT_GT(red_corners, 0);
    EXPECT_EQ(std::to_string((ground.size() + obj.groups.at("water").size()) / 3),
              read_json("map.glb.json", "/triangles"));
    EXPECT_EQ(read_json("map.glb.json", "/centre"), "[1100,0,-340]");
    EXPECT_EQ(std::ranges::max(obj.groups.at("water"), {}, [](const auto& corner) { return corner.at[1]; }).at[1], 16);
    EXPECT_TRUE(obj.groups.contains("oak"));
    expect_hen(obj);
}

TEST_F(GlbConsumers, AssimpAgreesOnTheBlocks) {
    const AssimpObj obj = through_assimp("--form voxel");
    const World world = world_of(kLopsidedScene);
    const auto& ground = obj.groups.at("terrain");
    int on_mesa = 0;
    for (std::size_t i = 0; i < ground.size(); i += 3) {
        const std::array<double, 3>& normal = ground[i].normal;
        if (normal[1] != 1) continue;
        const auto middle = [&](int axis) {
            return std::int64_t(std::floor((ground[i].at[axis] + ground[i + 1].at[axis] + ground[i + 2].at[axis]) / 3));
        };
        if (middle(1) == 60) {
            ASSERT_TRUE(middle(0) > 70 && middle(2) < -40);
            ++on_mesa;
        }
        if (i % 20 != 0) continue;
        std::array<BlockId, 2> pair{};
        ASSERT_TRUE(world.blocks({{middle(0) + 1100, middle(1) - 1, middle(2) - 340}, {1, 2, 1}}, pair));
        ASSERT_TRUE(world.block_types()[pair[0]].solid && world.block_types()[pair[1]].see_through);
    }
    EXPECT_GT(on_mesa, 0);
    EXPECT_TRUE(obj.groups.contains("water"));
    expect_hen(obj);
}

}  // namespace
}  // namespace drumlin::test
