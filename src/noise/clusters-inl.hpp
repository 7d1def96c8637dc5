// The path for points that lie close to those before and after them: a warped grid, a mesh, a route.
//
// All the lanes of a vector then usually share their lattice points. So those of a whole block are hashed
// once, into a table, and a vector needs only its fractions. The box around each vector is measured once, and
// where one may cross into another cell, that vector is left to the path for scattered points.
//
// A formula F supplies:
//
//   kClusters        whether it gains from this path
//   on_lattice       a position in cells, as steps along its lattice. Rounded down, that is the position's home
//   Point, point_at  what a lattice point holds, from its keys
//   kPointsBehind    how many points before the home it reads along each axis; it reads one after
//   Within, settle   the part of the formula that reads no points
//   among            the value, from the points around the home; false if some lane needs others

#if defined(DRUMLIN_NOISE_CLUSTERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_CLUSTERS_INL
#undef DRUMLIN_NOISE_CLUSTERS_INL
#else
#define DRUMLIN_NOISE_CLUSTERS_INL
#endif

#include <bit>
#include <cmath>

#include "noise/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

template <class Formula>
class Clusters {
  public:
    /// For a block that `is_close`.
    HWY_INLINE void survey(const Block<Formula>& block) {
        vectors_ = block.size / kLanes;
        for (std::size_t a = 0; a < kN; ++a) measure(block.in[a], a);
    }

    /// Fills the tables for octave `k`, unless too few vectors would share their entries.
    HWY_NOINLINE bool frame(const Octaves& octaves, std::size_t k, const Block<Formula>& block) {
        frequency_ = static_cast<float>(octaves.frequency[k]);
        float length = 0;
        for (std::size_t a = 0; a < kN; ++a) length += Formula::on_lattice(length_, a) * frequency_;
        if (!(length < kLongestVector)) return false;

        std::uint32_t cell[kN];
        for (std::size_t a = 0; a < kN; ++a) {
            const double reach = block.reach[a] * octaves.frequency[k];
            if (!(reach < 0x1p44)) return false;
            const double start = start_[a] * octaves.frequency[k] + (octaves.to_fixed[a][k] - kToFixed);
            const double whole = std::floor(start);
            const double slack = kSlack + reach * 0x1p-50;
            phase_[0][a] = static_cast<float>(start - whole - slack);
            phase_[1][a] = static_cast<float>(start - whole + slack);
            apart_[a] = cells_apart(whole);
            cell[a] = static_cast<std::uint32_t>(static_cast<std::int64_t>(whole + octaves.origin[a][k]));
        }
        const Whereabouts low = whereabouts(0, [&](std::size_t a) DRUMLIN_LAMBDA { return splat(box_[0][a]); });
        const Whereabouts high = whereabouts(1, [&](std::size_t a) DRUMLIN_LAMBDA { return splat(box_[1][a]); });
        float points = 1;
        float size[3] = {1, 1, 1};
        for (std::size_t a = 0; a < kN; ++a) {
            first_point_[a] = hn::GetLane(low.home[a]) - Formula::kPointsBehind;
            points *= size[a] = hn::GetLane(high.home[a]) + 2 - first_point_[a];
        }
        if (!(points <= static_cast<float>(std::min(kMostPoints, 4 * vectors_)))) return false;

        std::uint32_t keys[3] = {};
        for (std::size_t a = 0; a < kN; ++a) {
            keys[a] = (Formula::on_lattice(cell, a) + static_cast<std::int32_t>(first_point_[a])) * kKeyStep[a];
        }
        for (std::size_t a = 0; a < 3; ++a) size_[a] = static_cast<std::int32_t>(size[a]);
        hash_points(keys);
        return true;
    }

