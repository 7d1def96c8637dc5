#include <fmt/core.h>

#include <algorithm>

#include "commands.hpp"
#include "terminal.hpp"

namespace drumlin::cli {

std::string hex_of(Color color) { return fmt::format("#{:02x}{:02x}{:02x}", color.red, color.green, color.blue); }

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

Result<std::string> block_list() {
    return Recipe::parse({.name = "blocks", .text = "[fields]\nheight = '0'\n"})
        .and_then([](const Recipe& recipe) { return World::create(recipe); })
        .map([](const World& world) {
            std::string text;
            for (std::size_t id = 0; const BlockType& block : world.block_types()) {
                const char* kind = block.liquid        ? "liquid"
                                   : !block.solid      ? "not solid"
                                   : block.see_through ? "solid, see-through"
                                                       : "solid";
                text += fmt::format("{:>3}  {:<16}  {}  {}\n", id++, block.name, hex_of(block.color), kind);
            }
            return text;
        });
}

}  // namespace

Result<void> run(const Common& /*common*/, const ListCommand& command) {
    if (command.blocks) return block_list().and_then(print);
    return print(command.functions ? function_list() : recipe_list());
}

}  // namespace drumlin::cli
