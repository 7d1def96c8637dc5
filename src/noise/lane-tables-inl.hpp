// The path of flat Perlin and value noise for a block that covers no more cells than a vector has lanes.
//
// Each of a cell's corners is then hashed once for all those cells, one to a lane, and a point picks its own with a
// shuffle. Unlike the clustered path, this need not look at where each vector lies.

#if defined(DRUMLIN_NOISE_LANE_TABLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_LANE_TABLES_INL
#undef DRUMLIN_NOISE_LANE_TABLES_INL
#else
#define DRUMLIN_NOISE_LANE_TABLES_INL
#endif

#include <optional>

#include "noise/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

/// Narrower vectors hold too few cells.
template <class Formula>
inline constexpr bool kLaneTabled =
    kLanes >= 16 && kPipelined<Formula>&& Formula::kDimensions == 2 && std::is_same_v<SumOf<Formula>, LatticeSum>;

template <class Formula>
class LaneTables {
  public:
    /// Adds octaves to a block until it covers too many cells of one, and gives their number.
    static HWY_INLINE std::size_t add_octaves(const Octaves& octaves, Block<Formula>& block) {
        const Range box[] = {measure(octaves, block, 0), measure(octaves, block, 1)};
        for (std::size_t k = 0; k < octaves.count; ++k) {
            const std::optional x = cover(octaves, k, 0, box[0]);
            const std::optional z = cover(octaves, k, 1, box[1]);
            if (!x || !z || x->count * z->count > kLanes) return k;
            const bool scaled = octaves.doubling && x->apart == 0 && z->apart == 0;
            if (!scaled) {
                rescale(block, 0, octaves.frequency[k], x->apart);
                rescale(block, 1, octaves.frequency[k], z->apart);
            }
            const auto& to_fixed = scaled ? octaves.to_near : octaves.to_fixed;
            with_flag(octaves.fractal != Fractal::fbm, [&](auto folded) DRUMLIN_LAMBDA {
                add<folded>(*x, *z, {to_fixed[0][k], to_fixed[1][k]}, octaves.weight[k], block);
            });
        }
        return octaves.count;
    }

  private:
    using Point = typename Formula::Point;
    using Within = typename Formula::Within;

    /// The cells that a block covers along one axis.
    struct Cells {
        double apart;
        std::uint32_t first;
        std::uint32_t first_word;  ///< Its last few bits are those that `split` gives for the first.
        std::uint32_t count;
    };

    /// Gives the range of one axis, which is NaN unless all of it is finite. Fills in `in_cells` on the way.
    static HWY_INLINE Range measure(const Octaves& octaves, Block<Formula>& block, std::size_t axis) {
        const Operand in = block.in[axis];
        const Doubles frequency = splat(octaves.frequency[0]);
        Doubles low = splat(*in.at<double>(0));
        Doubles high = low;
        Doubles products = hn::Zero(kDouble);
        const auto include = [&](Doubles a, Doubles b) DRUMLIN_LAMBDA {
            low = hn::Min(low, hn::Min(a, b));
            high = hn::Max(high, hn::Max(a, b));
            products = products + a * b;
        };
        const std::size_t size = block.size;
        for (std::size_t i = 0; i < size; i += kLanes) {
            const Doubles lower = load(in.at<double>(i));
            const Doubles upper = load(in.at<double>(i) + kUpperHalf);
            store(lower * frequency, block.in_cells[axis] + i);
            store(upper * frequency, block.in_cells[axis] + i + kUpperHalf);
            if (i + kLanes <= size) include(lower, upper);
        }
        include(load(in.at<double>(size - kLanes)), load(in.at<double>(size - kUpperHalf)));
        const double nan = hn::GetLane(hn::SumOfLanes(kDouble, nan_unless_finite(products)));
        return {hn::GetLane(hn::MinOfLanes(kDouble, low)) + nan, hn::GetLane(hn::MaxOfLanes(kDouble, high))};
    }

