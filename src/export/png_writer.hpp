#pragma once

#include <cstdint>
#include <drumlin/model.hpp>
#include <drumlin/picture.hpp>
#include <functional>
#include <vector>

#include "export/pass.hpp"

namespace drumlin::exporting {

enum class PngPixel : std::uint8_t { grey8, grey16, rgb8, rgba8 };

struct PngCanvas {
    std::vector<std::uint8_t> pixels;  ///< Already the right size. Rows have no padding, and 16 bits are big-endian.
    std::vector<float> samples;        ///< For the painter's own use.
};

/// Fills a canvas with a window of the picture. Called from many threads, on windows that overlap a little.
using PngPainter = std::function<Result<void>(const Window& window, PngCanvas& canvas)>;

struct PngShape {
    std::int64_t width = 0;
    std::int64_t height = 0;
    PngPixel pixel = PngPixel::rgb8;
};

/// Fails if the picture is too large for the format or the disk.
[[nodiscard]] Result<void> check_png_fits(const Output& output, const PngShape& shape);

/// Paints and compresses on all the job's threads. The plan's memory is only what the painter needs beyond a
/// float for each sample.
[[nodiscard]] Result<void> write_png(const Job& job, const PngShape& shape, const PngPainter& paint, Plan plan = {});

/// Likewise for several pictures of one shape, which are painted together: a canvas for each output.
using PngsPainter = std::function<Result<void>(const Window& window, std::span<PngCanvas> canvases)>;
[[nodiscard]] Result<void> write_pngs(const Job& job, std::span<Output> outputs, const PngShape& shape,
                                      const PngsPainter& paint, Plan plan);

/// Writes a picture that is all in memory, laid out as a canvas is, on the calling thread.
[[nodiscard]] Result<void> write_png(Output& output, const PngShape& shape, std::span<const std::uint8_t> pixels);
[[nodiscard]] Result<void> write_png(Output& output, const Bitmap& bitmap);

/// Writes a PNG on the calling thread, for a picture that is made some rows at a time.
class PngWriter {
  public:
    PngWriter(Output& output, const PngShape& shape) : output_(output), shape_(shape) {}

    [[nodiscard]] Result<void> begin();
    /// The next rows. `paint` is also asked for the one above them.
    [[nodiscard]] Result<void> add_rows(std::int64_t count, const PngPainter& paint);
    [[nodiscard]] Result<void> end();

  private:
    friend Result<void> write_pngs(const Job& job, std::span<Output> outputs, const PngShape& shape,
                                   const PngsPainter& paint, Plan plan);
    class Encoder;
    [[nodiscard]] Result<void> add(const Encoder& piece, std::size_t picture);

    Output& output_;
    PngShape shape_;
    std::int64_t next_row_ = 0;
    std::uint32_t adler_ = 1;
};

}  // namespace drumlin::exporting
