#include "erosion/solve.hpp"

#include "base/hash.hpp"
#include "erosion/bins.hpp"
#include "erosion/nodes.hpp"
#include "erosion/refine.hpp"

namespace drumlin::erosion {
namespace {

using Kind = Nodes::Kind;

// A valley that drains this many cells is inherited. The rest grow again, finer.
constexpr float kLeastKeptArea = 4;
// Below the top, a new stream has water only within this many links of its end, so that the end is in sight.
constexpr std::size_t kLongestNewStream = 8;
// Within this many cells of that end, it is known where each node drains.
constexpr std::size_t kSweptSight = 3;
// A lake fills its pit and this many links of the main streams into it.
constexpr int kLakeLinks = 3;
// This near a river, the ground should be no lower than its water, m.
constexpr float kValleyBottom = 32;

struct Sweeps {
    std::size_t carves;
    std::size_t counts;
    std::size_t halo;
};

// How many cells from its node a join can meet a link or a shorter join, by its length in cells.
std::size_t sight_of_join(float cells) {
    return static_cast<std::size_t>(std::max(2 * cells + 1, cells + 3) + kLeastGap);
}

Sweeps sweeps_of(const Model& model, int level) {
    if (level == 0) return {48, 72, 128};
    // Past the sweeps, a reach's heading reads two cells.
    if (!model.has_springs(level)) return {10, 3, 15};
    // At the end of a new stream, the check on its join reads swept nodes nearby and unswept ones farther off.
    const std::size_t sight = sight_of_join(model.longest(level) / model.spacing(level));
    return {10, 3, kLongestNewStream + std::max(10 + kSweptSight, sight + 1)};
}

// Turns the swept nodes of a tile into its valleys, streams and lakes.
class Survey {
  public:
    Survey(Nodes& nodes, int level, std::size_t halo, std::span<const Reach> curves)
        : model_(nodes.model), nodes_(nodes), level_(level), halo_(halo), curves_(curves) {}

    Tile run(const Zone& zone) && {
        tile_.zone = zone;
        shift_ = nodes_.zone.within(zone).low;
        const std::size_t cells = nodes_.side - 2 * halo_;
        tile_.valleys.reserve(cells * cells);
        if (level_ == 0) {
            find_lakes();
        } else if (model_.has_springs(level_)) {
            count_new_streams();
        }
        for (const Reach& curve : curves_) add_inherited(curve);
        for_inner(0, [&](std::size_t i) { add_node(i); });
        tile_.valleys.shrink_to_fit();
        tile_.gullies.shrink_to_fit();
        tile_.rivers.shrink_to_fit();
        return std::move(tile_);
    }

  private:
    template <class Visit>
    void for_inner(std::size_t margin, const Visit& visit) const {
        const std::size_t first = halo_ - margin;
        for (std::size_t row = first; row + first < nodes_.side; ++row) {
            for (std::size_t column = first; column + first < nodes_.side; ++column) visit(row * nodes_.side + column);
        }
    }

    template <class Visit>
    void for_block_round(std::size_t i, std::size_t cells, const Visit& visit) const {
        for (std::size_t row = i - cells * nodes_.side; row <= i + cells * nodes_.side; row += nodes_.side) {
            for (std::size_t other = row - cells; other <= row + cells; ++other) visit(other);
        }
    }

    template <class Visit>
    void for_donors(std::size_t i, const Visit& visit) const {
        for (int d = 0; d < 8; ++d) {
            if (nodes_.receiver(i + nodes_.steps[d]) == (d ^ 4)) visit(i + nodes_.steps[d]);
        }
    }

    // The node that brings the most water to `i`; itself if none does.
    [[nodiscard]] std::size_t main_donor(std::size_t i) const {
        std::size_t main = i;
        for_donors(i, [&](std::size_t donor) {
            if (main == i || nodes_.area[donor] > nodes_.area[main]) main = donor;
        });
        return main;
    }

    [[nodiscard]] Line join_of(std::size_t i) const {
        const Nodes::Join& join = nodes_.joins[i];
        return {nodes_.at(i), join.at_end ? curves_[join.curve].to : curves_[join.curve].from};
    }

