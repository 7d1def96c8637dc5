#include "field/path.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/path.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "base/maths-inl.hpp"

#ifndef DRUMLIN_FIELD_PATH_SHARED
#define DRUMLIN_FIELD_PATH_SHARED
namespace drumlin::field {
namespace {

struct Segment {
    Pair start;
    Pair direction;  // Of length 1, or 0 if the segment has none.
    double length;
    double travelled;  // Before its start.
};

// A binary tree of boxes over the segments, in path order: node n has children 2n and 2n + 1,
// and the second half of `boxes` holds the leaves.
constexpr std::size_t kSegmentsInLeaf = 8;
struct Polyline {
    std::vector<Segment> segments;
    std::vector<std::array<Range, 2>> boxes;
    double extent = 0;  // The size of the largest coordinate.
};

}  // namespace
}  // namespace drumlin::field
#endif

HWY_BEFORE_NAMESPACE();
namespace drumlin::field::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

class Search {
  public:
    HWY_INLINE Search(const Polyline& line, Doubles x, Doubles z)
        : x_(x), z_(z), slack_((hn::Abs(x) + hn::Abs(z) + splat(line.extent)) * splat(1e-13)), line_(line) {}

    // Nearer boxes go first, so that most others are passed over whole. The order changes no result.
    void visit(std::size_t node) {
        const std::size_t leaves = line_.boxes.size() / 2;
        if (node >= leaves) {
            const std::size_t first = (node - leaves) * kSegmentsInLeaf;
            for (std::size_t i = first; i < std::min(first + kSegmentsInLeaf, line_.segments.size()); ++i)
                offer(line_.segments[i]);
            return;
        }
        const Doubles gaps[2] = {gap_to(2 * node), gap_to(2 * node + 1)};
        const std::size_t first = hn::GetLane(gaps[1]) < hn::GetLane(gaps[0]) ? 1 : 0;
        for (const std::size_t side : {first, 1 - first}) {
            if (!hn::AllFalse(kDouble, hn::And(gaps[side] <= square_, gaps[side] < splat(kInfinity)))) {
                visit(2 * node + side);
            }
        }
    }

    [[nodiscard]] HWY_INLINE Doubles result(PathMeasure measure) const {
        return (measure == PathMeasure::distance ? hn::Sqrt(square_) : along_) + nan_unless_finite(square_);
    }

  private:
    // Squared, and never more than the rounded distance to anything in the box.
    [[nodiscard]] HWY_INLINE Doubles gap_to(std::size_t node) const {
        const auto gap = [&](Doubles at, Range range) DRUMLIN_LAMBDA {
            return greatest(hn::Max(splat(range.low) - at, at - splat(range.high)) - slack_, splat(0.0));
        };
        const Doubles dx = gap(x_, line_.boxes[node][0]);
        const Doubles dz = gap(z_, line_.boxes[node][1]);
        return dx * dx + dz * dz;
    }

    HWY_INLINE void offer(const Segment& segment) {
        const Doubles x = x_ - splat(segment.start[0]);
        const Doubles z = z_ - splat(segment.start[1]);
        const Doubles east = splat(segment.direction[0]);
        const Doubles south = splat(segment.direction[1]);
        const Doubles reach = least(greatest(x * east + z * south, splat(0.0)), splat(segment.length));
        const Doubles dx = x - reach * east;
        const Doubles dz = z - reach * south;
        const Doubles square = dx * dx + dz * dz;
        const Doubles along = splat(segment.travelled) + reach;
        const auto wins = hn::Or(square < square_, hn::And(square == square_, along < along_));
        square_ = hn::IfThenElse(wins, square, square_);
        along_ = hn::IfThenElse(wins, along, along_);
    }

    Doubles x_;
    Doubles z_;
    Doubles slack_;
    Doubles square_ = splat(kInfinity);
    Doubles along_ = splat(0.0);
    const Polyline& line_;
};

template <PathMeasure Measure>
void path(const void* constants, const Operand* in, std::size_t count, void* out) {
    for (std::size_t i = 0; i < count; i += kDoubleLanes) {
        Search search(*static_cast<const Polyline*>(constants), load(in[0].at<double>(i)), load(in[1].at<double>(i)));
        search.visit(1);
        store(search.result(Measure), static_cast<double*>(out) + i);
    }
}

Kernel path_kernel(PathMeasure measure) {
    return measure == PathMeasure::distance ? path<PathMeasure::distance> : path<PathMeasure::along>;
}

}  // namespace
}  // namespace drumlin::field::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::field {
namespace {

Polyline trace(const std::vector<Pair>& points) {
    constexpr double kFar = std::numeric_limits<double>::infinity();
    const std::size_t count = std::max<std::size_t>(points.size() - 1, 1);
    const std::size_t leaves = std::bit_ceil(divide_up(count, kSegmentsInLeaf));
    Polyline line;
    line.boxes.assign(2 * leaves, {Range{kFar, -kFar}, Range{kFar, -kFar}});
    double travelled = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const Pair& start = points[i];
        const Pair& end = points[std::min(i + 1, points.size() - 1)];
        const Pair step{end[0] - start[0], end[1] - start[1]};
        const double length = std::sqrt(step[0] * step[0] + step[1] * step[1]);
        line.segments.push_back(
            {start, length > 1e-100 ? Pair{step[0] / length, step[1] / length} : Pair{}, length, travelled});
        travelled += length;
        for (std::size_t axis = 0; axis < 2; ++axis) {
            line.extent = std::max({line.extent, std::abs(start[axis]), std::abs(end[axis])});
            for (std::size_t node = leaves + i / kSegmentsInLeaf; node > 0; node /= 2) {
                Range& range = line.boxes[node][axis];
                range = {std::min({range.low, start[axis], end[axis]}), std::max({range.high, start[axis], end[axis]})};
            }
        }
    }
    return line;
}

class Path final : public Sampler {
  public:
    Path(const std::vector<Pair>& points, PathMeasure measure, Simd simd) : line_(trace(points)), measure_(measure) {
        describe({.kernel = DRUMLIN_FOR_SIMD(simd, path_kernel)(measure), .constants = &line_, .result = Type::f64});
    }

    [[nodiscard]] Interval bound(std::span<const Interval> args, bool /*tight*/) const override {
        const double size = args[0].magnitude() + args[1].magnitude() + line_.extent;
        if (args[0].maybe_nan || args[1].maybe_nan || !(size < 1e100)) return {};
        if (measure_ == PathMeasure::along) {
            return Interval::of({0, line_.segments.back().travelled + line_.segments.back().length});
        }
        // Distance changes no faster than position.
        std::array<Splat, 3> values;
        for (std::size_t axis = 0; axis < 2; ++axis)
            values[axis].fill(Type::f64, (args[axis].low + args[axis].high) / 2);
        const std::array in{Operand{values.data(), 0}, Operand{&values[1], 0}};
        traits().kernel(&line_, in.data(), 1, &values[2]);
        const double middle = read_value(Type::f64, &values[2]);
        const double reach =
            std::hypot(args[0].high - args[0].low, args[1].high - args[1].low) / 2 + size * 1e-12 + 1e-90;
        return Interval::of({std::max(middle - reach, 0.0), middle + reach});
    }

  private:
    Polyline line_;
    PathMeasure measure_;
};

}  // namespace

std::unique_ptr<Sampler> make_path(const std::vector<Pair>& points, PathMeasure measure, Simd simd) {
    return std::make_unique<Path>(points, measure, simd);
}

}  // namespace drumlin::field
#endif
