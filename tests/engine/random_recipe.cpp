#include "engine/random_recipe.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace drumlin::test {
namespace {

// Fills in templates from left to right, so that a seed gives one recipe with every compiler.
// In a template, $N is a number, $C a condition, $K a constant, $P a period, $L a noise, $X $Y $Z coordinates.
class Writer {
  public:
    explicit Writer(Random& random) : random_(random) {}

    std::string fill(std::string_view pattern, int depth) {
        std::string text;
        for (std::size_t i = 0; i < pattern.size(); ++i) {
            text += pattern[i] == '$' ? part(pattern[++i], depth - 1) : std::string(1, pattern[i]);
        }
        return text;
    }

    void add_field() { ++fields_; }

  private:
    std::string any(std::initializer_list<std::string_view> patterns, int depth) {
        return fill(random_.pick(patterns), depth);
    }

    std::string part(char kind, int depth) {
        switch (kind) {
            case 'N': return depth <= 0 ? leaf() : number(depth);
            case 'C': return condition(depth);
            case 'K': return any({"0", "1", "2", "-1", "0.5", "0.1", "-0.3", "3", "17.25", "100", "-40", "1e6"}, 0);
            case 'P': return any({"0.7", "2", "5", "11", "16", "37.3", "64", "137.3", "300", "2000", "50000"}, 0);
            case 'L': return noise(depth);
            default: return coordinate(kind == 'X' ? "x" : (kind == 'Y' ? "y" : "z"), depth);
        }
    }

    std::string leaf() {
        if (fields_ > 0 && random_.one_in(3)) return fmt::format("g{}", random_.whole(0, fields_ - 1));
        return any({"$K", "$K", "x", "y", "z", "(x / 300)", "(y / 20)", "$L", "$L", "$L", "$L", "(80 * $L)", "amount"},
                   0);
    }

    std::string coordinate(const std::string& axis, int depth) {
        if (depth > 0 && random_.one_in(4)) return fill(axis + " + 20 * $N", depth);
        if (random_.one_in(8)) return any({"x", "y", "z", "$K", "x + z"}, 0);
        return fill(fmt::format(fmt::runtime(random_.pick({"{}", "{}", "{}", "-{}", "{} * 0.37 + 5", "abs({} - 20)",
                                                           "floor({} / 4)", "60 * sin({} / 9)"})),
                                axis),
                    0);
    }

    std::string noise(int depth) {
        const bool solid = random_.one_in(3);
        const std::string name = random_.pick({"perlin", "perlin", "simplex", "value", "cellular"});
        std::string call = name + (solid ? "3(" : "(");
        if (random_.one_in(2)) call += fill(solid ? "$X, $Y, $Z, " : "$X, $Z, ", depth);
        call += fill("period = $P", 0);
        call += fmt::format(", octaves = {}", random_.pick({1, 1, 2, 3, 5, 9}));
        call +=
            any({"", "", ", lacunarity = 2.13", ", lacunarity = 0.6", ", persistence = 1.4", ", persistence = 0"}, 0);
        call += any({"", "", ", fractal = 'ridged'", ", fractal = 'billow'"}, 0);
        if (name == "cellular")
            call += any({"", ", output = 'second'", ", output = 'difference'", ", output = 'value'"}, 0);
        return call + any({")", ")", ", salt = 'shared')"}, 0);
    }