    [[nodiscard]] Line link_of(std::size_t i) const {
        return nodes_.receiver(i) == kJoin ? join_of(i) : Line{nodes_.at(i), nodes_.at(nodes_.next(i))};
    }

    // Pits in the halo are levelled too, since their inflows may be in the tile.
    void find_lakes() {
        std::vector<std::pair<std::size_t, float>> pits;
        for_inner(kLakeLinks + 1, [&](std::size_t i) {
            if (is_pit(i)) pits.emplace_back(i, level_of_lake(i));
        });
        const Rect own = tile_.zone.within(nodes_.zone);
        for (const auto& [pit, level] : pits) {
            std::vector<Lake::Disc> discs;
            flood({pit, nodes_.height[pit] + model_.least_relief, level}, pit, kLakeLinks, discs);
            if (own.touches({nodes_.at(pit), nodes_.at(pit)}))
                tile_.lakes.push_back(std::make_shared<const Lake>(model_, nodes_.hash(pit), level, std::move(discs)));
        }
    }

    [[nodiscard]] bool is_pit(std::size_t i) const {
        return nodes_.kinds[i] == Kind::land && nodes_.receiver(i) == kNowhere;
    }

    // Lakes that may overlap share a level if they can, so that no rim runs between them.
    [[nodiscard]] float level_of_lake(std::size_t pit) const {
        float level = nodes_.height[pit];
        const float lowest = level - 3 * model_.least_relief;
        for_block_round(pit, 2 * kLakeLinks + 2, [&](std::size_t other) {
            if (is_pit(other) && nodes_.height[other] > lowest) level = std::min(level, nodes_.height[other]);
        });
        return level;
    }

    struct Basin {
        std::size_t pit;
        float highest;  // Of the nodes that it floods.
        float level;
    };

    void flood(const Basin& basin, std::size_t i, int links, std::vector<Lake::Disc>& discs) {
        const float size = 0.06F * std::sqrt(nodes_.area[i]) * (0.6F + fraction(scramble(nodes_.hash(i)), 1));
        discs.push_back({nodes_.zone.west + nodes_.x[i], nodes_.zone.north + nodes_.z[i],
                         model_.top * std::clamp(size, 0.35F, 1.3F)});
        nodes_.height[i] = basin.level;
        if (links == 0) return;
        for_donors(i, [&](std::size_t donor) {
            if (nodes_.area[donor] * 5 > nodes_.area[basin.pit] && nodes_.height[donor] < basin.highest) {
                flood(basin, donor, links - 1, discs);
            }
        });
    }

    // Links between land nodes cross nothing. A stream stays dry if its last link meets a river, or if that is a
    // join which meets a link or a shorter join.
    [[nodiscard]] bool gives_way(std::size_t i, const Bins& rivers) const {
        const Line last = link_of(i);
        const float gap = kLeastGap * nodes_.spacing;
        if (rivers.any(last.box().grown(gap), kNoReach, [&](const Line& river) { return last.meets(river, gap); }))
            return true;
        if (nodes_.receiver(i) != kJoin) return false;
        bool blocked = false;
        for_block_round(i, sight_of_join(length(last.span()) / nodes_.spacing), [&](std::size_t other) {
            if (!blocked && other != i && nodes_.kinds[other] == Kind::land) blocked = may_block(other, i, last);
        });
        return blocked;
    }

    // A node too far from the join's own for its receiver to be known may drain any way that is open to it.
    [[nodiscard]] bool may_block(std::size_t other, std::size_t i, const Line& join) const {
        const float gap = kLeastGap * nodes_.spacing;
        const auto in_the_way = [&](const Line& link) {
            return link.box().grown(gap).touches(join.box()) && join.meets(link, gap);
        };
        const Point away = nodes_.at(other) - nodes_.at(i);
        const bool known = std::max(std::abs(away.x), std::abs(away.z)) < kSweptSight * nodes_.spacing;
        const bool joins = known ? nodes_.receiver(other) == kJoin : nodes_.joins[other].curve >= 0;
        if (joins && in_the_way(join_of(other)) && length(join_of(other).span()) <= length(join.span())) return true;
        if (known) return nodes_.next(other) != other && in_the_way(link_of(other));
        if (!join.box().grown(2 * nodes_.spacing).touches({nodes_.at(other), nodes_.at(other)})) return false;
        return std::ranges::any_of(nodes_.steps, [&](std::size_t step) {
            return nodes_.kinds[other + step] != Kind::covered &&
                   in_the_way({nodes_.at(other), nodes_.at(other + step)});
        });
    }

