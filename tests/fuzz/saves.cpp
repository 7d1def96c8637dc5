// An input is a whole save or one chunk's row. A row's checksum is always right, as a forger's would be.
//
// A row starts with a byte for its form, and then its x, y and z. The rest is the stored bytes, or else is compressed
// here: names, an empty line, and a pattern of indexes, which is repeated to fill the planes that the form asks for.

#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <drumlin/save.hpp>

#include "fuzz/target.hpp"
#include "save/build.hpp"
#include "save/checksum.hpp"
#include "support/scratch_folder.hpp"

namespace drumlin::test::fuzz {
namespace {

enum Form : std::uint8_t { kStored, kUnrepeated, kOnePlane, kTwoPlanes, kForms };
constexpr std::size_t kRowStart = 1 + sizeof(ChunkPos);

const World& level_world() {
    static const World world = world_of("[params]\nlevel = 0\n[fields]\nheight = 'level'\n");
    return world;
}

std::string compressed(std::string plain, int form) {
    if (const std::size_t gap = plain.find("\n\n"); gap != std::string::npos && form != kUnrepeated) {
        const std::size_t start = gap + 2;
        const std::size_t high_plane = start + kChunkVolume;
        plain += '\0';
        while (plain.size() < start + 2 * kChunkVolume) plain += plain.substr(start);
        plain.resize(form == kOnePlane ? high_plane : high_plane + kChunkVolume);
        // Or no index would be that of a name.
        if (form == kTwoPlanes) std::fill(plain.begin() + std::ssize(plain) - kChunkVolume + 8, plain.end(), '\0');
    }
    std::string packed(ZSTD_compressBound(plain.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), 1));
    return packed;
}

bool same_names(const save::NamedChunk& a, const save::NamedChunk& b) {
    for (std::int64_t i = 0; i < std::int64_t{kChunkVolume}; i += i < 64 ? 1 : 509) {
        const BlockPos at{i, i >> 10, i >> 5};
        if (a.names->at(a.blocks.at(at)) != b.names->at(b.blocks.at(at))) return false;
    }
    return true;
}

bool check_row(std::string_view input) {
    if (input.size() < kRowStart) return false;
    const int form = static_cast<std::uint8_t>(input[0]) % kForms;
    std::array<std::int64_t, 3> place{};
    std::memcpy(place.data(), &input[1], sizeof(place));
    save::ChunkRow row{.at = {place[0], place[1], place[2]}, .bytes = std::string(input.substr(kRowStart))};
    if (form != kStored) row.bytes = compressed(row.bytes, form);
    row.checksum = save::Checksum().add(row.at.x).add(row.at.y).add(row.at.z).add(row.bytes).value();

    const std::optional<save::NamedChunk> chunk = save::decode(row);
    if (!chunk) return false;
    const std::optional<save::NamedChunk> again = save::decode(save::encode(*chunk));
    require(again && same_names(*chunk, *again), "a chunk that is written again keeps its blocks");
    // Comparing names block by block is slow.
    if (input.size() % 8 != 0) return true;
    save::Build build(level_world(), {1});
    build.put({*chunk});
    const std::vector<save::NamedChunk> kept = build.all();
    require(kept.size() == 1 && same_names(*chunk, kept[0]), "a world keeps a chunk's blocks, known or not");
    return true;
}

bool check_file(std::string_view bytes) {
    const ScratchFolder folder;
    write_file(folder / "a.drumlin", bytes);
    refused(describe_save(folder / "a.drumlin"));
    const Result<Save> save = Save::read(folder / "a.drumlin");
    if (refused(save)) return false;
    for (const EditedChunk& edit : save->voxels().edited_chunks()) {
        require(edit.blocks && std::ranges::max(edit.blocks->palette()) < level_world().block_types().size(),
                "loaded blocks are the world's");
    }
    require(save->damaged_chunks().empty() || !save->warnings().empty(), "damage is reported");
    return true;
}

bool check_save(std::string_view input) { return input.starts_with("SQLite") ? check_file(input) : check_row(input); }

Texts save_seeds() {
    const auto row = [](Form form, const std::string& rest) {
        return static_cast<char>(form) + std::string(sizeof(ChunkPos), '\0') + rest;
    };
    std::string many;
    for (int i = 0; i < 300; ++i) many += std::to_string(i) + '\n';
    Texts seeds{row(kUnrepeated, "stone\n\n"), row(kOnePlane, "air\nstone\nunheard of\n\n\1\2\1"),
                row(kTwoPlanes, many + "\n\1\1")};

    const ScratchFolder folder;
    {
        Save save = checked(Save::start(level_world(), folder / "unused"));
        checked(save.save_as(folder / "a.drumlin"));
        checked(save.voxels().fill({{-1, -1, 3}, {2, 2, 2}}, kWater));
        save.set_player({.x = 1, .block = "log", .hotbar = {"log", "sand"}});
        const auto names = std::make_shared<const save::Names>(save::Names{"air", "water"});
        seeds.push_back(row(kStored, save::encode({{}, checked(save.voxels().chunk({})), names}).bytes));
    }
    seeds.push_back(read_file(folder / "a.drumlin"));
    return seeds;
}

Texts save_words() { return {"\n\n", "air\n", "clay\n", "water\n", "stone\n", "\x28\xb5\x2f\xfd"}; }

}  // namespace

const Target kSaves{"saves", check_save, save_seeds, save_words};

}  // namespace drumlin::test::fuzz
