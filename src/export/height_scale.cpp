#include "export/height_scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "export/kernels.hpp"

namespace drumlin::exporting {
namespace {

Range with_span(Range range) {
    if (range.high > range.low) return range;
    // Adding 1 is lost to rounding past 2^53.
    return {range.low, std::max(range.low + 1, std::nextafter(range.low, HUGE_VAL))};
}

/// Compares as floats, so that the range printed by `clipped_error` is accepted as it is printed.
bool holds(Range range, Range heights) {
    return static_cast<float>(range.low) <= heights.low && heights.high <= static_cast<float>(range.high);
}

tl::unexpected<Error> clipped_error(Range range, Range heights) {
    const auto low = static_cast<float>(heights.low);
    const auto high = static_cast<float>(heights.high);
    return fail(fmt::format("the range {},{} would clip this region, whose values run from {} to {}", range.low,
                            range.high, low, high),
                fmt::format("use --range {},{} or wider, or leave it out", low,
                            high > low ? high : std::max(low + 1, std::nextafter(low, HUGE_VALF))));
}

}  // namespace

Result<void> HeightScale::sample(const Job& job, const Window& window, std::endian order, std::vector<float>& scratch,
                                 std::span<std::uint8_t> out) const {
    if (auto sampled = sample_piece(job, {.window = window}, scratch); !sampled) return sampled;
    if (may_clip_ && !holds(range_, range_of(job.field->simd(), scratch))) {
        has_clipped_ = true;
        return fail("the range would clip this region");
    }
    quantise(job.field->simd(), scratch, range_, order, out);
    return {};
}

Result<Range> with_height_scale(const Job& job, const std::function<Result<void>(const HeightScale&, Range)>& write,
                                double measuring) {
    if (job.scale != nullptr) return write(*job.scale, {0, 1}).map([&] { return job.scale->range(); });
    if (!job.options.range) {
        return measure_range(job, {0, measuring}).map(with_span).and_then([&](Range range) {
            return write(HeightScale(range, false), {measuring, 1}).map([&] { return range; });
        });
    }
    const HeightScale scale(*job.options.range, true);
    const Result<void> written = write(scale, {0, 1});
    if (!scale.has_clipped()) return written.map([&] { return scale.range(); });
    return measure_range(job, {0, 1}).and_then([&](Range heights) -> Result<Range> {
        return clipped_error(scale.range(), heights);
    });
}

}  // namespace drumlin::exporting
