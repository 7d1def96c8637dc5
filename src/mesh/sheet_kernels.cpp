#include "mesh/sheet_kernels.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/sheet_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/dispatch.hpp"
#include "base/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::mesh::HWY_NAMESPACE {
using namespace simd::HWY_NAMESPACE;

HWY_INLINE Words normal_at(const float* height, std::size_t side, Floats per_x, Floats per_z) {
    const Floats steepest = splat(1e9F);  // Keeps the squares finite.
    const auto fall = [&](std::size_t step, Floats per) DRUMLIN_LAMBDA {
        return hn::Max(hn::Min((load(height - step) - load(height + step)) * per, steepest), hn::Neg(steepest));
    };
    const Floats x = fall(1, per_x);
    const Floats z = fall(side, per_z);
    const Floats scale = splat(32767.0F) / hn::Sqrt(x * x + z * z + splat(1.0F));
    return (to_words(x * scale) & splat(0xFFFFU)) | hn::ShiftLeft<16>(to_words(z * scale));
}

// The level under a dry place may belong to other water, such as the sea beneath a mountain stream. So a bank takes
// the level of the water beside it: the lowest, or water would climb a cliff. Inland the surface stays just under the
// ground, which lets a stream that a coarser level lacks sink gently out of sight.
HWY_INLINE Floats water_at(const float* height, const float* level, std::size_t side, Floats sink) {
    const Floats none = splat(std::numeric_limits<float>::infinity());
    Floats beside = none;
    unroll<9>([&](auto i) DRUMLIN_LAMBDA {
        const std::size_t offset = i / 3 * side + i % 3;
        const Floats there = load(level - side - 1 + offset);
        beside = hn::Min(beside, hn::IfThenElse(there > load(height - side - 1 + offset), there, none));
    });
    const Floats ground = load(height);
    const Floats here = load(level);
    const Floats dry = hn::IfThenElse(beside < none, least(beside, ground), greatest(here, ground - sink));
    return hn::IfThenElse(here > ground, here, dry);
}

// A row's last vector spills into the next row, which then writes over it.
void derive(const Planes& planes) {
    const Planes p = planes;  // The stores cannot touch a copy.
    for (std::size_t row = 1; row + 1 < p.side; ++row) {
        for (std::size_t column = 1; column + 1 < p.side; column += kLanes) {
            const std::size_t i = row * p.side + column;
            store(normal_at(p.height + i, p.side, load(p.per_x + column), splat(p.per_z[row])), p.normal + i);
            store(water_at(p.height + i, p.water_level + i, p.side, splat(p.sink)), p.water + i);
        }
    }
}

}  // namespace drumlin::mesh::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::mesh {

void derive(Simd simd, const Planes& planes) { DRUMLIN_FOR_SIMD(simd, derive)(planes); }

}  // namespace drumlin::mesh
#endif