    static HWY_INLINE std::optional<Cells> cover(const Octaves& octaves, std::size_t k, std::size_t axis, Range range) {
        const double low = range.low * octaves.frequency[k];
        const double high = range.high * octaves.frequency[k];
        if (!(high - low < kLanes && std::abs(low) < 0x1p44)) return std::nullopt;
        const double apart = cells_apart(std::floor(low));
        const auto word_of = [&](double cells) DRUMLIN_LAMBDA {
            const double fixed = (cells - apart) + octaves.to_fixed[axis][k];
            return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(fixed) >> 32U) - kFixedZero;
        };
        const auto origin = static_cast<std::uint32_t>(static_cast<std::int64_t>(apart + octaves.origin[axis][k]));
        return Cells{apart, origin + word_of(low), word_of(low), word_of(high) - word_of(low) + 1};
    }

    static HWY_INLINE void rescale(Block<Formula>& block, std::size_t axis, double frequency, double apart) {
        const Operand in = block.in[axis];
        for (std::size_t i = 0, end = block.vectors() * kLanes; i < end; i += kDoubleLanes)
            store(load(in.at<double>(i)) * splat(frequency) - splat(apart), block.in_cells[axis] + i);
    }

    template <bool Folded>
    static HWY_NOINLINE void add(Cells x, Cells z, std::array<double, 2> to_fixed, float weight,
                                 Block<Formula>& block) {
        // A cell's lane is x + width z, less any multiple of the number of lanes.
        const Words width = splat(x.count);
        const Words number =
            (hn::Iota(kWord, 0) - splat(x.first_word + x.count * z.first_word)) & splat(std::uint32_t{kLanes - 1});
        const Words row = hn::ShiftRight<8>(number * splat(256 / x.count + 1));
        const Words x_key = key_of(number - row * width + splat(x.first), 0);
        Point corners[2][2];
        unroll<2>([&](auto side) DRUMLIN_LAMBDA {
            const auto ends = Formula::ends(x_key, key_of(row + splat(z.first + std::uint32_t{side}), 1));
            corners[side][0] = Formula::point_of(ends.near);
            corners[side][1] = Formula::point_of(ends.far);
        });

        struct Found {
            Floats fraction[2];
            Words lane;
        };
        const auto find = [&](std::size_t v, Found& out) DRUMLIN_LAMBDA {
            const auto place = [&](std::size_t axis) DRUMLIN_LAMBDA {
                const double* at = block.in_cells[axis] + v * kLanes;
                return split(load(at) + splat(to_fixed[axis]), load(at + kUpperHalf) + splat(to_fixed[axis]));
            };
            out = {{place(0).fraction, place(1).fraction}, place(0).cell + place(1).cell * width};
        };
        const auto settle = [&](std::size_t /*v*/, const Found& found, Within& out)
                                DRUMLIN_LAMBDA { Formula::settle(found.fraction, nullptr, out); };
        const auto complete = [&](std::size_t v, const Found& found, const Within& within) DRUMLIN_LAMBDA {
            // The shuffle ignores all but the last bits of a number, though `IndicesFromVec` would refuse them.
            const decltype(hn::IndicesFromVec(kFloat, found.lane)) lanes{found.lane.raw};
            const auto pick = [&](int across, int side, int /*y*/) DRUMLIN_LAMBDA {
                Point point;
                unroll<std::extent_v<decltype(Point::part)>>([&](auto i) DRUMLIN_LAMBDA {
                    point.part[i] = hn::TableLookupLanes(corners[side][across].part[i], lanes);
                });
                return point;
            };
            ValueOf<Formula> value;
            Formula::among(pick, found.fraction, within, splat(weight), value);
            add_to(block.sums[v], Folded, value);
        };
        pipeline<Found, Within>(block.vectors(), find, settle, complete);
    }
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
