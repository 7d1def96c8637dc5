#pragma once

// A world's props, and the instances of its scatter rules that have models.

#include <glm/glm.hpp>
#include <memory>

#include "outdoors/shadows.hpp"
#include "scene/scene.hpp"

namespace drumlin::viewer::models {

struct Viewpoint {
    glm::dvec3 eye{0};
    double pixel_angle = 1e-3;  ///< In radians.
    double altitude = 0;        ///< Above the ground. From higher up, less scatter is shown.
    /// How far along the ground blocks are drawn. There scatter stands on blocks, and a rule's structure replaces
    /// its model.
    double block_radius = 0;
};

/// Loads on threads of its own. Projections start from the eye, and the shaders read the `Frame` block at binding 0.
/// Drawing changes the program, the vertex array, and texture units 0 and 2.
class Models {
  public:
    /// Of the last `draw`.
    struct Counts {
        std::int64_t models = 0;
        std::int64_t triangles = 0;
    };

    explicit Models(Host host);
    ~Models();

    /// Drops the last world's models at once. `distance` is how far the view reaches. Cheap if nothing has changed.
    void set_world(const World& world, Quality quality, double distance);
    void clear();
    /// Once a frame, before drawing.
    void update(const Viewpoint& viewpoint);

    /// Draws what may shade a shadow map's box into the bound depth buffer.
    void cast(const glm::mat4& projection);
    /// Each model takes its shadows from the first of `maps` that holds it.
    void draw(const glm::mat4& projection, std::span<const ShadowMap> maps);

    /// Changes whenever shadows that were cast earlier go out of date.
    [[nodiscard]] std::uint64_t revision() const;
    /// In the world. Each holds a prop, however it is turned.
    [[nodiscard]] std::vector<Box> prop_bounds() const;
    /// No model is nearer the eye.
    [[nodiscard]] double clearance() const;
    [[nodiscard]] bool is_loading() const;
    [[nodiscard]] const std::optional<Error>& error() const;
    [[nodiscard]] Counts counts() const;

  private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace drumlin::viewer::models
