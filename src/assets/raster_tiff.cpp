#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "assets/decode.hpp"
#include "assets/raster.hpp"
#include "assets/tiff_file.hpp"

namespace drumlin::assets {
namespace {

using Loader = void (*)(const std::byte* from, std::size_t stride, std::span<double> out);

template <class Sample>
void load_samples(const std::byte* from, std::size_t stride, std::span<double> out) {
    for (std::size_t i = 0; i < out.size(); ++i) {
        Sample sample;
        std::memcpy(&sample, from + i * stride * sizeof sample, sizeof sample);
        out[i] = static_cast<double>(sample);
    }
}

void load_bits(const std::byte* from, std::size_t /*stride*/, std::span<double> out) {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = std::to_integer<int>(from[i / 8]) >> (7 - i % 8) & 1;
}

Loader loader_for(std::uint16_t format, std::uint16_t bits, std::uint16_t bands) {
    if (format == SAMPLEFORMAT_UINT && bits == 1 && bands == 1) return load_bits;
    const auto choose = [&](Loader narrow, Loader middle, Loader wide) {
        return bits == 8 ? narrow : bits == 16 ? middle : bits == 32 ? wide : nullptr;
    };
    if (format == SAMPLEFORMAT_IEEEFP)
        return bits == 64 ? load_samples<double> : choose(nullptr, nullptr, load_samples<float>);
    if (format == SAMPLEFORMAT_INT)
        return choose(load_samples<std::int8_t>, load_samples<std::int16_t>, load_samples<std::int32_t>);
    return format == SAMPLEFORMAT_UINT
               ? choose(load_samples<std::uint8_t>, load_samples<std::uint16_t>, load_samples<std::uint32_t>)
               : nullptr;
}

/// Reads strips or tiles, with their bands side by side or apart.
class TiffSamples {
  public:
    TiffSamples(const TiffFile& file, const Raster& raster)
        : file_(file),
          tiled_(TIFFIsTiled(file.get()) != 0),
          bands_(file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
          apart_(file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
          bits_(file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
          load_(loader_for(file.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits_, bands_)),
          width_(tiled_ ? file.tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : raster.width),
          height_(tiled_ ? file.tag<std::uint32_t>(TIFFTAG_TILELENGTH)
                         : std::min<std::int64_t>(file.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), raster.height)),
          bytes_(tiled_ ? TIFFTileSize(file.get()) : TIFFStripSize(file.get())) {
        if (load_ == nullptr) {
            refuse_file(file.path(), fmt::format("has {}-bit samples of a kind that cannot be read", bits_),
                        "save it with 8, 16 or 32-bit whole numbers, or 32 or 64-bit floats");
        }
        if (bytes_ <= 0 || width_ <= 0 || height_ <= 0) file.refuse_damaged();
        if (static_cast<std::size_t>(bytes_) > kMaxMediaBytes)
            refuse_file(file.path(), "has a strip or a tile of over 2 GB");
    }

    [[nodiscard]] std::int64_t width() const { return width_; }
    [[nodiscard]] std::int64_t height() const { return height_; }

    void read_piece(std::int64_t column, std::int64_t row, std::int64_t rows, std::size_t bands) {
        TIFF* tiff = file_.get();
        for (std::size_t band = 0; band < (apart_ ? bands : 1); ++band) {
            // Left untouched until it is filled, so that a header alone takes no memory.
            if (!planes_[band]) planes_[band] = std::make_unique_for_overwrite<std::byte[]>(bytes_);
            const auto x = static_cast<std::uint32_t>(column);
            const auto y = static_cast<std::uint32_t>(row);
            const auto plane = static_cast<std::uint16_t>(band);
            const std::uint32_t index =
                tiled_ ? TIFFComputeTile(tiff, x, y, 0, plane) : TIFFComputeStrip(tiff, y, plane);
            // GDAL can leave out a piece that has no data.
            absent_ = TIFFGetStrileByteCount(tiff, index) == 0 && TIFFGetStrileOffset(tiff, index) == 0;
            if (absent_) return;
            const tmsize_t got =
                (tiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, planes_[band].get(), bytes_);
            if (got < rows * row_bytes()) file_.refuse_damaged();
        }
    }

    /// The start of a row of the last piece.
    void load(std::int64_t row, std::size_t band, double absent, std::span<double> out) const {
        if (absent_) return void(std::ranges::fill(out, absent));
        load_(planes_[apart_ ? band : 0].get() + row * row_bytes() + (apart_ ? 0 : band * bits_ / 8),
              apart_ ? 1 : bands_, out);
    }

  private:
    [[nodiscard]] std::int64_t row_bytes() const { return (width_ * (apart_ ? 1 : bands_) * bits_ + 7) / 8; }

    const TiffFile& file_;
    bool tiled_;
    std::uint16_t bands_;
    bool apart_;
    std::uint16_t bits_;
    Loader load_;
    std::int64_t width_;
    std::int64_t height_;
    tmsize_t bytes_;
    bool absent_ = false;
    std::array<std::unique_ptr<std::byte[]>, 4> planes_;
};

/// What a pixel's bands stand for.
class TiffMeaning {
  public:
    TiffMeaning(const TiffFile& file, const Elevation& elevation, bool is_placed, RasterRequest::Channel channel)
        : channel_(channel),
          elevation_(elevation),
          look_(file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)) {
        // libtiff turns a JPEG's colours back on request.
        if (look_ == PHOTOMETRIC_YCBCR && file.tag<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
            TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
            look_ = PHOTOMETRIC_RGB;
        }
        const auto bits = file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
        const bool narrow = file.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_UINT && bits <= 16;
        colors_ = look_ == PHOTOMETRIC_RGB ? 3 : 1;
        const bool has_palette =
            look_ == PHOTOMETRIC_PALETTE && narrow &&
            TIFFGetField(file.get(), TIFFTAG_COLORMAP, palette_.data(), &palette_[1], &palette_[2]) != 0;
        if ((look_ > PHOTOMETRIC_RGB && !has_palette) || file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) < colors_)
            refuse_file(file.path(), "has colours that are not grey, RGB or from a palette");
        std::uint16_t extras = 0;
        const std::uint16_t* kinds = nullptr;
        TIFFGetFieldDefaulted(file.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
        const bool has_more = extras > 0 && file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) > colors_;
        alpha_ = has_more ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
        white_ = narrow ? (1 << bits) - 1 : 1;
        // Whole numbers with a place on Earth are metres.
        is_fraction_ = narrow && (!is_placed || look_ != PHOTOMETRIC_MINISBLACK);
    }

