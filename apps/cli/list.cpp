#include <fmt/core.h>

#include <algorithm>

#include "commands.hpp"
#include "terminal.hpp"

namespace drumlin::cli {
namespace {

std::string recipe_list() {
    std::size_t width = 0;
    for (const BuiltInRecipe& recipe : built_in_recipes()) width = std::max(width, recipe.name.size());
    std::string text;
    for (const BuiltInRecipe& recipe : built_in_recipes()) {
        text += fmt::format("{:<{}}  {}\n", recipe.name, width, recipe.summary);
    }
    return text;
}

std::string function_list() {
    std::string text;
    std::string_view group;
    for (const FunctionHelp& function : function_help()) {
        if (function.group != group) text += fmt::format("{}{}\n", group.empty() ? "" : "\n", function.group);
        group = function.group;
        text += fmt::format("  {}\n      {}\n", function.signature, function.summary);
    }
    return text;
}

}  // namespace

Result<void> run(const Common& /*common*/, const ListCommand& command) {
    return print(command.functions ? function_list() : recipe_list());
}

}  // namespace drumlin::cli
