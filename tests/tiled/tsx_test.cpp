// Reading tilesets.

#include "tiled/sheets.hpp"

namespace drumlin::test {
namespace {

using namespace sheets;
using Tsx = InFolder;

std::string all_replaced(std::string text, const std::string& old, const std::string& replacement) {
    EXPECT_THAT(text, HasSubstr(old));
    for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += replacement.size())
        text.replace(at, old.size(), replacement);
    return text;
}

TEST_F(Tsx, EveryWayOfSavingOneGivesTheSamePicture) {
    const std::string clean = overlays("corner").save("own");
    const auto picture_of = [](const std::string& tsx) {
        const Autotiler tiler = illustrate(world_of(kPatchwork), {.tileset = load(tsx)}).value();
        return paint_tiles(tiler, {{-20, 60}, {-15, 40}}, {})->texels;
    };
    const auto expected = picture_of("own.tsx");
    std::string wide = "\xFF\xFE";
    for (const char letter : all_replaced(clean, "UTF-8", "UTF-16")) wide += {letter, '\0'};
    for (const std::string& text :
         {"\xEF\xBB\xBF" + all_replaced(clean, "\n", "\r\n"), wide, all_replaced(clean, " type=\"corner\"", ""),
          all_replaced(clean, "ff00ff", "#FF00FF"),
          all_replaced(clean, "columns=\"9\">", "columns=\"2\"><!-- a --><editorsettings/><tile id=\"9999\"/>"),
          all_replaced(clean, "Deep Snow", "DEEP-SNOW")}) {
        write("OTHER.TSX", text);
        EXPECT_TRUE(picture_of("OTHER.TSX") == expected) << text.substr(0, 300);
    }
}

TEST_F(Tsx, OlderFormsAndCollectionsLoad) {
    overlays("corner").save("own");
    const std::string head = R"(<tileset tilewidth="6" tileheight="6"><image source="own.png"/>)";
    write(
        "terrains.tsx",
        head +
            R"(<terraintypes><terrain name="a"/><terrain name="b"/></terraintypes><tile id="3" terrain="0,1,,1"/></tileset>)");
    EXPECT_THAT(load("terrains.tsx")->wang_sets.at(0).tiles.at(0).rim, ElementsAre(0, 2, 0, 2, 0, 0, 0, 1));
    write(
        "hex.tsx",
        head +
            R"(<wangsets><wangset><wangedgecolor name="e"/><wangcornercolor name="c"/><wangtile tileid="0" wangid="0x10000100"/></wangset></wangsets></tileset>)");
    EXPECT_THAT(load("hex.tsx")->wang_sets.at(0).tiles.at(0).rim, ElementsAre(0, 0, 1, 0, 0, 0, 0, 2));
    write("pieces.tsx", R"(<tileset tilewidth="99" tileheight="99" columns="0" objectalignment="bottom">
        <tile id="40" class="oak"><image source="own.png"/></tile>
        <tile id="7" type="sand" x="9" y="2" width="6" height="5"><image source="own.png"/></tile></tileset>)");
    const auto pieces = load("pieces.tsx");
    EXPECT_EQ(std::tuple(pieces->tile_width, pieces->tile_height, pieces->tiles.at(0).x, pieces->tiles.at(1).id,
                         pieces->tiles[1].name),
              std::tuple(6, 5, 9, 40, "oak"));
    EXPECT_THAT(pieces->object_anchor, ElementsAre(0.5, 1));
}

TEST_F(Tsx, ABrokenOneIsRefusedWithItsFault) {
    const std::string clean = overlays("corner").save("own");
    const auto error_in = [](const std::string& text) {
        write("bad.tsx", text);
        const auto tileset = standard_decoders().tileset("bad.tsx", FileAssets());
        return tileset ? "" : tileset.error().message;
    };
    for (const auto& [old, replacement, message] :
         {std::tuple{"tileset", "map", "'bad.tsx' is not a tileset"},
          {"own.png", "lost.png", "'bad.tsx', line 3: cannot read 'lost.png'"},
          {"own.png", "own.tsx", "line 3: 'own.tsx'"},
          {"tilewidth=\"6\"", "tilewidth=\"0\"", "line 2: tilewidth must be a whole number from 1 to 4096, not '0'"},
          {"tilewidth=\"6\"", "tilewidth=\"600\"", "holds 0 tiles of 600 x 6"},
          {"margin=\"2\"", "margin=\"-2\"", "margin must be"},
          {"ff00ff", "pink", "trans must be a colour"},
          {"tileid=\"5\"", "tileid=\"5000\"", "there is no tile 5000"},
          {"0,1,0,1,0,1,0,1", "0,1,0,9,0,1,0,1", "wangid must be eight"},
          {"0,1,0,1,0,1,0,1", "0,1,0", "wangid must be eight"},
          {"<wangsets>", "<tile id=\"1\" probability=\"nan\"/><wangsets>", "probability must be"},
          {"<wangsets>", "<grid orientation=\"isometric\"/><wangsets>", "is isometric"}}) {
        EXPECT_THAT(error_in(all_replaced(clean, old, replacement)), HasSubstr(message));
    }
    for (std::size_t length = 0; length + 2 < clean.size(); length += 37)
        EXPECT_THAT(error_in(clean.substr(0, length)), HasSubstr("is not sound XML"));
    EXPECT_THAT(error_in(clean + std::string(17 << 20, ' ')), HasSubstr("larger than the limit of 16 MB"));
}

}  // namespace
}  // namespace drumlin::test
