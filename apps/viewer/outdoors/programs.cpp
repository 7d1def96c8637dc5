#include "mesh/programs.hpp"

#include <fmt/core.h>

#include "mesh/ground_maps.hpp"

namespace drumlin::viewer::mesh {
namespace {

struct Sources {
    std::string_view vertex;
    std::string_view fragment;
    std::string_view defines = {};
};

/// In the order of `Pass`.
constexpr std::array<Sources, static_cast<std::size_t>(Pass::count)> kSources{{
    {"ground.vert", "ground.frag", "#define LAND 1\n#define WATER 0"},
    {"ground.vert", "ground.frag", "#define LAND 0\n#define WATER 1"},
    {"ground.vert", "ground.frag", "#define LAND 1\n#define WATER 1"},
    {"ground.vert", "depth.frag", "#define CASTER"},
    {"ground.vert", "wall.frag", "#define WALL"},
    {"ground.vert", "line.frag"},
    {"plant.vert", "plant.frag"},
    {"plant.vert", "depth.frag"},
    {"backdrop.vert", "sky.frag"},
    {"backdrop.vert", "sea.frag", "#define SEA"},
    {"outline.vert", "line.frag"},
}};

}  // namespace

Result<Programs> Programs::load(const Profile& profile) {
    Programs all;
    all.texels_ = profile.texels;
    all.rich_ = profile.rich_shading;
    const std::string shared = fmt::format(
        "#define RICH {:d}\n#define TEXELS {}.0\n#define BORDER {}.0\n#define DOME_COLUMNS {}\n#define DOME_ROWS {}\n",
        profile.rich_shading, profile.texels, kMapBorder, kDomeColumns, kDomeRows);
    for (const Sources& sources : kSources) {
        auto program = gl::Program::load(sources.vertex, sources.fragment, shared + std::string(sources.defines));
        if (!program) return tl::unexpected(program.error());
        program->use();
        program->set("cover_map", kCoverUnit);
        program->set("shape_map", kShapeUnit);
        program->set("shadow_map", kShadowUnit);
        program->set("grain", kGrainUnit);
        program->set("billows", kBillowsUnit);
        all.programs_.push_back(std::move(*program));
    }
    return all;
}

bool Programs::suits(const Profile& profile) const {
    return profile.texels == texels_ && profile.rich_shading == rich_;
}

const gl::Program& Programs::use(Pass pass, const glm::mat4& projection) const {
    const gl::Program& program = programs_[static_cast<std::size_t>(pass)];
    program.use();
    program.set("projection", projection);
    return program;
}

}  // namespace drumlin::viewer::mesh
