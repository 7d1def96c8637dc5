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

static_assert(kRowAlignment % kLanes == 0);

HWY_INLINE FloatMask between(Floats values, float low, float high) {
    return hn::And(values >= splat(low), values <= splat(high));
}

class GridLayout {
  public:
    /// `lattice` is any raster of the patch.
    HWY_INLINE GridLayout(const Block& block, const Raster& lattice) : block_(block), density_(1 / lattice.spacing) {
        for (std::size_t row = 0; row < block.rows; row += kLanes)
            taps_.set(row, load(block.z + row) * splat(density_));
    }

    HWY_NOINLINE void interpolate(const Raster& raster, float* HWY_RESTRICT out) const {
        const std::size_t stride = block_.stride();
        const std::size_t rows = block_.rows;
        for (std::size_t column = 0; column < block_.columns; column += kLanes) {
            SplineStrip strip(raster, load(block_.x + column) * splat(density_));
            for (std::size_t row = 0; row < rows; ++row) store(taps_.read(strip, row), out + row * stride + column);
        }
    }

    /// Calls `body(index, x, z)` for vectors that together hold every position in `box`.
    template <class Body>
    HWY_INLINE void for_each_in(const Rect box, const Body& body) const {
        const std::size_t stride = block_.stride();
        const std::size_t rows = block_.rows;
        const float* z = block_.z;
        for (std::size_t column = 0; column < block_.columns; column += kLanes) {
            const Floats x = load(block_.x + column);
            if (hn::AllFalse(kFloat, between(x, box.low.x, box.high.x))) continue;
            for (std::size_t row = 0; row < rows; ++row) {
                if (z[row] >= box.low.z && z[row] <= box.high.z) body(row * stride + column, x, splat(z[row]));
            }
        }
    }

  private:
    const Block& block_;
    float density_;
    RowTaps<Block::kMostRows> taps_;
};

class ScatteredLayout {
  public:
    HWY_INLINE ScatteredLayout(const Block& block, const Raster& lattice)
        : block_(block), density_(1 / lattice.spacing) {}

    HWY_NOINLINE void interpolate(const Raster& raster, float* out) const {
        for (std::size_t i = 0; i < block_.columns; i += kLanes) {
            const Taps across(load(block_.x + i) * splat(density_));
            const Taps down(load(block_.z + i) * splat(density_));
            store(spline_at(raster, across, down), out + i);
        }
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
    float density_;
};

/// Calls `body(index)` for each vector of a block's arrays.
template <class Body>
HWY_INLINE void for_each_vector(const Block& block, const Body& body) {
    const std::size_t size = block.stride() * block.rows;
    for (std::size_t i = 0; i < size; i += kLanes) body(i);
}

/// Writes `value(index)` for each vector to the block's output.
template <class Value>
HWY_INLINE void emit(const Block block, const Value& value) {
    for (std::size_t row = 0; row < block.rows; ++row) {
        float* out = block.out + row * block.out_stride;
        const std::size_t first = row * block.stride();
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
