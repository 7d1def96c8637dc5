#include <fmt/core.h>

#include <drumlin/export.hpp>
#include <drumlin/files.hpp>
#include <drumlin/save.hpp>
#include <filesystem>

#include "commands.hpp"
#include "terminal.hpp"

namespace drumlin::cli {

Result<void> run(const Common& common, const NewCommand& command) {
    std::filesystem::path path = command.name;
    if (!path.has_filename()) return fail(fmt::format("'{}' is not a name for a file", command.name));
    if (!has_recipe_extension(path)) path += kRecipeExtension;

    const Result<std::string> written = open_world(common).and_then([&](const World& world) {
        return recipe_text(world).and_then([&](const std::string& text) {
            return create_recipe_file({path.string(), text},
                                      is_meant_as_save(common.recipe) ? &world.recipe() : nullptr);
        });
    });
    return written.map(
        [](const std::string& name) { tell(fmt::format("wrote {0}; see it with: drumlin view {0}\n", name)); });
}

}  // namespace drumlin::cli
