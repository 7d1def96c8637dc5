#pragma once

// Exports.

#include <drumlin/export.hpp>

#include "engine.hpp"

namespace drumlin::python {

/// `given` holds origin, size, step and y, each of which may be None.
[[nodiscard]] Region region_from(const py::tuple& given);

/// `given` holds the options that drumlin/_export.py lists. Returns the arguments of its `ExportReport`.
[[nodiscard]] py::dict export_world(Engine& engine, const std::string& path, const py::tuple& region,
                                    const py::dict& given, unsigned threads, const py::object& progress);

}  // namespace drumlin::python
