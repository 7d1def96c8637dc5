#include "export/instances.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "export/sequence.hpp"

namespace drumlin::exporting {
namespace {

/// Even an empty list of that many would take hours.
constexpr double kMostSquares = 0x1p32;

/// In metres. Sparse rules get large squares, so that a list costs by its sites and not by its area.
double square_side(std::span<const ScatterRule> rules) {
    double side = 128;
    while (side < 8 * std::ranges::min(rules, {}, &ScatterRule::spacing).spacing) side *= 2;
    return side;
}

/// The squares along one axis that a half-open range touches.
struct Squares {
    Range range;
    double side;
    double first = std::floor(range.low / side);
    double count = range.low < range.high ? std::ceil(range.high / side) - first : 0;

    /// Whole metres that hold the range's part of a square, since their sums are exact.
    [[nodiscard]] Range about(std::int64_t index) const {
        const double low = (first + static_cast<double>(index)) * side;
        return {std::max(low, std::floor(range.low)), std::min(low + side, std::ceil(range.high))};
    }
    [[nodiscard]] bool holds(double position) const { return position >= range.low && position < range.high; }
};

struct Lines {
    std::string text;
    std::uint64_t count = 0;
};

std::size_t square_bytes(std::span<const ScatterRule> rules, double side) {
    constexpr double kBytesForEach = 256;
    double bytes = 1;
    for (const ScatterRule& rule : rules) bytes += kBytesForEach * side * side / (rule.spacing * rule.spacing);
    return static_cast<std::size_t>(std::min(bytes, 0x1p40));
}

}  // namespace

Result<std::uint64_t> write_instances(const Job& job, const Box& ground, const InstancePrinter& print, std::size_t skip,
                                      Range share) {
    const std::span<const ScatterRule> rules = job.world.scatter_rules();
    if (rules.empty()) return 0;
    const Squares across{ground.x, square_side(rules)};
    const Squares down{ground.z, across.side};
    if (across.count * down.count > kMostSquares) {
        return fail(fmt::format("a list of points can cover at most 2^{} squares of {} m", std::ilogb(kMostSquares),
                                across.side),
                    "use a smaller --size or --step");
    }
    const auto columns = static_cast<std::int64_t>(across.count);
    const auto make = [&](std::int64_t index, Lines& lines) -> Result<void> {
        const Range x = across.about(index % columns);
        const Range z = down.about(index / columns);
        auto instances = job.world.scatter({x.low, z.low, x.high - x.low, z.high - z.low}, Threads{1});
        if (!instances) return tl::unexpected(instances.error());
        std::erase_if(*instances, [&](const Instance& one) { return !across.holds(one.x) || !down.holds(one.z); });
        lines.text.clear();
        return print(index, *instances, lines.text).map([&] { lines.count = instances->size(); });
    };
    std::uint64_t total = 0;
    const auto take = [&](const Lines& lines) {
        const std::size_t skipped = total == 0 && lines.count > 0 ? skip : 0;
        total += lines.count;
        return job.output.write(std::string_view(lines.text).substr(skipped));
    };
    const Sequence squares(job, columns * static_cast<std::int64_t>(down.count), square_bytes(rules, across.side),
                           share);
    return squares.run<Lines>(make, take).map([&] { return total; });
}

}  // namespace drumlin::exporting
