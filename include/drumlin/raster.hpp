#pragma once

// A file's grid of numbers, as image() reads it.

#include <array>
#include <cstdint>
#include <drumlin/grid.hpp>
#include <optional>
#include <string>
#include <vector>

namespace drumlin {

/// Enough for 16385 by 16385.
inline constexpr std::int64_t kMaxRasterSamples = 300'000'000;
inline constexpr std::int64_t kMaxRasterSide = 1'000'000;

struct RasterRequest {
    enum class Channel : std::uint8_t { grey, red, green, blue, alpha };
    /// How a file without a header holds each sample. Little-endian, unless it says otherwise.
    enum class Type : std::uint8_t { u8, u16, i16, f32, u16_big, i16_big, f32_big };

    Channel channel = Channel::grey;
    std::optional<Type> type = {};
    std::optional<std::array<std::int64_t, 2>> samples = {};  ///< Across and down, for such a file.

    friend bool operator==(const RasterRequest&, const RasterRequest&) = default;
};

struct Raster {
    std::int64_t width = 0;
    std::int64_t height = 0;
    /// North row first. All are within 10^30 of 0: cells with no data have been filled.
    std::vector<float> values;
    /// The values run from 0 for black to 1 for white. If not, they are in the file's own units.
    bool is_fraction = false;

    // What the file says of itself.
    std::optional<Range> range = {};                   ///< What black and white stand for.
    std::optional<std::array<double, 2>> step = {};    ///< Metres between samples, along x and z.
    std::optional<std::array<double, 2>> origin = {};  ///< The x and z of the first sample.
    bool is_export = false;                            ///< Drumlin wrote it, so that origin is a place in a world.
    double unit = 1;                                   ///< Metres in its unit of height, already applied.

    // Where the recipe must say what the file leaves in doubt: the reason, as it follows the file's name.
    std::string step_doubt = {};
    std::string unit_doubt = {};
};

}  // namespace drumlin
