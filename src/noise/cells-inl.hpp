// What every noise shares: finding a cell, hashing it, and adding up octaves.

#if defined(DRUMLIN_NOISE_CELLS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_CELLS_INL
#undef DRUMLIN_NOISE_CELLS_INL
#else
#define DRUMLIN_NOISE_CELLS_INL
#endif

#include <cmath>

#include "base/vectors-inl.hpp"
#include "noise/noise.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// A position along one axis of an octave's lattice. Cells wrap at 2^32.
struct Place {
    Words cell;
    Floats fraction;
};

HWY_INLINE Floats fraction_of(Words low_words) {
    const Floats whole = to_floats(hn::ShiftRight<8>(low_words));
#if HWY_TARGET == HWY_SCALAR
    return whole * splat(0x1p-24F);
#else
    // Multipliers are what noise runs short of. This lowers the exponent instead, and leaves 0 as it is.
    const hn::ScalableTag<std::uint16_t> halves;
    return hn::BitCast(kFloat, hn::SaturatedSub(hn::BitCast(halves, whole), hn::BitCast(halves, splat(24U << 23U))));
#endif
}

/// Of positions in fixed point. The lanes come woven, and each cell has the bits of `kToFixed` above it.
HWY_INLINE Place split(Doubles lower, Doubles upper) {
    return {weave_high_words(lower, upper), fraction_of(weave_low_words(lower, upper))};
}

/// The whole cells to take from positions within a few thousand of `cell`, for `kToFixed` to reach the rest. Nothing is
/// rounded in taking a number from one that is between half of it and twice it.
HWY_INLINE double cells_apart(double cell) { return std::abs(cell) < kFixedReach / 2 ? 0 : cell; }

/// Any position: the nearest whole cell is set apart first, which keeps the rest as fine at 10^12 as near the origin.
struct HalfPlace {
    Doubles whole_bits;
    Doubles rest;  ///< In fixed point.
};

HWY_INLINE HalfPlace locate(Doubles coordinate, Doubles frequency, Doubles to_fixed, Doubles origin) {
    const Doubles scaled = coordinate * frequency;
    const Doubles to_bits = origin + splat(kToLowBits - kFixedZero);
    const Doubles whole_bits = scaled + to_bits;
    return {whole_bits, (scaled - (whole_bits - to_bits)) + to_fixed};
}

/// Gives the lanes woven. The high word of a double that is NaN is a float that is NaN.
HWY_INLINE Place weave(const HalfPlace& lower, const HalfPlace& upper) {
    const Words carry = weave_high_words(lower.rest, upper.rest);
    return {weave_low_words(lower.whole_bits, upper.whole_bits) + carry,
            fraction_of(weave_low_words(lower.rest, upper.rest)) + nan_unless_finite(hn::BitCast(kFloat, carry))};
}

HWY_INLINE Place in_order(const Place& place) { return {unwoven(place.cell), unwoven(place.fraction)}; }

/// Locates coordinates along one axis of one octave.
class Locator {
  public:
    HWY_INLINE Locator(const Octaves& octaves, std::size_t octave, std::size_t axis)
        : frequency_(splat(octaves.frequency[octave])),
          to_fixed_(splat(octaves.to_fixed[axis][octave])),
          origin_(splat(octaves.origin[axis][octave])),
          to_near_(splat(octaves.to_near[axis][octave])),
          to_cell_(splat(octaves.to_cell[axis][octave])) {}

    HWY_INLINE Place operator()(const double* coordinates) const {
        return in_order(anywhere(load(coordinates), load(coordinates + kUpperHalf)));
    }

