#include "picture/plane.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace drumlin::picture {
namespace {

constexpr std::array<float, 2 * kBlurReach + 1> kBlur{1 / 16.F, 2 / 16.F, 3 / 16.F, 4 / 16.F,
                                                      3 / 16.F, 2 / 16.F, 1 / 16.F};

/// Calls `make(column, row, out)` for each row of a new plane, with the row's first column and its values.
template <class Make>
Plane make_plane(const Window& window, Make make) {
    Plane plane(window);
    for (std::int64_t row = window.row; row < window.row + window.height; ++row) {
        make(window.column, row, std::span(plane.at(window.column, row), window.width));
    }
    return plane;
}

}  // namespace

Window grown(const Window& window, std::int64_t before, std::int64_t after) {
    return {window.column - before, window.row - before, window.width + before + after, window.height + before + after};
}

Plane extended(const Plane& inner, const Window& window) {
    const Window& known = inner.window();
    const std::int64_t last_row = known.row + known.height - 1;
    return make_plane(window, [&](std::int64_t column, std::int64_t row, std::span<float> out) {
        const std::span middle = out.subspan(known.column - column, known.width);
        const std::int64_t edge = std::clamp(row, known.row, last_row);
        std::copy_n(inner.at(known.column, edge), known.width, middle.begin());
        if (row != edge) {
            const float* next =
                inner.at(known.column, std::clamp(row < edge ? edge + 1 : edge - 1, known.row, last_row));
            for (std::size_t i = 0; i < middle.size(); ++i) middle[i] += middle[i] - next[i];
        }
        const std::size_t inward = middle.size() > 1 ? 1 : 0;
        std::fill(out.begin(), middle.begin(), 2 * middle.front() - middle[inward]);
        std::fill(middle.end(), out.end(), 2 * middle.back() - middle[middle.size() - 1 - inward]);
    });
}

Plane blurred(const Plane& plane, const Window& window) {
    const auto along = [](const Plane& from, std::int64_t east, std::int64_t south) {
        return [&from, east, south](std::int64_t column, std::int64_t row, std::span<float> out) {
            for (std::int64_t tap = -kBlurReach; tap <= kBlurReach; ++tap) {
                const float* in = from.at(column + tap * east, row + tap * south);
                for (std::size_t i = 0; i < out.size(); ++i) out[i] += in[i] * kBlur[tap + kBlurReach];
            }
        };
    };
    const Window wider{window.column - kBlurReach, window.row, window.width + 2 * kBlurReach, window.height};
    return make_plane(window, along(make_plane(wider, along(plane, 0, 1)), 1, 0));
}

Plane rises(const Plane& plane, const Window& window, std::int64_t east, std::int64_t south) {
    return make_plane(window, [&](std::int64_t column, std::int64_t row, std::span<float> out) {
        const float* before = plane.at(column - east, row - south);
        const float* after = plane.at(column + east, row + south);
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = (after[i] - before[i]) / 2;
    });
}

Plane shadow_heights(const Plane& surface, const Window& window, float rise_per_cell) {
    return make_plane(window, [&](std::int64_t column, std::int64_t row, std::span<float> out) {
        std::ranges::fill(out, std::numeric_limits<float>::lowest());
        for (std::int64_t cells = 1; cells <= kShadowReach; ++cells) {
            // The beam bends up a little, so that long shadows fade out before the reach cuts them off.
            const float drop = rise_per_cell * static_cast<float>(cells) * (1 + static_cast<float>(cells) / 32);
            const float* in = surface.at(column - cells, row - cells);
            for (std::size_t i = 0; i < out.size(); ++i) out[i] = std::max(out[i], in[i] - drop);
        }
    });
}

Plane widened(const Plane& coarse) {
    const Window& cells = coarse.window();
    const Window window{cells.column * kCell, cells.row, (cells.width - 1) * kCell, cells.height};
    return make_plane(window, [&](std::int64_t, std::int64_t row, std::span<float> out) {
        const float* in = coarse.at(cells.column, row);
        for (std::int64_t cell = 0; cell + 1 < cells.width; ++cell) {
            const float from = in[cell];
            const float rise = (in[cell + 1] - from) / kCell;
            for (int i = 0; i < kCell; ++i) out[cell * kCell + i] = from + rise * static_cast<float>(i);
        }
    });
}

Image<Color> softened(const Image<Color>& image) {
    const Window& window = image.window();
    const auto bytes = static_cast<std::size_t>(3 * window.width);
    const auto row_at = [&](std::int64_t row) {
        return reinterpret_cast<const std::uint8_t*>(
            image.at(window.column, std::clamp(row, window.row, window.row + window.height - 1)));
    };
    Image<Color> soft(window);
    std::vector<std::uint16_t> sums(bytes + 6);
    for (std::int64_t row = window.row; row < window.row + window.height; ++row) {
        const std::uint8_t* north = row_at(row - 1);
        const std::uint8_t* here = row_at(row);
        const std::uint8_t* south = row_at(row + 1);
        std::uint16_t* sum = sums.data();
        // The weights are 3, 10 and 3 each way, so the total just fits 16 bits.
        for (std::size_t i = 0; i < bytes; ++i) sum[i + 3] = 3 * (north[i] + south[i]) + 10 * here[i];
        std::copy_n(sum + 3, 3, sum);
        std::copy_n(sum + bytes, 3, sum + bytes + 3);
        auto* out = reinterpret_cast<std::uint8_t*>(soft.at(window.column, row));
        for (std::size_t i = 0; i < bytes; ++i)
            out[i] = static_cast<std::uint16_t>(3 * (sum[i] + sum[i + 6]) + 10 * sum[i + 3] + 128) >> 8U;
    }
    return soft;
}

}  // namespace drumlin::picture
