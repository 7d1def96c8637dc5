#include "mesh/shadows.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace drumlin::viewer::mesh {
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

bool may_shade(const Bounds& caster, const Bounds& box) {
    const glm::dvec3 gap = glm::abs(caster.centre - box.centre) - caster.half - box.half;
    return gap.x < 0 && gap.y < 0 && caster.high().z > box.low().z;
}

}  // namespace

void Shadows::clear() {
    for (Map& map : maps_) {
        map.box.reset();
        map.needs_drawing = false;
    }
    behind_ = false;
}

void Shadows::plan(const Land& land, std::uint64_t revision, std::span<const Shown* const> in_view) {
    const Profile& profile = land.design().profile;
    std::array<std::optional<Bounds>, std::tuple_size_v<decltype(maps_)>> needs;
    for (const Shown* patch : in_view) {
        std::optional<Bounds>& need = needs[map_for(*patch)];
        const Bounds bounds = patch->bounds.along(sun_axes());
        need = need ? need->joined(bounds) : bounds;
    }
    ++frame_;
    const auto refit = [&](std::size_t index) {
        Map& map = maps_[index];
        map.box = fit_around(*needs[index], profile.shadow_pixels);
        map.revision = revision;
        map.planned_at = last_refresh_ = frame_;
        map.needs_drawing = true;
    };
    std::vector<std::size_t> stale;
    for (std::size_t index = 0; index < maps_.size(); ++index) {
        const Map& map = maps_[index];
        if (!needs[index]) continue;
        if (!map.box || !map.box->holds(*needs[index])) {
            refit(index);
        } else if (map.revision != revision || map.box->half.x > 2 * needs[index]->half.x + 16) {
            stale.push_back(index);
        }
    }
    behind_ = !stale.empty();
    if (behind_ && frame_ > last_refresh_ + static_cast<std::uint64_t>(profile.shadow_rest))
        refit(std::ranges::min(stale, {}, [&](std::size_t index) { return maps_[index].planned_at; }));
}

Result<void> Shadows::refresh(const Land& land, const glm::dvec3& eye, const Caster& cast) {
    const glm::ivec2 size(land.design().profile.shadow_pixels);
    std::vector<const Shown*> casters;
    for (int index = 0; index < static_cast<int>(maps_.size()); ++index) {
        Map& map = maps_[index];
        if (!std::exchange(map.needs_drawing, false) || !map.box) continue;
        if (!map.target || map.target->size() != size) {
            auto made = gl::Framebuffer::create(size, {.color = false});
            if (!made) return tl::unexpected(made.error());
            map.target = std::move(*made);
            map.target->depth()->bind(0);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        }
        casters.clear();
        for (const Shown& patch : land.shown()) {
            // Much finer patches are a few of this map's texels, at the cost of many triangles.
            if (map_for(patch) >= index - 1 && may_shade(patch.bounds.along(sun_axes()), *map.box))
                casters.push_back(&patch);
        }
        const gl::TargetGuard guard;
        map.target->bind();
        glClear(GL_DEPTH_BUFFER_BIT);
        // What lies nearer the sun than the box is flattened onto it.
        glEnable(GL_DEPTH_CLAMP);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(2, 4);
        cast(casters, projection(*map.box, eye));
        glDisable(GL_POLYGON_OFFSET_FILL);
        glDisable(GL_DEPTH_CLAMP);
    }
    return {};
}

glm::mat4 Shadows::bind(int index, int unit, const glm::dvec3& eye) const {
    const Map& map = maps_[index];
    if (!map.target || !map.box) return glm::mat4(1);
    map.target->depth()->bind(unit);
    const glm::dmat4 to_texture = glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(0.5)), glm::dvec3(0.5));
    return to_texture * projection(*map.box, eye);
}

glm::dmat4 Shadows::projection(const Bounds& box, const glm::dvec3& eye) {
    const glm::dmat4 fit = glm::scale(glm::dmat4(1), glm::dvec3(1, 1, -1) / box.half);
    return glm::translate(fit, eye * sun_axes() - box.centre) * glm::dmat4(glm::transpose(sun_axes()));
}

}  // namespace drumlin::viewer::mesh
