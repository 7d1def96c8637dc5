#include "map/camera.hpp"

#include <algorithm>
#include <cmath>

namespace drumlin::viewer {
namespace {

constexpr double kNotchesToDouble = 3;
constexpr double kKeyPixelsPerSecond = 700;
constexpr double kZoomSeconds = 0.05;  ///< For all but 1/e of a zoom.

double within_world(double position) { return std::clamp(position, -kWorldLimit, kWorldLimit); }

/// Undoes the rounding of steps that add up to a power of two, where pages match pixels and are sharpest.
double tidy_scale(double metres_per_pixel) {
    const double power = std::exp2(std::round(std::log2(metres_per_pixel)));
    return std::clamp(std::abs(metres_per_pixel / power - 1) < 1e-9 ? power : metres_per_pixel,
                      MapCamera::kMetresPerPixel.low, MapCamera::kMetresPerPixel.high);
}

int direction(const Keys& keys, Key less, Key more, Key other_less, Key other_more) {
    return std::clamp(keys.axis(less, more) + keys.axis(other_less, other_more), -1, 1);
}

}  // namespace

void MapCamera::resize(int width, int height) {
    view_.width = width;
    view_.height = height;
}

void MapCamera::go_to(double x, double z, double metres_per_pixel) {
    view_.x = within_world(x);
    view_.z = within_world(z);
    view_.metres_per_pixel = target_ = tidy_scale(metres_per_pixel);
}

void MapCamera::update(const Frame& frame) {
    const Input& input = frame.input;
    pan(-input.drag.x, -input.drag.y);

    const Keys& keys = input.held.any() ? input.held : input.pressed;
    const int right = direction(keys, Key::a, Key::d, Key::left, Key::right);
    const int down = direction(keys, Key::w, Key::s, Key::up, Key::down);
    const double stride = kKeyPixelsPerSecond * frame.density * frame.seconds * (keys[Key::shift] ? 3 : 1);
    pan(right * stride, down * stride);
    panning_ = right != 0 || down != 0;

    const double notches = input.scroll + kNotchesToDouble * input.pressed.axis(Key::minus, Key::plus);
    if (notches != 0) {
        target_ = tidy_scale(target_ * std::exp2(-std::clamp(notches, -100.0, 100.0) / kNotchesToDouble));
        const Pixel middle{view_.width / 2.0, view_.height / 2.0};
        pivot_ = input.scroll != 0 ? input.pointer.value_or(middle) : middle;
        pivot_ground_ = view_.ground_at(pivot_);
    }
    if (view_.metres_per_pixel != target_) zoom(frame.seconds);
}

void MapCamera::pan(double right, double down) {
    view_.x = within_world(view_.x + right * view_.metres_per_pixel);
    view_.z = within_world(view_.z + down * view_.metres_per_pixel);
    pivot_ = {pivot_.x - right, pivot_.y - down};
}

void MapCamera::zoom(double seconds) {
    const double left = std::log2(view_.metres_per_pixel / target_) * std::exp(-seconds / kZoomSeconds);
    view_.metres_per_pixel = std::abs(left) < 0.005 ? target_ : target_ * std::exp2(left);
    view_.x = within_world(pivot_ground_.x - (pivot_.x - view_.width / 2.0) * view_.metres_per_pixel);
    view_.z = within_world(pivot_ground_.z - (pivot_.y - view_.height / 2.0) * view_.metres_per_pixel);
}

}  // namespace drumlin::viewer
