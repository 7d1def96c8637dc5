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

/// The taps of the rows of a grid. They span no more of a raster than the largest patch has: 512 m with grain.
class RowTaps {
  public:
    static constexpr std::size_t kMostRows = 64;
    static constexpr std::size_t kMostRead = 260;

    /// `places(row)` gives a vector of them, as `Taps` takes them.
    template <class Places>
    HWY_INLINE RowTaps(std::size_t rows, const Places& places) {
        for (std::size_t row = 0; row < rows; row += kLanes) {
            const Taps taps(places(row));
            store(taps.first, first_ + row);
            unroll<4>([&](auto k) DRUMLIN_LAMBDA { store(taps.weights[k], weights_[k] + row); });
        }
        for (std::size_t row = 0; row < rows; ++row) {
            begin_ = std::min(begin_, first_[row]);
            end_ = std::max(end_, first_[row] + 4);
        }
    }

  private:
    friend class SplineStrip;

    std::int32_t first_[kMostRows];
    float weights_[4][kMostRows];
    std::int32_t begin_ = std::numeric_limits<std::int32_t>::max();
    std::int32_t end_ = 0;
};

/// The same bits for a strip of a grid, one vector wide. Rows of the raster are blended across only once.
class SplineStrip {
  public:
    HWY_INLINE SplineStrip(const Raster& raster, const Taps& across, const RowTaps& down) : down_(down) {
        const auto blend_rows = [&](const auto& read) DRUMLIN_LAMBDA {
            const float* values = &raster[down.begin_ * raster.side];
            const std::size_t side = raster.side;
            for (std::int32_t row = 0, rows = down.end_ - down.begin_; row < rows; ++row, values += side)
                rows_[row] = across.sum([&](std::size_t k) DRUMLIN_LAMBDA { return read(values + k); });
        };
        const Ints least = hn::MinOfLanes(kInt, across.first);
        if (hn::AllTrue(kInt, across.first - least < hn::Set(kInt, kLanes))) {
            const auto lanes = hn::IndicesFromVec(kFloat, across.first - least);
            const std::int32_t first = hn::GetLane(least);
            blend_rows([&](const float* from)
                           DRUMLIN_LAMBDA { return hn::TableLookupLanes(load(from + first), lanes); });
        } else {
            blend_rows([&](const float* from) DRUMLIN_LAMBDA { return hn::GatherIndex(kFloat, from, across.first); });
        }
    }

    [[nodiscard]] HWY_INLINE Floats at(std::size_t row) const {
        Taps down;
        unroll<4>([&](auto k) DRUMLIN_LAMBDA { down.weights[k] = splat(down_.weights_[k][row]); });
        const Floats* rows = rows_ + (down_.first_[row] - down_.begin_);
        return down.sum([&](std::size_t k) DRUMLIN_LAMBDA { return rows[k]; });
    }

  private:
    const RowTaps& down_;
    Floats rows_[RowTaps::kMostRead];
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