    [[nodiscard]] bool is_fraction() const { return is_fraction_; }
    [[nodiscard]] std::size_t bands() const { return colors_ + (alpha_ != EXTRASAMPLE_UNSPECIFIED ? 1 : 0); }
    [[nodiscard]] double absent() const { return elevation_.no_data.value_or(0); }

    [[nodiscard]] float value(const std::array<std::vector<double>, 4>& row, std::size_t i) const {
        const double first = row[0][i];
        const double alpha = alpha_ != EXTRASAMPLE_UNSPECIFIED ? row[colors_][i] / white_ : 1;
        const bool is_hole =
            colors_ == 1 && elevation_.no_data && static_cast<float>(first) == static_cast<float>(*elevation_.no_data);
        if (!is_fraction_) {
            const double stored = colors_ == 1 || channel_ == RasterRequest::Channel::alpha
                                      ? first
                                      : channel_of(channel_, first, row[1][i], row[2][i], 1);
            return is_hole || alpha == 0 ? NAN : static_cast<float>(stored * elevation_.scale + elevation_.offset);
        }
        if (is_hole) return channel_ == RasterRequest::Channel::alpha ? 0 : NAN;
        std::array<double, 3> color{};
        for (std::size_t band = 0; band < 3; ++band) {
            const double stored = row[colors_ == 3 ? band : 0][i];
            color[band] = palette_[0] != nullptr
                              ? palette_[band][static_cast<std::size_t>(std::clamp(stored, 0.0, white_))] / 65535.0
                          : look_ == PHOTOMETRIC_MINISWHITE ? 1 - stored / white_
                                                            : stored / white_;
            if (alpha_ == EXTRASAMPLE_ASSOCALPHA && alpha > 0) color[band] /= alpha;
        }
        return channel_of(channel_, color[0], color[1], color[2], alpha);
    }

