// Runs the voxel view's picture with no window, and reports how soon it fills, keeps up and shows an edit.

#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <drumlin/files.hpp>
#include <thread>

#include "blocks/picture.hpp"
#include "frames.hpp"
#include "gl/context.hpp"
#include "gl/objects.hpp"

namespace {

using namespace drumlin;
using namespace drumlin::bench;
using namespace drumlin::viewer;

constexpr double kWideRadius = 512;
constexpr double kEyeHeight = 1.62;

/// A new world, with empty caches, seen from its spawn.
class Visit {
  public:
    Visit(const std::string& recipe, const Settings& settings)
        : voxels(checked(VoxelWorld::create(checked(World::create(checked(open_recipe(recipe))))))),
          spawn(checked(voxels.world().spawn())),
          sight{.eye = {spawn.x, spawn.y + kEyeHeight, spawn.z}} {
        picture.set_settings(settings);
        picture.set_world(voxels);
    }

    void update() {
        picture.update({.width = kSize.x, .height = kSize.y}, sight);
        if (const auto error = picture.status().error) throw std::runtime_error(error->message);
    }

    /// At most 60 a second. One that is not drawn leaves the cores free, as a graphics card would.
    void frame(bool draws) {
        const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(16'667);
        update();
        if (draws) draw();
        std::this_thread::sleep_until(end);
    }

    void draw() {
        target_.bind();
        picture.draw();
        glFinish();
    }

    void finish_loading() {
        do frame(false);
        while (picture.status().loading);
    }

    VoxelWorld voxels;
    Position spawn;
    blocks::Sight sight;
    blocks::Picture picture{Host{}};

  private:
    gl::Framebuffer target_ = checked(gl::Framebuffer::create(kSize, {}));
};

class Stopwatch {
  public:
    void print(std::string_view what) const {
        fmt::print("{:<28} {:.0f} ms ({:.0f} ms of all threads' work)\n", what, milliseconds() - start_,
                   milliseconds(CLOCK_PROCESS_CPUTIME_ID) - used_);
    }

