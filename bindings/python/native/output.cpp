#include "output.hpp"

#include <pybind11/stl.h>

#include <drumlin/decoders.hpp>
#include <drumlin/files.hpp>

#include "base/path.hpp"

namespace drumlin::python {
namespace {

/// For a struct of two numbers.
template <class Two, class Number>
std::optional<Two> two_from(py::handle given) {
    if (given.is_none()) return {};
    const auto [first, second] = given.cast<std::array<Number, 2>>();
    return Two{first, second};
}

ExportOptions options_from(const py::dict& given) {
    const auto get = [&](const char* name) { return given.attr("get")(name); };
    const auto read = [&]<class T>(const char* name, std::optional<T>& option) {
        option = get(name).cast<std::optional<T>>();
    };
    const auto text = [&](const char* name) { return get(name).cast<std::optional<std::string>>(); };

    ExportOptions options;
    options.format = text("format").value_or("");
    options.range = two_from<Range, double>(get("range"));
    options.shard = two_from<Shard, std::int64_t>(get("shard"));
    options.json = get("json").cast<bool>();
    options.gpu_instancing = get("gpu_instancing").cast<bool>();
    read("field", options.field);
    read("tile_pixels", options.tile_pixels);
    read("tile", options.tile);
    read("triangles", options.triangles);
    read("max_error", options.max_error);
    read("instances", options.instances);
    read("cliffs", options.cliffs);
    read("slice", options.slice);
    if (given.contains("detail")) options.detail = Detail{get("detail").cast<double>()};
    if (const auto form = text("form")) options.form = *form == "voxel" ? SceneForm::voxel : SceneForm::mesh;
    if (given.contains("seeds")) {
        for (const py::handle seed : get("seeds"))
            options.seeds.push_back(or_raise(kExportError, Seed::parse(seed.cast<std::string>())));
    }
    if (const auto file = text("tileset"))
        options.tileset = without_gil(kExportError, [&] { return standard_decoders().tileset(*file, FileAssets()); });
    return options;
}

py::dict dict_of(const ExportReport& report) {
    const Grid& grid = report.grid;
    py::dict facts;
    facts["format"] = report.format.name;
    facts["origin"] = py::make_tuple(grid.x.position(0), grid.z.position(0));
    facts["size"] = py::make_tuple(grid.x.count, grid.z.count);
    facts["step"] = grid.x.step;
    facts["bytes"] = report.bytes;
    facts["advice"] = text_of(report.advice);
    if (grid.y) facts["y"] = py::make_tuple(grid.y->position(0), grid.y->position(grid.y->count));
    if (report.range) facts["range"] = py::make_tuple(report.range->low, report.range->high);
    if (report.sidecar) facts["sidecar"] = py::bytes(as_text(*report.sidecar));
    return facts;
}

}  // namespace

Region region_from(const py::tuple& given) {
    return {.origin = two_from<Region::Origin, double>(py::object(given[0])),
            .size = two_from<Region::Size, std::int64_t>(py::object(given[1])),
            .step = given[2].cast<std::optional<double>>(),
            .y = two_from<Range, double>(py::object(given[3]))};
}

py::dict export_world(Engine& engine, const std::string& path, const py::tuple& region, const py::dict& given,
                      unsigned threads, const py::object& progress) {
    const World world = engine.world();
    ExportOptions options = options_from(given);
    options.region = region_from(region);
    options.threads = allowed_threads(threads);
    return dict_of(watched(kExportError, progress, [=](const Progress& watch) {
        ExportOptions with_progress = options;
        with_progress.progress = watch;
        return export_file(world, as_path(path), with_progress);
    }));
}

}  // namespace drumlin::python
