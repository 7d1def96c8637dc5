// drumlin._native, which is private to the package. drumlin/_native.pyi gives its types.

#include <pybind11/stl.h>

#include "arrays.hpp"
#include "output.hpp"

namespace drumlin::python {
namespace {

/// In the order of an array's axes.
std::vector<Axis*> axes_of(Grid& grid) {
    return grid.y ? std::vector{&*grid.y, &grid.z, &grid.x} : std::vector{&grid.z, &grid.x};
}

py::tuple shape_of(const Grid& grid) {
    return grid.y ? py::make_tuple(grid.y->count, grid.z.count, grid.x.count)
                  : py::make_tuple(grid.z.count, grid.x.count);
}

Grid slice_of(Grid grid, const std::vector<std::array<std::int64_t, 2>>& spans) {
    const std::vector<Axis*> axes = axes_of(grid);
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const auto [begin, end] = spans.at(i);
        if (begin < 0 || begin >= end || end > axes[i]->count) throw py::index_error("the slice is not in the grid");
        *axes[i] = axes[i]->slice(begin, end - begin);
    }
    return grid;
}

py::list axis_tuples(Grid grid) {
    py::list tuples;
    for (const Axis* axis : axes_of(grid)) tuples.append(py::make_tuple(axis->origin, axis->count, axis->step));
    return tuples;
}

Grid grid_in(Engine& engine, const py::tuple& region) {
    return or_raise(kRequestError, region_grid(engine.world(), region_from(region)));
}

py::str text_with_settings(Engine& engine) { return text_of(or_raise(kRecipeError, recipe_text(engine.world()))); }

py::buffer_info bytes_of(Instances& instances) {
    return {reinterpret_cast<std::uint8_t*>(instances.items.data()),
            static_cast<py::ssize_t>(instances.items.size() * sizeof(Instance))};
}

template <auto list>
py::dict summaries() {
    py::dict all;
    for (const auto& item : list()) all[text_of(item.name)] = text_of(item.summary);
    return all;
}

void define(py::module_& module) {
    module.attr("version") = DRUMLIN_VERSION;
    module.def("recipes", summaries<built_in_recipes>)
        .def("formats", summaries<export_formats>)
        .def("after_fork_in_child", after_fork_in_child);

    py::class_<Grid>(module, "Grid").def("shape", shape_of).def("slice", slice_of).def("axes", axis_tuples);
    const py::class_<MapStyle> style(module, "MapStyle");
    py::class_<Instances>(module, "Instances", py::buffer_protocol()).def_buffer(bytes_of);
    module.def("block_grid", block_grid);

    py::class_<Engine>(module, "Engine")
        .def_static("open", Engine::open)
        .def_static("parse", Engine::parse)
        .def_static("restore", Engine::restore)
        .def("derive", &Engine::derive)
        .def("inputs", &Engine::inputs)
        .def("facts", &Engine::facts)
        .def("recipe_text", text_with_settings)
        .def("depends_on_y", [](Engine& engine, const std::string& name,
                                double detail) { return engine.field(name, detail).depends_on_y(); })
        .def("region", grid_in)
        .def("grid", fill_grid)
        .def("sample", fill_points)
        .def("surface", fill_surface)
        .def("blocks", fill_blocks)
        .def("map_style", map_style)
        .def("paint", paint_rows)
        .def("scatter", scatter)
        .def("rivers", rivers)
        .def("export", export_world);
}

}  // namespace
}  // namespace drumlin::python

PYBIND11_MODULE(_native, module) { drumlin::python::define(module); }
