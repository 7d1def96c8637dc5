// One noise at a time, on one thread, beside the peer.

#include <fmt/format.h>

#include <random>
#include <vector>

#include "race.hpp"

namespace drumlin::bench {
namespace {

constexpr Threads kOneThread{1};

struct Generator {
    std::string ours;
    std::string theirs;
};

struct Case {
    Generator generator;
    int dimensions = 2;
    double period = 128;
    int octaves = 3;
    double lacunarity = 2;

    [[nodiscard]] std::string function() const { return generator.ours + (dimensions == 3 ? "3" : ""); }
    [[nodiscard]] Field field() const {
        return field_of(
            fmt::format("{}(period = {}, octaves = {}, lacunarity = {})", function(), period, octaves, lacunarity));
    }
    [[nodiscard]] Peer::Node node(const Peer* peer) const {
        return peer == nullptr ? nullptr : peer->fractal(generator.theirs, period, octaves, lacunarity);
    }
};

void check(const Result<void>& result) {
    if (!result) throw std::runtime_error(result.error().message);
}

// `calls` squares or cubes, side by side.
void add_grid(const Peer* peer, const std::string& name, const Case& noise, int side, double step = 1, int calls = 1) {
    add(name, [=](benchmark::State& state) {
        const Field field = noise.field();
        const Peer::Node node = noise.node(peer);
        const bool flat = noise.dimensions == 2;
        std::vector<float> out(static_cast<std::size_t>(side) * side * (flat ? 1 : side));
        const Work ours = [&] {
            const Axis axis{.count = side, .step = step};
            Grid grid{axis, axis, flat ? std::nullopt : std::optional(axis)};
            for (int call = 0; call < calls; ++call, grid.x.origin += side * step)
                check(field.grid(grid, out, kOneThread));
        };
        const Work theirs = [&] {
            const auto s = static_cast<float>(step);
            for (int call = 0; call < calls; ++call) {
                const float x = static_cast<float>(call * side) * s;
                flat ? peer->grid2(node.get(), out.data(), x, 0, side, side, s, s, seed(), nullptr)
                     : peer->grid3(node.get(), out.data(), x, 0, 0, side, side, side, s, s, s, seed(), nullptr);
            }
        };
        race(state, static_cast<double>(out.size()) * calls, ours, node ? theirs : Work{});
    });
}

// Each library gets the positions in its own precision.
struct Scatter {
    explicit Scatter(std::size_t count) {
        std::mt19937 random(seed());
        std::uniform_real_distribution<float> anywhere(-50'000, 50'000);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (std::size_t i = 0; i < count; ++i) narrow[axis].push_back(anywhere(random));
            wide[axis].assign(narrow[axis].begin(), narrow[axis].end());
        }
    }
    std::array<std::vector<float>, 3> narrow;
    std::array<std::vector<double>, 3> wide;
};

void add_points(const Peer* peer, const Case& noise) {
    add("points/" + noise.function(), [=](benchmark::State& state) {
        constexpr int kCount = 1 << 20;
        const Field field = noise.field();
        const Peer::Node node = noise.node(peer);
        const bool flat = noise.dimensions == 2;
        const Scatter at(kCount);
        std::vector<float> out(kCount);
        const Points points{at.wide[0], at.wide[1], flat ? std::span<const double>{} : at.wide[2]};
        const Work theirs = [&] {
            const auto& [x, z, y] = at.narrow;
            flat
                ? peer->points2(node.get(), out.data(), kCount, x.data(), z.data(), 0, 0, seed(), nullptr)
                : peer->points3(node.get(), out.data(), kCount, x.data(), y.data(), z.data(), 0, 0, 0, seed(), nullptr);
        };
        race(
            state, kCount, [&] { check(field.sample(points, out, kOneThread)); }, node ? theirs : Work{});
    });
}

void add_single(const Peer* peer, const Case& noise) {
    add("one_point/" + noise.function(), [=](benchmark::State& state) {
        constexpr std::size_t kCount = 10'000;
        const Field field = noise.field();
        const Peer::Node node = noise.node(peer);
        const Scatter at(kCount);
        std::vector<float> out(kCount);
        const Work ours = [&] {
            for (std::size_t i = 0; i < kCount; ++i) out[i] = field.at(at.wide[0][i], at.wide[1][i]).value();
        };
        const Work theirs = [&] {
            for (std::size_t i = 0; i < kCount; ++i)
                out[i] = peer->single2(node.get(), at.narrow[0][i], at.narrow[1][i], seed());
        };
        race(state, kCount, ours, node ? theirs : Work{});
    });
}

}  // namespace

void add_noise_benchmarks(const Peer* peer) {
    const Generator perlin{"perlin", "Perlin"};
    const std::array<Generator, 4> generators{
        {perlin, {"value", "Value"}, {"simplex", "Simplex"}, {"cellular", "CellularDistance"}}};
    const auto for_each_noise = [&](const auto& add_case) {
        for (const int dimensions : {2, 3}) {
            for (const Generator& generator : generators) add_case(Case{generator, dimensions}, dimensions == 2);
        }
    };
    for_each_noise(
        [&](const Case& noise, bool flat) { add_grid(peer, "grid/" + noise.function(), noise, flat ? 1024 : 128); });
    for_each_noise([&](const Case& noise, bool /*flat*/) { add_points(peer, noise); });
    add_single(peer, {perlin});

    // Less friendly work.
    for_each_noise([&](Case noise, bool flat) {
        noise.period = 256;
        noise.octaves = 8;
        add_grid(peer, "eight_octaves/" + noise.function(), noise, flat ? 1024 : 96);
    });
    for_each_noise([&](Case noise, bool flat) {
        noise.period = 137.3;
        noise.lacunarity = 2.13;
        add_grid(peer, "odd_period/" + noise.function(), noise, flat ? 1024 : 101);
    });
    for_each_noise([&](const Case& noise, bool flat) {
        add_grid(peer, "small_calls/" + noise.function(), noise, flat ? 32 : 16, 1, 256);
    });
    for_each_noise([&](const Case& noise, bool flat) {
        add_grid(peer, "huge_step/" + noise.function(), noise, flat ? 1024 : 96, 301);
    });
}

}  // namespace drumlin::bench
