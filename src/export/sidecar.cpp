#include "export/sidecar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/json_depth.hpp"
#include "base/path.hpp"
#include "base/srgb.hpp"

namespace drumlin::exporting {
namespace {

using Json = nlohmann::ordered_json;

Json entry(const std::string& name, Color color) { return {{"name", name}, {"color", hex_of(color)}}; }

Json entry(const Swatch& swatch) { return entry(swatch.name, swatch.color); }

Json entry(const BlockType& block) {
    Json json = entry(block.name, block.color);
    json.update({{"solid", block.solid}, {"see_through", block.see_through}, {"liquid", block.liquid}});
    return json;
}

Json entry(const ScatterRule& rule) {
    Json json = entry(rule.name, rule.color);
    json.update(
        {{"structure", rule.structure}, {"variants", rule.variants}, {"radius", rule.radius}, {"height", rule.height}});
    return json;
}

template <class Item>
Json entries(std::span<const Item> items) {
    Json list = Json::array();
    for (const Item& item : items) list.push_back(entry(item));
    return list;
}

void add_legend(const Job& job, Legend legend, Json& json) {
    if (job.field != nullptr) legend = legend_of(job.world, *job.field);
    if (legend == Legend::biomes) json["biomes"] = entries(job.world.biomes());
    if (legend == Legend::tiles) json["tiles"] = entries(job.world.tiles());
    if (legend == Legend::blocks) json["blocks"] = entries(job.world.block_types());
    if (legend == Legend::scatter) json["scatter"] = entries(job.world.scatter_rules());
}

void add_region(const Grid& grid, Json& json) {
    json["origin"] = {grid.x.position(0), grid.z.position(0)};
    json["size"] = {grid.x.count, grid.z.count};
    json["step"] = grid.x.step;
    json["shape"] = {grid.z.count, grid.x.count};
    if (grid.y) {
        json["shape"] = {grid.y->count, grid.z.count, grid.x.count};
        json["y"] = {grid.y->origin, grid.y->position(grid.y->count)};
    }
}

}  // namespace

Legend legend_of(const World& world, const Field& field) {
    const std::vector<std::string> own = world.field_names();
    const bool is_own = std::ranges::find(own, field.name()) != own.end();
    if (field.name() == "biome" && !is_own) return Legend::biomes;
    return field.name() == "tile" && (!is_own || world.has_colors()) ? Legend::tiles : Legend::none;
}

std::optional<SidecarRecord> read_record(const std::filesystem::path& path) {
    std::error_code error;
    constexpr std::uintmax_t kMostBytes = std::uintmax_t{1} << 30U;
    if (!std::filesystem::is_regular_file(path, error) || std::filesystem::file_size(path, error) > kMostBytes)
        return {};
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return parse_record(text.view());
}

std::optional<SidecarRecord> parse_record(std::string_view text) {
    if (nests_too_deep(text)) return {};
    try {
        const Json json = Json::parse(text);
        if (!json.contains("drumlin")) return {};
        SidecarRecord record{.format = json.at("format")};
        for (const Json& file : json.value("files", Json::array())) {
            Fingerprint& print = record.files[file.at("name")];
            print.bytes = file.at("bytes");
            const std::string crc = file.at("crc64");
            std::from_chars(crc.data(), crc.data() + crc.size(), print.crc, 16);
        }
        if (json.contains("range")) record.range = {json["range"].at(0), json["range"].at(1)};
        for (const auto& item : json.items()) {
            if (item.key() != "sources" && item.key() != "files") record.values[item.key()] = item.value().dump();
        }
        return record;
    } catch (const Json::exception&) {
        return {};
    }
}

std::string json_string(std::string_view text) {
    return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string sidecar_text(const Format& format, const Job& job, const Written& written) {
    const World& world = job.world;
    Json json;
    json["drumlin"] = DRUMLIN_VERSION;
    json["format"] = format.about.name;
    if (job.field != nullptr) json["field"] = job.field->name();
    add_region(written.grid.value_or(job.grid), json);
    if (written.points) {
        json.erase("shape");
        json["count"] = *written.points;
    }
    if (format.takes.detail) json["detail"] = job.detail.metres;
    if (written.range) json["range"] = {written.range->low, written.range->high};
    if (written.tile_pixels) json["tile_pixels"] = *written.tile_pixels;
    if (const auto sea_level = world.sea_level()) json["sea_level"] = *sea_level;
    add_legend(job, written.legend, json);
    if (!written.facts.empty()) json.update(Json::parse(written.facts));
    for (const auto& [name, print] : job.files.listing())
        json["files"].push_back({{"name", name}, {"bytes", print.bytes}, {"crc64", fmt::format("{:016x}", print.crc)}});
    // As text, because most JSON readers round integers past 2^53.
    if (job.options.seeds.empty()) json["seed"] = world.seed().text();
    for (const Seed& seed : job.options.seeds) json["seeds"].push_back(seed.text());
    json["params"] = Json::object();
    auto& params = json["params"].get_ref<Json::object_t&>();  // Appending to it skips a search for each name.
    for (const Param& param : world.params()) {
        std::visit([&](const auto& value) { params.emplace_back(param.name, value); }, param.value);
    }
    // A bake's shards may reach the recipe by different paths, and must still write the same bytes.
    const auto name_of = [&](const Source& source) {
        return job.options.tile && format.takes.shard ? as_text(as_path(source.name).filename()) : source.name;
    };
    json["recipe"] = name_of(world.recipe().sources().front());
    json["sources"] = Json::array();
    for (const Source& source : world.recipe().sources()) {
        json["sources"].push_back({{"name", name_of(source)}, {"text", source.text}});
    }
    if (written.seal) json["crc64"] = fmt::format("{:016x}", written.seal->crc);
    // A file's name need not be valid UTF-8.
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace drumlin::exporting
