#pragma once

#include <map>

#include "gl/program.hpp"
#include "models/flock.hpp"

namespace drumlin::viewer::models {

/// Keeps models on the graphics card, and makes the draw calls.
class ModelPainter {
  public:
    enum class Pass : std::uint8_t { shaded, caster };

    /// Forgets what only the last wardrobe had.
    void set_wardrobe(std::shared_ptr<const Wardrobe> wardrobe);
    [[nodiscard]] const std::shared_ptr<const Wardrobe>& wardrobe() const { return wardrobe_; }

    /// The flock's models are the wardrobe's.
    [[nodiscard]] Result<void> paint(const Flock& flock, Pass pass, bool rich, const glm::mat4& projection,
                                     std::span<const ShadowMap> maps);

  private:
    struct Loaded {
        explicit Loaded(const Model& model);

        gl::Buffer vertices;
        gl::Buffer indices;
        gl::VertexArray array;
    };

    [[nodiscard]] Result<const gl::Program*> program_for(Pass pass, bool rich, bool textured);
    void bind_texture(const Bitmap& bitmap);
    void bind_batch(const Batch& batch);

    std::shared_ptr<const Wardrobe> wardrobe_;
    // Each is made when it is first drawn.
    std::map<const Model*, Loaded> models_;
    std::map<const Bitmap*, gl::Texture> textures_;
    std::map<std::string, gl::Program> programs_;
    gl::Buffer placed_;
};

}  // namespace drumlin::viewer::models
