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

}  // namespace drumlin::picture
