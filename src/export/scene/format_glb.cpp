#include <fmt/core.h>

#include <cmath>

#include "base/failure.hpp"
#include "export/scene/scenes.hpp"

namespace drumlin::exporting {
namespace {

bool wants_blocks(const ExportOptions& options) { return options.form == SceneForm::voxel; }

void check_scene_options(const ExportOptions& options) {
    if (options.triangles && options.max_error) refuse("give either --triangles or --max-error, not both");
    if (options.triangles.value_or(1) < 1)
        refuse(fmt::format("there must be at least 1 triangle, not {}", *options.triangles));
    if (const double error = options.max_error.value_or(0); !std::isfinite(error) || error < 0)
        refuse(fmt::format("the error must be a number of metres from 0 up, not {}", error));
    if (options.instances.value_or(0) < 0) refuse(fmt::format("there cannot be {} instances", *options.instances));
    if (!wants_blocks(options) && options.region.y)
        refuse("a height mesh cannot take --y", "add --form voxel for blocks");
    if (wants_blocks(options) && (options.region.step.value_or(1) != 1 || options.detail))
        refuse("a scene of blocks cannot take --step or --detail",
               "--triangles and --max-error make its blocks larger");
}

Result<Written> write_glb(const Job& job) {
    return catching_failure([&] {
        check_scene_options(job.options);
        scene::Glb glb(job.output);
        const auto [grid, report] = wants_blocks(job.options) ? add_blocks(job, glb) : add_land(job, glb);
        const std::string facts = fmt::format(
            R"({{"form":"{}","centre":[{},0,{}],"triangles":{},"max_error":{},"instances":{},"instances_left_out":{}}})",
            wants_blocks(job.options) ? "voxel" : "mesh", report.centre.x, report.centre.z, report.triangles,
            report.max_error, report.instances, report.instances_left_out);
        glb.write(facts);
        return Written{.grid = grid, .scene = report, .facts = facts};
    });
}

}  // namespace

constinit const Format kGlbFormat{
    .about = {.name = "glb",
              .extension = ".glb",
              .summary = "a glTF scene for Blender or any engine: ground or blocks, water and trees"},
    .takes = {.y = true, .detail = true, .scene = true},
    .write = write_glb,
};

}  // namespace drumlin::exporting
