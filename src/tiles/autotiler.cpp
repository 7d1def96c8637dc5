#include <fmt/format.h>

#include <cmath>
#include <drumlin/autotile.hpp>
#include <unordered_map>

#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "tiles/clipped_grid.hpp"
#include "tiles/planter.hpp"
#include "tiles/stacks.hpp"
#include "tiles/trim.hpp"
#include "world/errors.hpp"

namespace drumlin {
namespace {

using namespace tiles;

constexpr std::int64_t kMostRegionTiles = std::int64_t{1} << 26;
/// Where the water darkens, in tiles' widths of depth.
constexpr std::array<double, 2> kDepths{0.35, 1.8};

/// On a usual slope.
constexpr double kTilesBetweenCliffs = 4.5;
/// In tiles' widths.
constexpr double kLeastRise = 3;
constexpr double kGentlestUsualSlope = 0.05;
/// Slopes are lit or shaded from this share of the usual one.
constexpr double kLitShare = 0.3;

struct NeighboursHash {
    std::size_t operator()(const Neighbours& around) const {
        std::uint64_t bits = 0;
        for (const TerrainId id : around) bits = bits * 0x9E3779B1 + id;
        return bits;
    }
};

std::vector<std::string> wanted_terrains(const World& world) {
    std::vector<std::string> names = names_of(world.tiles());
    names.emplace_back("water");
    return names;
}

Box limits_of(const World& world) {
    const Area area = world.bounds().value_or(Area{-kWorldLimit, -kWorldLimit, 2 * kWorldLimit, 2 * kWorldLimit});
    const auto range = [](double low, double size) {
        return half_open({std::max(low, -kWorldLimit), std::min(low + size, kWorldLimit)});
    };
    return {range(area.x, area.width), range(area.z, area.depth)};
}

/// Origins lie at whole and half steps, so the rounding is well away from both.
std::uint32_t world_tile(const Axis& axis) {
    const double first = std::fmod(std::floor(axis.origin / axis.step + 0.3183), 0x1p32);
    return static_cast<std::uint32_t>(axis.first + (std::isfinite(first) ? static_cast<std::int64_t>(first) : 0));
}

/// Lays the values of `part` into an array for `whole`.
template <class T>
void widen(std::vector<T>& values, const Grid& part, const Grid& whole) {
    if (values.empty() || std::ssize(values) == whole.x.count * whole.z.count) return;
    std::vector<T> wide(whole.x.count * whole.z.count);
    for (std::int64_t row = 0; row < part.z.count; ++row) {
        std::copy_n(&values[row * part.x.count], part.x.count,
                    &wide[(row + part.z.first - whole.z.first) * whole.x.count + part.x.first - whole.x.first]);
    }
    values = std::move(wide);
}

}  // namespace

struct Autotiler::State {
    State(World given, AutotileOptions chosen)
        : world(std::move(given)),
          options(std::move(chosen)),
          index(*options.tileset, wanted_terrains(world)),
          planter(world, options, index),
          limits(limits_of(world)),
          has_ground(world.field("height").has_value()) {
        match_terrains();
        if (!has_ground || index.find(kCliffTerrain) == 0) options.cliffs = 0;
        if (has_ground && (index.find(kCliffTerrain) | index.find(kSunTerrain) | index.find(kShadeTerrain)) != 0)
            slope = std::max(usual_slope(world, options.step, limits), kGentlestUsualSlope);
        if (!options.cliffs)
            options.cliffs = options.step * std::max(std::round(kTilesBetweenCliffs * slope), kLeastRise);

        const auto add = [&](const std::string& name, std::size_t count) {
            for (std::size_t i = 1; i <= count; ++i) names.push_back(i == 1 ? name : fmt::format("{} {}", name, i));
            return names.size() - count;
        };
        if (water_is_beneath) first_water = add("water", kPile);
        first_ground = add("ground", kPile);
        first_light = add("light", 2);
        first_cliffs = add("cliffs", 2);
        if (!water_is_beneath) first_water = add("water", kPile);
        first_depths = add("depths", kDepths.size());
        shore = add("shore", 1);
    }

