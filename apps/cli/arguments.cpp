// Every option takes one string, which is read here: CLI11's own lists swallow the recipe that follows them,
// and its integers take "010" for octal.

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cmath>

#include "commands.hpp"
#include "lists.hpp"
#include "seeds.hpp"

namespace drumlin::cli {
namespace {

constexpr const char* kAbout = "Drumlin makes endless terrain from a short recipe and a seed.";

constexpr const char* kExamples =
    R"(RECIPE is a file, a save, or the name of a built-in recipe. 'drumlin COMMAND --help' has more.

Examples:
  drumlin                                                      explore a world in a window
  drumlin export island -o island.png --format map --step 4    a shaded picture
  drumlin export island -o heights.png --seed 7                16-bit heights for a game engine
  drumlin export overworld -o seeds.png --seeds 1..24          a sheet of maps, to choose a seed
  drumlin new hills                                            start hills.toml, to edit
  drumlin export hills.toml -o hills.npy --origin -500,-500 --size 1000
  echo 120,-40 | drumlin sample overworld                      the height at one place

Exit status: 0 done, 1 bad input or failure, 2 bad usage.)";

constexpr const char* kExportExamples = R"(
FILE.json is written beside FILE, with the region, height range, names, seed, params and recipe.

Examples:
  drumlin export overworld -o map.png --format map --step 8 --seed "my world"
  drumlin export overworld -o seeds.png --seeds 1..24
  drumlin export overworld -o trees.csv --format points --size 500
  drumlin export overworld -o blocks.npy --format blocks --size 256
  drumlin export tilemap -o - --format csv --field tile
  drumlin export island -o Assets/Island --format unity
  drumlin export island -o island.png --size 4097 --range -200,900
  drumlin export overworld -o tiles --format r16 --size 16385 --tile 1025
  drumlin export caves.toml -o solid.npy --field solid --size 128 --y -64,64
  drumlin export overworld -o - --format f32 --origin -500,-500 --size 1000,250 > heights.f32)";

constexpr const char* kSampleExamples =
    R"(Rows are x,z or x,y,z, or any columns under a header that names those. Files from spreadsheets
are read as they were saved. The output is each row with the value added.

Examples:
  drumlin sample island towns.csv > towns-with-heights.csv
  echo 120,-40 | drumlin sample overworld --seed 7)";

[[noreturn]] void refuse(const std::string& option, const std::string& form, const std::string& text) {
    throw CLI::ValidationError(fmt::format("{} takes {}, not '{}'", option, form, text));
}

/// Adds an option whose text goes to `read`, which returns false unless it has the `form` described.
template <class Read>
CLI::Option* add_value(CLI::App& app, const std::string& name, const std::string& shape, const std::string& form,
                       const std::string& help, Read read) {
    const auto take = [=](const std::string& text) {
        if (!read(text)) refuse(name, form, text);
    };
    return app.add_option_function<std::string>(name, take, help)->type_name(shape);
}

template <class Number>
std::optional<Number> number_from(std::string_view text) {
    const std::optional<double> number = parse_number(trimmed(text));
    if constexpr (std::is_integral_v<Number>) {
        constexpr auto kLeast = static_cast<double>(std::numeric_limits<Number>::min());
        constexpr Number kLargest = std::numeric_limits<Number>::max();
        constexpr auto kRounded = static_cast<double>(kLargest);  // This may round up, past what a Number holds.
        if (!number || *number < kLeast || *number > kRounded || std::floor(*number) != *number) return {};
        if (*number == kRounded) return kLargest;
    }
    return number ? std::optional(static_cast<Number>(*number)) : std::nullopt;
}

template <class Pair, class Number = double>
std::optional<Pair> parse_pair(const std::string& text, char separator = ',') {
    const std::vector<std::string_view> items = items_of(text, separator);
    if (items.size() != 2) return {};
    const auto first = number_from<Number>(items[0]);
    const auto second = number_from<Number>(items[1]);
    if (!first || !second) return {};
    return Pair{*first, *second};
}

void add_range(CLI::App& app, const std::string& name, const std::string& help, std::optional<Range>& range) {
    add_value(app, name, "LOW,HIGH", "a lower number and a higher, such as -64,192", help,
              [&](const std::string& text) {
                  range = parse_pair<Range>(text);
                  return range && range->low < range->high;
              });
}

