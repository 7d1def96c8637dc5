// The C++ side of python_calls.py: each function makes a request `calls` times, and returns the seconds of one.

#include <chrono>
#include <drumlin/world.hpp>
#include <optional>

namespace {

using namespace drumlin;

constexpr int kCorner = -1024;

std::optional<World> world;
std::optional<Field> height;

template <class Request>
double seconds_each(int calls, const Request& request) {
    using Clock = std::chrono::steady_clock;
    if (!request()) return -1;  // Brings the result into the cache.
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < calls; ++i) {
        if (!request()) return -1;
    }
    return std::chrono::duration<double>(Clock::now() - start).count() / calls;
}

}  // namespace

extern "C" {

void open_world(const char* text, int seed) {
    world = World::create(Recipe::parse({"bench", text}).value(), {.seed = Seed(seed)}).value();
    height = world->field("height").value();
}

double time_grid(int calls, unsigned threads, float* out, int side) {
    const Axis axis{.origin = kCorner, .count = side};
    return seconds_each(calls, [&] { return height->grid({axis, axis}, std::span(out, side * side), {threads}); });
}

double time_sample(int calls, unsigned threads, float* out, int count, const double* x, const double* z) {
    const Points points{std::span(x, count), std::span(z, count)};
    return seconds_each(calls, [&] { return height->sample(points, std::span(out, count), {threads}); });
}

double time_blocks(int calls, unsigned threads, BlockId* out, int side, int layers) {
    const BlockBox box{{kCorner, -layers / 2, kCorner}, {side, layers, side}};
    return seconds_each(calls, [&] { return world->blocks(box, std::span(out, box.volume()), {threads}); });
}
}
