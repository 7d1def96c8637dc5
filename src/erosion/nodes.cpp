#include "erosion/nodes.hpp"

#include "base/hash.hpp"
#include "erosion/refine.hpp"

namespace drumlin::erosion {
namespace {

std::uint64_t hash_of_row(const Nodes& nodes, std::size_t row) {
    return hash_with(nodes.stream, static_cast<std::uint64_t>(whole_below(nodes.zone.north / nodes.spacing)) + row);
}

std::uint64_t first_column(const Nodes& nodes) {
    return static_cast<std::uint64_t>(whole_below(nodes.zone.west / nodes.spacing));
}

// The base blurred over about eight top cells each way: what a peak stands out from.
Raster surroundings(const Nodes& nodes) {
    constexpr std::size_t kBlur = 3;
    const Model& model = nodes.model;
    Raster broad = Raster::around(nodes.zone, 2 * model.top, kBlur + 2);
    model.sample_base(broad);
    if (model.has_sea) {
        for (float& height : broad.values) height = std::max(height, 0.0F);
    }
    blur(broad, kBlur, model.simd);
    Raster at_nodes = nodes.x.filled(0);
    resample(broad, at_nodes, model.simd);
    return at_nodes;
}

}  // namespace

Nodes::Nodes(const Model& terrain, int level, const Zone& window, std::span<const Reach> curves, const Lakes& lakes)
    : model(terrain),
      zone(window),
      spacing(model.spacing(level)),
      side(static_cast<std::size_t>((zone.east - zone.west) / spacing)),
      stream(hash_with(model.stream, static_cast<std::uint64_t>(level))),
      steps{1, side + 1, side, side - 1, -std::size_t{1}, -side - 1, -side, -side + 1},
      kinds(side * side, Kind::land),
      x(zone.west, zone.north, spacing, side),
      height(x.filled(kFar)),
      drain(x.filled(kNowhere)),
      area(x.filled(1)) {
    for (Raster* raster :
         {&z, &base, &aim, &least_rise, &erodibility, &softness, &talus, &steepening, &hill_gain, &hill_limit})
        *raster = x;
    links.fill(x);
    place();
    sample_base(level == 0);
    set_aims(level == 0);
    flood(lakes);
    if (model.protect && model.has_springs(level)) shelter();
    measure(*this);
    if (level > 0) meet(curves);
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        if (kinds[i] != Kind::land) erodibility[i] = 0;
    }
}

std::uint64_t Nodes::hash(std::size_t i) const {
    return scramble(hash_of_row(*this, i / side) + first_column(*this) + i % side);
}

void Nodes::place() {
    sample_noise(model.softness, softness);
    if (spacing < 300) sample_noise(model.talus, talus);
    const float quantum = spacing / 1024;
    const auto jittered = [&](std::size_t cell, float share) {
        return static_cast<float>(static_cast<int>(cell) * 1024 + 102 + static_cast<int>(820 * share)) * quantum;
    };
    for (std::size_t row = 0, i = 0; row < side; ++row) {
        const std::uint64_t first = hash_of_row(*this, row) + first_column(*this);
        for (std::size_t column = 0; column < side; ++column, ++i) {
            const std::uint64_t bits = scramble(first + column);
            x[i] = jittered(column, fraction(bits, 0));
            z[i] = jittered(row, fraction(bits, 1));
            erodibility[i] = 0.5F + fraction(bits, 2);
            talus[i] = 1.2F * (1 + 0.37F * talus[i]) * (0.8F + 0.4F * fraction(bits, 3));
            const float soft = 1 + 0.4F * softness[i];
            softness[i] = model.soft_length * soft * soft;
        }
    }
}

