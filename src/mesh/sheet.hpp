#pragma once

#include <algorithm>
#include <drumlin/height_mesh.hpp>
#include <vector>

namespace drumlin::mesh {

/// The lines of vertices along one axis of a sheet. Sample 0 and the last are in the ring around them.
struct Ruler {
    std::vector<double> positions;
    std::vector<float> per_distance;
    /// The bounds put every sample up to `first` in one place, and likewise every one from `last`.
    int first = 0;
    int last = 0;

    void lay(const Axis& axis, Range limits);
    [[nodiscard]] int sample_of(int line) const { return std::clamp(line + 1, first, last); }
};

/// The ground and water of one square, as one level sees it. A value depends only on its place and that level.
class Sheet {
  public:
    /// `vertices` is square. Throws a `Failure`.
    void fill(const World& world, const Grid& vertices, const Box& limits, Detail detail, Simd simd);

    [[nodiscard]] const Ruler& x() const { return x_; }
    [[nodiscard]] const Ruler& z() const { return z_; }
    [[nodiscard]] int side() const { return side_; }

    [[nodiscard]] GroundPoint ground(int sample) const {
        const std::uint32_t normal = normal_[sample];
        return {height_[sample], static_cast<std::int16_t>(normal), static_cast<std::int16_t>(normal >> 16U),
                color_[sample]};
    }
    [[nodiscard]] float water(int sample) const { return water_[sample]; }

  private:
    int side_ = 0;
    Ruler x_;
    Ruler z_;
    std::vector<float> height_;
    std::vector<float> water_level_;
    std::vector<Color> color_;
    std::vector<std::uint32_t> normal_;
    std::vector<float> water_;
};

}  // namespace drumlin::mesh
