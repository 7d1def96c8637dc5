#include "outdoors/programs.hpp"

#include <fmt/core.h>

#include <array>

namespace drumlin::viewer {

void Programs::set_profile(const Profile& profile) {
    std::string prelude = fmt::format(
        "#define RICH {:d}\n#define TEXELS {}.0\n#define BORDER {}.0\n#define DOME_COLUMNS {}\n#define DOME_ROWS {}\n",
        profile.rich_shading, profile.texels, kMapBorder, kDomeColumns, kDomeRows);
    if (prelude == prelude_) return;
    prelude_ = std::move(prelude);
    programs_.clear();
    error_.reset();
}

const gl::Program& Programs::use(const Shaders& shaders, const glm::mat4& projection, std::string_view more_defines) {
    const std::pair key(&shaders, std::string(more_defines));
    auto found = programs_.find(key);
    if (found == programs_.end()) found = programs_.emplace(key, load(shaders, more_defines)).first;
    found->second.use();
    found->second.set("projection", projection);
    return found->second;
}

gl::Program Programs::load(const Shaders& shaders, std::string_view more_defines) {
    // In the order of `Unit`.
    constexpr std::array<std::string_view, kSpareUnit> kSamplers{"cover_map", "shape_map",    "shadow_map", "grain",
                                                                 "billows",   "clearing_map", "tiles",      "quads",
                                                                 "tint_map",  "daylight_map"};
    auto program = gl::Program::load(shaders.vertex, shaders.fragment,
                                     fmt::format("{}{}\n{}", prelude_, shaders.defines, more_defines));
    if (!program) {
        error_ = program.error();
        return {};
    }
    program->use();
    for (int unit = 0; unit < kSpareUnit; ++unit) program->set(kSamplers[unit], unit);
    return std::move(*program);
}

}  // namespace drumlin::viewer
