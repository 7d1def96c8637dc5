// Writing and opening large builds, in real files. The rates are in chunks.

#include <fmt/format.h>

#include <drumlin/save.hpp>

#include "race.hpp"
#include "scratch.hpp"

namespace drumlin::bench {
namespace {

/// Edits each chunk of a square that lies across the origin, four deep about the surface.
void build_on(VoxelWorld voxels, std::int64_t side) {
    const BlockId brick = voxels.world().block_id("brick").value();
    const std::int64_t length = side * kChunkSide;
    for (std::int64_t z = 3 - length / 2; z < length / 2; z += kChunkSide)
        voxels.fill({{-length / 2, -64, z}, {length, 128, 2}}, brick).value();
}

enum class Part : std::uint8_t { write, open, one_edit };

void run_save(benchmark::State& state, Part part, std::int64_t side) {
    const Scratch scratch;
    const std::filesystem::path folder = scratch / "saves";
    Save save = Save::start(world_from(Recipe::built_in("starter").value()), folder).value();
    build_on(save.voxels(), side);
    require(save.flush());
    const std::filesystem::path file = save.status().file;
    const auto chunks = static_cast<double>(save.voxels().edited_chunks().size());
    state.counters["bytes_a_chunk"] = static_cast<double>(std::filesystem::file_size(file)) / chunks;
    int turn = 0;
    switch (part) {
        case Part::write: race(state, chunks, [&] { require(save.save_as(folder / std::to_string(++turn))); }); break;
        case Part::open: race(state, chunks, [&] { Save::read(file).value(); }); break;
        case Part::one_edit:
            race(state, 1, [&] {
                save.voxels().set({0, 0, 3}, ++turn % 2 == 0 ? kAir : kWater).value();
                require(save.flush());
            });
            break;
    }
}

}  // namespace

void add_save_benchmarks() {
    for (const std::int64_t side : {16, 64}) {
        for (const auto& [name, part] :
             {std::pair{"write", Part::write}, {"open", Part::open}, {"one_edit", Part::one_edit}}) {
            add(fmt::format("save/{}/chunks:{}", name, 4 * side * side),
                [side, which = part](benchmark::State& state) { run_save(state, which, side); });
        }
    }
}

}  // namespace drumlin::bench
