// Regions are read on a lattice, blurred there in integers, and interpolated by a cubic B-spline.
// A node's weights depend only on the regions around it, so tiles of the lattice are just a cache.

#include "field/blend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/position.hpp"
#include "base/shared_cache.hpp"
#include "field/evaluate.hpp"
#include "field/nested.hpp"

namespace drumlin::field {
namespace {

constexpr std::int64_t kTileCells = 32;
constexpr std::size_t kTileNodes = kTileCells + 3;  // A spline reads one node before its cell and two after.
/// With fewer samples to a tile than this, each gets a tile of one cell instead.
constexpr double kFewestInTile = 6;
constexpr double kCellsInWidth = 12;
constexpr std::size_t kCacheBytes = std::size_t{32} << 20;
constexpr std::int64_t kMostTilesBounded = 64;

/// Where a coordinate falls among the nodes of a tile.
struct Knot {
    std::int64_t tile = 0;
    std::size_t node = 0;  ///< The first of four.
    std::array<float, 3> weights{};
    bool valid = false;

    Knot() = default;
    Knot(double position, double spacing, std::int64_t tile_cells) : valid(in_reach(position)) {
        if (!valid) return;
        const double cell = std::floor(position / spacing);
        const auto t = static_cast<float>(position / spacing - cell);
        const float u = 1 - t;
        tile = divide_down(static_cast<std::int64_t>(cell), tile_cells);
        node = static_cast<std::size_t>(static_cast<std::int64_t>(cell) - tile * tile_cells);
        weights = {u * u * u / 6, (4 - u * u * (6 - 3 * u)) / 6, t * t * t / 6};
    }

    // Measured from the second value, so that equal values give exactly themselves.
    [[nodiscard]] float spline(float a, float b, float c, float d) const {
        return b + (weights[0] * (a - b) + weights[1] * (c - b) + weights[2] * (d - b));
    }
    [[nodiscard]] float along(const float* row) const {
        return spline(row[node], row[node + 1], row[node + 2], row[node + 3]);
    }
};

float unit(float weight) { return std::min(std::max(weight, 0.0F), 1.0F) + 0.0F; }

struct Tile {
    std::vector<std::size_t> regions;  ///< Those present, in order. If there is one, it has no weights.
    std::vector<float> weights;

    [[nodiscard]] std::size_t bytes() const { return weights.size() * sizeof(float); }
    [[nodiscard]] bool has(std::size_t region) const { return std::ranges::binary_search(regions, region); }
    /// Null if the weight is the same all over: `has(region)`.
    [[nodiscard]] const float* plane(std::size_t region) const {
        if (regions.size() == 1 || !has(region)) return nullptr;
        return &weights[(std::ranges::lower_bound(regions, region) - regions.begin()) *
                        (weights.size() / regions.size())];
    }
};

// Replaces rows of `width` by the sums of each run of `length` of them, in place. Twice over, that is a tent.
void box_blur(std::vector<std::int32_t>& values, std::size_t width, std::size_t length) {
    const std::size_t rows = values.size() / width - length + 1;
    std::vector<std::int32_t> sums(width);
    for (std::size_t row = 0; row + 1 < length; ++row)
        std::transform(sums.begin(), sums.end(), &values[row * width], sums.begin(), std::plus<>());
    for (std::size_t row = 0; row < rows; ++row) {
        std::int32_t* first = &values[row * width];
        const std::int32_t* last = first + (length - 1) * width;
        for (std::size_t i = 0; i < width; ++i) {
            const std::int32_t sum = sums[i] + last[i];
            sums[i] = sum - std::exchange(first[i], sum);
        }
    }
    values.resize(rows * width);
}

// Blurs down the columns, and turns the result so that the next call works along the other axis.
void blur_and_turn(std::vector<std::int32_t>& values, std::size_t width, std::size_t radius) {
    box_blur(values, width, radius);
    box_blur(values, width, radius);
    const std::size_t rows = values.size() / width;
    std::vector<std::int32_t> turned(values.size());
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t i = 0; i < width; ++i) turned[i * rows + row] = values[row * width + i];
    }
    values = std::move(turned);
}

