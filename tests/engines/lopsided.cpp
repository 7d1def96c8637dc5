#include "engines/lopsided.hpp"

#include <tinyexr.h>

#include <algorithm>
#include <cstring>
#include <sstream>

namespace drumlin::test {

Grid lopsided_grid(std::int64_t width, std::int64_t depth, double step) {
    return {{kLopsidedWest, width, step}, {kLopsidedNorth, depth, step}};
}

std::vector<float> lopsided_weights(const Grid& grid) {
    const World world = world_of(kMarkedSlope);
    std::vector<float> weights(grid.x.count * grid.z.count * world.materials().size());
    EXPECT_TRUE(world.surface(grid, {.weights = weights}));
    return weights;
}

std::vector<std::vector<double>> rows_of(const std::string& text) {
    std::vector<std::vector<double>> rows;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::ranges::replace_if(
            line, [](char mark) { return std::strchr(",[]()", mark) != nullptr; }, ' ');
        std::vector<double> row;
        std::istringstream words(line);
        for (std::string word; words >> word;) {
            if (const auto number = parse_number(word)) row.push_back(*number);
        }
        if (!row.empty()) rows.push_back(row);
    }
    return rows;
}

std::vector<int> words_of(std::string_view bytes) {
    std::vector<int> words;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2)
        words.push_back(static_cast<std::uint8_t>(bytes[i]) | static_cast<std::uint8_t>(bytes[i + 1]) << 8);
    return words;
}

std::vector<float> read_exr(const std::string& name, int width) {
    float* rgba = nullptr;
    int across = 0;
    int down = 0;
    const char* error = "";
    if (LoadEXR(&rgba, &across, &down, name.c_str(), &error) != TINYEXR_SUCCESS) throw std::runtime_error(error);
    const std::unique_ptr<float, decltype(&std::free)> owned(rgba, std::free);
    EXPECT_EQ(across, width);
    std::vector<float> red;
    bool is_grey = true;
    for (const float* pixel = rgba; std::ssize(red) < std::int64_t{across} * down; pixel += 4) {
        red.push_back(pixel[0]);
        is_grey &= pixel[0] == pixel[1] && pixel[0] == pixel[2];
    }
    EXPECT_TRUE(is_grey);
    return red;
}

}  // namespace drumlin::test
