#include "outdoors/outdoors.hpp"

namespace drumlin::viewer {
namespace {

constexpr Shaders kSky{"backdrop.vert", "sky.frag"};
constexpr Shaders kSea{"backdrop.vert", "sea.frag", "#define SEA"};
constexpr Shaders kMurk{"backdrop.vert", "murk.frag"};
constexpr Shaders kOutline{"outline.vert", "line.frag"};

}  // namespace

void Outdoors::begin(const Outlook& outlook, const Profile& profile, int rows) {
    for (const GLenum feature : {GL_BLEND, GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_FRAMEBUFFER_SRGB}) glDisable(feature);
    for (const GLenum feature : {GL_DEPTH_TEST, GL_CULL_FACE}) glEnable(feature);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    programs_.set_profile(profile);
    frame_block_.upload(std::array<FrameBlock, 1>{frame_block_of(outlook, rows)}, GL_STREAM_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, frame_block_.id());
    grain_.bind(kGrainUnit);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, filter, profile.rich_shading ? GL_LINEAR : GL_NEAREST);
    billows_.bind(kBillowsUnit);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, profile.rich_shading ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    glActiveTexture(GL_TEXTURE0 + kSpareUnit);
}

Result<void> Outdoors::finish() const {
    glActiveTexture(GL_TEXTURE0);
    if (const auto& error = programs_.error()) return tl::unexpected(*error);
    return {};
}

void Outdoors::draw_backdrop(const Outlook& outlook, bool has_sea) {
    bind_no_vertices();
    glDisable(GL_CULL_FACE);
    glDepthMask(GL_FALSE);
    glEnable(GL_DEPTH_CLAMP);
    for (const float side : {1.0F, -1.0F}) {
        programs_.use(outlook.murk ? kMurk : side < 0 && has_sea ? kSea : kSky, outlook.projection).set("side", side);
        glDrawArrays(GL_TRIANGLES, 0, 6 * kDomeColumns * kDomeRows);
    }
    glDisable(GL_DEPTH_CLAMP);
    glDepthMask(GL_TRUE);
    glEnable(GL_CULL_FACE);
}

void Outdoors::draw_outline(const Outlook& outlook, const Bounds& bounds, const glm::vec3& ink) {
    const gl::Program& program = programs_.use(kOutline, outlook.projection);
    bind_no_vertices();
    program.set("ink", ink);
    program.set("centre", glm::vec3(bounds.centre - outlook.pose.eye));
    program.set("half_size", glm::vec3(bounds.half));
    glDrawArrays(GL_LINES, 0, 24);
}

}  // namespace drumlin::viewer
