#pragma once

#include <memory>
#include <span>
#include <vector>

#include "erosion/lake.hpp"

namespace drumlin::erosion {

/// A straight piece of a valley, from its upper end to its lower. The land is the lowest of their sides.
struct Valley : Line {
    float from_height = 0;
    float to_height = 0;
    float floor = 0;  ///< Half the width of its flat floor.
    float side = 0;   ///< The slope of its sides.

    [[nodiscard]] float gradient() const { return (from_height - to_height) / (length(span()) + 1e-3F); }
};

/// A valley that the next level inherits. One with water continues in the reach that starts at its end,
/// unless that is in the sea or a lake.
struct Reach : Valley {
    Point from_heading;
    Point to_heading;
    float from_radius = 0;  ///< Half the width of its water; 0 if it is dry.
    float to_radius = 0;
    float root = 0;        ///< The square root of its catchment, m.
    float perch = 0;       ///< How far its start lies above the ground beside it. The next level cuts it down.
    float mouth = 0;       ///< How much of its lower end lies in the water of a greater river.
    bool drowned = false;  ///< It starts in the sea or a lake, and at its level.
    bool second = false;   ///< It is the lower half of a longer one.
    std::uint64_t id = 0;

    [[nodiscard]] bool wet() const { return to_radius > 0; }
    [[nodiscard]] std::int32_t rank() const { return static_cast<std::int32_t>(id >> 33U); }
};

/// Valleys in the order in which they were added. Each run of them has a box, so that a search can pass over most.
template <class Item>
class Listing {
  public:
    void reserve(std::size_t count) { items_.reserve(count); }
    void shrink_to_fit() { items_.shrink_to_fit(); }
    [[nodiscard]] std::size_t bytes() const {
        return items_.capacity() * sizeof(Item) + runs_.capacity() * sizeof(Rect);
    }

    void add(const Item& item) {
        const Rect box = floor_of(item);
        if (items_.size() % kRun == 0) runs_.push_back(box);
        runs_.back() = runs_.back().with(box.low).with(box.high);
        items_.push_back(item);
    }

    /// Visits, in order, each whose floor touches `area`.
    template <class Visit>
    void for_each_in(const Rect& area, const Visit& visit) const {
        for (std::size_t run = 0; run < runs_.size(); ++run) {
            if (!runs_[run].touches(area)) continue;
            for (std::size_t i = run * kRun; i < std::min(items_.size(), (run + 1) * kRun); ++i) {
                if (floor_of(items_[i]).touches(area)) visit(items_[i]);
            }
        }
    }

  private:
    static constexpr std::size_t kRun = 16;

    static Rect floor_of(const Item& item) { return item.box().grown(item.floor); }

    std::vector<Item> items_;
    std::vector<Rect> runs_;
};

/// A square of one level of the drainage network. It holds the valleys that start in it.
struct Tile {
    Zone zone;
    Listing<Valley> valleys;
    Listing<Reach> gullies;  ///< The dry ones among them that are inherited.
    Listing<Reach> rivers;
    Lakes lakes;  ///< At the top level, those whose pits are here. Below it, all that affect the tile.

    [[nodiscard]] std::size_t bytes() const {
        return valleys.bytes() + gullies.bytes() + rivers.bytes() + lakes.size() * sizeof(Lake);
    }
};

using Tiles = std::vector<std::shared_ptr<const Tile>>;

/// Calls `visit` with each item of the tiles' `list` whose floor touches `area`. Both are measured from the corner
/// of `frame`.
template <class Item, class Visit>
void for_each_in(const Tiles& tiles, Listing<Item> Tile::*list, const Zone& frame, const Rect& area,
                 const Visit& visit) {
    for (const auto& tile : tiles) {
        const Point shift = tile->zone.within(frame).low;
        ((*tile).*list).for_each_in({area.low - shift, area.high - shift}, [&](Item moved) {
            moved.from = moved.from + shift;
            moved.to = moved.to + shift;
            visit(moved);
        });
    }
}

/// Each of the tiles' lakes that affects `zone`, once.
[[nodiscard]] inline Lakes lakes_in(const Tiles& tiles, const Zone& zone) {
    Lakes found;
    for (const auto& tile : tiles) {
        for (const auto& lake : tile->lakes) {
            const auto same = [&](const auto& other) { return other->id() == lake->id(); };
            if (lake->influence().touches(zone) && std::ranges::none_of(found, same)) found.push_back(lake);
        }
    }
    return found;
}

}  // namespace drumlin::erosion