    void match_terrains() {
        const std::vector<WangIndex::Terrain>& all = index.terrains();
        for (const Swatch& tile : world.tiles()) {
            const TerrainId id = index.find(tile.name);
            if (id == 0) {
                Error error = index.lacks("the recipe's", tile.name);
                error.help += "; or choose another with the biome's key `tile`";
                throw Failure{error};
            }
            if (all[id].whole.empty()) refuse(fmt::format("the tileset has no tile that is all '{}'", tile.name));
            terrain_of_tile.push_back(id);
            if (all[id].is_water && water == 0) water = id;
            if (!all[id].is_water && (bed == 0 || id < bed)) bed = id;
        }
        for (TerrainId id = 1; id < all.size() && water == 0; ++id)
            water = all[id].is_water && !all[id].whole.empty() ? id : 0;
        water_is_beneath = water != 0 && water < bed && all.back().overlays;
        const auto by_corners = [](const WangIndex::Terrain& one) {
            return one.places == kCornerPlaces || one.name.starts_with('@');
        };
        only_corners = std::all_of(all.begin() + 1, all.end(), by_corners);
        needs_mending = std::any_of(all.begin() + 1, all.end(), [&](const WangIndex::Terrain& one) {
            const auto id = static_cast<TerrainId>(&one - all.data());
            return !one.name.starts_with('@') &&
                   (index.overlay(id, 0x22) == nullptr || index.overlay(id, 0x88) == nullptr);
        });
    }

    [[nodiscard]] Patch sample(const Grid& grid, std::set<std::string>& missing) const {
        Patch patch{grid, world_tile(grid.x), world_tile(grid.z),
                    static_cast<std::uint32_t>(scramble(world.seed().bits()))};
        const auto padded = [](const Axis& axis) {
            return axis.slice(-Patch::kMargin, axis.count + 2 * Patch::kMargin);
        };
        const std::size_t count = patch.stride() * padded(grid.z).count;
        patch.terrain.resize(count);
        patch.wet.resize(count);
        patch.height.resize(has_ground ? count : 0);
        patch.depth.resize(patch.height.size());
        sample_within(world, {padded(grid.x), padded(grid.z)}, limits,
                      {.height = patch.height, .water_level = patch.depth, .tile = patch.terrain}, options.detail);

        for (std::size_t i = 0; i < count; ++i) {
            TerrainId& id = patch.terrain[i];
            id = terrain_of_tile[std::min<std::size_t>(id, terrain_of_tile.size() - 1)];
            const bool is_under = has_ground && (patch.depth[i] -= patch.height[i]) > 0;
            if (is_under && water != 0 && !index.terrains()[id].is_water) id = water;
            patch.wet[i] = is_under || index.terrains()[id].is_water ? 1 : 0;
        }
        if (!needs_mending) return patch;
        mend(index, patch, missing);
        for (std::size_t i = 0; i < count; ++i) patch.wet[i] |= index.terrains()[patch.terrain[i]].is_water ? 1 : 0;
        return patch;
    }

    /// Water blocks a tile if it holds half of it.
    [[nodiscard]] bool blocks(const Patch& patch, std::int64_t at, bool by_corners) const {
        const auto stops = [&](std::int64_t i) {
            return patch.wet[i] != 0 || index.terrains()[patch.terrain[i]].collides ? 1 : 0;
        };
        return by_corners ? stops(at) + stops(at + 1) + stops(at + patch.stride()) + stops(at + patch.stride() + 1) >= 2
                          : stops(at) != 0;
    }

    void lay_terrains(const Patch& patch, TiledRegion& region) const {
        std::unordered_map<Neighbours, Stack, NeighboursHash> stacks;
        Neighbours last{};
        const Stack* stack = nullptr;
        const std::int64_t stride = patch.stride();
        patch.each(0, [&](std::int64_t x, std::int64_t y) {
            const TerrainId* at = &patch.terrain[patch.at(x, y)];
            const Neighbours around =
                only_corners ? Neighbours{at[0], at[0], at[0], at[0], at[0], at[1], at[0], at[stride], at[stride + 1]}
                             : Neighbours{at[-stride - 1], at[-stride],    at[-stride + 1], at[-1],        at[0],
                                          at[1],           at[stride - 1], at[stride],      at[stride + 1]};
            if (around != last) {
                const auto [place, added] = stacks.try_emplace(last = around);
                if (added) place->second = stack_for(index, around, region.missing);
                if (place->second.ground[0] == nullptr && bed != 0 && !water_is_beneath)
                    place->second.ground[0] = &index.terrains()[bed].whole;
                stack = &place->second;
            }
            const std::int64_t cell = y * patch.width() + x;
            const std::uint32_t luck = patch.luck(x, y);
            for (const auto& [pile, first] : {std::pair{&stack->ground, first_ground}, {&stack->water, first_water}}) {
                for (std::size_t i = 0; i < kPile && (*pile)[i] != nullptr; ++i) {
                    region.layers[first + i].resize(region.blocked.size());
                    region.layers[first + i][cell] = (*pile)[i]->pick(luck);
                }
            }
            region.blocked[cell] = blocks(patch, patch.at(x, y), stack->by_corners) ? 1 : 0;
        });
    }

