// Which columns the vectors of a grid's row hold.
//
// A store that straddles two lines of the cache is slow, and allocators align to less than a wide vector. So all the
// vectors but the last follow on from column `lead`, and the last takes what they leave at both ends.

#if defined(DRUMLIN_NOISE_ROW_LAYOUT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_ROW_LAYOUT_INL
#undef DRUMLIN_NOISE_ROW_LAYOUT_INL
#else
#define DRUMLIN_NOISE_ROW_LAYOUT_INL
#endif

#include <array>

#include "noise/cells-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

class RowLayout {
  public:
    using LastColumns = std::array<double, kLanes>;

    std::size_t vectors = 0;
    std::size_t lead = 0;

    RowLayout() = default;
    /// The row starts `out_of_line` floats past the start of a whole vector in memory.
    RowLayout(std::size_t columns, std::size_t out_of_line) : vectors(divide_up(columns, kLanes)) {
        if (columns % kLanes == 0 && (kMasked || out_of_line == kUpperHalf)) lead = (kLanes - out_of_line) % kLanes;
        tail_ = lead + (vectors - 1) * kLanes;
        // Without masks, a ragged end overlaps the vector before it.
        if (!kMasked && lead == 0) tail_ = std::max(columns, kLanes) - kLanes;
        tail_lanes_ = columns - tail_;
    }

    /// The last vector's share of a row's coordinates: the tail, and then the lead.
    [[nodiscard]] HWY_INLINE LastColumns last_of(const double* row) const {
        LastColumns last;
        std::copy_n(row + tail_, kLanes, last.begin());
        std::copy_n(row, lead, last.end() - lead);
        return last;
    }

    HWY_INLINE void store_last(Floats values, float* row) const {
#if HWY_TARGET == HWY_AVX3
        const FloatMask in_tail = hn::FirstN(kFloat, tail_lanes_);
        hn::BlendedStore(values, in_tail, kFloat, row + tail_);
        if (lead > 0) hn::BlendedStore(values, hn::Not(in_tail), kFloat, row - tail_lanes_);
#else
        if (lead > 0) {
            store(lower_half(values), row + tail_);
            return store(upper_half(values), row);
        }
        store(values, row + tail_, tail_lanes_);
#endif
    }

  private:
    /// Whether some lanes can be stored as quickly as all.
    static constexpr bool kMasked = HWY_TARGET == HWY_AVX3;

    std::size_t tail_ = 0;  ///< Its first column.
    std::size_t tail_lanes_ = 0;
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
