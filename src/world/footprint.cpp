#include "world/footprint.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/lease.hpp"
#include "world/bounds.hpp"
#include "world/errors.hpp"

namespace drumlin::world {
namespace {

using field::kNoTop;
using field::NodeId;

constexpr std::size_t kCacheBytes = std::size_t{48} << 20;
constexpr std::int64_t kBorderedSide = kFootprintSide + 2;
/// Where a column, and those west, east, north and south of it, lie in a bordered square.
constexpr std::array<std::size_t, 5> kNeighbours{kBorderedSide + 1, kBorderedSide, kBorderedSide + 2, 1,
                                                 2 * kBorderedSide + 1};

struct Neighbours {
    alignas(64) std::array<std::byte, kBorderedSide * kBorderedSide * sizeof(double)> bordered;
    alignas(64) std::array<std::array<std::byte, (kFootprintColumns + kMaxLanes) * sizeof(double)>,
                           2 * kNeighbours.size()> shifted;
};

/// From the least up to just past the greatest.
Layers extremes_of(const Footprint::Each<std::int32_t>& values) {
    std::int32_t low = INT32_MAX;
    std::int32_t high = INT32_MIN;
    for (const std::int32_t value : values) {
        low = std::min(low, value);
        high = std::max(high, value);
    }
    return {low, std::int64_t{high} + 1};
}

}  // namespace

std::size_t Footprint::bytes() const {
    std::size_t total = columns.bytes() + solid.bytes() + rules.bytes() + depths.size() * sizeof(depths[0]);
    for (const auto& slab : slabs) total += sizeof(slab) + slab.second.words.capacity() * sizeof(std::uint32_t);
    return total;
}

std::optional<bool> Footprint::is_solid(std::size_t column, std::int64_t y) const {
    if (top[column] != kNoTop && y >= top[column] && y < all_open.high) return y == top[column];
    // Without a search, a column is solid all the way down.
    if (all_open.high == INT64_MAX) return true;
    const auto slab = slabs.find(field::slab_of(y));
    if (slab == slabs.end()) return {};
    return (slab->second.word(column) >> (y - slab->first) & 1U) != 0;
}

void Survey::list_soils(const recipe::Resolved& resolved) {
    const field::Graph& graph = *resolved.graph;
    natural_.resize(resolved.blocks.types.size());
    const auto note = [&](BlockId block) {
        natural_[block] = true;
        if (block > 255) id_bytes_ = 2;
    };
    for (const BlockId block : {kAir, kWater, ground_.rock}) note(block);
    std::unordered_map<NodeId, std::size_t> numbers;
    for (const recipe::Ground::Soil& soil : ground_.soils) {
        soils_.push_back({{}, soil.all_surfaces});
        for (const auto& [block, depth] : soil.layers) {
            Layer& layer = soils_.back().layers.emplace_back(Layer{block, resolved.blocks.under_water[block], 0, {}});
            note(layer.block);
            note(layer.under_water);
            if (graph.is_constant(depth)) {
                layer.depth = static_cast<std::int32_t>(graph[depth].value);
                continue;
            }
            layer.varying = numbers.try_emplace(depth, numbers.size()).first->second;
            if (layer.varying == varying_depths_.size()) varying_depths_.push_back(depth);
        }
    }
    if (std::ranges::any_of(ground_.rules, [](const recipe::Ground::Rule& rule) { return rule.block > 255; }))
        id_bytes_ = 2;
}

Survey::Survey(const recipe::Resolved& resolved)
    : ground_(ground_of(resolved)), bounds_(columns_within(resolved.world.bounds)), footprints_(kCacheBytes) {
    const field::Graph& graph = *resolved.graph;
    const recipe::Ground& ground = ground_;
    list_soils(resolved);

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
    for (const recipe::Ground::Rule& rule : ground.rules) {
        rule_outputs_.push_back(roots.size());
        roots.push_back(rule.when);
    }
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
    Footprint footprint(columns_at(x, z), rule_outputs_);
    std::size_t output = 1 + ground_.rules.size();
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
        std::ranges::transform(footprint.floor, footprint.top.begin(),
                               [](std::int32_t floor) { return is_clamped(floor) ? kNoTop : floor - 1; });
        if (std::ranges::none_of(footprint.floor, is_clamped))
            footprint.all_open = {std::ranges::max(footprint.floor), INT64_MAX};
        return;
    }
    // A column that is solid just past the search has no surface within it.
    constexpr std::size_t kMostKept = 32;
    const Layers search{ground_.search->low, ground_.search->high + 1};
    footprint.solid.tops(search, footprint.top, [&](std::int64_t y, field::Mask& mask) {
        if (footprint.slabs.size() < kMostKept) footprint.slabs.emplace(y, std::move(mask));
    });
    footprint.all_open = {std::max(std::int64_t{extremes_of(footprint.top).high}, search.low), search.high};
    std::ranges::replace(footprint.top, static_cast<std::int32_t>(search.high - 1), kNoTop);
}

void Survey::measure(Footprint& footprint) const {
    const Layers floors = extremes_of(footprint.floor);
    const Layers water_tops = extremes_of(footprint.water_top);
    footprint.all_water = {floors.high - 1, water_tops.low};
    if (floors.low < water_tops.high) {
        for (std::size_t i = 0; i < kFootprintColumns; ++i)
            footprint.water.include({footprint.floor[i], footprint.water_top[i]});
    }
    // Soil is added up a run of one biome at a time.
    Footprint::Each<std::int32_t> depths{};
    for (std::size_t first = 0, end = 0; first < kFootprintColumns; first = end) {
        while (end < kFootprintColumns && footprint.biome[end] == footprint.biome[first]) ++end;
        const Soil& soil = soils_[footprint.biome[first]];
        for (const Layer& layer : soil.layers) {
            const std::uint16_t* varying = layer.varying ? footprint.depths[*layer.varying].data() : nullptr;
            for (std::size_t i = first; i < end; ++i) depths[i] += varying != nullptr ? varying[i] : layer.depth;
        }
        if (!soil.all_surfaces) continue;
        footprint.deepest_on_all_surfaces = std::max<std::int64_t>(
            footprint.deepest_on_all_surfaces, *std::max_element(depths.begin() + first, depths.begin() + end));
    }
    for (std::size_t i = 0; i < kFootprintColumns; ++i)
        depths[i] = footprint.top[i] == kNoTop ? INT32_MAX : footprint.top[i] + 1 - std::max(depths[i], 1);
    footprint.surface.include({extremes_of(depths).low, extremes_of(footprint.top).high});
}

}  // namespace drumlin::world
