#pragma once

#include <algorithm>
#include <functional>

#include "base/operand.hpp"
#include "export/format.hpp"

namespace drumlin::exporting {

/// A grid cut into squares of `side` samples, each of which starts on the last row or column of the one before.
/// They are counted along the rows from the north-west. Those at the east and south may be smaller.
struct Tiling {
    Grid whole;
    std::int64_t side = 2;
    std::int64_t across = std::max<std::int64_t>(divide_up(whole.x.count - 1, side - 1), 1);
    std::int64_t down = std::max<std::int64_t>(divide_up(whole.z.count - 1, side - 1), 1);

    [[nodiscard]] std::int64_t count() const { return across * down; }
    [[nodiscard]] Grid tile(std::int64_t index) const;
};

/// Does the job for one tile, which has that tile's grid and its own progress from 0 to 1.
using TileWork = std::function<Result<void>(std::int64_t index, const Job& part)>;

/// Calls `work` for tiles `first` up to `end`: many at once if there are enough, and otherwise in turn, with all the
/// threads for each. Stops with the error of the first that has one.
[[nodiscard]] Result<void> for_each_tile(const Job& job, const Tiling& tiling, std::int64_t first, std::int64_t end,
                                         Range share, const TileWork& work);

}  // namespace drumlin::exporting
