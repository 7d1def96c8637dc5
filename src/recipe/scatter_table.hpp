#pragma once

#include <drumlin/scatter.hpp>
#include <drumlin/seed.hpp>
#include <memory>
#include <vector>

#include "recipe/ground.hpp"
#include "recipe/own_structure.hpp"
#include "structure/stock.hpp"

namespace drumlin::recipe {

/// A recipe's `[[scatter]]`.
struct ScatterTable {
    /// How a rule places things.
    struct Placement {
        std::uint64_t stream = 0;
        /// From 0 to 1: that a site is taken. It depends on y, the anchor's, only for all surfaces.
        field::NodeId chance = 0;
        field::NodeId possible = 0;       ///< The chance is above 0.
        field::NodeId chance_on_top = 0;  ///< Flat: at the field `height`, and 0 where water forbids it.
        double clearance = 0;
        bool in_water = false;
        /// Blocks need so many of its sites that its chance is best computed with them, for every column.
        bool surveyed = false;
        std::shared_ptr<const structure::Stock> stock = {};  ///< Null for points alone.
    };

    std::vector<ScatterRule> rules;
    std::vector<Placement> placements;  ///< One for each rule.
};

/// What rules make their things from.
struct Supplies {
    const BlockTable& blocks;
    const OwnStructures& own;
    Library& library;
};

/// Throws a `Failure`.
[[nodiscard]] ScatterTable read_scatter(const std::vector<Toml>& entries, const Seed& seed, const Ground& ground,
                                        const Supplies& supplies, const Reader& reader);

}  // namespace drumlin::recipe
