#include "outdoors/canvas.hpp"

#include <glm/glm.hpp>

namespace drumlin::viewer {
namespace {

constexpr double kMostSupersampled = 2560 * 1440;

Result<void> prepare(std::optional<gl::Framebuffer>& target, bool needed, glm::ivec2 size, int samples) {
    if (target && (!needed || target->size() != size)) target.reset();
    if (target || !needed) return {};
    return gl::Framebuffer::create(size, {.samples = samples}).map([&](gl::Framebuffer made) {
        target = std::move(made);
    });
}

}  // namespace

Result<void> Canvas::draw(const Picture& picture, const Profile& profile, const Paint& paint) {
    const glm::ivec2 size = picture.size;
    if (std::exchange(last_size_, size) == size && picture.may_repeat && plain_) {
        glViewport(0, 0, size.x, size.y);
        plain_->copy_to_viewport();
        return {};
    }
    const double pixels = double(size.x) * size.y;
    const bool doubles = profile.supersample && pixels <= kMostSupersampled && !picture.has_lines;
    const bool shrinks = picture.is_changing && !picture.has_lines && pixels > profile.moving_pixels;
    const double scale = doubles ? 2 : shrinks ? std::sqrt(profile.moving_pixels / pixels) : 1;
    const glm::ivec2 inner = glm::ceil(glm::dvec2(size) * scale);
    const bool multisamples = profile.samples > 1 && !doubles;
    // Samples can be merged only into a buffer of the same size and format, which the window's may not be.
    auto done = prepare(sampled_, multisamples, inner, profile.samples).and_then([&] {
        return prepare(plain_, multisamples || inner != size || profile.yields, inner, 1);
    });
    if (!done) return done;
    glViewport(0, 0, size.x, size.y);
    if (!plain_) return paint(size.y);
    {
        const gl::TargetGuard guard;
        (sampled_ ? *sampled_ : *plain_).bind();
        done = paint(inner.y);
        plain_->bind();
        if (sampled_) sampled_->copy_to_viewport();
    }
    plain_->copy_to_viewport();
    return done;
}

}  // namespace drumlin::viewer
