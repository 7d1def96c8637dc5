// The grid path of Perlin and value noise.
//
// It sweeps a sheet of samples (a row in 2D, a flat rectangle in 3D) along the last axis. For each
// octave it keeps the sheet's crossing of the current cell, and hashes only on entering another.
// A sample of Perlin noise then costs three fused multiply-adds an octave.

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
#include "noise/row-layout-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

inline constexpr std::size_t kSheetSamples = kManyRegisters ? 512 : 2048;
inline constexpr std::size_t kFlatSheetWidth = 1024;
inline constexpr std::size_t kSheetWidth = 128;  // In 3D.
inline constexpr std::size_t kSheetDepth = 32;
inline constexpr std::size_t kSweepLength = 1024;

/// GCC would otherwise read a value from memory again for each use, and the loads would set the pace.
HWY_INLINE Floats in_register(Floats value) {
#if HWY_ARCH_X86 && HWY_COMPILER_GCC_ACTUAL
    asm("" : "+v"(value.raw));
#endif
    return value;
}

/// A run of places along one of the later axes.
template <std::size_t Capacity>
struct FadedRun {
    alignas(64) std::uint32_t key[Capacity + kMaxLanes];  // The padding keeps the arrays in different cache sets.
    float fraction[Capacity + kMaxLanes];
    float faded[Capacity + kMaxLanes];

    HWY_INLINE void fill(const Locator& locator, std::size_t axis, const double* coordinates, std::size_t count) {
        for (std::size_t i = 0; i < count; i += kLanes) {
            const Place place = locator(coordinates + i);
            store(key_of(place.cell, axis), key + i);
            store(place.fraction, fraction + i);
            store(fade(place.fraction), faded + i);
        }
    }
};

struct SweptOctave {
    /// The padding puts the arrays of a narrow sheet in different cache sets.
    static constexpr std::size_t kVectors =
        (std::max(kSheetSamples, kFlatSheetWidth) + kFlatSheetWidth / 4 + kMaxLanes) / kLanes;

    /// For each vector of the sheet, what every step reads of its crossing: the rise, and then any slope and bend.
    Floats moving[3 * kVectors];
    Floats starts[kVectors];  ///< The sum of the starts of this octave and those before.
    /// The sheet's values on the lattice planes behind and ahead of the sweep, and its slopes on the one ahead.
    Floats planes[2][kVectors];
    Floats slope_ahead[kVectors];
    Floats* start;  ///< The plane behind.
    Words x_key[kFlatSheetWidth / kLanes + 1];
    Weights x[kFlatSheetWidth / kLanes + 1];
    FadedRun<kSheetDepth> z;  ///< 3D only.
    FadedRun<kSweepLength> sweep;

    [[nodiscard]] Floats* ahead() { return start == planes[0] ? planes[1] : planes[0]; }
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
        // A large sheet writes long runs. But many octaves, or fine cells, renew it too often to leave the cache.
        const double* steps = job.coordinates[kLast];
        const bool restless =
            octaves.count > 4 || (job.count[kLast] > 1 && std::abs(steps[1] - steps[0]) * octaves.finest() > 0.25);
        const std::size_t samples = kFlat ? kFlatSheetWidth / (restless ? 4 : 1) : kSheetSamples / (restless ? 2 : 1);
        const std::size_t widest = kFlat ? samples : kSheetWidth;
        const std::size_t width = round_up(divide_up(job.count[0], divide_up(job.count[0], widest)), kWide * kLanes);

