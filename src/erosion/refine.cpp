#include "erosion/refine.hpp"

#include <tuple>

#include "base/hash.hpp"
#include "erosion/bins.hpp"

namespace drumlin::erosion {
namespace {

// In cells.
constexpr float kLongestPiece = 1.3F;
constexpr float kLongestBent = 5;  // Longer ones only cross valley floors.
constexpr float kWidestGuard = 3;
constexpr float kWidestBend = 2;  // Of a river, from its course.
constexpr float kNeighbourhood = std::max(kWidestGuard, 2 * kWidestBend + kLeastGap);
constexpr float kBentReach = 8;  // A piece that may still bend, and all that it becomes, stay within this.

// How many links downstream a river is cut down, where the ground turns out lower than the level above thought.
constexpr std::size_t kCutLinks = 5;
constexpr float kCutCells = (kCutLinks + 1) * kLongestPiece;

// How far to one side the middle of a reach moves, over its length.
float bend_of(const Reach& reach, float span, std::uint64_t bits) {
    const float flat = 1 - smoothstep(0.01F, 0.07F, reach.gradient());
    const float wander = (2 * fraction(bits, 0) - 1) * mix(0.17F, 0.24F, flat);
    if (!reach.wet()) return wander;
    // On flat ground a river swings to left and right in turn, about every eight widths. Below that it runs smooth.
    const float widths = span / (reach.from_radius + reach.to_radius + 1);
    const float meanders = flat * (1 - smoothstep(8, 13, widths));
    const float swing = (reach.second ? 1.0F : -1.0F) * mix(0.16F, 0.42F, fraction(bits, 1));
    return mix(wander, swing, meanders) * smoothstep(mix(1.5F, 3.5F, flat), 5.5F, widths);
}

// Halves reaches, and bends them as far as they can go without meeting another.
class Splitter {
  public:
    Splitter(float spacing, const Rect& wanted, std::span<const Reach> parents)
        : parents_(parents),
          spacing_(spacing),
          all_(wanted, 4 * spacing, parents, Bins::Of::all),
          wet_(wanted, 4 * spacing, parents, Bins::Of::rivers),
          quantum_(spacing / 1024),
          per_quantum_(1024 / spacing) {}

    /// `course` is what its neighbours take it to be: the line that it is a bent part of.
    void split(const Reach& reach, const Line& course, std::size_t owner, const Rect& needed,
               std::vector<Reach>& out) const {
        const float span = length(reach.span());
        if (span <= kLongestPiece * spacing_) {
            if (reach.box().grown(reach.floor).touches(needed)) out.push_back(reach);
            return;
        }
        if (!reach.box().grown(reach.floor + span).touches(needed)) return;
        Reach upper = reach;
        Reach lower = reach;
        upper.id = scramble(reach.id + 1);
        lower.id = scramble(reach.id + 2);
        upper.second = false;
        lower.second = true;
        const bool bends = span <= kLongestBent * spacing_;
        upper.to = lower.from = bends ? bent_middle(reach, course, upper.id, owner) : middle(reach, {});
        upper.to_heading = lower.from_heading =
            direction(reach.span() * 1.5F - (reach.from_heading + reach.to_heading) * (span / 4));
        upper.to_height = lower.from_height = (reach.from_height + reach.to_height) / 2;
        upper.to_radius = lower.from_radius = (reach.from_radius + reach.to_radius) / 2;
        split(upper, bends ? course : upper, owner, needed, out);
        split(lower, bends ? course : lower, owner, needed, out);
    }

  private:
    [[nodiscard]] Point snapped(Point offset) const {
        const auto snap = [&](float value) { return static_cast<float>(whole_below(value * per_quantum_)) * quantum_; };
        return {snap(offset.x), snap(offset.z)};
    }
    [[nodiscard]] Point middle(const Line& line, Point shift) const {
        return line.from + snapped(line.span() * 0.5F + shift);
    }

    [[nodiscard]] Point bent_middle(const Reach& reach, const Line& course, std::uint64_t bits,
                                    std::size_t owner) const {
        const float span = length(reach.span());
        const Point across{-reach.span().z, reach.span().x};
        Point shift = (reach.from_heading - reach.to_heading) * (span / 8) + across * bend_of(reach, span, bits);
        shift = shift * std::min(1.0F, 0.42F * span / (length(shift) + 1e-6F));
        for (int tries = 0; tries < 3; ++tries, shift = shift * 0.5F) {
            const Point vertex = middle(reach, shift);
            if (has_room(reach, course, vertex, owner) && (!reach.wet() || cannot_cross(reach, course, vertex, owner)))
                return vertex;
        }
        return middle(reach, {});
    }

