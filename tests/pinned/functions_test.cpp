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
    {"perlin(period = 37.3, octaves = 4)", 0x9a0f6ae699dd393e},
    {"perlin(period = 20, octaves = 3, fractal = 'ridged', lacunarity = 2.13)", 0xcf338257c4264684},
    {"perlin(x + 9 * a, z, period = 20, octaves = 2, fractal = 'billow', salt = 's')", 0x7778f512a3e8457c},
    {"simplex(period = 37.3, octaves = 4)", 0x317558932ffcd51a},
    {"value(period = 37.3, octaves = 4, persistence = 0.7)", 0xc8aa9bf83e4f3eca},
    {"cellular(period = 37.3, octaves = 4)", 0x909a13aca37956ea},
    {"cellular(period = 9, output = 'second')", 0x1ed7914fa16ce3ff},
    {"cellular(period = 9, output = 'difference')", 0x6cc5fa38e3d4bc1d},
    {"cellular(period = 9, output = 'value')", 0x3d985ec08cf02717},
    {"perlin3(period = 37.3, octaves = 4)", 0xf3cdf3fcc9e825ce},
    {"simplex3(period = 37.3, octaves = 4)", 0x448c745004ad6428},
    {"value3(period = 37.3, octaves = 4)", 0xcc31dd104572352b},
    {"cellular3(period = 37.3, octaves = 4)", 0xcf33bed0186ef5be},
    {"cellular3(period = 9, output = 'difference')", 0xd977536ed2aee9de},
    {"cellular3(period = 9, output = 'value')", 0x98c1c59b522e1223},
    {"random(period = 3)", 0x87481c0d3373ac1a},
    {"random3()", 0x1284bee720b1e624},
    {"random_walk(rows = 25, low = -2, high = 3)", 0xc3d237dad521c9a0},
    {"godot_noise()", 0x2e65313e485ef718},
    {"p5_noise(x / 9, z / 9)", 0x484a60cb221a1d5e},
    {"(a + b) * a - b / 3", 0x8bea7052dc2808dc},
    {"if(a < b and not a >= 1 or b == 0, a, -b)", 0x62d6b98756af3db3},
    {"clamp(a, -1, b)", 0xdc9826d42065824c},
    {"mix(a, b, a / 3)", 0xfecc983aba2301c4},
    {"smoothstep(-2, 3, a)", 0x08837d732fe19285},
    {"remap(a, -1, 2, b, 40)", 0x26dfb8c8c174459d},
    {"smooth_min(a, b, 1.5)", 0x5f730cee85ee7c37},
    {"smooth_max(a, b, 1.5)", 0xdb17948958767f5e},
    {"terrace(a, 0.7)", 0xc0374c08f8f72923},
    {"curve(a, [[-2, -9], [0, 1], [0.5, 1.5], [2, 30]])", 0xdd3e54212464e415},
    {"min(a, b)", 0xd35f8bda1ca745d2},
    {"max(a, b)", 0xb5b8bdac82951286},
    {"abs(a)", 0xacacf021deb87b88},
    {"floor(a)", 0xe9d293d1687ffa47},
    {"round(a)", 0x6127480ce5281ab2},
    {"mod(a, 0.7)", 0x51e23e4c1be6600b},
    {"sqrt(abs(a))", 0xde0adeccafe344a6},
    {"pow(abs(a) + 0.1, b) + pow(a, 3)", 0x8969e719367cbd86},
    {"exp(a)", 0x17112e54849ea964},
    {"log(abs(a) + 0.01)", 0x51599be083b1368d},
    {"sin(9 * a)", 0xde3ac93450c686ba},
    {"cos(9 * a)", 0x76529065317bd109},
    {"atan2(a, b)", 0x7be3c5321e8dc359},
    {"length(a, b)", 0xbb8252b0d8728917},
    {"at(a, z, x + 3)", 0x316e15fa770916f2},
    {"slope(a, over = 2)", 0xc07e059ebb5ca070},
    {"path_distance([[0, 0], [30, 8], [-9, 20]])", 0x8ca969bab479ea0a},
    {"path_along([[0, 0], [30, 8], [-9, 20]])", 0x741b368d59814830},
    {"image('patches.r16', step = 1.7, edge = 'mirror')", 0xdf71113b62d371ae},
    {"image('patches.r16', x + a, z, size = 70, edge = 'repeat', filter = 'linear', range = [5, -9])",
     0xe347de9e01a89cee},
    {"erode(20 * a + 9 * b, scale = 100)", 0xf208a3a219529e0e},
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
