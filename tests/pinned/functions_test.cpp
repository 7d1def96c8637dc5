// A changed hash here means that users' worlds have changed.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <drumlin/decoders.hpp>
#include <drumlin/raster.hpp>

#include "base/hash.hpp"
#include "engine/support.hpp"

namespace drumlin::test {
namespace {

struct Pin {
    std::string_view expression;
    std::uint64_t hash;
};

// `a` and `b` are tried as 32-bit values and as 64-bit ones.
constexpr Pin kPins[] = {
    {"perlin(period = 37.3, octaves = 4)", 0x35f227a1a44dbe14},
    {"perlin(period = 20, octaves = 3, fractal = 'ridged', lacunarity = 2.13)", 0x11e755973719b42d},
    {"perlin(x + 9 * a, z, period = 20, octaves = 2, fractal = 'billow', salt = 's')", 0x545cebd334315493},
    {"simplex(period = 37.3, octaves = 4)", 0xe68e489d064e5451},
    {"value(period = 37.3, octaves = 4, persistence = 0.7)", 0x9a6c93ea3b18b71d},
    {"cellular(period = 37.3, octaves = 4)", 0x23e3465facb7b4d5},
    {"cellular(period = 9, output = 'second')", 0xa7b145131bbd4c94},
    {"cellular(period = 9, output = 'difference')", 0x66cb386f65453c5e},
    {"cellular(period = 9, output = 'value')", 0x3d985ec08cf02717},
    {"perlin3(period = 37.3, octaves = 4)", 0xd0f0212e51c868b8},
    {"simplex3(period = 37.3, octaves = 4)", 0xc4c2382f17f78577},
    {"value3(period = 37.3, octaves = 4)", 0x7c499d9fa00de3f7},
    {"cellular3(period = 37.3, octaves = 4)", 0xe84f08ff66b900e0},
    {"cellular3(period = 9, output = 'difference')", 0x9f9a60fa7b979916},
    {"cellular3(period = 9, output = 'value')", 0x98c1c59b522e1223},
    {"random(period = 3)", 0x87481c0d3373ac1a},
    {"random3()", 0x1284bee720b1e624},
    {"random_walk(rows = 25, low = -2, high = 3)", 0xc3d237dad521c9a0},
    {"godot_noise()", 0x2e65313e485ef718},
    {"p5_noise(x / 9, z / 9)", 0x484a60cb221a1d5e},
    {"(a + b) * a - b / 3", 0x3e5ef3be4d2a8bbf},
    {"if(a < b and not a >= 1 or b == 0, a, -b)", 0x8acec1884552654d},
    {"clamp(a, -1, b)", 0xf5089eea4180ca38},
    {"mix(a, b, a / 3)", 0x38d3166fe1371d3b},
    {"smoothstep(-2, 3, a)", 0x19763d0cd874270c},
    {"remap(a, -1, 2, b, 40)", 0xe3758f36312a9e41},
    {"smooth_min(a, b, 1.5)", 0x27e99557752eba60},
    {"smooth_max(a, b, 1.5)", 0xb25f9dee436a7651},
    {"terrace(a, 0.7)", 0x044bb9b5df57c618},
    {"curve(a, [[-2, -9], [0, 1], [0.5, 1.5], [2, 30]])", 0x9fc5eda2ed4eb531},
    {"min(a, b)", 0xd7f7b83bd9ad9dc2},
    {"max(a, b)", 0xd28eedca06b2fe4b},
    {"abs(a)", 0x96217416e2d31c69},
    {"floor(a)", 0xe9d293d1687ffa47},
    {"round(a)", 0x6127480ce5281ab2},
    {"mod(a, 0.7)", 0xb3b3954fe68c12df},
    {"sqrt(abs(a))", 0xa7344a518ae59d7a},
    {"pow(abs(a) + 0.1, b) + pow(a, 3)", 0x4f804b09d0cfa348},
    {"exp(a)", 0xe8cd1a1397fa1ffe},
    {"log(abs(a) + 0.01)", 0x39c0742e15dd81ea},
    {"sin(9 * a)", 0x936b70178c65ef4c},
    {"cos(9 * a)", 0xdd9256cb65b0f565},
    {"atan2(a, b)", 0xf4c072ec90e37603},
    {"length(a, b)", 0x9f92757f8fef08d5},
    {"at(a, z, x + 3)", 0x2ec4bc3e15b27557},
    {"slope(a, over = 2)", 0x379c03c1a4fde7ba},
    {"path_distance([[0, 0], [30, 8], [-9, 20]])", 0x8ca969bab479ea0a},
    {"path_along([[0, 0], [30, 8], [-9, 20]])", 0x741b368d59814830},
    {"image('patches.r16', step = 1.7, edge = 'mirror')", 0xdf71113b62d371ae},
    {"image('patches.r16', x + a, z, size = 70, edge = 'repeat', filter = 'linear', range = [5, -9])",
     0xdf62f6aaf8a41abe},
    {"erode(20 * a + 9 * b, scale = 100)", 0xb57aacab687839d1},
};

/// Any file is 45 by 45 samples, level in the west and rough in the east.
class Patches final : public Assets {
  public:
    [[nodiscard]] const Decoders* decoders() const override { return &decoders_; }
    [[nodiscard]] Result<std::string> read(const std::string& /*path*/, std::size_t /*max_bytes*/) const override {
        return "";
    }

