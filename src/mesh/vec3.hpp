#pragma once

#include <array>
#include <drumlin/color.hpp>

#include "base/vector3.hpp"

namespace drumlin::mesh {

using Vec3 = Vector3<float>;

inline constexpr Vec3 kUp{0, 1, 0};

[[nodiscard]] inline Vec3 vec3_of(const std::array<float, 3>& array) { return {array[0], array[1], array[2]}; }
template <class T>
[[nodiscard]] T mix(T from, T to, float share) {
    return (1 - share) * from + share * to;
}

/// Level and of length 1: this many turns clockwise from east, seen from above.
[[nodiscard]] Vec3 heading(float turns);

/// From 0 to 255, still in sRGB.
[[nodiscard]] inline Vec3 channels_of(Color color) { return {float(color.red), float(color.green), float(color.blue)}; }
/// The nearest colour.
[[nodiscard]] inline Color color_of(Vec3 channels) {
    const auto byte = [](float value) {
        return static_cast<std::uint8_t>(value > 0 ? value < 255 ? value + 0.5F : 255 : 0);
    };
    return {byte(channels.x), byte(channels.y), byte(channels.z)};
}

}  // namespace drumlin::mesh
