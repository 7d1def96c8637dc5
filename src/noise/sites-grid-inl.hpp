// The grid path of simplex and cellular noise.
//
// Each site's terms are computed once for the columns and rows of a patch. A tile of samples is then tallied in
// registers, at a few operations a sample for each site that may act in its zone.

#if defined(DRUMLIN_NOISE_SITES_GRID_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_SITES_GRID_INL
#undef DRUMLIN_NOISE_SITES_GRID_INL
#else
#define DRUMLIN_NOISE_SITES_GRID_INL
#endif

#include <hwy/cache_control.h>

#include <memory>

#include "noise/sites-zones-inl.hpp"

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
    static constexpr std::array<std::size_t, 3> kBlock = kSiteBlock<kN>;
    static constexpr std::size_t kRows = Formula::kTileRows;
    /// Between rows of sums. The padding spreads a column over the cache's sets.
    static constexpr std::size_t kPitch = kBlock[0] + (kN == 2 ? kMaxLanes : 0);

    using Zones = SiteZones<Formula>;

    void fill(const Octaves& octaves, const GridJob& block) {
        block_ = block;
        fractal_ = octaves.fractal;
        for (std::size_t k = 0; k < octaves.count; ++k) {
            gain_ = octaves.weight[k];
            first_octave_ = k == 0;
            last_octave_ = k + 1 == octaves.count;
            bool patches_pay = true;
            for (std::size_t axis = 0; axis < kN; ++axis) {
                axes_[axis].places.fill(Locator(octaves, k, axis), block.coordinates[axis], block.count[axis]);
                patches_pay =
                    patches_pay && axes_[axis].divide(axis, block.count[axis], axis == 0 ? 0 : axes_[0].pitch);
            }
            patches_pay ? add_patches() : add_points();
        }
    }

    HWY_INLINE float* sum_at(std::size_t x, std::size_t z, std::size_t y) {
        return sums_ + (y * kBlock[1] + z) * kPitch + x;
    }
    /// The first octave adds to zeros, which saves clearing the sums.
    HWY_INLINE const float* sum_before(const float* sum) const { return first_octave_ ? zeros_ : sum; }
    HWY_INLINE float* out_at(std::size_t x, std::size_t z, std::size_t y) const {
        return block_.out + x + z * block_.stride[1] + y * block_.stride[2];
    }

    /// Writes out the finished sums of a rectangle.
    HWY_NOINLINE void write_out(Stretch columns, Stretch rows, std::size_t y) {
        const std::size_t width = columns.end - columns.first;
        const Fractal fractal = fractal_;
        for (std::size_t z = rows.first; z < rows.end; ++z) {
            const float* sums = sum_at(columns.first, z, y);
            float* out = out_at(columns.first, z, y);
            for (std::size_t x = 0; x < width; x += kLanes) store(finish(fractal, load(sums + x)), out + x, width - x);
        }
    }

    HWY_NOINLINE void add_points() {
        const bool folded = fractal_ != Fractal::fbm;
        for (std::size_t y = 0; y < block_.count[2]; ++y) {
            for (std::size_t z = 0; z < block_.count[1]; ++z) {
                float* sums = sum_at(0, z, y);
                const float* before = sum_before(sums);
                // A store that misses the cache would hold up those of the next row.
                for (std::size_t x = 0; last_octave_ && x < block_.count[0]; x += kLanes)
                    hwy::Prefetch(out_at(x, z, y));
                const auto place_of = [&](std::size_t v, std::size_t axis) DRUMLIN_LAMBDA {
                    return axis == 0 ? axes_[0].places.from(v * kLanes) : axes_[axis].places.only(axis == 1 ? z : y);
                };
                for_each_value<Formula>(divide_up(block_.count[0], kLanes), splat(gain_), place_of,
                                        [&](std::size_t v, Floats value) DRUMLIN_LAMBDA {
                                            store(add_octave(folded, load(before + v * kLanes), value),
                                                  sums + v * kLanes);
                                        });
                if (last_octave_) write_out({0, block_.count[0]}, {z, z + 1}, y);
            }
        }
    }

    void add_patches() {
        const auto each_patch = [&](std::size_t axis, const auto& work) DRUMLIN_LAMBDA {
            for_each_part({0, block_.count[axis]}, axis < kN ? axes_[axis].patch_length : 1, work);
        };
        each_patch(2, [&](Stretch y) DRUMLIN_LAMBDA {
            each_patch(1, [&](Stretch z) DRUMLIN_LAMBDA {
                each_patch(0, [&](Stretch x) DRUMLIN_LAMBDA { add_patch({x, z, y}); });
            });
        });
    }

    /// One site's terms for the columns and rows of a patch.
    struct SiteTerms {
        static constexpr std::size_t kParts = Formula::kLinear ? 2 : 1;

        alignas(64) float column[kParts][kBlock[0]];
        float row[kParts][kBlock[1]];
        float value;

        template <std::size_t Length>
        static HWY_INLINE void put(const Terms& terms, float (&parts)[kParts][Length], std::size_t i) {
            store(terms.square, parts[0] + i);
            if (Formula::kLinear) store(terms.linear, parts[kParts - 1] + i);
        }
    };

    HWY_NOINLINE void add_patch(const Stretches& patch) {
        zones_.gather(axes_, patch);
        // Tiles that would pass the block's ragged edge stay in the sums.
        const bool straight_out = last_octave_ && patch[0].end % kLanes == 0 && patch[1].end % kRows == 0;
        const std::size_t words = zones_.words();
        Marks with_columns[Zones::kMostWords] = {};
        std::size_t slab_number = 0;
        for_each_part(patch[2], kN == 3 ? axes_[kN - 1].zone_length : 1, [&](Stretch slab) DRUMLIN_LAMBDA {
            const auto used = zones_.mark(slab_number++);
            Marks fresh[Zones::kMostWords] = {};
            for (std::size_t word = 0; word < words; ++word) {
                fresh[word] = used[word] & ~with_columns[word];
                with_columns[word] |= used[word];
            }
            for_each_marked(fresh, words, [&](std::size_t s) DRUMLIN_LAMBDA { put_columns(s, patch[0]); });
            for (std::size_t y = slab.first; y < slab.end; ++y) {
                for_each_marked(used.data(), words, [&](std::size_t s) DRUMLIN_LAMBDA { put_rows(s, patch[1], y); });
                fractal_ == Fractal::fbm ? add_layer<false>(patch[0], patch[1], y, straight_out)
                                         : add_layer<true>(patch[0], patch[1], y, straight_out);
                if (last_octave_ && !straight_out) write_out(patch[0], patch[1], y);
            }
        });
    }

    HWY_INLINE void put_columns(std::size_t s, Stretch columns) {
        const Site<kN> site = zones_.site(s);
        terms_[s].value = hn::GetLane(site.value);
        for (std::size_t x = columns.first; x < columns.end; x += kLanes)
            SiteTerms::put(Formula::column_terms(site, axes_[0].to(site.anchor[0], x)), terms_[s].column, x);
    }

    HWY_INLINE void put_rows(std::size_t s, Stretch rows, std::size_t y) {
        const Site<kN> site = zones_.site(s);
        Floats to_anchor[3] = {};
        to_anchor[2] = axes_[kN - 1].only_to(site.anchor[kN - 1], y);
        for (std::size_t z = rows.first; z < rows.end; z += kLanes) {
            to_anchor[1] = axes_[1].to(site.anchor[1], z);
            SiteTerms::put(Formula::row_terms(site, to_anchor), terms_[s].row, z);
        }
    }

    /// Adds one layer of a patch to the sums of the octaves before, a tile at a time.
    template <bool Folded>
    HWY_NOINLINE void add_layer(Stretch columns, Stretch rows, std::size_t y, bool straight_out) {
        const std::size_t words = zones_.words();
        const std::size_t zone_length = axes_[0].zone_length;
        const int zone_shift = std::countr_zero(axes_[1].zone_length);
        const std::size_t pitch = straight_out ? block_.stride[1] : kPitch;
        const Fractal finishing = Folded && straight_out ? fractal_ : Fractal::fbm;
        const Floats gain = splat(gain_);
        for (std::size_t z = rows.first; z < rows.end; z += kRows) {
            const Marks* marks = zones_.marks((z - rows.first) >> zone_shift);
            const float* before = sum_before(sum_at(0, z, y));
            float* to = straight_out ? out_at(0, z, y) : sum_at(0, z, y);
            const float* below = z + kRows < rows.end ? to + kRows * pitch : to;
            std::size_t x = columns.first;
            const auto add_tile = [&](auto vectors) DRUMLIN_LAMBDA {
                constexpr std::size_t kVectors = decltype(vectors)::value;
                typename Formula::Tally tallies[kRows * kVectors];
                tally<kVectors>(marks, words, x, z, tallies);
                unroll<kRows * kVectors>([&](auto i) DRUMLIN_LAMBDA {
                    const std::size_t column = x + i % kVectors * kLanes;
                    const Floats sum = load(before + i / kVectors * kPitch + column);
                    store(finish(finishing, add_octave(Folded, sum, Formula::end(tallies[i], gain))),
                          to + i / kVectors * pitch + column);
                });
                // Rows of tiles are too short to set off the processor's own prefetcher.
                unroll<kRows>([&](auto i)
                                  DRUMLIN_LAMBDA { hwy::Prefetch(below + i * pitch + x + kVectors * kLanes - 1); });
                x += kVectors * kLanes;
                marks += (x & (zone_length - 1)) == 0 ? words : 0;
            };
            while (zone_length >= 2 * kLanes && x + kLanes < columns.end) add_tile(std::integral_constant<int, 2>{});
            while (x < columns.end) add_tile(std::integral_constant<int, 1>{});
        }
    }

    /// Adds up the marked sites for the tile that starts at this column and row.
    template <std::size_t Vectors>
    HWY_INLINE void tally(const Marks* marks, std::size_t words, std::size_t x, std::size_t z,
                          typename Formula::Tally* tallies) const {
        constexpr std::size_t kLast = SiteTerms::kParts - 1;
        unroll<kRows * Vectors>([&](auto i) DRUMLIN_LAMBDA { tallies[i] = Formula::start(); });
        for_each_marked(marks, words, [&](std::size_t s) DRUMLIN_LAMBDA {
            const SiteTerms& site = terms_[s];
            const float* column = site.column[0] + x;
            const float* row = site.row[0] + z;
            unroll<kRows * Vectors>([&](auto i) DRUMLIN_LAMBDA {
                const float* c = column + i % Vectors * kLanes;
                const float* r = row + i / Vectors;
                Formula::add(tallies[i], {load(c), load(c + kLast * kBlock[0])},
                             {splat(r[0]), splat(r[kLast * kBlock[1]])}, splat(site.value));
            });
        });
    }

    alignas(64) float sums_[kPitch * kBlock[1] * kBlock[2]];
    alignas(64) float zeros_[kPitch * kRows] = {};
    typename Zones::Axes axes_;
    Zones zones_;
    SiteTerms terms_[kMostSites<kN>];
    GridJob block_;
    Fractal fractal_;
    float gain_;
    bool first_octave_;
    bool last_octave_;
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
