#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

#include "engine/support.hpp"

namespace drumlin::test {
namespace {

using Row = std::vector<std::string>;

// Splits at every comma, so a quoted text may take several cells: count from the end of such a row.
std::vector<Row> rows_of(const std::string& file) {
    std::istringstream lines(project_file("tests/data/" + file));
    std::vector<Row> rows;
    for (std::string line; std::getline(lines, line);) {
        std::istringstream cells(line);
        rows.emplace_back();
        for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
    }
    rows.erase(rows.begin());
    return rows;
}

float value_at(const std::string& expression, const std::string& seed, Simd simd, const std::string& x,
               const std::string& z) {
    return checked(
        field_of(expression, {.seed = checked(Seed::parse(seed)), .simd = simd}).at(std::stod(x), std::stod(z)));
}

TEST(GodotNoise, MatchesGodotBitForBit) {
    const std::vector<Row> rows = rows_of("godot_opensimplex_2d.csv");
    ASSERT_EQ(rows.size(), 458);
    for (const Simd simd : available_simd()) {
        for (const Row& row : rows) {
            const std::string call =
                fmt::format("godot_noise(octaves = {}, period = {}, persistence = {}, lacunarity = {})", row[1], row[2],
                            row[3], row[4]);
            ASSERT_EQ(value_at(call, row[0], simd, row[5], row[6]), std::stof(row[7]))
                << call << " at " << row[5] << ", " << row[6];
        }
    }
}

TEST(GodotNoise, HashesTextSeedsAsGodotDoes) {
    const std::vector<Row> rows = rows_of("godot_string_hash.csv");
    ASSERT_EQ(rows.size(), 28);
    for (const Row& row : rows) {
        const std::string& hex = row[row.size() - 4];
        std::string text;
        for (std::size_t i = 0; i < hex.size(); i += 2)
            text += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
        // For us, digits are a number and not a text.
        const bool number = !text.empty() && text.find_first_not_of("-0123456789") == std::string::npos;
        const auto expected = static_cast<std::uint32_t>(std::stoll(number ? text : row.back()));
        EXPECT_EQ(checked(Seed::parse(text)).classic_bits(), expected) << text;
    }
}

TEST(GodotNoise, DrawsGodotsOwnTileMaps) {
    const std::vector<Row> rows = rows_of("godot_tile_maps.csv");
    ASSERT_EQ(rows.size(), 3 * 75);
    for (const Row& row : rows) {
        const Field tile = field_of("floor(5 * abs(godot_noise(octaves = 5)))", {.seed = checked(Seed::parse(row[0]))});
        std::string digits;
        for (const float index : samples(tile, {{.count = 128}, {.origin = std::stod(row[2])}}))
            digits += fmt::format("{}", index);
        ASSERT_EQ(digits, row[3]) << row[0] << ", row " << row[2];
    }
}

TEST(P5Noise, MatchesP5ToFloatPrecision) {
    const std::vector<Row> rows = rows_of("p5_noise_2d.csv");
    ASSERT_EQ(rows.size(), 321);
    for (const Simd simd : available_simd()) {
        for (const Row& row : rows) {
            const std::string call = fmt::format("p5_noise(octaves = {}, falloff = {})", row[1], row[2]);
            ASSERT_EQ(value_at(call, row[0], simd, row[3], row[4]), static_cast<float>(std::stod(row[5])))
                << call << " at " << row[3];
        }
    }
}

TEST(ClassicNoise, SeedOffsetGivesTheNeighbouringSeedsPattern) {
    for (const std::string name : {"godot_noise", "p5_noise"}) {
        const Grid grid = square(0.3, 16, 1.7);
        const std::vector<float> shifted = samples(field_of(name + "(seed_offset = 3)", {.seed = Seed(4)}), grid);
        EXPECT_EQ(shifted, samples(field_of(name + "()", {.seed = Seed(7)}), grid));
        EXPECT_NE(shifted, samples(field_of(name + "()", {.seed = Seed(4)}), grid));
    }
}

}  // namespace
}  // namespace drumlin::test
