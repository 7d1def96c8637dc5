#include "erosion/nodes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "erosion/sweep.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "erosion/shapes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::erosion::HWY_NAMESPACE {
namespace {

constexpr float kLeastSlope = 2e-4F;

// A node rises from its receiver at `gain` times what it lacks of its aim: an implicit step of the stream power law.
// That is held to a talus slope, which eases as the stream grows; a constant one gives flat faces.
struct SlopeLaw {
    Floats gain;
    Floats limit;
};

// Holds copies of what it reads, which a loop then need not fetch again after each store.
class SlopeLaws {
  public:
    HWY_INLINE explicit SlopeLaws(const Nodes& nodes)
        : softness_(&nodes.softness[0]),
          talus_(&nodes.talus[0]),
          steepening_(&nodes.steepening[0]),
          strength_(nodes.model.strength),
          incision_(nodes.model.incision),
          easing_(2 * nodes.model.soft_length),
          spacing_(nodes.spacing),
          most_gain_(0.55F / nodes.spacing) {}

    // `root` is the square root of the catchment.
    [[nodiscard]] HWY_INLINE SlopeLaw at(std::size_t i, Floats root, Floats erodibility) const {
        const Floats resistance = splat(strength_) * (splat(incision_) * root + load(softness_ + i));
        return {hn::Min(erodibility / (resistance + splat(spacing_)), splat(most_gain_)),
                load(talus_ + i) * splat(easing_) / (splat(easing_) + root) + load(steepening_ + i)};
    }

