// The grid path of simplex and cellular noise.
//
// It cuts the grid into patches about a period wide, hashes the sites around each patch once, and drops
// those that cannot act on it. Each sample then costs a few operations for each site that is left.

#if defined(DRUMLIN_NOISE_SITES_GRID_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_SITES_GRID_INL
#undef DRUMLIN_NOISE_SITES_GRID_INL
#else
#define DRUMLIN_NOISE_SITES_GRID_INL
#endif

#include <memory>

#include "noise/sites-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

template <class Formula>
class SitePatches {
  public:
    static void run(const Octaves& octaves, const GridJob& job) {
        thread_local const std::unique_ptr<SitePatches> patches = std::make_unique<SitePatches>();
        SitePatches& self = *patches;
        for_each_piece(job, kBlock, [&](const GridJob& block) DRUMLIN_LAMBDA { self.fill(octaves, block); });
    }

  private:
    static constexpr std::size_t kN = Formula::kDimensions;

    /// All octaves of a block are summed in the first-level cache.
    static constexpr std::array<std::size_t, 3> kBlock{kN == 2 ? 128 : 32, kN == 2 ? 32 : 16, kN == 2 ? 1 : 16};
    static constexpr std::size_t kLongest = kBlock[0];
    static constexpr std::size_t kShortestPatch = std::max<std::size_t>(8, kLanes);
    /// Room for the rounding of positions, in cells. `kFarthestCell` keeps it ample.
    static constexpr float kSlack = 1e-3F;
    static constexpr float kFarthestCell = 200;

    /// The block's samples along one axis, relative to the first one's cell, and their division into patches.
    struct Run {
        Places<kLongest> places;
        alignas(64) float corner[kLongest];
        alignas(64) float offset[kLongest];
        std::size_t patch_length;
        Range patch_span[kLongest];

        [[nodiscard]] HWY_INLINE Floats to(Floats anchor, std::size_t i) const {
            return (anchor - load(corner + i)) - load(offset + i);
        }
    };

    void fill(const Octaves& octaves, const GridJob& block) {
        count_ = block.count;
        fractal_ = octaves.fractal;
        const Fractal fractal = fractal_;
        for (std::size_t k = 0; k < octaves.count; ++k) {
            kept_ = k == 0 ? 0 : ~std::uint32_t{0};
            bool patches_pay = true;
            for (std::size_t axis = 0; axis < kN; ++axis) {
                runs_[axis].places.fill(Locator(octaves, k, axis), {block.coordinates[axis]}, 0, count_[axis]);
                patches_pay = patches_pay && divide(axis);
            }
            patches_pay ? add_patches(octaves.gain[k]) : add_points(octaves.gain[k]);
        }
        for (std::size_t y = 0; y < block.count[2]; ++y) {
            for (std::size_t z = 0; z < block.count[1]; ++z) {
                float* out = block.out + y * block.stride[2] + z * block.stride[1];
                const std::size_t columns = block.count[0];
                const float* sums = sum_at(0, z, y);
                for (std::size_t x = 0; x < columns; x += kLanes) {
                    store(finish(fractal, load(sums + x)), out + x, columns - x);
                }
            }
        }
    }

    HWY_INLINE float* sum_at(std::size_t x, std::size_t z, std::size_t y) {
        return sum_ + (y * kBlock[1] + z) * kBlock[0] + x;
    }

