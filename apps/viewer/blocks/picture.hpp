#pragma once

#include <drumlin/voxel_world.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "scene/scene.hpp"

namespace drumlin::viewer::blocks {

/// A radius outside these is brought within them.
inline constexpr Range kRadii{16, 1024};

/// Where one frame is seen from.
struct Sight {
    Position eye;  ///< Nothing should be within 0.15 m of it.
    Look look = {};
    double field_of_view = 70;  ///< Vertical, in degrees.
    bool paused = false;        ///< No chunk is made, except to show an edit.
    std::optional<BlockPos> marker = {};
};

/// Streams and draws a world's blocks around an eye, and its height mesh beyond them. It follows edits by itself:
/// one made before `update` shows in the next `draw`. Its calls have the contracts of those of a `Scene`.
class Picture {
  public:
    /// Of the world that is shown.
    struct Counts {
        std::size_t chunks = 0;  ///< That have faces, in view or not.
        std::size_t quads = 0;   ///< In the last frame, without its shadows.
        std::size_t bytes = 0;   ///< Of the chunks' meshes.
    };

    explicit Picture(const Host& host);
    Picture(const Picture&) = delete;
    Picture& operator=(const Picture&) = delete;
    ~Picture();

    /// Makes every chunk anew, even for the same world.
    void set_world(const VoxelWorld& voxels);
    /// Reads all but `wireframe` and `layer`. `status` gives those in force.
    void set_settings(const Settings& settings);

    /// Ignores the frame's input. Nothing loads before the first call, and until then `draw` shows only sky.
    void update(const Frame& frame, const Sight& sight);
    void draw();

    /// Whether all the ground within `radius` of `place`, along the ground, is drawn as blocks of the last world.
    [[nodiscard]] bool shows(const Position& place, double radius = 0) const;
    /// Chunks that wait only because of a pause do not count as loading.
    [[nodiscard]] Status status() const;
    [[nodiscard]] Counts counts() const;
    [[nodiscard]] std::vector<Row> statistics() const;

  private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace drumlin::viewer::blocks
