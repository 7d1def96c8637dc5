#pragma once

#include <drumlin/plant_models.hpp>

#include "mesh/shot.hpp"
#include "outdoors/outdoors.hpp"

namespace drumlin::viewer::mesh {

/// Makes the land's draw calls, in a frame that the outdoors has begun.
class Painter {
  public:
    /// Of the last picture, without its shadows.
    struct Counts {
        std::int64_t triangles = 0;
        std::int64_t plants = 0;
    };

    explicit Painter(Outdoors& outdoors);

    /// Into one of the land's own shadow maps, which ignore the clearing.
    void cast(const Shot& shot, const Shadows::Casting& casting);
    /// Into a shadow map of what stands in the clearing.
    void cast_around_clearing(const Shot& shot, const Shadows::Casting& casting);
    void draw(const Shot& shot, const Shadows& shadows);
    void draw_wireframe(const Shot& shot);
    void draw_outlines(const Shot& shot);

    [[nodiscard]] const Counts& counts() const { return counts_; }

  private:
    class Passes;

    Outdoors& outdoors_;
    PlantModels models_;
    gl::Buffer model_vertices_;
    gl::Buffer model_indices_;
    gl::VertexArray model_array_;
    Counts counts_;
};

}  // namespace drumlin::viewer::mesh
