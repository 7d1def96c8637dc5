#include "assets/raster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "assets/decode.hpp"
#include "assets/pixels.hpp"
#include "assets/raster_sidecar.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace drumlin::assets {
namespace {

using Channel = RasterRequest::Channel;

Raster decode_picture(const std::string& path, std::string_view bytes, Channel channel) {
    Raster raster;
    raster.is_fraction = true;
    bool is_black = channel == Channel::grey;
    bool is_opaque = true;
    // A 16-bit grey PNG can only be transparent in one value, which is how GDAL marks cells with no data.
    const bool marks_holes = channel != Channel::alpha && bytes.size() > 25 && bytes.substr(12, 4) == "IHDR" &&
                             bytes[24] == 16 && bytes[25] == 0;
    const auto take = [&](std::int64_t row, std::int64_t column, std::int64_t gap,
                          std::span<const std::uint16_t> rgba) {
        raster.values.resize(std::max<std::size_t>(raster.values.size(), (row + 1) * raster.width));
        float* out = &raster.values[row * raster.width + column];
        for (std::size_t i = 0; i < rgba.size(); i += 4) {
            constexpr double kUnit = 1.0 / 65535;
            const float value =
                channel_of(channel, rgba[i] * kUnit, rgba[i + 1] * kUnit, rgba[i + 2] * kUnit, rgba[i + 3] * kUnit);
            out[i / 4 * gap] = marks_holes && rgba[i + 3] == 0 ? NAN : value;
            is_black &= value == 0;
            is_opaque &= rgba[i + 3] == 65535;
        }
    };
    decode_pixels(path, bytes,
                  {[&](std::int64_t width, std::int64_t height) { start_raster(path, width, height, raster); }, take});
    if (is_black && !is_opaque)
        refuse_file(path, "is all black or transparent, so its grey is 0 everywhere",
                    "add channel = 'alpha' to read what was painted");
    return raster;
}

/// The name of the file in which a GIS placed this image, if there is one.
std::optional<std::string> world_file_of(const std::string& path, const Assets& files) {
    constexpr std::size_t kMostBytes = 4096;
    const std::string extension = as_text(as_path(path).extension());
    if (extension.size() < 4) return {};
    const std::string stem = path.substr(0, path.size() - extension.size());
    const char last = extension == lower_case(extension) ? 'w' : 'W';
    for (const std::string& name :
         {stem + extension.substr(0, 2) + extension.back() + last, path + last, stem + ".wld"}) {
        if (files.read(name, kMostBytes)) return as_text(as_path(name).filename());
    }
    return {};
}

/// An SRTM tile covers one degree each way, from the south-west corner that starts its name, as in N45E006.
void place_srtm_tile(const std::string& path, Raster& raster) {
    const std::string name = lower_case(as_text(as_path(path).filename()));
    if (name.size() < 7 || (name[0] != 'n' && name[0] != 's') || name[1] == '9' || !is_digit(name[1]) ||
        !is_digit(name[2]) || (name[3] != 'e' && name[3] != 'w') || std::min(raster.width, raster.height) < 2) {
        raster.step_doubt = "is not named like N45E006.hgt, which would give its latitude and so its scale";
        return;
    }
    const int degrees = 10 * (name[1] - '0') + (name[2] - '0');
    const auto [east, north] = metres_in_degree((name[0] == 'n' ? degrees : -degrees) + 0.5);
    raster.step = {east / static_cast<double>(raster.width - 1), north / static_cast<double>(raster.height - 1)};
}

Raster decode_any(const std::string& path, std::string_view bytes, RasterRequest request,
                  const std::optional<RasterSidecar>& sidecar, bool has_world_file) {
    using Type = RasterRequest::Type;
    const std::string extension = lower_case(as_text(as_path(path).extension()));
    if (bytes.empty()) refuse_file(path, "is empty");
    // The first samples of a RAW file can spell any signature.
    std::optional<Type> implied;
    if (extension == ".raw" || extension == ".r16") implied = Type::u16;
    if (extension == ".f32" || extension == ".r32") implied = Type::f32;
    if (extension == ".r8") implied = Type::u8;
    if (extension == ".hgt") implied = Type::i16_big;
    if (sidecar && (sidecar->format == "r16" || sidecar->format == "f32"))
        implied = sidecar->format == "f32" ? Type::f32 : Type::u16;
    if (!implied && (is_png_or_jpeg(bytes) || is_tiff(bytes))) {
        if (request.type || request.samples)
            refuse_file(path, "gives its own size and type", "leave out 'type' and 'samples'");
        return is_tiff(bytes) ? decode_tiff(path, bytes, request.channel, has_world_file)
                              : decode_picture(path, bytes, request.channel);
    }
    if (!request.type) request.type = implied;
    if (!request.type) {
        refuse_file(path, "is not a PNG, a JPEG or a TIFF",
                    "if it holds bare samples, name it .raw, .r16 or .f32, or give their type, as in type = 'u16'");
    }
    if (!request.samples && sidecar) request.samples = sidecar->size;
    Raster raster = decode_raw(path, bytes, request);
    if (extension == ".hgt") place_srtm_tile(path, raster);
    return raster;
}

void settle_holes(const std::string& path, Channel channel, Raster& raster) {
    // Many elevation models mark holes with the lowest float, and do not say so.
    const auto has_data = [](float value) { return std::abs(value) <= 1e30F; };
    if (channel == Channel::alpha && !raster.is_fraction) {
        for (float& value : raster.values) value = has_data(value) ? 1 : 0;
        raster.is_fraction = true;
    }
    const auto with_data = std::ranges::count_if(raster.values, has_data);
    if (with_data == 0) refuse_file(path, "has no cell with data");
    if (with_data == std::ssize(raster.values)) return;
    for (float& value : raster.values) value = has_data(value) ? value : NAN;
    fill_holes(raster.values, raster.width, raster.height);
}

}  // namespace

