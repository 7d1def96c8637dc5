#pragma once

#include <functional>
#include <optional>

#include "outdoors/geometry.hpp"

namespace drumlin::viewer::mesh {

/// What the camera must know of the world.
struct Surroundings {
    /// The height of the ground or water under a place, if it is known.
    std::function<std::optional<double>(const glm::dvec3&)> height_under;
    /// False while that ground is only a rough guess.
    bool settled = true;
    std::optional<Area> bounds = {};
    std::optional<double> flight_speed = {};
};

/// Moves freely, or flies by itself. It goes by time and not by frames, and never enters the ground.
class Camera {
  public:
    void set_pose(const Pose& pose);
    void set_look(const Look& look);
    void set_flying(bool flying) { flying_ = flying; }
    void update(const Frame& frame, const Surroundings& around);
    /// The last step of `update`.
    void keep_above_ground(const Surroundings& around);

    [[nodiscard]] Pose pose() const { return {{pose_.eye.x, pose_.eye.y + lift_, pose_.eye.z}, pose_.look}; }
    /// Above the ground or water.
    [[nodiscard]] double altitude() const { return altitude_; }
    [[nodiscard]] bool is_moving() const { return flying_ || steered_; }

    [[nodiscard]] static std::vector<Row> help();

  private:
    void steer(const Frame& frame);
    void fly(double seconds, const Surroundings& around);

    Pose pose_;
    double lift_ = 0;  ///< Out of ground that may yet turn out lower.
    double altitude_ = 0;
    double pace_ = 1;
    bool flying_ = false;
    bool steered_ = false;
    std::optional<double> cruise_;  ///< The flight's height above the highest ground ahead.
    double climb_ = 0;              ///< In metres a second.
};

}  // namespace drumlin::viewer::mesh
