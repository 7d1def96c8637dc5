#pragma once

#include <drumlin.h>

#include <algorithm>
#include <memory>
#include <set>
#include <stdexcept>

#include "cli/harness.hpp"

namespace drumlin::test {

/// Woods with caves and params.
inline const std::string kTuned = R"toml(
[params]
relief = { value = 80, min = 0, max = 400, step = 1, doc = "Höhe, m" }
caves = true
look = { value = "rough", choices = ["smooth", "rough"] }
[fields]
height = "relief * perlin(period = 150, octaves = 5)"
cave = "perlin3(period = 40)"
solid = "y < height and not (caves and cave > 0.4)"
)toml" + kWoods.substr(kWoods.find("[world]"));

/// Calls a C function with an error at the end, and throws its text.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
    DrumlinError error;
    if (function(arguments..., &error) != DRUMLIN_OK) throw std::runtime_error(error.text);
}

/// What a function writes through its last pointer.
template <class T, class Function, class... Arguments>
T answer(Function function, Arguments... arguments) {
    T value{};
    call(function, arguments..., &value);
    return value;
}

template <class T, class Function, class... Arguments>
std::vector<T> list(Function function, Arguments... arguments) {
    std::vector<T> items(answer<std::size_t>(function, arguments..., nullptr, 0));
    items.resize(answer<std::size_t>(function, arguments..., items.data(), items.size()));
    return items;
}

/// A handle, which passes for its pointer. Copies share it.
template <class T, void (*destroy)(T*)>
class Owned {
  public:
    template <class Function, class... Arguments>
    Owned(Function* create, Arguments... arguments) : handle_(answer<T*>(create, arguments...), destroy) {}
    operator T*() const { return handle_.get(); }
    void reset() { handle_.reset(); }

  private:
    std::shared_ptr<T> handle_;
};

using CRecipe = Owned<DrumlinRecipe, drumlin_recipe_destroy>;
using CWorld = Owned<DrumlinWorld, drumlin_world_destroy>;
using CField = Owned<DrumlinField, drumlin_field_destroy>;
using CVoxels = Owned<DrumlinVoxels, drumlin_voxels_destroy>;
using CMesher = Owned<DrumlinHeightMesher, drumlin_height_mesher_destroy>;
using CMap = Owned<DrumlinTileMap, drumlin_tile_map_destroy>;
using CPiece = Owned<DrumlinPiece, drumlin_piece_destroy>;
using CSave = Owned<DrumlinSave, drumlin_save_destroy>;
using CStreamer = Owned<DrumlinStreamer, drumlin_streamer_destroy>;

inline CRecipe c_recipe(const std::string& text) {
    return {drumlin_recipe_parse, "test.toml", text.data(), text.size(), nullptr, nullptr};
}

inline CWorld c_world(const std::string& text, std::uint32_t threads = 0) {
    DrumlinWorldOptions options = drumlin_default_world_options();
    options.threads = threads;
    return {drumlin_world_create, c_recipe(text), &options};
}

inline std::vector<float> c_grid(const DrumlinField* field, const DrumlinGrid& grid) {
    std::vector<float> samples(grid.x.count * grid.z.count * std::max<std::int64_t>(grid.y.count, 1));
    call(drumlin_field_grid, field, grid, samples.data(), samples.size());
    return samples;
}

/// Every array of a mesh.
struct CMesh {
    explicit CMesh(const DrumlinPiece* piece, const DrumlinMeshOptions& options = drumlin_default_mesh_options()) {
        const auto size = answer<DrumlinMesh>(drumlin_piece_mesh, piece, &options);
        positions.resize(size.vertex_count);
        normals.resize(size.vertex_count);
        uvs.resize(size.vertex_count);
        colors.resize(size.vertex_count);
        blocks.resize(size.vertex_count);
        indices.resize(size.index_count);
        DrumlinMesh mesh{reinterpret_cast<float*>(positions.data()),
                         reinterpret_cast<float*>(normals.data()),
                         reinterpret_cast<float*>(uvs.data()),
                         reinterpret_cast<std::uint8_t*>(colors.data()),
                         blocks.data(),
                         indices.data(),
                         size.vertex_count,
                         size.index_count,
                         0,
                         0};
        call(drumlin_piece_mesh, piece, &options, &mesh);
    }

    std::vector<std::array<float, 3>> positions;
    std::vector<std::array<float, 3>> normals;
    std::vector<std::array<float, 2>> uvs;
    std::vector<std::array<std::uint8_t, 4>> colors;
    std::vector<DrumlinBlock> blocks;
    std::vector<std::uint32_t> indices;
};

template <class Items>
std::string bytes_of(const Items& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(items[0])};
}

/// They are not empty, and have the same bits.
template <class Ours, class Theirs>
bool same_bits(const Ours& ours, const Theirs& theirs) {
    return !ours.empty() && bytes_of(ours) == bytes_of(theirs);
}

}  // namespace drumlin::test
