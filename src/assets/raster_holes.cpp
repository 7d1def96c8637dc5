// Pull and push: a half-size copy has smaller holes, and its filled values seed those of the whole.

#include <algorithm>
#include <cmath>

#include "assets/raster.hpp"

namespace drumlin::assets {
namespace {

constexpr int kSmoothings = 4;

std::vector<float> halved(std::span<const float> values, std::int64_t width, std::int64_t height) {
    std::vector<float> half;
    half.reserve((width + 1) / 2 * ((height + 1) / 2));
    for (std::int64_t row = 0; row < height; row += 2) {
        for (std::int64_t column = 0; column < width; column += 2) {
            float sum = 0;
            float count = 0;
            for (int i = 0; i < 4; ++i) {
                const float value =
                    values[std::min(row + i / 2, height - 1) * width + std::min(column + i % 2, width - 1)];
                sum += std::isnan(value) ? 0 : value;
                count += std::isnan(value) ? 0 : 1;
            }
            half.push_back(count > 0 ? sum / count : NAN);
        }
    }
    return half;
}

}  // namespace

void fill_holes(std::span<float> values, std::int64_t width, std::int64_t height) {
    std::vector<bool> was_hole(values.size());
    std::transform(values.begin(), values.end(), was_hole.begin(), [](float value) { return std::isnan(value); });
    if (std::find(was_hole.begin(), was_hole.end(), true) == was_hole.end()) return;
    const auto for_each_hole = [&](const auto& value_at) {
        for (std::int64_t row = 0; row < height; ++row) {
            for (std::int64_t column = 0; column < width; ++column) {
                if (was_hole[row * width + column]) values[row * width + column] = value_at(row, column);
            }
        }
    };
    const std::int64_t half_width = (width + 1) / 2;
    std::vector<float> half = halved(values, width, height);
    fill_holes(half, half_width, (height + 1) / 2);
    for_each_hole([&](std::int64_t row, std::int64_t column) { return half[row / 2 * half_width + column / 2]; });

    const auto at = [&](std::int64_t row, std::int64_t column) {
        return values[std::clamp<std::int64_t>(row, 0, height - 1) * width +
                      std::clamp<std::int64_t>(column, 0, width - 1)];
    };
    for (int pass = 0; pass < kSmoothings; ++pass) {
        for_each_hole([&](std::int64_t row, std::int64_t column) {
            return ((at(row - 1, column) + at(row + 1, column)) + (at(row, column - 1) + at(row, column + 1))) / 4;
        });
    }
}

}  // namespace drumlin::assets
