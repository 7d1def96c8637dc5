#pragma once

#include <bit>
#include <numeric>

#include "erosion/tile.hpp"

namespace drumlin::erosion {

/// Reaches, listed by the squares of a square area that they touch. The lists of a row of squares lie end to end.
class Bins {
  public:
    enum class Of : std::uint8_t { all, rivers };

    /// `reaches` must outlive it.
    Bins(const Rect& area, float bin_side, std::span<const Reach> reaches, Of which)
        : reaches_(reaches),
          corner_(area.low),
          density_(1 / bin_side),
          side_(static_cast<std::size_t>((area.high.x - area.low.x) * density_) + 1),
          starts_(side_ * side_ + 1) {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> entries;
        entries.reserve(2 * reaches.size());
        for (std::size_t i = 0; i < reaches.size(); ++i) {
            if (which == Of::rivers && !reaches[i].wet()) continue;
            for_rows(reaches[i].box(), [&](std::size_t first, std::size_t end) {
                for (std::size_t bin = first; bin < end; ++bin) entries.emplace_back(bin, i);
                return false;
            });
        }
        for (const auto& [bin, owner] : entries) ++starts_[bin];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        items_.resize(entries.size());
        for (const auto& [bin, owner] : entries) items_[--starts_[bin]] = {reaches[owner].box(), owner};
    }

    /// Whether `test` holds for a reach that touches `box`, other than the one numbered `owner`.
    template <class Test>
    [[nodiscard]] bool any(const Rect& box, std::size_t owner, const Test& test) const {
        return for_rows(box, [&](std::size_t first_bin, std::size_t end_bin) {
            for (std::size_t first = starts_[first_bin], end = starts_[end_bin]; first < end; first += kTogether) {
                // Marking them first saves a branch on each, which could not be predicted.
                std::uint64_t near = 0;
                for (std::size_t i = first; i < std::min(end, first + kTogether); ++i)
                    near |= (std::uint64_t{items_[i].box.touches(box)} & std::uint64_t{items_[i].owner != owner})
                            << (i - first);
                for (; near != 0; near &= near - 1) {
                    if (test(reaches_[items_[first + std::countr_zero(near)].owner])) return true;
                }
            }
            return false;
        });
    }

  private:
    static constexpr std::size_t kTogether = 64;

    struct Item {
        Rect box;
        std::uint32_t owner;
    };

    /// Gives `visit` the range of squares under `box` in each row, until it returns true.
    template <class Visit>
    bool for_rows(const Rect& box, const Visit& visit) const {
        const Cells columns = Cells::under(box.low.x - corner_.x, box.high.x - corner_.x, density_, side_);
        const Cells rows = Cells::under(box.low.z - corner_.z, box.high.z - corner_.z, density_, side_);
        for (std::int64_t row = rows.first; row <= rows.last && columns.first <= columns.last; ++row) {
            if (visit(row * side_ + columns.first, row * side_ + columns.last + 1)) return true;
        }
        return false;
    }

    std::span<const Reach> reaches_;
    Point corner_;
    float density_;
    std::size_t side_;
    std::vector<std::uint32_t> starts_;
    std::vector<Item> items_;
};

}  // namespace drumlin::erosion
