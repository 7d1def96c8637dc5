// Flies the mesh view along a fixed path, with no window, and reports what its frames cost.

#include <epoxy/egl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <drumlin/files.hpp>
#include <thread>

#include "frames.hpp"
#include "gl/context.hpp"
#include "gl/objects.hpp"
#include "mesh/mesh_scene.hpp"
#include "render.hpp"

namespace {

using namespace drumlin;
using namespace drumlin::bench;
using namespace drumlin::viewer;

double driver_milliseconds = 0;

/// Counts the processor time of an OpenGL function as the driver's. That of the cheap ones is left as ours.
template <auto& Pointer, class... Arguments>
void charge_to_driver(void (* /*type*/)(Arguments...), const char* name) {
    static const auto real = reinterpret_cast<void (*)(Arguments...)>(eglGetProcAddress(name));
    Pointer = [](Arguments... arguments) {
        const double start = milliseconds(CLOCK_THREAD_CPUTIME_ID);
        real(arguments...);
        driver_milliseconds += milliseconds(CLOCK_THREAD_CPUTIME_ID) - start;
    };
}

void watch_driver() {
#define WATCH(name) charge_to_driver<epoxy_##name>(epoxy_##name, #name)
    WATCH(glBlitFramebuffer);
    WATCH(glBindFramebuffer);
    WATCH(glBufferData);
    WATCH(glClear);
    WATCH(glDeleteTextures);
    WATCH(glDrawArrays);
    WATCH(glDrawElementsInstanced);
    WATCH(glDrawElements);
    WATCH(glTexImage2D);
    WATCH(glTexSubImage2D);
    WATCH(glGenTextures);
    WATCH(glGenVertexArrays);
    WATCH(glDeleteBuffers);
    WATCH(glDeleteVertexArrays);
#undef WATCH
}

class Flight {
  public:
    [[nodiscard]] Scene& scene() { return *scene_; }
    void finish_loading() { doorbell_.finish_loading(*scene_, frame_); }

    /// Draws frames as a window would, until one shows the world.
    void show(const World& world) {
        scene_->set_world(world);
        do {
            scene_->update(frame_);
            draw();
        } while (!scene_->status().current);
    }

    /// The automatic flight, in a slow turn.
    void fly(double seconds) {
        std::vector<double> frames;
        std::vector<double> own;
        std::vector<double> updates;
        std::vector<double> memory;
        Frame frame = frame_;
        frame.input.pressed.set(Key::space, !scene_->status().moving);
        const double start = milliseconds();
        const double used = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        for (double before = start; before < start + 1e3 * seconds;) {
            const double spent = milliseconds(CLOCK_THREAD_CPUTIME_ID) - driver_milliseconds;
            frame.input.drag.x = 0.02 * frame.height * frame.seconds;
            scene_->update(frame);
            updates.push_back(milliseconds() - before);
            target_.bind();
            scene_->draw();
            own.push_back(milliseconds(CLOCK_THREAD_CPUTIME_ID) - driver_milliseconds - spent);
            glFinish();
            frames.push_back(milliseconds() - before);
            before += frames.back();
            frame.seconds = frames.back() / 1e3;
            frame.input.pressed = {};
            if (before - start >= 250 * seconds * static_cast<double>(memory.size()))
                memory.push_back(resident_megabytes());
        }
        fmt::print("{:<28} {:.1f}\n", "frames a second",
                   1e3 * static_cast<double>(frames.size()) / (milliseconds() - start));
        print_spread("whole frame", frames);
        fmt::print("{:<28} {:.1f} ms\n", "all threads' work a frame",
                   (milliseconds(CLOCK_PROCESS_CPUTIME_ID) - used) / static_cast<double>(frames.size()));
        print_spread("main thread's own work", own);
        print_spread("update, by the clock", updates);
        fmt::print("{:<28} {:.0f} MB\n", "memory at each quarter", fmt::join(memory, ", "));
    }

    void draw() {
        target_.bind();
        scene_->draw();
        glFinish();
    }

  private:
    Frame frame_{.width = kSize.x, .height = kSize.y};
    gl::Framebuffer target_ = checked(gl::Framebuffer::create(kSize, {}));
    Doorbell doorbell_;
    std::unique_ptr<Scene> scene_ = checked(make_mesh_scene(doorbell_.host({})));
};

/// Moves the first slider a little, several times.
void drag_slider(Flight& flight, const World& world) {
    const auto slider =
        std::ranges::find_if(world.params(), [](const Param& param) { return param.min && param.max && !param.step; });
    if (slider == world.params().end()) return;
    std::vector<double> delays;
    for (int nudge = 1; nudge <= 5; ++nudge) {
        flight.finish_loading();
        // Each is the start of a drag, and not a later step of one.
        std::this_thread::sleep_for(std::chrono::milliseconds(400));
        const double value = std::lerp(std::get<double>(slider->value), *slider->max, nudge / 100.0);
        const double start = milliseconds();
        flight.show(checked(World::create(world.recipe(), {.settings = {{slider->name, value}}})));
        delays.push_back(milliseconds() - start);
    }
    print_spread(fmt::format("first effect of '{}'", slider->name), delays);
}

}  // namespace

int main(int argc, char** argv) try {
    const double launch = milliseconds();
    const std::vector<std::string> given(argv + 1, argv + argc);
    const Settings settings{.quality = given.size() == 3 ? quality_named(given[2]) : std::nullopt};
    const std::string recipe = given.empty() ? "overworld" : given[0];
    const double seconds = given.size() < 2 ? 20 : parse_number(given[1]).value_or(0);
    if (seconds <= 0 || (given.size() > 2 && !settings.quality)) {
        fmt::print(stderr, "usage: drumlin_flight [RECIPE [SECONDS [low|medium|high]]]\n");
        return 2;
    }

    const World world = checked(World::create(checked(open_recipe(recipe))));
    const auto context = checked(gl::HeadlessContext::create());
    fmt::print("{} at {}x{} on {}\n", recipe, kSize.x, kSize.y, gl::renderer_name());
    Flight flight;
    flight.scene().set_settings(settings);
    flight.show(world);
    fmt::print("{:<28} {:.0f} ms\n", "first picture", milliseconds() - launch);
    flight.finish_loading();
    fmt::print("{:<28} {:.0f} ms\n", "all loaded", milliseconds() - launch);
    flight.draw();

    watch_driver();
    flight.fly(seconds);
    for (const Row& row : flight.scene().statistics()) fmt::print("  {:<26} {}\n", row.label, row.text);
    drag_slider(flight, world);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