// Sampling the base at every node would take half of all the time. Below the top, only coasts need it.
void Nodes::sample_base(bool exactly) {
    Places exact;
    if (exactly) {
        exact.owners.reserve(kinds.size());
        exact.x.reserve(kinds.size());
        exact.z.reserve(kinds.size());
        for (std::size_t i = 0; i < kinds.size(); ++i) exact.add(i, zone, at(i));
    } else {
        Raster coarse = Raster::around(zone, 2 * spacing, 0);
        model.sample_base(coarse);
        const Point shift = zone.within(coarse.zone()).low;
        const float density = 1 / coarse.spacing;
        for (std::size_t i = 0; i < kinds.size(); ++i) {
            const Point place = (at(i) + shift) * density;
            const auto column = static_cast<int>(place.x);
            const auto row = static_cast<int>(place.z);
            const float* above = &coarse[row * coarse.side + column];
            const float* below = above + coarse.side;
            const float across = place.x - static_cast<float>(column);
            base[i] = mix(mix(above[0], above[1], across), mix(below[0], below[1], across),
                          place.z - static_cast<float>(row));
            const float low = std::min(std::min(above[0], above[1]), std::min(below[0], below[1]));
            if (!model.has_sea || low >= 0) continue;
            const float high = std::max(std::max(above[0], above[1]), std::max(below[0], below[1]));
            if (2 * high > low) {
                exact.add(i, zone, at(i));
            } else {
                kinds[i] = Kind::offshore;
            }
        }
    }
    const std::vector<float> heights = exact.base(model);
    for (std::size_t k = 0; k < heights.size(); ++k) base[exact.owners[k]] = heights[k];
}

// The talus slope would cut down any mountain whose own bulk is steeper. The edge, which is never carved, is left out.
void Nodes::allow_for_bulk(const Raster& around) {
    constexpr float kSteepestUnaided = 0.3F;
    for (std::size_t i = side; i + side < kinds.size(); ++i) {
        const Point gradient =
            Point{around[i + 1] - around[i - 1], around[i + side] - around[i - side]} * (0.5F / spacing);
        // At a summit the blurred base is level, but the base stands out from it.
        const float bulk = length(gradient) + std::max(0.0F, base[i] - around[i]) / (6 * model.top);
        steepening[i] = std::clamp(3.5F * (bulk - kSteepestUnaided), 0.0F, kMostSteepening);
    }
}

void Nodes::set_aims(bool top_level) {
    const Raster around = surroundings(*this);
    allow_for_bulk(around);
    Raster sinks;
    if (top_level) sample_noise(model.sinks, sinks = x.filled(0));
    const float relief = model.least_relief;
    const float relief_per_softness = 7 * relief / model.soft_length;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        const float above_sea = model.has_sea ? base[i] : kFar;
        const float repaid = model.prominence * std::max(0.0F, base[i] - around[i]);
        aim[i] = base[i] + repaid;
        least_rise[i] = std::max(
            0.0F, top_level ? std::min(above_sea / 2, relief) : std::min(above_sea, relief_per_softness * softness[i]));
        // Ground at the very level of the sea has no height to drain from.
        if (above_sea <= 0) {
            height[i] = std::max(base[i], -relief);
            if (kinds[i] == Kind::land) kinds[i] = Kind::outlet;
        } else if (top_level) {
            // Peaks start too high, so that none is a pit. Shallow cones round the sinks drain a flat base.
            const float cells_to_sink = 17 * (sinks[i] + 1);
            height[i] = base[i] + 4 * repaid + least_rise[i] * (0.4F * cells_to_sink - 1);
        }
    }
}

void Nodes::flood(const Lakes& lakes) {
    for (const auto& lake : lakes) {
        const Rect box = lake->influence().grown(-model.top).within(zone);
        const Cells columns = Cells::under(box.low.x, box.high.x, 1 / spacing, side);
        const Cells rows = Cells::under(box.low.z, box.high.z, 1 / spacing, side);
        Places near;
        for (std::int64_t row = rows.first; row <= rows.last; ++row) {
            for (std::int64_t column = columns.first; column <= columns.last; ++column)
                near.add(row * side + column, zone, at(row * side + column));
        }
        const std::vector<float> shore = near.shore(model, *lake);
        for (std::size_t k = 0; k < near.owners.size(); ++k) {
            // Well inside, since the shore that is drawn is smoothed a little.
            if (shore[k] > -2) continue;
            const std::size_t i = near.owners[k];
            height[i] = kinds[i] == Kind::land ? lake->level() : std::max(height[i], lake->level());
            kinds[i] = Kind::outlet;
        }
    }
}

