#include "export/tiled/markup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pugixml.hpp>
#include <sstream>

#include "base/path.hpp"
#include "base/srgb.hpp"
#include "base/text.hpp"
#include "export/png_writer.hpp"

namespace drumlin::exporting::tiled {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kVersion = "1.8";
/// Stands for a layer's contents. No name can hold it, since '<' is escaped.
constexpr std::string_view kGap = "<![CDATA[]]>";

/// XML has no way to write most control characters, or U+FFFE and U+FFFF.
std::string writable(std::string_view text) {
    std::string kept;
    for (const char byte : text) {
        kept += byte;
        const bool is_banned = is_control(byte) && byte != '\t' && byte != '\n' && byte != '\r';
        const std::size_t length = is_banned                                                          ? 1
                                   : kept.ends_with("\xEF\xBF\xBE") || kept.ends_with("\xEF\xBF\xBF") ? 3
                                                                                                      : 0;
        if (length > 0) kept.replace(kept.size() - length, length, "\xEF\xBF\xBD");
    }
    return kept;
}

struct Attribute {
    template <class Value>
    Attribute(const char* key, const Value& value) : name(key), text(writable(fmt::format("{}", value))) {}

    const char* name;
    std::string text;
};

void set(pugi::xml_node node, std::initializer_list<Attribute> attributes) {
    for (const Attribute& attribute : attributes) node.append_attribute(attribute.name) = attribute.text.c_str();
}

pugi::xml_node add(pugi::xml_node parent, const char* name, std::initializer_list<Attribute> attributes = {}) {
    const pugi::xml_node node = parent.append_child(name);
    set(node, attributes);
    return node;
}

std::string text_of(pugi::xml_node node) {
    std::ostringstream text;
    node.print(text, " ");
    return text.str();
}

std::string file_text(pugi::xml_node root) { return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + text_of(root); }

/// Tiled would take "a:b" for a URL.
std::string reference(const fs::path& path) {
    const std::string text = as_portable_text(path);
    return path.is_relative() && text.find(':') != std::string::npos ? fmt::format("./{}", text) : text;
}

void add_wang_sets(pugi::xml_node parent, const Tileset& tileset) {
    constexpr std::array kMatches{"corner", "edge", "mixed"};
    for (const Tileset::WangSet& wang : tileset.wang_sets) {
        const std::uint32_t icon = tileset.tiles[wang.tiles.front().tile].id;
        const pugi::xml_node node = add(
            parent, "wangset", {{"name", wang.name}, {"type", kMatches[static_cast<int>(wang.match)]}, {"tile", icon}});
        for (const Tileset::Terrain& terrain : wang.terrains)
            add(node, "wangcolor",
                {{"name", terrain.name}, {"color", hex_of(terrain.color)}, {"tile", icon}, {"probability", 1}});
        for (const auto& [tile, rim] : wang.tiles)
            add(node, "wangtile",
                {{"tileid", tileset.tiles[tile].id}, {"wangid", fmt::to_string(fmt::join(rim, ","))}});
    }
}

/// Describes a generated tileset in `node`, and writes its image.
Result<void> add_sheet(const Job& job, pugi::xml_node node, const Tileset& tileset, const std::string& image_name) {
    const Bitmap& image = *tileset.tiles.front().image;
    set(node, {{"name", tileset.name},
               {"tilewidth", tileset.tile_width},
               {"tileheight", tileset.tile_height},
               {"tilecount", tileset.tiles.size()},
               {"columns", image.width / tileset.tile_width}});
    add(node, "image", {{"source", reference(as_path(image_name))}, {"width", image.width}, {"height", image.height}});
    for (const Tileset::Tile& tile : tileset.tiles) {
        if (tile.name.empty()) continue;
        const pugi::xml_node entry = add(node, "tile", {{"id", tile.id}, {"type", tile.name}});
        if (tile.probability != 1) set(entry, {{"probability", tile.probability}});
    }
    if (!tileset.wang_sets.empty()) add_wang_sets(add(node, "wangsets"), tileset);
    return job.files.add(image_name, [&](Output& output) { return write_png(output, image); });
}

/// The user's own file is named where it is, and so keeps its animations and properties.
Result<void> add_main_tileset(const Job& job, pugi::xml_node map, const Tileset& tileset, const std::string& stem) {
    const pugi::xml_node node = add(map, "tileset", {{"firstgid", 1}});
    if (!tileset.files.empty()) {
        // Tiled resolves ".." in the text of a path, without following links.
        std::error_code ignored;
        const auto whole = [&](const fs::path& path) { return fs::absolute(path, ignored).lexically_normal(); };
        const fs::path file = whole(as_path(tileset.files.front()));
        set(node, {{"source", reference(file.lexically_proximate(whole(*job.output.target()).parent_path()))}});
        return {};
    }
    set(node, {{"source", reference(as_path(stem + "-tiles.tsx"))}});
    pugi::xml_document document;
    const pugi::xml_node root = add(document, "tileset", {{"version", kVersion}});
    return add_sheet(job, root, tileset, stem + "-tiles.png").and_then([&] {
        return job.files.add(stem + "-tiles.tsx", file_text(root));
    });
}

/// One red tile, with the shape and the property that engines look for.
Result<void> add_collision_tileset(const Job& job, pugi::xml_node node, const Tileset& map, const std::string& stem) {
    const int width = map.tile_width;
    const int height = map.tile_height;
    const auto red = std::make_shared<const Bitmap>(Bitmap{
        width, height, std::vector(static_cast<std::size_t>(width) * height, Bitmap::Texel{{230, 40, 60}, 120})});
    const Tileset solid{
        .name = "collision", .tile_width = width, .tile_height = height, .tiles = {{.name = "solid", .image = red}}};
    return add_sheet(job, node, solid, stem + "-collision.png").map([&] {
        const pugi::xml_node tile = node.child("tile");
        add(add(tile, "properties"), "property", {{"name", "collides"}, {"type", "bool"}, {"value", true}});
        add(add(tile, "objectgroup", {{"draworder", "index"}}), "object",
            {{"id", 1}, {"x", 0}, {"y", 0}, {"width", width}, {"height", height}});
    });
}

Result<void> add_tilesets(const Job& job, pugi::xml_node map, const MapPlan& plan) {
    const std::string stem = as_portable_text(job.output.target()->stem());
    const FirstIds first(plan);
    return add_main_tileset(job, map, *plan.tileset, stem)
        .and_then([&] {
            if (plan.sprites == nullptr) return Result<void>();
            return add_sheet(job, add(map, "tileset", {{"firstgid", first.sprites}}), *plan.sprites,
                             stem + "-objects.png");
        })
        .and_then([&] {
            return add_collision_tileset(job, add(map, "tileset", {{"firstgid", first.collision}}), *plan.tileset,
                                         stem);
        });
}

void add_layers(pugi::xml_node map, const MapPlan& plan, const std::vector<bool>& shown) {
    int id = 0;
    const auto add_layer = [&](const std::string& name) {
        const pugi::xml_node layer =
            add(map, "layer", {{"id", ++id}, {"name", name}, {"width", plan.width}, {"height", plan.height}});
        add(layer, "data", {{"encoding", "csv"}}).append_child(pugi::node_cdata);
        return layer;
    };
    for (std::size_t i = 0; i < plan.layers.size(); ++i) {
        if (!shown[i]) continue;
        const pugi::xml_node layer = add_layer(plan.layers[i].name);
        if (const std::optional<Color> tint = plan.layers[i].tint) set(layer, {{"tintcolor", hex_of(*tint)}});
    }
    if (plan.has_objects) add(map, "objectgroup", {{"id", ++id}, {"name", "objects"}}).append_child(pugi::node_cdata);
    set(add_layer("collision"), {{"visible", 0}});
    set(map, {{"nextlayerid", id + 1}});
}

}  // namespace

