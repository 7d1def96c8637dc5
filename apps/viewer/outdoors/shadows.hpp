#pragma once

// Shadow maps, one for every two levels of patches. Each is fitted to those of its patches that are in view, holds
// only what can shade them, and is kept from frame to frame for as long as it covers them.

#include <functional>

#include "mesh/land.hpp"

namespace drumlin::viewer::mesh {

class Shadows {
  public:
    /// Draws `casters` into the bound depth buffer. `projection` starts from the eye.
    using Caster = std::function<void(std::span<const Shown* const> casters, const glm::mat4& projection)>;

    /// Forgets every map.
    void clear();
    /// Decides which maps to draw again. `revision` changes whenever the land does.
    void plan(const Land& land, std::uint64_t revision, std::span<const Shown* const> in_view);
    /// Whether later frames will improve some map.
    [[nodiscard]] bool is_behind() const { return behind_; }

    /// Draws the maps that were planned. Leaves the bound framebuffer as it was.
    [[nodiscard]] Result<void> refresh(const Land& land, const glm::dvec3& eye, const Caster& cast);

    [[nodiscard]] static int map_for(const Shown& patch) { return patch.visible.key.level / 2; }
    /// Binds a map that is in use, and gives the way from the eye to its coordinates.
    [[nodiscard]] glm::mat4 bind(int index, int unit, const glm::dvec3& eye) const;

  private:
    struct Map {
        std::optional<gl::Framebuffer> target;
        std::optional<Bounds> box;  ///< Along the sun's axes.
        std::uint64_t revision = 0;
        std::uint64_t planned_at = 0;
        bool needs_drawing = false;
    };

    [[nodiscard]] static glm::dmat4 projection(const Bounds& box, const glm::dvec3& eye);

    std::array<Map, Quadtree::kLevels / 2> maps_;
    std::uint64_t frame_ = 0;
    std::uint64_t last_refresh_ = 0;
    bool behind_ = false;
};

}  // namespace drumlin::viewer::mesh
