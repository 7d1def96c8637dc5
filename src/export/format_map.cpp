#include <atomic>
#include <drumlin/picture.hpp>

#include "export/format.hpp"
#include "export/map_painter.hpp"
#include "export/png_writer.hpp"
#include "export/sheet.hpp"

namespace drumlin::exporting {
namespace {

/// Shading samples the grid out of order, so the bad value that it met need not be the first.
tl::unexpected<Error> first_error(const Job& job, const Error& met) {
    const auto scan = measure_range(job, {0, 1});
    return tl::unexpected(scan ? met : scan.error());
}

Result<Written> export_map(const Job& job) {
    // Shadows, and the trees that cast them, are gathered from around each piece.
    constexpr std::int64_t kRows = 128;
    if (job.options.range && legend_of(job.world, *job.field) != Legend::none)
        return fail("a map of biomes or tiles has their own colours, so it cannot take --range");
    if (!job.options.seeds.empty()) return write_sheet(job);
    const PngShape shape{job.grid.x.count, job.grid.z.count};
    if (auto fits = check_png_fits(job.output, shape); !fits) return tl::unexpected(fits.error());
    const auto painter = make_map_painter(job, job.world);
    if (!painter) return first_error(job, painter.error());

    std::atomic<bool> bad_value = false;
    const auto paint = [&](const Window& window, PngCanvas& canvas) {
        auto painted = painter->paint(window, canvas.pixels);
        if (!painted) bad_value = true;
        return painted;
    };
    const auto written = write_png(job, shape, paint, {.rows = kRows});
    if (!written) return bad_value ? first_error(job, written.error()) : tl::unexpected(written.error());
    return painter->style.cover == MapCover::natural ? Written{.range = painter->style.heights} : Written{};
}

}  // namespace

constinit const Format kMapFormat{
    .about = {.name = "map",
              .extension = ".png",
              .summary = "a shaded colour picture of the land, water and trees, as PNG"},
    .takes = {.field = true, .range = true, .detail = true, .seeds = true},
    .usual_detail = map_detail,
    .write = export_map,
};

}  // namespace drumlin::exporting
