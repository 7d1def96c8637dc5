#include "mesh/vec3.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/vec3.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/dispatch.hpp"
#include "base/maths-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::mesh::HWY_NAMESPACE {
using namespace simd::HWY_NAMESPACE;

Vec3 heading(float turns) {
    return {hn::GetLane(sine_of_turns<1>(splat(turns))), 0, hn::GetLane(sine_of_turns<0>(splat(turns)))};
}

}  // namespace drumlin::mesh::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::mesh {

Vec3 heading(float turns) { return DRUMLIN_FOR_SIMD(Simd::scalar, heading)(turns); }

}  // namespace drumlin::mesh
#endif
