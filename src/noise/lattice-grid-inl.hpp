// The grid path of Perlin and value noise.
//
// It sweeps a sheet of samples (a row in 2D, a flat rectangle in 3D) along the last axis. For each
// octave it keeps the sheet as it is on the two lattice planes either side, and hashes only on
// crossing one. A sample then costs one blend an octave.

#if defined(DRUMLIN_NOISE_LATTICE_GRID_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_LATTICE_GRID_INL
#undef DRUMLIN_NOISE_LATTICE_GRID_INL
#else
#define DRUMLIN_NOISE_LATTICE_GRID_INL
#endif

#include <vector>

#include "noise/lattice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

/// Cells and weights for a run of places along one axis.
template <std::size_t Capacity>
struct WeightedRun {
    alignas(64) std::uint32_t key[Capacity];
    float value[2][Capacity + kMaxLanes];  // The padding keeps the arrays in different cache sets.
    float slope[2][Capacity + kMaxLanes];

    template <class... Gain>
    HWY_INLINE void fill(const Octaves& octaves, std::size_t octave, const GridJob& job, std::size_t axis,
                         Gain... gain) {
        const Locator locator(octaves, octave, axis);
        for (std::size_t i = 0; i < job.count[axis]; i += kLanes) {
            const Place place = locator(job.coordinates[axis] + i);
            const Weights weights = weights_at(place.fraction, gain...);
            store(key_of(place.cell, axis), key + i);
            unroll<2>([&](auto side) HWY_ATTR {
                store(weights.value[side], value[side] + i);
                store(weights.slope[side], slope[side] + i);
            });
        }
    }
    [[nodiscard]] HWY_INLINE Weights from(std::size_t i) const {
        return {{load(value[0] + i), load(value[1] + i)}, {load(slope[0] + i), load(slope[1] + i)}};
    }
    [[nodiscard]] HWY_INLINE Weights only(std::size_t i) const {
        return {{splat(value[0][i]), splat(value[1][i])}, {splat(slope[0][i]), splat(slope[1][i])}};
    }
};

// Sized so that the sheets of a few octaves stay in the first-level cache.
inline constexpr std::size_t kSheetWidth = 256;
inline constexpr std::size_t kSheetDepth = 32;
inline constexpr std::size_t kSheetSamples = 512;
inline constexpr std::size_t kSweepLength = 256;

struct SweptOctave {
    WeightedRun<kSheetWidth> x;
    WeightedRun<kSheetDepth> z;  // 3D only.
    WeightedRun<kSweepLength> sweep;
    alignas(64) float sheets[2][2 * kSheetSamples];  // Vectors of values, each followed by its slopes, if any.
    float* near;
    float* far;
};

inline SweptOctave* swept_octaves(std::size_t count) {
    thread_local std::vector<SweptOctave> octaves;
    if (octaves.size() < count) octaves.resize(count);
    return octaves.data();
}

template <class Formula>
class LatticeSweep {
  public:
    static void run(const Octaves& octaves, const GridJob& job) {
        const std::size_t width = std::min(round_up(job.count[0], kLanes), kFlat ? kSheetWidth : kSheetWidth / 4);
        const std::array<std::size_t, 3> most{
            width, kFlat ? kSweepLength : std::min(kSheetSamples / width, kSheetDepth), kSweepLength};
        for_each_piece(job, most, [&](const GridJob& piece) HWY_ATTR {
            const LatticeSweep sweep(octaves, piece);
            octaves.fractal == Fractal::fbm ? sweep.template advance<false>() : sweep.template advance<true>();
        });
    }

  private:
    static constexpr bool kFlat = Formula::kDimensions == 2;
    static constexpr std::size_t kLast = Formula::kDimensions - 1;
    static constexpr std::size_t kParts = Formula::kSloped ? 2 : 1;

    LatticeSweep(const Octaves& octaves, const GridJob& job)
        : begin_(swept_octaves(octaves.count)),
          end_(begin_ + octaves.count),
          job_(job),
          width_(round_up(job.count[0], kLanes)),
          depth_(kFlat ? 1 : job.count[1]),
          fractal_(octaves.fractal) {
        for (std::size_t k = 0; k < octaves.count; ++k) {
            SweptOctave& octave = begin_[k];
            octave.x.fill(octaves, k, job, 0);
            if (!kFlat) octave.z.fill(octaves, k, job, 1);
            octave.sweep.fill(octaves, k, job, kLast, splat(octaves.gain[k] * Formula::kScale));
            octave.near = octave.sheets[0];
            octave.far = octave.sheets[1];
        }
    }