    // The most that a stream can carry if its last node is `i`: no more than the river it joins.
    struct Capacity {
        float root = 0;
        float radius = 0;
    };

    [[nodiscard]] Capacity capacity_at(std::size_t i) const {
        if (nodes_.receiver(i) != kJoin) {
            const Kind end = nodes_.kinds[nodes_.next(i)];
            const bool arrives = nodes_.kinds[i] == Kind::land && (end == Kind::outlet || end == Kind::offshore);
            return arrives ? Capacity{kFar, kFar} : Capacity{};
        }
        const Reach& river = curves_[nodes_.joins[i].curve];
        if (!river.wet()) return {};
        return {river.root, nodes_.joins[i].at_end ? river.to_radius : river.from_radius};
    }

    // Counted over whole trees from their ends, catchments can only grow downstream, so no stream dries up.
    void count_new_streams() {
        streams_.resize(nodes_.kinds.size());
        const Bins rivers(nodes_.zone.within(nodes_.zone), 2 * nodes_.spacing, curves_, Bins::Of::rivers);
        for_inner(kLongestNewStream, [&](std::size_t i) {
            const Capacity capacity = capacity_at(i);
            if (capacity.root == 0) return;
            count_from(i, kLongestNewStream, capacity);
            if (streams_[i].radius > 0 && gives_way(i, rivers)) count_from(i, kLongestNewStream, {});
        });
    }

    float count_from(std::size_t i, std::size_t links, const Capacity& capacity) {
        float cells = 1;
        if (links > 1) for_donors(i, [&](std::size_t donor) { cells += count_from(donor, links - 1, capacity); });
        const float root = std::min(nodes_.spacing * std::sqrt(cells), capacity.root);
        streams_[i] = {root, std::min(model_.radius(root), capacity.radius)};
        return cells;
    }

    [[nodiscard]] Capacity stream_at(std::size_t i) const {
        if (level_ > 0) return streams_.empty() ? Capacity{} : streams_[i];
        const float root = nodes_.spacing * std::sqrt(nodes_.area[i]);
        return {root, nodes_.next(i) == i ? 0 : model_.radius(root)};
    }

    void add_inherited(const Reach& curve) {
        const std::int64_t column = whole_below(curve.from.x / nodes_.spacing);
        const std::int64_t row = whole_below(curve.from.z / nodes_.spacing);
        const auto halo = static_cast<std::int64_t>(halo_);
        if (std::min(column, row) < halo || std::max(column, row) + halo >= static_cast<std::int64_t>(nodes_.side))
            return;
        Reach reach = curve;
        reach.side = 1.1F * nodes_.hillside(row * nodes_.side + column, reach.from_height);
        if (reach.wet() && level_ < model_.finest) reach.perch = perch_of(reach, row * nodes_.side + column);
        add(reach, true);
    }

    // The ground has grown from the lowest streams, and can have left a higher one on a dyke.
    [[nodiscard]] float perch_of(const Reach& river, std::size_t cell) const {
        const Point fall = direction(river.span()) * river.gradient();
        float lowest = river.from_height;
        for_block_round(cell, 2, [&](std::size_t i) {
            float ground = nodes_.kinds[i] == Kind::covered ? nodes_.join_height[i] : nodes_.height[i];
            if (model_.has_sea) ground = std::max(ground, 0.0F);
            // Ground may lie lower downstream, and beyond the bank it may fall away as a hillside does.
            const Point away = nodes_.at(i) - river.from;
            const float distance = length(away);
            const float drop = std::max(away.x * fall.x + away.z * fall.z, 0.0F) + 0.03F * distance +
                               std::max(distance - kValleyBottom, 0.0F) * nodes_.hillside(cell, ground);
            lowest = std::min(lowest, ground + drop);
        });
        return river.from_height - lowest;
    }

