#include "arrays.hpp"

#include <cstddef>
#include <limits>

#include "pieces.hpp"

namespace drumlin::python {
namespace {

static_assert(offsetof(Instance, anchor) == 24 && offsetof(Instance, rule) == 48 && offsetof(Instance, size) == 60 &&
              sizeof(Instance) == 64);
constexpr std::size_t kRiverPointBytes = 28;
static_assert(offsetof(RiverPoint, catchment) + sizeof(float) == kRiverPointBytes);

/// The memory of a contiguous array, or none for None. No NumPy headers are used, so one build suits every NumPy.
class Memory {
  public:
    Memory(py::handle array, int flags) {
        if (!array.is_none() && PyObject_GetBuffer(array.ptr(), &view_, flags) != 0) throw py::error_already_set();
    }
    ~Memory() { PyBuffer_Release(&view_); }
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;

    [[nodiscard]] std::span<std::byte> bytes() const {
        return {static_cast<std::byte*>(view_.buf), static_cast<std::size_t>(view_.len)};
    }

  private:
    Py_buffer view_{};
};

template <class T>
std::span<T> as(std::span<std::byte> bytes) {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

void fill_array(const Request& request, py::handle out) { fill(request, Memory(out, PyBUF_WRITABLE).bytes()); }

Counts counts_of(const Grid& grid) { return {grid.x.count, grid.z.count, grid.y ? grid.y->count : 1}; }

Grid part_of(const Grid& grid, const Piece& piece) {
    Grid part{grid.x.slice(piece.first[0], piece.count[0]), grid.z.slice(piece.first[1], piece.count[1])};
    if (grid.y) part.y = grid.y->slice(piece.first[2], piece.count[2]);
    return part;
}

template <class T>
void fill_layer(const World& world, std::span<T> Surface::*layer, std::size_t planes, double detail, const Grid& grid,
                py::handle out, Threads threads) {
    const auto make = [&](const Piece& piece, std::span<std::byte> bytes) {
        Surface surface;
        surface.*layer = as<T>(bytes);
        return world.surface(part_of(grid, piece), surface, {detail}, threads);
    };
    fill_array({.count = {grid.x.count, grid.z.count, static_cast<std::int64_t>(planes)},
                .item_bytes = sizeof(T),
                .weight = weight_of(world, grid.x.step, detail),
                .splits_layers = false,
                .make = make},
               out);
}

}  // namespace

void fill_grid(Engine& engine, const std::string& field, double detail, const Grid& grid, py::handle out,
               unsigned threads) {
    const Field compiled = engine.field(field, detail);
    const Threads allowed = allowed_threads(threads);
    const auto make = [&](const Piece& piece, std::span<std::byte> bytes) {
        return compiled.grid(part_of(grid, piece), as<float>(bytes), allowed);
    };
    fill_array({.count = counts_of(grid), .weight = weight_of(engine.world(), grid.x.step, detail), .make = make}, out);
}

void fill_points(Engine& engine, const std::string& field, double detail, py::handle x, py::handle z, py::handle y,
                 py::handle out, unsigned threads) {
    constexpr double kAnyGap = std::numeric_limits<double>::max();
    const Field compiled = engine.field(field, detail);
    const Threads allowed = allowed_threads(threads);
    const Memory xs(x, PyBUF_SIMPLE);
    const Memory zs(z, PyBUF_SIMPLE);
    const Memory ys(y, PyBUF_SIMPLE);
    const Points all{as<double>(xs.bytes()), as<double>(zs.bytes()), as<double>(ys.bytes())};
    if (all.z.size() != all.x.size() || (!all.y.empty() && all.y.size() != all.x.size()))
        throw py::value_error("the arrays of coordinates differ in length");

    const auto make = [&](const Piece& piece, std::span<std::byte> bytes) {
        const auto part = [&](std::span<const double> values) {
            return values.empty() ? values : values.subspan(piece.first[0], piece.count[0]);
        };
        return compiled.sample({part(all.x), part(all.z), part(all.y)}, as<float>(bytes), allowed);
    };
    fill_array({.count = {std::ssize(all.x), 1, 1}, .weight = weight_of(engine.world(), kAnyGap, detail), .make = make},
               out);
}

void fill_surface(Engine& engine, const std::string& layer, double detail, const Grid& grid, py::handle out,
                  unsigned threads) {
    const World world = engine.world();
    const auto with = [&](auto member, std::size_t planes = 1) {
        fill_layer(world, member, planes, detail, grid, out, allowed_threads(threads));
    };
    if (layer == "height") return with(&Surface::height);
    if (layer == "water_level") return with(&Surface::water_level);
    if (layer == "biome") return with(&Surface::biome);
    if (layer == "tile") return with(&Surface::tile);
    if (layer == "color") return with(&Surface::color);
    if (layer == "weights") return with(&Surface::weights, world.materials().size());
    if (layer == "density") return with(&Surface::density, world.scatter_rules().size());
    throw py::value_error("a surface has no such layer");
}

Grid block_grid(const Triple& origin, const Triple& size) {
    const auto axis = [&](std::size_t i) { return Axis{.origin = static_cast<double>(origin[i]), .count = size[i]}; };
    const Grid corners{.x = axis(0), .z = axis(2), .y = axis(1)};
    or_raise(kRequestError, sample_count(corners));
    return corners;
}

void fill_blocks(Engine& engine, const Grid& corners, py::handle out, unsigned threads) {
    const World world = engine.world();
    const Threads allowed = allowed_threads(threads);
    const auto make = [&](const Piece& piece, std::span<std::byte> bytes) {
        const Grid part = part_of(corners, piece);
        const Axis y = part.y.value_or(Axis{});
        const auto first = [](const Axis& axis) { return static_cast<std::int64_t>(axis.position(0)); };
        return world.blocks({{first(part.x), first(y), first(part.z)}, {part.x.count, y.count, part.z.count}},
                            as<BlockId>(bytes), allowed);
    };
    fill_array({.count = counts_of(corners), .item_bytes = sizeof(BlockId), .make = make}, out);
}

MapStyle map_style(Engine& engine, const Grid& map, std::optional<double> detail) {
    const World world = engine.world();
    const Detail chosen = detail ? Detail{*detail} : map_detail(map.x.step);
    return without_gil(kRequestError, [&] { return choose_map_style(world, map, MapCover::natural, chosen); });
}

void paint_rows(Engine& engine, const Grid& map, const MapStyle& style, std::int64_t first, std::int64_t rows,
                py::handle out) {
    const World world = engine.world();
    const Memory rgb(out, PyBUF_WRITABLE);
    without_gil(kRequestError, [&] {
        return paint_map(world, map, style, {0, first, map.x.count, rows}, as<std::uint8_t>(rgb.bytes()));
    });
}

Instances scatter(Engine& engine, const std::vector<std::uint32_t>& rules, const Pair& origin, const Pair& size,
                  unsigned threads) {
    const World world = engine.world();
    const Threads allowed = allowed_threads(threads);
    const Area area{origin[0], origin[1], size[0], size[1]};
    return {without_gil(kRequestError, [&] { return world.scatter_of(rules, area, allowed); })};
}

py::list rivers(Engine& engine, const Pair& origin, const Pair& size, double detail, unsigned threads) {
    constexpr std::array kEnds{"sea", "lake", "river", "edge"};
    const World world = engine.world();
    const Threads allowed = allowed_threads(threads);
    const Area area{origin[0], origin[1], size[0], size[1]};
    const auto trace = [=](const Progress& progress) { return world.rivers(area, {detail}, allowed, progress); };

    py::list all;
    for (const River& river : watched(kRequestError, py::none(), trace)) {
        std::string packed;  // Without the padding, whose bytes could be anything.
        for (const RiverPoint& point : river.points)
            packed.append(reinterpret_cast<const char*>(&point), kRiverPointBytes);
        all.append(py::make_tuple(py::bytearray(packed), kEnds.at(static_cast<std::size_t>(river.end))));
    }
    return all;
}

}  // namespace drumlin::python
