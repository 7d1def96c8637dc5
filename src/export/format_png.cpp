#include "export/height_scale.hpp"
#include "export/png_writer.hpp"

namespace drumlin::exporting {
namespace {

PngShape grey_shape(const Grid& grid) { return {grid.x.count, grid.z.count, PngPixel::grey16}; }

Result<Written> write_grey(const Job& job) {
    const auto write = [&](const HeightScale& scale, Range share) { return write_height_png(job, scale, share); };
    return check_png_fits(job.output, grey_shape(job.grid))
        .and_then([&] { return with_height_scale(job, write); })
        .map([](Range range) { return Written{.range = range}; });
}

}  // namespace

Result<void> write_height_png(const Job& job, const HeightScale& scale, Range share) {
    const auto paint = [&](const Window& window, PngCanvas& canvas) {
        return scale.sample(job, window, std::endian::big, canvas.samples, canvas.pixels);
    };
    return write_png(job, grey_shape(job.grid), paint, {.share = share});
}

constinit const Format kPngFormat{
    .about = {.name = "png", .extension = ".png", .summary = "16-bit grey heights"},
    .takes = {.field = true, .range = true, .detail = true, .tile = true, .shard = true},
    .write = write_grey,
};

}  // namespace drumlin::exporting