    void add_node(std::size_t i) {
        if (nodes_.kinds[i] == Kind::covered || nodes_.kinds[i] == Kind::offshore) return;
        const int receiver = nodes_.receiver(i);
        Reach reach;
        static_cast<Line&>(reach) = link_of(i);
        // A node that no stream has reached stands at the base.
        reach.from_height = nodes_.height[i] < kFar ? nodes_.height[i] : nodes_.base[i];
        reach.to_height = receiver == kJoin      ? nodes_.join_height[i]
                          : receiver == kNowhere ? reach.from_height
                                                 : nodes_.height[nodes_.next(i)];
        reach.side = 1.1F * nodes_.hillside(i, reach.from_height);
        const Capacity stream = stream_at(i);
        const bool inherited = receiver != kNowhere && level_ < model_.finest && nodes_.area[i] >= kLeastKeptArea;
        if (stream.radius > 0) fill(i, stream, reach);
        if (stream.radius > 0 || inherited) steer(i, reach);
        add(reach, inherited);
    }

    // A stream widens along each link from what its largest donor brings, or from a spring.
    void fill(std::size_t i, const Capacity& stream, Reach& reach) const {
        reach.root = stream.root;
        reach.to_radius = stream.radius;
        reach.from_radius = kSpringRadius;
        if (nodes_.receiver(i) == kJoin) reach.mouth = capacity_at(i).radius;
        for_donors(i, [&](std::size_t d) { reach.from_radius = std::max(reach.from_radius, stream_at(d).radius); });
        const float flat = 1 - smoothstep(0, 0.06F, reach.gradient());
        const float radius = std::max(reach.from_radius, reach.to_radius);
        reach.floor = std::min(model_.widest_floor, radius * (1 + 6 * flat));
    }

    void steer(std::size_t i, Reach& reach) const {
        const std::size_t next = nodes_.next(i);
        reach.from_heading = direction(reach.to - nodes_.at(main_donor(i)));
        const bool leads = next != i && main_donor(next) == i;
        reach.to_heading = direction((leads ? link_of(next).to : reach.to) - reach.from);
        reach.id = scramble(nodes_.hash(i));
        reach.second = (reach.id & 1U) != 0;
    }

    void add(Reach& reach, bool inherited) {
        reach.from = reach.from + shift_;
        reach.to = reach.to + shift_;
        tile_.valleys.add(reach);
        if (reach.wet()) {
            tile_.rivers.add(reach);
        } else if (inherited && level_ < model_.finest) {
            tile_.gullies.add(reach);
        }
    }

    const Model& model_;
    Nodes& nodes_;
    int level_;
    std::size_t halo_;
    std::span<const Reach> curves_;
    std::vector<Capacity> streams_;
    Point shift_;
    Tile tile_;
};

Zone with_halo(const Model& model, int level, const Zone& zone) {
    return zone.grown(model.spacing(level) * static_cast<double>(sweeps_of(model, level).halo));
}

}  // namespace

Zone parent_zone(const Model& model, int level, const Zone& zone) {
    const float lakes = level == 1 ? (Lake::kReach + 5) * model.top : 0;
    return with_halo(model, level, zone).grown(std::max(parent_margin(model, level), lakes));
}

Tile solve(const Model& model, int level, const Zone& zone, const Tiles& parents) {
    const Sweeps sweeps = sweeps_of(model, level);
    const Zone window = with_halo(model, level, zone);
    Lakes lakes;
    std::vector<Reach> curves;
    if (level > 0) {
        lakes = lakes_in(parents, window.grown(parent_margin(model, level) - model.longest(level - 1)));
        curves = inherit(model, level, window, parents, lakes);
    }
    Nodes nodes(model, level, window, curves, lakes);
    sweep(nodes, sweeps.carves, sweeps.counts);
    Tile tile = Survey(nodes, level, sweeps.halo, curves).run(zone);
    if (level > 0) tile.lakes = lakes_in(parents, zone);
    return tile;
}

}  // namespace drumlin::erosion