    // A river that keeps advancing along its course cannot cross itself. Nor can two that each keep to their own
    // side of the border between them, however they bend, or two that are too far apart to meet.
    [[nodiscard]] bool cannot_cross(const Reach& river, const Line& course, Point vertex, std::size_t owner) const {
        const Point ahead = direction(course.span());
        const float gap = kLeastGap * spacing_;
        if (std::min(dot(vertex - river.from, ahead), dot(river.to - vertex, ahead)) < gap) return false;
        const float aside = std::abs(cross(ahead, vertex - course.from));
        if (aside > kWidestBend * spacing_) return false;
        // The border with a river that is over twice as far off lies beyond the vertex.
        const Line& own = parents_[owner];
        const Rect near = own.box().grown(2 * (aside + 2 * gap));
        return !wet_.any(course.box().grown(kNeighbourhood * spacing_), owner, [&](const Line& other) {
            return other.box().touches(near) && Border(own, other).depth_of(vertex) < gap;
        });
    }

    // A neighbour may move as far the other way, so over twice the way from the course must be clear.
    // Dry valleys may cross each other.
    [[nodiscard]] bool has_room(const Reach& reach, const Line& course, Point vertex, std::size_t owner) const {
        const Bins& others = reach.wet() ? all_ : wet_;
        const Point normal = direction({-course.span().z, course.span().x});
        const float aside = course.side_of(vertex) / length(course.span());
        const float guard = std::min(1.2F * std::abs(aside) + 2 * reach.to_radius, kWidestGuard * spacing_);
        const Point apex = vertex + snapped(normal * std::copysign(guard, aside));
        const Line out{course.from, apex};
        const Line back{apex, course.to};
        const auto encloses = [&](Point p) {
            return all_negative(-course.side_of(p) * aside, out.side_of(p) * aside, back.side_of(p) * aside);
        };
        return !others.any(course.box().with(apex), owner, [&](const Line& other) {
            return other.crosses(out) || other.crosses(back) || encloses(other.from);
        });
    }

    std::span<const Reach> parents_;
    float spacing_;
    Bins all_;
    Bins wet_;
    float quantum_;
    float per_quantum_;
};

// What lies at the start of each river.
struct Sites {
    std::vector<float> ceilings;  // The highest that it may be: the ground beside it, about the base, or still water.
    std::vector<float> still;     // The level of the sea or lake that it is in, or `-kFar`.
};

Sites sites_of(const Model& model, const Zone& zone, const Lakes& lakes, std::span<const Reach> rivers) {
    Places starts;
    for (std::size_t i = 0; i < rivers.size(); ++i) starts.add(i, zone, rivers[i].from);
    Sites sites{starts.base(model), std::vector(rivers.size(), -kFar)};
    auto& [ceilings, still] = sites;
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        const float base = ceilings[i];
        if (model.has_sea && base <= 0) still[i] = 0;
        ceilings[i] = base + 2 * model.least_relief;
        if (model.has_sea) ceilings[i] = std::clamp(1.5F * (base - 1), 0.0F, std::max(ceilings[i], 0.0F));
        ceilings[i] = std::min(ceilings[i], rivers[i].from_height - rivers[i].perch);
    }
    for (const auto& lake : lakes) {
        const std::vector<float> shore = starts.shore(model, *lake);
        for (std::size_t i = 0; i < rivers.size(); ++i) {
            if (shore[i] >= model.top) continue;
            const float inland = std::max(0.0F, shore[i] - 2 * rivers[i].from_radius - 8);
            ceilings[i] = std::min(ceilings[i], lake->level() + 0.1F * inland / (1 - shore[i] / model.top));
            // A lake keeps away from a river that is below it.
            if (shore[i] < -1 && rivers[i].to_height >= lake->level()) still[i] = std::max(still[i], lake->level());
        }
    }
    return sites;
}

// A cut goes no deeper than the river itself lies `kCutLinks` on. So it ends there, and the river still only falls.
void cut_down(std::span<Reach> rivers, std::span<const std::size_t> next, std::span<const float> ceilings) {
    std::vector<float> heights(rivers.size());
    std::ranges::transform(rivers, heights.begin(), &Reach::from_height);
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        if (ceilings[i] >= rivers[i].from_height) continue;
        std::array<std::size_t, kCutLinks> course{i};
        std::size_t links = 1;
        for (; links < kCutLinks && next[course[links - 1]] != kNoReach; ++links)
            course[links] = next[course[links - 1]];
        const float cut = std::max(ceilings[i], rivers[course[links - 1]].to_height);
        for (std::size_t k = 0; k < links; ++k) heights[course[k]] = std::min(heights[course[k]], cut);
    }
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        rivers[i].from_height = heights[i];
        if (next[i] != kNoReach) rivers[i].to_height = heights[next[i]];
    }
}

