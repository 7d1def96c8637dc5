#pragma once

#include <drumlin/grid.hpp>

#include "scene/scene.hpp"

namespace drumlin::viewer {

/// Ties a north-up picture to the ground.
struct MapView {
    double x = 0;  ///< At the middle of the picture.
    double z = 0;
    double metres_per_pixel = 1;
    int width = 1;
    int height = 1;

    [[nodiscard]] Position ground_at(Pixel pixel) const {
        return {.x = x + (pixel.x - width / 2.0) * metres_per_pixel,
                .z = z + (pixel.y - height / 2.0) * metres_per_pixel};
    }
    [[nodiscard]] Pixel pixel_at(double ground_x, double ground_z) const {
        return {(ground_x - x) / metres_per_pixel + width / 2.0, (ground_z - z) / metres_per_pixel + height / 2.0};
    }
    [[nodiscard]] Area area() const {
        const Position corner = ground_at({});
        return {corner.x, corner.z, width * metres_per_pixel, height * metres_per_pixel};
    }
};

/// Pans and zooms a map.
class MapCamera {
  public:
    static constexpr Range kMetresPerPixel = {1.0 / 256, 1 << 24};

    [[nodiscard]] const MapView& view() const { return view_; }
    [[nodiscard]] bool moving() const { return panning_ || view_.metres_per_pixel != target_; }

    void resize(int width, int height);
    void go_to(double x, double z, double metres_per_pixel);
    /// The ground under the pointer stays there, through a drag and through a zoom.
    void update(const Frame& frame);

  private:
    void pan(double right, double down);
    void zoom(double seconds);

    MapView view_;
    double target_ = 1;
    // A zoom is worked out from where it began, so that far from the origin no rounding adds up.
    Pixel pivot_;
    Position pivot_ground_;
    bool panning_ = false;
};

}  // namespace drumlin::viewer
