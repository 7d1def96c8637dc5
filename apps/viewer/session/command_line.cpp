#include "session/command_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace drumlin::viewer {
namespace {

std::string option(std::string_view name, std::string_view value) {
    return fmt::format(" {} {}", name, shell_word(value));
}

template <class Number>
std::string pair_option(std::string_view name, Number first, Number second) {
    return option(name, fmt::format("{},{}", first, second));
}

std::string recipe_word(const World& world, const std::optional<NamedSave>& save) {
    const std::string& name = save && !save->file.empty() ? save->file : world.recipe().sources().front().name;
    return shell_word(name.starts_with('-') ? "./" + name : name);
}

std::string world_options(const World& world, const std::optional<NamedSave>& save) {
    const bool names_save = save && !save->file.empty();
    const auto must_set = [&](const Param& param) {
        if (!names_save) return param.is_set;
        const auto saved = std::ranges::find(save->params, param.name, &Param::name);
        return saved == save->params.end() || saved->value != param.value;
    };
    std::string text;
    if (world.seed().text() != (names_save ? save->seed : world.recipe().seed().text()))
        text += option("--seed", world.seed().text());
    for (const Param& param : world.params()) {
        if (must_set(param)) text += option("--set", param.name + '=' + to_text(param.value));
    }
    return text;
}

}  // namespace

std::string shell_word(std::string_view word) {
    const auto is_plain = [](unsigned char letter) {
        return letter < 0x80 &&
               (std::isalnum(letter) != 0 || std::string_view("_-+=.,/:@%").find(letter) != std::string_view::npos);
    };
    if (!word.empty() && word.front() != '=' && std::ranges::all_of(word, is_plain)) return std::string(word);
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    return quoted + '\'';
}

std::string view_command(const World& world, const std::optional<NamedSave>& save) {
    return "drumlin view " + recipe_word(world, save) + world_options(world, save);
}

std::string export_command(const World& world, const std::string& path, const ExportOptions& options,
                           const std::optional<NamedSave>& save) {
    std::string text = "drumlin export " + recipe_word(world, save) + option("-o", path);
    if (!options.format.empty()) text += option("--format", options.format);
    if (options.field) text += option("--field", *options.field);
    const Region& region = options.region;
    if (region.origin) text += pair_option("--origin", region.origin->x, region.origin->z);
    if (region.size) text += pair_option("--size", region.size->width, region.size->depth);
    if (region.step) text += option("--step", to_text(*region.step));
    if (region.y) text += pair_option("--y", region.y->low, region.y->high);
    return text + world_options(world, save);
}

}  // namespace drumlin::viewer
