#pragma once

#include <array>
#include <cstdint>
#include <drumlin/grid.hpp>

namespace drumlin::exporting {

enum class Engine : std::uint8_t { unity, unreal, godot };

using Triple = std::array<double, 3>;

/// A vector of ours in the engine's axes and units. Nothing is mirrored: where the engine is left-handed, one axis is
/// turned round (Unity's z is north) or two change places (Unreal's y is south and its z up, in centimetres).
[[nodiscard]] inline Triple in_engine(Engine engine, double x, double y, double z) {
    if (engine == Engine::unity) return {x, y, 0 - z};
    return engine == Engine::unreal ? Triple{100 * x, 100 * z, 100 * y} : Triple{x, y, z};
}

/// An export lies about the engine's origin, since engines work in floats. Heights stay as they are.
struct EngineFrame {
    Engine engine;
    double x = 0;  ///< The place in the world that is at that origin.
    double z = 0;

    [[nodiscard]] Triple place(const Position& at) const { return in_engine(engine, at.x - x, at.y, at.z - z); }
    /// Degrees about the engine's upward axis, from degrees clockwise.
    [[nodiscard]] double turn(double clockwise) const { return engine == Engine::godot ? 0 - clockwise : clockwise; }
};

/// From the first sample to the last.
[[nodiscard]] inline Box extent_of(const Grid& grid) {
    return {.x = {grid.x.position(0), grid.x.position(grid.x.count - 1)},
            .z = {grid.z.position(0), grid.z.position(grid.z.count - 1)}};
}

/// For a grid with a middle sample, or a middle cell.
[[nodiscard]] inline EngineFrame centred_frame(Engine engine, const Grid& grid) {
    const Box box = extent_of(grid);
    return {engine, (box.x.low + box.x.high) / 2, (box.z.low + box.z.high) / 2};
}

}  // namespace drumlin::exporting