class Lattice {
  public:
    Lattice(Program regions, std::span<const double> widths, double detail)
        : program_(std::move(regions)), widths_(widths.begin(), widths.end()) {
        const double narrowest = std::max(std::ranges::min(widths), std::ranges::max(widths) / 10);
        spacing_ = std::max(narrowest / kCellsInWidth, detail);
        for (const double width : widths)
            radii_.push_back(static_cast<std::size_t>(std::max(std::max(width, narrowest) / spacing_ / 2 + 0.5, 1.0)));
    }

    /// With nodes `detail` apart. Every region's weight shares the one.
    [[nodiscard]] std::shared_ptr<const Lattice> coarser(double detail) const {
        const std::lock_guard lock(mutex_);
        std::erase_if(coarser_, [](const auto& entry) { return entry.second.expired(); });
        std::shared_ptr<const Lattice> lattice = coarser_[detail].lock();
        if (!lattice) coarser_[detail] = lattice = std::make_shared<const Lattice>(program_, widths_, detail);
        return lattice;
    }

    [[nodiscard]] double spacing() const { return spacing_; }
    [[nodiscard]] std::shared_ptr<const Tile> tile(std::int64_t x, std::int64_t z, std::int64_t cells) const {
        return cache_.get({x, z, cells}, [&] { return make(x, z, cells); });
    }

  private:
    [[nodiscard]] Tile make(std::int64_t x, std::int64_t z, std::int64_t cells) const {
        const auto nodes = static_cast<std::size_t>(cells + 3);
        const std::size_t halo = std::ranges::max(radii_) - 1;
        const std::size_t side = nodes + 2 * halo;
        const auto axis = [&](std::int64_t tile) {
            return Axis{0, static_cast<std::int64_t>(side), spacing_,
                        tile * cells - 1 - static_cast<std::int64_t>(halo)};
        };
        const auto span = [](const Axis& of) { return Range{of.position(0), of.position(of.count - 1)}; };
        const Grid grid{axis(x), axis(z)};
        if (const Interval all = program_.bound({span(grid.x), span(grid.z)}); program_.optimised && all.single())
            return {{static_cast<std::size_t>(all.low)}, {}};

        std::vector<float> regions(side * side);
        static_cast<void>(
            evaluate(program_, grid, std::array{regions.data()}, 1));  // A choice among constants is finite.
        Tile tile;
        // Borders are few, so most samples repeat the one before.
        float previous = -1;
        for (const float region : regions) {
            if (region == previous) continue;
            previous = region;
            const auto place = std::ranges::lower_bound(tile.regions, static_cast<std::size_t>(region));
            if (!tile.has(static_cast<std::size_t>(region)))
                tile.regions.insert(place, static_cast<std::size_t>(region));
        }
        if (tile.regions.size() == 1) return tile;

        std::vector<float> total(nodes * nodes);
        for (const std::size_t region : tile.regions) {
            const std::vector<float> share = blurred(regions, side, nodes, region);
            for (std::size_t i = 0; i < total.size(); ++i) total[i] += share[i];
            tile.weights.insert(tile.weights.end(), share.begin(), share.end());
        }
        for (float* plane = tile.weights.data(); plane != tile.weights.data() + tile.weights.size();
             plane += total.size())
            std::transform(plane, plane + total.size(), total.begin(), plane, std::divides<>());
        return tile;
    }

    // The region's share of a tent around each node.
    [[nodiscard]] std::vector<float> blurred(const std::vector<float>& regions, std::size_t side, std::size_t nodes,
                                             std::size_t region) const {
        const std::size_t radius = radii_[region];
        const std::size_t width = nodes + 2 * (radius - 1);
        const float* corner = &regions[(side - width) / 2 * (side + 1)];
        std::vector<std::int32_t> counts(width * width);
        for (std::size_t row = 0; row < width; ++row) {
            for (std::size_t i = 0; i < width; ++i)
                counts[row * width + i] = corner[row * side + i] == static_cast<float>(region) ? 1 : 0;
        }
        blur_and_turn(counts, width, radius);
        blur_and_turn(counts, nodes, radius);
        const auto whole = static_cast<float>(radius * radius * radius * radius);
        std::vector<float> share(counts.size());
        std::ranges::transform(counts, share.begin(),
                               [&](std::int32_t count) { return static_cast<float>(count) / whole; });
        return share;
    }