    /// Adds that octave to the vectors that it can, and gives the others.
    HWY_NOINLINE std::span<const std::uint8_t> add(const Octaves& octaves, std::size_t k, Block<Formula>& block) {
        const std::size_t housed = find_homes();
        if (block.vectors() > vectors_) strays_[stray_count_++] = static_cast<std::uint8_t>(vectors_);
        if constexpr (kPipelined<Formula>) {
            if (housed > 0) add_by_pipeline(octaves, k, housed, block);
            return {strays_, stray_count_};
        }
        for (std::size_t first = 0; first < housed; first += kBatch) {
            const std::span numbers(housed_ + first, std::min(kBatch, housed - first));
            for (std::size_t a = 0; a < kN; ++a) find_fractions(octaves, k, block, a, numbers);
            settle_batch(numbers);
            add_batch(octaves.weight[k], octaves.fractal != Fractal::fbm, numbers, block);
        }
        return {strays_, stray_count_};
    }

  private:
    using Point = typename Formula::Point;
    using Within = typename Formula::Within;

    static constexpr std::size_t kN = Formula::kDimensions;
    static constexpr bool kSquare = std::is_base_of_v<SquareLattice<kN>, Formula>;
    static constexpr std::size_t kMostPoints = 192;
    static constexpr std::size_t kBatch = 32;
    /// The most lattice steps that a vector may span on average, over all axes. That share of them strays.
    static constexpr float kLongestVector = kPipelined<Formula> ? 0.25F : 0.55F;
    /// Room for the rounding of a box in floats, in cells. `kMostPoints` keeps it ample.
    static constexpr double kSlack = 0x1p-11;

    /// Notes how far each vector reaches along an axis.
    HWY_NOINLINE void measure(const Operand in, std::size_t axis) {
        const std::size_t vectors = vectors_;
        start_[axis] = *in.at<double>(0);
        const Doubles start = splat(start_[axis]);
        Floats low = hn::Zero(kFloat);
        Floats high = low;
        Floats length = low;
        for (std::size_t v = 0; v < vectors; v += kLanes) {
            Floats offsets[kLanes];
            unroll<kLanes>([&](auto i) DRUMLIN_LAMBDA {
                const double* at = in.at<double>(std::min(v + i, vectors - 1) * kLanes);
                offsets[i] = join_narrowed(load(at) - start, load(at + kUpperHalf) - start);
            });
            const Floats least = fold_each(offsets, [](Floats a, Floats b) DRUMLIN_LAMBDA { return hn::Min(a, b); });
            const Floats most = fold_each(offsets, [](Floats a, Floats b) DRUMLIN_LAMBDA { return hn::Max(a, b); });
            store(least, ends_[0][axis] + v);
            store(most, ends_[1][axis] + v);
            low = hn::Min(low, least);
            high = hn::Max(high, most);
            length = length + (most - least);
        }
        box_[0][axis] = hn::GetLane(hn::MinOfLanes(kFloat, low));
        box_[1][axis] = hn::GetLane(hn::MaxOfLanes(kFloat, high));
        length_[axis] = hn::GetLane(hn::SumOfLanes(kFloat, length)) / static_cast<float>(round_up(vectors, kLanes));
    }

    /// Where some offsets from the block's first point lie, from the corner of that point's cell. It never
    /// falls as an offset rises, so the box's corners bound all that is within it.
    struct Whereabouts {
        Floats cell[kN];
        Floats home[kN];
    };

    template <class OffsetOf>
    [[nodiscard]] HWY_INLINE Whereabouts whereabouts(std::size_t end, const OffsetOf& offset_of) const {
        Floats position[kN];
        Whereabouts at;
        unroll<kN>([&](auto a)
                       DRUMLIN_LAMBDA { position[a] = offset_of(a) * splat(frequency_) + splat(phase_[end][a]); });
        unroll<kN>([&](auto a) DRUMLIN_LAMBDA {
            at.cell[a] = hn::Floor(position[a]);
            at.home[a] = hn::Floor(Formula::on_lattice(position, a));
        });
        return at;
    }

    HWY_INLINE void hash_points(const std::uint32_t* first_keys) {
        const auto key = [&](std::size_t a, std::int32_t i) { return first_keys[a] + i * kKeyStep[a]; };
        const auto size = size_;
        Point* point = points_;
        for (std::int32_t y = 0; y < size[2]; ++y) {
            for (std::int32_t z = 0; z < size[1]; ++z) {
                for (std::int32_t x = 0; x < size[0]; ++x)
                    *point++ = Formula::point_at(splat(key(0, x) ^ key(1, z) ^ key(2, y)));
            }
        }
    }

