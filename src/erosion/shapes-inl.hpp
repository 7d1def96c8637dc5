// Splines and lines, for a vector of positions at a time.

#if defined(DRUMLIN_EROSION_SHAPES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_EROSION_SHAPES_INL
#undef DRUMLIN_EROSION_SHAPES_INL
#else
#define DRUMLIN_EROSION_SHAPES_INL
#endif

#include "base/vectors-inl.hpp"
#include "erosion/raster.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::erosion::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;
using Ints = hn::Vec<hn::ScalableTag<std::int32_t>>;

HWY_INLINE Floats saturate(Floats value) { return hn::Min(hn::Max(value, splat(0.0F)), splat(1.0F)); }
HWY_INLINE Floats blend(Floats a, Floats b, Floats share) { return a + share * (b - a); }

HWY_INLINE Floats ease(float low, float high, Floats value) {
    const Floats t = saturate((value - splat(low)) * splat(1 / (high - low)));
    return t * t * (splat(3.0F) - t - t);
}

/// Where positions lie beside a line.
struct Beside {
    Floats beyond;  ///< 0 level with its start and 1 with its end, and unlimited.
    Floats along;   ///< The same, of the nearest point on it.
    Floats distance;
};

class Ruler {
  public:
    HWY_INLINE explicit Ruler(const Line& line)
        : from_(line.from), span_(line.span()), scale_(1 / (span_.x * span_.x + span_.z * span_.z + 1e-9F)) {}

    [[nodiscard]] HWY_INLINE Beside measure(Floats x, Floats z) const {
        const Floats east = x - splat(from_.x);
        const Floats south = z - splat(from_.z);
        const Floats beyond = (east * splat(span_.x) + south * splat(span_.z)) * splat(scale_);
        const Floats along = saturate(beyond);
        const Floats dx = east - along * splat(span_.x);
        const Floats dz = south - along * splat(span_.z);
        return {beyond, along, hn::Sqrt(dx * dx + dz * dz)};
    }

  private:
    Point from_;
    Point span_;
    float scale_;
};

/// The four lattice points that a cubic B-spline reads along one axis, and their weights.
struct Taps {
    Taps() = default;
    /// `place` is in lattice steps from the second point.
    HWY_INLINE explicit Taps(Floats place) {
        const Floats cell = hn::Floor(place);
        const Floats t = place - cell;
        const Floats u = splat(1.0F) - t;
        first = hn::ConvertTo(kInt, cell);
        weights[0] = u * u * u * splat(1.0F / 6);
        weights[1] = t * t * (t * splat(0.5F) - splat(1.0F)) + splat(2.0F / 3);
        weights[2] = u * u * (u * splat(0.5F) - splat(1.0F)) + splat(2.0F / 3);
        weights[3] = t * t * t * splat(1.0F / 6);
    }

    template <class Read>
    [[nodiscard]] HWY_INLINE Floats sum(const Read& read) const {
        return (weights[0] * read(0) + weights[1] * read(1)) + (weights[2] * read(2) + weights[3] * read(3));
    }

    Ints first;
    Floats weights[4];
};

/// The spline of a raster at scattered places.
HWY_INLINE Floats spline_at(const Raster& raster, const Taps& across, const Taps& down) {
    const Ints corner = down.first * hn::Set(kInt, static_cast<std::int32_t>(raster.side)) + across.first;
    return down.sum([&](std::size_t row) DRUMLIN_LAMBDA {
        return across.sum([&](std::size_t column) DRUMLIN_LAMBDA {
            return hn::GatherIndex(kFloat, &raster[row * raster.side + column], corner);
        });
    });
}

/// The same bits for a strip of a grid, one vector wide. Rows of the raster are blended across only once.
class SplineStrip {
  public:
    HWY_INLINE SplineStrip(const Raster& raster, Floats places)
        : across_(places), raster_(raster), least_(hn::GetLane(hn::MinOfLanes(kInt, across_.first))) {
        compact_ = hn::GetLane(hn::MaxOfLanes(kInt, across_.first)) - least_ < static_cast<std::int32_t>(kLanes);
    }

    /// `weights` are those of `Taps`, `stride` floats apart.
    HWY_INLINE Floats at(std::int32_t first_row, const float* weights, std::size_t stride) {
        if (first_row == first_row_ + 1) {
            unroll<3>([&](auto k) DRUMLIN_LAMBDA { rows_[k] = rows_[k + 1]; });
            rows_[3] = blend_row(first_row + 3);
        } else if (first_row != first_row_) {
            unroll<4>([&](auto k) DRUMLIN_LAMBDA { rows_[k] = blend_row(first_row + k); });
        }
        first_row_ = first_row;
        Taps down;
        unroll<4>([&](auto k) DRUMLIN_LAMBDA { down.weights[k] = splat(weights[k * stride]); });
        return down.sum([&](std::size_t k) DRUMLIN_LAMBDA { return rows_[k]; });
    }

  private:
    [[nodiscard]] HWY_INLINE Floats blend_row(std::size_t row) const {
        const float* values = &raster_[row * raster_.side];
        if (!compact_) {
            return across_.sum([&](std::size_t k)
                                   DRUMLIN_LAMBDA { return hn::GatherIndex(kFloat, values + k, across_.first); });
        }
        const auto lanes = hn::IndicesFromVec(kFloat, across_.first - hn::Set(kInt, least_));
        return across_.sum([&](std::size_t k)
                               DRUMLIN_LAMBDA { return hn::TableLookupLanes(load(values + least_ + k), lanes); });
    }

    Taps across_;
    Floats rows_[4] = {};
    const Raster& raster_;
    std::int32_t least_;
    std::int32_t first_row_ = -2;
    bool compact_;
};

/// The taps of up to `kRows` rows of a grid.
template <std::size_t kRows>
struct RowTaps {
    HWY_INLINE void set(std::size_t row, Floats places) {
        const Taps taps(places);
        store(taps.first, first + row);
        unroll<4>([&](auto k) DRUMLIN_LAMBDA { store(taps.weights[k], weights[k] + row); });
    }
    HWY_INLINE Floats read(SplineStrip& strip, std::size_t row) const {
        return strip.at(first[row], &weights[0][0] + row, kRows);
    }

    std::int32_t first[kRows];
    float weights[4][kRows];
};

/// Calls `body(index, column, row)` for vectors of a square lattice that together hold every cell under `box`.
/// A vector may run on past the box, and into the next row.
template <class Body>
HWY_INLINE void for_cells_under(const Rect& box, const Raster& lattice, const Body& body) {
    const float density = 1 / lattice.spacing;
    const Cells columns = Cells::under(box.low.x, box.high.x, density, lattice.side);
    const Cells rows = Cells::under(box.low.z, box.high.z, density, lattice.side);
    for (std::int64_t column = columns.first; column <= columns.last; column += kLanes) {
        for (std::int64_t row = rows.first; row <= rows.last; ++row) body(row * lattice.side + column, column, row);
    }
}

}  // namespace drumlin::erosion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
