#pragma once

// The sizes of region that an engine accepts.

#include <cstdint>
#include <drumlin/export.hpp>
#include <string>
#include <vector>

namespace drumlin::exporting {

/// A region as whole square pieces.
struct Pieces {
    std::int64_t length = 1;  ///< Of a side, not counting any sample that is shared with the next piece.
    std::int64_t across = 1;
    std::int64_t down = 1;
};

struct SizeRule {
    std::string target;                 ///< As errors name it.
    std::string help = {};              ///< What makes a size legal.
    std::vector<std::int64_t> lengths;  ///< That a piece may have, the preferred first.
    std::int64_t shared = 1;            ///< 1 if neighbours have an edge in common, or else 0.
    std::int64_t most = 0;              ///< Pieces along a side.
    /// Shorter pieces are only for a region that is one piece wide or deep.
    std::int64_t least_in_a_block = 0;
    std::int64_t longest_side = std::int64_t{1} << 60;
    /// The share of the world's bounds that a default size must cover, along each side.
    double least_cover = 1;

    [[nodiscard]] Region::Size size_of(const Pieces& pieces) const;
    /// The preferred way to cover that many steps each way, if there is one.
    [[nodiscard]] std::optional<Pieces> covering(Region::Size steps) const;
    /// Fails, naming the nearest legal sizes, unless `size` is legal.
    [[nodiscard]] Result<Pieces> cut(Region::Size size) const;
};

/// `region` with a legal size if it has none: the one that suits the world's bounds, if need be with a longer step.
[[nodiscard]] Result<Region> with_legal_size(const World& world, Region region, const SizeRule& rule);

}  // namespace drumlin::exporting
