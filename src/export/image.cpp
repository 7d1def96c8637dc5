#include <fmt/core.h>

#include <cstring>
#include <drumlin/image.hpp>

#include "export/png_writer.hpp"

namespace drumlin {
namespace {

Result<void> write_image(exporting::Output& output, const Image& image) {
    if (image.width < 1 || image.height < 1 || std::ssize(image.pixels) != std::int64_t{image.width} * image.height)
        return fail(
            fmt::format("{} pixels do not make a picture of {} by {}", image.pixels.size(), image.width, image.height));
    const auto copy_rows = [&](const Window& rows, exporting::PngCanvas& canvas) {
        std::memcpy(canvas.pixels.data(), &image.pixels[rows.row * image.width], canvas.pixels.size());
        return Result<void>();
    };
    exporting::PngWriter writer(output, {image.width, image.height});
    return writer.begin().and_then([&] { return writer.add_rows(image.height, copy_rows); }).and_then([&] {
        return writer.end();
    });
}

}  // namespace

Result<void> save_png(const std::filesystem::path& path, std::span<const Source> inputs,
                      const std::function<Result<Image>()>& draw) {
    exporting::Output output;
    return output.open(path, inputs)
        .and_then(draw)
        .and_then([&](const Image& image) { return write_image(output, image); })
        .and_then([&] { return output.close(); })
        .and_then([&] { return output.publish(); });
}

}  // namespace drumlin
