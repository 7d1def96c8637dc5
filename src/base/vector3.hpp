#pragma once

// Vectors whose arithmetic gives the same bits everywhere.

#include <array>
#include <cmath>

namespace drumlin {

template <class T>
struct Vector3 {
    T x = 0;
    T y = 0;
    T z = 0;

    [[nodiscard]] std::array<float, 3> array() const { return {float(x), float(y), float(z)}; }

    friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vector3 operator*(Vector3 a, Vector3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    friend constexpr Vector3 operator*(T scale, Vector3 a) { return {scale * a.x, scale * a.y, scale * a.z}; }
    friend constexpr Vector3 operator/(Vector3 a, Vector3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
    friend constexpr Vector3 operator/(Vector3 a, T scale) { return {a.x / scale, a.y / scale, a.z / scale}; }
};

template <class T>
[[nodiscard]] constexpr T dot(Vector3<T> a, Vector3<T> b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
[[nodiscard]] constexpr Vector3<T> cross(Vector3<T> a, Vector3<T> b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Up, for a vector too short or too long to measure.
template <class T>
[[nodiscard]] Vector3<T> normalized(Vector3<T> a) {
    const T square = dot(a, a);
    return std::isnormal(square) ? a / std::sqrt(square) : Vector3<T>{0, 1, 0};
}

}  // namespace drumlin
