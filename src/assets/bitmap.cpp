#include <fmt/core.h>

#include <drumlin/model.hpp>

#include "assets/decode.hpp"
#include "assets/pixels.hpp"

namespace drumlin::assets {

Bitmap decode_bitmap(const std::string& path, std::string_view bytes) {
    constexpr std::int64_t kLargestBitmap = 16384;
    Bitmap bitmap;
    const auto start = [&](std::int64_t width, std::int64_t height) {
        if (std::max(width, height) > kLargestBitmap)
            refuse_file(path,
                        fmt::format("is {} by {} pixels, past the limit of {} a side", width, height, kLargestBitmap));
        bitmap.width = static_cast<int>(width);
        bitmap.height = static_cast<int>(height);
        bitmap.texels.reserve(width * height);
    };
    const auto take = [&](std::int64_t row, std::int64_t column, std::int64_t gap,
                          std::span<const std::uint16_t> rgba) {
        // Memory is touched only as rows arrive, so a header cannot claim it.
        bitmap.texels.resize(std::max<std::size_t>(bitmap.texels.size(), (row + 1) * bitmap.width));
        const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>((rgba[i] + 128) / 257); };
        for (std::size_t i = 0; i < rgba.size(); i += 4, column += gap)
            bitmap.texels[row * bitmap.width + column] = {{byte(i), byte(i + 1), byte(i + 2)}, byte(i + 3)};
    };
    decode_pixels(path, bytes, {start, take});
    return bitmap;
}

Result<std::shared_ptr<const Bitmap>> read_bitmap(const std::string& path, const Assets& files) {
    return decoding(path, [&] { return decode_bitmap(path, or_throw(files.read(path, kMaxMediaBytes))); });
}

}  // namespace drumlin::assets
