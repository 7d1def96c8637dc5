#pragma once

#include <drumlin/raster.hpp>
#include <drumlin/simd.hpp>
#include <memory>
#include <vector>

#include "field/sampler.hpp"

namespace drumlin::field {

/// A raster with the range of each square of it, at every size.
class Pyramid {
  public:
    explicit Pyramid(std::shared_ptr<const Raster> raster);

    [[nodiscard]] const Raster& raster() const { return *raster_; }
    [[nodiscard]] Range whole() const;
    /// Holds the samples from the first column and row to the last, which are all within the raster.
    [[nodiscard]] Range over(std::array<std::int64_t, 2> first, std::array<std::int64_t, 2> last) const;

  private:
    struct Level {
        std::int64_t width;
        std::vector<std::array<float, 2>> ranges;
    };

    std::shared_ptr<const Raster> raster_;
    std::vector<Level> levels_;  ///< Finest first. The last is one square.
};

enum class ImageEdge : std::uint8_t { clamp, repeat, mirror };

/// Interpolates between samples, and never leaves their range. Operands are a column and a row, as doubles.
[[nodiscard]] std::unique_ptr<Sampler> make_image(std::shared_ptr<const Pyramid> pyramid, ImageEdge edge, bool cubic,
                                                  Simd simd);

}  // namespace drumlin::field
