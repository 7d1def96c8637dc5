#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "check_cover.hpp"
#include "commands.hpp"
#include "terminal.hpp"

namespace drumlin::cli {
namespace {

std::string describe(const Param& param) {
    std::string text = fmt::format("{} = {}", param.name, to_text(param.value));
    if (param.min && param.max) {
        text += fmt::format(" ({} to {})", *param.min, *param.max);
    } else if (param.min || param.max) {
        text += param.min ? fmt::format(" (at least {})", *param.min) : fmt::format(" (at most {})", *param.max);
    }
    if (!param.choices.empty()) text += fmt::format(" ({})", fmt::join(param.choices, ", "));
    return param.doc.empty() ? fmt::format("  {}\n", text) : fmt::format("  {:<34}  {}\n", text, param.doc);
}

/// The values met at a few thousand places spread over the default region.
Result<Range> probe(const World& world, const Field& field, Threads threads) {
    return probe_grid(world, 1024, 64).and_then([&](const Grid& grid) {
        std::vector<float> values(grid.x.count * grid.z.count);
        return world.field(field.name(), probe_detail(world, grid))
            .and_then([&](const Field& coarse) { return coarse.grid(grid, values, threads); })
            .map([&] {
                const auto [low, high] = std::ranges::minmax(values);
                return Range{low, high};
            });
    });
}

Result<std::string> describe_field(const World& world, const std::string& name, Threads threads) {
    const auto field = world.field(name);
    if (!field) return tl::unexpected(field.error());
    const auto line = [&](std::string_view about) { return fmt::format("  {:<16}  {}\n", name, about); };
    if (field->depends_on_y()) return line("3D");

    const auto range = probe(world, *field, threads);
    if (range) return line(fmt::format("2D, about {:.4g} to {:.4g}", range->low, range->high));
    // Another field's NaN may lie in a branch that is never taken.
    if (name == "height") return tl::unexpected(range.error());
    return line(fmt::format("2D; {}", range.error().message));
}

Result<std::string> describe(const World& world, Threads threads) {
    std::string text = fmt::format("{}: ok\nseed: {}\n", world.recipe().sources().front().name, world.seed().text());
    if (const auto sea_level = world.sea_level()) text += fmt::format("sea level: {}\n", *sea_level);
    if (const auto area = world.bounds()) {
        text += fmt::format("bounds: {} x {} from {},{}\n", area->width, area->depth, area->x, area->z);
    }
    if (!world.params().empty()) text += "params:\n";
    for (const Param& param : world.params()) text += describe(param);
    text += "fields, over the default region:\n";
    // Each is sampled with all that it builds on, so sampling every one of thousands would take quadratic time.
    constexpr std::size_t kMostDescribed = 100;
    const std::vector<std::string> names = world.field_names();
    for (std::size_t i = 0; i < names.size(); ++i) {
        const bool described = i < kMostDescribed || names[i] == "height";
        const auto line = described ? describe_field(world, names[i], threads) : fmt::format("  {}\n", names[i]);
        if (!line) return tl::unexpected(line.error());
        text += *line;
    }
    if (std::ranges::find(names, "height") == names.end())
        text += "note: there is no field named 'height', so exports need --field\n";
    return describe_cover(world, threads).map([&](const std::string& cover) { return text + cover; });
}

std::string describe_edits(const Save& save) {
    std::string text = fmt::format("edited chunks: {}\n", save.voxels().edited_chunks().size());
    if (const std::optional<Player> player = save.player())
        text += fmt::format("player: at {:.1f},{:.1f},{:.1f}\n", player->x, player->y, player->z);
    return text;
}

std::string describe_streams(const World& world) {
    std::string text = "streams:\n";
    std::set<std::string> places;
    bool shared = false;
    for (const auto& [function, salt, place] : world.streams()) {
        const std::string where = fmt::format("{}:{}:{}", place.file, place.line, place.column);
        shared |= !places.insert(where).second;
        text += fmt::format("  {}: {}: salt = '{}'\n", where, function, salt);
    }
    if (shared) text += "note: a place listed twice is in a function; pass each call's salt to it as an argument\n";
    return text;
}

}  // namespace

Result<void> run(const Common& common, const CheckCommand& command) {
    return open_edited_world(common).and_then([&](const EditedWorld& opened) -> Result<void> {
        if (opened.save && opened.save->is_damaged())
            return fail(fmt::format("'{}' is damaged", common.recipe), "all the rest of it still opens");
        return describe(opened.world, common.threads).and_then([&](std::string text) {
            if (opened.save) text += describe_edits(*opened.save);
            return print(command.streams ? text + describe_streams(opened.world) : text);
        });
    });
}

}  // namespace drumlin::cli
