#pragma once

// Shadow maps, finest first. Each is fitted to the things in view that read it, holds only what can shade them, and is
// kept from frame to frame for as long as it covers them.

#include <drumlin/quadtree.hpp>
#include <functional>

#include "gl/objects.hpp"
#include "outdoors/geometry.hpp"

namespace drumlin::viewer {

struct ShadowMap {
    const gl::Texture* depth;  ///< Set to compare.
    glm::mat4 from_eye;        ///< To its coordinates, from 0 to 1.
};

class Shadows {
  public:
    static constexpr int kMaps = Quadtree::kLevels / 2;

    /// What each map must cover.
    class Needs {
      public:
        void add(int map, const Bounds& bounds);

      private:
        friend class Shadows;
        std::array<std::optional<Bounds>, kMaps> boxes_;  ///< Along the sun's axes.
    };

    /// A map that is being drawn, into the bound depth buffer.
    struct Casting {
        int map;
        glm::mat4 projection;  ///< Starts from the eye.
        Bounds box;            ///< Along the sun's axes.

        [[nodiscard]] bool is_shaded_by(const Bounds& caster) const;
    };

    struct Effort {
        int pixels;  ///< The side of each map.
        int rest;    ///< Frames between refreshes of maps that still cover the view.
    };

    /// Forgets every map, or one.
    void clear();
    void forget(int index) { maps_[index].box.reset(); }
    /// Decides which maps to draw again. `revision` changes whenever the casters do.
    void plan(const Needs& all, std::uint64_t revision, const Effort& effort);
    /// Whether later frames will improve some map.
    [[nodiscard]] bool is_behind() const { return behind_; }

    /// Draws the maps that were planned. Leaves the bound framebuffer as it was.
    [[nodiscard]] Result<void> refresh(const glm::dvec3& eye, const std::function<void(const Casting&)>& cast);

    /// Binds a map that is in use, and gives the way from the eye to its coordinates.
    [[nodiscard]] glm::mat4 bind(int index, const glm::dvec3& eye) const;
    /// The longer side of one of its texels, in metres.
    [[nodiscard]] double texel(int index) const;
    /// Adds those in use.
    void list(const glm::dvec3& eye, std::vector<ShadowMap>& out) const;

  private:
    struct Map {
        std::optional<gl::Framebuffer> target;
        std::optional<Bounds> box;  ///< Along the sun's axes.
        std::uint64_t revision = 0;
        std::uint64_t planned_at = 0;
        bool needs_drawing = false;
        bool is_needed = false;
    };

    std::array<Map, kMaps> maps_;
    int pixels_ = 1;
    std::uint64_t frame_ = 0;
    std::uint64_t last_refresh_ = 0;
    bool behind_ = false;
};

}  // namespace drumlin::viewer
