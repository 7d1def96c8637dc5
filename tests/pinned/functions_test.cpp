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
    {"perlin(period = 37.3, octaves = 4)", 0x9b4eb2990a6564ad},
    {"perlin(period = 20, octaves = 3, fractal = 'ridged', lacunarity = 2.13)", 0xdfc8e790d09f9e97},
    {"perlin(x + 9 * a, z, period = 20, octaves = 2, fractal = 'billow', salt = 's')", 0x6bed8ff2ee0db262},
    {"simplex(period = 37.3, octaves = 4)", 0xa9041185ce2f7935},
    {"value(period = 37.3, octaves = 4, persistence = 0.7)", 0x45c7f658020b3d1f},
    {"cellular(period = 37.3, octaves = 4)", 0x23e3465facb7b4d5},
    {"cellular(period = 9, output = 'second')", 0xa7b145131bbd4c94},
    {"cellular(period = 9, output = 'difference')", 0x66cb386f65453c5e},
    {"cellular(period = 9, output = 'value')", 0x3d985ec08cf02717},
    {"perlin3(period = 37.3, octaves = 4)", 0xb31b0fb40e90327d},
    {"simplex3(period = 37.3, octaves = 4)", 0x5da229af66d93c77},
    {"value3(period = 37.3, octaves = 4)", 0x0cf940b25d64b067},
    {"cellular3(period = 37.3, octaves = 4)", 0xe84f08ff66b900e0},
    {"cellular3(period = 9, output = 'difference')", 0x9f9a60fa7b979916},
    {"cellular3(period = 9, output = 'value')", 0x98c1c59b522e1223},
    {"random(period = 3)", 0x87481c0d3373ac1a},
    {"random3()", 0x1284bee720b1e624},
    {"random_walk(rows = 25, low = -2, high = 3)", 0xc3d237dad521c9a0},
    {"godot_noise()", 0x2e65313e485ef718},
    {"p5_noise(x / 9, z / 9)", 0x484a60cb221a1d5e},
    {"(a + b) * a - b / 3", 0x5c4bb46bb87d390f},
    {"if(a < b and not a >= 1 or b == 0, a, -b)", 0xcea5bceeb6a4d01f},
    {"clamp(a, -1, b)", 0x9a5ef04fde2b3707},
    {"mix(a, b, a / 3)", 0x2aaa91f8396f4bf7},
    {"smoothstep(-2, 3, a)", 0x78f200abdba54f07},
    {"remap(a, -1, 2, b, 40)", 0x8400ce5bd1264053},
    {"smooth_min(a, b, 1.5)", 0xed481efd4b3cae0b},
    {"smooth_max(a, b, 1.5)", 0x93e650b25f289921},
    {"terrace(a, 0.7)", 0xa1bf1b8d8aedb508},
    {"curve(a, [[-2, -9], [0, 1], [0.5, 1.5], [2, 30]])", 0xb999aa9ceeff5440},
    {"min(a, b)", 0xf7daaa5972bab85a},
    {"max(a, b)", 0x8d71d1f0d6c2c462},
    {"abs(a)", 0x9e292422e03dd569},
    {"floor(a)", 0xe9d293d1687ffa47},
    {"round(a)", 0x6127480ce5281ab2},
    {"mod(a, 0.7)", 0x6833e48c0a896ef7},
    {"sqrt(abs(a))", 0x0ce6eef915ac90aa},
    {"pow(abs(a) + 0.1, b) + pow(a, 3)", 0x5dc599b4e1478657},
    {"exp(a)", 0xae0fd9a970989b5d},
    {"log(abs(a) + 0.01)", 0xbd72f62f76abea58},
    {"sin(9 * a)", 0x53c5da9d8bed06e2},
    {"cos(9 * a)", 0x5d99b28724a35fe9},
    {"atan2(a, b)", 0x76094eca332c84ad},
    {"length(a, b)", 0xb01caf1f9fba5f20},
    {"at(a, z, x + 3)", 0x4f988a228a718c04},
    {"slope(a, over = 2)", 0xd4c5762125c1033e},
    {"path_distance([[0, 0], [30, 8], [-9, 20]])", 0x8ca969bab479ea0a},
    {"path_along([[0, 0], [30, 8], [-9, 20]])", 0x741b368d59814830},
    {"image('patches.r16', step = 1.7, edge = 'mirror')", 0xdf71113b62d371ae},
    {"image('patches.r16', x + a, z, size = 70, edge = 'repeat', filter = 'linear', range = [5, -9])",
     0xcc9c2f0a35823a44},
    {"erode(20 * a + 9 * b, scale = 100)", 0x86a911c6ae9188ee},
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