  private:
    const float* softness_;
    const float* talus_;
    const float* steepening_;
    float strength_;
    float incision_;
    float easing_;
    float spacing_;
    float most_gain_;  // Keeps one link from overshooting the aim.
};

void measure_nodes(Nodes& nodes) {
    const std::size_t side = nodes.side;
    const auto distance = [&](std::size_t a, std::size_t b) DRUMLIN_LAMBDA {
        const Floats dx = load(&nodes.x[a]) - load(&nodes.x[b]);
        const Floats dz = load(&nodes.z[a]) - load(&nodes.z[b]);
        return hn::Sqrt(dx * dx + dz * dz);
    };
    // Whether the corner at `b` turns clockwise, as all four do in a quad that is convex.
    const auto convex = [&](std::size_t a, std::size_t b, std::size_t c) DRUMLIN_LAMBDA {
        const Floats x = load(&nodes.x[b]);
        const Floats z = load(&nodes.z[b]);
        return (x - load(&nodes.x[a])) * (load(&nodes.z[c]) - z) > (z - load(&nodes.z[a])) * (load(&nodes.x[c]) - x);
    };
    for (std::size_t i = 0; i + side + 1 < side * side; i += kLanes) {
        const Floats falling = distance(i, i + side + 1);
        const Floats rising = distance(i + 1, i + side);
        store(distance(i, i + 1), &nodes.links[0][i]);
        store(distance(i, i + side), &nodes.links[1][i]);
        // A diagonal that cuts off a concave corner lies outside its quad, across other links.
        const FloatMask can_fall = hn::And(convex(i, i + 1, i + side + 1), convex(i + side + 1, i + side, i));
        const FloatMask can_rise = hn::And(convex(i + side, i, i + 1), convex(i + 1, i + side + 1, i + side));
        const FloatMask falls = hn::And(can_fall, hn::Or(falling < rising, hn::Not(can_rise)));
        store(hn::IfThenElse(falls, falling, splat(kNoLink)), &nodes.links[2][i]);
        store(hn::IfThenElse(falls, splat(kNoLink), rising), &nodes.links[3][i]);
    }
    const SlopeLaws laws(nodes);
    for (std::size_t i = 0; i < side * side; i += kLanes) {
        const SlopeLaw law = laws.at(i, splat(nodes.spacing / 2), splat(1.0F));
        store(law.gain, &nodes.hill_gain[i]);
        store(law.limit, &nodes.hill_limit[i]);
    }
}

// What a sweep changes. It reads one of these and writes another.
struct State {
    float* height;
    float* drain;
    float* area;
};

// The offset of each neighbour, in the order of `Nodes::steps`, in a form that folds into addresses.
template <std::size_t kDirection>
HWY_INLINE std::ptrdiff_t step(std::ptrdiff_t side) {
    constexpr std::array<std::ptrdiff_t, 8> kEast{1, 1, 0, -1, -1, -1, 0, 1};
    return kEast[kDirection] + kEast[(kDirection + 6) % 8] * side;
}

HWY_INLINE Floats catchment(const float* area, const float* drain, std::ptrdiff_t side) {
    Floats sum = splat(1.0F);
    unroll<8>([&](auto d) DRUMLIN_LAMBDA {
        const auto donates = load(drain + step<d>(side)) == splat(static_cast<float>(d ^ 4U));
        sum += hn::IfThenElseZero(donates, load(area + step<d>(side)));
    });
    return sum;
}

// Some nodes of one row. A sweep takes several passes over them, since a processor overlaps short chains of dependent
// operations far better than long ones. `weigh` leaves their slope laws in `gains` and `limits`.
struct Stretch {
    std::size_t first;
    std::size_t count;
    float* gains;
    float* limits;
};

HWY_NOINLINE void weigh(const Nodes& nodes, const Stretch stretch, const State before, const State after) {
    const auto side = static_cast<std::ptrdiff_t>(nodes.side);
    const SlopeLaws laws(nodes);
    const Floats spacing = splat(nodes.spacing);
    const float* const erodibilities = &nodes.erodibility[0];
    for (std::size_t k = 0, i = stretch.first; k < stretch.count; k += kLanes, i += kLanes) {
        if (hn::AllFalse(kFloat, load(erodibilities + i) > splat(0.0F))) continue;
        store(catchment(before.area + i, before.drain + i, side), after.area + i);
    }
    for (std::size_t k = 0, i = stretch.first; k < stretch.count; k += kLanes, i += kLanes) {
        const Floats erodibility = load(erodibilities + i);
        if (hn::AllFalse(kFloat, erodibility > splat(0.0F))) continue;
        const SlopeLaw law = laws.at(i, spacing * hn::Sqrt(load(after.area + i)), erodibility);
        store(law.gain, stretch.gains + k);
        store(law.limit, stretch.limits + k);
    }
}

template <bool kJoins>
HWY_NOINLINE void carve(const Nodes& nodes, const Stretch stretch, const State before, const State after) {
    const auto side = static_cast<std::ptrdiff_t>(nodes.side);
    const auto& [east, south, falling, rising] = nodes.links;
    const std::size_t first = stretch.first;
    const float* const lengths[8] = {&east[first],         &falling[first],      &south[first],
                                     &rising[first - 1],   &east[first - 1],     &falling[first - side - 1],
                                     &south[first - side], &rising[first - side]};
    const float* const erodibilities = &nodes.erodibility[0];
    const float* const aims = &nodes.aim[0];
    const float* const least_rises = &nodes.least_rise[0];
    const float* const join_heights = nodes.join_height.values.data();
    const float* const join_lengths = nodes.join_length.values.data();
    for (std::size_t k = 0, i = first; k < stretch.count; k += kLanes, i += kLanes) {
        const FloatMask land = load(erodibilities + i) > splat(0.0F);
        if (hn::AllFalse(kFloat, land)) continue;
        const SlopeLaw law{load(stretch.gains + k), load(stretch.limits + k)};
        const Floats aim = load(aims + i);
        const Floats gentlest = hn::Max(hn::Min(law.gain * load(least_rises + i), law.limit), splat(kLeastSlope));
        const Floats height = load(before.height + i);
        Floats lowest = height;
        Floats drain = load(before.drain + i);
        const auto offer = [&](int direction, Floats below, Floats length) DRUMLIN_LAMBDA {
            const Floats offered = below + length * hn::Max(hn::Min(law.gain * (aim - below), law.limit), gentlest);
            drain = hn::IfThenElse(offered < lowest, splat(static_cast<float>(direction)), drain);
            lowest = hn::Min(offered, lowest);
        };
        unroll<8>([&](auto d)
                      DRUMLIN_LAMBDA { offer(d, load(before.height + i + step<d>(side)), load(lengths[d] + k)); });
        if constexpr (kJoins) offer(kJoin, load(join_heights + i), load(join_lengths + i));
        store(hn::IfThenElse(land, lowest, height), after.height + i);
        store(hn::IfThenElse(land, drain, splat(static_cast<float>(kNowhere))), after.drain + i);
    }
}

// Calls `body(sweep, first, count)` for the nodes of each row that each sweep reaches: the nth leaves out n + 1 cells
// at the edge. Several sweeps go down the rows together, so that those are fetched into the cache once for them all.
// Each stays two rows behind the one before, whose results it reads, and whose input it overwrites.
template <class Body>
HWY_INLINE void for_each_row(std::size_t side, std::size_t begin, std::size_t end, const Body& body) {
    constexpr std::size_t kTogether = 6;
    for (std::size_t leader = begin; leader < end; leader += kTogether) {
        for (std::size_t front = 0; front < side + 2 * kTogether; ++front) {
            for (std::size_t sweep = leader; sweep < std::min(leader + kTogether, end); ++sweep) {
                const std::size_t lag = 2 * (sweep - leader);
                const std::size_t margin = sweep + 1;
                if (front >= lag + margin && front + margin < side + lag)
                    body(sweep, (front - lag) * side + margin, side - 2 * margin);
            }
        }
    }
}

void sweep_nodes(Nodes& nodes, std::size_t carves, std::size_t counts) {
    Raster height = nodes.height;
    Raster drain = nodes.drain;
    Raster area = nodes.area;
    std::vector<float> gains(nodes.side + kMaxLanes);
    std::vector<float> limits = gains;
    const std::array states{State{&nodes.height[0], &nodes.drain[0], &nodes.area[0]},
                            State{&height[0], &drain[0], &area[0]}};
    for_each_row(nodes.side, 0, carves, [&](std::size_t sweep, std::size_t first, std::size_t count) DRUMLIN_LAMBDA {
        const Stretch stretch{first, count, gains.data(), limits.data()};
        const State& before = states[sweep % 2];
        const State& after = states[1 - sweep % 2];
        weigh(nodes, stretch, before, after);
        (nodes.joins.empty() ? carve<false> : carve<true>)(nodes, stretch, before, after);
    });
    if (carves % 2 == 1) {
        std::swap(nodes.height, height);
        std::swap(nodes.drain, drain);
    }

    std::fill_n(states[carves % 2].area, area.values.size(), 1.0F);
    const auto side = static_cast<std::ptrdiff_t>(nodes.side);
    const float* const drains = &nodes.drain[0];
    for_each_row(nodes.side, carves, carves + counts,
                 [&](std::size_t sweep, std::size_t first, std::size_t count) DRUMLIN_LAMBDA {
                     const float* const before = states[sweep % 2].area;
                     float* const after = states[1 - sweep % 2].area;
                     for (std::size_t i = first; i < first + count; i += kLanes)
                         store(catchment(before + i, drains + i, side), after + i);
                 });
    if ((carves + counts) % 2 == 1) std::swap(nodes.area, area);
}

}  // namespace
}  // namespace drumlin::erosion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::erosion {

void measure(Nodes& nodes) { DRUMLIN_FOR_SIMD(nodes.model.simd, measure_nodes)(nodes); }

void sweep(Nodes& nodes, std::size_t carves, std::size_t counts) {
    DRUMLIN_FOR_SIMD(nodes.model.simd, sweep_nodes)(nodes, carves, counts);
}

}  // namespace drumlin::erosion
#endif
