#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace drumlin::assets {

/// Takes a picture a run of pixels at a time, so that it is never held twice.
struct PixelSink {
    /// Comes first. It may throw a `Failure` to refuse the size.
    std::function<void(std::int64_t width, std::int64_t height)> start;
    /// Red, green, blue and alpha from 0 to 65535, for pixels `gap` apart along a row.
    std::function<void(std::int64_t row, std::int64_t column, std::int64_t gap, std::span<const std::uint16_t> rgba)>
        take;
};

[[nodiscard]] bool is_png_or_jpeg(std::string_view bytes);

/// Gives the stored numbers, whatever gamma or profile the file names. Throws a `Failure`.
void decode_pixels(const std::string& path, std::string_view bytes, const PixelSink& sink);

}  // namespace drumlin::assets
