// How the grid path of simplex and cellular noise finds the sites that can act on a sample.
//
// A block of samples is cut into patches a few periods wide, and the sites around each are hashed once. A patch is cut
// into zones, each with one bit for each of those sites, which is clear if the site can have no effect there.

#if defined(DRUMLIN_NOISE_SITES_ZONES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_SITES_ZONES_INL
#undef DRUMLIN_NOISE_SITES_ZONES_INL
#else
#define DRUMLIN_NOISE_SITES_ZONES_INL
#endif

#include <bit>
#include <cmath>

#include "noise/sites-sieve-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

/// The most samples whose octaves are summed together.
template <std::size_t N>
inline constexpr std::array<std::size_t, 3> kSiteBlock{N == 2 ? 128 : 64, N == 2 ? 128 : 16, N == 2 ? 1 : 16};
inline constexpr std::size_t kShortestPatch = std::max<std::size_t>(8, kLanes);
inline constexpr std::array<std::size_t, 3> kShortestZone{kShortestPatch, 4, 1};

/// Some samples along one axis, from `first` up to but not including `end`.
struct Stretch {
    std::size_t first;
    std::size_t end;
};
using Stretches = std::array<Stretch, 3>;

/// Calls `work` on the parts of `whole` that are `length` long; the last may be shorter.
template <class Work>
HWY_INLINE void for_each_part(Stretch whole, std::size_t length, const Work& work) {
    for (std::size_t first = whole.first; first < whole.end; first += length)
        work(Stretch{first, std::min(first + length, whole.end)});
}

/// A block's samples along one axis of one octave, relative to the first one's cell, and their patches and zones.
template <class Formula>
class SiteAxis {
  public:
    static constexpr std::size_t kLongest = kSiteBlock<Formula::kDimensions>[0];

    struct Span {
        float low;
        float high;
    };

    Places<kLongest> places;
    std::size_t patch_length;  ///< Both are powers of two.
    std::size_t zone_length;
    float pitch;  ///< The usual distance between samples, in cells.

    /// Call it once `places` is filled, with the `pitch` along x if that is known, or 0. False if they are too sparse
    /// or scattered for patches, or not finite.
    bool divide(std::size_t axis, std::size_t count, float x_pitch) {
        alignas(64) float position[kLongest];
        for (std::size_t i = 0; i < count; i += kLanes) {
            const Place place = places.from(i);
            const Floats cell = to_floats(place.cell - splat(places.cell[0]));
            store(cell * splat(Formula::kUnit), corner_ + i);
            store(place.fraction * splat(Formula::kUnit), offset_ + i);
            store(cell + place.fraction, position + i);
            const FloatMask near = hn::Abs(cell + place.fraction) < splat(kFarthestCell);
            if (!hn::AllFalse(kFloat, hn::AndNot(near, hn::FirstN(kFloat, std::min(kLanes, count - i))))) return false;
        }

        pitch = count > 1 ? std::abs(position[count - 1] - position[0]) / static_cast<float>(count - 1) : 0;
        const auto halve = [&](std::size_t length, std::size_t shortest, float width) {
            while (length > shortest && static_cast<float>(length - 1) * pitch > width) length /= 2;
            return length;
        };
        patch_length =
            halve(kSiteBlock<Formula::kDimensions>[axis], axis == 2 ? 1 : kShortestPatch, Formula::kPatch.best);
        // A zone that is far thinner than a vector is wide would have hardly fewer sites.
        zone_length = halve(patch_length, kShortestZone[axis], std::max(Formula::kZone.best, 3.5F * x_pitch));
        // Two vectors side by side share their work, which makes up for the sites that they take in.
        if (axis == 0 && zone_length == kLanes && 2 * kLanes * pitch < Formula::kZone.widest)
            zone_length = std::min(2 * kLanes, patch_length);
        return measure(position, count);
    }

    [[nodiscard]] HWY_INLINE const Span& patch_from(std::size_t first) const { return patches_[first]; }
    [[nodiscard]] HWY_INLINE const Span& zone_from(std::size_t first) const { return zones_[first]; }

    /// From the samples that start at `i`, or from that one alone.
    [[nodiscard]] HWY_INLINE Floats to(Floats anchor, std::size_t i) const {
        return (anchor - load(corner_ + i)) - load(offset_ + i);
    }
    [[nodiscard]] HWY_INLINE Floats only_to(Floats anchor, std::size_t i) const {
        return (anchor - splat(corner_[i])) - splat(offset_[i]);
    }