void add_region(CLI::App& app, Region& region) {
    add_value(app, "--origin", "X,Z", "two numbers, such as -500,-500",
              "The north-west sample (default: centred on the recipe's bounds, or on 0)", [&](const std::string& text) {
                  region.origin = parse_pair<Region::Origin>(text);
                  return region.origin.has_value();
              });
    add_value(app, "--size", "W,H", "one or two whole numbers above 0, such as 1024 or 1920,1080",
              "Samples across and down; one number is a square (default: the bounds, or 1024)",
              [&](const std::string& text) {
                  const bool square = text.find(',') == std::string::npos;
                  region.size = parse_pair<Region::Size, std::int64_t>(square ? text + ',' + text : text);
                  return region.size && region.size->width > 0 && region.size->depth > 0;
              });
    add_value(app, "--step", "S", "a number above 0, such as 4 or 0.5", "Metres between samples (default: 1)",
              [&](const std::string& text) {
                  region.step = number_from<double>(text);
                  return region.step.value_or(0) > 0;
              });
    add_range(app, "--y", "Export in 3D: layers from LOW up to, but not at, HIGH (blocks: about the surface)",
              region.y);
}

void add_common(CLI::App& app, Common& common) {
    const std::string group = "World options";
    const auto set_seed = [&](const std::string& text) { common.seed = text; };
    app.add_option_function<std::string>("--seed", set_seed, "A whole number or any text (default: the recipe's)")
        ->type_name("S")
        ->group(group);
    const auto add_setting = [&](const std::string& text) {
        const std::size_t equals = text.find('=');
        if (equals == 0 || equals == std::string::npos) refuse("--set", "NAME=VALUE, such as relief=300", text);
        common.settings.push_back({.name = text.substr(0, equals), .value = text.substr(equals + 1)});
    };
    app.add_option_function<std::vector<std::string>>(
           "--set", [=](const auto& texts) { std::ranges::for_each(texts, add_setting); },
           "Set one of the recipe's params; may be repeated")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false)
        ->group(group);
    add_value(app, "--threads", "N", "a whole number, or 0 for every core",
              "Use at most N threads (default: every core)",
              [&](const std::string& text) {
                  const auto count = number_from<unsigned>(text);
                  common.threads.count = count.value_or(0);
                  return count.has_value();
              })
        ->group(group);
}

/// Adds a subcommand that puts `command` in `invocation` if it is the one used.
template <class Command>
CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& about, Command& command,
                      Invocation& invocation) {
    CLI::App& added = *app.add_subcommand(name, about)->group("Commands")->footer("");
    add_common(added, invocation.common);
    added.callback([&] { invocation.command = command; });
    return added;
}

void add_recipe(CLI::App& app, Common& common) {
    app.add_option("RECIPE", common.recipe, "A recipe file, a save, or a name from 'drumlin list'")
        ->required()
        ->type_name("");
}

template <class Text>
void add_field(CLI::App& app, Text& field) {
    app.add_option_function<std::string>(
           "--field", [&](const std::string& name) { field = name; },
           "One of the recipe's fields, or biome, tile or water_level (default: height)")
        ->type_name("NAME");
}

void add_detail(CLI::App& app, const std::string& usual, std::optional<Detail>& detail) {
    add_value(app, "--detail", "METRES", "a number of metres from 0 up, such as 16",
              fmt::format("Leave out features smaller than this (default: {})", usual), [&](const std::string& text) {
                  detail = Detail{number_from<double>(text).value_or(-1)};
                  return detail->metres >= 0;
              });
}

/// The options that only one format takes.
void add_format_options(CLI::App& app, ExportOptions& options) {
    const auto set_seeds = [&](const std::string& text) {
        auto seeds = parse_seeds(text);
        if (!seeds) throw CLI::ValidationError("--seeds", seeds.error().message);
        options.seeds = std::move(*seeds);
    };
    app.add_option_function<std::string>("--seeds", set_seeds,
                                         "map: a sheet of these seeds, such as 1..24 or 1,5,hello")
        ->type_name("LIST")
        ->excludes("--seed");
    add_value(app, "--tile-pixels", "N", fmt::format("a whole number from 1 to {}", kMaxTilePixels),
              "tiles: a tile's side (default: the recipe's view.tile_pixels, or 1)", [&](const std::string& text) {
                  options.tile_pixels = number_from<int>(text);
                  return options.tile_pixels >= 1 && options.tile_pixels <= kMaxTilePixels;
              });
    app.add_flag("--json", options.json, "points: write JSON, as for a FILE that ends in .json, and not CSV");
}

