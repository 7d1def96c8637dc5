// Height meshes: rings of tiles that coarsen with distance.
//
// A tile may be split only if the eight around it exist at its level, which keeps tiles that touch within one level.
// If a tile is r of its sides away, the parents of those eight are at most (r + √2) / 2 of theirs away. That is less
// than r for any r past √2, so a plan that splits by distance always holds what its splits need.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "stream/layout.hpp"

namespace drumlin::streaming {
namespace {

struct Direction {
    int x;
    int z;
    Borders::Bit bit;

    [[nodiscard]] PieceKey from(const PieceKey& key) const { return {key.x + x, key.z + z, key.level}; }
};

constexpr std::array<Direction, 8> kAround{{{-1, 0, Borders::west},
                                            {1, 0, Borders::east},
                                            {0, -1, Borders::north},
                                            {0, 1, Borders::south},
                                            {-1, -1, Borders::north_west},
                                            {1, -1, Borders::north_east},
                                            {-1, 1, Borders::south_west},
                                            {1, 1, Borders::south_east}}};

/// The finest tiles that can be drawn together, out of those that the host has.
class Selection {
  public:
    Selection(const Quadtree& quadtree, const std::vector<PieceKey>& held, int top)
        : quadtree_(quadtree), top_(top), slots_(std::bit_ceil(4 * held.size() + 1)) {
        std::vector<PieceKey> level;
        for (const PieceKey& key : held) {
            slots_[slot_of(key)] = {&key, key.level == top ? Role::leaf : Role::unused};
            if (key.level == top) level.push_back(key);
        }
        while (!level.empty()) level = refine(level);
    }

    [[nodiscard]] std::vector<Visible> take() { return std::move(leaves_); }

  private:
    enum class Role : std::uint8_t { missing, unused, leaf, split };

    struct Slot {
        const PieceKey* key = nullptr;
        Role role = Role::missing;
    };

    // Each tile looks up some twenty others whenever one arrives, on the host's thread: a map of nodes is too slow.
    [[nodiscard]] std::size_t slot_of(const PieceKey& key) const {
        const std::size_t mask = slots_.size() - 1;
        std::size_t slot = PieceKey::Hash{}(key)&mask;
        while (slots_[slot].key != nullptr && !(*slots_[slot].key == key)) slot = (slot + 1) & mask;
        return slot;
    }

    [[nodiscard]] Role role_of(const PieceKey& key) const { return slots_[slot_of(key)].role; }

    [[nodiscard]] bool can_split(const PieceKey& key) const {
        if (key.level == 0) return false;
        for (int index = 0; index < 4; ++index) {
            if (role_of(key.child(index)) == Role::missing && quadtree_.has(key.child(index))) return false;
        }
        return key.level == top_ || std::ranges::all_of(kAround, [&](const Direction& way) {
                   return role_of(way.from(key)) >= Role::leaf || !quadtree_.has(way.from(key));
               });
    }

    [[nodiscard]] Borders borders_of(const PieceKey& key) const {
        Borders borders;
        for (const Direction& way : kAround) {
            const PieceKey other = way.from(key);
            const Role role = role_of(other);
            if (role == Role::split) borders.finer |= way.bit;
            if (role < Role::leaf && role_of(other.parent()) == Role::leaf && quadtree_.has(other))
                borders.coarser |= way.bit;
        }
        return borders;
    }

    // Settles one level, and gives the next.
    std::vector<PieceKey> refine(const std::vector<PieceKey>& level) {
        std::vector<PieceKey> next;
        const std::size_t settled = leaves_.size();
        for (const PieceKey& key : level) {
            if (!can_split(key)) {
                leaves_.push_back({key});
                continue;
            }
            slots_[slot_of(key)].role = Role::split;
            for (int index = 0; index < 4; ++index) {
                if (quadtree_.has(key.child(index)))
                    slots_[slot_of(next.emplace_back(key.child(index)))].role = Role::leaf;
            }
        }
        for (Visible& leaf : std::span(leaves_).subspan(settled)) leaf.borders = borders_of(leaf.key);
        return next;
    }

    const Quadtree& quadtree_;
    int top_;
    std::vector<Slot> slots_;
    std::vector<Visible> leaves_;
};

class Rings final : public Layout {
  public:
    Rings(const Quadtree& quadtree, const RingOptions& options) : Layout(quadtree), options_(options) {}

