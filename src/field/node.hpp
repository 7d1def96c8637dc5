#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "base/operand.hpp"

namespace drumlin::field {

class Sampler;

/// Booleans are floats that hold 0 or 1.
enum class Type : std::uint8_t { f32, f64 };

[[nodiscard]] constexpr std::size_t size_of(Type type) { return type == Type::f32 ? sizeof(float) : sizeof(double); }

/// No operation tells -0 from 0, so the compiler is free to confuse them.
enum class Op : std::uint8_t {
    constant,
    input,    ///< A coordinate, or a value that an earlier stage computed.
    sampler,  ///< Noise and the like: see `Sampler`.
    widen,
    narrow,
    negate,
    abs,
    floor,
    round,
    sqrt,
    exp,
    log,
    sin,
    cos,
    ease,  ///< Smoothstep's cubic, of a value clamped to 0..1.
    add,
    subtract,
    multiply,
    divide,
    min,
    max,
    mod,
    pow,
    atan2,
    less,
    less_equal,
    equal,
    not_equal,
    mix,
    select,
};

[[nodiscard]] constexpr bool is_comparison(Op op) { return op >= Op::less && op <= Op::not_equal; }

/// Axes in storage order. They are also the first three inputs of every tape.
enum AxisIndex : std::uint8_t { kX, kZ, kY, kAxisCount };

/// The axes along which a value can change, one bit each. It is computed and stored only along those.
using Axes = std::uint8_t;

[[nodiscard]] constexpr Axes bit_of(std::size_t axis) { return static_cast<Axes>(1U << axis); }

inline constexpr Axes kFlatAxes = bit_of(kX) | bit_of(kZ);

using NodeId = std::uint32_t;

/// One operation. Its arguments are earlier nodes of the same graph or tape.
struct Node {
    Op op = Op::constant;
    Type type = Type::f64;
    /// Made of constants and conditions alone, so it takes the type of what it meets.
    bool adapts = false;
    bool truth = false;  ///< Always 0 or 1.
    Axes axes = 0;
    std::uint8_t arity = 0;
    std::array<NodeId, 3> args{};
    double value = 0;  ///< A constant's value, or an input's number.
    const Sampler* sampler = nullptr;
    Kernel kernel = nullptr;

    [[nodiscard]] std::span<const NodeId> arguments() const { return {args.data(), arity}; }
    [[nodiscard]] std::span<NodeId> arguments() { return {args.data(), arity}; }
    [[nodiscard]] std::size_t input() const { return static_cast<std::size_t>(value); }
};

/// One value in the form that an `Operand` needs.
struct alignas(64) Splat {
    void fill(Type type, double value) {
        if (type == Type::f32) {
            std::uninitialized_fill_n(reinterpret_cast<float*>(bytes.data()), kMaxLanes, static_cast<float>(value));
        } else {
            std::uninitialized_fill_n(reinterpret_cast<double*>(bytes.data()), kMaxLanes, value);
        }
    }

    std::array<std::byte, kMaxLanes * sizeof(double)> bytes;
};

[[nodiscard]] inline double read_value(Type type, const void* data, std::size_t index = 0) {
    return type == Type::f32 ? static_cast<const float*>(data)[index] : static_cast<const double*>(data)[index];
}

}  // namespace drumlin::field