void add_tiling(CLI::App& app, ExportOptions& options) {
    add_value(app, "--tile", "N", "a whole number from 2 up, such as 1025",
              "Write a folder of tiles, N samples a side, that share their edges; run it again to resume",
              [&](const std::string& text) {
                  options.tile = number_from<std::int64_t>(text);
                  return options.tile >= 2;
              });
    add_value(app, "--shard", "I/N", "a part and the number of parts, such as 3/8",
              "Write only the I-th of N shares of the tiles; count from 0 or from 1",
              [&](const std::string& text) {
                  options.shard = parse_pair<Shard, std::int64_t>(text, '/');
                  const auto [index, count] = options.shard.value_or(Shard{0, 0});
                  return count > 0 && index >= 0 && index <= count;
              })
        ->needs("--tile");
}

void add_scene_options(CLI::App& app, ExportOptions& options) {
    add_value(app, "--form", "FORM", "mesh or voxel", "glb: mesh for the heights (default), or voxel for the blocks",
              [&](const std::string& text) {
                  options.form = text == "voxel" ? SceneForm::voxel : SceneForm::mesh;
                  return text == "voxel" || text == "mesh";
              });
    add_value(app, "--triangles", "N", "a whole number above 0, such as 100000",
              "glb: the most for ground and water (default: 500000 for a mesh)", [&](const std::string& text) {
                  options.triangles = number_from<std::int64_t>(text);
                  return options.triangles > 0;
              });
    add_value(app, "--max-error", "METRES", "a number of metres from 0 up, such as 0.5",
              "glb: keep the ground this near every sample, whatever it takes",
              [&](const std::string& text) {
                  options.max_error = number_from<double>(text);
                  return options.max_error >= 0;
              })
        ->excludes("--triangles");
    add_value(app, "--instances", "N", "a whole number from 0 up", "glb: the most trees and rocks (default: 50000)",
              [&](const std::string& text) {
                  options.instances = number_from<std::int64_t>(text);
                  return options.instances >= 0;
              });
    app.add_flag("--gpu-instancing", options.gpu_instancing,
                 "glb: write them by EXT_mesh_gpu_instancing, not as nodes");
}

void add_tmx_options(CLI::App& app, ExportCommand& command) {
    app.add_option_function<std::string>(
           "--tileset", [&](const std::string& file) { command.tileset = file; },
           "tmx: your own TSX file (default: the recipe's, or a generated one)")
        ->type_name("FILE");
    add_value(app, "--cliffs", "METRES", "a number of metres from 0 up, such as 20",
              "tmx: the rise between lines of cliffs, or 0 for none (default: to suit the step)",
              [&](const std::string& text) {
                  command.options.cliffs = number_from<double>(text);
                  return command.options.cliffs >= 0;
              });
    add_value(app, "--slice", "z=N", "z= and a whole number, such as z=0", "tmx: a side view of the blocks at that z",
              [&](const std::string& text) {
                  if (text.starts_with("z=")) command.options.slice = number_from<std::int64_t>(text.substr(2));
                  return command.options.slice.has_value();
              });
}

void add_export(CLI::App& app, ExportCommand& command, Invocation& invocation) {
    CLI::App& sub =
        add_command(app, "export", "Write a region as heights, a map, tiles, points or blocks", command, invocation);
    add_recipe(sub, invocation.common);
    sub.add_option("-o,--output", command.output, "The file or folder, or - for standard output")
        ->required()
        ->type_name("FILE|DIR");
    sub.add_option("--format", command.options.format, "See below (default: from FILE's extension)")->type_name("F");
    add_field(sub, command.options.field);
    add_region(sub, command.options.region);
    add_range(sub, "--range", "The heights at the ends of a 16-bit scale or a map's colours", command.options.range);
    add_detail(sub, "0; for a map, to suit its step", command.options.detail);
    add_tiling(sub, command.options);
    add_scene_options(sub, command.options);
    add_format_options(sub, command.options);
    add_tmx_options(sub, command);

    std::string formats = "Formats:\n";
    for (const ExportFormat& format : export_formats())
        formats += fmt::format("  {:<11}{}\n", format.name, format.summary);
    sub.footer(formats + kExportExamples);
}