Result<std::vector<std::string>> write_frame(const Job& job, const MapPlan& plan, const std::vector<bool>& shown,
                                             std::uint64_t objects) {
    pugi::xml_document document;
    const pugi::xml_node map = add(document, "map",
                                   {{"version", kVersion},
                                    {"orientation", "orthogonal"},
                                    {"renderorder", "right-down"},
                                    {"width", plan.width},
                                    {"height", plan.height},
                                    {"tilewidth", plan.tileset->tile_width},
                                    {"tileheight", plan.tileset->tile_height},
                                    {"infinite", 0}});
    if (plan.backdrop) set(map, {{"backgroundcolor", hex_of(*plan.backdrop)}});
    const pugi::xml_node properties = add(map, "properties");
    for (const auto& [name, type, value] : plan.properties)
        add(properties, "property", {{"name", name}, {"type", type}, {"value", value}});
    return add_tilesets(job, map, plan).map([&] {
        add_layers(map, plan, shown);
        set(map, {{"nextobjectid", objects + 1}});
        const std::string text = file_text(map);
        std::vector<std::string> pieces;
        for (std::size_t start = 0; start < text.size();) {
            const std::size_t gap = std::min(text.find(kGap, start), text.size());
            pieces.push_back(text.substr(start, gap - start) + (gap < text.size() ? "\n" : ""));
            start = gap + kGap.size();
        }
        return pieces;
    });
}

std::string object_names(const std::string& name) {
    pugi::xml_document document;
    const std::string text = text_of(add(document, "o", {{"name", name}, {"type", name}}));
    return text.substr(2, text.rfind('"') - 1);
}

}  // namespace drumlin::exporting::tiled
