#pragma once

// Vectors whose arithmetic gives the same bits everywhere.

#include <array>
#include <cmath>
#include <drumlin/color.hpp>

namespace drumlin::mesh {

struct Vec3 {
    float x = 0;
    float y = 0;
    float z = 0;

    [[nodiscard]] std::array<float, 3> array() const { return {x, y, z}; }

    friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    friend constexpr Vec3 operator*(float scale, Vec3 a) { return {scale * a.x, scale * a.y, scale * a.z}; }
    friend constexpr Vec3 operator/(Vec3 a, Vec3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
    friend constexpr Vec3 operator/(Vec3 a, float scale) { return {a.x / scale, a.y / scale, a.z / scale}; }
};

inline constexpr Vec3 kUp{0, 1, 0};

[[nodiscard]] inline Vec3 vec3_of(const std::array<float, 3>& array) { return {array[0], array[1], array[2]}; }
[[nodiscard]] inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
[[nodiscard]] inline Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// Up, for a vector too short or too long to measure.
[[nodiscard]] inline Vec3 normalized(Vec3 a) {
    const float square = dot(a, a);
    return std::isnormal(square) ? a / std::sqrt(square) : kUp;
}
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
