// Runs a game's calls again and again, with memory running out at a later point each time.

#include <drumlin.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string_view>

namespace {

long allocations_left = -1;  // Negative for no limit.

void* allocate(std::size_t size) {
    if (allocations_left == 0) return nullptr;
    --allocations_left;
    return std::malloc(size + 1);
}

DrumlinStatus play(DrumlinError* error) {
    const std::string_view text =
        "[fields]\nheight = '9 + 9 * perlin(period = 50)'\n[[scatter]]\nname = 'a'\nblock = 'sand'";
    DrumlinSaveOptions saving = drumlin_default_save_options();
    saving.autosave = false;
    DrumlinWorldOptions options = drumlin_default_world_options();
    options.threads = 1;
    DrumlinRecipe* recipe = nullptr;
    DrumlinWorld* world = nullptr;
    DrumlinSave* save = nullptr;
    DrumlinField* field = nullptr;
    DrumlinVoxels* voxels = nullptr;
    DrumlinPiece* piece = nullptr;
    DrumlinMesh mesh{};
    std::array<float, 16> samples{};
    std::size_t count = 0;
    DrumlinStatus status = drumlin_recipe_parse("a", text.data(), text.size(), nullptr, nullptr, &recipe, error);
    const auto then = [&](auto function, auto... arguments) {
        if (status == DRUMLIN_OK) status = function(arguments..., error);
    };
    then(drumlin_world_create, recipe, &options, &world);
    then(drumlin_save_start, world, "a folder that no edit ever calls for", &saving, &save);
    then(drumlin_field_create, world, "height", 0, &field);
    then(drumlin_field_grid, field, drumlin_flat_grid(0, 0, 4, 4, 1), samples.data(), samples.size());
    then(drumlin_world_scatter, world, DrumlinArea{0, 0, 30, 30}, DRUMLIN_ALL_RULES, nullptr, 0, &count);
    then(drumlin_voxels_create, world, nullptr, &voxels);
    then(drumlin_voxels_set, voxels, DrumlinBlockPos{1, 20, 1}, 3);
    then(drumlin_voxels_mesh, voxels, DrumlinChunkPos{}, false, &piece);
    then(drumlin_piece_mesh, piece, nullptr, &mesh);
    drumlin_piece_destroy(piece);
    drumlin_voxels_destroy(voxels);
    drumlin_field_destroy(field);
    drumlin_save_destroy(save);
    drumlin_world_destroy(world);
    drumlin_recipe_destroy(recipe);
    return status;
}

}  // namespace

void* operator new(std::size_t size) {
    void* memory = allocate(size);
    return memory != nullptr ? memory : throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return allocate(size); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

int main() {
    DrumlinError error{};
    DrumlinStatus status = DRUMLIN_OK;
    int failures = 0;
    for (long allowed = 0;; allowed += 1 + allowed / 200, ++failures) {
        allocations_left = allowed;
        status = play(&error);
        allocations_left = -1;
        if (status != DRUMLIN_OUT_OF_MEMORY || std::string_view(error.message) != "out of memory") break;
    }
    std::printf("It ran out of memory %d times, and then gave %s", failures,
                status == DRUMLIN_OK ? "no error\n" : error.text);
    return status == DRUMLIN_OK && failures > 100 ? EXIT_SUCCESS : EXIT_FAILURE;
}