    /// These two give the lanes woven, and agree within `kFixedReach`.
    [[nodiscard]] HWY_INLINE Place anywhere(Doubles lower, Doubles upper) const {
        return weave(locate(lower, frequency_, to_fixed_, origin_), locate(upper, frequency_, to_fixed_, origin_));
    }
    /// If the octaves are `doubling`, it takes coordinates that are in cells of the first.
    [[nodiscard]] HWY_INLINE Place near(bool doubling, Doubles lower, Doubles upper) const {
        const Place place = split((doubling ? lower : lower * frequency_) + to_near_,
                                  (doubling ? upper : upper * frequency_) + to_near_);
        return {place.cell + to_cell_, place.fraction};
    }

  private:
    Doubles frequency_;
    Doubles to_fixed_;
    Doubles origin_;
    Doubles to_near_;
    Words to_cell_;
};

/// A run of places, in memory.
template <std::size_t Capacity>
struct Places {
    alignas(64) std::uint32_t cell[Capacity];
    alignas(64) float fraction[Capacity];

    HWY_INLINE void put(std::size_t i, const Place& place) {
        store(place.cell, cell + i);
        store(place.fraction, fraction + i);
    }
    HWY_INLINE void fill(const Locator& locator, const double* coordinates, std::size_t count) {
        for (std::size_t i = 0; i < count; i += kLanes) put(i, locator(coordinates + i));
    }
    [[nodiscard]] HWY_INLINE Place from(std::size_t i) const { return {load(cell + i), load(fraction + i)}; }
    [[nodiscard]] HWY_INLINE Place only(std::size_t i) const { return {splat(cell[i]), splat(fraction[i])}; }
};

// A lattice point's hash is the exclusive-or of one key for each axis, times a constant. Its high
// bits are good and its low bits are not. Keys are linear, so a neighbour's costs one addition.
inline constexpr std::uint32_t kKeyStep[3] = {0x9E3779B1, 0x6C8E9CF5, 0xB5297A4D};

HWY_INLINE Words key_of(Words cell, std::size_t axis) { return cell * splat(kKeyStep[axis]); }
HWY_INLINE Words hash_of(Words keys) { return keys * splat(std::uint32_t{0x2C9B3A6D}); }

/// Makes all of a hash's bits good.
HWY_INLINE Words stir(Words hash) { return (hash ^ hn::ShiftRight<15>(hash)) * splat(std::uint32_t{0x85EBCA6B}); }

/// Gradients come out as the table's entries times this.
inline constexpr double kGradientUnit = 0x1p24;

/// Which gradient the hash's top four bits choose, in the form that `gradient` reads.
HWY_INLINE Words gradient_choice(Words hash) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_AVX3
    return hn::ShiftRight<28>(hash);
#else
    return hn::ShiftRight<4>(hash) | splat(std::uint32_t{0x00808080});
#endif
}

template <std::size_t N>
alignas(64) inline constexpr auto kGradientFloats = [] {
    std::array<std::array<float, 16>, N> floats{};
    for (std::size_t axis = 0; axis < N; ++axis) {
        for (std::size_t i = 0; i < 16; ++i)
            floats[axis][i] = static_cast<float>((N == 2 ? kGradients2[axis] : kGradients3[axis])[i] * kGradientUnit);
    }
    return floats;
}();

/// One component of that gradient.
template <std::size_t N>
HWY_INLINE Floats gradient(Words choice, std::size_t axis) {
#if HWY_TARGET == HWY_SCALAR
    return splat(kGradientFloats<N>[axis][hn::GetLane(choice)]);
#elif HWY_TARGET == HWY_AVX3
    return hn::TableLookupLanes(load(kGradientFloats<N>[axis].data()), hn::IndicesFromVec(kFloat, choice));
#else
    // One byte shuffle puts the entry in the top byte and clears the others.
    const std::int8_t* table = N == 2 ? kGradients2[axis].data() : kGradients3[axis].data();
    const hn::ScalableTag<std::int8_t> bytes;
    return to_floats(
        hn::BitCast(kWord, hn::TableLookupBytesOr0(hn::LoadDup128(bytes, table), hn::BitCast(bytes, choice))));
#endif
}

