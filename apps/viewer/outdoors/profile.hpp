#pragma once

#include "scene/scene.hpp"

namespace drumlin::viewer {

/// Texels beyond each side of a patch, so that filtering joins it to its neighbours. The parent's map has half.
inline constexpr int kMapBorder = 2;

/// What a quality spends, and on what.
struct Profile {
    double cell;           ///< The finest, in metres, unless the recipe chooses.
    int cells;             ///< Along a patch's side.
    int texels;            ///< Along a patch's side. Light and colour are finer than the triangles.
    double sharpness;      ///< See `RingOptions`.
    double tolerance;      ///< In radians. A patch that would move less gets a quarter of its triangles.
    double plant_reach;    ///< A plant is drawn to about this many times its height.
    double plant_care;     ///< And with its best model to this many.
    int shadow_pixels;     ///< The side of each shadow map.
    int shadow_rest;       ///< Frames between refreshes of shadow maps that still cover the view.
    int samples;           ///< For each pixel, at edges.
    double moving_pixels;  ///< While the picture is changing, a larger one is drawn at this size and stretched.
    bool supersample;      ///< Whether a small picture is drawn twice as wide and high, and then shrunk.
    double patience;       ///< Seconds that each world of a slider's drag gets to load in.
    bool rich_shading;     ///< More texture reads, each of which costs a software renderer dearly.
    bool yields = false;   ///< Drawing takes cores from loading, so it pauses for the first moments of a new world.
};

[[nodiscard]] constexpr Profile profile_of(Quality quality) {
    // clang-format off
    constexpr Profile kProfiles[] = {
        {.cell = 2, .cells = 16, .texels = 64, .sharpness = 2, .tolerance = 0.005,
         .plant_reach = 34, .plant_care = 1, .shadow_pixels = 640, .shadow_rest = 6,
         .samples = 1, .moving_pixels = 832 * 468, .supersample = false, .patience = 0.2, .rich_shading = false,
         .yields = true},
        {.cell = 1, .cells = 32, .texels = 128, .sharpness = 2.25, .tolerance = 0.0005,
         .plant_reach = 140, .plant_care = 12, .shadow_pixels = 2048, .shadow_rest = 1,
         .samples = 4, .moving_pixels = 3840 * 2160, .supersample = false, .patience = 0.08, .rich_shading = true},
        {.cell = 1, .cells = 64, .texels = 128, .sharpness = 3, .tolerance = 0.0003,
         .plant_reach = 330, .plant_care = 30, .shadow_pixels = 3072, .shadow_rest = 0,
         .samples = 4, .moving_pixels = 1e9, .supersample = true, .patience = 0.08, .rich_shading = true}};
    // clang-format on
    return kProfiles[static_cast<int>(quality)];
}

}  // namespace drumlin::viewer
