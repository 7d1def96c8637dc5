#include <fmt/format.h>

#include <cmath>
#include <drumlin/export.hpp>
#include <drumlin/image.hpp>
#include <drumlin/model.hpp>

#include "imports/folder.hpp"
#include "structure/modelling.hpp"
#include "support/text.hpp"
#include "support/vox_files.hpp"

namespace drumlin::test {
namespace {

using ::testing::HasSubstr;
using Triple = std::array<float, 3>;

const std::string kFlat = "[fields]\nheight = '10 + x / 100'\n";

class Models : public WithFiles {
  protected:
    Models() {
        // Red in the top left.
        checked(save_png(path("skin.png"), {}, [] {
            Image image{32, 16, std::vector<Color>(std::size_t{32} * 16, {0, 0, 200})};
            image.pixels[0] = {255, 0, 0};
            return image;
        }));
        put("shape.bin",
            bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 1}) + bytes_of<std::uint16_t>({0, 1, 2, 0}));
    }

    static std::string prop(const std::string& file) {
        return kFlat + "[[props]]\nname = 'p'\nat = [0, 0]\nmodel = '" + file + "'\n";
    }
    [[nodiscard]] Model model(const std::string& file) const {
        return *checked(checked(open(prop(file))).props()).at(0).model;
    }

