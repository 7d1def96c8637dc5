// Gathers what shading needs, a tile at a time. Slopes come from each pixel's neighbours. Whatever looks further
// (hollows, cast shadows, nearness to land) comes from a coarse lattice that is fixed to the whole map, so tiles
// need only a cheap margin and agree where they meet.

#include <algorithm>
#include <array>
#include <cmath>
#include <drumlin/picture.hpp>
#include <vector>

#include "base/float_mode.hpp"
#include "picture/shade.hpp"

namespace drumlin {
namespace {

using namespace picture;

constexpr std::int64_t kTileWidth = 1024;
constexpr std::int64_t kTileHeight = 160;
constexpr std::int64_t kCell = 4;  ///< Pixels from one coarse sample to the next.
constexpr std::array kBlur{1 / 16.F, 2 / 16.F, 3 / 16.F, 4 / 16.F, 3 / 16.F, 2 / 16.F, 1 / 16.F};
constexpr std::int64_t kBlurReach = kBlur.size() / 2;
constexpr std::int64_t kShadowReach = 10;  ///< In cells, towards the north-west.
constexpr float kSunRise = 0.75F;          ///< How far a sunbeam climbs for each pixel along the diagonal.
/// Relative heights and their scales are kept within this, so that no square overflows.
constexpr double kLimit = 1e6;

/// Values over a window of some lattice, addressed by that lattice's columns and rows.
class Plane {
  public:
    explicit Plane(const Window& window) : window_(window), values_(window.width * window.height + kSlack) {}

    [[nodiscard]] const Window& window() const { return window_; }
    [[nodiscard]] float* at(std::int64_t column, std::int64_t row) { return &values_[offset(column, row)]; }
    [[nodiscard]] const float* at(std::int64_t column, std::int64_t row) const { return &values_[offset(column, row)]; }
    [[nodiscard]] std::span<float> values() { return std::span(values_).first(values_.size() - kSlack); }

  private:
    [[nodiscard]] std::size_t offset(std::int64_t column, std::int64_t row) const {
        return (row - window_.row) * window_.width + column - window_.column;
    }

    Window window_;
    std::vector<float> values_;
};

/// `window` with a margin to the north-west and another to the south-east.
Window grown(const Window& window, std::int64_t before, std::int64_t after) {
    return {window.column - before, window.row - before, window.width + before + after, window.height + before + after};
}

/// Calls `make(column, row, out)` for each row of a new plane, with the row's first column and its values.
template <class Make>
Plane make_plane(const Window& window, Make make) {
    Plane plane(window);
    for (std::int64_t row = window.row; row < window.row + window.height; ++row) {
        make(window.column, row, std::span(plane.at(window.column, row), window.width));
    }
    return plane;
}

/// Spreads `inner` over `window`. Slopes carry on for one sample past its edges, and then level out.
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

/// The height of the lowest sunbeam that clears the ground to the north-west.
Plane shadow_heights(const Plane& surface, const Window& window, float rise_per_cell) {
    return make_plane(window, [&](std::int64_t column, std::int64_t row, std::span<float> out) {
        std::ranges::fill(out, -4 * static_cast<float>(kLimit));
        for (std::int64_t cells = 1; cells <= kShadowReach; ++cells) {
            // The beam bends up a little, so that long shadows fade out before the reach cuts them off.
            const float drop = rise_per_cell * static_cast<float>(cells) * (1 + static_cast<float>(cells) / 32);
            const float* in = surface.at(column - cells, row - cells);
            for (std::size_t i = 0; i < out.size(); ++i) out[i] = std::max(out[i], in[i] - drop);
        }
    });
}

/// Interpolates a coarse plane's rows to one value for each pixel.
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

class Painter {
  public:
    Painter(const Field& field, const Grid& map, const MapStyle& style, Simd simd)
        : field_(field), map_(map), simd_(simd) {
        const auto [low, high] = style.heights;
        base_ = std::max(low, style.sea_level.value_or(low));
        const double span = std::max(high - base_, (high - low) / 16);  // Some, even if all is under water.
        per_metre_ = 1 / span;
        const auto limited = [](double value) { return static_cast<float>(std::clamp(value, 1 / kLimit, kLimit)); };
        scale_ = {.sea_level = style.sea_level ? relative(*style.sea_level) : -16 * static_cast<float>(kLimit),
                  .per_depth = limited(span / std::max(base_ - low, span / 16)),
                  .per_rise_x = limited(span * style.exaggeration / map.x.step),
                  .per_rise_z = limited(span * style.exaggeration / map.z.step)};
    }