    /// Chooses the patches along an axis. False if its samples are too sparse or scattered, or not finite.
    bool divide(std::size_t axis) {
        Run& run = runs_[axis];
        const std::size_t count = count_[axis];
        alignas(64) float position[kLongest];
        for (std::size_t i = 0; i < count; i += kLanes) {
            const Place place = run.places.from(i);
            const Floats cell = to_floats(place.cell - splat(run.places.cell[0]));
            store(cell * splat(Formula::kUnit), run.corner + i);
            store(place.fraction * splat(Formula::kUnit), run.offset + i);
            store(cell + place.fraction, position + i);
            const FloatMask near = hn::Abs(cell + place.fraction) < splat(kFarthestCell);
            if (!hn::AllFalse(kFloat, hn::AndNot(near, hn::FirstN(kFloat, std::min(kLanes, count - i))))) return false;
        }

        const float pitch = count > 1 ? std::abs(position[count - 1] - position[0]) / static_cast<float>(count - 1) : 0;
        run.patch_length = kBlock[axis];
        const std::size_t shortest = axis == 2 ? 1 : kShortestPatch;
        while (run.patch_length > shortest && static_cast<float>(run.patch_length - 1) * pitch > Formula::kBestPatch) {
            run.patch_length /= 2;
        }
        for (std::size_t first = 0; first < count; first += run.patch_length) {
            const std::size_t end = std::min(first + run.patch_length, count);
            Floats low = splat(position[first]);
            Floats high = low;
            for (std::size_t i = first; i < end; i += kLanes) {
                const Floats own =
                    hn::IfThenElse(hn::FirstN(kFloat, std::min(kLanes, end - i)), load(position + i), low);
                low = hn::Min(low, own);
                high = hn::Max(high, own);
            }
            const Range span{hn::GetLane(hn::MinOfLanes(kFloat, low)), hn::GetLane(hn::MaxOfLanes(kFloat, high))};
            if (span.high - span.low > Formula::kWidestPatch) return false;
            run.patch_span[first] = span;
        }
        return true;
    }

    HWY_NOINLINE void add_points(float gain) {
        const Floats kept = hn::BitCast(kFloat, splat(kept_));
        for (std::size_t y = 0; y < count_[2]; ++y) {
            for (std::size_t z = 0; z < count_[1]; ++z) {
                const auto place_of = [&](std::size_t v, std::size_t axis) DRUMLIN_LAMBDA {
                    return axis == 0 ? runs_[0].places.from(v * kLanes) : runs_[axis].places.only(axis == 1 ? z : y);
                };
                for_each_value<Formula>(divide_up(count_[0], kLanes), splat(gain), place_of,
                                        [&](std::size_t v, Floats value) DRUMLIN_LAMBDA {
                                            float* sum = sum_at(v * kLanes, z, y);
                                            store(add_octave(fractal_ != Fractal::fbm, load(sum) & kept, value), sum);
                                        });
            }
        }
    }

    void add_patches(float gain) {
        const std::size_t layers = kN == 3 ? runs_[kN - 1].patch_length : 1;
        std::array<std::size_t, 3> first{};
        for (first[2] = 0; first[2] < count_[2]; first[2] += layers) {
            for (first[1] = 0; first[1] < count_[1]; first[1] += runs_[1].patch_length) {
                for (first[0] = 0; first[0] < count_[0]; first[0] += runs_[0].patch_length) {
                    SiteBox<kN> box;
                    std::array<std::size_t, 3> end{1, 1, 1};
                    for (std::size_t axis = 0; axis < kN; ++axis) {
                        const Run& run = runs_[axis];
                        box.base[axis] = run.places.cell[0];
                        box.low[axis] = (static_cast<float>(run.patch_span[first[axis]].low) - kSlack) * Formula::kUnit;
                        box.high[axis] =
                            (static_cast<float>(run.patch_span[first[axis]].high) + kSlack) * Formula::kUnit;
                        end[axis] = std::min(first[axis] + run.patch_length, count_[axis]);
                    }
                    sites_.kept_count = 0;
                    Formula::gather(box, sites_);
                    fractal_ == Fractal::fbm ? add_patch<false>(first, end, gain) : add_patch<true>(first, end, gain);
                }
            }
        }
    }

    /// One site's terms for the columns and rows of a patch.
    struct SiteTerms {
        alignas(64) float column[2][kBlock[0]];
        float row[2][kBlock[1]];
        float value;
    };

