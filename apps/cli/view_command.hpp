#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace drumlin::cli {

inline constexpr const char* kDefaultRecipe = "overworld";

/// `view`, `render`, or no command at all.
struct ViewCommand {
    std::vector<const char*> arguments;  ///< The whole command line.
    bool bare = false;
    std::optional<std::string> output = {};  ///< Present for `render`.
    std::optional<std::pair<int, int>> pixels = {};
    std::optional<std::string> save = {};  ///< The file to make, for `view`.

    std::optional<View::Form> form = {};
    std::optional<viewer::Place> place = {};
    std::optional<viewer::Look> look = {};
    viewer::Settings settings = {};
};

struct ViewOption {
    const char* name;
    const char* shape;
    const char* form;  ///< What its text must be, for an error.
    const char* help;
    /// False unless the text has that form.
    bool (*read)(std::string_view text, ViewCommand& command);
    bool only_render = false;
};

/// In the order in which they must be read.
[[nodiscard]] std::span<const ViewOption> view_options();

}  // namespace drumlin::cli