    Program program_;
    std::vector<double> widths_;
    mutable std::mutex mutex_;
    mutable std::map<double, std::weak_ptr<const Lattice>> coarser_;
    double spacing_;
    std::vector<std::size_t> radii_;  // In cells.
    SharedCache<Tile> cache_{kCacheBytes};
};

class Weight final : public Sampler {
  public:
    Weight(std::shared_ptr<const Lattice> lattice, std::size_t region) : lattice_(std::move(lattice)), region_(region) {
        describe({.kernel = points, .constants = this, .has_grid = true, .decides = true});
    }

    [[nodiscard]] Interval bound(std::span<const Interval> args, bool /*tight*/) const override {
        const std::array corners{knot(args[0].low), knot(args[0].high), knot(args[1].low), knot(args[1].high)};
        if (args[0].maybe_nan || args[1].maybe_nan || !std::ranges::all_of(corners, &Knot::valid)) return {0, 1, true};
        const auto& [west, east, north, south] = corners;
        if (east.tile - west.tile >= kMostTilesBounded / (south.tile - north.tile + 1)) return {0, 1, false};
        Interval result{1, 0, false};
        for (std::int64_t z = north.tile; z <= south.tile; ++z) {
            for (std::int64_t x = west.tile; x <= east.tile && result.low >= result.high; ++x) {
                const std::shared_ptr<const Tile> tile = lattice_->tile(x, z, kTileCells);
                if (tile->has(region_)) result.high = 1;
                if (!tile->has(region_) || tile->regions.size() > 1) result.low = 0;
            }
        }
        return result;
    }

    [[nodiscard]] std::unique_ptr<Sampler> coarser(double detail) const override {
        return detail > lattice_->spacing() ? std::make_unique<Weight>(lattice_->coarser(detail), region_) : nullptr;
    }

    void grid(const noise::GridJob& job) const override {
        const std::int64_t cells = cells_for({job.coordinates[kX], job.count[kX]}, {job.coordinates[kZ], job.count[kZ]},
                                             job.count[kX] * job.count[kZ]);
        std::array<std::vector<Knot>, 2> knots;
        for (std::size_t axis = 0; axis < 2; ++axis) {
            for (std::size_t i = 0; i < job.count[axis]; ++i)
                knots[axis].push_back(knot(job.coordinates[axis][i], cells));
        }
        for_each_tile(knots[kZ], [&](std::size_t row, std::span<const Knot> rows) {
            for_each_tile(knots[kX], [&](std::size_t column, std::span<const Knot> columns) {
                patch(columns, rows, cells, job.out + row * job.stride[kZ] + column, job.stride[kZ]);
            });
        });
    }

  private:
    static constexpr std::size_t kLongestRun = 128;

    [[nodiscard]] Knot knot(double position, std::int64_t cells = kTileCells) const {
        return {position, lattice_->spacing(), cells};
    }

    // Either size of tile gives the same bits.
    [[nodiscard]] std::int64_t cells_for(std::span<const double> x, std::span<const double> z,
                                         std::size_t samples) const {
        const auto tiles = [&](std::span<const double> along) {
            const auto [low, high] = std::ranges::minmax(along);
            return 1 + (high - low) / (kTileCells * lattice_->spacing());
        };
        return static_cast<double>(samples) >= kFewestInTile * tiles(x) * tiles(z) ? kTileCells : 1;
    }

    template <class Visit>
    static void for_each_tile(std::span<const Knot> knots, const Visit& visit) {
        for (std::size_t begin = 0, end = 0; begin < knots.size(); begin = end) {
            while (end < std::min(knots.size(), begin + kLongestRun) && knots[end].tile == knots[begin].tile &&
                   knots[end].valid == knots[begin].valid)
                ++end;
            visit(begin, knots.subspan(begin, end - begin));
        }
    }

