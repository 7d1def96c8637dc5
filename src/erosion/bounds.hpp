#pragma once

// These follow the steps of shade.cpp, and must change with it.

#include "erosion/shade.hpp"
#include "erosion/terrain.hpp"

namespace drumlin::erosion {

/// What an output other than the height is where no river or lake is near.
[[nodiscard]] float far_from_rivers(const Model& model, Output output);

/// Solves nothing, and is wide.
[[nodiscard]] field::Interval bound_everywhere(const Model& model, const Source& base, Output output);

/// Bounds an output over a zone, from the patches under it.
class Bounds {
  public:
    Bounds(const Terrain& terrain, Output output, const Zone& zone, float detail)
        : terrain_(terrain), model_(terrain.model()), output_(output), zone_(zone), detail_(detail) {}

    void add(const TileKey& patch);
    [[nodiscard]] field::Interval result(const Source& base) const;

    /// Some numbers' least and greatest.
    struct Spread {
        double low = kFar;
        double high = -kFar;

        void add(double value) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
        [[nodiscard]] bool empty() const { return low > high; }
    };

  private:
    void add(const Patch& patch, const Rect& box);

    const Terrain& terrain_;
    const Model& model_;
    Output output_;
    Zone zone_;
    float detail_;
    Spread raster_;   ///< The lowering, or the raster of a riverside output.
    Spread water_;    ///< Surfaces.
    Spread shaping_;  ///< The lowest that the ground is cut to, and the highest that it is raised to.
    double deepest_ = 0;
};

}  // namespace drumlin::erosion
