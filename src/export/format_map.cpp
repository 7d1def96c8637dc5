#include <atomic>
#include <drumlin/picture.hpp>

#include "export/format.hpp"
#include "export/pass.hpp"
#include "export/png_writer.hpp"

namespace drumlin::exporting {
namespace {

/// Shading samples the grid out of order, so the bad value that it met need not be the first.
tl::unexpected<Error> first_error(const Job& job, const Error& met) {
    const auto scan = measure_range(job, {0, 1});
    return tl::unexpected(scan ? met : scan.error());
}

Result<Written> write(const Job& job) {
    if (auto fits = check_png_fits(job, PngPixel::rgb8); !fits) return tl::unexpected(fits.error());
    auto style = choose_map_style(job.world, job.field, job.grid);
    if (!style) return first_error(job, style.error());
    style->heights = job.options.range.value_or(style->heights);

    std::atomic<bool> bad_value = false;
    const auto written = write_png(job, PngPixel::rgb8, {0, 1}, [&](const Window& window, PngCanvas& canvas) {
        auto painted = paint_map(job.field, job.grid, *style, window, canvas.pixels);
        if (!painted) bad_value = true;
        return painted;
    });
    if (written) return Written{.range = style->heights};
    return bad_value ? first_error(job, written.error()) : tl::unexpected(written.error());
}

}  // namespace

constinit const Format kMapFormat{
    .about = {.name = "map", .extension = ".png", .summary = "a shaded colour picture of the relief and sea, as PNG"},
    .takes_range = true,
    .write = write,
};

}  // namespace drumlin::exporting
