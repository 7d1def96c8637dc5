// An input is a MagicaVoxel file or, so that a change of length is not always fatal, only the chunks within one.

#include <algorithm>
#include <drumlin/decoders.hpp>
#include <drumlin/export.hpp>

#include "fuzz/target.hpp"
#include "support/files_in_memory.hpp"
#include "support/scratch_folder.hpp"
#include "support/vox_files.hpp"

namespace drumlin::test::fuzz {
namespace {

bool is_trimmed(const Voxels& voxels) {
    BlockPos low = voxels.size;
    BlockPos past;
    for (std::int64_t i = 0; i < std::ssize(voxels.cells); ++i) {
        if (voxels.cells[i] == 0) continue;
        const BlockPos at{i % voxels.size.x, i / voxels.size.x / voxels.size.z, i / voxels.size.x % voxels.size.z};
        low = {std::min(low.x, at.x), std::min(low.y, at.y), std::min(low.z, at.z)};
        past = {std::max(past.x, at.x + 1), std::max(past.y, at.y + 1), std::max(past.z, at.z + 1)};
    }
    return low == BlockPos{} && past == voxels.size;
}

void build_with(const Assets& files) {
    const Result<Recipe> recipe =
        Recipe::parse({"fuzz.toml", "[fields]\nheight = '0'\n[[scatter]]\nname = 'a'\nstructure = 'a.vox'\n"}, &files);
    if (refused(recipe)) return;
    const World world = checked(World::create(*recipe));
    const Structure* structure = world.structure({.turn = 90});
    require(structure != nullptr && structure->blocks.size() == structure->box.volume(), "a structure fills its box");
}

bool check_vox(std::string_view input) {
    const std::string bytes(input);
    const FilesInMemory files({{"a.vox", input.starts_with("VO") ? bytes : vox::vox_file(bytes)}});
    const auto decoded = standard_decoders().voxels("a.vox", files);
    if (refused(decoded)) return false;
    const Voxels& voxels = **decoded;
    for (const std::int64_t side : {voxels.size.x, voxels.size.y, voxels.size.z})
        require(side > 0 && side <= kMaxVoxelsSide, "its sides are within the limit");
    require(voxels.cells.size() == BlockBox{{}, voxels.size}.volume(), "its cells fill it");
    if (voxels.cells.size() > 4096) return true;
    require(is_trimmed(voxels), "it is trimmed");
    // A world costs a hundred times as much as the reading.
    if (input.size() % 32 == 0) build_with(files);
    return true;
}

Texts vox_seeds() {
    using namespace vox;
    const std::string pair = model({2, 3, 4}, {0, 0, 0, 1, 1, 2, 3, 2});
    std::string order;
    for (int i = 0; i < 256; ++i) order += static_cast<char>(255 - i);
    Texts seeds{pair, chunk("IMAP", order) + pair,
                pair + moved(0, 1) + group(1, {2, 4}) + moved(2, 3, {{"_t", "5 -3 2"}, {"_r", "17"}}) + shape(3, 0) +
                    moved(4, 3, {{"_r", "104"}}, 1, {{"_hidden", "0"}}) +
                    chunk("LAYR", ints({1}) + dictionary({{"_hidden", "1"}}))};
    // The wider is cut into two models.
    for (const std::int64_t width : {3, 257}) {
        const ScratchFolder folder;
        const Region region{.size = Region::Size{width, 1}, .y = Range{-1, 1}};
        checked(export_file(world_of("[fields]\nheight = 'sin(x)'\n"), folder / "a.vox", {.region = region}));
        seeds.push_back(read_file(folder / "a.vox"));
    }
    return seeds;
}

Texts vox_words() {
    using namespace vox;
    return {"SIZE",      "XYZI",      "RGBA",      "IMAP",           "LAYR",
            "nTRN",      "nGRP",      "nSHP",      sized("_hidden"), sized("_t"),
            sized("_r"), shape(5, 0), moved(4, 5), group(3, {4, 4}), model({1, 1, 1}, {0, 0, 0, 9})};
}

}  // namespace

const Target kVox{"vox", check_vox, vox_seeds, vox_words};

}  // namespace drumlin::test::fuzz