    static HWY_INLINE void put(const Terms& terms, float* square, float* linear) {
        store(terms.square, square);
        if (Formula::kLinear) store(terms.linear, linear);
    }

    template <bool Folded>
    HWY_NOINLINE void add_patch(std::array<std::size_t, 3> first, std::array<std::size_t, 3> end, float gain) {
        const std::size_t count = sites_.kept_count;
        for (std::size_t s = 0; s < count; ++s) {
            const Site<kN> site = sites_.only(sites_.kept[s]);
            terms_[s].value = hn::GetLane(site.value);
            for (std::size_t x = first[0]; x < end[0]; x += kLanes) {
                put(Formula::column_terms(site, runs_[0].to(site.anchor[0], x)), terms_[s].column[0] + x,
                    terms_[s].column[1] + x);
            }
        }
        for (std::size_t y = first[2]; y < end[2]; ++y) {
            for (std::size_t s = 0; s < count; ++s) {
                const Site<kN> site = sites_.only(sites_.kept[s]);
                Floats to_anchor[3] = {};
                const Run& layers = runs_[kN - 1];
                to_anchor[2] = (site.anchor[kN - 1] - splat(layers.corner[y])) - splat(layers.offset[y]);
                for (std::size_t z = first[1]; z < end[1]; z += kLanes) {
                    to_anchor[1] = runs_[1].to(site.anchor[1], z);
                    put(Formula::row_terms(site, to_anchor), terms_[s].row[0] + z, terms_[s].row[1] + z);
                }
            }
            runs_[0].patch_length >= 4 * kLanes ? tally<Folded, 4>(first, end, y, splat(gain))
                                                : tally<Folded, 1>(first, end, y, splat(gain));
        }
    }

    /// Adds one layer of a patch, in pieces that are tallied in registers. A piece may pass the
    /// block's ragged edge; what it computes there is never read.
    template <bool Folded, std::size_t Vectors>
    HWY_INLINE void tally(std::array<std::size_t, 3> first, std::array<std::size_t, 3> end, std::size_t y,
                          Floats gain) {
        constexpr std::size_t kRows = Formula::kTallies / Vectors;
        const SiteTerms* const last = terms_ + sites_.kept_count;
        for (std::size_t z = first[1]; z < end[1]; z += kRows) {
            for (std::size_t x = first[0]; x < end[0]; x += Vectors * kLanes) {
                typename Formula::Tally tallies[kRows * Vectors];
                unroll<kRows * Vectors>([&](auto i) DRUMLIN_LAMBDA { tallies[i] = Formula::start(); });
                for (const SiteTerms* site = terms_; site != last; ++site) {
                    unroll<kRows * Vectors>([&](auto i) DRUMLIN_LAMBDA {
                        const std::size_t column = x + i % Vectors * kLanes;
                        const std::size_t row = z + i / Vectors;
                        Formula::add(tallies[i], {load(site->column[0] + column), load(site->column[1] + column)},
                                     {splat(site->row[0][row]), splat(site->row[1][row])}, splat(site->value));
                    });
                }
                float* sums = sum_at(x, z, y);
                unroll<kRows * Vectors>([&](auto i) DRUMLIN_LAMBDA {
                    float* sum = sums + i / Vectors * kBlock[0] + i % Vectors * kLanes;
                    store(add_octave(Folded, load(sum) & hn::BitCast(kFloat, splat(kept_)),
                                     Formula::end(tallies[i], gain)),
                          sum);
                });
            }
        }
    }

    alignas(64) float sum_[kBlock[0] * kBlock[1] * kBlock[2]];
    Run runs_[kN];
    Sites<kN> sites_;
    SiteTerms terms_[kMaxSites<kN>];
    std::array<std::size_t, 3> count_;
    Fractal fractal_;
    std::uint32_t kept_;  ///< Masks the sums: the first octave starts from 0, which saves clearing them.
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