  private:
    static Result<std::shared_ptr<const Raster>> decode(const std::string& /*path*/, const Assets& /*files*/,
                                                        const RasterRequest& /*request*/) {
        Raster raster{.width = 45, .height = 45, .values = {}, .is_fraction = true};
        for (std::uint64_t i = 0; i < 45 * 45; ++i) {
            const std::uint64_t value = i % 45 < 24 ? scramble(i / (45 * 24)) : scramble(i);
            raster.values.push_back(static_cast<float>(value & 0xFFFFU) / 65535);
        }
        return std::make_shared<const Raster>(std::move(raster));
    }

    Decoders decoders_{.raster = decode};
};

std::uint64_t hash_of(std::string_view expression, Simd simd) {
    std::uint64_t hash = 0;
    // A 64-bit result's low bits show through `mod`; rounding it to float would hide them.
    for (const auto& [operands, output] : {
             std::pair{"a = '5 * perlin(period = 30)'\nb = '3 * value(period = 20)'", "g"},
             {"a = 'mod(x / 7.3 + z / 11, 6) - 3'\nb = 'mod(z / 5.1, 4) - 2'", "g + 1000 * mod(g * 1e9, 1)"},
         }) {
        const std::string recipe =
            fmt::format("seed = 'pinned'\n[fields]\n{}\ng = \"{}\"\nf = '{}'", operands, expression, output);
        const Patches files;
        const World world =
            checked(World::create(checked(Recipe::parse({"test.toml", recipe}, &files)), {.simd = simd}));
        const Field field = checked(world.field("f"));
        for (const double origin : {-20.25, 1e12}) {
            std::vector<float> values(41 * 19 * 3);
            checked(field.grid({{origin, 41, 1.3}, {-origin, 19, 1.3}, Axis{origin, 3, 7}}, values, {1}));
            for (const float value : values) hash = hash_with(hash, std::bit_cast<std::uint32_t>(value));
        }
    }
    return hash;
}

TEST(Pinned, EveryFunctionKeepsItsBitsOnEveryInstructionSet) {
    for (const auto& [expression, hash] : kPins) {
        for (const Simd simd : available_simd()) {
            EXPECT_EQ(fmt::format("{:#018x}", hash_of(expression, simd)), fmt::format("{:#018x}", hash))
                << expression << " on " << name_of(simd);
        }
    }
}

TEST(Pinned, NoFunctionIsLeftOut) {
    for (const FunctionHelp& function : function_help()) {
        const auto calls = [&](const Pin& pin) {
            return pin.expression.starts_with(fmt::format("{}(", function.name));
        };
        EXPECT_TRUE(std::ranges::any_of(kPins, calls)) << function.name;
    }
}

}  // namespace
}  // namespace drumlin::test
