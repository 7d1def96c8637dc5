#include "world/neighbourly.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "field/evaluate.hpp"

namespace drumlin::world {
namespace {

constexpr std::size_t kFewestSorted = 64;
/// At a time, which bounds the memory.
constexpr std::size_t kMostSorted = std::size_t{1} << 20;
/// Of a cell's number along each axis.
constexpr int kCellBits = 10;

bool shares_work(const field::Program& program) {
    return std::ranges::any_of(program.whole.steps, [](const field::Step& step) {
        // Erosion is costly, and of those that decide, only a blend's weights have a grid.
        const field::Sampler::Traits traits =
            step.sampler == nullptr ? field::Sampler::Traits{} : step.sampler->traits();
        return traits.costly || (traits.decides && traits.has_grid);
    });
}

std::uint64_t with_gaps(std::uint64_t bits) {
    bits = (bits | bits << 8U) & 0x00FF00FFU;
    bits = (bits | bits << 4U) & 0x0F0F0F0FU;
    bits = (bits | bits << 2U) & 0x33333333U;
    return (bits | bits << 1U) & 0x55555555U;
}

// Each point's cell along a Z-order curve, above its index. Cells are aligned powers of two, as erosion's patches are.
std::vector<std::uint64_t> keys_of(const Points& points, double width) {
    int exponent = 0;
    static_cast<void>(std::frexp(width, &exponent));
    const int shift = std::max(exponent - kCellBits, 0);
    const auto cell = [&](double at) {
        // Cells wrap round, which parts no neighbours that a cell does not.
        return with_gaps(static_cast<std::uint64_t>(static_cast<std::int64_t>(at + kWorldLimit)) >> shift &
                         ((1U << kCellBits) - 1));
    };
    std::vector<std::uint64_t> keys(points.x.size());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = (cell(points.x[i]) | cell(points.z[i]) << 1U) << 32U | i;
    return keys;
}

void sort_by_cell(std::vector<std::uint64_t>& keys) {
    std::vector<std::uint64_t> sorted(keys.size());
    for (const int shift : {32, 32 + kCellBits}) {
        const auto digit = [&](std::uint64_t key) { return key >> shift & ((1U << kCellBits) - 1); };
        std::array<std::uint32_t, 1U << kCellBits> next{};
        for (const std::uint64_t key : keys) ++next[digit(key)];
        std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
        for (const std::uint64_t key : keys) sorted[next[digit(key)]++] = key;
        keys.swap(sorted);
    }
}

bool sample_in_turn(const field::Program& program, const Points& points, float* out, Threads threads) {
    return evaluate(program, {points.x.data(), points.z.data(), points.y.empty() ? nullptr : points.y.data()},
                    points.x.size(), std::array{out}, threads.count);
}

bool sample_sorted(const field::Program& program, const Points& points, float* out, Threads threads) {
    const std::size_t count = points.x.size();
    const field::Interval x = program.kernels(field::Type::f64).measure(points.x.data(), count);
    const field::Interval z = program.kernels(field::Type::f64).measure(points.z.data(), count);
    if (std::max(x.magnitude(), z.magnitude()) > kWorldLimit) return false;
    std::vector<std::uint64_t> keys = keys_of(points, std::max(x.high - x.low, z.high - z.low));
    sort_by_cell(keys);
    const auto in_order = [&](std::span<const double> axis) {
        std::vector<double> places(axis.size());
        for (std::size_t i = 0; i < places.size(); ++i) places[i] = axis[static_cast<std::uint32_t>(keys[i])];
        return places;
    };
    std::vector<float> values(count);
    const bool good =
        sample_in_turn(program, {in_order(points.x), in_order(points.z), in_order(points.y)}, values.data(), threads);
    for (std::size_t i = 0; i < count; ++i) out[static_cast<std::uint32_t>(keys[i])] = values[i];
    return good;
}

}  // namespace

bool sample_neighbourly(const field::Program& program, const Points& points, std::span<float> out, Threads threads) {
    if (out.size() < kFewestSorted || !shares_work(program))
        return sample_in_turn(program, points, out.data(), threads);
    for (std::size_t first = 0; first < out.size(); first += kMostSorted) {
        const auto part = [&](std::span<const double> axis) {
            return axis.empty() ? axis : axis.subspan(first, std::min(kMostSorted, axis.size() - first));
        };
        if (!sample_sorted(program, {part(points.x), part(points.z), part(points.y)}, &out[first], threads))
            return false;
    }
    return true;
}

}  // namespace drumlin::world
