#pragma once

// Images in memory, and the filters that shading applies to them.

#include <cstddef>
#include <cstdint>
#include <drumlin/picture.hpp>
#include <span>
#include <vector>

namespace drumlin::picture {

/// Every array that a kernel uses has room for this many more values past its end, so that it needs no tail loop.
inline constexpr std::size_t kSlack = 16;
/// Pixels from one sample of a coarse plane to the next.
inline constexpr std::int64_t kCell = 4;
inline constexpr std::int64_t kBlurReach = 3;
inline constexpr std::int64_t kShadowReach = 10;  ///< In cells, towards the north-west.

/// Values over a window of some lattice, addressed by that lattice's columns and rows. They start as 0.
template <class T>
class Image {
  public:
    explicit Image(const Window& window) : window_(window), values_(window.width * window.height + kSlack) {}

    [[nodiscard]] const Window& window() const { return window_; }
    [[nodiscard]] T* at(std::int64_t column, std::int64_t row) { return &values_[offset(column, row)]; }
    [[nodiscard]] const T* at(std::int64_t column, std::int64_t row) const { return &values_[offset(column, row)]; }
    [[nodiscard]] std::span<T> values() { return std::span(values_).first(values_.size() - kSlack); }

  private:
    [[nodiscard]] std::size_t offset(std::int64_t column, std::int64_t row) const {
        return (row - window_.row) * window_.width + column - window_.column;
    }

    Window window_;
    std::vector<T> values_;
};

using Plane = Image<float>;

/// `window` with a margin to the north-west and another to the south-east.
[[nodiscard]] Window grown(const Window& window, std::int64_t before, std::int64_t after);

/// Spreads `inner` over `window`. Slopes carry on for one sample past its edges, and then level out.
[[nodiscard]] Plane extended(const Plane& inner, const Window& window);
[[nodiscard]] Plane blurred(const Plane& plane, const Window& window);
/// The rise from one sample to the next, in the direction given.
[[nodiscard]] Plane rises(const Plane& plane, const Window& window, std::int64_t east, std::int64_t south);
/// The height of the lowest sunbeam that clears the ground to the north-west.
[[nodiscard]] Plane shadow_heights(const Plane& surface, const Window& window, float rise_per_cell);
/// Interpolates a coarse plane's rows to one value for each pixel.
[[nodiscard]] Plane widened(const Plane& coarse);
/// Takes the steps off the edges between colours. Past the image's sides, its last pixels carry on.
[[nodiscard]] Image<Color> softened(const Image<Color>& image);

}  // namespace drumlin::picture
