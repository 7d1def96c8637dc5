// How RECIPE or SAVE becomes a world.

#include <fmt/core.h>

#include <drumlin/files.hpp>

#include "commands.hpp"
#include "terminal.hpp"

namespace drumlin::cli {

Result<World> make_world(const Common& common, const Recipe& recipe) {
    WorldOptions options{.settings = common.settings};
    if (common.seed) {
        const auto seed = Seed::parse(*common.seed);
        if (!seed) return tl::unexpected(seed.error());
        options.seed = *seed;
    }
    return World::create(recipe, options);
}

Result<World> remake_world(const Common& common, const World& saved) {
    if (!common.seed && common.settings.empty()) return saved;
    Common both = common;
    both.seed = common.seed.value_or(saved.seed().text());
    for (const Param& param : saved.params()) {
        if (param.is_set) both.settings.insert(both.settings.begin(), {param.name, param.value});
    }
    return make_world(both, saved.recipe());
}

Result<World> open_world(const Common& common) {
    if (is_meant_as_save(common.recipe))
        return saved_world(common.recipe).and_then([&](const World& saved) { return remake_world(common, saved); });
    return open_recipe(common.recipe).and_then([&](const Recipe& recipe) { return make_world(common, recipe); });
}

Result<EditedWorld> open_edited_world(const Common& common) {
    if (!is_meant_as_save(common.recipe))
        return open_world(common).map([](const World& world) { return EditedWorld{world}; });
    Result<Save> save = Save::read(common.recipe);
    const Result<World> world =
        save.and_then([&](const Save& read) { return remake_world(common, read.voxels().world()); });
    if (!world) return tl::unexpected(world.error());
    if (identity_of(*world) != save->identity()) {
        tell(fmt::format("note: this seed or these params make another world, so the edits in '{}' are left out\n",
                         common.recipe));
        return EditedWorld{*world};
    }
    for (const std::string& warning : save->warnings()) {
        // Its words may be the file's, so they are made safe for a terminal as an error's are.
        const std::string text = render(Error{warning});
        tell("warning" + text.substr(text.find(':')));
    }
    return save->restyle(*world).map([&] { return EditedWorld{save->voxels().world(), std::move(*save)}; });
}

}  // namespace drumlin::cli