void start_raster(const std::string& path, std::int64_t width, std::int64_t height, Raster& raster) {
    if (std::min(width, height) < 1) refuse_file(path, "has no samples");
    if (std::max(width, height) > kMaxRasterSide || width * height > kMaxRasterSamples) {
        refuse_file(path,
                    fmt::format("is {} by {} samples, past the limit of {} million, and {} a side", width, height,
                                kMaxRasterSamples / 1'000'000, kMaxRasterSide),
                    "crop it, or scale it down");
    }
    raster.width = width;
    raster.height = height;
    raster.values.reserve(width * height);
}

Result<std::shared_ptr<const Raster>> read_raster(const std::string& path, const Assets& files,
                                                  const RasterRequest& request) {
    return decoding(path, [&] {
        const std::string bytes = or_throw(files.read(path, kMaxMediaBytes));
        const std::optional<RasterSidecar> sidecar = read_raster_sidecar(path + ".json", files);
        const std::optional<std::string> world_file = sidecar ? std::nullopt : world_file_of(path, files);
        Raster raster = decode_any(path, bytes, request, sidecar, world_file.has_value());
        if (world_file && !raster.step)
            raster.step_doubt = fmt::format("is placed by '{}', which does not say in what unit", *world_file);
        settle_holes(path, request.channel, raster);
        if (!sidecar) return raster;
        if (sidecar->size != std::array{raster.width, raster.height}) {
            refuse_file(path,
                        fmt::format("is {} by {} samples, but '{}.json' describes one of {} by {}", raster.width,
                                    raster.height, path, sidecar->size[0], sidecar->size[1]),
                        "if it has been resized, remove that file and give 'size' and 'range'");
        }
        raster.step = {sidecar->step, sidecar->step};
        raster.origin = sidecar->origin;
        raster.is_export = true;
        raster.step_doubt.clear();
        if (raster.is_fraction && request.channel != Channel::alpha) raster.range = sidecar->range;
        return raster;
    });
}

}  // namespace drumlin::assets
