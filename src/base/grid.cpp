#include <fmt/format.h>

#include "base/position.hpp"

namespace drumlin {
namespace {

constexpr std::int64_t kMostSamples = std::int64_t{1} << 60;
constexpr std::int64_t kLargestIndex = std::int64_t{1} << 52;  // Sums of two stay exact as doubles.

Result<void> check(const Axis& axis, char name) {
    if (axis.count < 1) return fail(fmt::format("a grid needs at least 1 sample along {}, not {}", name, axis.count));
    if (!(axis.step > 0) || std::isinf(axis.step)) {
        return fail(fmt::format("a grid's step must be a positive number, not {}", axis.step));
    }
    if (axis.count > kLargestIndex || axis.first > kLargestIndex || axis.first < -kLargestIndex) {
        return fail(fmt::format("a grid can number at most 2^52 samples along {}", name));
    }
    for (const double end : {axis.position(0), axis.position(axis.count - 1)}) {
        if (!in_world(end)) return out_of_world(name, end);
    }
    return {};
}

}  // namespace

double Axis::position(std::int64_t index) const { return origin + static_cast<double>(first + index) * step; }

void Axis::positions(double* out) const {
    const Axis self = *this;  // The stores cannot touch a copy.
    for (std::int64_t i = 0; i < self.count; ++i) out[i] = self.position(i);
}

tl::unexpected<Error> out_of_world(char axis, double coordinate) {
    if (std::isnan(coordinate)) return fail(fmt::format("the position's {} is not a number", axis));
    return fail(fmt::format("the position {} = {} is past the limit of the world", axis, coordinate),
                fmt::format("positions reach {} m (2^40) each way from the origin", kWorldLimit));
}

Result<void> check_in_world(double x, double y, double z) {
    for (const auto& [axis, coordinate] : {std::pair{'x', x}, {'y', y}, {'z', z}}) {
        if (!in_world(coordinate)) return out_of_world(axis, coordinate);
    }
    return {};
}

Result<std::int64_t> sample_count(const Grid& grid) {
    const Axis y = grid.y.value_or(Axis{});
    std::int64_t count = 1;
    for (const auto& [axis, name] : {std::pair{&grid.x, 'x'}, {&grid.z, 'z'}, {&y, 'y'}}) {
        if (auto checked = check(*axis, name); !checked) return tl::unexpected(std::move(checked.error()));
        if (axis->count > kMostSamples / count) return fail("a grid can hold at most 2^60 samples");
        count *= axis->count;
    }
    return count;
}

}  // namespace drumlin
