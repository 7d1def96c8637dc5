#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "base/shared_cache.hpp"
#include "field/conditions.hpp"
#include "recipe/resolve.hpp"

namespace drumlin::world {

/// Blocks are made a square of columns at a time.
inline constexpr std::int64_t kFootprintSide = 32;
inline constexpr std::size_t kFootprintColumns = kFootprintSide * kFootprintSide;

[[nodiscard]] constexpr bool overlap(Layers a, Layers b) { return a.low < b.high && b.low < a.high; }

/// Such a floor tells nothing of the surface.
[[nodiscard]] constexpr bool is_clamped(double floor) {
    return floor <= -recipe::kHighestBlock || floor >= recipe::kHighestBlock;
}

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

    /// The first output of the columns tells what is solid.
    Footprint(field::Columns of, std::span<const std::size_t> rule_outputs)
        : columns(std::move(of)), solid(columns, std::array<std::size_t, 1>{}), rules(columns, rule_outputs) {}
    [[nodiscard]] std::size_t bytes() const;
    /// Empty unless finding the tops has settled it.
    [[nodiscard]] std::optional<bool> is_solid(std::size_t column, std::int64_t y) const;

    field::Columns columns;
    field::Conditions solid;
    field::Conditions rules;
    Each<float> height;
    Each<std::int32_t> top;  ///< The y of the highest solid block, or `field::kNoTop`.
    Each<std::int32_t> floor;
    Each<std::int32_t> water_top;
    Each<std::uint16_t> biome;
    std::vector<Each<std::uint16_t>> depths;   ///< Of the layers whose depth varies.
    std::int64_t deepest_on_all_surfaces = 0;  ///< Of the soils of biomes that cover every upward face.

    Extremes surface;  ///< Holds each top block and the soil beneath it.
    Extremes water;
    Layers all_water;                           ///< Where every column has water, if it is not solid.
    Layers all_open;                            ///< Known to hold nothing solid.
    std::map<std::int64_t, field::Mask> slabs;  ///< Of `solid`, as tested to find the tops.
};

/// A ground, compiled, and the footprints that were last made of it. Safe to share between threads.
class Survey {
  public:
    struct Layer {
        BlockId block;
        BlockId under_water;
        std::int32_t depth;
        std::optional<std::size_t> varying;  ///< Indexes `Footprint::depths`.
    };
    struct Soil {
        std::vector<Layer> layers;
        bool all_surfaces;
    };

    /// `resolved` must outlive it. Throws a `Failure` if it has no ground.
    explicit Survey(const recipe::Resolved& resolved);

    /// The world's columns. Its y means nothing.
    [[nodiscard]] const BlockBox& bounds() const { return bounds_; }
    /// The output of `Footprint::columns` that has a scatter rule's chance, if the rule is `surveyed`.
    [[nodiscard]] std::size_t chance_of(std::size_t rule) const { return chances_[rule]; }

    [[nodiscard]] const recipe::Ground& ground() const { return ground_; }
    [[nodiscard]] const Soil& soil_of(std::size_t biome) const { return soils_[biome]; }
    /// Whether the ground can have this block before its rules.
    [[nodiscard]] bool occurs(BlockId block) const { return natural_[block]; }
    /// How many it takes to hold any id that the ground can have.
    [[nodiscard]] std::size_t id_bytes() const { return id_bytes_; }

    /// Throws a `Failure` if one of the square's columns within the bounds has a value that is not finite.
    [[nodiscard]] std::shared_ptr<const Footprint> footprint(const TileKey& square) const;

  private:
    void list_soils(const recipe::Resolved& resolved);
    [[nodiscard]] Footprint make(std::int64_t x, std::int64_t z) const;
    [[nodiscard]] field::Columns columns_at(std::int64_t x, std::int64_t z) const;
    void find_tops(Footprint& footprint) const;
    void measure(Footprint& footprint) const;

    const recipe::Ground& ground_;
    BlockBox bounds_;
    std::vector<std::size_t> chances_;
    std::vector<Soil> soils_;
    std::vector<bool> natural_;
    std::size_t id_bytes_ = 1;
    std::vector<std::size_t> rule_outputs_;
    std::vector<field::NodeId> varying_depths_;
    /// Slopes and banks read the height and the water level next door. Those are computed once, with a border.
    std::vector<field::NodeId> bordered_;
    std::optional<field::Program> bordered_program_;
    std::optional<field::Program> program_;
    SharedCache<Footprint> footprints_;
};

}  // namespace drumlin::world
