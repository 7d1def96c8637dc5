#pragma once

#include <drumlin/plant_models.hpp>

#include "mesh/frame_block.hpp"
#include "mesh/patterns.hpp"
#include "mesh/programs.hpp"
#include "mesh/shadows.hpp"

namespace drumlin::viewer::mesh {

/// Makes the draw calls.
class Painter {
  public:
    struct Style {
        bool wireframe = false;
        bool show_bounds = false;
    };
    /// Of the last picture, without its shadows.
    struct Counts {
        std::int64_t triangles = 0;
        std::int64_t plants = 0;
    };

    Painter();

    /// Fills the viewport, which has this many rows, and first brings the shadows up to date.
    [[nodiscard]] Result<void> paint(const Shot& shot, const Profile& profile, const Style& style, int rows,
                                     Shadows& shadows);
    [[nodiscard]] const Counts& counts() const { return counts_; }

  private:
    class Passes;

    std::optional<Programs> programs_;
    gl::Texture grain_ = make_grain();
    gl::Texture billows_ = make_billows();
    gl::Buffer frame_block_;
    gl::VertexArray no_vertices_;
    PlantModels models_;
    gl::Buffer model_vertices_;
    gl::Buffer model_indices_;
    gl::VertexArray model_array_;
    Counts counts_;
};

}  // namespace drumlin::viewer::mesh