    /// Sorts the vectors into those whose ends share a cell and a home, and strays. Gives the number of the first.
    HWY_NOINLINE std::size_t find_homes() {
        std::size_t housed = 0;
        std::size_t strays = 0;
        for (std::size_t v = 0, vectors = vectors_; v < vectors; v += kLanes) {
            const Whereabouts at = whereabouts(0, [&](std::size_t a) DRUMLIN_LAMBDA { return load(ends_[0][a] + v); });
            const Whereabouts last =
                whereabouts(1, [&](std::size_t a) DRUMLIN_LAMBDA { return load(ends_[1][a] + v); });
            FloatMask shared = at.home[0] == last.home[0];
            Floats entry = hn::Zero(kFloat);
            unroll<kN>([&](auto i) DRUMLIN_LAMBDA {
                constexpr std::size_t kAxis = kN - 1 - i;
                shared =
                    hn::And(shared, hn::And(at.cell[kAxis] == last.cell[kAxis], at.home[kAxis] == last.home[kAxis]));
                entry = entry * splat(static_cast<float>(size_[kAxis])) + (at.home[kAxis] - splat(first_point_[kAxis]));
                if (!kSquare) store(at.home[kAxis] - Formula::on_lattice(at.cell, kAxis), home_[kAxis] + v);
            });
            store(to_words(entry * splat(float{sizeof(Point)})), entry_ + v);
            const unsigned present = (1U << std::min(kLanes, vectors - v)) - 1;
            const unsigned bits = bits_of(shared);
            housed += list_lanes(bits & present, v, housed_ + housed);
            strays += list_lanes(~bits & present, v, strays_ + strays);
        }
        stray_count_ = strays;
        return housed;
    }

    /// Finds the fractions of vectors along one axis of one octave. A `scaled` one reads the block's `in_cells`.
    struct Fractions {
        Operand in;
        Doubles frequency;
        Doubles to_fixed;
        Doubles apart;

        [[nodiscard]] HWY_INLINE Floats of(std::size_t v, bool scaled) const {
            const auto fixed = [&](const double* at) DRUMLIN_LAMBDA {
                return (scaled ? load(at) : load(at) * frequency - apart) + to_fixed;
            };
            const double* at = in.at<double>(v * kLanes);
            return split(fixed(at), fixed(at + kUpperHalf)).fraction;
        }
    };

    [[nodiscard]] HWY_INLINE Fractions fractions_along(const Octaves& octaves, std::size_t k,
                                                       const Block<Formula>& block, std::size_t axis,
                                                       bool scaled) const {
        return {scaled ? Operand{block.in_cells[axis]} : block.in[axis], splat(octaves.frequency[k]),
                splat((scaled ? octaves.to_near : octaves.to_fixed)[axis][k]), splat(apart_[axis])};
    }

    HWY_INLINE void settle_vector(std::size_t v, const Floats* fraction, Within& out) const {
        Floats home[kN];
        unroll<kN>([&](auto a) DRUMLIN_LAMBDA { home[a] = splat(kSquare ? 0 : home_[a][v]); });
        Formula::settle(fraction, home, out);
    }

    HWY_INLINE void add_vector(std::size_t v, Around<Point> around, const Floats* fraction, const Within& within,
                               Floats gain, bool folded, Block<Formula>& block) {
        around.home = reinterpret_cast<const Point*>(reinterpret_cast<const char*>(around.home) + entry_[v]);
        ValueOf<Formula> value;
        if (HWY_LIKELY(Formula::among(around, fraction, within, gain, value))) {
            add_to(block.sums[v], folded, value);
        } else {
            strays_[stray_count_++] = static_cast<std::uint8_t>(v);
        }
    }

    [[nodiscard]] HWY_INLINE Around<Point> table() const { return {points_, size_[0], size_[0] * size_[1]}; }

