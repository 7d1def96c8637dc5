// The C library against the same work in C++, which is the "peer": a ratio of 1 means that the shell costs nothing.

#include <drumlin.h>

#include <drumlin/voxel_panels.hpp>
#include <drumlin/voxel_world.hpp>
#include <memory>

#include "race.hpp"

namespace drumlin::bench {
namespace {

template <class Function, class... Arguments>
void call_c(Function function, Arguments... arguments) {
    DrumlinError error;
    if (function(arguments..., &error) != DRUMLIN_OK) throw std::runtime_error(error.text);
}

template <class T, class Function, class... Arguments>
std::shared_ptr<T> made_in_c(void (*destroy)(T*), Function create, Arguments... arguments) {
    T* handle = nullptr;
    call_c(create, arguments..., &handle);
    return {handle, destroy};
}

std::shared_ptr<DrumlinWorld> starter_in_c() {
    const std::string text = std::to_string(seed());
    DrumlinWorldOptions options = drumlin_default_world_options();
    options.seed = text.c_str();
    options.threads = 1;
    const auto recipe = made_in_c(drumlin_recipe_destroy, drumlin_recipe_built_in, "starter");
    return made_in_c(drumlin_world_destroy, drumlin_world_create, recipe.get(), &options);
}

/// 1024 by 1024 samples, in calls of `side` by `side`.
void race_c_grids(benchmark::State& state, std::int64_t side) {
    constexpr std::int64_t kWhole = 1024;
    const auto ours = made_in_c(drumlin_field_destroy, drumlin_field_create, starter_in_c().get(), "height", 0);
    const Field theirs = field_of(Recipe::built_in("starter").value(), "height");
    std::vector<float> out(side * side);
    const auto everywhere = [side](auto sample) {
        return [side, sample] {
            for (std::int64_t z = 0; z < kWhole; z += side) {
                for (std::int64_t x = 0; x < kWhole; x += side) sample(double(x), double(z));
            }
        };
    };
    race(state, kWhole * kWhole, everywhere([&](double x, double z) {
             call_c(drumlin_field_grid, ours.get(), drumlin_flat_grid(x, z, side, side, 1), out.data(), out.size());
         }),
         everywhere([&](double x, double z) {
             require(theirs.grid({{x, side}, {z, side}}, out, Threads{1}));
         }));
}

/// From a new world to vertices that are ready to draw.
void race_c_chunks(benchmark::State& state) {
    constexpr std::size_t kMostVertices = 12 * kChunkVolume;
    std::vector<ChunkPos> chunks;
    for (std::int64_t i = 0; i < 8 * 8 * 6; ++i) chunks.push_back({i / 6 % 8, i % 6 - 2, i / 48});
    std::vector<float> positions(3 * kMostVertices);
    std::vector<float> normals(3 * kMostVertices);
    std::vector<std::uint8_t> colors(4 * kMostVertices);

    std::shared_ptr<DrumlinVoxels> ours;
    std::optional<VoxelWorld> theirs;
    const auto forget = [&] {
        ours = made_in_c(drumlin_voxels_destroy, drumlin_voxels_create, starter_in_c().get(), nullptr);
        theirs = VoxelWorld::create(world_from(Recipe::built_in("starter").value())).value();
    };
    const auto in_c = [&] {
        DrumlinMesh mesh{
            positions.data(), normals.data(), nullptr, colors.data(), nullptr, nullptr, kMostVertices, 0, 0, 0};
        for (const auto& [x, y, z] : chunks) {
            const auto piece =
                made_in_c(drumlin_piece_destroy, drumlin_voxels_mesh, ours.get(), DrumlinChunkPos{x, y, z}, true);
            call_c(drumlin_piece_mesh, piece.get(), nullptr, &mesh);
        }
    };
    const auto in_cpp = [&] {
        const std::span types = theirs->world().block_types();
        for (const ChunkPos& at : chunks) {
            const ChunkMesh mesh = theirs->mesh(at).value();
            if (count_panels(mesh, types) > 0)
                write_panels(mesh, types, {}, {positions.data(), normals.data(), nullptr, colors.data()});
        }
    };
    forget();
    race(state, static_cast<double>(chunks.size() * kChunkVolume), in_c, in_cpp, forget);
}

}  // namespace

void add_c_benchmarks() {
    add("c/grid_of_1024", [](benchmark::State& state) { race_c_grids(state, 1024); });
    add("c/grids_of_32", [](benchmark::State& state) { race_c_grids(state, 32); });
    add("c/chunks_to_vertices", race_c_chunks);
}

}  // namespace drumlin::bench
