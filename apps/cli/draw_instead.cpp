#include <fmt/core.h>

#include <filesystem>

#include "commands.hpp"
#include "terminal.hpp"

namespace drumlin::cli {

Result<void> draw_instead(const Common& common, const Error& reason) {
    const auto is_taken = [](const std::string& name) {
        std::error_code ignored;
        return std::filesystem::exists(std::filesystem::symlink_status(name, ignored));
    };
    std::string name = fmt::format("{}.png", kDefaultRecipe);
    for (int number = 2; is_taken(name) || is_taken(name + ".json"); ++number)
        name = fmt::format("{}-{}.png", kDefaultRecipe, number);

    tell(fmt::format("note: {}\n", reason.message));
    const ExportOptions options{.format = "map", .region = {.size = Region::Size{1920, 1200}, .step = 3}};
    return run(common, ExportCommand{name, options}).and_then([&] {
        std::error_code ignored;
        return print(fmt::format("A picture of your first world is in {}. For more, try: drumlin --help\n",
                                 std::filesystem::absolute(name, ignored).string()));
    });
}

}  // namespace drumlin::cli
