#include "render.hpp"

#include <fmt/core.h>

#include "gl/context.hpp"
#include "gl/objects.hpp"
#include "scenes.hpp"

namespace drumlin::viewer {
namespace {

Result<Image> photograph(Scene& scene, Doorbell& doorbell, const World& world, const RenderOptions& options) {
    const auto target = gl::Framebuffer::create({options.width, options.height}, {});
    if (!target) return tl::unexpected(target.error());
    Settings settings = options.settings;
    settings.quality = settings.quality.value_or(Quality::high);
    scene.set_world(world);
    if (options.edits) scene.set_voxels(*options.edits, false);
    scene.set_settings(settings);
    std::optional<Place> place = options.place;
    if (place && options.look) place->look = options.look;
    scene.go_to(place);
    if (options.look) scene.turn_to(*options.look);

    doorbell.finish_loading(scene, {.width = options.width, .height = options.height, .is_still = true});
    target->bind();
    if (!scene.status().error) scene.draw();
    if (auto error = scene.status().error) return tl::unexpected(std::move(*error));
    if (glGetError() == GL_OUT_OF_MEMORY) return fail("the graphics driver ran out of memory", "ask for fewer pixels");
    return Image{options.width, options.height, gl::read_pixels(target->size())};
}

}  // namespace

Host Doorbell::host(Threads threads) {
    return {threads, [this] {
                const std::lock_guard lock(mutex_);
                has_news_ = true;
                rung_.notify_one();
            }};
}

void Doorbell::finish_loading(Scene& scene, const Frame& frame) {
    while (true) {
        scene.update(frame);
        const Status status = scene.status();
        if (!status.loading || status.error) return;
        // A scene that is moving may have work to do at once, or may only be flying.
        std::unique_lock lock(mutex_);
        rung_.wait_for(lock, std::chrono::milliseconds(status.moving ? 1 : 100), [&] { return has_news_; });
        has_news_ = false;
    }
}

Result<Image> draw_picture(const World& world, const RenderOptions& options) {
    if (std::min(options.width, options.height) < 1 || std::max(options.width, options.height) > kMostPixelsEachWay) {
        return fail(fmt::format("a picture must be from 1 to {} pixels each way, not {} by {}", kMostPixelsEachWay,
                                options.width, options.height));
    }
    const SceneKind kind = choose_scene(options.form || world.view().form ? options.form : View::Form::mesh, world);
    const auto context = gl::HeadlessContext::create();
    if (!context) return tl::unexpected(context.error());
    Doorbell doorbell;
    // Nothing is drawn until all is loaded, so every core can load.
    const Threads threads{thread_count(options.threads)};
    const auto scene = kind.make(doorbell.host(threads));
    if (!scene) return tl::unexpected(scene.error());
    return photograph(**scene, doorbell, world, options);
}

Result<void> render_picture(const World& world, const std::filesystem::path& path, const RenderOptions& options) {
    return save_png(path, world.recipe().inputs(), [&] { return draw_picture(world, options); });
}

}  // namespace drumlin::viewer
