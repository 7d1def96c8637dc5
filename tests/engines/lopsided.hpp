#pragma once

#include "cli/harness.hpp"

namespace drumlin::test {

/// Twice as wide as it is deep, and far out. It rises to the east and less to the south, with a peak on its north-west
/// corner and sea along its west. Its names are all that a file's name, a CSV cell or a C# string must not be.
inline const std::string kMarkedSlope = R"toml(
[fields]
u = "x - 1000000000000"
v = "z + 300"
height = "u / 4 + v / 16 - 5 + 50 * smoothstep(4, 2, length(u, v))"
[world]
sea_level = 0
bounds = { origin = [1000000000000, -300], size = [128, 64] }
[[materials]]
name = "grass"
color = "#60a040"
[[materials]]
name = "../../Grass"
color = "#a06040"
weight = "u / 256"
[[materials]]
name = "a\"); System.IO.File.Delete(\"x\"); // \\"
color = "#4060a0"
weight = "v / 128"
[[materials]]
name = "nul"
color = "#ffffff"
weight = "smoothstep(100, 120, u) * 0.7"
[[materials]]
name = "雪"
color = "#ff0000"
weight = "smoothstep(9, 5, length(u, v))"
[[scatter]]
name = "=1+1, marker"
when = "u < 90"
spacing = 20
[[scatter]]
name = "/tmp/oak"
structure = "oak"
when = "u > 40"
[[props]]
name = "hen <b>\"&"
model = "chicken"
at = [1000000000100, -290]
turn = 30
scale = 2
)toml";

inline constexpr double kLopsidedWest = 1e12;
inline constexpr double kLopsidedNorth = -300;

/// From its north-west corner.
[[nodiscard]] Grid lopsided_grid(std::int64_t width, std::int64_t depth, double step = 1);
/// A plane for each material.
[[nodiscard]] std::vector<float> lopsided_weights(const Grid& grid);

/// The numbers in each line of `text`, between commas, spaces or brackets. Other words are left out.
[[nodiscard]] std::vector<std::vector<double>> rows_of(const std::string& text);
/// The little-endian 16-bit numbers in `bytes`.
[[nodiscard]] std::vector<int> words_of(std::string_view bytes);
/// The red channel, by TinyEXR. Expects green and blue to be the same.
[[nodiscard]] std::vector<float> read_exr(const std::string& name, int width);

}  // namespace drumlin::test
