// A normal map as OpenGL has it: red is east, green is north and blue is up.

#include "export/kernels.hpp"
#include "export/png_writer.hpp"

namespace drumlin::exporting {
namespace {

Result<Written> write_normals(const Job& job) {
    const PngShape shape{job.grid.x.count, job.grid.z.count, PngPixel::rgb8};
    const auto paint = [&](const Window& window, PngCanvas& canvas) {
        // The border runs past the region too, so that neighbouring exports agree.
        const Window around{window.column - 1, window.row - 1, window.width + 2, window.height + 2};
        return sample_piece(job, {.window = around}, canvas.samples).map([&] {
            paint_normals(job.field->simd(), canvas.samples, window.width, job.grid.x.step, canvas.pixels);
        });
    };
    return check_png_fits(job.output, shape).and_then([&] { return write_png(job, shape, paint); }).map([] {
        return Written{};
    });
}

}  // namespace

constinit const Format kNormalsFormat{
    .about = {.name = "normals",
              .extension = ".png",
              .summary = "a normal map, as PNG: red east, green north, blue up"},
    .takes = {.field = true, .detail = true, .tile = true, .shard = true},
    .write = write_normals,
};

}  // namespace drumlin::exporting