    void patch(std::span<const Knot> columns, std::span<const Knot> rows, std::int64_t cells, float* out,
               std::size_t stride) const {
        const bool valid = columns[0].valid && rows[0].valid;
        const std::shared_ptr<const Tile> tile = valid ? lattice_->tile(columns[0].tile, rows[0].tile, cells) : nullptr;
        const float* plane = valid ? tile->plane(region_) : nullptr;
        if (plane == nullptr) {
            const float value =
                valid ? static_cast<float>(tile->has(region_)) : std::numeric_limits<float>::quiet_NaN();
            for (std::size_t row = 0; row < rows.size(); ++row) std::fill_n(out + row * stride, columns.size(), value);
            return;
        }
        std::array<std::array<float, kLongestRun>, kTileNodes> lines;
        std::array<bool, kTileNodes> drawn{};
        for (const Knot row : rows) {
            for (std::size_t node = row.node; node < row.node + 4; ++node) {
                if (std::exchange(drawn[node], true)) continue;
                for (std::size_t i = 0; i < columns.size(); ++i)
                    lines[node][i] = columns[i].along(plane + node * (cells + 3));
            }
            const auto* line = &lines[row.node];
            for (std::size_t i = 0; i < columns.size(); ++i)
                out[i] = unit(row.spline(line[0][i], line[1][i], line[2][i], line[3][i]));
            out += stride;
        }
    }

    static void points(const void* constants, const Operand* in, std::size_t count, void* results) {
        const auto& self = *static_cast<const Weight*>(constants);
        auto* out = static_cast<float*>(results);
        const auto all = [&](const Operand& of) { return std::span(of.at<double>(0), of.index_mask == 0 ? 1 : count); };
        const std::int64_t cells = self.cells_for(all(in[0]), all(in[1]), count);
        std::shared_ptr<const Tile> tile;
        TileKey held;
        const float* plane = nullptr;
        float level = 0;
        std::array<double, 2> middle{};
        // Most tiles have one weight all over, and well inside the last such there is nothing to work out.
        double level_within = -1;
        const double side = static_cast<double>(cells) * self.lattice_->spacing();
        for (std::size_t i = 0; i < count; ++i) {
            const std::array at{*in[0].at<double>(i), *in[1].at<double>(i)};
            out[i] = level;
            if (std::abs(at[0] - middle[0]) < level_within && std::abs(at[1] - middle[1]) < level_within) continue;
            const Knot x = self.knot(at[0], cells);
            const Knot z = self.knot(at[1], cells);
            out[i] = std::numeric_limits<float>::quiet_NaN();
            if (!x.valid || !z.valid) continue;
            if (const TileKey key{x.tile, z.tile}; !tile || key != held) {
                tile = self.lattice_->tile(x.tile, z.tile, cells);
                held = key;
                plane = tile->plane(self.region_);
                level = static_cast<float>(tile->has(self.region_));
                middle = {(static_cast<double>(x.tile) + 0.5) * side, (static_cast<double>(z.tile) + 0.5) * side};
                const bool near = std::max(std::abs(middle[0]), std::abs(middle[1])) + side < kWorldLimit;
                level_within = plane == nullptr && near ? (side - self.lattice_->spacing()) / 2 : -1;
            }
            const auto line = [&](std::size_t k) { return x.along(plane + (z.node + k) * (cells + 3)); };
            out[i] = plane == nullptr ? level : unit(z.spline(line(0), line(1), line(2), line(3)));
        }
    }

    std::shared_ptr<const Lattice> lattice_;
    std::size_t region_;
};

}  // namespace

std::vector<NodeId> blend_weights(Graph& graph, NodeId region, std::span<const double> widths) {
    const auto lattice = std::make_shared<const Lattice>(Program(graph, {region}, 0, {}, kNestedReach), widths, 0);
    std::vector<NodeId> weights;
    for (std::size_t i = 0; i < widths.size(); ++i) {
        const Sampler& sampler =
            graph.keep(fmt::format("blend {} {}", region, i), 0, [&] { return std::make_unique<Weight>(lattice, i); });
        weights.push_back(graph.sample(sampler, Type::f64, std::array<NodeId, 2>{kX, kZ}));
    }
    return weights;
}

}  // namespace drumlin::field
