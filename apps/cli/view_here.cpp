// `view` and `render` in the program that holds the viewer.

#include <fmt/core.h>

#include "commands.hpp"
#include "render.hpp"
#include "session/command_line.hpp"
#include "session/player.hpp"
#include "terminal.hpp"
#include "ui/app.hpp"

namespace drumlin::cli {
namespace {

Result<void> render(const Common& common, const ViewCommand& command, const EditedWorld& opened,
                    const std::string& output) {
    if (output == "-" && is_terminal(stdout))
        return fail("standard output is a terminal, and a picture is not text", "redirect it, or use -o FILE");
    viewer::RenderOptions options{.form = command.form,
                                  .place = command.place,
                                  .look = command.look,
                                  .settings = command.settings,
                                  .threads = common.threads};
    if (command.pixels) std::tie(options.width, options.height) = *command.pixels;
    if (opened.save) {
        options.edits = opened.save->voxels();
        options.form = options.form.value_or(View::Form::voxel);
        if (const auto player = opened.save->player(); player && !options.place)
            options.place = viewer::place_of(*player);
    }
    return viewer::render_picture(opened.world, output, options).map([&] {
        tell(fmt::format("wrote {}: {} x {}\n", output == "-" ? "standard output" : output, options.width,
                         options.height));
    });
}

Result<void> check_layer(const ViewCommand& command, const World& world) {
    const auto& layer = command.settings.layer;
    if (!layer || layer->kind != viewer::Layer::Kind::field) return {};
    return world.field(layer->field).map([](const Field&) {});
}

/// A save that was opened hands its edits on to the new file.
Result<void> start_save(const std::string& file, const World& world, viewer::OpenedRecipe& opened) {
    if (!opened.save || opened.save->identity() != identity_of(world)) {
        Result<Save> started = Save::start(world, viewer::save_folder());
        if (!started) return tl::unexpected(started.error());
        opened.save = viewer::shared(std::move(*started));
    }
    return viewer::save_under_name(*opened.save, file);
}

Result<void> show(const Common& common, const ViewCommand& command, viewer::OpenedRecipe opened, const World& world) {
    const auto window = viewer::Window::open();
    if (!window) return command.bare ? draw_instead(common, window.error()) : tl::unexpected(window.error());
    std::optional<viewer::NamedSave> named;
    if (opened.is_save) named.emplace(opened.name, opened.save->voxels().world());
    const std::string as_given = viewer::view_command(world, named);
    if (Result<void> started = command.save ? start_save(*command.save, world, opened) : Result<void>(); !started)
        return started;
    // A good seed, an hour's tuning or the name of a save should not go with the window.
    const auto tell_again = [&](const std::string& last) {
        if (!last.empty() && last != as_given) tell(fmt::format("to see this world again: {}\n", last));
    };
    const auto on_stop = [&](const Result<std::string>& last) {
        last ? tell_again(*last) : tell(drumlin::render(last.error()));
    };
    const viewer::ViewOptions options{command.form,     command.place,  command.look,
                                      command.settings, common.threads, on_stop};
    return viewer::run_viewer(**window, std::move(opened), world, options).map(tell_again);
}

Result<void> view(const Common& common, const ViewCommand& command) {
    if (std::error_code ignored; command.save && exists(std::filesystem::symlink_status(*command.save, ignored))) {
        return fail(fmt::format("cannot save to '{}': it exists already", *command.save),
                    holds_save(*command.save) ? "to go on with it: drumlin view " + viewer::shell_word(*command.save)
                                              : "--save never replaces a file: choose another name");
    }
    viewer::OpenedRecipe opened = viewer::open_watched(common.recipe);
    const Result<World> world = opened.recipe.and_then([&](const Recipe& recipe) {
        return opened.save ? remake_world(common, opened.save->voxels().world()) : make_world(common, recipe);
    });
    if (!world) return tl::unexpected(world.error());
    return check_layer(command, *world).and_then([&] { return show(common, command, std::move(opened), *world); });
}

}  // namespace

Result<void> run(const Common& common, const ViewCommand& command) {
    if (!command.output) return view(common, command);
    return open_edited_world(common).and_then([&](const EditedWorld& opened) {
        return check_layer(command, opened.world).and_then([&] {
            return render(common, command, opened, *command.output);
        });
    });
}

}  // namespace drumlin::cli
