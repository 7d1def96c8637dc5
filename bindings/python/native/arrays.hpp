#pragma once

// Requests that give arrays. drumlin/_arguments.py has checked their types; these check what memory safety needs.

#include <drumlin/picture.hpp>

#include "engine.hpp"

namespace drumlin::python {

using Pair = std::array<double, 2>;
using Triple = std::array<std::int64_t, 3>;

void fill_grid(Engine& engine, const std::string& field, double detail, const Grid& grid, py::handle out,
               unsigned threads);
/// `y` may be None.
void fill_points(Engine& engine, const std::string& field, double detail, py::handle x, py::handle z, py::handle y,
                 py::handle out, unsigned threads);
/// `layer` names a member of `Surface`.
void fill_surface(Engine& engine, const std::string& layer, double detail, const Grid& grid, py::handle out,
                  unsigned threads);

/// The grid of a box's corners. Both are x, y, z.
[[nodiscard]] Grid block_grid(const Triple& origin, const Triple& size);
void fill_blocks(Engine& engine, const Grid& corners, py::handle out, unsigned threads);

[[nodiscard]] MapStyle map_style(Engine& engine, const Grid& map, std::optional<double> detail);
void paint_rows(Engine& engine, const Grid& map, const MapStyle& style, std::int64_t first, std::int64_t rows,
                py::handle out);

/// Python sees it as bytes, laid out as `INSTANCE` in drumlin/_records.py.
struct Instances {
    std::vector<Instance> items;
};

[[nodiscard]] Instances scatter(Engine& engine, const std::vector<std::uint32_t>& rules, const Pair& origin,
                                const Pair& size, unsigned threads);
/// Each is its points as bytes, laid out as `RIVER_POINT` there, and the name of its end.
[[nodiscard]] py::list rivers(Engine& engine, const Pair& origin, const Pair& size, double detail, unsigned threads);

}  // namespace drumlin::python
