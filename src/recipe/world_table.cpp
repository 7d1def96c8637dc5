#include "recipe/world_table.hpp"

#include <fmt/format.h>

#include <limits>

#include "base/position.hpp"

namespace drumlin::recipe {
namespace {

constexpr Range kAnyNumber{std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};
constexpr Range kInWorld{-kWorldLimit, kWorldLimit};

Area read_bounds(const Toml& bounds, const Reader& reader) {
    bounds.expect_keys({"origin", "size"}, "'bounds'");
    std::array<double, 4> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const bool size = i >= 2;
        const std::string_view key = size ? "size" : "origin";
        const Toml* pair = bounds.find(key);
        if (pair == nullptr || pair->kind != Toml::Kind::array || pair->children.size() != 2) {
            (pair == nullptr ? bounds : *pair)
                .refuse(fmt::format("'bounds' needs its '{}', as two numbers", key),
                        "write bounds = { origin = [-512, -512], size = [1024, 1024] }");
        }
        const Toml& value = pair->children[i % 2];
        numbers[i] = reader.number(value, kAnyNumber);
        if (size && numbers[i] <= 0)
            value.refuse(fmt::format("a size must be more than 0, but this is {}", numbers[i]));
        if (const double edge = numbers[i] + (size ? numbers[i - 2] : 0); !in_world(edge)) {
            const Error error = out_of_world(i % 2 == 0 ? 'x' : 'z', edge).value();
            value.refuse(error.message, error.help);
        }
    }
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

std::shared_ptr<const Atlas> read_atlas(const Toml& given, Library& library, const Reader& reader) {
    const bool table = given.kind == Toml::Kind::table;
    if (table) given.expect_keys({"file", "cell"}, "'atlas'");
    const Toml& file = table ? required(given, "file", "'atlas'") : given;
    file.expect(Toml::Kind::text, R"(a file's name, or a table such as { file = "blocks.png", cell = 16 })");
    Atlas atlas{library.bitmap(FileName::of(file.value))};
    if (const Toml* cell = given.find("cell")) atlas.cell = static_cast<int>(reader.whole(*cell, {1, 1024}));
    if (atlas.bitmap->width % atlas.cell != 0 || atlas.bitmap->height % atlas.cell != 0) {
        file.refuse(fmt::format("this atlas is {} by {} pixels, which is not a whole number of cells of {}",
                                atlas.bitmap->width, atlas.bitmap->height, atlas.cell),
                    R"(give the side of a cell, as in atlas = { file = "blocks.png", cell = 32 })");
    }
    return std::make_shared<const Atlas>(std::move(atlas));
}

std::vector<std::string> read_hotbar(const Toml& list, const BlockTable& blocks) {
    list.expect(Toml::Kind::array, R"(a list of blocks, such as ["dirt", "stone"])");
    if (list.children.empty() || list.children.size() > 9) list.refuse("a hotbar holds from 1 to 9 blocks");
    std::vector<std::string> names;
    for (const Toml& block : list.children) {
        if (blocks.read(block) == kAir) block.refuse("air cannot be on the hotbar", "the left button mines");
        names.push_back(block.value.text);
    }
    return names;
}

View::Form read_form(const Toml& value) {
    return static_cast<View::Form>(read_choice(value, {"map", "mesh", "voxel"}, "views"));
}

View read_view(const Toml& table, const BlockTable& blocks, const Reader& reader) {
    if (table.kind == Toml::Kind::text) return {.form = read_form(table)};
    table.expect_keys({"form", "distance", "tile_pixels", "cell", "speed", "pitch", "chunk_size", "chunks_per_frame",
                       "wireframe", "hotbar"},
                      "'view'");
    const auto number = [&](std::string_view key, Range allowed) -> std::optional<double> {
        const Toml* value = table.find(key);
        return value == nullptr ? std::nullopt : std::optional(reader.number(*value, allowed));
    };
    const Toml* form = table.find("form");
    const Toml* wireframe = table.find("wireframe");
    const Toml* hotbar = table.find("hotbar");
    return {.form = form == nullptr ? std::nullopt : std::optional(read_form(*form)),
            .distance = number("distance", {1, 1e7}),
            .tile_pixels = number("tile_pixels", {1, 256}),
            .cell = number("cell", {0.01, 1e5}),
            .speed = number("speed", {0, 1e6}),
            .pitch = number("pitch", {-90, 90}),
            .chunk_size = number("chunk_size", {1, 4096}),
            .chunks_per_frame = number("chunks_per_frame", {1, 4096}),
            .wireframe = wireframe != nullptr && reader.flag(*wireframe),
            .hotbar = hotbar == nullptr ? std::vector<std::string>() : read_hotbar(*hotbar, blocks)};
}

}  // namespace

std::optional<double> read_sea_level(const Toml& world, const Reader& reader) {
    const Toml* level = world.find("sea_level");
    if (level == nullptr) return {};
    if (const field::Argument given = reader.lower(*level); given.value.kind == field::Value::Kind::condition)
        given.refuse("'sea_level' must be a number", "for no sea, leave it out");
    return reader.number(*level, kInWorld);
}

std::optional<Layers> read_y_range(const Toml& world, const Reader& reader) {
    const Toml* range = world.find("y_range");
    if (range == nullptr) return {};
    const auto [low, high] = reader.pair(*range, {-32768, 32768}, "[-64, 256]");
    if (low >= high) range->refuse(fmt::format("'y_range' must rise, but runs from {} to {}", low, high));
    return Layers{static_cast<std::int64_t>(std::floor(low)), static_cast<std::int64_t>(std::ceil(high))};
}

WorldTable::Spawn read_place(const Toml& place, const Reader& reader) {
    if (place.kind == Toml::Kind::array && place.children.size() == 3) {
        const auto at = [&](std::size_t i) { return reader.number(place.children[i], kInWorld); };
        return {at(0), at(2), at(1)};
    }
    const auto [x, z] = reader.pair(place, kInWorld, "[X, Z], or [X, Y, Z]");
    return {x, z, {}};
}

WorldTable read_world_table(const Toml& world, const BlockTable& blocks, Library& library, const Reader& reader) {
    WorldTable table{read_sea_level(world, reader), {}, {}, {}};
    static_cast<void>(read_y_range(world, reader));
    if (const Toml* bounds = world.find("bounds")) table.bounds = read_bounds(*bounds, reader);
    if (const Toml* spawn = world.find("spawn")) table.spawn = read_place(*spawn, reader);
    if (const Toml* view = world.find("view")) table.view = read_view(*view, blocks, reader);
    if (const Toml* atlas = world.find("atlas")) table.view.atlas = read_atlas(*atlas, library, reader);
    if (const Toml* tileset = world.find("tileset")) {
        tileset->expect(Toml::Kind::text, "the name of a .tsx file, in quotes");
        table.view.tileset = library.tileset(FileName::of(tileset->value));
    }
    if (const Toml* sky = world.find("sky")) table.view.sky = read_color(*sky);
    if (const Toml* fog = world.find("fog")) table.view.fog = reader.number(*fog, {1, 1e7});
    return table;
}

}  // namespace drumlin::recipe
