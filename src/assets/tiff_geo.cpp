// GeoTIFF's tags, and GDAL's. Easting is x, and northing is -z.

#include <cmath>
#include <numbers>
#include <pugixml.hpp>

#include "assets/decode.hpp"
#include "assets/tiff_file.hpp"

namespace drumlin::assets {
namespace {

constexpr std::uint32_t kPixelScaleTag = 33550;
constexpr std::uint32_t kTiePointTag = 33922;
constexpr std::uint32_t kTransformTag = 34264;
constexpr std::uint32_t kGeoKeysTag = 34735;
constexpr std::uint32_t kMetadataTag = 42112;
constexpr std::uint32_t kNoDataTag = 42113;

enum class GeoKey : std::uint16_t { model = 1024, raster = 1025, linear_unit = 3076, vertical_unit = 4099 };

/// 0 if it is absent.
int geo_key(const TiffFile& file, GeoKey key) {
    const std::span<const std::uint16_t> keys = file.list<std::uint16_t>(kGeoKeysTag, TIFF_SHORT);
    for (std::size_t i = 4; i + 3 < keys.size(); i += 4) {
        if (keys[i] == static_cast<std::uint16_t>(key) && keys[i + 1] == 0) return keys[i + 3];
    }
    return 0;
}

double metres_in_unit(const TiffFile& file, GeoKey key) {
    const int unit = geo_key(file, key);
    return unit == 9002 ? 0.3048 : unit == 9003 ? 1200.0 / 3937 : 1;
}

/// A degree's length eastwards and northwards on the WGS 84 ellipsoid, without libm, whose bits vary.
std::array<double, 2> metres_in_degree(double latitude) {
    constexpr double kDegree = std::numbers::pi / 180;
    constexpr double kEccentricitySquared = 0.00669437999014;
    const double square = latitude * kDegree * latitude * kDegree;
    double cosine = 1;
    for (int term = 20; term > 0; term -= 2) cosine = 1 - cosine * square / (term * (term - 1));
    const double squash = 1 - kEccentricitySquared * (1 - cosine * cosine);
    const double across = 6378137 * kDegree / std::sqrt(squash);
    return {across * cosine, across * (1 - kEccentricitySquared) / squash};
}

}  // namespace

bool read_placement(const TiffFile& file, Raster& raster) {
    const std::span<const double> scale = file.list<double>(kPixelScaleTag, TIFF_DOUBLE);
    const std::span<const double> tie = file.list<double>(kTiePointTag, TIFF_DOUBLE);
    const std::span<const double> matrix = file.list<double>(kTransformTag, TIFF_DOUBLE);
    // The easting and northing of the first pixel's corner, and their change with a column and with a row.
    std::array<double, 2> corner{};
    std::array<double, 2> change{};
    if (scale.size() >= 2 && tie.size() >= 6) {
        change = {scale[0], -scale[1]};
        corner = {tie[3] - tie[0] * change[0], tie[4] - tie[1] * change[1]};
    } else if (matrix.size() == 16) {
        if (matrix[1] != 0 || matrix[4] != 0)
            refuse_file(file.path(), "is turned away from north", "gdalwarp straightens it");
        change = {matrix[0], matrix[5]};
        corner = {matrix[3], matrix[7]};
    } else {
        return false;
    }
    const double to_sample = geo_key(file, GeoKey::raster) == 2 ? 0 : 0.5;
    const auto rows = static_cast<double>(raster.height - 1);
    const double north = corner[1] + change[1] * (to_sample + (change[1] > 0 ? rows : 0));
    const bool in_degrees = geo_key(file, GeoKey::model) == 2;
    const double unit = metres_in_unit(file, GeoKey::linear_unit);
    const auto metres = in_degrees ? metres_in_degree(north - std::abs(change[1]) * rows / 2) : std::array{unit, unit};
    raster.step = {change[0] * metres[0], std::abs(change[1]) * metres[1]};
    if (!in_degrees) raster.origin = {(corner[0] + change[0] * to_sample) * unit, -north * unit};
    for (const double step : *raster.step) {
        if (!(step >= 1e-9 && step <= 1e9) || !std::isfinite(corner[0] + corner[1]))
            refuse_file(file.path(), "gives a size or a place for its pixels that makes no sense");
    }
    return change[1] > 0;
}

Elevation read_elevation(const TiffFile& file) {
    Elevation elevation{parse_number(file.text(kNoDataTag))};
    pugi::xml_document metadata;
    metadata.load_string(file.text(kMetadataTag).c_str());
    for (const pugi::xml_node item : metadata.child("GDALMetadata").children("Item")) {
        const std::string_view role = item.attribute("role").value();
        if (item.attribute("sample").as_int() != 0) continue;
        if (role == "scale") elevation.scale = parse_number(item.child_value()).value_or(1);
        if (role == "offset") elevation.offset = parse_number(item.child_value()).value_or(0);
    }
    const double unit = metres_in_unit(file, GeoKey::vertical_unit);
    elevation.scale *= unit;
    elevation.offset *= unit;
    return elevation;
}

}  // namespace drumlin::assets