    /// `stride` is the bytes from one row of `rgb` to the next.
    Result<void> paint(const Window& tile, std::uint8_t* rgb, std::int64_t stride) const {
        const std::int64_t column = tile.column / kCell;
        const std::int64_t row = tile.row / kCell;
        const Window cells{column, row, (tile.column + tile.width - 1) / kCell - column + 2,
                           (tile.row + tile.height - 1) / kCell - row + 2};
        const auto fine = sample(grown(tile, 1, 1), 1);
        if (!fine) return tl::unexpected(fine.error());
        auto coarse = sample(grown(cells, kShadowReach, kBlurReach), kCell);
        if (!coarse) return tl::unexpected(coarse.error());

        for (float& height : coarse->values()) height = std::max(height, scale_.sea_level);
        const Plane mean = widened(blurred(*coarse, cells));
        const Plane shadow = widened(shadow_heights(*coarse, cells, kSunRise * kCell / scale_.per_rise_x));
        for (float& height : coarse->values()) height = height > scale_.sea_level ? 1 : 0;
        const Plane land = widened(blurred(*coarse, cells));

        std::array<std::uint8_t, 3 * (kTileWidth + kSlack)> pixels{};
        for (std::int64_t z = tile.row; z < tile.row + tile.height; ++z, rgb += stride) {
            const auto pair = [&](const Plane& plane) {
                return Row::Pair{plane.at(tile.column, z / kCell), plane.at(tile.column, z / kCell + 1)};
            };
            const Row ground{.width = static_cast<std::size_t>(tile.width),
                             .north = fine->at(tile.column, z - 1),
                             .heights = fine->at(tile.column, z),
                             .south = fine->at(tile.column, z + 1),
                             .mean = pair(mean),
                             .shadow = pair(shadow),
                             .land = pair(land),
                             .blend = static_cast<float>(z % kCell) / kCell};
            shade_row(simd_, scale_, ground, pixels.data());
            std::copy_n(pixels.begin(), 3 * tile.width, rgb);
        }
        return {};
    }

  private:
    [[nodiscard]] float relative(double height) const {
        return static_cast<float>(std::min(std::max((height - base_) * per_metre_, -kLimit), kLimit));
    }

    /// Relative heights over a window of the lattice that has every `spacing`-th sample of the map.
    [[nodiscard]] Result<Plane> sample(const Window& window, std::int64_t spacing) const {
        const auto within = [&](const Axis& axis, std::int64_t begin, std::int64_t length) {
            const std::int64_t first = std::max<std::int64_t>(begin, 0);
            const std::int64_t end = std::min(begin + length, (axis.count - 1) / spacing + 1);
            return Axis{.origin = axis.position(0),
                        .count = end - first,
                        .step = axis.step * static_cast<double>(spacing),
                        .first = first};
        };
        const Grid part{.x = within(map_.x, window.column, window.width),
                        .z = within(map_.z, window.row, window.height)};
        Plane inner({part.x.first, part.z.first, part.x.count, part.z.count});
        return field_.grid(part, inner.values(), Threads{1}).map([&] {
            for (float& height : inner.values()) height = relative(height);
            return extended(inner, window);
        });
    }

    const Field& field_;
    const Grid& map_;
    Simd simd_;
    double base_;
    double per_metre_;
    Scale scale_;
};

}  // namespace

Result<void> paint_map(const Field& field, const Grid& map, const MapStyle& style, const Window& window,
                       std::span<std::uint8_t> rgb) {
    if (auto count = sample_count(map); !count) return tl::unexpected(count.error());
    if (window.column < 0 || window.width < 1 || window.width > map.x.count - window.column ||  //
        window.row < 0 || window.height < 1 || window.height > map.z.count - window.row) {
        return fail("the window to paint does not lie within the map");
    }
    if (std::ssize(rgb) != 3 * window.width * window.height)
        return fail("the picture needs three bytes for each pixel");
    const double span = style.heights.high - style.heights.low;
    if (!std::isnormal(span) || span < 0 || !std::isfinite(style.exaggeration + style.sea_level.value_or(0))) {
        return fail("a map's style needs finite numbers, and heights that run from lower to higher");
    }

    const StandardFloatMode mode;
    const Painter painter(field, map, style, field.simd());
    for (std::int64_t z = 0; z < window.height; z += kTileHeight) {
        for (std::int64_t x = 0; x < window.width; x += kTileWidth) {
            const Window tile{window.column + x, window.row + z, std::min(kTileWidth, window.width - x),
                              std::min(kTileHeight, window.height - z)};
            if (auto done = painter.paint(tile, &rgb[3 * (z * window.width + x)], 3 * window.width); !done) return done;
        }
    }
    return {};
}

}  // namespace drumlin
