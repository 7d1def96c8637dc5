#include "tiles/wang.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/text.hpp"

namespace drumlin {

bool names_water(std::string_view name) {
    constexpr std::array<std::string_view, 13> kWords{"water",  "sea",   "ocean", "river", "stream",  "lake", "pond",
                                                      "lagoon", "creek", "deep",  "depth", "shallow", "abyss"};
    std::string loose = tiles::loose_name(name);
    while (!loose.empty() && is_digit(loose.back())) loose.pop_back();
    if (loose.ends_with('s') && !loose.ends_with("ss")) loose.pop_back();
    if (name.starts_with('@')) return false;
    return std::ranges::any_of(kWords, [&](auto word) { return loose.ends_with(word); });
}

namespace tiles {
namespace {

unsigned places_of(Tileset::Match match) {
    if (match == Tileset::Match::mixed) return kEdgePlaces | kCornerPlaces;
    return match == Tileset::Match::edge ? kEdgePlaces : kCornerPlaces;
}

/// The rim of a tile that is drawn with these flags.
Rim turned_rim(Rim rim, TileRef flags) {
    // Each is a reflection, which takes place i to place `sum` - i.
    for (const auto& [flag, sum] : {std::pair{kSwapAxes, 14U}, {kMirrorX, 8U}, {kMirrorY, 12U}}) {
        const Rim before = rim;
        for (unsigned i = 0; (flags & flag) != 0 && i < rim.size(); ++i) rim[(sum - i) % 8] = before[i];
    }
    return rim;
}

std::vector<TileRef> allowed_flags(const Tileset::Turns& turns) {
    std::vector<TileRef> all;
    for (TileRef bits = 1; bits < 8; ++bits) {
        const TileRef flags = bits * kSwapAxes;
        const bool is_rotation = bits == 3 || bits == 5 || bits == 6;
        const TileRef mirrors = (turns.mirror_x ? kMirrorX : 0) | (turns.mirror_y ? kMirrorY : 0);
        if (turns.rotate ? is_rotation || mirrors != 0 : (flags & ~mirrors) == 0) all.push_back(flags);
    }
    return all;
}

/// A terrain before the order is known, with what tells its place in it.
struct Found {
    WangIndex::Terrain terrain;
    int inset = 0;  ///< How much more often it is a blob's body than its border.
    std::size_t whole_tiles = 0;
    std::set<std::size_t> partners = {};
};

/// Gathers terrains by name, and puts them in order.
class Census {
  public:
    explicit Census(const std::vector<std::string>& wanted) : exact_(wanted.begin(), wanted.end()) {
        for (const std::string& name : wanted) loose_.emplace(loose_name(name), name);
    }

    [[nodiscard]] bool is_wanted(const std::string& name) const {
        const auto place = loose_.find(loose_name(name));
        return place != loose_.end() && exact_.contains(place->second);
    }

    std::size_t enter(const std::string& name) {
        const std::string& key = exact_.contains(name) ? name : loose_.emplace(loose_name(name), name).first->second;
        const auto [place, added] = numbers_.emplace(key, found.size());
        if (added) found.push_back({{.name = key, .is_water = names_water(key)}});
        return place->second;
    }

    /// For each of the set's terrains, after one for none.
    std::vector<std::size_t> enter(const Tileset::WangSet& set) {
        std::vector<std::size_t> numbers{0};
        for (const Tileset::Terrain& terrain : set.terrains) {
            const bool as_set =
                set.terrains.size() == 1 && (terrain.name.empty() || (!is_wanted(terrain.name) && is_wanted(set.name)));
            numbers.push_back(enter(as_set ? set.name : terrain.name));
            found[numbers.back()].terrain.collides |= terrain.collides;
        }
        for (const Tileset::WangTile& tile : set.tiles) count(tile, places_of(set.match), numbers);
        return numbers;
    }

