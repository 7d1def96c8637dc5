#pragma once

// Pictures with no window or display.

#include <condition_variable>
#include <drumlin/image.hpp>
#include <memory>
#include <mutex>

#include "scene/scene.hpp"

namespace drumlin::viewer {

inline constexpr int kMostPixelsEachWay = 8192;

struct RenderOptions {
    std::optional<View::Form> form = {};  ///< By default the recipe's, and failing that the mesh.
    std::optional<Place> place = {};
    std::optional<Look> look = {};
    int width = 1280;
    int height = 720;
    Settings settings = {};  ///< The quality is high by default.
    Threads threads = {};
    std::optional<VoxelWorld> edits = {};  ///< Of the world that is drawn.
};

/// What the viewer would show once loading is complete. Makes an OpenGL context of its own.
[[nodiscard]] Result<Image> draw_picture(const World& world, const RenderOptions& options);

/// Saves that as a PNG.
[[nodiscard]] Result<void> render_picture(const World& world, const std::filesystem::path& path,
                                          const RenderOptions& options);

/// Lets a thread with no event loop sleep until a scene has news. Must outlive the scene.
class Doorbell {
  public:
    [[nodiscard]] Host host(Threads threads);
    /// Updates the scene with this frame, without drawing, until loading is complete.
    void finish_loading(Scene& scene, const Frame& frame);

  private:
    std::mutex mutex_;
    std::condition_variable rung_;
    bool has_news_ = false;
};

}  // namespace drumlin::viewer