  private:
    RasterRequest::Channel channel_;
    Elevation elevation_;
    std::uint16_t look_;
    std::size_t colors_ = 1;
    std::uint16_t alpha_ = EXTRASAMPLE_UNSPECIFIED;
    double white_ = 1;
    bool is_fraction_ = false;
    std::array<const std::uint16_t*, 3> palette_{};
};

/// Calls `take(index, bands)` with each run of samples in a row; `index` is that of its first.
template <class Take>
void for_each_run(const TiffFile& file, const Raster& raster, std::size_t band_count, double absent, const Take& take) {
    TiffSamples samples(file, raster);
    std::array<std::vector<double>, 4> bands;
    for (std::int64_t top = 0; top < raster.height; top += samples.height()) {
        const std::int64_t rows = std::min(samples.height(), raster.height - top);
        for (std::int64_t left = 0; left < raster.width; left += samples.width()) {
            samples.read_piece(left, top, rows, band_count);
            for (std::int64_t row = 0; row < rows; ++row) {
                for (std::size_t band = 0; band < band_count; ++band) {
                    bands[band].resize(std::min(samples.width(), raster.width - left));
                    samples.load(row, band, absent, bands[band]);
                }
                take(static_cast<std::size_t>((top + row) * raster.width + left), bands);
            }
        }
    }
}

/// Moves on to the image that marks the first one's cells with no data, if there is one. Overviews may come between.
bool find_mask(const TiffFile& file, const Raster& raster) {
    constexpr int kMostImages = 64;
    for (int i = 0; i < kMostImages && TIFFLastDirectory(file.get()) == 0; ++i) {
        if (TIFFReadDirectory(file.get()) == 0) file.refuse_damaged();
        if (file.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) == FILETYPE_MASK &&
            file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH) == raster.width &&
            file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH) == raster.height)
            return true;
    }
    return false;
}

}  // namespace

bool is_tiff(std::string_view bytes) {
    using namespace std::string_view_literals;
    const std::string_view start = bytes.substr(0, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

Raster decode_tiff(const std::string& path, std::string_view bytes, RasterRequest::Channel channel,
                   bool has_world_file) {
    const TiffFile file(path, bytes);
    Raster raster;
    start_raster(path, file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH), file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                 raster);
    const auto orientation = file.tag<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    if (orientation != ORIENTATION_TOPLEFT && orientation != ORIENTATION_BOTLEFT)
        refuse_file(path, "is stored turned or mirrored", "save it again, the right way round");
    const bool runs_north = read_placement(file, raster) || orientation == ORIENTATION_BOTLEFT;
    const TiffMeaning meaning(file, read_elevation(file, raster), raster.step || has_world_file, channel);
    raster.is_fraction = meaning.is_fraction();

    for_each_run(file, raster, meaning.bands(), meaning.absent(), [&](std::size_t first, const auto& bands) {
        raster.values.resize(std::max(raster.values.size(), first + bands[0].size()));
        for (std::size_t i = 0; i < bands[0].size(); ++i) raster.values[first + i] = meaning.value(bands, i);
    });
    if (find_mask(file, raster)) {
        const float hole = raster.is_fraction && channel == RasterRequest::Channel::alpha ? 0 : NAN;
        for_each_run(file, raster, 1, 0, [&](std::size_t first, const auto& bands) {
            for (std::size_t i = 0; i < bands[0].size(); ++i) {
                if (bands[0][i] == 0) raster.values[first + i] = hole;
            }
        });
    }
    for (std::int64_t row = 0; runs_north && row < raster.height / 2; ++row) {
        float* upper = &raster.values[row * raster.width];
        std::swap_ranges(upper, upper + raster.width, &raster.values[(raster.height - 1 - row) * raster.width]);
    }
    return raster;
}

}  // namespace drumlin::assets
