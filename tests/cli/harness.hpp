#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <drumlin/world.hpp>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/scratch_folder.hpp"

namespace drumlin::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A recipe with only a height.
[[nodiscard]] std::string with_height(std::string_view expression);
/// Heights that tell where they were sampled.
inline const std::string kRamp = with_height("x + 100 * z");
inline const std::string kHills = with_height("80 * perlin(period = 150, octaves = 5)") + "[world]\nsea_level = 0\n";

/// Hills with a sea, three biomes, two kinds of tree and grass.
inline const std::string kWoods = kHills + R"(
[[biomes]]
name = "shore"
when = "height < 3"
color = "#e0d0a0"
layers = [{ block = "sand", depth = 3 }]
[[biomes]]
name = "wood"
when = "perlin(period = 200) > 0"
color = "#508040"
[[biomes]]
name = "meadow"
color = "#90b060"
[[scatter]]
name = "oak"
when = "biome == 'wood'"
structure = "oak"
size = [0.6, 2.5]
[[scatter]]
name = "fir"
density = 0.2
structure = "conifer"
[[scatter]]
name = "grass"
block = "tall_grass"
spacing = 4
)";

/// The formats that write a field.
inline constexpr std::array<std::string_view, 8> kFieldFormats{"png", "map", "r16", "tiff", "exr", "f32", "npy", "csv"};

[[nodiscard]] World world_of(const std::string& recipe);
/// What the engine gives for a whole grid in one call.
[[nodiscard]] std::vector<float> samples_of(const std::string& recipe, const Grid& grid);
[[nodiscard]] std::vector<float> floats_of(std::string_view bytes);

struct Outcome {
    int status = 0;  ///< 128 plus the number of the signal, if one ended it.
    std::string out;
    std::string err;
};

struct Png {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    int bit_depth = 0;
    int channels = 0;
    std::vector<std::uint8_t> bytes;

    [[nodiscard]] int grey(std::size_t index) const { return bytes.at(2 * index) << 8 | bytes.at(2 * index + 1); }
};

/// Runs each test in an empty folder of its own.
class InFolder : public ::testing::Test {
  protected:
    InFolder();
    ~InFolder() override;

    /// Runs a line of /bin/sh, in which `drumlin` is the program under test.
    [[nodiscard]] Outcome shell(const std::string& line) const;
    /// Expects success, and returns standard output.
    std::string succeed(const std::string& line) const;
    /// Expects that exit status, a message that holds `message`, and no change to the folder.
    void expect_refusal(const std::string& line, int status, const std::string& message) const;

    static void write(const std::string& name, std::string_view bytes);
    [[nodiscard]] static std::string read(const std::filesystem::path& path);
    /// By libpng, which checks every checksum.
    [[nodiscard]] static Png read_png(const std::string& name);
    /// A value of a JSON file, found by a pointer such as "/range/0", as compact JSON.
    [[nodiscard]] static std::string read_json(const std::string& name, const std::string& pointer);
    /// Every name in the folder, with the contents of each plain file.
    [[nodiscard]] static std::map<std::string, std::string> snapshot();

  private:
    std::filesystem::path before_ = std::filesystem::current_path();
    ScratchFolder root_;
};

}  // namespace drumlin::test
