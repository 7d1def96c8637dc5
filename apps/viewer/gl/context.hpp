#pragma once

#include <drumlin/result.hpp>
#include <memory>
#include <string>

namespace drumlin::viewer::gl {

/// An OpenGL 3.3 core context with no window or display, current on the thread that made it until it is destroyed.
/// It has no default framebuffer.
class HeadlessContext {
  public:
    /// Prefers a graphics card to a software renderer.
    [[nodiscard]] static Result<std::unique_ptr<HeadlessContext>> create();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

  private:
    explicit HeadlessContext(void* display) : display_(display) {}
    [[nodiscard]] bool start();

    void* display_;
    void* context_ = nullptr;
};

/// Of the current context.
[[nodiscard]] std::string renderer_name();
[[nodiscard]] bool is_software_renderer();

}  // namespace drumlin::viewer::gl
