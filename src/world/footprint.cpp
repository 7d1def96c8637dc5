#include "world/footprint.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/lease.hpp"
#include "world/errors.hpp"

namespace drumlin::world {
namespace {

using field::NodeId;

constexpr std::size_t kCacheBytes = std::size_t{48} << 20;
constexpr std::int64_t kBorderedSide = kFootprintSide + 2;
/// Where a column, and those west, east, north and south of it, lie in a bordered square.
constexpr std::array<std::size_t, 5> kNeighbours{kBorderedSide + 1, kBorderedSide, kBorderedSide + 2, 1,
                                                 2 * kBorderedSide + 1};

struct Neighbours {
    alignas(64) std::array<std::byte, kBorderedSide * kBorderedSide * sizeof(double)> bordered;
    alignas(64) std::array<std::array<std::byte, kFootprintColumns * sizeof(double)>, 2 * kNeighbours.size()> shifted;
};

BlockBox bounds_of(const std::optional<Area>& bounds) {
    const Area area = bounds.value_or(Area{-kWorldLimit, -kWorldLimit, 2 * kWorldLimit + 1, 2 * kWorldLimit + 1});
    const auto whole = [](double edge) { return static_cast<std::int64_t>(std::ceil(edge)); };
    const BlockPos low{whole(area.x), 0, whole(area.z)};
    return {low, {whole(area.x + area.width) - low.x, 1, whole(area.z + area.depth) - low.z}};
}

}  // namespace

std::size_t Footprint::bytes() const {
    std::size_t total = columns.bytes() + depths.size() * sizeof(depths[0]);
    for (const auto& slab : solid) total += sizeof(slab) + slab.second.words.capacity() * sizeof(std::uint32_t);
    return total;
}

std::optional<bool> Footprint::is_solid(std::size_t column, std::int64_t y) const {
    if (top[column] != kNoTop && y >= top[column] && y < all_open.high) return y == top[column];
    // Without a search, a column is solid all the way down.
    if (all_open.high == INT64_MAX) return true;
    const std::int64_t first = divide_down(y, field::kSlabLayers) * field::kSlabLayers;
    const auto slab = solid.find(first);
    return slab == solid.end() ? std::nullopt : std::optional(slab->second.at(y - first, column));
}

Survey::Survey(const recipe::Resolved& resolved)
    : ground_(ground_of(resolved)), bounds_(bounds_of(resolved.world.bounds)), footprints_(kCacheBytes) {
    const field::Graph& graph = *resolved.graph;
    const recipe::Ground& ground = ground_;
    for (const recipe::Ground::Soil& soil : ground.soils) {
        layers_.emplace_back();
        for (const auto& [block, depth] : soil.layers) {
            Layer& layer = layers_.back().emplace_back(Layer{block, resolved.blocks.under_water[block], 0, {}});
            if (graph.is_constant(depth)) {
                layer.depth = static_cast<std::int32_t>(graph[depth].value);
                continue;
            }
            layer.varying = std::ranges::find(varying_depths_, depth) - varying_depths_.begin();
            if (layer.varying == varying_depths_.size()) varying_depths_.push_back(depth);
        }
    }

    std::vector<NodeId> given;
    for (const auto& [here, around] :
         {std::pair{ground.height, ground.heights_around}, {ground.water_level, ground.waters_around}}) {
        // A value that ignores x or z is cheap, and is its own neighbour.
        if (!graph.optimises() || graph[here].axes != field::kFlatAxes || around[0] == here) continue;
        bordered_.push_back(here);
        given.push_back(here);
        given.insert(given.end(), around.begin(), around.end());
    }
    if (!bordered_.empty()) bordered_program_.emplace(graph, bordered_);

    std::vector<NodeId> roots{ground.solid};
    for (const recipe::Ground::Rule& rule : ground.rules) roots.push_back(rule.when);
    roots.insert(roots.end(), {ground.height, ground.floor, ground.water_top, resolved.cover.biome});
    roots.insert(roots.end(), varying_depths_.begin(), varying_depths_.end());
    for (const recipe::ScatterTable::Placement& placement : resolved.scatter.placements) {
        chances_.push_back(roots.size());
        if (placement.surveyed) roots.push_back(placement.chance);
    }
    program_.emplace(graph, roots, 0, given);
}

std::shared_ptr<const Footprint> Survey::footprint(const TileKey& square) const {
    return footprints_.get(square, [&] { return make(square.x * kFootprintSide, square.z * kFootprintSide); });
}

field::Columns Survey::columns_at(std::int64_t x, std::int64_t z) const {
    std::array<std::array<double, kBorderedSide>, 2> positions{};
    std::iota(positions[0].begin(), positions[0].end(), static_cast<double>(x - 1));
    std::iota(positions[1].begin(), positions[1].end(), static_cast<double>(z - 1));
    const Lease<Neighbours> lease;
    auto& [bordered, shifted] = lease.get();
    std::vector<const void*> given;
    if (bordered_program_) {
        const field::Columns wide(*bordered_program_, field::Columns::Layout::grid, positions[0], positions[1]);
        for (std::size_t plane = 0; plane < bordered_.size(); ++plane) {
            wide.read_exactly(plane, bordered.data());
            const std::size_t size = size_of(program_->given_types[given.size()]);
            for (const std::size_t offset : kNeighbours) {
                std::byte* to = shifted[given.size()].data();
                given.push_back(to);
                for (std::size_t row = 0; row < kFootprintSide; ++row)
                    to = std::copy_n(&bordered[(offset + row * kBorderedSide) * size], kFootprintSide * size, to);
            }
        }
    }
    const auto inner = [&](std::size_t axis) { return std::span(positions[axis]).subspan(1, kFootprintSide); };
    return {*program_, field::Columns::Layout::grid, inner(0), inner(1), given};
}

Footprint Survey::make(std::int64_t x, std::int64_t z) const {
    Footprint footprint(columns_at(x, z));
    std::size_t output = kSolid + 1 + ground_.rules.size();
    Footprint::Each<float> values;
    const auto read = [&](std::string_view what) {
        if (footprint.columns.read(output++, values.data())) return;
        for (std::int64_t i = 0; i < std::ssize(values); ++i) {
            if (std::isfinite(values[i])) continue;
            const BlockPos at{x + i % kFootprintSide, bounds_.origin.y, z + i / kFootprintSide};
            if (bounds_.contains(at))
                throw Failure{
                    not_finite(what, values[i], {static_cast<double>(at.x), static_cast<double>(at.z)}).value()};
            values[i] = 0;
        }
    };
    const auto read_whole = [&]<class T>(std::string_view what, Footprint::Each<T>& out) {
        read(what);
        std::ranges::transform(values, out.begin(),
                               [](float value) { return static_cast<T>(static_cast<std::int32_t>(value)); });
    };
    read("the field 'height'");
    footprint.height = values;
    read_whole("the field 'height'", footprint.floor);
    read_whole("the water level", footprint.water_top);
    read_whole("the biome", footprint.biome);
    footprint.depths.resize(varying_depths_.size());
    for (Footprint::Each<std::uint16_t>& depth : footprint.depths) read_whole("a layer's depth", depth);
    find_tops(footprint);
    measure(footprint);
    return footprint;
}

void Survey::find_tops(Footprint& footprint) const {
    if (!ground_.search) {
        // A floor that has been clamped tells nothing of the surface.
        const auto clamped = [](std::int32_t floor) { return std::abs(floor) >= recipe::kHighestBlock; };
        std::ranges::transform(footprint.floor, footprint.top.begin(),
                               [&](std::int32_t floor) { return clamped(floor) ? Footprint::kNoTop : floor - 1; });
        if (std::ranges::none_of(footprint.floor, clamped))
            footprint.all_open = {std::ranges::max(footprint.floor), INT64_MAX};
        return;
    }
    // A column that is solid just past the search has no surface within it.
    constexpr std::size_t kMostKept = 64;
    const Layers search{ground_.search->low, ground_.search->high + 1};
    const std::vector<std::int64_t> tops =
        footprint.columns.tops(kSolid, search, [&](std::int64_t y, field::Mask& mask) {
            if (footprint.solid.size() < kMostKept) footprint.solid.emplace(y, std::move(mask));
        });
    footprint.all_open = {std::max(std::ranges::max(tops) + 1, search.low), search.high};
    std::ranges::transform(tops, footprint.top.begin(), [&](std::int64_t top) {
        return top == field::kNoTop || top == search.high - 1 ? Footprint::kNoTop : static_cast<std::int32_t>(top);
    });
}

void Survey::measure(Footprint& footprint) const {
    footprint.all_water = {std::ranges::max(footprint.floor), std::ranges::min(footprint.water_top)};
    for (std::size_t i = 0; i < kFootprintColumns; ++i) {
        std::int64_t soil = 0;
        for (const Layer& layer : layers_[footprint.biome[i]]) soil += layer.depth_at(footprint, i);
        const std::int64_t above = std::int64_t{footprint.top[i]} + 1;
        if (footprint.top[i] != Footprint::kNoTop)
            footprint.surface.include({above - std::max<std::int64_t>(soil, 1), above});
        footprint.water.include({footprint.floor[i], footprint.water_top[i]});
        if (!ground_.soils[footprint.biome[i]].all_surfaces) continue;
        footprint.all_surfaces[i / kFootprintSide] |= 1U << (i % kFootprintSide);
        footprint.deepest_on_all_surfaces = std::max(footprint.deepest_on_all_surfaces, soil);
    }
}

}  // namespace drumlin::world