    void lay_relief(const Patch& patch, TiledRegion& region) const {
        const Relief relief(patch);
        const double climb = kLitShare * slope * options.step;
        region.layers[first_light] = cover(index, index.find(kSunTerrain), patch, relief.facing(climb));
        region.layers[first_light + 1] = cover(index, index.find(kShadeTerrain), patch, relief.facing(-climb));
        std::array<TileLayer, 2> lines =
            relief.cliffs(index, index.find(kCliffTerrain), world.sea_level().value_or(0), *options.cliffs);
        for (std::size_t i = 0; i < lines.size(); ++i) {
            for (std::size_t cell = 0; cell < lines[i].size(); ++cell)
                region.blocked[cell] |= lines[i][cell] != 0 ? 1 : 0;
            region.layers[first_cliffs + i] = std::move(lines[i]);
        }
    }

    void lay_waters(const Patch& patch, TiledRegion& region) const {
        if (std::ranges::find(patch.wet, 1) == patch.wet.end()) return;
        if (water == 0) region.missing.insert("no terrain named 'water', so the ground shows where there is some");
        region.layers[shore] = cover(index, index.find(kShoreTerrain), patch, patch.wet);
        std::vector<std::uint8_t> deep = patch.wet;
        for (std::size_t i = 0; i < kDepths.size(); ++i) {
            deep = open_water(patch, deep, static_cast<float>(kDepths[i] * options.step));
            region.layers[first_depths + i] =
                cover(index, index.find(i == 0 ? kDeepTerrain : kDeeperTerrain), patch, deep);
        }
    }

    World world;
    AutotileOptions options;
    WangIndex index;
    Planter planter;
    Box limits;
    bool has_ground;
    double slope = 0;  ///< The usual one. 0 if no tile depends on the relief.

    std::vector<TerrainId> terrain_of_tile;
    TerrainId water = 0;  ///< For water over a tile that is not named as such.
    TerrainId bed = 0;    ///< The ground beneath open water.
    bool water_is_beneath = false;
    bool only_corners = false;
    bool needs_mending = false;

    std::vector<std::string> names;
    std::size_t first_ground = 0;
    std::size_t first_light = 0;
    std::size_t first_cliffs = 0;
    std::size_t first_water = 0;
    std::size_t first_depths = 0;
    std::size_t shore = 0;
};

Result<Autotiler> Autotiler::create(const World& world, AutotileOptions options) {
    const StandardFloatMode mode;
    return catching_failure([&] {
        if (!options.tileset) refuse("an autotiler needs a tileset");
        if (!(options.step > 0 && options.step <= kWorldLimit))
            refuse(fmt::format("the step must be above 0 and at most 2^40, not {}", options.step));
        if (options.cliffs && !(*options.cliffs >= 0 && std::isfinite(*options.cliffs)))
            refuse(fmt::format("the rise between cliffs must be 0 or more, not {}", *options.cliffs));
        world::check_detail(options.detail);
        return Autotiler(std::make_shared<const State>(world, std::move(options)));
    });
}

const AutotileOptions& Autotiler::options() const { return state_->options; }

std::span<const std::string> Autotiler::layer_names() const { return state_->names; }

Result<TiledRegion> Autotiler::region(const Grid& grid) const {
    const StandardFloatMode mode;
    const State& state = *state_;
    return catching_failure([&] {
        if (grid.y || grid.x.step != state.options.step || grid.z.step != state.options.step)
            refuse(fmt::format("a region of tiles must be flat, with a step of {}", state.options.step));
        if (std::min(grid.x.count, grid.z.count) < 1 || grid.x.count > kMostRegionTiles / grid.z.count)
            refuse(fmt::format("a region must have from 1 to 2^26 tiles, not {} x {}", grid.x.count, grid.z.count));

        const Grid part{part_within(grid.x, state.limits.x), part_within(grid.z, state.limits.z)};
        TiledRegion region{
            std::vector<TileLayer>(state.names.size()), std::vector<std::uint8_t>(part.x.count * part.z.count), {}, {}};
        if (!region.blocked.empty()) {
            const Patch patch = state.sample(part, region.missing);
            state.lay_terrains(patch, region);
            if (state.slope > 0) state.lay_relief(patch, region);
            state.lay_waters(patch, region);
            region.objects = state.planter.plant(state.world, patch, region.blocked);
        }
        for (TileLayer& layer : region.layers) widen(layer, part, grid);
        widen(region.blocked, part, grid);
        region.blocked.resize(grid.x.count * grid.z.count);
        for (MapObject& object : region.objects) {
            object.x += static_cast<double>(part.x.first - grid.x.first);
            object.y += static_cast<double>(part.z.first - grid.z.first);
        }
        return region;
    });
}

}  // namespace drumlin