  private:
    /// Room for the rounding of positions, in cells. `kFarthestCell` keeps it ample.
    static constexpr float kSlack = 1e-3F;
    static constexpr float kFarthestCell = 200;

    HWY_INLINE bool measure(const float* position, std::size_t count) {
        const bool rising = is_rising(position, count);
        bool narrow = true;
        const auto padded = [&](Span span, float widest) DRUMLIN_LAMBDA {
            narrow &= span.high - span.low <= widest;
            return Span{(span.low - kSlack) * Formula::kUnit, (span.high + kSlack) * Formula::kUnit};
        };
        for_each_part({0, count}, patch_length, [&](Stretch patch) DRUMLIN_LAMBDA {
            Span whole{position[patch.first], position[patch.first]};
            for_each_part(patch, zone_length, [&](Stretch zone) DRUMLIN_LAMBDA {
                const Span span = rising ? Span{position[zone.first], position[zone.end - 1]} : span_of(position, zone);
                zones_[zone.first] = padded(span, Formula::kZone.widest);
                whole = {std::min(whole.low, span.low), std::max(whole.high, span.high)};
            });
            patches_[patch.first] = padded(whole, Formula::kPatch.widest);
        });
        return narrow;
    }

    static HWY_INLINE bool is_rising(const float* position, std::size_t count) {
        if (count <= kLanes) return std::is_sorted(position, position + count);
        const auto falls = [&](std::size_t i) DRUMLIN_LAMBDA { return load(position + i + 1) < load(position + i); };
        FloatMask any = falls(count - kLanes - 1);
        for (std::size_t i = 0; i + kLanes < count; i += kLanes) any = hn::Or(any, falls(i));
        return hn::AllFalse(kFloat, any);
    }

    static HWY_INLINE Span span_of(const float* position, Stretch zone) {
        Span span{position[zone.first], position[zone.first]};
        for (std::size_t i = zone.first + 1; i < zone.end; ++i)
            span = {std::min(span.low, position[i]), std::max(span.high, position[i])};
        return span;
    }

    alignas(64) float corner_[kLongest];
    alignas(64) float offset_[kLongest];
    Span patches_[kLongest];
    Span zones_[kLongest];
};

/// Calls `work` with the number of each marked site, in rising order. There is at least one word of marks.
template <class Work>
HWY_INLINE void for_each_marked(const Marks* marks, std::size_t words, const Work& work) {
    std::size_t first = 0;
    do {
        for (Marks left = *marks++; left != 0; left &= left - 1)
            work(first + static_cast<std::size_t>(std::countr_zero(left)));
    } while (HWY_UNLIKELY((first += kMarkBits) < words * kMarkBits));
}

/// The sites of one patch, and which of them may act in each zone of one slab: the zones that share a stretch of y.
template <class Formula>
class SiteZones {
  public:
    static constexpr std::size_t kN = Formula::kDimensions;
    static constexpr std::size_t kMostWords = divide_up(kMostSites<kN>, kMarkBits);
    using Axes = std::array<SiteAxis<Formula>, kN>;

    HWY_INLINE void gather(const Axes& axes, const Stretches& patch) {
        SiteBox<kN> box;
        for (std::size_t a = 0; a < kN; ++a) {
            box.low[a] = axes[a].patch_from(patch[a].first).low;
            box.high[a] = axes[a].patch_from(patch[a].first).high;
            zone_count_[a] = 1 + ((patch[a].end - patch[a].first - 1) >> std::countr_zero(axes[a].zone_length));
        }
        hash_window(axes, Formula::window_around(box));
        if constexpr (kN == 3) thin_out(box);
        for (std::size_t a = 0; a < kN; ++a) {
            for (std::size_t zone = 0; zone < zone_count_[a]; ++zone) {
                const auto& span = axes[a].zone_from(patch[a].first + zone * axes[a].zone_length);
                gaps_[a][zone].measure(parts_[kPosition + a], count_, span.low, span.high);
            }
        }
    }

