// GeoTIFF's tags, and GDAL's. Easting is x, and northing is -z.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <pugixml.hpp>

#include "assets/decode.hpp"
#include "assets/raster.hpp"
#include "assets/tiff_file.hpp"
#include "base/text.hpp"

namespace drumlin::assets {
namespace {

constexpr std::uint32_t kPixelScaleTag = 33550;
constexpr std::uint32_t kTiePointTag = 33922;
constexpr std::uint32_t kTransformTag = 34264;
constexpr std::uint32_t kGeoKeysTag = 34735;
constexpr std::uint32_t kGeoTextTag = 34737;
constexpr std::uint32_t kMetadataTag = 42112;
constexpr std::uint32_t kNoDataTag = 42113;

constexpr double kFoot = 0.3048;
constexpr double kSurveyFoot = 1200.0 / 3937;
constexpr double kEquatorRadius = 6378137;
constexpr double kRadiansInDegree = std::numbers::pi / 180;

/// The values of the last four are EPSG's codes.
enum class GeoKey : std::uint16_t {
    model = 1024,
    raster = 1025,
    projection = 3072,
    linear_unit = 3076,
    vertical_system = 4096,
    vertical_unit = 4099
};

/// 0 if it is absent.
int geo_key(const TiffFile& file, GeoKey key) {
    const std::span<const std::uint16_t> keys = file.list<std::uint16_t>(kGeoKeysTag, TIFF_SHORT);
    for (std::size_t i = 4; i + 3 < keys.size(); i += 4) {
        if (keys[i] == static_cast<std::uint16_t>(key) && keys[i + 1] == 0) return keys[i + 3];
    }
    return 0;
}

bool is_one_of(int code, std::initializer_list<int> codes) { return std::ranges::find(codes, code) != codes.end(); }

std::optional<double> metres_in_unit(int code) {
    if (code < 9001 || code > 9003) return {};
    return std::array{1.0, kFoot, kSurveyFoot}[code - 9001];
}

/// Whether the name of the map's system has `part`. In a compound one, the heights' system follows a plus.
bool system_name_has(const TiffFile& file, std::string_view part) {
    const std::string name = file.text(kGeoTextTag);
    return name.substr(0, name.find(" + ")).find(part) != std::string::npos;
}

bool is_web_mercator(const TiffFile& file) {
    return is_one_of(geo_key(file, GeoKey::projection), {3785, 3857}) || system_name_has(file, "Pseudo-Mercator") ||
           system_name_has(file, "Web_Mercator");
}

/// Metres in a unit of easting. GeoTIFF 1.1 may give only the system's code and name, which do not always show it.
std::optional<double> map_unit(const TiffFile& file) {
    if (const int code = geo_key(file, GeoKey::linear_unit); code != 0) return metres_in_unit(code);
    if (system_name_has(file, "(ftUS)")) return kSurveyFoot;
    if (system_name_has(file, "(ft)")) return kFoot;
    const int code = geo_key(file, GeoKey::projection);
    const bool is_utm =
        (code > 32600 && code <= 32760) || (code > 26900 && code <= 26923) || system_name_has(file, "/ UTM zone ");
    return is_utm || is_web_mercator(file) ? std::optional(1.0) : std::nullopt;
}

/// Metres in a unit of height, if the file says. `word` is GDAL's name for the band's unit.
std::optional<double> height_unit(const TiffFile& file, const std::string& word) {
    const auto has = [&](std::string_view part) { return word.find(part) != std::string::npos; };
    if (word == "ft" || has("ftus") || has("us-ft") || has("foot") || has("feet"))
        return has("us") ? kSurveyFoot : kFoot;
    if (word == "m" || word.starts_with("met")) return 1;
    if (word == "cm" || word.starts_with("centimet")) return 0.01;
    if (word == "mm" || word.starts_with("millimet")) return 0.001;
    if (const int code = geo_key(file, GeoKey::vertical_unit); code != 0) return metres_in_unit(code);
    const int system = geo_key(file, GeoKey::vertical_system);
    if (is_one_of(system, {5702, 6358, 6359, 6360, 8052, 8053})) return kSurveyFoot;
    if (is_one_of(system, {5614, 5754, 6130, 6131, 6132, 8050, 8051, 8228, 8897})) return kFoot;
    // EPSG's other systems are in metres, or else say so in their names.
    if (system == 0 || system == 32767) return {};
    const std::string names = file.text(kGeoTextTag);
    if (names.find("height (ftUS)") != std::string::npos) return kSurveyFoot;
    return names.find("height (ft)") != std::string::npos ? kFoot : 1;
}

/// A degree's length eastwards and northwards on the WGS 84 ellipsoid, where the latitude has this cosine.
std::array<double, 2> degree_at_cosine(double cosine) {
    constexpr double kEccentricitySquared = 0.00669437999014;
    const double squash = 1 - kEccentricitySquared * (1 - cosine * cosine);
    const double across = kEquatorRadius * kRadiansInDegree / std::sqrt(squash);
    return {across * cosine, across * (1 - kEccentricitySquared) / squash};
}

/// The cosine of the root of `square`, or if that is negative, the hyperbolic one. The bits of libm's vary.
double cosine_of_root(double square) {
    double cosine = 1;
    for (int term = 20; term > 0; term -= 2) cosine = 1 - cosine * square / (term * (term - 1));
    return cosine;
}

/// The ground that one of Web Mercator's units covers, eastwards and northwards.
std::array<double, 2> metres_in_mercator_unit(double northing) {
    const double cosine = 1 / cosine_of_root(-northing / kEquatorRadius * northing / kEquatorRadius);
    const auto [east, north] = degree_at_cosine(cosine);
    return {east / (kEquatorRadius * kRadiansInDegree), north * cosine / (kEquatorRadius * kRadiansInDegree)};
}

/// Sets the step and origin from a pixel's size and the north-west sample's place, in the map's own units.
void place_in_metres(const TiffFile& file, std::array<double, 2> pixel, double east, double north, Raster& raster) {
    const double middle = north - pixel[1] * static_cast<double>(raster.height - 1) / 2;
    const int model = geo_key(file, GeoKey::model);
    const int projection = geo_key(file, GeoKey::projection);
    const std::optional<double> unit = map_unit(file);
    std::array<double, 2> metres{unit.value_or(1), unit.value_or(1)};
    if (model == 2) {
        metres = metres_in_degree(middle);
    } else if (is_web_mercator(file)) {
        metres = metres_in_mercator_unit(middle);
    } else if (projection == 3395) {
        raster.step_doubt = "is in World Mercator, whose pixels are larger than the ground that they show";
    } else if (!unit && (projection != 0 || geo_key(file, GeoKey::linear_unit) != 0)) {
        raster.step_doubt =
            fmt::format("has pixels {:.6g} wide, and does not say that this is in metres or feet", pixel[0]);
    } else if (!unit && pixel[0] <= 0.1 && std::abs(east) <= 360 && std::abs(north) <= 90) {
        raster.step_doubt =
            fmt::format("has pixels {:.6g} wide, and no coordinate system to say whether that is in degrees", pixel[0]);
    } else {
        raster.origin = {east * metres[0], -north * metres[1]};
    }
    raster.step = {pixel[0] * metres[0], pixel[1] * metres[1]};
}

}  // namespace

std::array<double, 2> metres_in_degree(double latitude) {
    return degree_at_cosine(cosine_of_root(latitude * kRadiansInDegree * latitude * kRadiansInDegree));
}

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
    place_in_metres(file, {change[0], std::abs(change[1])}, corner[0] + change[0] * to_sample, north, raster);
    for (const double step : *raster.step) {
        if (!(step >= 1e-9 && step <= 1e9) || !std::isfinite(corner[0] + corner[1]))
            refuse_file(file.path(), "gives a size or a place for its pixels that makes no sense");
    }
    return change[1] > 0;
}

Elevation read_elevation(const TiffFile& file, Raster& raster) {
    Elevation elevation{parse_number(file.text(kNoDataTag))};
    std::string unit_name;
    pugi::xml_document metadata;
    metadata.load_string(file.text(kMetadataTag).c_str());
    for (const pugi::xml_node item : metadata.child("GDALMetadata").children("Item")) {
        const std::string_view role = item.attribute("role").value();
        if (item.attribute("sample").as_int() != 0) continue;
        if (role == "scale") elevation.scale = parse_number(item.child_value()).value_or(1);
        if (role == "offset") elevation.offset = parse_number(item.child_value()).value_or(0);
        if (role == "unittype") unit_name = lower_case(item.child_value());
    }
    const std::optional<double> unit = height_unit(file, unit_name);
    if (!unit && geo_key(file, GeoKey::vertical_unit) != 0)
        raster.unit_doubt = "has heights in a unit that is not the metre or the foot";
    else if (!unit && map_unit(file).value_or(1) != 1)
        raster.unit_doubt = "is a map in feet, and does not say whether its heights are";
    raster.unit = unit.value_or(1);
    elevation.scale *= raster.unit;
    elevation.offset *= raster.unit;
    return elevation;
}

}  // namespace drumlin::assets
