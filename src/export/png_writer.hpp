#pragma once

#include <cstdint>
#include <drumlin/picture.hpp>
#include <functional>
#include <vector>

#include "export/format.hpp"

namespace drumlin::exporting {

enum class PngPixel : std::uint8_t { grey16, rgb8 };

struct PngCanvas {
    std::vector<std::uint8_t> pixels;  ///< Already the right size. Rows have no padding, and grey is big-endian.
    std::vector<float> samples;        ///< For the painter's own use.
};

/// Fills a canvas with a window of the picture. Called from many threads, on windows that overlap a little.
using PngPainter = std::function<Result<void>(const Window& window, PngCanvas& canvas)>;

/// Fails if the job's grid is too large for the format or the disk.
[[nodiscard]] Result<void> check_png_fits(const Job& job, PngPixel pixel);

/// Writes a PNG with one pixel for each sample of the job's grid. Progress runs over `share`.
[[nodiscard]] Result<void> write_png(const Job& job, PngPixel pixel, Range share, const PngPainter& paint);

}  // namespace drumlin::exporting