    /// Finds, settles and adds in one loop, each on a vector of its own.
    HWY_INLINE void add_by_pipeline(const Octaves& octaves, std::size_t k, std::size_t count, Block<Formula>& block) {
        const bool near = std::ranges::all_of(apart_, [](double cells) { return cells == 0; });
        with_flag(octaves.fractal != Fractal::fbm, [&](auto folded) DRUMLIN_LAMBDA {
            with_flag(octaves.doubling && near,
                      [&](auto scaled) DRUMLIN_LAMBDA { run_steps<folded, scaled>(octaves, k, count, block); });
        });
    }

    template <bool Folded, bool Scaled>
    HWY_NOINLINE void run_steps(const Octaves& octaves, std::size_t k, std::size_t count, Block<Formula>& block) {
        Fractions axes[kN];
        unroll<kN>([&](auto a) DRUMLIN_LAMBDA { axes[a] = fractions_along(octaves, k, block, a, Scaled); });
        const Around<Point> around = table();
        const Floats gain = splat(octaves.weight[k]);
        housed_[count] = housed_[count + 1] = housed_[0];
        struct Found {
            Floats fraction[kN];
        };
        pipeline<Found, Within>(
            count,
            [&](std::size_t i, Found& out) DRUMLIN_LAMBDA {
                unroll<kN>([&](auto a) DRUMLIN_LAMBDA { out.fraction[a] = axes[a].of(housed_[i], Scaled); });
            },
            [&](std::size_t i, const Found& found, Within& out)
                DRUMLIN_LAMBDA { settle_vector(housed_[i], found.fraction, out); },
            [&](std::size_t i, const Found& found, const Within& within)
                DRUMLIN_LAMBDA { add_vector(housed_[i], around, found.fraction, within, gain, Folded, block); });
    }

    // With fewer registers each has a loop of its own, for the reason that `for_each_value` gives.

    HWY_NOINLINE void find_fractions(const Octaves& octaves, std::size_t k, const Block<Formula>& block,
                                     std::size_t axis, std::span<const std::uint8_t> numbers) {
        with_flag(octaves.doubling && apart_[axis] == 0, [&](auto scaled) DRUMLIN_LAMBDA {
            const Fractions along = fractions_along(octaves, k, block, axis, scaled);
            float* fractions = fractions_[axis];
#pragma GCC unroll 2
            for (const std::size_t v : numbers) {
                store(along.of(v, scaled), fractions);
                fractions += kLanes;
            }
        });
    }

    HWY_NOINLINE void settle_batch(std::span<const std::uint8_t> numbers) {
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            Floats fraction[kN];
            unroll<kN>([&](auto a) DRUMLIN_LAMBDA { fraction[a] = load(fractions_[a] + i * kLanes); });
            settle_vector(numbers[i], fraction, within_[i]);
        }
    }

    HWY_NOINLINE void add_batch(float gain, bool folded, std::span<const std::uint8_t> numbers, Block<Formula>& block) {
        const Around<Point> around = table();
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            Floats fraction[kN];
            unroll<kN>([&](auto a) DRUMLIN_LAMBDA { fraction[a] = load(fractions_[a] + i * kLanes); });
            add_vector(numbers[i], around, fraction, within_[i], splat(gain), folded, block);
        }
    }

    // Of the block.
    std::size_t vectors_;  ///< Whole ones.
    double start_[kN];
    alignas(64) float ends_[2][kN][kBlockVectors];  ///< Each vector's least and greatest lane, less the start.
    float box_[2][kN];                              ///< The least and greatest of those.
    float length_[kN];                              ///< Of a vector, on average.

    // Of the octave.
    float frequency_;
    float phase_[2][kN];  ///< Where the start is in its cell, less and plus some slack.
    double apart_[kN];    ///< The whole cells to take from a position before `kToFixed` is added.
    float first_point_[kN];
    std::array<std::int32_t, 3> size_;
    Point points_[kMostPoints];

    // Of each vector.
    float home_[kN][kBlockVectors];       ///< From the corner of the cell.
    std::uint32_t entry_[kBlockVectors];  ///< The home's place in `points_`, in bytes.
    alignas(64) float fractions_[kN][kBatch * kLanes];
    Within within_[kBatch];
    std::uint8_t housed_[kBlockVectors + kMaxLanes];
    std::uint8_t strays_[kBlockVectors + kMaxLanes];
    std::size_t stray_count_;
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
