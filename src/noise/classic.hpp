#pragma once

// The noises of other programs, reproduced so that their worlds can be. Each kernel reads two
// operands of doubles and writes floats; its constants are the object.

#include <array>
#include <cstdint>
#include <drumlin/grid.hpp>
#include <drumlin/simd.hpp>
#include <vector>

#include "base/operand.hpp"

namespace drumlin::noise {

/// Godot 3.2.3's OpenSimplexNoise.get_noise_2d, bit for bit.
struct GodotNoise {
    static constexpr int kMaxOctaves = 9;

    GodotNoise(std::uint32_t seed, int octave_count, float first_period, float persistence, float period_ratio);

    [[nodiscard]] static Kernel kernel(Simd simd);
    [[nodiscard]] static Range bounds() { return {-1, 1}; }
    /// Whether coordinates up to this size stay finite in every octave.
    [[nodiscard]] bool can_reach(double distance) const;

    struct Octave {
        std::array<std::int64_t, 256> permutation;  // As wide as a gather of doubles needs.
        float amplitude;
    };
    std::vector<Octave> octaves;
    float period;
    float lacunarity;
    float total_amplitude = 0;
};

/// p5.js's noise(), rounded to float.
struct P5Noise {
    P5Noise(std::uint32_t seed, int octaves, double falloff);

    [[nodiscard]] static Kernel kernel(Simd simd);
    [[nodiscard]] Range bounds() const;
    [[nodiscard]] static bool can_reach(double distance) { return distance < 1e280; }

    std::array<double, 4096> table{};
    std::vector<double> amplitudes;
};

}  // namespace drumlin::noise
