#pragma once

#include <tiffio.h>

#include <cstdint>
#include <drumlin/raster.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace drumlin::assets {

/// The first image of a TIFF in memory. Failures throw a `Failure` that gives libtiff's reason.
class TiffFile {
  public:
    TiffFile(const std::string& path, std::string_view bytes);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile() = default;

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }
    [[nodiscard]] const std::string& path() const { return path_; }
    [[noreturn]] void refuse_damaged() const;

    /// A standard tag with one value, or its default.
    template <class Value>
    [[nodiscard]] Value tag(std::uint32_t number, Value absent = {}) const {
        TIFFGetFieldDefaulted(get(), number, &absent);
        return absent;
    }

    /// A tag that libtiff does not know. Empty if it is absent, or of another type.
    template <class Item>
    [[nodiscard]] std::span<const Item> list(std::uint32_t number, TIFFDataType type) const {
        const auto [items, count] = untyped_list(number, type);
        return {static_cast<const Item*>(items), count};
    }
    [[nodiscard]] std::string text(std::uint32_t number) const;

  private:
    [[nodiscard]] std::pair<const void*, std::size_t> untyped_list(std::uint32_t number, TIFFDataType type) const;

    const std::string& path_;
    std::string_view bytes_;
    std::uint64_t place_ = 0;
    bool ran_out_ = false;
    std::string fault_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

/// How a GeoTIFF's stored numbers become metres.
struct Elevation {
    std::optional<double> no_data;
    double scale = 1;
    double offset = 0;
};

/// Sets the raster's step and origin, where the tags give them; its size must be known. Gives whether rows run north.
bool read_placement(const TiffFile& file, Raster& raster);
/// Also sets the raster's unit.
[[nodiscard]] Elevation read_elevation(const TiffFile& file, Raster& raster);

}  // namespace drumlin::assets