    // First the coarsest tiles, over the whole radius. Then the least that reaches the focus, a level at a time.
    // Then every ring widens together. Four siblings are of no use apart, so they share a rank.
    [[nodiscard]] Rank rank(const PieceKey& key, bool favoured) const override {
        constexpr double kInnermost = 1.5;
        const double favour = favoured ? 0.25 : 0;
        if (key.level >= top_) return {0, distance(key) / quadtree().side(key.level) - favour, key};
        const double sides = sides_away(key.parent()) - favour;
        return {sides < kInnermost ? top_ - key.level : Quadtree::kLevels, sides, key};
    }

    [[nodiscard]] bool keeps(const PieceKey& key) const override {
        if (key.level < top_) return sides_away(key.parent()) < options_.sharpness + 0.5;
        return key.level <= top_ + 1 && distance(key) <= range() + quadtree().side(key.level) / 2;
    }

    [[nodiscard]] std::vector<Visible> select(const Holdings& holdings) override {
        // When a wider radius adds levels, the old coarsest stays so until they are there, or detail would blink.
        const bool can_stay = shown_top_ < top_ && holdings.coarsest_awaited >= shown_top_ &&
                              std::ranges::count(holdings.wanted, shown_top_, &PieceKey::level) > 0;
        if (!can_stay) shown_top_ = top_;
        std::vector<Visible> visible = Selection(quadtree(), holdings.wanted, shown_top_).take();
        for (Visible& tile : visible) tile.morph = morph_of(tile.key.level);
        std::ranges::reverse(visible);  // Near tiles first hide the most.
        return visible;
    }

  private:
    static constexpr double kSlack = 0.125;  // Of a side.

    // The coarsest tiles come into range too far off to be split, so that their coming disturbs nothing.
    [[nodiscard]] int widest_level(const Focus& focus) const override { return coarsest_split_within(focus.radius); }

    [[nodiscard]] double slack(const Focus& focus) const override {
        return kSlack * quadtree().side(std::max(coarsest_split_within(std::min(focus.altitude, focus.radius)) - 1, 0));
    }

    [[nodiscard]] int coarsest_split_within(double length) const {
        int level = 0;
        while (level + 1 < options_.levels && options_.sharpness * quadtree().side(level + 1) <= length) ++level;
        return level;
    }

    [[nodiscard]] double sides_away(const PieceKey& key) const {
        const double along = distance(key);
        return std::sqrt(along * along + focus().altitude * focus().altitude) / quadtree().side(key.level);
    }

    // A tile has its own shape wherever its children may be, and its parent's before it can give way to that.
    [[nodiscard]] Range morph_of(int level) const {
        constexpr double kNever = std::numeric_limits<float>::max();
        if (level + 1 == options_.levels) return {kNever / 2, kNever};
        const double side = quadtree().side(level);
        return {(options_.sharpness + std::numbers::sqrt2 + kSlack) * side, (2 * options_.sharpness - kSlack) * side};
    }

    void want_all(const Want& want, const Find& /*find*/) override {
        top_ = widest_level(focus());
        std::vector<PieceKey> open = squares_in_range(top_);
        while (!open.empty()) {
            const PieceKey key = open.back();
            open.pop_back();
            want(key);
            if (key.level == 0 || sides_away(key) >= options_.sharpness) continue;
            for (int index = 0; index < 4; ++index) {
                if (quadtree().has(key.child(index))) open.push_back(key.child(index));
            }
        }
    }

    RingOptions options_;
    int top_ = 0;
    int shown_top_ = Quadtree::kLevels;
};

}  // namespace

std::shared_ptr<const Form> rings_of(const Quadtree& quadtree, const RingOptions& options, Maker make) {
    const auto layout = [quadtree, options]() -> Result<std::unique_ptr<Layout>> {
        if (!(options.sharpness >= 2 && options.sharpness <= 16))
            return fail(fmt::format("the sharpness must be from 2 to 16, not {}", options.sharpness));
        if (options.levels < 1 || options.levels > Quadtree::kLevels)
            return fail(fmt::format("there can be from 1 to {} levels, not {}", Quadtree::kLevels, options.levels));
        return std::make_unique<Rings>(quadtree, options);
    };
    return std::make_shared<const Form>(Form{layout, std::move(make)});
}

}  // namespace drumlin::streaming

namespace drumlin {

StreamSource<HeightTile> source_of(const HeightMesher& mesher, const RingOptions& options) {
    return ring_source<HeightTile>(mesher.quadtree(), options,
                                   [mesher](const PieceKey& key) { return mesher.tile(key); });
}

}  // namespace drumlin
