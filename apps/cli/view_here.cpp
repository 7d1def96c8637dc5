// `view` and `render` in the program that holds the viewer.

#include <fmt/core.h>

#include "commands.hpp"
#include "render.hpp"
#include "session/command_line.hpp"
#include "terminal.hpp"
#include "ui/app.hpp"

namespace drumlin::cli {
namespace {

Result<void> render(const Common& common, const ViewCommand& command, const World& world, const std::string& output) {
    if (output == "-" && is_terminal(stdout))
        return fail("standard output is a terminal, and a picture is not text", "redirect it, or use -o FILE");
    viewer::RenderOptions options{.form = command.form,
                                  .place = command.place,
                                  .look = command.look,
                                  .settings = command.settings,
                                  .threads = common.threads};
    if (command.pixels) std::tie(options.width, options.height) = *command.pixels;
    return viewer::render_picture(world, output, options).map([&] {
        tell(fmt::format("wrote {}: {} x {}\n", output == "-" ? "standard output" : output, options.width,
                         options.height));
    });
}

Result<void> view(const Common& common, const ViewCommand& command, const viewer::OpenedRecipe& opened,
                  const World& world) {
    const auto window = viewer::Window::open();
    if (!window) return command.bare ? draw_instead(common, window.error()) : tl::unexpected(window.error());
    const viewer::ViewOptions options{command.form, command.place, command.look, command.settings, common.threads};
    return viewer::run_viewer(**window, opened, world, options).map([&](const World& last) {
        // A good seed or an hour's tuning should not go with the window.
        const std::string again = viewer::view_command(last);
        if (again != viewer::view_command(world)) tell(fmt::format("to see this world again: {}\n", again));
    });
}

}  // namespace

Result<void> run(const Common& common, const ViewCommand& command) {
    const viewer::OpenedRecipe opened = viewer::open_watched(common.recipe);
    const Result<World> world =
        opened.recipe.and_then([&](const Recipe& recipe) { return make_world(common, recipe); });
    if (!world) return tl::unexpected(world.error());
    if (const auto& layer = command.settings.layer; layer && layer->kind == viewer::Layer::Kind::field) {
        if (const Result<Field> field = world->field(layer->field); !field) return tl::unexpected(field.error());
    }
    return command.output ? render(common, command, *world, *command.output) : view(common, command, opened, *world);
}

}  // namespace drumlin::cli
