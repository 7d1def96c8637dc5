#include <fmt/core.h>

#include <drumlin/image.hpp>

#include "base/path.hpp"
#include "base/text.hpp"
#include "export/png_writer.hpp"

namespace drumlin {
namespace {

Result<void> write_image(exporting::Output& output, const Image& image) {
    if (image.width < 1 || image.height < 1 || std::ssize(image.pixels) != std::int64_t{image.width} * image.height)
        return fail(
            fmt::format("{} pixels do not make a picture of {} by {}", image.pixels.size(), image.width, image.height));
    return exporting::write_png(
        output, {image.width, image.height},
        {reinterpret_cast<const std::uint8_t*>(image.pixels.data()), image.pixels.size() * sizeof(Color)});
}

}  // namespace

Result<void> save_png(const std::filesystem::path& path, std::span<const Source> inputs,
                      const std::function<Result<Image>()>& draw) {
    const std::string extension = lower_case(as_text(path.extension()));
    if (!extension.empty() && extension != ".png")
        return fail(fmt::format("a picture is written as PNG, but its name ends in '{}'", extension), "end it in .png");
    exporting::Output output;
    return output.open(path, inputs)
        .and_then(draw)
        .and_then([&](const Image& image) { return write_image(output, image); })
        .and_then([&] { return output.close(); })
        .and_then([&] { return output.publish(); });
}

}  // namespace drumlin
