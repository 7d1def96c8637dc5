// Heights as 16-bit grey: 0 stands for the low end of the range and 65535 for the high end.

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "export/format.hpp"
#include "export/kernels.hpp"
#include "export/pass.hpp"
#include "export/png_writer.hpp"

namespace drumlin::exporting {
namespace {

/// Roughly how much of the time goes on finding the range, for the progress bar.
constexpr double kFirstPassShare = 0.35;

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

Result<Written> write_heights(const Job& job, Range range, Range share) {
    std::atomic<bool> clipped = false;
    const auto paint = [&](const Window& window, PngCanvas& canvas) -> Result<void> {
        if (auto sampled = sample_piece(job, {.window = window}, canvas.samples); !sampled) return sampled;
        if (job.options.range && !holds(range, range_of(job.field->simd(), canvas.samples))) {
            clipped = true;
            return fail("the range would clip this region");
        }
        quantise(job.field->simd(), canvas.samples, range, canvas.pixels);
        return {};
    };
    const auto written =
        write_png(job, {job.grid.x.count, job.grid.z.count, PngPixel::grey16}, paint, {.share = share});
    if (written) return Written{.range = range};
    if (!clipped) return tl::unexpected(written.error());
    return measure_range(job, {0, 1}).and_then([&](Range heights) -> Result<Written> {
        return clipped_error(range, heights);
    });
}

Result<Written> write(const Job& job) {
    if (auto fits = check_png_fits(job.output, {job.grid.x.count, job.grid.z.count, PngPixel::grey16}); !fits)
        return tl::unexpected(fits.error());
    if (job.options.range) return write_heights(job, *job.options.range, {0, 1});
    return measure_range(job, {0, kFirstPassShare}).and_then([&](Range heights) {
        return write_heights(job, with_span(heights), {kFirstPassShare, 1});
    });
}

}  // namespace

constinit const Format kPngFormat{
    .about = {.name = "png", .extension = ".png", .summary = "16-bit grey heights"},
    .takes = {.field = true, .range = true, .detail = true},
    .write = write,
};

}  // namespace drumlin::exporting
