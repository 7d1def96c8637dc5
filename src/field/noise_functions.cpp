#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "field/call.hpp"
#include "field/walk.hpp"
#include "noise/classic.hpp"
#include "noise/noise.hpp"
#include "noise/random.hpp"

namespace drumlin::field {
namespace {

// The size of the largest coordinate, or infinity if one may be NaN.
double reach_of(std::span<const Interval> args) {
    double reach = 0;
    for (const Interval& argument : args)
        reach = std::max(reach, (argument.maybe_nan ? Interval{} : argument).magnitude());
    return reach;
}

// What one octave adds to a sum, on average and for a weight of 1.
double mean_octave(noise::Settings settings, Simd simd) {
    const bool centred = settings.kind != noise::Kind::nearest && settings.kind != noise::Kind::second &&
                         settings.kind != noise::Kind::difference;
    if (centred && settings.fractal == noise::Fractal::fbm) return 0;
    settings.octaves = 1;
    settings.period = 1;
    const noise::Noise octave(settings, simd);
    constexpr std::size_t kSide = 32;
    std::array<double, kSide + kMaxLanes> places{};
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = 1.618034 * static_cast<double>(i);
    std::array<float, kSide * kSide> values{};
    // Few layers would show where in its cell each lies, so a 3D noise trades rows for them.
    const std::size_t layers = settings.dimensions == 3 ? 8 : 1;
    const std::size_t columns = settings.dimensions == 3 ? 16 : kSide;
    const std::size_t rows = values.size() / layers / columns;
    octave.grid({{places.data(), places.data(), places.data()},
                 {columns, rows, layers},
                 values.data(),
                 {1, columns, columns * rows}});
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
    return mean + (settings.fractal == noise::Fractal::ridged   ? -1
                   : settings.fractal == noise::Fractal::billow ? 1
                                                                : 0);
}

class FractalSampler final : public Sampler {
  public:
    /// Octaves under `detail` give way to their mean, so that ridges and cells keep their height.
    FractalSampler(const noise::Settings& settings, Simd simd, double detail = 0)
        : settings_(settings), simd_(simd), noise_(settings, simd) {
        if (const double dropped = noise_.drop_octaves_under(detail); dropped > 0)
            offset_ = static_cast<float>(dropped * mean_octave(settings, simd));
        if (offset_ == 0) {
            describe({.kernel = noise_.points_kernel(), .constants = &noise_.octaves(), .has_grid = true});
        } else {
            describe({.kernel = offset_points, .constants = this, .has_grid = true});
        }
    }

    [[nodiscard]] std::unique_ptr<Sampler> coarser(double detail) const override {
        return std::make_unique<FractalSampler>(settings_, simd_, detail);
    }

    [[nodiscard]] Interval bound(std::span<const Interval> args, bool tight) const override {
        const Interval sum = bound_octaves(args, tight);
        if (offset_ == 0) return sum;
        // The octaves that are left cannot reach the ends of the range, and the offset is within what the others had.
        return {std::max(sum.low + offset_ - 0x1p-22, -1.0), std::min(sum.high + offset_ + 0x1p-22, 1.0),
                sum.maybe_nan};
    }

    void grid(const noise::GridJob& job) const override {
        noise_.grid(job);
        for (std::size_t layer = 0; layer < job.count[2] && offset_ != 0; ++layer) {
            for (std::size_t row = 0; row < job.count[1]; ++row)
                add_offset(job.out + layer * job.stride[2] + row * job.stride[1], job.count[0]);
        }
    }

  private:
    void add_offset(float* values, std::size_t count) const {
        std::transform(values, values + count, values, [offset = offset_](float value) { return value + offset; });
    }

    static void offset_points(const void* constants, const Operand* in, std::size_t count, void* out) {
        const auto& self = *static_cast<const FractalSampler*>(constants);
        self.noise_.points_kernel()(&self.noise_.octaves(), in, count, out);
        self.add_offset(static_cast<float*>(out), count);
    }

    [[nodiscard]] Interval bound_octaves(std::span<const Interval> args, bool tight) const {
        if (!noise_.can_reach(reach_of(args))) return {-1, 1, true};
        if (!tight) return Interval::of(noise::Noise::bounds());
        std::array<Range, 3> box;
        std::ranges::transform(args, box.begin(), &Interval::range);
        return Interval::of(noise_.bounds({box.data(), args.size()}));
    }

    noise::Settings settings_;
    Simd simd_;
    noise::Noise noise_;
    float offset_ = 0;
};

template <class Classic>
class ClassicSampler final : public Sampler {
  public:
    ClassicSampler(Classic noise, Simd simd) : noise_(std::move(noise)) {
        describe({.kernel = Classic::kernel(simd), .constants = &noise_});
    }

