#include <gmock/gmock.h>

#include <drumlin/decoders.hpp>

#include "support/files_in_memory.hpp"
#include "support/results.hpp"
#include "support/vox_files.hpp"

namespace drumlin::test {
namespace {

using namespace vox;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Result<std::shared_ptr<const Voxels>> decoded(const std::string& bytes) {
    return standard_decoders().voxels("a.vox", FilesInMemory({{"a.vox", bytes}}));
}

std::string refusal_of(const std::string& bytes) { return message_of(decoded(bytes)); }

/// Colour 1 at the corner, and 2, 3 and 4 along the file's x, y and z.
const std::string kAxes = model({3, 4, 5}, {0, 0, 0, 1, 2, 0, 0, 2, 0, 3, 0, 3, 0, 0, 4, 4});
const std::string kDot = model({1, 1, 1}, {0, 0, 0, 9});

/// Where a colour is, from where colour `from` is.
std::array<std::int64_t, 3> way_to(const Voxels& voxels, int colour, int from = 1) {
    const auto place = [&](int index) {
        const std::int64_t i = std::ranges::find(voxels.cells, index) - voxels.cells.begin();
        EXPECT_LT(i, std::ssize(voxels.cells));
        return BlockPos{i % voxels.size.x, i / voxels.size.x / voxels.size.z, i / voxels.size.x % voxels.size.z};
    };
    return {place(colour).x - place(from).x, place(colour).y - place(from).y, place(colour).z - place(from).z};
}

TEST(VoxReader, ZIsUpAndYIsNorth) {
    for (const int version : {150, 200}) {
        const Voxels voxels = *decoded(vox_file(chunk("rOBJ", "other") + kAxes, version)).value();
        EXPECT_EQ(voxels.size, (BlockPos{3, 5, 4}));
        EXPECT_THAT(way_to(voxels, 2), ElementsAre(2, 0, 0));
        EXPECT_THAT(way_to(voxels, 3), ElementsAre(0, 0, -3));
        EXPECT_THAT(way_to(voxels, 4), ElementsAre(0, 4, 0));
    }
}

TEST(VoxReader, ItIsTrimmedAndTakesAnAnimationsFirstFrame) {
    const std::string frames = chunk("PACK", ints({2})) + model({256, 256, 256}, {255, 7, 9, 5, 0, 0, 0, 0}) + kAxes;
    EXPECT_THAT(decoded(vox_file(frames)).value()->cells, ElementsAre(5));
}

TEST(VoxReader, Palettes) {
    const auto usual = decoded(vox_file(kDot)).value()->palette;
    for (const auto& [index, color] : {std::pair{1, Color{255, 255, 255}},
                                       {2, {255, 255, 204}},
                                       {7, {255, 204, 255}},
                                       {215, {0, 0, 51}},
                                       {216, {238, 0, 0}},
                                       {227, {0, 221, 0}},
                                       {245, {0, 0, 17}},
                                       {255, {17, 17, 17}}})
        EXPECT_EQ(usual[index], color) << index;

    std::string colors;
    std::string order;
    for (int i = 1; i <= 256; ++i) {
        colors += ints({i | 0x7f030200});
        order += static_cast<char>(i == 9 ? 1 : i == 1 ? 9 : i);
    }
    EXPECT_EQ(decoded(vox_file(kDot + chunk("RGBA", colors))).value()->palette[9], (Color{9, 2, 3}));
    const Voxels dragged = *decoded(vox_file(kDot + chunk("RGBA", colors) + chunk("IMAP", order))).value();
    EXPECT_THAT(dragged.cells, ElementsAre(1));
    EXPECT_EQ(dragged.palette[1], (Color{9, 2, 3}));
}

/// A dot at the origin, and the axes under two transforms.
std::string scene(const Pairs& outer, const Pairs& inner) {
    return vox_file(kAxes + kDot + moved(0, 1) + group(1, {2, 4}) + moved(2, 3) + shape(3, 1) + moved(4, 5, outer) +
                        group(5, {6}) + moved(6, 7, inner) + shape(7, 0),
                    200);
}

TEST(VoxReader, TranslationsPlaceTheMiddleOfAModel) {
    const Voxels voxels = *decoded(scene({{"_t", "10 -20 30"}}, {{"_t", "100 0 0"}})).value();
    EXPECT_THAT(way_to(voxels, 1, 9), ElementsAre(110 - 1, 30 - 2, 20 + 2));
}

TEST(VoxReader, RotationsTurnCubesAboutThatPoint) {
    // The rows (0 -1 0), (1 0 0) and (0 0 1): a quarter turn that takes east to north.
    const Pairs::value_type turn{"_r", "17"};
    const Voxels once = *decoded(scene({turn}, {{"_t", "50 0 0"}})).value();
    EXPECT_THAT(way_to(once, 2), ElementsAre(0, 0, -2));
    EXPECT_THAT(way_to(once, 3), ElementsAre(-3, 0, 0));
    EXPECT_THAT(way_to(once, 1, 9), ElementsAre(1, -2, -49));
    // After the rows (0 1 0), (0 0 -1) and (-1 0 0).
    const Voxels twice = *decoded(scene({turn}, {{"_r", "105"}, {"_t", "50 0 0"}})).value();
    EXPECT_THAT(way_to(twice, 2), ElementsAre(0, -2, 0));
    EXPECT_THAT(way_to(twice, 3), ElementsAre(0, 0, -3));
    EXPECT_THAT(way_to(twice, 4), ElementsAre(4, 0, 0));
}

TEST(VoxReader, WhatIsHiddenIsLeftOut) {
    const Pairs hidden{{"_name", "draft"}, {"_hidden", "1"}};
    const std::string start = kAxes + kDot + moved(0, 1) + group(1, {2, 4}) + moved(2, 3) + shape(3, 1) + shape(5, 0);
    const auto layer = [](const Pairs& attributes) {
        return chunk("LAYR", ints({6}) + dictionary(attributes) + ints({-1}));
    };
    EXPECT_THAT(decoded(vox_file(start + moved(4, 5, {}, 0, hidden))).value()->cells, ElementsAre(9));
    EXPECT_THAT(decoded(vox_file(start + moved(4, 5, {}, 6) + layer(hidden))).value()->cells, ElementsAre(9));
    EXPECT_EQ(decoded(vox_file(start + moved(4, 5, {}, 6) + layer({{"_hidden", "0"}}))).value()->size.y, 5);
    EXPECT_EQ(refusal_of(vox_file(kDot + moved(0, 1, {}, 0, hidden) + shape(1, 0))),
              "'a.vox' has no voxels that are shown");
}

TEST(VoxReader, EveryTruncationIsRefusedAndNoWrongByteDoesHarm) {
    const std::string whole = scene({{"_r", "17"}}, {{"_t", "5 0 0"}});
    for (std::size_t at = 0; at < whole.size(); ++at) {
        EXPECT_THAT(refusal_of(whole.substr(0, at)), HasSubstr(at < 4 ? "is not a MagicaVoxel file" : "is cut short"));
        for (const char byte : {'\0', '\1', '\x7f', '\xff'}) {
            std::string bytes = whole;
            bytes[at] = byte;
            const auto voxels = decoded(bytes);
            EXPECT_TRUE(voxels ? (*voxels)->cells.size() == (BlockBox{{}, (*voxels)->size}.volume())
                               : voxels.error().message.starts_with("'a.vox' "));
        }
    }
}

TEST(VoxReader, BrokenFilesAreRefusedByTheirFault) {
    for (const auto& [bytes, fault] : std::vector<std::pair<std::string, std::string>>{
             {vox_file(kDot, 300), "is version 300"},
             {vox_file(""), "has no voxels"},
             {vox_file(kDot.substr(24)), "a model has no size"},
             {vox_file(model({1, 100000, 1}, {})), "a model is 1 by 100000 by 1"},
             {vox_file(model({2, 2, 2}, {0, 2, 0, 1})), "a voxel lies outside its model"},
             {vox_file(kDot.substr(0, 24) + chunk("XYZI", ints({0x40000000}))), "cut short"},
             {vox_file(kDot + moved(0, 1) + group(1, {0})), "a group contains itself"},
             {vox_file(kDot + moved(0, 7)), "it has no object 7"},
             {vox_file(kDot + moved(0, 1) + shape(1, 3)), "it has no model 3"},
             {vox_file(kDot + moved(0, 1) + shape(0, 0)), "two objects numbered 0"},
             {scene({{"_r", "0"}}, {}), "rotation is not one"},
             {scene({{"_t", "1 2"}}, {}), "not in whole numbers"},
             {scene({{"_t", "1 2 3.5"}}, {}), "not in whole numbers"},
             {scene({{"_t", "2147483647 0 0"}}, {{"_t", "2147483647 0 0"}}), "is 4294967296 wide"},
             {scene({{"_t", "0 0 510"}}, {}), "513 high and 4 deep; the limit is 512"}})
        EXPECT_THAT(refusal_of(bytes), HasSubstr(fault));
}

TEST(VoxReader, ASmallFileCannotAskForEndlessWork) {
    std::string doubling;
    std::string chain;
    for (int id = 0; id < 60; ++id) doubling += group(id, {id + 1, id + 1});
    for (int id = 0; id < 5000; ++id) chain += moved(id, id + 1);
    EXPECT_THAT(refusal_of(vox_file(kDot + doubling + shape(60, 0))), HasSubstr("limit of 100000 objects"));
    EXPECT_THAT(refusal_of(vox_file(kDot + chain + shape(5000, 0))), HasSubstr("more than 200 deep"));
    const std::string heap = model({2, 2, 2}, std::vector<std::uint8_t>(40000, 1));
    EXPECT_THAT(refusal_of(vox_file(heap + doubling + shape(60, 0))), HasSubstr("places more than the limit"));
}

}  // namespace
}  // namespace drumlin::test