        LatticeSweep sweep(octaves);
        std::array<std::size_t, 3> most{job.count[0], job.count[1], job.count[2]};
        most[kLast] = kSweepLength;
        for_each_piece(job, most, [&](const GridJob& stage) DRUMLIN_LAMBDA {
            sweep.place_steps(stage);
            for_each_piece(stage, {width, most[1], most[2]}, [&](const GridJob& strip) DRUMLIN_LAMBDA {
                sweep.place_columns(strip);
                sweep.cover(strip, std::min(samples / round_up(strip.count[0], kLanes), kSheetDepth));
            });
        });
    }

  private:
    static constexpr bool kFlat = Formula::kDimensions == 2;
    static constexpr std::size_t kLast = Formula::kDimensions - 1;
    static constexpr std::size_t kMoving = Formula::kSloped ? 3 : 1;
    /// How many sums fit in registers, and over how many steps they are best spread.
    static constexpr std::size_t kSums = kManyRegisters && !kFlat ? 16 : 8;
    static constexpr std::size_t kMostSteps = kFlat ? 2 : kManyRegisters ? 8 : Formula::kSloped ? 2 : 4;
    static constexpr std::size_t kWide = 4;

    explicit LatticeSweep(const Octaves& octaves)
        : octaves_(&octaves),
          begin_(swept_octaves(octaves.count)),
          end_(begin_ + octaves.count),
          fractal_(octaves.fractal) {}

    HWY_INLINE void place_steps(const GridJob& job) {
        steps_ = job.count[kLast];
        step_stride_ = job.stride[kLast];
        row_stride_ = job.stride[1];
        for (std::size_t k = 0; k < octaves_->count; ++k)
            begin_[k].sweep.fill(Locator(*octaves_, k, kLast), kLast, job.coordinates[kLast], steps_);
    }

    HWY_INLINE void place_columns(const GridJob& job) {
        row_ = RowLayout(job.count[0], reinterpret_cast<std::uintptr_t>(job.out) / sizeof(float) % kLanes);
        const RowLayout::LastColumns last = row_.last_of(job.coordinates[0]);
        for (std::size_t k = 0; k < octaves_->count; ++k) {
            SweptOctave& octave = begin_[k];
            const Locator locator(*octaves_, k, 0);
            const Floats gain = splat(octaves_->weight[k]);
            for (std::size_t v = 0; v < row_.vectors; ++v) {
                const Place place =
                    locator(v + 1 < row_.vectors ? job.coordinates[0] + row_.lead + v * kLanes : last.data());
                octave.x_key[v] = key_of(place.cell, 0);
                octave.x[v] = Formula::weights(place.fraction, gain);
            }
            octave.start = octave.planes[0];
        }
    }

    /// Sweeps sheets of at most `depth` rows until they have covered a strip.
    HWY_INLINE void cover(const GridJob& strip, std::size_t depth) {
        const std::size_t rows = kFlat ? 1 : strip.count[1];
        for (std::size_t first = 0; first < rows; first += depth) {
            depth_ = std::min(depth, rows - first);
            for (std::size_t k = 0; !kFlat && k < octaves_->count; ++k)
                begin_[k].z.fill(Locator(*octaves_, k, 1), 1, strip.coordinates[1] + first, depth_);
            float* out = strip.out + first * row_stride_;
            fractal_ == Fractal::fbm ? advance<false>(out) : advance<true>(out);
        }
    }

    /// Computes the sheet on the lattice plane with this key, which becomes the one ahead.
    template <bool Crossed>
    HWY_NOINLINE void reach_plane(SweptOctave& octave, std::uint32_t plane_key) const {
        Floats* ahead = std::exchange(octave.start, octave.ahead());
        const Floats* behind = octave.start;
        // Assigning would have GCC keep copies on the stack as well.
        const auto put = [](Floats value, Floats& to) DRUMLIN_LAMBDA { store(value, reinterpret_cast<float*>(&to)); };
        const auto keep = [&](std::size_t v, const Partial& far) DRUMLIN_LAMBDA {
            if constexpr (Crossed) {
                const Crossing crossing = Formula::cross({behind[v], {octave.slope_ahead[v]}}, far);
                Floats* parts = octave.moving + v * kMoving;
                put(crossing.rise, parts[0]);
                if constexpr (Formula::kSloped) {
                    put(crossing.slope, parts[1]);
                    put(crossing.bend, parts[2]);
                }
            }
            put(far.value, ahead[v]);
            if constexpr (Formula::kSloped) put(far.slope[0], octave.slope_ahead[v]);
        };
        const auto edge = [&](std::size_t v, std::uint32_t z_key) DRUMLIN_LAMBDA {
            return Formula::edge(Formula::ends(octave.x_key[v], splat(z_key ^ plane_key)), octave.x[v]);
        };
        const std::size_t vectors = row_.vectors;
        const std::size_t depth = depth_;
        for (std::size_t v = 0; v < vectors; ++v) {
            if constexpr (kFlat) {
                keep(v, edge(v, 0));
                continue;
            }
            Partial far{};
            for (std::size_t row = 0; row < depth;) {
                const std::uint32_t key = octave.z.key[row];
                const Partial near = row > 0 && key == octave.z.key[row - 1] + kKeyStep[1] ? far : edge(v, key);
                far = edge(v, key + kKeyStep[1]);
                do {
                    keep(row * vectors + v,
                         Formula::face(near, far, splat(octave.z.fraction[row]), splat(octave.z.faded[row])));
                } while (++row < depth && octave.z.key[row] == key);
            }
        }
    }

    HWY_INLINE void update_starts(SweptOctave& octave) const {
        const Floats* start = octave.start;
        const Floats* before = &octave == begin_ ? nullptr : (&octave - 1)->starts;
        for (std::size_t v = 0, count = row_.vectors * depth_; v < count; ++v)
            octave.starts[v] = (before == nullptr ? hn::Zero(kFloat) : before[v]) + start[v];
    }

    /// Brings every octave to the cell that holds `step`, and gives the step at which one next leaves it.
    template <bool Folded>
    HWY_INLINE std::size_t enter(std::size_t step, std::size_t* leaves) const {
        const std::size_t steps = steps_;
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
            if (!Folded && moved) update_starts(*octave);
        }
        return soonest;
    }

    /// Sums every octave in registers, for `Vectors` vectors from vector `first` of the sheet, at `Steps` steps.
    template <bool Folded, std::size_t Steps, std::size_t Vectors>
    HWY_INLINE void sum_octaves(std::size_t step, std::size_t first, Floats (&sum)[Steps][Vectors]) const {
        const auto add = [&](const SweptOctave& octave, bool is_first) DRUMLIN_LAMBDA {
            const Floats* moving = octave.moving + first * kMoving;
            const Floats* start = octave.start + first;
            const float* t = octave.sweep.fraction + step;
            const float* faded = octave.sweep.faded + step;
            unroll<Vectors>([&](auto i) DRUMLIN_LAMBDA {
                const Floats* parts = moving + i * kMoving;
                Crossing crossing{start[i], parts[0], parts[kMoving / 2], parts[kMoving - 1]};
                if constexpr (Steps > 1 && !Folded) {
                    crossing.rise = in_register(crossing.rise);
                    if (Formula::kSloped) crossing.bend = in_register(crossing.bend);
                }
                unroll<Steps>([&](auto s) DRUMLIN_LAMBDA {
                    const LatticeSum before{crossing.start, is_first ? hn::Zero(kFloat) : sum[s][i]};
                    sum[s][i] = add_octave(Folded, before, Formula::along(crossing, splat(t[s]), splat(faded[s]))).rest;
                });
            });
        };
        add(*begin_, true);
        for (const SweptOctave* octave = begin_ + 1; octave != end_; ++octave) add(*octave, false);
        const Floats* starts = end_[-1].starts + first;
        unroll<Steps * Vectors>([&](auto n) DRUMLIN_LAMBDA {
            Floats& value = sum[n / Vectors][n % Vectors];
            value = Folded ? finish(fractal_, value) : value + starts[n % Vectors];
        });
    }

    template <bool Folded, std::size_t Steps>
    HWY_INLINE void emit_sheet(std::size_t step, float* out) const {
        constexpr std::size_t kTogether = std::min(kWide, kSums / Steps);
        float* sheet = out + step * step_stride_;
        // Each step of a large grid is on a page of its own; this has the page looked up early.
        if (step + 3 * Steps <= steps_)
            unroll<Steps>([&](auto s) DRUMLIN_LAMBDA { hwy::Prefetch(sheet + (2 * Steps + s) * step_stride_); });
        std::size_t v = 0;
        for (std::size_t z = 0; z < (kFlat ? 1 : depth_); ++z) {
            float* row = sheet + z * row_stride_;
            float* to = row + row_.lead;
            const std::size_t end = v + row_.vectors;
            const auto emit = [&](auto vectors) DRUMLIN_LAMBDA {
                constexpr std::size_t kVectors = decltype(vectors)::value;
                Floats sum[Steps][kVectors];
                sum_octaves<Folded>(step, v, sum);
                v += kVectors;
                unroll<Steps * kVectors>([&](auto n) DRUMLIN_LAMBDA {
                    const std::size_t s = n / kVectors;
                    const std::size_t i = n % kVectors;
                    if (i + 1 == kVectors && v == end) return row_.store_last(sum[s][i], row + s * step_stride_);
                    store(sum[s][i], to + s * step_stride_ + i * kLanes);
                });
                to += kVectors * kLanes;
            };
            // NOLINTBEGIN(bugprone-infinite-loop): `emit` moves v on.
            while (v + kTogether <= end) emit(std::integral_constant<std::size_t, kTogether>{});
            if constexpr (kTogether > 2 && kManyRegisters) {
                if (v + 2 <= end) emit(std::integral_constant<std::size_t, 2>{});
            }
            while (v < end) emit(std::integral_constant<std::size_t, 1>{});
            // NOLINTEND(bugprone-infinite-loop)
        }
    }

    template <bool Folded>
    HWY_NOINLINE void emit_steps(std::size_t step, std::size_t end, float* out) const {
        const LatticeSweep self = *this;  // A local copy cannot be touched by the stores.
        if constexpr (kMostSteps > 2) {
            // With few octaves, Perlin noise would rather have its stores in longer runs.
            const bool tall = !Formula::kSloped || row_.vectors < kWide || end_ - begin_ > 4;
            for (; tall && step + kMostSteps <= end; step += kMostSteps) self.emit_sheet<Folded, kMostSteps>(step, out);
        }
        if constexpr (kMostSteps > 4) {
            for (; step + 4 <= end; step += 4) self.emit_sheet<Folded, 4>(step, out);
        }
        for (; step + 2 <= end; step += 2) self.emit_sheet<Folded, 2>(step, out);
        if (step < end) self.emit_sheet<Folded, 1>(step, out);
    }

    template <bool Folded>
    HWY_INLINE void advance(float* out) const {
        std::size_t leaves[kMaxOctaves];
        std::fill_n(leaves, end_ - begin_, 0);
        for (std::size_t step = 0; step < steps_;) {
            const std::size_t end = enter<Folded>(step, leaves);
            emit_steps<Folded>(std::exchange(step, end), end, out);
        }
    }

    const Octaves* octaves_;
    SweptOctave* begin_;
    SweptOctave* end_;
    Fractal fractal_;
    RowLayout row_;
    std::size_t depth_ = 0;  ///< Rows in the sheet.
    std::size_t steps_ = 0;
    std::size_t row_stride_ = 0;
    std::size_t step_stride_ = 0;
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
