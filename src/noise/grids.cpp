// The grid path of every noise.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/grids.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "noise/formulas-inl.hpp"
#include "noise/lattice-grid-inl.hpp"
#include "noise/sites-grid-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {
namespace {

template <class Formula>
constexpr GridPath kGridPath = SitePatches<Formula>::run;

template <Kind K, std::size_t N>
constexpr GridPath kGridPath<Lattice<K, N>> = LatticeSweep<Lattice<K, N>>::run;

GridPath grid_path_of(Kind kind, std::size_t dimensions) {
    return choose_by_formula(kind, dimensions, []<class Formula>(Formula) { return kGridPath<Formula>; });
}

}  // namespace
}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::noise {

GridPath grid_path(Simd simd, Kind kind, std::size_t dimensions) {
    return DRUMLIN_FOR_SIMD(simd, grid_path_of)(kind, dimensions);
}

}  // namespace drumlin::noise
#endif
