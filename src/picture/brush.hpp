#pragma once

// The layer of a map that holds what stands on the ground, and the two ways of painting on it.

#include <array>
#include <cstdint>
#include <drumlin/simd.hpp>
#include <span>

#include "picture/plane.hpp"

namespace drumlin::picture {

/// Starts clear.
class Overlay {
  public:
    /// The colour is from 0 to 255, and already multiplied by the cover.
    enum Channel : std::uint8_t { kRed, kGreen, kBlue, kCover, kShadow, kChannels };

    explicit Overlay(const Window& window) : window_(window), values_(stride() * kChannels * window.height) {}

    [[nodiscard]] const Window& window() const { return window_; }
    /// From a pixel's value in one channel to that in the next.
    [[nodiscard]] std::size_t stride() const { return window_.width + kSlack; }
    [[nodiscard]] float* at(std::int64_t column, std::int64_t row) { return &values_[offset(column, row)]; }
    [[nodiscard]] const float* at(std::int64_t column, std::int64_t row) const { return &values_[offset(column, row)]; }

  private:
    [[nodiscard]] std::size_t offset(std::int64_t column, std::int64_t row) const {
        return (row - window_.row) * stride() * kChannels + column - window_.column;
    }

    Window window_;
    std::vector<float> values_;
};

using Paint = std::array<float, 3>;

/// A rounded bar with smooth edges, lit as a solid. With both ends alike, it is a ball.
struct Stroke {
    /// In pixels, from the pixel that the stroke is drawn at.
    struct End {
        float east = 0;
        float south = 0;
        float radius = 0;
    };

    End from;
    End to;
    Paint paint = {};
    bool is_shadow = false;
};

/// Draws each over those before it, as far as they lie in the overlay's window.
void draw_strokes(Simd simd, std::span<const Stroke> strokes, std::int64_t column, std::int64_t row, Overlay& overlay);

/// What many crowns, each smaller than a pixel, add up to.
struct Tint {
    Paint paint = {};
    float crown_area = 0;  ///< Of one, in square metres.
    float pixel_area = 0;
    /// Numbers the first pixel in the whole world, so that the grain stays with the ground.
    std::uint32_t column = 0;
    std::uint32_t row = 0;
    std::uint32_t salt = 0;
};

/// `density` has the crowns on a square metre, for each pixel of the overlay, in rows that are `stride` apart.
void draw_tint(Simd simd, const Tint& tint, const float* density, std::int64_t stride, Overlay& overlay);

}  // namespace drumlin::picture
