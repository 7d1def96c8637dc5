#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "assets/decode.hpp"
#include "assets/raster.hpp"

namespace drumlin::assets {
namespace {

template <int Bytes, class Convert>
void convert_samples(std::string_view bytes, bool big_endian, std::vector<float>& values, const Convert& convert) {
    values.resize(bytes.size() / Bytes);
    for (std::size_t i = 0; i < values.size(); ++i) {
        std::uint32_t word = 0;
        for (int part = 0; part < Bytes; ++part)
            word |= std::uint32_t{static_cast<std::uint8_t>(bytes[i * Bytes + part])}
                    << 8 * (big_endian ? Bytes - 1 - part : part);
        values[i] = convert(word);
    }
}

}  // namespace

Raster decode_raw(const std::string& path, std::string_view bytes, const RasterRequest& request) {
    using Type = RasterRequest::Type;
    const Type type = *request.type;
    const bool is_float = type == Type::f32 || type == Type::f32_big;
    const bool is_signed = type == Type::i16 || type == Type::i16_big;
    const bool big_endian = type >= Type::u16_big;
    const std::int64_t each = is_float ? 4 : type == Type::u8 ? 1 : 2;
    const std::int64_t count = std::ssize(bytes) / each;
    const auto side = static_cast<std::int64_t>(std::sqrt(static_cast<double>(count)));
    const auto [width, height] = request.samples.value_or(std::array{side, side});
    if (static_cast<double>(width) * static_cast<double>(height) * static_cast<double>(each) !=
        static_cast<double>(bytes.size())) {
        refuse_file(path,
                    fmt::format("has {} bytes, which is not {} of {}-bit samples", bytes.size(),
                                request.samples ? fmt::format("{} by {}", width, height) : "a square", 8 * each),
                    "say what it holds, as in samples = [1024, 512], type = 'u16'");
    }
    Raster raster;
    start_raster(path, width, height, raster);
    raster.is_fraction = !is_float && !is_signed;
    if (is_float) {
        convert_samples<4>(bytes, big_endian, raster.values,
                           [](std::uint32_t word) { return std::bit_cast<float>(word); });
    } else if (is_signed) {
        // Elevation models mark their holes with the lowest value.
        convert_samples<2>(bytes, big_endian, raster.values, [](std::uint32_t word) {
            return word == 0x8000 ? NAN : static_cast<float>(static_cast<std::int16_t>(word));
        });
    } else if (type == Type::u8) {
        convert_samples<1>(bytes, false, raster.values,
                           [](std::uint32_t word) { return static_cast<float>(word) / 255; });
    } else {
        convert_samples<2>(bytes, big_endian, raster.values,
                           [](std::uint32_t word) { return static_cast<float>(word) / 65535; });
    }
    if (request.channel == RasterRequest::Channel::alpha && raster.is_fraction) raster.values.assign(count, 1);
    return raster;
}

}  // namespace drumlin::assets