    [[nodiscard]] Interval bound(std::span<const Interval> args, bool /*tight*/) const override {
        return noise_.can_reach(reach_of(args)) ? Interval::of(noise_.bounds()) : Interval{};
    }

  private:
    Classic noise_;
};

class RandomSampler final : public Sampler {
  public:
    RandomSampler(std::uint64_t stream, Simd simd) : stream_(stream) {
        describe({.kernel = noise::random_kernel(simd), .constants = &stream_});
    }

    [[nodiscard]] Interval bound(std::span<const Interval> args, bool /*tight*/) const override {
        return {0, 1, !std::ranges::all_of(args, &Interval::finite)};
    }

  private:
    std::uint64_t stream_;
};

// In storage order.
std::vector<NodeId> coordinates(const Call& call, std::size_t dimensions) {
    std::vector<NodeId> nodes{call.number("x"), call.number("z")};
    if (dimensions == 3) nodes.push_back(call.number("y"));
    return nodes;
}

template <noise::Kind K, std::size_t Dimensions>
Value fractal(const Call& call) {
    noise::Settings s{.kind = K,
                      .dimensions = Dimensions,
                      .fractal = static_cast<noise::Fractal>(call.choice("fractal", {"fbm", "ridged", "billow"})),
                      .octaves = static_cast<std::size_t>(call.whole("octaves", {1, noise::kMaxOctaves})),
                      .period = call.positive("period"),
                      .persistence = call.constant("persistence", {0, 100}),
                      .lacunarity = call.constant("lacunarity", {0.01, 100}),
                      .stream = call.stream()};
    if (K == noise::Kind::nearest) {
        constexpr std::array kOutputs{noise::Kind::nearest, noise::Kind::second, noise::Kind::difference,
                                      noise::Kind::cell_value};
        s.kind = kOutputs.at(call.choice("output", {"nearest", "second", "difference", "value"}));
    }
    Graph& graph = call.graph();
    const std::string key = fmt::format("noise {} {} {} {} {} {} {}", s.stream, static_cast<int>(s.kind),
                                        static_cast<int>(s.fractal), s.octaves, s.period, s.persistence, s.lacunarity);
    const Sampler& sampler =
        graph.keep(key, sizeof(FractalSampler), [&] { return std::make_unique<FractalSampler>(s, graph.simd()); });
    return Value::number(graph.sample(sampler, Type::f64, coordinates(call, Dimensions)));
}

Term random_cells(const Call& call, std::size_t dimensions, double period) {
    Graph& graph = call.graph();
    std::vector<NodeId> cells = coordinates(call, dimensions);
    for (NodeId& cell : cells) cell = (Term{&graph, cell} / period).apply(Op::floor).id;
    cells.resize(3, graph.constant(0));
    const Sampler& sampler = graph.keep(fmt::format("random {}", call.stream()), sizeof(RandomSampler),
                                        [&] { return std::make_unique<RandomSampler>(call.stream(), graph.simd()); });
    return {&graph, graph.sample(sampler, Type::f64, cells)};
}

template <std::size_t Dimensions>
Value random(const Call& call) {
    return random_cells(call, Dimensions, call.positive("period")).value();
}

Value random_walk(const Call& call) {
    constexpr double kMost = 1e6;
    Graph& graph = call.graph();
    const auto steps = static_cast<std::size_t>(call.whole("rows", {1, kMost}));
    const auto low = static_cast<double>(call.whole("low", {-kMost, kMost}));
    const Walk walk{steps, {low, static_cast<double>(call.whole("high", {low, kMost}))}, call.stream()};
    const Sampler& sampler = graph.keep(fmt::format("walk {} {} {} {}", walk.stream, steps, low, walk.limits.high),
                                        steps * Walk::kStepBytes, [&] { return make_walk(walk, graph.simd()); });
    const Term base{&graph, graph.sample(sampler, Type::f64, std::array{term(call, "x").apply(Op::floor).id})};
    return (base - random_cells(call, 2, 1).apply(Op::round)).apply(Op::max, low).value();
}

template <class Classic, class... Settings>
Value classic(const Call& call, std::string_view name, Settings... settings) {
    constexpr std::size_t kTableBytes = 32 << 10;
    Graph& graph = call.graph();
    const auto seed =
        static_cast<std::uint32_t>(call.seed().classic_bits() + call.whole("seed_offset", {-0x1p32, 0x1p32}));
    const Sampler& sampler = graph.keep(fmt::format("{} {} {}", name, seed, std::tuple{settings...}), kTableBytes, [&] {
        return std::make_unique<ClassicSampler<Classic>>(Classic(seed, settings...), graph.simd());
    });
    return Value::number(graph.sample(sampler, Type::f64, coordinates(call, 2)));
}

Value godot(const Call& call) {
    // Godot reads 0 octaves as 1.
    const auto octaves = static_cast<int>(call.whole("octaves", {0, noise::GodotNoise::kMaxOctaves}));
    const auto period = static_cast<float>(call.positive("period"));
    const auto persistence = static_cast<float>(call.constant("persistence", {0, 100}));
    const auto lacunarity = static_cast<float>(call.constant("lacunarity", {0.01, 100}));
    return classic<noise::GodotNoise>(call, "godot", octaves, period, persistence, lacunarity);
}

Value p5(const Call& call) {
    const auto octaves = static_cast<int>(call.whole("octaves", {1, noise::kMaxOctaves}));
    return classic<noise::P5Noise>(call, "p5", octaves, call.constant("falloff", {0, 10}));
}

Signature over_space(std::string_view name, std::size_t dimensions, const std::vector<Parameter>& settings) {
    std::vector<Parameter> parameters{{"x", "x"}, {"y", "y"}, {"z", "z"}};
    if (dimensions == 2) parameters.erase(parameters.begin() + 1);
    parameters.insert(parameters.end(), settings.begin(), settings.end());
    return {name, std::move(parameters), dimensions};
}

}  // namespace

std::vector<Function> noise_functions() {
    constexpr std::string_view kGroup = "Noise";
    const Parameter salt{"salt", "'...'"};  // Only for show: without one, the call is numbered within its owner.
    const std::vector<Parameter> layered{{"period"},          {"octaves", "1"},     {"persistence", "0.5"},
                                         {"lacunarity", "2"}, {"fractal", "'fbm'"}, salt};
    std::vector<Parameter> cells = layered;
    cells.insert(cells.end() - 1, {"output", "'nearest'"});
    const std::vector<Parameter> per_cell{{"period", "1"}, salt};
    const Parameter seed_offset{"seed_offset", "0"};
    return {
        {over_space("perlin", 2, layered), kGroup,
         "Smooth hills and hollows within -1 to 1, about one of each to a period. With four octaves, 98% lies within "
         "-0.43 to 0.43.",
         fractal<noise::Kind::perlin, 2>},
        {over_space("simplex", 2, layered), kGroup,
         "Like perlin, on triangles: rounder, stronger and about half as wide for the same period.",
         fractal<noise::Kind::simplex, 2>},
        {over_space("value", 2, layered), kGroup,
         "Random heights on a square lattice, smoothly joined. The fastest; its squares show with few octaves.",
         fractal<noise::Kind::value, 2>},
        {over_space("cellular", 2, cells), kGroup,
         "Scatters one point in each period-wide square. output is the distance to the 'nearest' point or the "
         "'second' nearest, their 'difference' (-1 along cell borders), or a random 'value' for each cell. "
         "Distances run from -1 at no distance to 1 at the greatest possible.",
         fractal<noise::Kind::nearest, 2>},
        {over_space("perlin3", 3, layered), kGroup, "perlin in three dimensions.", fractal<noise::Kind::perlin, 3>},
        {over_space("simplex3", 3, layered), kGroup, "simplex in three dimensions.", fractal<noise::Kind::simplex, 3>},
        {over_space("value3", 3, layered), kGroup, "value in three dimensions.", fractal<noise::Kind::value, 3>},
        {over_space("cellular3", 3, cells), kGroup, "cellular in three dimensions.", fractal<noise::Kind::nearest, 3>},
        {over_space("random", 2, per_cell), kGroup,
         "One number from 0 up to 1 for each period-wide square, unrelated to its neighbours.", random<2>},
        {over_space("random3", 3, per_cell), kGroup, "random for each cube.", random<3>},
        {over_space("random_walk", 2, {{"rows", "150"}, {"low", "-10"}, {"high", "10"}, salt}), kGroup,
         "Whole heights with no noise. From 0 at x = 0, each metre-wide row is 1 lower than the last, level with it "
         "or 1 higher, and about half of a row's cells are 1 lower still; all stay within low and high, which are "
         "within a million of 0. There are up to a million rows, and beyond either end the ground is level with that "
         "row.",
         random_walk},
        {over_space("godot_noise", 2,
                    {{"octaves", "3"}, {"period", "64"}, {"persistence", "0.5"}, {"lacunarity", "2"}, seed_offset}),
         kGroup,
         "Godot 3.2.3's OpenSimplexNoise, bit for bit, within -1 to 1. Like the original it is 0 at the origin and "
         "coarsens past a few million metres. seed_offset gives a second pattern.",
         godot},
        {over_space("p5_noise", 2, {{"octaves", "4"}, {"falloff", "0.5"}, seed_offset}), kGroup,
         "p5.js's noise(), from 0 to about 1, with features one unit wide. Like the original it mirrors at 0 and "
         "repeats every 256 along z.",
         p5},
    };
}

}  // namespace drumlin::field
