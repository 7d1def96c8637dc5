// Which formula each kind of noise is.

#if defined(DRUMLIN_NOISE_FORMULAS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_FORMULAS_INL
#undef DRUMLIN_NOISE_FORMULAS_INL
#else
#define DRUMLIN_NOISE_FORMULAS_INL
#endif

#include "noise/cellular-inl.hpp"
#include "noise/lattice-inl.hpp"
#include "noise/simplex-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

template <std::size_t N, class Choose>
auto choose_in(Kind kind, const Choose& choose) {
    switch (kind) {
        case Kind::perlin: return choose(Lattice<Kind::perlin, N>{});
        case Kind::value: return choose(Lattice<Kind::value, N>{});
        case Kind::simplex: return choose(Simplex<N>{});
        case Kind::nearest: return choose(Cellular<Kind::nearest, N>{});
        case Kind::second: return choose(Cellular<Kind::second, N>{});
        case Kind::difference: return choose(Cellular<Kind::difference, N>{});
        case Kind::cell_value: break;
    }
    return choose(Cellular<Kind::cell_value, N>{});
}

/// Gives `choose(formula)`.
template <class Choose>
auto choose_by_formula(Kind kind, std::size_t dimensions, const Choose& choose) {
    return dimensions == 2 ? choose_in<2>(kind, choose) : choose_in<3>(kind, choose);
}

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
