#pragma once

// The formats behind image(). All throw a `Failure`, and leave NaN where a cell has no data.

#include <drumlin/raster.hpp>
#include <span>
#include <string>
#include <string_view>

namespace drumlin::assets {

/// Refuses a size past the limits. It claims room for the values, but leaves them empty.
void start_raster(const std::string& path, std::int64_t width, std::int64_t height, Raster& raster);

/// One number from a pixel's fractions. Grey is the brightness, laid over black.
[[nodiscard]] inline float channel_of(RasterRequest::Channel channel, double red, double green, double blue,
                                      double alpha) {
    if (channel == RasterRequest::Channel::grey)
        return static_cast<float>((green + 0.2126 * (red - green) + 0.0722 * (blue - green)) * alpha);
    return static_cast<float>(std::array{red, green, blue, alpha}[static_cast<std::size_t>(channel) - 1]);
}

[[nodiscard]] bool is_tiff(std::string_view bytes);
/// A world file beside it makes its whole numbers heights, as a GeoTIFF's are.
[[nodiscard]] Raster decode_tiff(const std::string& path, std::string_view bytes, RasterRequest::Channel channel,
                                 bool has_world_file);
[[nodiscard]] Raster decode_raw(const std::string& path, std::string_view bytes, const RasterRequest& request);

/// Eastwards and northwards.
[[nodiscard]] std::array<double, 2> metres_in_degree(double latitude);

/// Gives each NaN a value that joins smoothly with the data round it. Some cell must have data.
void fill_holes(std::span<float> values, std::int64_t width, std::int64_t height);

}  // namespace drumlin::assets
