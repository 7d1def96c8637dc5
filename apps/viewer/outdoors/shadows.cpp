#include "outdoors/shadows.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "outdoors/programs.hpp"

namespace drumlin::viewer {
namespace {

/// The third points at the sun.
const glm::dmat3& sun_axes() {
    static const glm::dmat3 axes = axes_of({kSun.yaw + 180, -kSun.pitch});
    return axes;
}

/// With room for the camera to move. Sizes come in steps and texels stay put, so that edges do not crawl.
Bounds fit_around(const Bounds& needed, int pixels) {
    const glm::dvec3 half = glm::exp2(glm::ceil(3.0 * glm::log2(1.1 * needed.half + 8.0)) / 3.0);
    const glm::dvec3 texel = 2.0 * half / double(pixels);
    return {glm::round(needed.centre / texel) * texel, half};
}

glm::dmat4 projection_of(const Bounds& box, const glm::dvec3& eye) {
    const glm::dmat4 fit = glm::scale(glm::dmat4(1), glm::dvec3(1, 1, -1) / box.half);
    return glm::translate(fit, eye * sun_axes() - box.centre) * glm::dmat4(glm::transpose(sun_axes()));
}

glm::mat4 to_texture(const Bounds& box, const glm::dvec3& eye) {
    return glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(0.5)), glm::dvec3(0.5)) * projection_of(box, eye);
}

}  // namespace

void Shadows::Needs::add(int map, const Bounds& bounds) {
    std::optional<Bounds>& box = boxes_[map];
    const Bounds turned = bounds.along(sun_axes());
    box = box ? box->joined(turned) : turned;
}

bool Shadows::Casting::is_shaded_by(const Bounds& caster) const {
    const Bounds turned = caster.along(sun_axes());
    const glm::dvec3 gap = glm::abs(turned.centre - box.centre) - turned.half - box.half;
    return gap.x < 0 && gap.y < 0 && turned.high().z > box.low().z;
}

void Shadows::clear() {
    for (Map& map : maps_) {
        map.box.reset();
        map.needs_drawing = false;
    }
    behind_ = false;
}

void Shadows::plan(const Needs& all, std::uint64_t revision, const Effort& effort) {
    if (std::exchange(pixels_, effort.pixels) != effort.pixels) clear();
    const auto& needs = all.boxes_;
    ++frame_;
    const auto refit = [&](std::size_t index) {
        Map& map = maps_[index];
        map.box = fit_around(*needs[index], pixels_);
        map.revision = revision;
        map.planned_at = last_refresh_ = frame_;
        map.needs_drawing = true;
    };
    std::vector<std::size_t> stale;
    for (std::size_t index = 0; index < maps_.size(); ++index) {
        Map& map = maps_[index];
        map.is_needed = needs[index].has_value();
        if (!needs[index]) continue;
        if (!map.box || !map.box->holds(*needs[index])) {
            refit(index);
        } else if (map.revision != revision || map.box->half.x > 2 * needs[index]->half.x + 16) {
            stale.push_back(index);
        }
    }
    behind_ = !stale.empty();
    if (behind_ && frame_ > last_refresh_ + static_cast<std::uint64_t>(effort.rest))
        refit(std::ranges::min(stale, {}, [&](std::size_t index) { return maps_[index].planned_at; }));
}

Result<void> Shadows::refresh(const glm::dvec3& eye, const std::function<void(const Casting&)>& cast) {
    const glm::ivec2 size(pixels_);
    for (int index = 0; index < static_cast<int>(maps_.size()); ++index) {
        Map& map = maps_[index];
        if (!std::exchange(map.needs_drawing, false) || !map.box) continue;
        if (!map.target || map.target->size() != size) {
            glActiveTexture(GL_TEXTURE0 + kSpareUnit);
            auto made = gl::Framebuffer::create(size, {.color = false});
            if (!made) return tl::unexpected(made.error());
            map.target = std::move(*made);
            map.target->depth()->bind(kSpareUnit);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        }
        const gl::TargetGuard guard;
        map.target->bind();
        glClear(GL_DEPTH_BUFFER_BIT);
        // What lies nearer the sun than the box is flattened onto it.
        glEnable(GL_DEPTH_CLAMP);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(2, 4);
        cast({index, projection_of(*map.box, eye), *map.box});
        glDisable(GL_POLYGON_OFFSET_FILL);
        glDisable(GL_DEPTH_CLAMP);
    }
    return {};
}

glm::mat4 Shadows::bind(int index, const glm::dvec3& eye) const {
    const Map& map = maps_[index];
    if (!map.target || !map.box) return glm::mat4(1);
    map.target->depth()->bind(kShadowUnit);
    return to_texture(*map.box, eye);
}

double Shadows::texel(int index) const {
    const std::optional<Bounds>& box = maps_[index].box;
    return box ? 2 * std::max(box->half.x, box->half.y) / pixels_ : 0;
}

void Shadows::list(const glm::dvec3& eye, std::vector<ShadowMap>& out) const {
    for (const Map& map : maps_) {
        if (map.is_needed && map.target && map.box) out.push_back({&*map.target->depth(), to_texture(*map.box, eye)});
    }
}

}  // namespace drumlin::viewer
