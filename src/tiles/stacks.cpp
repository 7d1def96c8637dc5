#include "tiles/stacks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace drumlin::tiles {
namespace {

std::string no_tile_for(const WangIndex& index, const Rim& rim) {
    std::set<std::string> names;
    for (const TerrainId id : rim) {
        if (id != 0) names.insert(index.terrains()[id].name);
    }
    return fmt::format("no tile for some of the ways that {} meet", quoted_list({names.begin(), names.end()}));
}

std::string no_transition(const WangIndex& index, TerrainId a, TerrainId b) {
    const auto [first, second] = std::minmax(index.terrains()[a].name, index.terrains()[b].name);
    return fmt::format("no transition between '{}' and '{}'", first, second);
}

/// The highest that is below `top`, or 0.
TerrainId next_below(std::span<const TerrainId> terrains, TerrainId top) {
    TerrainId next = 0;
    for (const TerrainId id : terrains) next = id < top ? std::max(next, id) : next;
    return next;
}

/// Builds a stack from the top down.
class Pile {
  public:
    void add(const Variants* tiles, bool is_water) {
        if (tiles != nullptr && !tiles->empty()) (is_water ? water_ : ground_).push_back(tiles);
    }

    [[nodiscard]] Stack stack(bool by_corners) const {
        Stack stack{.by_corners = by_corners};
        for (const auto& [from, to] : {std::pair{&ground_, &stack.ground}, {&water_, &stack.water}}) {
            std::vector<const Variants*> upwards(from->rbegin(), from->rend());
            while (upwards.size() > kPile) upwards.erase(upwards.begin() + 1);  // The most hidden overlay.
            std::ranges::copy(upwards, to->begin());
        }
        return stack;
    }

  private:
    std::vector<const Variants*> ground_;
    std::vector<const Variants*> water_;
};

/// The one opaque tile that comes nearest to `rim`.
const Variants* make_do(const WangIndex& index, const Rim& rim, TerrainId top, std::set<std::string>& missing) {
    const TerrainId next = next_below(rim, top);
    missing.insert(index.joins(top, next) ? no_tile_for(index, rim) : no_transition(index, top, next));
    const Variants* nearest = index.nearest(rim, index.terrains()[top].places);
    return nearest != nullptr ? nearest : &index.terrains()[top].whole;
}

class Mender {
  public:
    Mender(const WangIndex& index, Patch& patch) : index_(index), patch_(patch) {}

    /// Each pass looks one sample farther. Returns whether it changed any.
    bool pass(std::int64_t margin, std::set<std::string>& missing) {
        const std::vector<TerrainId> before = patch_.terrain;
        const std::int64_t stride = patch_.stride();
        patch_.each(margin, [&](std::int64_t x, std::int64_t y) {
            const TerrainId* here = &before[patch_.at(x, y)];
            TerrainId& mended = patch_.terrain[patch_.at(x, y)];
            for (std::size_t i = 0; i < kEast.size() && mended == *here; ++i) {
                const TerrainId other = here[kSouth[i] * stride + kEast[i]];
                if (other == *here) continue;
                Meeting& meeting = meeting_of(*here, other);
                if (meeting.between != 0) {
                    mended = meeting.between;
                    meeting.happened |= x >= 0 && y >= 0 && x < patch_.width() && y < patch_.rows();
                } else if (meeting.lacks_diagonal && kSouth[i] == 0 && here[stride] == other &&
                           here[stride + kEast[i]] == *here) {
                    mended = other;
                }
            }
        });
        for (const auto& [pair, meeting] : meetings_) {
            if (!meeting.happened) continue;
            missing.insert(fmt::format("{}, so '{}' lies between them", no_transition(index_, pair.first, pair.second),
                                       index_.terrains()[meeting.between].name));
        }
        return before != patch_.terrain;
    }

  private:
    /// What becomes of one terrain where it touches another.
    struct Meeting {
        TerrainId between = 0;
        bool lacks_diagonal = false;
        bool happened = false;
    };