/// One bit for each lane.
HWY_INLINE unsigned bits_of(FloatMask mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(kFloat, mask, bytes);
    return bytes[0] | static_cast<unsigned>(bytes[1]) << 8U;
}

/// For a formula with one lattice point to a cell.
template <std::size_t N>
struct SquareLattice {
    static constexpr bool kClusters = true;

    /// A position in cells, as steps along the lattice.
    template <class T>
    static HWY_INLINE T on_lattice(const T* position, std::size_t axis) {
        return position[axis];
    }
};

/// Part of a table of lattice points, seen from one of them.
template <class Point>
struct Around {
    const Point* home;
    std::ptrdiff_t row;    ///< From one point to the next along z.
    std::ptrdiff_t layer;  ///< And along y.

    HWY_INLINE const Point& operator()(int x, int z, int y) const { return home[x + z * row + y * layer]; }
};

/// Sums start at +0 and take the octaves in order. Ridged and billow noise are `folded`.
HWY_INLINE Floats add_octave(bool folded, Floats sum, Floats octave) {
    return sum + (folded ? hn::Abs(octave) : octave);
}

HWY_INLINE Floats finish(Fractal fractal, Floats sum) {
    if (fractal == Fractal::fbm) return sum;
    return fractal == Fractal::ridged ? splat(1.0F) - sum : sum - splat(1.0F);
}

/// What a formula gives for one octave, and a sum of those. Both are plain `Floats` for all but lattice noise.
template <class Formula>
using ValueOf = decltype(Formula::complete(nullptr, {}, Floats{}));
template <class Formula>
using SumOf = typename Formula::Sum;

/// Gives `use(v, value)` a formula's value at each of `count` vectors of places, from `place_of(v, axis)`.
/// A formula comes in two halves, `prepare` and `complete`. Each gets a loop of its own, because a
/// processor overlaps short chains of dependent operations far better than long ones.
template <class Formula, class PlaceOf, class Use>
HWY_INLINE void for_each_value(std::size_t count, Floats gain, const PlaceOf& place_of, const Use& use) {
    // Few enough to stay in the first-level cache.
    constexpr std::size_t kBatch = sizeof(typename Formula::Prepared) > 12 * sizeof(Floats) ? 16 : 32;
    typename Formula::Prepared prepared[kBatch];
    Place place[Formula::kDimensions];
    const auto find = [&](std::size_t v) DRUMLIN_LAMBDA {
        unroll<Formula::kDimensions>([&](auto axis) DRUMLIN_LAMBDA { place[axis] = place_of(v, axis); });
    };
    for (std::size_t first = 0; first < count; first += kBatch) {
        const std::size_t size = std::min(kBatch, count - first);
        for (std::size_t i = 0; i < size; ++i) {
            find(first + i);
            Formula::prepare(place, prepared[i]);
        }
        for (std::size_t i = 0; i < size; ++i) {
            find(first + i);
            use(first + i, Formula::complete(place, prepared[i], gain));
        }
    }
}

/// Calls `work` on pieces of `job` that are at most `most` samples along each axis.
template <class Work>
HWY_INLINE void for_each_piece(const GridJob& job, const std::array<std::size_t, 3>& most, const Work& work) {
    GridJob piece = job;
    for (std::size_t y = 0; y < job.count[2]; y += most[2]) {
        for (std::size_t z = 0; z < job.count[1]; z += most[1]) {
            for (std::size_t x = 0; x < job.count[0]; x += most[0]) {
                piece.coordinates = {job.coordinates[0] + x, job.coordinates[1] + z, job.coordinates[2] + y};
                piece.count = {std::min(most[0], job.count[0] - x), std::min(most[1], job.count[1] - z),
                               std::min(most[2], job.count[2] - y)};
                piece.out = job.out + x + z * job.stride[1] + y * job.stride[2];
                work(piece);
            }
        }
    }
}

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
