// Walks east through a voxel world, meshing the chunks that come into range, as a game would each frame.

#include <drumlin.h>
#include <stdio.h>
#include <stdlib.h>

static DrumlinError error;

static void check(DrumlinStatus status) {
    if (status == DRUMLIN_OK) return;
    fputs(error.text, stderr);
    exit(EXIT_FAILURE);
}

// Gives the number of triangles. A game would take normals and colours too, and hand them all to its renderer.
static size_t upload(const DrumlinPiece* chunk) {
    DrumlinMesh mesh = {0};
    check(drumlin_piece_mesh(chunk, NULL, &mesh, &error));  // With no arrays, it counts.
    mesh.positions = malloc(mesh.vertex_count * 3 * sizeof(float));
    mesh.indices = malloc(mesh.index_count * sizeof(uint32_t));
    mesh.vertex_capacity = mesh.vertex_count;
    mesh.index_capacity = mesh.index_count;
    check(drumlin_piece_mesh(chunk, NULL, &mesh, &error));
    free(mesh.positions);
    free(mesh.indices);
    return mesh.index_count / 3;
}

int main(int argc, char** argv) {
    DrumlinRecipe* recipe;
    DrumlinWorld* world;
    DrumlinVoxels* voxels;
    DrumlinStreamer* streamer;
    DrumlinWorldOptions options = drumlin_default_world_options();
    options.seed = "7";
    check(drumlin_recipe_open(argc > 1 ? argv[1] : "starter", &recipe, &error));
    check(drumlin_world_create(recipe, &options, &world, &error));
    check(drumlin_voxels_create(world, NULL, &voxels, &error));
    check(drumlin_stream_voxels(voxels, NULL, &streamer, &error));

    DrumlinFocus focus = {.radius = 128};
    check(drumlin_world_spawn(world, &focus.at, &error));
    for (int frame = 0; frame < 4; ++frame, focus.at.x += 64) {
        DrumlinUpdate update;
        check(drumlin_streamer_focus(streamer, &focus, &error));
        check(drumlin_streamer_wait(streamer, false, &error));  // A game would not wait, but take a few each frame.
        check(drumlin_streamer_poll(streamer, SIZE_MAX, &update, &error));

        size_t added = 0, removed = 0, triangles = 0;
        for (size_t i = 0; i < update.event_count; ++i) {
            const DrumlinEvent* event = &update.events[i];
            if (event->kind == DRUMLIN_EVENT_REMOVED) ++removed;
            if (event->kind == DRUMLIN_EVENT_FAILED) fputs(event->failure, stderr);
            if (event->kind != DRUMLIN_EVENT_ADDED) continue;
            ++added;
            triangles += upload(event->piece);
        }
        printf("x = %.0f: %zu chunks came, with %zu triangles, and %zu went\n", focus.at.x, added, triangles, removed);
    }

    drumlin_streamer_destroy(streamer);
    drumlin_voxels_destroy(voxels);
    drumlin_world_destroy(world);
    drumlin_recipe_destroy(recipe);
    return 0;
}