/// Adds `view` and `render`.
void add_viewing(CLI::App& app, ViewCommand& command, Invocation& invocation) {
    CLI::App& view = add_command(app, "view", "Open a window, to explore and tune a world", command, invocation);
    view.add_option("RECIPE", invocation.common.recipe,
                    "A recipe file, a save, or a name from 'drumlin list' (default: overworld)")
        ->type_name("");
    view.add_option_function<std::string>(
            "--save", [&](const std::string& file) { command.save = file; },
            "Save edits in this new file (default: one in the user's data folder)")
        ->type_name("FILE");
    view.preparse_callback([&](std::size_t) { invocation.common.recipe = kDefaultRecipe; });
    CLI::App& render =
        add_command(app, "render", "Draw what the window would show, with no display", command, invocation);
    add_recipe(render, invocation.common);
    render.add_option("-o,--output", command.output, "The PNG file, or - for standard output")
        ->required()
        ->type_name("FILE");
    for (const ViewOption& option : view_options()) {
        const auto read = [&](const std::string& text) { return option.read(text, command); };
        if (!option.only_render) add_value(view, option.name, option.shape, option.form, option.help, read);
        add_value(render, option.name, option.shape, option.form, option.help, read);
    }
    for (CLI::App* sub : {&view, &render}) {
        sub->get_option("--scale")->needs("--at");
        sub->get_option("--field")->excludes("--layer");
    }
}

/// Points to the help of the command that was given, or of the program.
Error usage_error(const CLI::App& app, const CLI::ParseError& error) {
    const auto commands = app.get_subcommands();
    std::string message = error.what();
    if (const std::vector<std::string> unknown = app.remaining(true); !unknown.empty()) {
        const char* kind = unknown[0].starts_with('-') ? "option" : commands.empty() ? "command" : "argument";
        message = fmt::format("unexpected {} '{}'", kind, unknown[0]);
    }
    const std::string command = commands.empty() ? "" : commands.front()->get_name() + ' ';
    return {.message = std::move(message), .help = fmt::format("see 'drumlin {}--help'", command)};
}

}  // namespace

Result<Invocation> parse_arguments(int count, const char* const* arguments) {
    Invocation invocation;
    CLI::App app(kAbout, "drumlin");
    app.get_formatter()->column_width(24);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.set_version_flag("--version", "drumlin " DRUMLIN_VERSION);
    app.footer(kExamples)->require_subcommand(0, 1);

    ViewCommand viewing{.arguments = {arguments, arguments + count}};
    add_viewing(app, viewing, invocation);

    ExportCommand exporting;
    add_export(app, exporting, invocation);

    SampleCommand sampling;
    CLI::App& sample = add_command(app, "sample", "Add a field's value to each row of points", sampling, invocation);
    add_recipe(sample, invocation.common);
    sample.add_option("POINTS", sampling.points, "A CSV file (default: standard input)")->type_name("");
    add_field(*sample.footer(kSampleExamples), sampling.field);
    add_detail(sample, "0", sampling.detail);

    CheckCommand checking;
    CLI::App& check = add_command(app, "check", "Check a recipe, and show what it holds", checking, invocation);
    add_recipe(check, invocation.common);
    check.add_flag("--streams", checking.streams, "Show the salt that keeps each noise as it is through a rename");

    ListCommand listing;
    CLI::App& list = add_command(app, "list", "List the built-in recipes, functions or blocks", listing, invocation);
    list.add_flag("--functions", listing.functions, "List the functions that recipes can call");
    list.add_flag("--blocks", listing.blocks, "List the blocks that every world has")->excludes("--functions");

    NewCommand creating;
    CLI::App& create = add_command(app, "new", "Start a recipe file; never replaces one", creating, invocation);
    create.add_option("NAME", creating.name, "The file to write; .toml is added if missing")->required()->type_name("");
    invocation.common.recipe = "starter";
    create.add_option("--from", invocation.common.recipe, "The recipe to copy (default: starter)")->type_name("RECIPE");

    try {
        app.parse(count, arguments);
    } catch (const CLI::CallForHelp&) {
        return Invocation{.common = {}, .command = PrintCommand{app.help()}};
    } catch (const CLI::CallForVersion& version) {
        return Invocation{.common = {}, .command = PrintCommand{fmt::format("{}\n", version.what())}};
    } catch (const CLI::ParseError& error) {
        return tl::unexpected(usage_error(app, error));
    }
    if (app.get_subcommands().empty()) {
        viewing.bare = true;
        invocation.common.recipe = kDefaultRecipe;
        invocation.command = viewing;
    }
    if (!std::holds_alternative<ExportCommand>(invocation.command)) return invocation;
    return choose_format(exporting.options.format, exporting.output).map([&](const ExportFormat&) {
        return invocation;
    });
}

}  // namespace drumlin::cli
