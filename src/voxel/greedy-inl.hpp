// Greedy merging without a branch that depends on a face. Each lane sweeps one layer, a row of 32 faces at a time.
//
// Here a volume's bits follow u, its lines v, and its words the layers.

#if defined(DRUMLIN_VOXEL_GREEDY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_VOXEL_GREEDY_INL
#undef DRUMLIN_VOXEL_GREEDY_INL
#else
#define DRUMLIN_VOXEL_GREEDY_INL
#endif

#include <drumlin/chunk.hpp>
#include <optional>

#include "voxel/volume-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::voxel::HWY_NAMESPACE {

struct FaceLayers {
    const Volume* faces;
    const Volume* may_join_u;  ///< The face before, if there is one.
    const Volume* may_join_v;
    Stretch rows;  ///< These two hold every face.
    Stretch layers;
};

/// For each set of lanes, their numbers in order. Highway's `Compress` copies its table on every call under GCC.
inline constexpr auto kLanesOf = [] {
    std::array<std::array<std::int32_t, kLanes>, std::size_t{1} << kLanes> table = {};
    for (std::size_t set = 0; set < table.size(); ++set) {
        std::size_t count = 0;
        for (std::int32_t lane = 0; lane < kStep; ++lane) {
            if ((set >> lane & 1U) != 0) table[set][count++] = lane;
        }
    }
    return table;
}();

HWY_INLINE Words keep_lanes(Words words, [[maybe_unused]] std::uint32_t lanes) {
#if HWY_TARGET == HWY_SCALAR
    return words;
#else
    return hn::TableLookupLanes(words, hn::SetTableIndices(kWord, kLanesOf[lanes].data()));
#endif
}

/// How many bits in a row are set just above bit `at`.
HWY_INLINE Words run_above(Words words, Words at) { return lowest_bit(hn::Not(hn::ShiftRight<1>(words) >> at)); }

/// Spreads each bit of `seeds` downward, as far as `open` has bits.
HWY_INLINE Words spread_down(Words seeds, Words open) {
    unroll<5>([&](auto step) DRUMLIN_LAMBDA {
        constexpr int kDistance = 1 << decltype(step)::value;
        seeds = seeds | (open & hn::ShiftRight<kDistance>(seeds));
        open = open & hn::ShiftRight<kDistance>(open);
    });
    return seeds;
}

/// Cuts layers of faces into rectangles. Their order does not depend on the number of lanes.
class Rectangles {
  public:
    void find(const FaceLayers& in) {
        const Stretch layers = in.layers.in_whole_vectors();
        sweep(in, layers);
        first_of_few_rows_.reset();
        if (in.rows.end - in.rows.begin <= 16) {
            first_of_few_rows_ = std::min(in.rows.begin, 16);
            clear_line(joined_v_.line(*first_of_few_rows_));  // It ends the runs in the lower half of each word.
            swap_half_of_lines_and_bits(joined_v_, *first_of_few_rows_, layers);
        } else {
            swap_lines_and_bits(joined_v_, layers, joined_v_);
        }
        list_corners(hold_rows(in.rows, layers));
    }

    [[nodiscard]] std::size_t size() const { return size_; }

    struct Batch {
        Words u, v, layer;
        Words more_u, more_v;  ///< Its sides, less 1.
    };

    /// Lanes past the last rectangle hold some place in the chunk.
    [[nodiscard]] HWY_INLINE Batch batch(std::size_t first) const {
        const Words corner = load(&corners_[first]);
        const Words u = corner & splat(31U);
        const Words layer = hn::ShiftRight<5>(corner) & splat(31U);
        const Words v = hn::ShiftRight<10>(corner);
        Words line = u;
        Words bit = v;
        if (first_of_few_rows_) {
            const Words first_row = splat(static_cast<std::uint32_t>(*first_of_few_rows_));
            line = first_row + (u & splat(15U));
            bit = (u & splat(16U)) | ((v - first_row) & splat(15U));
        }
        return {u, v, layer, run_above(Gather(offset_in_volume(v, layer)).from(joined_u_.line(0)), u),
                run_above(Gather(offset_in_volume(line, layer)).from(joined_v_.line(0)), bit)};
    }

