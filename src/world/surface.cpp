#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lease.hpp"
#include "base/parallel.hpp"
#include "field/evaluate.hpp"
#include "world/errors.hpp"
#include "world/world_state.hpp"

namespace drumlin {
namespace {

constexpr std::size_t kPieceWidth = 256;
constexpr std::size_t kPieceDepth = 64;
constexpr std::size_t kMostBuffered = std::size_t{1} << 21;

/// One output of the program, and its place in the caller's arrays.
struct Plane {
    std::string what;
    std::variant<float*, std::uint16_t*, Color*> out;  // The three planes of a colour are stored together.
};

struct Buffer {
    std::vector<float> samples;
    std::vector<float*> planes;
};

void store(const float* from, std::size_t /*stride*/, std::size_t count, float* to) { std::copy_n(from, count, to); }

void store(const float* from, std::size_t /*stride*/, std::size_t count, std::uint16_t* to) {
    for (std::size_t i = 0; i < count; ++i) to[i] = static_cast<std::uint16_t>(static_cast<std::int32_t>(from[i]));
}

void store(const float* from, std::size_t stride, std::size_t count, Color* to) {
    const auto byte = [](float value) { return static_cast<std::uint8_t>(std::lrintf(value)); };
    for (std::size_t i = 0; i < count; ++i) to[i] = {byte(from[i]), byte(from[i + stride]), byte(from[i + 2 * stride])};
}

class SurfaceRequest {
  public:
    SurfaceRequest(const recipe::Resolved& resolved, const Grid& grid, const Surface& out)
        : grid_(grid), count_(static_cast<std::size_t>(or_throw(sample_count(grid)))) {
        if (grid.y) refuse("a surface is flat, so its grid cannot have a y");
        const recipe::Cover& cover = resolved.cover;
        if (wants(out.height)) add(world::ground_of(resolved).height, {"the field 'height'", out.height.data()});
        if (wants(out.water_level)) add(resolved.water_level, {"the water level", out.water_level.data()});
        if (wants(out.biome)) add(cover.biome, {"the biome", out.biome.data()});
        if (wants(out.tile)) add(cover.tile, {"the field 'tile'", out.tile.data()});
        if (wants(out.weights, cover.weights.size())) {
            for (std::size_t i = 0; i < cover.weights.size(); ++i)
                add(cover.weights[i], {"a material's weight", &out.weights[i * count_]});
        }
        const auto& [rules, placements] = resolved.scatter;
        if (wants(out.density, rules.size())) {
            for (std::size_t i = 0; i < rules.size(); ++i)
                add(placements[i].chance_on_top, {"the density of '" + rules[i].name + "'", &out.density[i * count_]});
        }
        if (wants(out.color)) {
            add(cover.color[0], {"a material's weight", out.color.data()});
            roots_.insert(roots_.end(), {cover.color[1], cover.color[2]});
        }
    }

    [[nodiscard]] const std::vector<field::NodeId>& roots() const { return roots_; }

    void run(const field::Program& program, Threads threads) const {
        const auto width = static_cast<std::size_t>(grid_.x.count);
        const auto depth = static_cast<std::size_t>(grid_.z.count);
        const std::size_t rows = std::clamp<std::size_t>(kMostBuffered / kPieceWidth / roots_.size(), 1, kPieceDepth);
        const std::size_t across = divide_up(width, kPieceWidth);
        share_out_in_order(across * divide_up(depth, rows), threads.count, [&](std::size_t job) {
            const std::size_t column = job % across * kPieceWidth;
            const std::size_t row = job / across * rows;
            piece(program, column, row, std::min(kPieceWidth, width - column), std::min(rows, depth - row));
        });
    }

  private:
    template <class T>
    [[nodiscard]] bool wants(std::span<T> out, std::size_t planes = 1) const {
        if (!out.empty() && (out.size() / count_ != planes || out.size() % count_ != 0))
            throw Failure{world::wrong_size(out.size(), count_ * planes).value()};
        return !out.empty();
    }

    void add(field::NodeId root, const Plane& plane) {
        roots_.push_back(root);
        planes_.push_back(plane);
    }