    /// One textured triangle, under a parent that moves it and a node that mirrors it.
    static std::string gltf(const std::string& buffer = R"("uri": "shape.bin", )") {
        return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
            "nodes": [{"translation": [5, 0, 0], "children": [1]}, {"scale": [-3, 1, 1], "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.2159, 0, 1], "baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}], "images": [{"uri": "skin.png"}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
                {"bufferView": 0, "byteOffset": 60, "componentType": 5123, "count": 3, "type": "SCALAR"}],
            "bufferViews": [{"buffer": 0, "byteLength": 68}], "buffers": [{)" +
               buffer + R"("byteLength": 68}]})";
    }
    [[nodiscard]] std::string glb() const {
        std::string json = gltf("");
        json.resize((json.size() + 3) / 4 * 4, ' ');
        const auto size = static_cast<std::uint32_t>(json.size());
        return "glTF" + bytes_of<std::uint32_t>({2, 28 + size + 68, size}) + "JSON" + json +
               bytes_of<std::uint32_t>({68, 0x4e4942}) + get("shape.bin");
    }
};

/// Whether every triangle runs counter-clockwise about its corners' normals.
bool faces_outwards(const Model& model) {
    for (std::size_t i = 0; i < model.indices.size(); i += 3) {
        const Model::Vertex& a = model.vertices[model.indices[i]];
        const auto edge = [&](std::size_t to, int axis) {
            return model.vertices[model.indices[i + to]].position[axis % 3] - a.position[axis % 3];
        };
        float along = 0;
        for (int k = 0; k < 3; ++k)
            along += a.normal[k] * (edge(1, k + 1) * edge(2, k + 2) - edge(1, k + 2) * edge(2, k + 1));
        if (along <= 0) return false;
    }
    return true;
}

TEST_F(Models, AnObjLoadsAsWindowsSavesIt) {
    put("my sign.mtl",
        "\xEF\xBB\xBFnewmtl paint\r\nKd 1 0.2159 0\r\nnewmtl skin\r\nKd 0.8 0.8 0.8\r\nmap_Kd C:\\Art\\skin.png\r\n");
    put("Sign.OBJ",
        "\xEF\xBB\xBFmtllib my sign.mtl\r\nv 0 0 0\r\nv 2 0 0\r\nv 2 3 0\r\nv 0 3 0\r\nvt 0 1\r\nusemtl paint\r\n"
        "f 1 2 3 4\r\nusemtl skin\r\nf -1/1 -2/1 -3/1");
    const Model sign = model("Sign.OBJ");
    ASSERT_EQ(sign.parts.size(), 2U);
    EXPECT_EQ(sign.parts[0].count, 6U);
    EXPECT_EQ(sign.vertices.size(), 7U);
    EXPECT_EQ(sign.vertices.front().color, (Color{255, 128, 0}));
    EXPECT_EQ(sign.vertices.front().normal, (Triple{0, 0, 1}));
    EXPECT_EQ(sign.vertices.back().color, (Color{255, 255, 255}));
    EXPECT_EQ(sign.vertices.back().uv, (std::array<float, 2>{0, 0}));
    EXPECT_EQ(sign.parts[1].texture->texels[0].color, (Color{255, 0, 0}));
    EXPECT_EQ(sign.bounds.y.high, 3);
}

TEST_F(Models, AnObjLoadsAsOtherExportersSaveIt) {
    put("a.mtl", "newmtl dark\nKd 0 0 0\nnewmtl dark_red\nKd 0 0 0\n");
    put("b b.mtl", "newmtl dark red \nKd 1 0,2159 0\n");
    put("a.obj",
        "# C:\\Art\\\nmtllib\ta.mtl b b.mtl\nv 0 0 0\nv 1,5 0 0\nv 0 \\\r\n2 0\nusemtl  dark red\nf 1 2 \\\n 3\n"
        "usemtl (null)\n");
    const Model shape = model("a.obj");
    EXPECT_EQ(shape.vertices.at(0).color, (Color{255, 128, 0}));
    EXPECT_EQ(shape.bounds.x.high, 1.5);
    EXPECT_EQ(shape.bounds.y.high, 2);

    put("a.obj", "v 0 0 0 200 30 1\nv 1 0 0 200 30 1\nv 0 1 0 200 30 1\nusemtl any\nf 1 2 3\n");
    EXPECT_EQ(model("a.obj").vertices.at(0).color, (Color{200, 30, 1}));
}

TEST_F(Models, AGltfNeedsOnlyItsColoursAndMayHaveAPlusInAName) {
    put("my a+b.bin", get("shape.bin"));
    std::string text = gltf(R"("uri" : "my%20a+b.bin", )");
    put("a.gltf", text.insert(text.find(R"(png"})") + 5, R"(, {"uri": "normals.png"})"));
    EXPECT_EQ(model("a.gltf").bounds.x.high, 5);
    put("s+n.png", get("skin.png"));
    std::string binary = glb();
    put("a.glb", binary.replace(binary.find("skin.png\""), 9, "s+n.png\" "));
    EXPECT_EQ(model("a.glb").parts.at(0).texture->width, 32);
}

TEST_F(Models, AGltfIsFlattenedWithItsFacesTheRightWayRound) {
    put("a.gltf", "\xEF\xBB\xBF" + gltf());
    put("a.glb", glb());
    for (const std::string name : {"a.gltf", "a.glb"}) {
        const Model shape = model(name);
        EXPECT_EQ(shape.bounds.x.low, 2);
        EXPECT_EQ(shape.bounds.x.high, 5);
        EXPECT_EQ(shape.vertices.at(0).normal, (Triple{0, 0, 1}));
        EXPECT_EQ(shape.vertices.at(0).color, (Color{255, 128, 0}));
        EXPECT_EQ(shape.parts.at(0).texture->width, 32);
        EXPECT_TRUE(faces_outwards(shape));
    }
}

TEST_F(Models, BrokenFilesAreRefusedWithTheirCause) {
    const auto changed = [](const std::string& from, const std::string& to) { return replaced(gltf(), from, to); };
    put("a.mtl", "newmtl red\n");
    const std::string deep = R"("extras": )" + std::string(20'000, '[') + std::string(20'000, ']') + R"(, "scenes")";
    for (const auto& [name, text, message] : std::vector<std::array<std::string, 3>>{
             {"a.obj", "mtllib a.mtl\nusemtl red one\n", "uses the material 'red one'"},
             {"a.obj", "v 1,2,3\n", "commas"},
             {"a.gltf", changed(R"("scenes")", deep), "is nested more than 100 deep"},
             {"a.gltf", changed("shape.bin", "gone.bin"), "gone.bin"},
             {"a.obj", "v 0 0 0\n", "has no triangles"},
             {"a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n", "a corner that it does not define"},
             {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2 3 9\n", "a corner that it does not define"},
             {"a.obj", "mtllib gone.mtl\n", "gone.mtl"},
             {"a.fbx", "", "export it as .glb"},
             {"a.gltf", changed(R"("mesh": 0)", R"("children": [0])"), "two parents"},
             {"a.gltf", changed(R"("mesh": 0)", R"("mesh": 7)"), "something that it lacks"},
             {"a.gltf", changed(R"("count": 3)", R"("count": 4000000000)"), "runs past its view"},
             {"a.gltf", changed(R"("count": 3)", R"("count": 2)"), "index is out of range"},
             {"a.gltf", changed("skin.png", "gone.png"), "gone.png"},
             {"a.gltf", changed(R"("scenes")", R"("extensionsRequired": ["KHR_draco_mesh_compression"], "scenes")"),
              "KHR_draco"}}) {
        put(name, text);
        EXPECT_THAT(refusal(prop(name)), HasSubstr(message)) << text;
    }
    const std::string whole = glb();
    Random random(2);
    for (std::size_t size = 0; size < whole.size(); size += 5) {
        put("a.glb", whole.substr(0, size));
        EXPECT_THAT(refusal(prop("a.glb")), HasSubstr("a.glb' is")) << size;
    }
    for (std::uint64_t trial = 0; trial < trials(300); ++trial) {
        std::string damaged = whole;
        damaged[random.whole(0, std::ssize(whole) - 1)] = static_cast<char>(random.whole('0', '9'));
        put("a.glb", damaged);
        EXPECT_THAT(refusal(prop("a.glb")), ::testing::AnyOf("no error", HasSubstr("a.glb"))) << trial;
    }
}

TEST_F(Models, APropStandsOnTheGroundUnlessItIsGivenAHeight) {
    const World world = checked(open(kFlat + R"([params]
far = 300
[[props]]
name = "hen"
model = "chicken"
at = ["far", 5]
height = 20
face_player = true
[[props]]
name = "flier"
model = "chicken"
at = [1, 2, 3]
turn = 90)"));
    const std::vector<Prop> props = checked(world.props());
    ASSERT_EQ(props.size(), 2U);
    EXPECT_EQ(props[0].at.y, 13);
    EXPECT_TRUE(props[0].faces_player);
    EXPECT_DOUBLE_EQ(props[0].scale * (props[0].model->bounds.y.high - props[0].model->bounds.y.low), 20);
    EXPECT_EQ(props[1].at.y, 2);
    EXPECT_EQ(props[1].turn, 90);
    EXPECT_TRUE(faces_outwards(*props[0].model));
    EXPECT_THAT(refusal(prop("hen")), HasSubstr("no built-in model named 'hen'"));
    EXPECT_THAT(refusal(prop("chicken") + "scale = 2\nheight = 3"), HasSubstr("not both"));
}

TEST_F(Models, AScatteredModelGivesItsSizeAndColourAndNoBlocks) {
    put("a.gltf", gltf());
    const World world = checked(open(kFlat + "[[scatter]]\nname = 's'\nmodel = 'a.gltf'\nsize = [1, 2]"));
    const ScatterRule& rule = world.scatter_rules()[0];
    EXPECT_EQ(rule.radius, 5);
    EXPECT_EQ(rule.height, 2);
    EXPECT_EQ(rule.spacing, 30);
    EXPECT_EQ(rule.model->indices.size(), 3U);
    EXPECT_EQ(world.structure(checked(world.scatter({0, 0, 200, 200})).at(0)), nullptr);
}

TEST(ModelColour, LeavesOutWhatIsCutAway) {
    Model card{.name = "card",
               .vertices = {{.uv = {0, 0}}, {.uv = {1, 0}}, {.uv = {0, 1}}},
               .indices = {0, 1, 2},
               .parts = {},
               .bounds = {}};
    card.parts.push_back({0, 3, std::make_shared<const Bitmap>(Bitmap{2, 1, {{{255, 0, 255}, 0}, {{20, 90, 30}}}})});
    EXPECT_EQ(structure::mean_color(card), (Color{20, 90, 30}));
}

TEST_F(Models, AnAtlasMustHoldTheCellsThatBlocksName) {
    const std::string block = "[[blocks]]\nname = 'a'\ntexture = { top = 7, side = 'rock' }\n";
    const World world = checked(open(kFlat + "[world]\natlas = { file = 'skin.png', cell = 8 }\n" + block));
    EXPECT_EQ(world.view().atlas->cell, 8);
    EXPECT_EQ(world.block_types().back().texture.top, Texture(7U));
    EXPECT_THAT(refusal(kFlat + "[world]\natlas = 'skin.png'\n" + block), HasSubstr("only the cells 0 to 1"));
    EXPECT_THAT(refusal(kFlat + "[world]\natlas = { file = 'skin.png', cell = 5 }"), HasSubstr("32 by 16 pixels"));
    EXPECT_THAT(refusal(kFlat + block), HasSubstr("cell of an atlas, but there is none"));
}

/// A lopsided one: a foot of 3 by 2 in stone's colour, and a pink mast over its north-east corner.
std::string hut_vox() {
    std::vector<std::uint8_t> cubes;
    for (std::uint8_t y = 0; y < 2; ++y) {
        for (std::uint8_t x = 0; x < 3; ++x) cubes.insert(cubes.end(), {x, y, 0, 1});
    }
    cubes.insert(cubes.end(), {2, 1, 1, 2, 2, 1, 2, 2});
    std::vector<std::uint32_t> colors(256, 0xff8a8785);
    colors[1] = 0xffc080ff;
    return vox::vox_file(vox::model({9, 9, 9}, cubes) + vox::chunk("RGBA", bytes_of(colors)));
}

TEST_F(Models, AVoxFileIsPlantedWholeAndNeverMirrored) {
    put("hut.vox", hut_vox());
    const World world = checked(open("[fields]\nheight = '10'\n[[scatter]]\nname = 'hut'\nstructure = 'hut.vox'"));
    const std::vector<Instance> huts = checked(world.scatter({0, 0, 60, 60}));
    ASSERT_GT(huts.size(), 20U);
    for (const Instance& hut : huts) {
        const auto block = [&](BlockPos offset) {
            for (int turn = 0; turn < std::lround(hut.turn / 90); ++turn) offset = {-offset.z, offset.y, offset.x};
            BlockId id = 0;
            checked(
                world.blocks({{hut.anchor.x + offset.x, 10 + offset.y, hut.anchor.z + offset.z}, {1, 1, 1}}, {&id, 1}));
            return world.block_types()[id].name;
        };
        EXPECT_EQ(block({-1, 0, 1}), "stone");
        EXPECT_EQ(block({1, 2, 0}), "#ff80c0");
        EXPECT_EQ(block({-1, 1, 0}), "air");
        EXPECT_EQ(block({1, 1, 1}), "air");
    }
    EXPECT_EQ(world.scatter_rules()[0].model->bounds.y.high, 3);
    EXPECT_TRUE(faces_outwards(*world.scatter_rules()[0].model));
}

TEST_F(Models, APaletteChoosesAVoxFilesBlocks) {
    put("hut.vox", hut_vox());
    const std::string rule = kFlat + "[[scatter]]\nname = 'hut'\nstructure = ['hut.vox', 'hut.vox']\n";
    const World world = checked(open(rule + "palette = { 1 = 'planks', 2 = 'log' }\nsink = 1"));
    const Structure& hut = *world.structure({});
    EXPECT_EQ(hut.blocks.front(), checked(world.block_id("planks")));
    EXPECT_EQ(hut.blocks[hut.box.index_of({1, 1, 0})], checked(world.block_id("log")));
    EXPECT_EQ(hut.box.end().y, 2);
    EXPECT_EQ(world.scatter_rules()[0].model->vertices.back().color,
              world.block_types()[checked(world.block_id("log"))].color);
    EXPECT_EQ(world.scatter_rules()[0].variants, 2U);
    EXPECT_EQ(checked(open(rule + "palette = 'nearest'")).block_types().size(), world.block_types().size());
    EXPECT_THAT(refusal(rule + "palette = { 256 = 'log' }"), HasSubstr("from 1 to 255"));
    EXPECT_THAT(refusal(rule + "size = 2"), HasSubstr("a structure from a file has no 'size'"));
    EXPECT_THAT(refusal(kFlat + "[[scatter]]\nname = 'a'\nsink = 1"), HasSubstr("is for a structure from a .vox file"));
}

}  // namespace
}  // namespace drumlin::test