// Each vertex takes the heading of the main stream through it, so that the next halving rounds the bends off.
void smooth_headings(std::span<Reach> rivers, std::span<const std::size_t> main) {
    for (Reach& river : rivers) river.from_heading = river.to_heading = direction(river.span());
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        if (main[i] == kNoReach) continue;
        Reach& above = rivers[main[i]];
        above.to_heading = rivers[i].from_heading = direction(above.to_heading + rivers[i].from_heading);
    }
}

// A tributary falls in at the edge of the river that it joins, which is farther from its end the sharper the angle.
void measure_mouths(std::span<Reach> rivers, std::span<const std::size_t> next, std::span<const std::size_t> main) {
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        rivers[i].mouth = 0;
        if (next[i] == kNoReach || main[next[i]] == i) continue;
        const Reach& below = rivers[next[i]];
        const Point back = direction(rivers[i].from - rivers[i].to);
        float sine = 1;
        for (const Point along : {direction(below.span()), direction(rivers[main[next[i]]].from - below.from)}) {
            if (dot(back, along) > 0) sine = std::min(sine, std::abs(cross(back, along)));
        }
        rivers[i].mouth = below.from_radius / std::max(sine, 0.1F);
    }
}

}  // namespace

float parent_margin(const Model& model, int level) {
    return (kJoinCells + kCutCells + kBentReach + kNeighbourhood) * model.spacing(level) + model.widest_floor +
           model.longest(level - 1);
}

std::vector<std::size_t> link_up(std::vector<Reach>& rivers) {
    std::ranges::sort(rivers, {}, [](const Reach& r) { return std::tuple(r.from.x, r.from.z, r.id); });
    std::vector<std::size_t> next(rivers.size(), kNoReach);
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        const auto found = std::ranges::lower_bound(rivers, rivers[i].to, {}, &Reach::from);
        if (found != rivers.end() && found->from == rivers[i].to) next[i] = found - rivers.begin();
    }
    return next;
}

std::vector<std::size_t> main_donors(std::span<const Reach> rivers, std::span<const std::size_t> next) {
    std::vector<std::size_t> main(rivers.size(), kNoReach);
    const auto size = [&](std::size_t i) { return std::pair(rivers[i].root, rivers[i].id); };
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        if (next[i] != kNoReach && (main[next[i]] == kNoReach || size(i) > size(main[next[i]]))) main[next[i]] = i;
    }
    return main;
}

std::vector<Reach> inherit(const Model& model, int level, const Zone& zone, const Tiles& parents, const Lakes& lakes) {
    const float spacing = model.spacing(level);
    const Rect near = zone.within(zone).grown(kJoinCells * spacing);
    std::vector<Reach> streams;
    const auto keep = [&](const Reach& reach) { streams.push_back(reach); };

    // The widest floor among the rivers decides how far off one can matter, and so how much must be gathered.
    float widest = 0;
    const float guarded = (kCutCells + kBentReach + kNeighbourhood) * spacing;
    for_each_in(parents, &Tile::rivers, zone, near.grown(kBentReach * spacing),
                [&](const Reach& reach) { widest = std::max(widest, reach.floor); });
    const Rect gathered = near.grown(widest + guarded);
    for_each_in(parents, &Tile::rivers, zone, gathered, keep);
    for_each_in(parents, &Tile::gullies, zone, gathered, keep);

    const Splitter splitter(spacing, gathered, streams);
    const Rect followed = near.grown(widest + kCutCells * spacing);
    std::vector<Reach> rivers;
    std::vector<Reach> all;
    all.reserve(3 * streams.size());
    for (std::size_t i = 0; i < streams.size(); ++i) {
        const bool wet = streams[i].wet();
        splitter.split(streams[i], streams[i], i, wet ? followed : near, wet ? rivers : all);
    }

    const std::vector<std::size_t> next = link_up(rivers);
    const std::vector<std::size_t> main = main_donors(rivers, next);
    const Sites sites = sites_of(model, zone, lakes, rivers);
    cut_down(rivers, next, sites.ceilings);
    const float sea = model.has_sea ? 0 : -kFar;
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        const float still = sites.still[i];
        rivers[i].drowned = rivers[i].from_height <= still && std::max(rivers[i].to_height, sea) >= still;
    }
    smooth_headings(rivers, main);
    measure_mouths(rivers, next, main);
    all.insert(all.end(), rivers.begin(), rivers.end());
    return all;
}

}  // namespace drumlin::erosion
