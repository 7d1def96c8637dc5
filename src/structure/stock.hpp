#pragma once

#include <algorithm>
#include <array>
#include <drumlin/grid.hpp>
#include <drumlin/scatter.hpp>
#include <functional>
#include <vector>

#include "base/lazy.hpp"

namespace drumlin::structure {

/// Equal blocks in a row that runs east, from a place relative to the anchor.
struct Run {
    std::int16_t x;
    std::int16_t y;
    std::int16_t z;
    std::int16_t length;
    BlockId block;
};

struct Specimen {
    Structure structure = {};
    /// The blocks beneath a wide foot, relative to the anchor. It stands only where all of them are solid.
    std::vector<BlockPos> supports = {};
    std::vector<Run> runs = {};  ///< The structure without its air. A stock fills them in.
};

inline constexpr std::int64_t kDeepestRoot = 6;

/// How far down a foot goes if it reaches `widest` blocks from its anchor.
[[nodiscard]] constexpr std::int64_t root_depth(std::int64_t widest) {
    return widest == 0 ? 0 : std::min(1 + (widest + 1) / 2, kDeepestRoot);
}

/// The specimens of one scatter rule, each made when it is first needed. Safe to share between threads.
class Stock {
  public:
    /// Must be pure.
    using Maker = std::function<Specimen(std::uint32_t variant, double size)>;

    /// No specimen has a block more than `reach` to any side of its anchor, or is more than `height` tall above it.
    Stock(Maker maker, std::uint32_t variants, Range sizes, std::int64_t reach, std::int64_t height);
    explicit Stock(BlockId single);

    [[nodiscard]] std::int64_t reach() const { return reach_; }
    [[nodiscard]] std::int64_t height() const { return height_; }

    /// The specimen of the nearest of a few sizes, at the nearest quarter turn. It lives as long as the stock.
    [[nodiscard]] const Specimen& specimen(std::uint32_t variant, float size, float turn) const;

  private:
    struct Turns {
        Turns(const Maker& maker, std::uint32_t variant, double size);
        std::array<Specimen, 4> specimens;
    };

    Maker maker_;
    std::uint32_t variants_;
    Range sizes_;
    std::size_t size_steps_;
    std::int64_t reach_;
    std::int64_t height_;
    std::vector<Lazy<Turns>> made_;
};

}  // namespace drumlin::structure
