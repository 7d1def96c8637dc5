// A GeoTIFF of floats. It is not compressed, so its directory can come first and the rest can go down a pipe.
// Map tools take the second coordinate as north, which is -z.

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/operand.hpp"
#include "export/bytes.hpp"
#include "export/format.hpp"

namespace drumlin::exporting {
namespace {

enum class TiffType : std::uint16_t { ascii = 2, u16 = 3, u32 = 4, f64 = 12, u64 = 16 };

struct TiffTag {
    std::uint16_t id;
    TiffType type;
    std::uint64_t count;
    std::string values;
};

TiffTag short_tag(std::uint16_t id, std::uint16_t value) { return {id, TiffType::u16, 1, packed(value)}; }
TiffTag long_tag(std::uint16_t id, std::int64_t value) {
    return {id, TiffType::u32, 1, packed(static_cast<std::uint32_t>(value))};
}

/// A local system in metres, with each pixel's centre on its sample.
std::vector<TiffTag> place_tags(const Grid& grid) {
    const double step = grid.x.step;
    const std::string citation = std::string("Drumlin world|") + '\0';
    const auto key = [](std::uint16_t id, std::uint16_t where, std::uint16_t count, std::uint16_t value) {
        return packed(id, where, count, value);
    };
    const std::string keys = key(1, 1, 0, 3)                                                         // Three follow:
                             + key(1025, 0, 1, 1)                                                    // PixelIsArea,
                             + key(1026, 34737, static_cast<std::uint16_t>(citation.size() - 1), 0)  // the name,
                             + key(3076, 0, 1, 9001);                                                // and metres.
    const double west = grid.x.position(0) - step / 2;
    const double north = step / 2 - grid.z.position(0);
    return {{33550, TiffType::f64, 3, packed(step, step, 0.0)},                  // ModelPixelScale
            {33922, TiffType::f64, 6, packed(0.0, 0.0, 0.0, west, north, 0.0)},  // ModelTiepoint
            {34735, TiffType::u16, keys.size() / 2, keys},                       // GeoKeyDirectory
            {34737, TiffType::ascii, citation.size(), citation}};                // GeoAsciiParams
}

/// In order of their ids, for samples that begin at `start`. `Offset` has 32 bits, or 64 in a BigTIFF.
template <class Offset>
std::vector<TiffTag> tags_of(const Grid& grid, std::uint64_t start) {
    constexpr std::int64_t kUsualStripBytes = 1 << 16;
    constexpr std::int64_t kMostStrips = 1 << 16;
    constexpr TiffType kOffsetType = sizeof(Offset) == 4 ? TiffType::u32 : TiffType::u64;
    const std::int64_t row_bytes = 4 * grid.x.count;
    const std::int64_t rows =
        std::clamp(kUsualStripBytes / row_bytes, divide_up(grid.z.count, kMostStrips), grid.z.count);
    TiffTag starts{273, kOffsetType, static_cast<std::uint64_t>(divide_up(grid.z.count, rows)), {}};
    TiffTag lengths{279, kOffsetType, starts.count, {}};
    for (std::int64_t row = 0; row < grid.z.count; row += rows) {
        starts.values += packed(static_cast<Offset>(start + row * row_bytes));
        lengths.values += packed(static_cast<Offset>(std::min(rows, grid.z.count - row) * row_bytes));
    }
    std::vector<TiffTag> tags{long_tag(256, grid.x.count),  // ImageWidth
                              long_tag(257, grid.z.count),  // ImageLength
                              short_tag(258, 32),           // BitsPerSample
                              short_tag(259, 1),            // Compression: none
                              short_tag(262, 1),            // PhotometricInterpretation: grey
                              starts,                       // StripOffsets
                              short_tag(277, 1),            // SamplesPerPixel
                              long_tag(278, rows),          // RowsPerStrip
                              lengths,                      // StripByteCounts
                              short_tag(284, 1),            // PlanarConfiguration
                              short_tag(339, 3)};           // SampleFormat: float
    for (const TiffTag& tag : place_tags(grid)) tags.push_back(tag);
    return tags;
}

template <class Offset>
std::string directory_of(const std::vector<TiffTag>& tags) {
    using Short = std::uint16_t;
    std::string head = sizeof(Offset) == 4
                           ? "II" + packed(Short{42}, Offset{8}, static_cast<Short>(tags.size()))
                           : "II" + packed(Short{43}, Short{8}, Short{0}, Offset{16}, static_cast<Offset>(tags.size()));
    const std::size_t end = head.size() + tags.size() * (4 + 2 * sizeof(Offset)) + sizeof(Offset);
    std::string long_values;
    for (const TiffTag& tag : tags) {
        head += packed(tag.id, static_cast<Short>(tag.type), static_cast<Offset>(tag.count));
        if (tag.values.size() <= sizeof(Offset)) {
            head.append(tag.values).append(sizeof(Offset) - tag.values.size(), '\0');
        } else {
            head += packed(static_cast<Offset>(end + long_values.size()));
            long_values.append(tag.values).append(tag.values.size() % 2, '\0');
        }
    }
    head += packed(Offset{0}) + long_values;
    head.resize(divide_up(head.size(), sizeof(double)) * sizeof(double));
    return head;
}

template <class Offset>
std::string header_with(const Grid& grid) {
    const std::size_t length = directory_of<Offset>(tags_of<Offset>(grid, 0)).size();
    return directory_of<Offset>(tags_of<Offset>(grid, length));
}

Result<Written> write_tiff(const Job& job) {
    constexpr std::int64_t kLongest = std::numeric_limits<std::int32_t>::max();
    constexpr std::int64_t kMostClassicSamples = (std::int64_t{1} << 30) - (1 << 18);  // With room for the header.
    const Grid& grid = job.grid;
    if (std::max(grid.x.count, grid.z.count) > kLongest) {
        return fail(fmt::format("a TIFF cannot be {} by {}: the longest side allowed is {}", grid.x.count, grid.z.count,
                                kLongest),
                    "use --tile, or a smaller --size with a larger --step");
    }
    const bool is_big = grid.x.count * grid.z.count > kMostClassicSamples;
    return write_floats(job, is_big ? header_with<std::uint64_t>(grid) : header_with<std::uint32_t>(grid));
}

}  // namespace

constinit const Format kTiffFormat{
    .about = {.name = "tiff", .extension = ".tif", .summary = "32-bit floats as a GeoTIFF, with its scale and origin"},
    .takes = {.field = true, .detail = true, .tile = true, .shard = true},
    .write = write_tiff,
    .other_extension = ".tiff",
};

}  // namespace drumlin::exporting