    /// Opaque terrains lie beneath those with clear edges; a blob's body over its border; and a terrain that many
    /// others join, or the one with more variants in an edge set, is the background. Water is at the very top or
    /// bottom.
    [[nodiscard]] std::vector<std::size_t> order() const {
        const bool floats = std::ranges::any_of(
            found, [](const Found& one) { return one.terrain.is_water && (one.terrain.overlays || one.inset > 0); });
        const auto key = [&](std::size_t number) {
            const Found& one = found[number];
            const int band = one.terrain.is_water ? (floats ? 1 : -1) : 0;
            const auto background = one.terrain.overlays ? std::pair<std::int64_t, std::int64_t>()
                                                         : std::pair(-std::ssize(one.partners),
                                                                     -static_cast<std::int64_t>(one.whole_tiles));
            return std::tuple(number != 0, band, one.terrain.overlays, one.inset, background, number);
        };
        std::vector<std::size_t> numbers(found.size());
        std::iota(numbers.begin(), numbers.end(), 0);
        std::ranges::sort(numbers, {}, key);
        return numbers;
    }

    std::vector<Found> found{Found{}};

  private:
    void count(const Tileset::WangTile& tile, unsigned places, const std::vector<std::size_t>& numbers) {
        std::set<std::size_t> present;
        for (unsigned i = 0; i < 8; ++i) {
            if ((places >> i & 1U) == 0) continue;
            const std::size_t here = numbers[tile.rim[i]];
            present.insert(here);
            for (const unsigned side : {(i + 1) % 8, (i + 7) % 8}) {
                const std::size_t edge = numbers[tile.rim[side]];
                if (i % 2 == 0 || here == 0 || edge == 0 || edge == here) continue;
                ++found[edge].inset;
                --found[here].inset;
            }
        }
        const bool has_gap = present.erase(0) > 0;
        for (const std::size_t number : present) {
            found[number].terrain.overlays |= has_gap && present.size() == 1;
            found[number].whole_tiles += !has_gap && present.size() == 1 && places == kEdgePlaces ? 1 : 0;
            if (present.size() > 1) found[number].partners.insert(present.begin(), present.end());
        }
    }