    void piece(const field::Program& program, std::size_t column, std::size_t row, std::size_t width,
               std::size_t depth) const {
        const auto whole = [](std::size_t value) { return static_cast<std::int64_t>(value); };
        const Grid part{grid_.x.slice(whole(column), whole(width)), grid_.z.slice(whole(row), whole(depth))};
        const std::size_t size = width * depth;
        const Lease<Buffer> lease;
        std::vector<float>& samples = lease.get().samples;
        std::vector<float*>& planes = lease.get().planes;
        samples.resize(std::max(samples.size(), size * roots_.size()));
        planes.clear();
        for (std::size_t i = 0; i < roots_.size(); ++i) planes.push_back(&samples[i * size]);
        if (!evaluate(program, part, planes, 1)) {
            const std::size_t bad =
                std::ranges::find_if(samples, [](float value) { return !std::isfinite(value); }) - samples.begin();
            const world::Place place{part.x.position(whole(bad % width)), part.z.position(whole(bad % size / width))};
            throw Failure{
                world::not_finite(planes_[std::min(bad / size, planes_.size() - 1)].what, samples[bad], place).value()};
        }
        const auto stride = static_cast<std::size_t>(grid_.x.count);
        for (std::size_t i = 0; i < planes_.size(); ++i) {
            const auto store_rows = [&](auto* out) {
                for (std::size_t z = 0; z < depth; ++z)
                    store(planes[i] + z * width, size, width, out + (row + z) * stride + column);
            };
            std::visit(store_rows, planes_[i].out);
        }
    }

    Grid grid_;
    std::size_t count_;
    std::vector<field::NodeId> roots_;
    std::vector<Plane> planes_;
};

void clear_tiles_outside(const Area& bounds, const Grid& grid, std::span<std::uint16_t> tiles) {
    const auto outside = [](double position, double low, double size) {
        return position < low || position >= low + size;
    };
    std::vector<std::uint16_t> columns;
    for (std::int64_t i = 0; i < grid.x.count; ++i)
        columns.push_back(outside(grid.x.position(i), bounds.x, bounds.width) ? kNoTile : 0);
    for (std::int64_t row = 0; row < grid.z.count; ++row) {
        const std::uint16_t whole_row = outside(grid.z.position(row), bounds.z, bounds.depth) ? kNoTile : 0;
        std::uint16_t* line = &tiles[row * grid.x.count];
        for (std::size_t i = 0; i < columns.size(); ++i) line[i] |= columns[i] | whole_row;
    }
}

// 1 for each sample within the ticks from `low` up to `high`, and otherwise 0.
std::vector<float> samples_within(const Axis& axis, std::int64_t low, std::int64_t high) {
    std::vector<float> within(axis.count);
    for (std::int64_t i = 0; i < axis.count; ++i) {
        const double tick = axis.position(i) * world::kTicks;
        within[i] = tick >= static_cast<double>(low) && tick < static_cast<double>(high) ? 1 : 0;
    }
    return within;
}

// Turns each rule's chance at a site into instances to a square metre.
void count_sites(const world::Scatterer& scatterer, const Grid& grid, std::span<float> chances) {
    const std::vector<float> columns = samples_within(grid.x, scatterer.bounds().west, scatterer.bounds().east);
    const std::vector<float> rows = samples_within(grid.z, scatterer.bounds().north, scatterer.bounds().south);
    auto sample = chances.begin();
    for (std::size_t rule = 0; sample != chances.end(); ++rule) {
        const auto sites = static_cast<float>(scatterer.sites_per_square_metre(rule));
        for (const float row : rows) {
            for (const float column : columns) *sample++ *= sites * row * column;
        }
    }
}

}  // namespace

Result<void> World::surface(const Grid& grid, const Surface& out, Detail detail, Threads threads) const {
    const StandardFloatMode mode;
    return catching_failure([&] {
        world::check_detail(detail);
        const recipe::Resolved& resolved = state_->resolved;
        const SurfaceRequest request(resolved, grid, out);
        if (request.roots().empty()) return;
        request.run(*state_->programs.get(*resolved.graph, request.roots(), detail.metres), threads);
        if (!out.tile.empty() && resolved.world.bounds) clear_tiles_outside(*resolved.world.bounds, grid, out.tile);
        if (!out.density.empty()) count_sites(state_->scatterer(), grid, out.density);
    });
}

}  // namespace drumlin
