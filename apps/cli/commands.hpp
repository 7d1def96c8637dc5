#pragma once

#include <drumlin/export.hpp>
#include <drumlin/save.hpp>
#include <drumlin/world.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "view_command.hpp"

namespace drumlin::cli {

/// What every command takes.
struct Common {
    std::string recipe;
    std::optional<std::string> seed;
    std::vector<Setting> settings;
    Threads threads;
};

struct ExportCommand {
    std::string output;
    ExportOptions options;
    std::optional<std::string> tileset = {};
};

struct SampleCommand {
    std::string points = "-";
    std::string field = "height";
    std::optional<Detail> detail;
};

struct CheckCommand {
    bool streams = false;
};

struct ListCommand {
    bool functions = false;
    bool blocks = false;
};

/// Copies `Common::recipe`.
struct NewCommand {
    std::string name;
};

/// The reply to --help or --version.
struct PrintCommand {
    std::string text;
};

struct Invocation {
    Common common;
    std::variant<PrintCommand, ExportCommand, SampleCommand, CheckCommand, ListCommand, NewCommand, ViewCommand>
        command;
};

/// Fails only for bad usage: nothing is read from disk.
[[nodiscard]] Result<Invocation> parse_arguments(int count, const char* const* arguments);

[[nodiscard]] Result<void> run(const Common& common, const ExportCommand& command);
[[nodiscard]] Result<void> run(const Common& common, const SampleCommand& command);
[[nodiscard]] Result<void> run(const Common& common, const CheckCommand& command);
[[nodiscard]] Result<void> run(const Common& common, const ListCommand& command);
[[nodiscard]] Result<void> run(const Common& common, const NewCommand& command);
[[nodiscard]] Result<void> run(const Common& common, const ViewCommand& command);

/// What the bare program does if it cannot open a window: says why, and draws a map.
[[nodiscard]] Result<void> draw_instead(const Common& common, const Error& reason);

/// As a recipe writes it: "#4c8a3c".
[[nodiscard]] std::string hex_of(Color color);

/// The world of `common`'s recipe or save, seed and settings.
[[nodiscard]] Result<World> open_world(const Common& common);
[[nodiscard]] Result<World> make_world(const Common& common, const Recipe& recipe);
/// With `common`'s seed and settings over the save's.
[[nodiscard]] Result<World> remake_world(const Common& common, const World& saved);

struct EditedWorld {
    World world;
    std::optional<Save> save = {};  ///< Present if one was named, and its edits belong to `world`.
};

/// Likewise, and tells of whatever is amiss in a save.
[[nodiscard]] Result<EditedWorld> open_edited_world(const Common& common);

}  // namespace drumlin::cli