    static HWY_INLINE void put(const Partial& partial, float* to) {
        store(partial.value, to);
        if (Formula::kSloped) store(partial.slope[0], to + kLanes);
    }

    static HWY_INLINE Partial get(const float* from) {
        Partial partial{};
        partial.value = load(from);
        if (Formula::kSloped) partial.slope[0] = load(from + kLanes);
        return partial;
    }

    /// Computes the sheet on the lattice plane with this key.
    HWY_NOINLINE void make_sheet(const SweptOctave& octave, std::uint32_t plane_key, float* sheet) const {
        const std::size_t width = width_;
        const std::size_t depth = depth_;
        for (std::size_t i = 0; i < width; i += kLanes) {
            const Words x_key = load(octave.x.key + i);
            const Weights x = octave.x.from(i);
            if constexpr (kFlat) {
                put(Formula::edge(x_key, splat(plane_key), x), sheet + i * kParts);
            } else {
                const auto edge = [&](std::uint32_t z_key)
                                      HWY_ATTR { return Formula::edge(x_key, splat(z_key ^ plane_key), x); };
                Partial far{};
                for (std::size_t row = 0; row < depth;) {
                    const std::uint32_t key = octave.z.key[row];
                    const Partial near = row > 0 && key == octave.z.key[row - 1] + kKeyStep[1] ? far : edge(key);
                    far = edge(key + kKeyStep[1]);
                    do {
                        put(Formula::blend(near, far, octave.z.only(row)), sheet + (row * width + i) * kParts);
                    } while (++row < depth && octave.z.key[row] == key);
                }
            }
        }
    }

    HWY_INLINE void move_sheets(SweptOctave& octave, std::size_t step) const {
        const std::uint32_t key = octave.sweep.key[step];
        if (HWY_LIKELY(step > 0 && key == octave.sweep.key[step - 1])) return;
        std::swap(octave.near, octave.far);
        if (step == 0 || key != octave.sweep.key[step - 1] + kKeyStep[kLast]) make_sheet(octave, key, octave.near);
        make_sheet(octave, key + kKeyStep[kLast], octave.far);
    }

    /// Sums every octave in registers, for `Vectors` vectors from sample `first` of the sheet.
    template <bool Folded, std::size_t Vectors>
    HWY_INLINE void emit(std::size_t step, std::size_t first, float* out, std::size_t room) const {
        Floats sum[Vectors];
        unroll<Vectors>([&](auto v) HWY_ATTR { sum[v] = hn::Zero(kFloat); });
        for (const SweptOctave* octave = begin_; octave != end_; ++octave) {
            const Weights weights = octave->sweep.only(step);
            const float* near = octave->near + first * kParts;
            const float* far = octave->far + first * kParts;
            unroll<Vectors>([&](auto v) HWY_ATTR {
                const std::size_t at = v * kLanes * kParts;
                sum[v] = add_octave<Folded>(sum[v], Formula::blend(get(near + at), get(far + at), weights).value);
            });
        }
        unroll<Vectors>([&](auto v) HWY_ATTR {
            store(Folded ? finish(fractal_, sum[v]) : sum[v], out + v * kLanes, Vectors == 1 ? room : kLanes);
        });
    }

    template <bool Folded>
    HWY_NOINLINE void advance() const {
        const LatticeSweep self = *this;  // A local copy cannot be touched by the stores.
        const std::size_t columns = job_.count[0];
        for (std::size_t step = 0; step < self.job_.count[kLast]; ++step) {
            for (SweptOctave* octave = self.begin_; octave != self.end_; ++octave) move_sheets(*octave, step);
            for (std::size_t row = 0; row < self.depth_; ++row) {
                float* out = self.job_.out + step * self.job_.stride[kLast] + row * self.job_.stride[1];
                const std::size_t first = row * self.width_;
                std::size_t i = 0;
                for (; i + 8 * kLanes <= columns; i += 8 * kLanes) self.emit<Folded, 8>(step, first + i, out + i, 0);
                for (; i + 4 * kLanes <= columns; i += 4 * kLanes) self.emit<Folded, 4>(step, first + i, out + i, 0);
                for (; i < columns; i += kLanes) self.emit<Folded, 1>(step, first + i, out + i, columns - i);
            }
        }
    }

    SweptOctave* begin_;
    SweptOctave* end_;
    GridJob job_;
    std::size_t width_;
    std::size_t depth_;
    Fractal fractal_;
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