    /// Marks the sites of each zone in a slab, and gives those that any of them has.
    HWY_INLINE std::array<Marks, kMostWords> mark(std::size_t slab) {
        const std::size_t count = count_;
        Marks* end = marks_;
        typename Sieve<Formula>::Box box;
        box[kN - 1] = &gaps_[kN - 1][slab];
        for (const Gaps *z = gaps_[1], *z_end = z + zone_count_[1]; z != z_end; ++z) {
            for (const Gaps *x = gaps_[0], *x_end = x + zone_count_[0]; x != x_end; ++x) {
                box[0] = x;
                box[1] = z;
                end = Sieve<Formula>::sift(box, count, end);
            }
        }
        std::array<Marks, kMostWords> any{};
        for (std::size_t word = 0; word < words(); ++word) {
            Marks all = 0;
            for (std::size_t i = word; i < static_cast<std::size_t>(end - marks_); i += words()) all |= marks_[i];
            any[word] = all;
        }
        return any;
    }

    [[nodiscard]] HWY_INLINE Site<kN> site(std::size_t number) const {
        Site<kN> site;
        unroll<kN>([&](auto a) DRUMLIN_LAMBDA {
            site.anchor[a] = splat(parts_[kAnchor + a][number]);
            site.detail[a] = splat(parts_[kDetail + a][number]);
        });
        site.value = splat(parts_[kValue][number]);
        return site;
    }

    [[nodiscard]] HWY_INLINE std::size_t words() const { return divide_up(count_, kMarkBits); }
    /// `words()` for each zone in one row of the slab's zones.
    [[nodiscard]] HWY_INLINE const Marks* marks(std::size_t row) const {
        return marks_ + row * zone_count_[0] * words();
    }

  private:
    using Gaps = typename Sieve<Formula>::Gaps;

    static constexpr std::size_t kPosition = 0;
    static constexpr std::size_t kAnchor = kN;
    static constexpr std::size_t kDetail = 2 * kN;
    static constexpr std::size_t kValue = 3 * kN;
    static constexpr std::array<std::size_t, 3> kMostZones{kSiteBlock<kN>[0] / kShortestZone[0],
                                                           kSiteBlock<kN>[1] / kShortestZone[1], kSiteBlock<kN>[2]};

    /// Lanes past the window's end hold true sites too, so they need no mask.
    HWY_INLINE void hash_window(const Axes& axes, const Window<kN>& window) {
        const std::size_t count = round_up(window.count(), kLanes);
        Words cell[kN];
        unroll<kN>([&](auto a) DRUMLIN_LAMBDA { cell[a] = splat(axes[a].places.cell[0]); });
        for (std::size_t i = 0; i < count; i += kLanes) {
            Floats index[kN];
            window.points(numbers_from(i), index);
            const Site<kN> site = Formula::site_at(cell, index);
            unroll<kN>([&](auto a) DRUMLIN_LAMBDA {
                store(Formula::position_of(site, a), parts_[kPosition + a] + i);
                store(site.anchor[a], parts_[kAnchor + a] + i);
                store(site.detail[a], parts_[kDetail + a] + i);
            });
            store(site.value, parts_[kValue] + i);
        }
        count_ = count;
    }

    /// Drops the sites that cannot act in the patch at all, which in 3D are most of the window.
    HWY_INLINE void thin_out(const SiteBox<kN>& patch) {
        typename Sieve<Formula>::Box box;
        for (std::size_t a = 0; a < kN; ++a) {
            gaps_[a][0].measure(parts_[kPosition + a], count_, patch.low[a], patch.high[a]);
            box[a] = gaps_[a];
        }
        Sieve<Formula>::sift(box, count_, marks_);
        std::size_t kept = 0;
        for_each_marked(marks_, words(), [&](std::size_t number) DRUMLIN_LAMBDA {
            for (float* part : parts_) part[kept] = part[number];
            ++kept;
        });
        // The last vector is filled with sites that are out of every reach.
        unroll<kN>([&](auto a) DRUMLIN_LAMBDA { store(splat(1e4F * Formula::kUnit), parts_[kPosition + a] + kept); });
        count_ = std::max(round_up(kept, kLanes), kLanes);
    }

    alignas(64) float parts_[kValue + 1][kMostSites<kN> + kMaxLanes];
    std::size_t count_;  ///< A multiple of `kLanes`.
    Gaps gaps_[kN][std::ranges::max(kMostZones)];
    std::size_t zone_count_[kN];
    Marks marks_[kMostZones[0] * kMostZones[1] * kMostWords];
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
