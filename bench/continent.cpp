// A whole recipe against the same terrain as the peer's node graph: a warped, ridged, masked continent of 25 octaves.

#include <fmt/format.h>

#include <random>
#include <vector>

#include "race.hpp"

namespace drumlin::bench {
namespace {

// Mountains rise from where `land` is `foot`: about two fifths of the world, as it stands.
constexpr std::string_view kContinent = R"toml(
[params]
foot = 0.05

[fields]
wx     = "x + 240 * perlin(period = 1200, octaves = 3)"
wz     = "z + 240 * perlin(period = 1200, octaves = 3)"
land   = "perlin(wx, wz, period = 6000, octaves = 6)"
peaks  = "perlin(wx, wz, period = 1100, octaves = 6, fractal = 'ridged')"
rough  = "perlin(period = 2500, octaves = 3)"
hills  = "perlin(period = 300, octaves = 4)"
height = "400 * land + 900 * peaks * smoothstep(foot, 0.4, land) + 30 * (rough + 0.6) * hills"
)toml";

struct ContinentRace {
    std::string_view name;
    double foot = 0.05;
    /// Gives the peer a cheaper warp than the recipe's: its own, which is value noise with both offsets in one octave.
    bool native_warp = false;
};

// The peer evaluates the warp once, and its cache spares it computing `land` twice.
Peer::Node continent_graph(const Peer& peer, const ContinentRace& rules) {
    using Node = Peer::Node;
    // Its sums of octaves are not scaled to stay within 1.
    const auto total = [](int octaves) { return 2 - 2.0 / (1 << octaves); };
    int noises = 0;
    const auto octaves_of = [&](const char* fractal, double period, int octaves) {
        const Node one = peer.node("Perlin", {{"Feature Scale", period}, {"Seed Offset", 100 * ++noises}});
        return peer.node(fractal, {{"Source", one}, {"Octaves", octaves}});
    };
    const auto sum = [&](const Node& a, const auto& b) { return peer.node("Add", {{"LHS", a}, {"RHS", b}}); };
    const auto product = [&](const Node& a, const auto& b) { return peer.node("Multiply", {{"LHS", a}, {"RHS", b}}); };

    const Node land = peer.node("GeneratorCache", {{"Source", octaves_of("FractalFBm", 6000, 6)}});
    constexpr int kSmoothstep = 1;
    const Node mountains = peer.node("Fade", {{"A", peer.node("Constant", {{"Value", 0.0}})},
                                              {"B", product(octaves_of("FractalRidged", 1100, 6), 900 / total(6))},
                                              {"Fade", land},
                                              {"Fade Min", rules.foot * total(6)},
                                              {"Fade Max", 0.4 * total(6)},
                                              {"Interpolation", kSmoothstep}});
    const Node shape = sum(product(land, 400 / total(6)), mountains);
    const double reach = 240 / total(3);
    Node warped;
    if (rules.native_warp) {
        const Node warp =
            peer.node("DomainWarpGradient", {{"Source", shape}, {"Feature Scale", 1200.0}, {"Warp Amplitude", reach}});
        warped = peer.node("DomainWarpFractalIndependent", {{"Domain Warp Source", warp}, {"Octaves", 3}});
    } else {
        const auto offset = [&] { return product(octaves_of("FractalFBm", 1200, 3), reach); };
        warped = peer.node("DomainOffset", {{"Source", shape}, {"Offset", offset(), 0}, {"Offset", offset(), 1}});
    }
    const Node rough = sum(octaves_of("FractalFBm", 2500, 3), 0.6 * total(3));
    return sum(warped, product(product(rough, 30 / total(3) / total(4)), octaves_of("FractalFBm", 300, 4)));
}

struct Sight {
    int seed;
    double x;
    double z;
    Field height;
};

// One sight may be all sea or all mountains, so a race is over several, each in a world of its own.
std::vector<Sight> continent_sights(double foot) {
    constexpr int kSights = 16;
    const Recipe recipe = Recipe::parse({"continent", std::string(kContinent)}).value();
    std::mt19937 random(seed());
    std::uniform_int_distribution<int> anywhere(-50'000, 50'000);
    std::vector<Sight> sights;
    for (int i = 0; i < kSights; ++i) {
        const int own = static_cast<int>(random() >> 1U);
        const World world = World::create(recipe, {.seed = Seed(own), .settings = {{"foot", foot}}}).value();
        sights.push_back({own, 1.0 * anywhere(random), 1.0 * anywhere(random), world.field("height").value()});
    }
    return sights;
}

void add_continent(const Peer* peer, const ContinentRace& rules, double step) {
    add(fmt::format("continent/{}/step_{}", rules.name, step), [=](benchmark::State& state) {
        constexpr int kSide = 1024;
        const std::vector<Sight> sights = continent_sights(rules.foot);
        const Peer::Node graph = peer == nullptr ? nullptr : continent_graph(*peer, rules);
        std::vector<float> out(std::size_t{kSide} * kSide);
        const Work ours = [&] {
            for (const Sight& sight : sights)
                require(sight.height.grid({{sight.x, kSide, step}, {sight.z, kSide, step}}, out, Threads{1}));
        };
        const Work theirs = [&] {
            const auto s = static_cast<float>(step);
            for (const Sight& sight : sights) {
                peer->grid2(graph.get(), out.data(), static_cast<float>(sight.x), static_cast<float>(sight.z), kSide,
                            kSide, s, s, sight.seed, nullptr);
            }
        };
        race(state, static_cast<double>(out.size() * sights.size()), ours, graph ? theirs : Work{});
    });
}

}  // namespace

void add_continent_benchmarks(const Peer* peer) {
    // The last is our worst case, where the mask hides nothing.
    for (const ContinentRace& rules :
         {ContinentRace{"equal"}, ContinentRace{.name = "native_warp", .native_warp = true},
          ContinentRace{.name = "all_mountains", .foot = -2}}) {
        for (const double step : {1, 8}) add_continent(peer, rules, step);
    }
}

}  // namespace drumlin::bench
