// The two ways in which a block's positions can lie. Whatever is written over both gives both the same bits.

#if defined(DRUMLIN_EROSION_LAYOUTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_EROSION_LAYOUTS_INL
#undef DRUMLIN_EROSION_LAYOUTS_INL
#else
#define DRUMLIN_EROSION_LAYOUTS_INL
#endif

#include "erosion/shade.hpp"
#include "erosion/shapes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::erosion::HWY_NAMESPACE {

static_assert(Block::kMostRows <= RowTaps::kMostRows);

HWY_INLINE FloatMask between(Floats values, float low, float high) {
    return hn::And(values >= splat(low), values <= splat(high));
}

class GridLayout {
  public:
    HWY_INLINE explicit GridLayout(const Block& block) : block_(block) {}

    /// Calls `body(index, spline)` for each vector.
    template <class Body>
    HWY_INLINE void interpolate(const Raster& raster, const Body& body) const {
        const std::size_t stride = block_.stride;
        const std::size_t rows = block_.rows;
        const Floats density = splat(1 / raster.spacing);
        const RowTaps down(rows, [&](std::size_t row) DRUMLIN_LAMBDA { return load(block_.z + row) * density; });
        for (std::size_t column = 0; column < block_.columns; column += kLanes) {
            const SplineStrip strip(raster, Taps(load(block_.x + column) * density), down);
            for (std::size_t row = 0; row < rows; ++row) body(row * stride + column, strip.at(row));
        }
    }

    /// Calls `body(index, x, z)` for vectors that together hold every position in `box`.
    template <class Body>
    HWY_INLINE void for_each_in(const Rect box, const Body& body) const {
        const std::size_t stride = block_.stride;
        const float* z = block_.z;
        const auto misses = [&](std::size_t row) { return z[row] < box.low.z || z[row] > box.high.z; };
        std::size_t first = 0;
        std::size_t end = block_.rows;
        while (first < end && misses(first)) ++first;
        while (first < end && misses(end - 1)) --end;
        for (std::size_t column = 0; column < block_.columns; column += kLanes) {
            const Floats x = load(block_.x + column);
            if (hn::AllFalse(kFloat, between(x, box.low.x, box.high.x))) continue;
            for (std::size_t row = first; row < end; ++row) body(row * stride + column, x, splat(z[row]));
        }
    }

  private:
    const Block& block_;
};

class ScatteredLayout {
  public:
    HWY_INLINE explicit ScatteredLayout(const Block& block) : block_(block) {}

    template <class Body>
    HWY_INLINE void interpolate(const Raster& raster, const Body& body) const {
        const Floats density = splat(1 / raster.spacing);
        for (std::size_t i = 0; i < block_.columns; i += kLanes)
            body(i, spline_at(raster, Taps(load(block_.x + i) * density), Taps(load(block_.z + i) * density)));
    }

    template <class Body>
    HWY_INLINE void for_each_in(const Rect box, const Body& body) const {
        for (std::size_t i = 0; i < block_.columns; i += kLanes) {
            const Floats x = load(block_.x + i);
            const Floats z = load(block_.z + i);
            if (!hn::AllFalse(kFloat, hn::And(between(x, box.low.x, box.high.x), between(z, box.low.z, box.high.z))))
                body(i, x, z);
        }
    }

  private:
    const Block& block_;
};

/// Calls `body(index)` for each vector of a block's arrays.
template <class Body>
HWY_INLINE void for_each_vector(const Block block, const Body& body) {
    for (std::size_t row = 0; row < block.rows; ++row) {
        for (std::size_t column = 0; column < block.columns; column += kLanes) body(row * block.stride + column);
    }
}

/// Writes `value(index)` for each vector to the block's output.
template <class Value>
HWY_INLINE void emit(const Block block, const Value& value) {
    for (std::size_t row = 0; row < block.rows; ++row) {
        float* out = block.out + row * block.out_stride;
        const std::size_t first = row * block.stride;
        // Adding 0 turns -0 into 0. A ragged end is redone as a whole vector, which is faster than a partial store.
        const auto at = [&](std::size_t column) DRUMLIN_LAMBDA { return value(first + column) + splat(0.0F); };
        if (block.columns < kLanes) {
            store(at(0), out, block.columns);
            continue;
        }
        for (std::size_t next = 0; next < block.columns; next += kLanes) {
            const std::size_t column = std::min(next, block.columns - kLanes);
            store(at(column), out + column);
        }
    }
}

}  // namespace drumlin::erosion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
