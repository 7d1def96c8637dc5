// The grid path of Perlin and value noise.
//
// It sweeps a sheet of samples (a row in 2D, a flat rectangle in 3D) along the last axis. For each
// octave it keeps the sheet's crossing of the current cell, and hashes only on entering another.
// A sample of Perlin noise then costs three multiplications and three additions an octave.

#if defined(DRUMLIN_NOISE_LATTICE_GRID_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_LATTICE_GRID_INL
#undef DRUMLIN_NOISE_LATTICE_GRID_INL
#else
#define DRUMLIN_NOISE_LATTICE_GRID_INL
#endif

#include <hwy/cache_control.h>

#include <utility>
#include <vector>

#include "noise/lattice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

// Sized so that the sheets of a few octaves stay in the first-level cache.
inline constexpr std::size_t kSheetSamples = 768;
inline constexpr std::size_t kSheetWidth = 128;  // In 3D.
inline constexpr std::size_t kSheetDepth = 32;
inline constexpr std::size_t kSweepLength = 256;

/// A run of places along one of the later axes.
template <std::size_t Capacity>
struct FadedRun {
    alignas(64) std::uint32_t key[Capacity + kMaxLanes];  // The padding keeps the arrays in different cache sets.
    float fraction[Capacity + kMaxLanes];
    float faded[Capacity + kMaxLanes];

    HWY_INLINE void fill(const Octaves& octaves, std::size_t octave, const GridJob& job, std::size_t axis) {
        const Locator locator(octaves, octave, axis);
        for (std::size_t i = 0; i < job.count[axis]; i += kLanes) {
            const Place place = locator(job.coordinates[axis] + i);
            store(key_of(place.cell, axis), key + i);
            store(place.fraction, fraction + i);
            store(fade(place.fraction), faded + i);
        }
    }
};

struct SweptOctave {
    template <class T>
    using Sheet = T[kSheetSamples / kLanes + 1];

    Sheet<Words> x_key;
    Sheet<Weights> x;
    FadedRun<kSheetDepth> z;  ///< 3D only.
    FadedRun<kSweepLength> sweep;
    /// The sheet on two lattice planes, of which `near` points at the one behind the sweep.
    struct Plane {
        Sheet<Floats> value;
        Sheet<Floats> slope;
    } planes[2];
    Plane* near;
    Sheet<Floats> rise;  ///< With the near plane, these two make the crossing to the other.
    Sheet<Floats> bend;
    Sheet<Floats> base;  ///< The sum of the near values of this octave and those before.

