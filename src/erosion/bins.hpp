#pragma once

#include <vector>

#include "erosion/geometry.hpp"

namespace drumlin::erosion {

/// Lines, listed by the squares of a square area that they touch.
class Bins {
  public:
    Bins(const Rect& area, float bin_side)
        : corner_(area.low),
          density_(1 / bin_side),
          side_(static_cast<std::size_t>((area.high.x - area.low.x) * density_) + 1),
          heads_(side_ * side_, kEnd) {}

    void add(const Line& line, std::size_t owner) {
        const Rect box = line.box();
        for_bins(box, [&](std::size_t bin) {
            items_.push_back({line, box, static_cast<std::uint32_t>(owner), heads_[bin]});
            heads_[bin] = static_cast<std::uint32_t>(items_.size() - 1);
        });
    }

    /// Whether `test` holds for a line that touches `box` and has another owner.
    template <class Test>
    [[nodiscard]] bool any(const Rect& box, std::size_t owner, const Test& test) const {
        bool found = false;
        for_bins(box, [&](std::size_t bin) {
            for (std::uint32_t i = heads_[bin]; i != kEnd && !found; i = items_[i].next)
                found = items_[i].box.touches(box) && items_[i].owner != owner && test(items_[i].line);
        });
        return found;
    }

  private:
    static constexpr std::uint32_t kEnd = ~std::uint32_t{0};
    struct Item {
        Line line;
        Rect box;
        std::uint32_t owner;
        std::uint32_t next;
    };

    template <class Visit>
    void for_bins(const Rect& box, const Visit& visit) const {
        const Cells columns = Cells::under(box.low.x - corner_.x, box.high.x - corner_.x, density_, side_);
        const Cells rows = Cells::under(box.low.z - corner_.z, box.high.z - corner_.z, density_, side_);
        for (std::int64_t row = rows.first; row <= rows.last; ++row) {
            for (std::int64_t column = columns.first; column <= columns.last; ++column) visit(row * side_ + column);
        }
    }

    Point corner_;
    float density_;
    std::size_t side_;
    std::vector<std::uint32_t> heads_;
    std::vector<Item> items_;
};

}  // namespace drumlin::erosion