    std::set<std::string> exact_;
    std::map<std::string, std::string> loose_;
    std::map<std::string, std::size_t> numbers_;
};

}  // namespace

void Variants::add(TileRef tile, double weight) {
    tiles_.push_back(tile);
    sums_.push_back((sums_.empty() ? 0 : sums_.back()) + weight);
}

TileRef Variants::pick(std::uint32_t luck) const {
    const auto chosen = std::ranges::upper_bound(sums_, luck * 0x1p-32 * sums_.back());
    return chosen == sums_.end() ? tiles_.front() : tiles_[chosen - sums_.begin()];
}

std::string loose_name(std::string_view name) {
    std::string loose = lower_case(std::string(name));
    std::erase_if(loose, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
    return loose;
}

WangIndex::WangIndex(const Tileset& tileset, const std::vector<std::string>& wanted)
    : source_(tileset.files.empty() ? tileset.name : tileset.files.front()) {
    Census census(wanted);
    std::vector<std::vector<std::size_t>> numbers;
    std::vector<bool> in_a_set(tileset.tiles.size());
    for (const Tileset::WangSet& set : tileset.wang_sets) {
        numbers.push_back(census.enter(set));
        for (const Tileset::WangTile& tile : set.tiles) in_a_set[tile.tile] = true;
    }
    for (TileRef i = 0; i < tileset.tiles.size(); ++i) {
        const Tileset::Tile& tile = tileset.tiles[i];
        if (in_a_set[i] || tile.name.empty() || !census.is_wanted(tile.name)) continue;
        const std::size_t number = census.enter(tile.name);
        census.found[number].terrain.lone.add(i + 1, tile.probability);
    }

    std::vector<TerrainId> ids(census.found.size());
    for (const std::size_t number : census.order()) {
        ids[number] = static_cast<TerrainId>(terrains_.size());
        terrains_.push_back(std::move(census.found[number].terrain));
        if (number == 0) continue;
        by_name_.emplace(terrains_.back().name, ids[number]);
        by_loose_name_.emplace(loose_name(terrains_.back().name), ids[number]);
    }
    for (const bool turned : {false, true}) {
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            std::vector<TerrainId> own;
            for (const std::size_t number : numbers[i]) own.push_back(ids[number]);
            add_tiles(tileset, tileset.wang_sets[i], own, turned);
        }
    }
    for (Terrain& terrain : terrains_) {
        if (terrain.whole.empty()) terrain.whole = terrain.lone;
    }
}

void WangIndex::add_tiles(const Tileset& tileset, const Tileset::WangSet& set, const std::vector<TerrainId>& ids,
                          bool turned) {
    const unsigned places = places_of(set.match);
    const std::vector<TileRef> all_flags = turned ? allowed_flags(tileset.turns) : std::vector<TileRef>{0};
    for (const Tileset::WangTile& tile : set.tiles) {
        Rim rim{};
        std::set<TerrainId> present;
        for (unsigned i = 0; i < rim.size(); ++i) {
            if ((places >> i & 1U) != 0) present.insert(rim[i] = ids[tile.rim[i]]);
        }
        Terrain& top = terrains_[*present.rbegin()];
        if (present.size() > 1 && top.places == 0) top.places = places;
        for (const TerrainId low : present) {
            for (const TerrainId high : present) joined_.insert({low, high});
        }
        for (const TileRef flags : all_flags) {
            Variants& variants = rims_[turned_rim(rim, flags)];
            if (turned && tileset.turns.only_if_needed && !variants.empty() && (variants.pick(0) & ~kTileNumber) == 0)
                continue;
            variants.add((tile.tile + 1) | flags, tileset.tiles[tile.tile].probability);
            if (present.size() == 1) top.whole.add((tile.tile + 1) | flags, tileset.tiles[tile.tile].probability);
        }
    }
}

TerrainId WangIndex::find(std::string_view name) const {
    if (const auto same = by_name_.find(name); same != by_name_.end()) return same->second;
    const auto alike = by_loose_name_.find(loose_name(name));
    return alike == by_loose_name_.end() ? 0 : alike->second;
}

Error WangIndex::lacks(std::string_view what, std::string_view name) const {
    std::vector<std::string> names = names_of(std::span(terrains_).subspan(1));
    std::erase_if(names, [](const std::string& one) { return one.starts_with('@'); });
    return {fmt::format("'{}' has no terrain for {} '{}'", source_, what, name),
            (names.empty() ? "" : suggest(name, names, "terrains") + "; ") +
                "in Tiled, give that name to a terrain, or to a tile as its class"};
}

const Variants* WangIndex::exact(const Rim& rim) const {
    const auto found = rims_.find(rim);
    return found == rims_.end() ? nullptr : &found->second;
}

const Variants* WangIndex::overlay(TerrainId terrain, unsigned places) const {
    Rim rim{};
    for (unsigned i = 0; i < rim.size(); ++i) rim[i] = (places >> i & 1U) != 0 ? terrain : 0;
    return exact(rim);
}

const Variants* WangIndex::nearest(const Rim& rim, unsigned places) const {
    std::set<TerrainId> allowed;
    for (unsigned i = 0; i < rim.size(); ++i) {
        if ((places >> i & 1U) != 0) allowed.insert(rim[i]);
    }
    const Variants* best = nullptr;
    int least = 100;
    for (const auto& [other, variants] : rims_) {
        int cost = 0;
        for (unsigned i = 0; i < rim.size() && cost < least; ++i) {
            const bool fits = (places >> i & 1U) != 0 ? allowed.contains(other[i]) : other[i] == 0;
            // A wrong edge shows more than a wrong corner.
            cost += !fits ? least : other[i] == rim[i] ? 0 : i % 2 == 0 ? 3 : 1;
        }
        if (cost >= least) continue;
        least = cost;
        best = &variants;
    }
    return best;
}

bool WangIndex::joins(TerrainId a, TerrainId b) const {
    return a == b || terrains_[std::max(a, b)].overlays || joined_.contains({a, b});
}

}  // namespace tiles
}  // namespace drumlin