    [[nodiscard]] Plane* far() { return near == planes ? planes + 1 : planes; }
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
        const std::size_t flat_width = std::min(round_up(2 * kSheetSamples / octaves.count, 64), kSheetSamples);
        const std::size_t width = std::min(round_up(job.count[0], kLanes), kFlat ? flat_width : kSheetWidth);
        const std::size_t depth = kFlat ? kSweepLength : std::min(kSheetSamples / width, kSheetDepth);
        for_each_piece(job, {width, depth, kSweepLength}, [&](const GridJob& piece) DRUMLIN_LAMBDA {
            const LatticeSweep sweep(octaves, piece);
            octaves.fractal == Fractal::fbm ? sweep.template advance<false>() : sweep.template advance<true>();
        });
    }

  private:
    static constexpr bool kFlat = Formula::kDimensions == 2;
    static constexpr std::size_t kLast = Formula::kDimensions - 1;

    LatticeSweep(const Octaves& octaves, const GridJob& job)
        : begin_(swept_octaves(octaves.count)),
          end_(begin_ + octaves.count),
          job_(job),
          vectors_(divide_up(job.count[0], kLanes)),
          depth_(kFlat ? 1 : job.count[1]),
          fractal_(octaves.fractal) {
        for (std::size_t k = 0; k < octaves.count; ++k) {
            SweptOctave& octave = begin_[k];
            const Locator locator(octaves, k, 0);
            const Floats gain = splat(octaves.gain[k]);
            for (std::size_t v = 0, vectors = vectors_; v < vectors; ++v) {
                const Place place = locator(job.coordinates[0] + v * kLanes);
                octave.x_key[v] = key_of(place.cell, 0);
                octave.x[v] = Formula::weights(place.fraction, gain);
            }
            octave.near = octave.planes;
            if (!kFlat) octave.z.fill(octaves, k, job, 1);
            octave.sweep.fill(octaves, k, job, kLast);
        }
    }

    /// Computes the sheet on the lattice plane with this key, which becomes the far one.
    template <bool Crossed>
    HWY_NOINLINE void reach_plane(SweptOctave& octave, std::uint32_t plane_key) const {
        SweptOctave::Plane& ahead = *std::exchange(octave.near, octave.far());
        const SweptOctave::Plane& behind = *octave.near;
        const auto keep = [&](std::size_t v, const Partial& far) DRUMLIN_LAMBDA {
            if constexpr (Crossed) {
                const Crossing crossing = Formula::cross({behind.value[v], {behind.slope[v]}}, far);
                octave.rise[v] = crossing.rise;
                if (Formula::kSloped) octave.bend[v] = crossing.bend;
            }
            ahead.value[v] = far.value;
            if (Formula::kSloped) ahead.slope[v] = far.slope[0];
        };
        const std::size_t vectors = vectors_;
        const std::size_t depth = depth_;
        for (std::size_t v = 0; v < vectors; ++v) {
            const auto edge = [&](std::uint32_t z_key) DRUMLIN_LAMBDA {
                return Formula::edge(Formula::ends(octave.x_key[v], splat(z_key ^ plane_key)), octave.x[v]);
            };
            if constexpr (kFlat) {
                keep(v, edge(0));
                continue;
            }
            Partial far{};
            for (std::size_t row = 0; row < depth;) {
                const std::uint32_t key = octave.z.key[row];
                const Partial near = row > 0 && key == octave.z.key[row - 1] + kKeyStep[1] ? far : edge(key);
                far = edge(key + kKeyStep[1]);
                do {
                    keep(row * vectors + v,
                         Formula::face(near, far, splat(octave.z.fraction[row]), splat(octave.z.faded[row])));
                } while (++row < depth && octave.z.key[row] == key);
            }
        }
    }

    HWY_INLINE void update_base(SweptOctave& octave) const {
        const Floats* values = octave.near->value;
        const Floats* before = &octave == begin_ ? nullptr : (&octave - 1)->base;
        for (std::size_t v = 0, count = vectors_ * depth_; v < count; ++v) {
            octave.base[v] = (before == nullptr ? hn::Zero(kFloat) : before[v]) + values[v];
        }
    }

    /// Brings every octave to the cell that holds `step`, and gives the step at which one next leaves it.
    template <bool Folded>
    HWY_INLINE std::size_t enter(std::size_t step, std::size_t* leaves) const {
        const std::size_t steps = job_.count[kLast];
        std::size_t soonest = steps;
        bool moved = false;
        for (SweptOctave* octave = begin_; octave != end_; ++octave, ++leaves) {
            if (*leaves == step) {
                const std::uint32_t* keys = octave->sweep.key;
                if (step == 0 || keys[step] != keys[step - 1] + kKeyStep[kLast])
                    reach_plane<false>(*octave, keys[step]);
                reach_plane<true>(*octave, keys[step] + kKeyStep[kLast]);
                std::size_t next = step + 1;
                while (next < steps && keys[next] == keys[step]) ++next;
                *leaves = next;
                moved = true;
            }
            soonest = std::min(soonest, *leaves);
            if (!Folded && moved) update_base(*octave);
        }
        return soonest;
    }

    /// Sums every octave in registers, for `Vectors` vectors from vector `first` of the sheet, at `Steps` steps.
    template <bool Folded, std::size_t Steps, std::size_t Vectors>
    HWY_INLINE void emit(std::size_t step, std::size_t first, float* out, std::size_t room) const {
        Floats sum[Steps][Vectors];
        const auto add = [&](const SweptOctave& octave, bool is_first) DRUMLIN_LAMBDA {
            const Floats* parts[] = {octave.near->value + first, octave.rise + first, octave.near->slope + first,
                                     octave.bend + first};
            const float* t = octave.sweep.fraction + step;
            const float* faded = octave.sweep.faded + step;
            unroll<Vectors>([&](auto i) DRUMLIN_LAMBDA {
                const Crossing crossing{parts[0][i], parts[1][i], parts[2][i], parts[3][i]};
                unroll<Steps>([&](auto s) DRUMLIN_LAMBDA {
                    const Layer layer = Formula::along(crossing, splat(t[s]), splat(faded[s]));
                    const Floats part = Folded ? hn::Abs(layer.base + layer.rest) : layer.rest;
                    sum[s][i] = is_first ? part : sum[s][i] + part;
                });
            });
        };
        add(*begin_, true);
        for (const SweptOctave* octave = begin_ + 1; octave != end_; ++octave) add(*octave, false);
        const Floats* base = end_[-1].base + first;
        unroll<Steps * Vectors>([&](auto n) DRUMLIN_LAMBDA {
            Floats& value = sum[n / Vectors][n % Vectors];
            value = Folded ? finish(fractal_, value) : value + base[n % Vectors];
        });
        unroll<Steps * Vectors>([&](auto n) DRUMLIN_LAMBDA {
            float* to = out + n / Vectors * job_.stride[kLast] + n % Vectors * kLanes;

            store(sum[n / Vectors][n % Vectors], to, Vectors == 1 ? room : kLanes);
        });
    }

    template <bool Folded, std::size_t Steps>
    HWY_INLINE void emit_sheet(std::size_t step) const {
        constexpr std::size_t kWide = 4;
        const std::size_t columns = job_.count[0];
        // Each step of a large grid is on a page of its own; this has the page looked up early.
        for (std::size_t ahead = step + 4; ahead < std::min(step + 4 + Steps, job_.count[kLast]); ++ahead) {
            hwy::Prefetch(job_.out + ahead * job_.stride[kLast]);
        }
        for (std::size_t row = 0; row < (kFlat ? 1 : depth_); ++row) {
            float* out = job_.out + step * job_.stride[kLast] + row * job_.stride[1];

            std::size_t v = row * vectors_;
            std::size_t i = 0;
            for (; i + kWide * kLanes <= columns; i += kWide * kLanes, v += kWide)
                emit<Folded, Steps, kWide>(step, v, out + i, 0);
            for (; i < columns; i += kLanes, ++v) emit<Folded, Steps, 1>(step, v, out + i, columns - i);
        }
    }

    template <bool Folded>
    HWY_NOINLINE void advance() const {
        const LatticeSweep self = *this;  // A local copy cannot be touched by the stores.
        std::size_t leaves[kMaxOctaves] = {};
        for (std::size_t step = 0; step < job_.count[kLast];) {
            const std::size_t end = enter<Folded>(step, leaves);
            for (; step + 2 <= end; step += 2) self.emit_sheet<Folded, 2>(step);
            if (step < end) self.emit_sheet<Folded, 1>(step++);
        }
    }

    SweptOctave* begin_;
    SweptOctave* end_;
    GridJob job_;
    std::size_t vectors_;  ///< In a row of the sheet.
    std::size_t depth_;
    Fractal fractal_;
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