    Meeting& meeting_of(TerrainId own, TerrainId other) {
        const auto [place, added] = meetings_.try_emplace({own, other});
        const std::vector<WangIndex::Terrain>& terrains = index_.terrains();
        // Land gives way to water, so that no river is cut, and otherwise the upper to the lower.
        const bool yields = terrains[own].is_water == terrains[other].is_water ? own > other : terrains[other].is_water;
        if (!added || !yields) return place->second;

        if (index_.joins(own, other)) {
            const TerrainId top = std::max(own, other);
            const bool has_both = (index_.exact({0, own, 0, other, 0, own, 0, other}) &&
                                   index_.exact({0, other, 0, own, 0, other, 0, own})) ||
                                  (index_.overlay(top, 0x22) && index_.overlay(top, 0x88));
            place->second.lacks_diagonal = terrains[top].places == kCornerPlaces && !has_both;
            return place->second;
        }
        for (TerrainId third = 1; third < terrains.size() && place->second.between == 0; ++third) {
            const bool is_alike = terrains[third].is_water == terrains[own].is_water && !terrains[third].whole.empty();
            // Not one that only overlays them: that would join any two.
            if (is_alike && !terrains[third].overlays && index_.joins(own, third) && index_.joins(third, other))
                place->second.between = third;
        }
        return place->second;
    }

    const WangIndex& index_;
    Patch& patch_;
    std::map<std::pair<TerrainId, TerrainId>, Meeting> meetings_;
};

}  // namespace

// Takes off the top terrain, as an overlay, until one tile can show what is left. What is taken off becomes the next
// terrain down, so that no gap opens between two overlays.
Stack stack_for(const WangIndex& index, Neighbours around, std::set<std::string>& missing) {
    const std::vector<WangIndex::Terrain>& terrains = index.terrains();
    const TerrainId& middle = around[4];
    const bool by_corners = terrains[std::ranges::max(around)].places == kCornerPlaces;
    Pile pile;
    while (true) {
        const TerrainId top = std::ranges::max(around);
        const WangIndex::Terrain& terrain = terrains[top];
        const Rim rim = rim_about(&middle, 3, terrain.places);
        const unsigned places = places_with(rim, top);
        if (places == terrain.places && (places != 0 || middle == top)) {
            pile.add(&terrain.whole, terrain.is_water);
            if (terrain.places == 0 && !terrain.overlays && next_below(around, top) != 0 &&
                !index.joins(top, next_below(around, top)) && terrain.lone.empty())
                missing.insert(no_transition(index, top, next_below(around, top)));
            break;
        }
        if (places == 0) {
            if (middle == top) pile.add(&terrain.lone, terrain.is_water);
            std::ranges::replace(around, top, next_below(around, top));
            continue;
        }
        const Variants* opaque = index.exact(rim);
        if (opaque != nullptr || !terrain.overlays) {
            const bool is_wet = std::ranges::any_of(rim, [&](TerrainId id) { return terrains[id].is_water; });
            pile.add(opaque != nullptr ? opaque : make_do(index, rim, top, missing), is_wet);
            break;
        }
        const Variants* overlay = index.overlay(top, places);
        if (overlay == nullptr) {
            missing.insert(fmt::format("no tile for some shapes of the edge of '{}'", terrain.name));
            Rim alone = rim;
            std::ranges::replace_if(
                alone, [&](TerrainId id) { return id != top; }, 0);
            overlay = index.nearest(alone, terrain.places);
        }
        pile.add(overlay, terrain.is_water);
        std::ranges::replace(around, top, next_below(rim, top));
    }
    return pile.stack(by_corners);
}

void mend(const WangIndex& index, Patch& patch, std::set<std::string>& missing) {
    Mender mender(index, patch);
    // Once a pass changes nothing, nor would the next.
    for (std::int64_t margin = Patch::kMargin - 1; margin >= 1 && mender.pass(margin, missing); --margin) {
    }
}

}  // namespace drumlin::tiles
