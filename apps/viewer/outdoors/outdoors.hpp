#pragma once

#include "outdoors/frame_block.hpp"
#include "outdoors/patterns.hpp"
#include "outdoors/programs.hpp"

namespace drumlin::viewer {

/// The sun, sky and air that the mesh and voxel views share, and the programs that draw in them.
class Outdoors {
  public:
    /// Clears the viewport, which has this many rows, and sets the state and the uniforms that all passes rely on.
    void begin(const Outlook& outlook, const Profile& profile, int rows);
    /// Says whether every program could be made.
    [[nodiscard]] Result<void> finish() const;

    [[nodiscard]] Programs& programs() { return programs_; }
    /// For a vertex shader that reads no buffer.
    void bind_no_vertices() const { no_vertices_.bind(); }

    /// Fills what nothing has covered with the sky, with a sea without end below it, or with the outlook's murk.
    void draw_backdrop(const Outlook& outlook, bool has_sea);
    void draw_outline(const Outlook& outlook, const Bounds& bounds, const glm::vec3& ink);

  private:
    Programs programs_;
    gl::Texture grain_ = make_grain();
    gl::Texture billows_ = make_billows();
    gl::Buffer frame_block_;
    gl::VertexArray no_vertices_;
};

}  // namespace drumlin::viewer
