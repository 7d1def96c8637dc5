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

// `root` is the square root of the catchment.
HWY_INLINE SlopeLaw law_at(const Nodes& nodes, std::size_t i, Floats root, Floats erodibility) {
    const Model& model = nodes.model;
    const Floats resistance = splat(model.strength) * (splat(model.incision) * root + load(&nodes.softness[i]));
    const Floats easing = splat(2 * model.soft_length);
    // The cap keeps one link from overshooting the aim.
    return {hn::Min(erodibility / (resistance + splat(nodes.spacing)), splat(0.55F / nodes.spacing)),
            load(&nodes.talus[i]) * easing / (easing + root) + load(&nodes.steepening[i])};
}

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
    for (std::size_t i = 0; i < side * side; i += kLanes) {
        const SlopeLaw law = law_at(nodes, i, splat(nodes.spacing / 2), splat(1.0F));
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

template <bool kJoins>
HWY_INLINE void carve(const Nodes& nodes, std::size_t i, const State& before, const State& after) {
    const auto side = static_cast<std::ptrdiff_t>(nodes.side);
    const Floats erodibility = load(&nodes.erodibility[i]);
    const FloatMask land = erodibility > splat(0.0F);
    if (hn::AllFalse(kFloat, land)) return;

    const Floats area = catchment(before.area + i, before.drain + i, side);
    const SlopeLaw law = law_at(nodes, i, splat(nodes.spacing) * hn::Sqrt(area), erodibility);
    const Floats aim = load(&nodes.aim[i]);
    const Floats gentlest = hn::Max(hn::Min(law.gain * load(&nodes.least_rise[i]), law.limit), splat(kLeastSlope));
    const Floats height = load(before.height + i);
    Floats lowest = height;
    Floats drain = load(before.drain + i);
    const auto offer = [&](int direction, const float* heights, const float* lengths) DRUMLIN_LAMBDA {
        const Floats below = load(heights);
        const Floats offered = below + load(lengths) * hn::Max(hn::Min(law.gain * (aim - below), law.limit), gentlest);
        drain = hn::IfThenElse(offered < lowest, splat(static_cast<float>(direction)), drain);
        lowest = hn::Min(offered, lowest);
    };
    const auto& [east, south, falling, rising] = nodes.links;
    const float* const lengths[8] = {&east[i],         &falling[i],      &south[i],
                                     &rising[i - 1],   &east[i - 1],     &falling[i - side - 1],
                                     &south[i - side], &rising[i - side]};
    unroll<8>([&](auto d) DRUMLIN_LAMBDA { offer(d, before.height + i + step<d>(side), lengths[d]); });
    if constexpr (kJoins) offer(kJoin, &nodes.join_height[i], &nodes.join_length[i]);
    store(area, after.area + i);
    store(hn::IfThenElse(land, lowest, height), after.height + i);
    store(hn::IfThenElse(land, drain, splat(static_cast<float>(kNowhere))), after.drain + i);
}

// Calls `body(i)` for vectors that hold every node at least `margin` cells from the edge.
template <class Body>
HWY_INLINE void for_inner(std::size_t side, std::size_t margin, const Body& body) {
    for (std::size_t row = margin; row + margin < side; ++row) {
        for (std::size_t i = row * side + margin; i + margin < (row + 1) * side; i += kLanes) body(i);
    }
}

void sweep_nodes(Nodes& nodes, std::size_t carves, std::size_t counts) {
    Raster height = nodes.height;
    Raster drain = nodes.drain;
    Raster area = nodes.area;
    for (std::size_t margin = 1; margin <= carves; ++margin) {
        const State before{&nodes.height[0], &nodes.drain[0], &nodes.area[0]};
        const State after{&height[0], &drain[0], &area[0]};
        if (nodes.joins.empty()) {
            for_inner(nodes.side, margin, [&](std::size_t i) DRUMLIN_LAMBDA { carve<false>(nodes, i, before, after); });
        } else {
            for_inner(nodes.side, margin, [&](std::size_t i) DRUMLIN_LAMBDA { carve<true>(nodes, i, before, after); });
        }
        std::swap(nodes.height, height);
        std::swap(nodes.drain, drain);
        std::swap(nodes.area, area);
    }
    std::ranges::fill(nodes.area.values, 1.0F);
    for (std::size_t margin = carves + 1; margin <= carves + counts; ++margin) {
        const State before{nullptr, &nodes.drain[0], &nodes.area[0]};
        float* const after = &area[0];
        const auto side = static_cast<std::ptrdiff_t>(nodes.side);
        for_inner(side, margin, [&](std::size_t i) DRUMLIN_LAMBDA {
            store(catchment(before.area + i, before.drain + i, side), after + i);
        });
        std::swap(nodes.area, area);
    }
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
