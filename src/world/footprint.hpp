#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "base/shared_cache.hpp"
#include "field/columns.hpp"
#include "recipe/resolve.hpp"

namespace drumlin::world {

/// Blocks are made a square of columns at a time. A row of it is one word of a mask.
inline constexpr std::int64_t kFootprintSide = 32;
inline constexpr std::size_t kFootprintColumns = kFootprintSide * kFootprintSide;

[[nodiscard]] constexpr bool overlap(Layers a, Layers b) { return a.low < b.high && b.low < a.high; }

/// Grows to hold what it is shown.
struct Extremes : Layers {
    Extremes() : Layers{INT64_MAX, INT64_MIN} {}

    void include(Layers more) {
        if (more.low >= more.high) return;
        low = std::min(low, more.low);
        high = std::max(high, more.high);
    }
};

/// All that the blocks above and below one square have in common.
struct Footprint {
    template <class T>
    using Each = std::array<T, kFootprintColumns>;
    static constexpr std::int32_t kNoTop = INT32_MIN;

    explicit Footprint(field::Columns of) : columns(std::move(of)) {}
    [[nodiscard]] std::size_t bytes() const;
    /// Empty unless finding the tops has settled it.
    [[nodiscard]] std::optional<bool> is_solid(std::size_t column, std::int64_t y) const;

    field::Columns columns;
    Each<float> height;
    Each<std::int32_t> top;  ///< The y of the highest solid block.
    Each<std::int32_t> floor;
    Each<std::int32_t> water_top;
    Each<std::uint16_t> biome;
    std::vector<Each<std::uint16_t>> depths;                   ///< Of the layers whose depth varies.
    std::array<std::uint32_t, kFootprintSide> all_surfaces{};  ///< Columns whose biome covers every upward face.
    std::int64_t deepest_on_all_surfaces = 0;

    Extremes surface;  ///< Holds each top block and the soil beneath it.
    Extremes water;
    Layers all_water;                           ///< Where every column has water, if it is not solid.
    Layers all_open;                            ///< Known to hold nothing solid.
    std::map<std::int64_t, field::Mask> solid;  ///< The slabs that were tested to find the tops.
};

/// A ground, compiled, and the footprints that were last made of it. Safe to share between threads.
class Survey {
  public:
    /// The output of `Footprint::columns` that tells what is solid. Each rule's condition follows it.
    static constexpr std::size_t kSolid = 0;

    struct Layer {
        BlockId block;
        BlockId under_water;
        std::int32_t depth;
        std::optional<std::size_t> varying;  ///< Indexes `Footprint::depths`.

        [[nodiscard]] std::int32_t depth_at(const Footprint& footprint, std::size_t column) const {
            return varying ? footprint.depths[*varying][column] : depth;
        }
    };

    /// `resolved` must outlive it. Throws a `Failure` if it has no ground.
    explicit Survey(const recipe::Resolved& resolved);

    /// The world's columns. Its y means nothing.
    [[nodiscard]] const BlockBox& bounds() const { return bounds_; }
    /// The output of `Footprint::columns` that has a scatter rule's chance, if the rule is `surveyed`.
    [[nodiscard]] std::size_t chance_of(std::size_t rule) const { return chances_[rule]; }

    [[nodiscard]] const std::vector<Layer>& layers_of(std::size_t biome) const { return layers_[biome]; }

    /// Throws a `Failure` if one of the square's columns within the bounds has a value that is not finite.
    [[nodiscard]] std::shared_ptr<const Footprint> footprint(const TileKey& square) const;

  private:
    [[nodiscard]] Footprint make(std::int64_t x, std::int64_t z) const;
    [[nodiscard]] field::Columns columns_at(std::int64_t x, std::int64_t z) const;
    void find_tops(Footprint& footprint) const;
    void measure(Footprint& footprint) const;

    const recipe::Ground& ground_;
    BlockBox bounds_;
    std::vector<std::size_t> chances_;
    std::vector<std::vector<Layer>> layers_;
    std::vector<field::NodeId> varying_depths_;
    /// Slopes and banks read the height and the water level next door. Those are computed once, with a border.
    std::vector<field::NodeId> bordered_;
    std::optional<field::Program> bordered_program_;
    std::optional<field::Program> program_;
    SharedCache<Footprint> footprints_;
};

}  // namespace drumlin::world