  private:
    // A rectangle grows by a row if all its faces can. What is left of the row starts new ones, as wide as they can be.
    HWY_NOINLINE void sweep(const FaceLayers& in, Stretch layers) {
        const Volume& all_faces = *in.faces;
        const Volume& may_join_u = *in.may_join_u;
        const Volume& may_join_v = *in.may_join_v;
        const Stretch rows = in.rows;
        clear_line(joined_u_.line(rows.begin - 1));
        clear_line(joined_v_.line(rows.end));
        for (int v = rows.begin; v < rows.end; ++v) {
            const Words has_last = splat(v == rows.begin ? 0U : ~0U);
            for (int layer = layers.begin; layer < layers.end; layer += kStep) {
                const Words faces = load(all_faces.line(v) + layer);
                const Words last = load(all_faces.line(v - 1) + layer) & has_last;
                const Words last_joined = load(joined_u_.line(v - 1) + layer);
                const Words last_inner = hn::ShiftRight<1>(last_joined);
                const Words can_grow = faces & last & load(may_join_v.line(v) + layer);

                // A carry from a rectangle's first face reaches its last only if none between is missing.
                const Words carried = (can_grow & last_inner) + hn::AndNot(last_joined, last);
                const Words grown = spread_down(carried & hn::AndNot(last_inner, can_grow), last_inner);
                const Words left = hn::AndNot(grown, faces);
                const Words newly_joined = left & (left + left) & load(may_join_u.line(v) + layer);
                store(newly_joined | (grown & last_joined), joined_u_.line(v) + layer);
                store(grown, joined_v_.line(v) + layer);
                store(left ^ newly_joined, first_faces_.line(v) + layer);
                rows_with_corners_[v][static_cast<unsigned>(layer - layers.begin) / kLanes] =
                    static_cast<std::uint8_t>(lanes_in_use(left));
            }
        }
    }

    // Apart from the sweep, since a store to an address that is not yet known can hold up every later load.
    HWY_NOINLINE std::size_t hold_rows(Stretch rows, Stretch layers) {
        std::size_t count = 0;
        for (int v = rows.begin; v < rows.end; ++v) {
            const auto lanes = rows_with_corners_[v];
            Words places =
                hn::ShiftLeft<5>(hn::Iota(kWord, 0) + splat(static_cast<std::uint32_t>(32 * v + layers.begin)));
            for (int i = 0; i < kLineVectors && layers.begin + i * kStep < layers.end; ++i) {
                count = hold(load(first_faces_.line(v) + layers.begin + i * kStep), places, lanes[i], count);
                places = places + splat(std::uint32_t{32 * kLanes});
            }
        }
        return count;
    }

    HWY_INLINE std::size_t hold(Words corners, Words places, std::uint32_t lanes, std::size_t count) {
        const Words kept_corners = keep_lanes(corners, lanes);
        const Words kept_places = keep_lanes(places, lanes);
        store(kept_corners, &held_corners_[count]);
        store(kept_places, &held_places_[count]);
        return count + static_cast<std::size_t>(std::popcount(lanes));
    }

    // Each round takes the lowest corner from every row that still has one.
    HWY_NOINLINE void list_corners(std::size_t rows) {
        std::size_t size = 0;
        while (rows > kLanes) {
            store(hn::Zero(kWord), &held_corners_[rows]);
            std::size_t left = 0;
            for (std::size_t i = 0; i < rows; i += kLanes) {
                const Words corners = load(&held_corners_[i]);
                const Words places = load(&held_places_[i]);
                store(places | lowest_bit(corners), &corners_[size + i]);
                const Words rest = corners & (corners - splat(1U));
                left = hold(rest, places, lanes_in_use(rest), left);
            }
            size += std::exchange(rows, left);
        }
        // The last few rows stay in registers: reading back what was just compressed would stall.
        Words corners = hn::IfThenElseZero(hn::FirstN(kWord, rows), load(held_corners_.data()));
        const Words places = load(held_places_.data());
        while (const std::uint32_t lanes = lanes_in_use(corners)) {
            store(keep_lanes(places | lowest_bit(corners), lanes), &corners_[size]);
            size += static_cast<std::size_t>(std::popcount(lanes));
            corners = corners & (corners - splat(1U));
        }
        store(hn::Zero(kWord), &corners_[size]);
        size_ = size;
    }

    Volume joined_u_;  // Faces in one rectangle with the face before.
    Volume joined_v_;  // After the sweep its lines follow u and its bits v.
    Volume first_faces_;
    std::array<std::array<std::uint8_t, kLineVectors>, 32> rows_with_corners_;
    std::array<std::uint32_t, 32 * 32 + kLanes> held_corners_;
    std::array<std::uint32_t, 32 * 32 + kLanes> held_places_;
    std::array<std::uint32_t, kChunkVolume + kLanes> corners_;  // Five bits each of u, layer and v.

    std::size_t size_ = 0;
    std::optional<int> first_of_few_rows_;  // Set if half a transpose was enough.
};

}  // namespace drumlin::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