void Nodes::shelter() {
    // Each node looks at the mask over its own cell and half a cell more.
    constexpr std::size_t kSamples = 4;
    const Raster lattice(zone.west - spacing / 2, zone.north - spacing / 2, spacing / kSamples, 0);
    std::vector<double> across((side + 1) * kSamples);
    for (std::size_t k = 0; k < across.size(); ++k) across[k] = lattice.west + lattice.spacing * static_cast<double>(k);
    std::array<double, kSamples> down{};
    std::vector<float> mask(kSamples * across.size());
    for (std::size_t row = 0; row <= side; ++row) {
        for (std::size_t k = 0; k < kSamples; ++k)
            down[k] = lattice.north + lattice.spacing * static_cast<double>(row * kSamples + k);
        model.protect->grid(across, down, mask.data(), across.size());
        for (std::size_t k = 0; k < mask.size(); ++k) {
            if (!(mask[k] >= 1)) continue;
            const std::size_t column = k % across.size() / kSamples;
            // A step back from 0 wraps round, past `side`.
            for (const auto& [c, r] :
                 {std::pair{column, row}, {column - 1, row}, {column, row - 1}, {column - 1, row - 1}}) {
                if (c >= side || r >= side || kinds[r * side + c] != Kind::land) continue;
                kinds[r * side + c] = Kind::sheltered;
                height[r * side + c] = kFar;
            }
        }
    }
}

// A node may join only the nearest inherited stream, so it never reaches across another.
void Nodes::meet(std::span<const Reach> curves) {
    std::vector<Capsule> floors;
    floors.reserve(curves.size());
    for (const Reach& curve : curves) {
        floors.push_back({{curve.from, curve.to}, curve.floor, curve.rank()});
    }
    const Nearest nearest = find_nearest(x, z, floors, kJoinCells * spacing, model.simd);
    joins.resize(kinds.size());
    join_height = x.filled(kFar);
    join_length = x.filled(1);
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        if (nearest.index[i] < 0 || kinds[i] != Kind::land) continue;
        if (nearest.gap[i] < spacing / 2) {
            kinds[i] = Kind::covered;
            join_height[i] = curves[nearest.index[i]].from_height;
            continue;
        }
        const Reach& curve = curves[nearest.index[i]];
        const float to_start = length(curve.from - at(i)) - curve.floor;
        const float to_end = length(curve.to - at(i)) - curve.floor;
        const bool at_end = curve.to_height + to_end * hillside(i, curve.to_height) <=
                            curve.from_height + to_start * hillside(i, curve.from_height);
        joins[i] = {nearest.index[i], at_end};
        join_height[i] = at_end ? curve.to_height : curve.from_height;
        join_length[i] = at_end ? to_end : to_start;
    }
    for (const Reach& curve : curves) {
        // No link is long enough to span a wider floor.
        if (curve.wet() && curve.floor < spacing) cut_links_across(curve);
    }
}

void Nodes::cut_links_across(const Line& river) {
    const Rect box = river.box();
    const Cells columns = Cells::under(box.low.x - spacing, box.high.x, 1 / spacing, side - 1);
    const Cells rows = Cells::under(box.low.z - spacing, box.high.z, 1 / spacing, side - 1);
    for (std::int64_t row = rows.first; row <= rows.last; ++row) {
        for (std::int64_t column = columns.first; column <= columns.last; ++column) {
            const std::size_t i = row * side + column;
            const std::array<std::pair<std::size_t, std::size_t>, 4> ends{
                {{i, i + 1}, {i, i + side}, {i, i + side + 1}, {i + 1, i + side}}};
            for (std::size_t k = 0; k < ends.size(); ++k) {
                const auto [a, b] = ends[k];
                if (kinds[a] != Kind::covered && kinds[b] != Kind::covered && river.crosses({at(a), at(b)}))
                    links[k][i] = kNoLink;
            }
        }
    }
}

}  // namespace drumlin::erosion
