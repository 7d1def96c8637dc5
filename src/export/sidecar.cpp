#include "export/sidecar.hpp"

#include <nlohmann/json.hpp>

namespace drumlin::exporting {

std::string sidecar_text(const World& world, const Field& field, const ExportReport& report) {
    using Json = nlohmann::ordered_json;
    const Grid& grid = report.grid;
    Json json;
    json["drumlin"] = DRUMLIN_VERSION;
    json["format"] = report.format.name;
    json["field"] = field.name();
    json["origin"] = {grid.x.origin, grid.z.origin};
    json["size"] = {grid.x.count, grid.z.count};
    json["step"] = grid.x.step;
    json["shape"] = {grid.z.count, grid.x.count};
    if (grid.y) {
        json["shape"] = {grid.y->count, grid.z.count, grid.x.count};
        json["y"] = {grid.y->origin, grid.y->position(grid.y->count)};
    }
    if (report.range) json["range"] = {report.range->low, report.range->high};
    if (const auto sea_level = world.sea_level()) json["sea_level"] = *sea_level;
    // As text, because most JSON readers round integers past 2^53.
    json["seed"] = world.seed().text();
    json["params"] = Json::object();
    auto& params = json["params"].get_ref<Json::object_t&>();  // Appending to it skips a search for each name.
    for (const Param& param : world.params()) {
        std::visit([&](const auto& value) { params.emplace_back(param.name, value); }, param.value);
    }
    json["recipe"] = world.recipe().sources().front().name;
    json["sources"] = Json::array();
    for (const Source& source : world.recipe().sources()) {
        json["sources"].push_back({{"name", source.name}, {"text", source.text}});
    }
    // A file's name need not be valid UTF-8.
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace drumlin::exporting