    std::string number(int depth) {
        return any({"($N + $N)",
                    "($N + $N)",
                    "($N - $N)",
                    "($N * $N)",
                    "($N * $N)",
                    "($N / $N)",
                    "(-$N)",
                    "($C * $N)",
                    "$L",
                    "if($C, $N, $N)",
                    "if($C, $N, $N)",
                    "min($N, $N)",
                    "max($N, $N, $K)",
                    "abs($N)",
                    "floor($N)",
                    "round($N)",
                    "mod($N, $N)",
                    "mod($N, $K)",
                    "clamp($N, $K, $K)",
                    "mix($N, $N, $N)",
                    "mix($N, $N, smoothstep($K, $K, $N))",
                    "($N + $N * smoothstep(0.1, 0.3, $L))",
                    "smoothstep($N, $N, $N)",
                    "remap($N, -1, 1, $K, $N)",
                    "sqrt($N)",
                    "pow($N, $K)",
                    "pow($N, $N)",
                    "pow(abs($N), -2)",
                    "exp($N)",
                    "log($N)",
                    "sin($N)",
                    "cos($N)",
                    "atan2($N, $N)",
                    "length($N, $N)",
                    "smooth_min($N, $N, $K)",
                    "smooth_max($N, $N, $N)",
                    "terrace($N, $P, x / 50)",
                    "curve($N, [[-1, -30], [-0.1, 0], [0, 0], [0.2, 9], [0.3, 2], [50, 400]])",
                    "curve($N, [[-0.2, 1], [0.4, -3], [9, 7]], smooth = false)",
                    "random($X, $Z, period = $P)",
                    "random3()",
                    "random_walk($X, $Z, rows = 90, low = -3, high = 5)",
                    "godot_noise($X, $Z, period = $P)",
                    "p5_noise($X, $Z)",
                    "slope($N, over = $P)",
                    "at($N, $X, $Z)",
                    "at($N, $X, $Y, $Z)",
                    "path_distance([[0, 0], [30, 8], [30, 8], [-70, 55], [400, 90]])",
                    "path_along([[0, 0], [30, 8], [-70, 55]], $X, $Z)",
                    "image('patches.r16', $X, $Z, step = $P)",
                    "image('patches.r16', step = $P, edge = 'repeat', filter = 'linear', range = [-3, 40])",
                    "image('patches.r16', $X, $Z, origin = [7, -30], edge = 'mirror')",
                    "image('patches.r16', step = $P, edge = $N, filter = 'nearest')",
                    "ridge($P, $N)"},
                   depth);
    }

    std::string condition(int depth) {
        if (depth > 0 && random_.one_in(3))
            return any({"($C and $C)", "($C or $C)", "(not $C)", "if($C, $C, $C)", "(flag and $C)"}, depth);
        return any({"($N < $N)", "($N <= $K)", "($N > $K)", "($N >= $N)", "($N == $N)", "(floor($N) != $K)", "(y < $N)",
                    "(round($N) in (0, 2))"},
                   depth);
    }

    Random& random_;
    int fields_ = 0;
};

}  // namespace

std::string random_recipe(Random& random) {
    Writer writer(random);
    std::string text = fmt::format("seed = {}\n", random.bits());
    text += writer.fill("[params]\namount = $K\n", 0);
    text += fmt::format("flag = {}\n", random.one_in(2));
    text += "[functions]\n\"ridge(p, k)\" = \"pow(1 - abs(perlin(period = p)), k)\"\n[fields]\n";
    for (std::int64_t i = 0, count = random.whole(0, 3); i < count; ++i) {
        text += fmt::format("g{} = \"{}\"\n", i, writer.fill("$N", 3));
        writer.add_field();
    }
    text += writer.fill(random.one_in(6) ? "raw = \"$C\"\n" : "raw = \"$N\"\n", static_cast<int>(random.whole(2, 5)));
    // Keeps a NaN apart from an infinity, and both from any number.
    return text + "f = \"if(raw == raw, clamp(raw, -1e30, 1e30), 12345)\"\n";
}

std::string random_noise(Random& random) { return Writer(random).fill("$L", 1); }

Grid random_grid(Random& random) {
    const double step = random.pick({1.0, 1.0, 1.0, 0.1, 0.37, 3.0, 16.0, 301.0});
    const auto axis = [&](std::int64_t count) {
        const double far = random.pick({0.0, 0.0, 0.0, 0.0, 1e4, -3e7, 1e12, -1e12});
        const double near = random.real(-200, 50);
        return Axis{far + (random.one_in(2) ? near : std::floor(near)), count, step};
    };
    const auto [x, z, y] = random.pick<std::array<std::int64_t, 3>>({{70, 67, 1},
                                                                     {33, 35, 3},
                                                                     {16, 9, 37},
                                                                     {1, 90, 5},
                                                                     {300, 1, 2},
                                                                     {3, 5, 7},
                                                                     {2, 1, 40},
                                                                     {64, 16, 1},
                                                                     {37, 1, 19},
                                                                     {9, 300, 1}});
    return {axis(x), axis(z), axis(y)};
}

}  // namespace drumlin::test
