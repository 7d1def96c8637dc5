#include "tiles/clipped_grid.hpp"

#include <fmt/format.h>

#include <vector>

#include "base/failure.hpp"

namespace drumlin::tiles {
namespace {

/// Samples `begin` up to `end` of an axis. If they are outside the limits, one position stands for them all.
struct Run {
    std::int64_t begin;
    std::int64_t end;
    Axis positions;

    [[nodiscard]] std::int64_t source_of(std::int64_t index) const {
        return std::min(index - begin, positions.count - 1);
    }
};

std::vector<Run> runs_of(const Axis& axis, Range limits) {
    const Axis within = part_within(axis, limits);
    const std::int64_t begin = within.first - axis.first;
    const std::int64_t end = begin + within.count;
    std::vector<Run> runs{
        {0, begin, {.origin = limits.low}}, {begin, end, within}, {end, axis.count, {.origin = limits.high}}};
    std::erase_if(runs, [](const Run& run) { return run.begin == run.end; });
    return runs;
}

/// Stands in for one of the caller's arrays while a part of the grid is sampled.
template <class T>
class Part {
  public:
    Part(std::span<T> whole, const Run& x, const Run& z)
        : whole_(whole), x_(x), z_(z), samples_(whole.empty() ? 0 : x.positions.count * z.positions.count) {}

    [[nodiscard]] std::span<T> samples() { return samples_; }

    void spread(std::int64_t stride) const {
        if (whole_.empty()) return;
        for (std::int64_t row = z_.begin; row < z_.end; ++row) {
            const T* from = &samples_[z_.source_of(row) * x_.positions.count];
            for (std::int64_t i = x_.begin; i < x_.end; ++i) whole_[row * stride + i] = from[x_.source_of(i)];
        }
    }

  private:
    std::span<T> whole_;
    Run x_;
    Run z_;
    std::vector<T> samples_;
};

}  // namespace

Axis part_within(const Axis& axis, Range limits) {
    std::int64_t begin = 0;
    std::int64_t end = axis.count;
    while (begin < end && axis.position(begin) < limits.low) ++begin;
    while (begin < end && axis.position(end - 1) > limits.high) --end;
    return axis.slice(begin, end - begin);
}

void check_key(const Quadtree& quadtree, const PieceKey& key) {
    if (key.level < 0 || key.level >= Quadtree::kLevels)
        refuse(fmt::format("a level must be from 0 to {}, not {}", Quadtree::kLevels - 1, key.level));
    if (key.y != 0) refuse(fmt::format("a square of ground has no y, but this one's is {}", key.y));
    if (!quadtree.has(key))
        refuse(fmt::format("the square ({}, {}) of level {} is outside the world's bounds", key.x, key.z, key.level));
}

void sample_within(const World& world, const Grid& grid, const Box& limits, const Surface& out, Detail detail) {
    const std::vector<Run> across = runs_of(grid.x, limits.x);
    for (const Run& z : runs_of(grid.z, limits.z)) {
        for (const Run& x : across) {
            const Grid part{x.positions, z.positions};
            if (part.x.count == grid.x.count && part.z.count == grid.z.count)
                return or_throw(world.surface(part, out, detail, {1}));
            const auto sample = [&](auto... arrays) {
                or_throw(world.surface(part, {arrays.samples()...}, detail, {1}));
                (arrays.spread(grid.x.count), ...);
            };
            sample(Part(out.height, x, z), Part(out.water_level, x, z), Part(out.biome, x, z), Part(out.tile, x, z),
                   Part(out.color, x, z));
        }
    }
}

}  // namespace drumlin::tiles
