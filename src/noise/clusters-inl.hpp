// The path for points that lie close to those before and after them: a warped grid, a mesh, a route.
//
// All the lanes of a vector then usually share their lattice points. So those of a whole block are hashed
// once, into a table, and a vector needs only its fractions. Where a vector lies is guessed from its first and
// last lanes; every lane is then checked, and a vector that strays is left to the path for scattered points.
//
// A formula F supplies:
//
//   kClusters        whether it gains from this path
//   on_lattice       a position in cells, as steps along its lattice. Rounded down, that is the position's home
//   Point, point_at  what a lattice point holds, from its keys
//   kPointsBehind    how many points before the home it reads along each axis; it reads one after
//   Within, settle   the part of the formula that reads no points, and any check of its own that lanes are at home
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
    /// Whether the block's points are close enough for some octave to gain.
    HWY_INLINE bool survey(const Octaves& octaves, const Block<Formula>& block) {
        vectors_ = block.size / kLanes;
        if (vectors_ < kFewestVectors) return false;
        const double coarsest = std::min(octaves.frequency[0], octaves.frequency[octaves.count - 1]);
        const auto is_short = [&](std::size_t v) DRUMLIN_LAMBDA {
            double length = 0;
            for (const Operand& axis : block.in)
                length += std::abs(axis.at<double>(v * kLanes)[kLanes - 1] - *axis.at<double>(v * kLanes));
            return length * coarsest < 1;
        };
        return (is_short(0) || is_short(1)) && measure(block);
    }

    /// Fills the tables for octave `k`, unless too few vectors would share their entries.
    HWY_NOINLINE bool frame(const Octaves& octaves, std::size_t k) {
        frequency_ = static_cast<float>(octaves.frequency[k]);
        float length = 0;
        for (std::size_t a = 0; a < kN; ++a) length += Formula::on_lattice(length_, a) * frequency_;
        if (!(length < kLongestVector)) return false;

        double whole[kN];
        std::uint32_t cell[kN];
        for (std::size_t a = 0; a < kN; ++a) {
            const double scaled = hn::GetLane(Locator(octaves, k, a).scaled(splat(start_[a])));
            if (!(std::abs(scaled) < 0x1p48)) return false;  // Not far past this, cells stop being consecutive.
            whole[a] = std::floor(scaled);
            phase_[a] = static_cast<float>(scaled - whole[a]);
            cell[a] = static_cast<std::uint32_t>(static_cast<std::int64_t>(whole[a] + octaves.origin[a][k]));
        }
        const Whereabouts low = whereabouts([&](std::size_t a) DRUMLIN_LAMBDA { return splat(box_[0][a]); });
        const Whereabouts high = whereabouts([&](std::size_t a) DRUMLIN_LAMBDA { return splat(box_[1][a]); });
        float points = 1;
        float size[3] = {1, 1, 1};
        for (std::size_t a = 0; a < kN; ++a) {
            first_point_[a] = hn::GetLane(low.home[a]) - Formula::kPointsBehind;
            points *= size[a] = hn::GetLane(high.home[a]) + 2 - first_point_[a];
        }
        if (!(points <= static_cast<float>(std::min(kMostPoints, 4 * vectors_)))) return false;

        std::uint32_t keys[3] = {};
        for (std::size_t a = 0; a < kN; ++a) {
            const double first = whole[a] + hn::GetLane(low.cell[a]);
            shift_is_exact_[a] = shift_is_exact(first, whole[a] + hn::GetLane(high.cell[a]));
            lift_[a] = (shift_is_exact_[a] ? octaves.shift[a][k] : 0) - whole[a];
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
        for (std::size_t first = 0; first < housed; first += kBatch) {
            std::span numbers(housed_ + first, std::min(kBatch, housed - first));
            find_fractions(octaves, k, block, numbers);
            if (HWY_UNLIKELY(!settle_batch(octaves.gain[k], numbers))) numbers = drop_strays(octaves.gain[k], numbers);
            add_batch(octaves.gain[k], octaves.fractal != Fractal::fbm, numbers, block);
        }
        return {strays_, stray_count_};
    }

  private:
    using Point = typename Formula::Point;
    using Within = typename Formula::Within;

    static constexpr std::size_t kN = Formula::kDimensions;
    static constexpr bool kSquare = std::is_base_of_v<SquareLattice<kN>, Formula>;
    static constexpr std::size_t kFewestVectors = 8;
    static constexpr std::size_t kMostPoints = 192;
    static constexpr std::size_t kBatch = 32;
    /// The most lattice steps that a vector may span on average, over all axes. That share of them strays.
    static constexpr float kLongestVector = 0.55F;

    /// Whether adding an octave's shift rounds no position in these cells, or comes last. The shift and the cell's
    /// corner can then be applied as one number. A shift has 32 bits, and a sum loses one only past a power of two.
    static bool shift_is_exact(double first_cell, double last_cell) {
        if (std::max(-first_cell, last_cell) >= 0x1p19) return false;
        return last_cell < 1 || std::bit_floor(static_cast<std::uint32_t>(last_cell)) < first_cell;
    }

    /// Notes where each vector's ends are. False if any is not finite.
    HWY_NOINLINE bool measure(const Block<Formula>& block) {
        const std::size_t vectors = vectors_;
        for (std::size_t a = 0; a < kN; ++a) {
            const Operand in = block.in[a];
            const double start = start_[a] = *in.at<double>(0);
            for (std::size_t v = 0; v < vectors; ++v) {
                ends_[0][a][v] = static_cast<float>(*in.at<double>(v * kLanes) - start);
                ends_[1][a][v] = static_cast<float>(in.at<double>(v * kLanes)[kLanes - 1] - start);
            }
            for (std::size_t v = vectors; v % kLanes != 0; ++v) ends_[0][a][v] = ends_[1][a][v] = 0;
            Floats low = hn::Zero(kFloat);
            Floats high = low;
            Floats length = low;
            for (std::size_t v = 0; v < vectors; v += kLanes) {
                const Floats first = load(ends_[0][a] + v);
                low = hn::Min(low, first);
                high = hn::Max(high, first);
                length = length + hn::Abs(load(ends_[1][a] + v) - first);
            }
            box_[0][a] = hn::GetLane(hn::MinOfLanes(kFloat, low));
            box_[1][a] = hn::GetLane(hn::MaxOfLanes(kFloat, high));
            length_[a] = hn::GetLane(hn::SumOfLanes(kFloat, length)) / static_cast<float>(vectors);
            if (!std::isfinite(length_[a])) return false;
        }
        return true;
    }

    /// Where some offsets from the block's first point lie, from the corner of that point's cell. It never
    /// falls as an offset rises, so the box's corners bound all that is within it.
    struct Whereabouts {
        Floats cell[kN];
        Floats home[kN];
    };

    template <class OffsetOf>
    [[nodiscard]] HWY_INLINE Whereabouts whereabouts(const OffsetOf& offset_of) const {
        Floats position[kN];
        Whereabouts at;
        unroll<kN>([&](auto a) DRUMLIN_LAMBDA { position[a] = offset_of(a) * splat(frequency_) + splat(phase_[a]); });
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
            const Whereabouts at = whereabouts([&](std::size_t a) DRUMLIN_LAMBDA { return load(ends_[0][a] + v); });
            const Whereabouts last = whereabouts([&](std::size_t a) DRUMLIN_LAMBDA { return load(ends_[1][a] + v); });
            FloatMask shared = at.home[0] == last.home[0];
            Floats entry = hn::Zero(kFloat);
            unroll<kN>([&](auto i) DRUMLIN_LAMBDA {
                constexpr std::size_t kAxis = kN - 1 - i;
                shared =
                    hn::And(shared, hn::And(at.cell[kAxis] == last.cell[kAxis], at.home[kAxis] == last.home[kAxis]));
                entry = entry * splat(static_cast<float>(size_[kAxis])) + (at.home[kAxis] - splat(first_point_[kAxis]));
                if (!kSquare) store(at.home[kAxis] - Formula::on_lattice(at.cell, kAxis), home_[kAxis] + v);
                float cells[kLanes];
                store(at.cell[kAxis], cells);
                for (const std::size_t half : {std::size_t{0}, kUpperHalf})
                    store(splat(lift_[kAxis]) - widen(hn::LoadU(kNarrow, cells + half)), lifts_[kAxis] + v + half);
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

    HWY_NOINLINE void find_fractions(const Octaves& octaves, std::size_t k, const Block<Formula>& block,
                                     std::span<const std::uint8_t> numbers) {
        for (std::size_t a = 0; a < kN; ++a) {
            const Doubles frequency = splat(octaves.frequency[k]);
            const Doubles shift = splat(octaves.shift[a][k]);
            const Operand in = block.in[a];
            const auto fill = [&](const auto& fraction_of) DRUMLIN_LAMBDA {
                const double* lifts = lifts_[a];
                float* fractions = fractions_[a];
#pragma GCC unroll 2
                for (const std::size_t v : numbers) {
                    const Doubles lift = splat(lifts[v]);
                    for (const std::size_t half : {std::size_t{0}, kUpperHalf})
                        store(narrow(fraction_of(load(in.at<double>(v * kLanes) + half), lift)), fractions + half);
                    fractions += kLanes;
                }
            };
            if (shift_is_exact_[a]) {
                fill([&](Doubles at, Doubles lift) DRUMLIN_LAMBDA { return in_cells(at, frequency, lift); });
            } else {
                fill([&](Doubles at, Doubles lift) DRUMLIN_LAMBDA { return in_cells(at, frequency, shift) + lift; });
            }
        }
    }

    HWY_INLINE void settle(std::size_t i, std::size_t v, Floats gain, Within& out, FractionCheck& check) const {
        Floats fraction[kN];
        Floats home[kN];
        unroll<kN>([&](auto a) DRUMLIN_LAMBDA {
            fraction[a] = load(fractions_[a] + i * kLanes);
            home[a] = splat(kSquare ? 0 : home_[a][v]);
            check.add(fraction[a]);
        });
        Formula::settle(fraction, home, gain, out, check);
    }

    /// False if some lane is not where its vector's ends are.
    HWY_NOINLINE bool settle_batch(float gain, std::span<const std::uint8_t> numbers) {
        FractionCheck check;
        for (std::size_t i = 0; i < numbers.size(); ++i) settle(i, numbers[i], splat(gain), within_[i], check);
        return check.passed();
    }

    /// Settles the batch again without the vectors that have such a lane, and gives the rest.
    HWY_NOINLINE std::span<std::uint8_t> drop_strays(float gain, std::span<std::uint8_t> numbers) {
        std::size_t kept = 0;
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            FractionCheck check;
            settle(i, numbers[i], splat(gain), within_[kept], check);
            for (float* fractions : fractions_) store(load(fractions + i * kLanes), fractions + kept * kLanes);
            (check.passed() ? numbers[kept++] : strays_[stray_count_++]) = numbers[i];
        }
        return numbers.first(kept);
    }

    HWY_NOINLINE void add_batch(float gain, bool folded, std::span<const std::uint8_t> numbers, Block<Formula>& block) {
        const std::ptrdiff_t row = size_[0];
        const std::ptrdiff_t layer = row * size_[1];
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const std::size_t v = numbers[i];
            Floats fraction[kN];
            unroll<kN>([&](auto a) DRUMLIN_LAMBDA { fraction[a] = load(fractions_[a] + i * kLanes); });
            const auto* entry = reinterpret_cast<const Point*>(reinterpret_cast<const char*>(points_) + entry_[v]);
            SumOf<Formula> value;
            if (HWY_LIKELY(Formula::among({entry, row, layer}, fraction, within_[i], splat(gain), value))) {
                add_to(block.sums[v], folded, value);
            } else {
                strays_[stray_count_++] = static_cast<std::uint8_t>(v);
            }
        }
    }

    // Of the block.
    std::size_t vectors_;  ///< Whole ones.
    double start_[kN];
    alignas(64) float ends_[2][kN][kBlockVectors];  ///< Each vector's first and last lane, less the start.
    float box_[2][kN];                              ///< The least and greatest of the first lanes.
    float length_[kN];                              ///< Of a vector, on average.

    // Of the octave.
    float frequency_;
    float phase_[kN];  ///< Where the start is in its cell.
    double lift_[kN];  ///< Less the corner of that cell, plus the shift if that is exact.
    bool shift_is_exact_[kN];
    float first_point_[kN];
    std::array<std::int32_t, 3> size_;
    Point points_[kMostPoints];

    // Of each vector.
    alignas(64) double lifts_[kN][kBlockVectors];  ///< As `lift_`, for its own cell.
    float home_[kN][kBlockVectors];                ///< From the corner of the cell.
    std::uint32_t entry_[kBlockVectors];           ///< The home's place in `points_`, in bytes.
    float fractions_[kN][kBatch * kLanes];
    Within within_[kBatch];
    std::uint8_t housed_[kBlockVectors + kMaxLanes];
    std::uint8_t strays_[kBlockVectors + kMaxLanes];
    std::size_t stray_count_;
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
