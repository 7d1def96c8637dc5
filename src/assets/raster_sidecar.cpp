#include "assets/raster_sidecar.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "assets/decode.hpp"
#include "base/text.hpp"

namespace drumlin::assets {

std::optional<RasterSidecar> read_raster_sidecar(const std::string& path, const Assets& files) {
    // It quotes each recipe that was extended.
    const Result<std::string> text = files.read(path, 256 * kMaxRecipeBytes);
    if (!text) return {};
    try {
        const auto json = nlohmann::json::parse(*text, nullptr, true, true);
        if (!json.contains("drumlin")) return {};
        RasterSidecar sidecar{lower_case(json.at("format")), json.at("size"), json.at("origin"), json.at("step"), {}};
        std::erase(sidecar.format, ' ');
        if (sidecar.format == "tiles" || json.contains("seeds")) return {};
        if (json.contains("y")) refuse_file(path, "describes layers of samples, and an image has only one");
        if (sidecar.format == "png" || sidecar.format == "r16" || (json.contains("range") && sidecar.format != "map"))
            sidecar.range = {json.at("range").at(0), json.at("range").at(1)};
        if (sidecar.step < 1e-9) refuse_file(path, "gives a step that is not more than 0");
        return sidecar;
    } catch (const nlohmann::json::exception& error) {
        const std::string_view what = error.what();
        refuse_file(path, "is damaged: " + std::string(what.substr(what.find(' ') + 1)),
                    "export the image again, or remove this file and give 'range'");
    }
}

}  // namespace drumlin::assets