  private:
    double start_ = milliseconds();
    double used_ = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
};

/// From the spawn, at a walk and in a slow turn, just above the treetops.
void stroll(Visit& visit, double seconds) {
    std::vector<double> frames;
    visit.sight.eye.y += 12;
    visit.sight.look.pitch = -10;
    visit.finish_loading();
    visit.draw();
    const double start = milliseconds();
    const double used = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    for (double now = start; now < start + 1e3 * seconds; now += frames.back()) {
        visit.sight.eye.z = visit.spawn.z - 0.005 * (now - start);
        visit.sight.look.yaw = 0.36 * (now - start) / seconds;
        visit.update();
        visit.draw();
        frames.push_back(milliseconds() - now);
    }
    fmt::print("{:<28} {:.1f}\n", "frames a second", static_cast<double>(frames.size()) / seconds);
    print_spread("whole frame", frames);
    fmt::print("{:<28} {:.1f} ms\n", "all threads' work a frame",
               (milliseconds(CLOCK_PROCESS_CPUTIME_ID) - used) / static_cast<double>(frames.size()));
    for (const Row& row : visit.picture.statistics()) fmt::print("  {:<26} {}\n", row.label, row.text);
}

/// Mines or fills blocks about the surface near the eye. Every other one is at a corner of eight chunks.
void edit(Visit& visit) {
    const BlockId stone = checked(visit.voxels.world().block_id("stone"));
    std::array<std::vector<double>, 3> times;
    for (std::int64_t i = 0; i < 400; ++i) {
        BlockPos at{std::llround(visit.spawn.x) + i * 7 % 61 - 30, std::llround(visit.spawn.y) + i % 3 - 2,
                    std::llround(visit.spawn.z) + i * 11 % 59 - 29};
        if (i % 2 == 1) at = ChunkPos::of({at.x + 16, at.y + 16, at.z + 16}).origin();
        // A player aims first.
        visit.sight.marker = at;
        visit.frame(false);
        const double before = milliseconds();
        visit.update();
        const double start = milliseconds();
        times[2].push_back(start - before);
        checked(visit.voxels.set(at, checked(visit.voxels.block(at)) == kAir ? stone : kAir));
        visit.update();
        times[i % 2].push_back(milliseconds() - start);
    }
    visit.sight.marker.reset();
    print_spread("a frame's update", times[2]);
    print_spread("  with an edit, remeshed", times[0]);
    print_spread("  at a corner of 8 chunks", times[1]);
}

/// North-west and inland at 100 blocks a second, from where the last flight ended.
void fly(Visit& visit, double seconds, bool draws) {
    constexpr double kWhole = 256;
    visit.sight.eye.y = visit.spawn.y + 80;
    visit.sight.look = {323, -15};
    visit.finish_loading();
    if (draws) visit.draw();
    const Position from = visit.sight.eye;
    int frames = 0;
    int with_holes = 0;
    double least = kWideRadius;
    for (const double start = milliseconds(); milliseconds() < start + 1e3 * seconds; ++frames) {
        const double flown = 0.1 * (milliseconds() - start);
        visit.sight.eye = {from.x - 0.6 * flown, from.y, from.z - 0.8 * flown};
        visit.frame(draws);
        with_holes += visit.picture.shows(visit.sight.eye, kWhole) ? 0 : 1;
        while (least > 0 && !visit.picture.shows(visit.sight.eye, least)) least -= 8;
    }
    fmt::print("{:<28} {} of {} frames have a hole within {}; always whole to {}; {:.0f} MB\n",
               draws ? "flight, drawn" : "flight, not drawn", with_holes, frames, kWhole, least, resident_megabytes());
}

void arrive(const std::string& recipe, const Settings& settings, double seconds) {
    const Stopwatch launch;
    const auto context = checked(gl::HeadlessContext::create());
    fmt::print("{} at {}x{} on {}\n", recipe, kSize.x, kSize.y, gl::renderer_name());
    Visit visit(recipe, settings);
    do visit.frame(true);
    while (!visit.picture.shows(visit.spawn, 8));
    launch.print("standing on drawn ground");
    stroll(visit, seconds);
}

void range_widely(const std::string& recipe, Settings settings, double seconds) {
    const auto context = checked(gl::HeadlessContext::create());
    settings.radius = kWideRadius;
    fmt::print("{:<28} {:.0f} MB\n", "the driver and the program", resident_megabytes());
    const Stopwatch start;
    Visit visit(recipe, settings);
    while (!visit.picture.shows(visit.spawn, kWideRadius)) visit.frame(false);
    const auto report = [&](std::string_view what) {
        start.print(what);
        fmt::print("{:<28} {:.0f} MB, of which {:.0f} are {} chunks\n", "  the process at its largest",
                   resident_megabytes("VmHWM:"), static_cast<double>(visit.picture.counts().bytes) / 1e6,
                   visit.picture.counts().chunks);
    };
    report("512 blocks ready to draw");
    visit.finish_loading();
    report("and all of the horizon");
    edit(visit);
    fly(visit, seconds, false);
    fly(visit, seconds, true);
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> given(argv + 1, argv + argc);
    const std::string recipe = given.empty() ? "overworld" : given[0];
    const double seconds = given.size() < 2 ? 20 : parse_number(given[1]).value_or(0);
    const Settings settings{.quality = given.size() == 3 ? quality_named(given[2]) : std::nullopt};
    if (seconds <= 0 || (given.size() > 2 && !settings.quality)) {
        fmt::print(stderr, "usage: drumlin_blocks [RECIPE [SECONDS [low|medium|high]]]\n");
        return 2;
    }
    // Each part has a process of its own, so that neither inherits the other's memory or caches.
    const pid_t child = fork();
    if (child == 0) {
        arrive(recipe, settings, seconds);
        return 0;
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) return 1;
    range_widely(recipe, settings, seconds);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
