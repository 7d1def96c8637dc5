#include "tiles/planter.hpp"

#include <bit>
#include <cmath>
#include <numbers>
#include <tuple>

#include "base/dice.hpp"
#include "base/failure.hpp"

namespace drumlin::tiles {
namespace {

/// A map looks right when objects fill this many times the share of it that their crowns do.
constexpr double kBoldness = 4;
constexpr double kMostSpacingsInATile = 4;
/// Instances are listed for this many columns at a time.
constexpr std::int64_t kListedColumns = 128;

Variants tiles_named(const Tileset* tileset, const std::string& name, bool loosely) {
    Variants variants;
    const std::string loose = loose_name(name);
    for (TileRef i = 0; tileset != nullptr && i < tileset->tiles.size(); ++i) {
        const Tileset::Tile& tile = tileset->tiles[i];
        if (!tile.name.empty() && (loosely ? loose_name(tile.name) == loose : tile.name == name))
            variants.add(i + 1, tile.probability);
    }
    return variants;
}

}  // namespace

/// The objects of one patch, while they are gathered.
class Planter::Bed {
  public:
    struct Seedling {
        double x = 0;
        double y = 0;
        std::uint32_t rule = 0;
        std::uint32_t luck = 0;
    };

    Bed(const Patch& ground, const std::vector<std::uint8_t>& blocked) : patch(ground), blocked_(blocked) {}

    /// Keeps it if its tile is free, and it is nearer than any other to the tile's own spot. Spots are staggered, which
    /// packs a wood evenly.
    void offer(const Seedling& seedling) {
        const auto x = static_cast<std::int64_t>(seedling.x);
        const auto y = static_cast<std::int64_t>(seedling.y);
        const bool is_wet = patch.wet[patch.at(x + (seedling.x - static_cast<double>(x) < 0.5 ? 0 : 1),
                                               y + (seedling.y - static_cast<double>(y) < 0.5 ? 0 : 1))] != 0;
        if (blocked_[y * patch.width() + x] != 0 || is_wet) return;
        const double east = seedling.x - static_cast<double>(x) - ((patch.row + y) % 2 == 0 ? 0.3 : 0.7);
        const double south = seedling.y - static_cast<double>(y) - 0.5;
        const double distance = east * east + south * south;
        holders_.resize(blocked_.size());
        Holder& holder = holders_[y * patch.width() + x];
        if (distance >= holder.distance) return;
        if (holder.distance == Holder().distance) {
            holder.index = seedlings.size();
            seedlings.emplace_back();
        }
        holder.distance = distance;
        seedlings[holder.index] = seedling;
    }

    const Patch& patch;
    std::vector<Seedling> seedlings;

  private:
    struct Holder {
        double distance = 2;
        std::size_t index = 0;
    };

    const std::vector<std::uint8_t>& blocked_;
    std::vector<Holder> holders_;
};

Planter::Planter(const World& world, const AutotileOptions& options, const WangIndex& index) : options_(options) {
    for (const ScatterRule& rule : world.scatter_rules()) {
        const Tileset* own = index.find(rule.name) == 0 ? options.tileset.get() : nullptr;  // Not a terrain's tiles.
        Kind kind{tiles_named(own, rule.name, true), own};
        if (kind.tiles.empty()) kind = {tiles_named(options.sprites.get(), rule.name, false), options.sprites.get()};
        if (kind.tiles.empty()) kind.tileset = nullptr;
        kind.solid = !rule.structure.empty() || rule.model;
        const double radius = rule.radius * (kind.solid ? (rule.sizes.low + rule.sizes.high) / 2 : 1) / options.step;
        if (radius > 0 && options.step > 1) kind.share = std::min(kBoldness * std::numbers::pi * radius * radius, 1.0);

        const auto number = static_cast<std::uint32_t>(kinds_.size());
        if (options.step <= kMostSpacingsInATile * rule.spacing) {
            listed_.push_back(number);
        } else if (radius > 0) {
            crowded_.push_back(number);
        }
        kinds_.push_back(std::move(kind));
    }
}

void Planter::add_instances(const World& world, Bed& bed) const {
    const Patch& patch = bed.patch;
    // A little more than the tiles, since their edges may be rounded.
    const auto about = [](const Axis& axis, std::int64_t begin, std::int64_t end) {
        return Range{std::max(axis.position(begin) - axis.step / 64, -kWorldLimit),
                     std::min(axis.position(end) + axis.step / 64, kWorldLimit)};
    };
    const auto in_tiles = [](const Axis& axis, double position) {
        return (position - axis.origin) / axis.step - static_cast<double>(axis.first);
    };
    const Range z = about(patch.grid.z, 0, patch.rows());
    for (std::int64_t first = 0; first < patch.width(); first += kListedColumns) {
        const std::int64_t end = std::min(first + kListedColumns, patch.width());
        const Range x = about(patch.grid.x, first, end);
        const Area area{x.low, z.low, x.high - x.low, z.high - z.low};
        for (const Instance& instance : or_throw(world.scatter_of(listed_, area, Threads{1}))) {
            const std::uint64_t bits =
                hash_with(hash_with(instance.anchor.x, instance.anchor.z), std::bit_cast<std::uint32_t>(instance.turn));
            const Bed::Seedling seedling{in_tiles(patch.grid.x, instance.x), in_tiles(patch.grid.z, instance.z),
                                         instance.rule, static_cast<std::uint32_t>(bits)};
            if (seedling.x < static_cast<double>(first) || seedling.x >= static_cast<double>(end) || seedling.y < 0 ||
                seedling.y >= static_cast<double>(patch.rows()))
                continue;
            if (world.scatter_rules()[instance.rule].all_surfaces && !patch.height.empty()) {
                const float* corner = &patch.height[patch.at(static_cast<std::int64_t>(seedling.x),
                                                             static_cast<std::int64_t>(seedling.y))];
                if (instance.y <
                    std::min({corner[0], corner[1], corner[patch.stride()], corner[patch.stride() + 1]}) - 2)
                    continue;  // In a cave.
            }
            const double share = kinds_[instance.rule].share;
            if (share == 1) {
                bed.seedlings.push_back(seedling);
            } else if (static_cast<double>(bits >> 32U) * 0x1p-32 < share) {
                bed.offer(seedling);
            }
        }
    }
}

void Planter::add_stand_ins(const World& world, Bed& bed) const {
    const Patch& patch = bed.patch;
    const double tile_area = options_.step * options_.step;
    const std::int64_t rows = std::max<std::int64_t>((1 << 21) / (patch.width() * std::ssize(kinds_)), 1);
    std::vector<float> density;
    for (std::int64_t first = 0; first < patch.rows(); first += rows) {
        const Grid part{patch.grid.x, patch.grid.z.slice(first, std::min(rows, patch.rows() - first))};
        const std::int64_t count = part.x.count * part.z.count;
        density.resize(count * kinds_.size());
        or_throw(world.surface(part, {.density = density}, options_.detail, Threads{1}));
        for (std::int64_t i = 0; i < count; ++i) {
            const std::int64_t x = i % patch.width();
            const std::int64_t y = first + i / patch.width();
            Dice dice(patch.luck(x, y));
            for (const std::uint32_t rule : crowded_) {
                const double expected = density[rule * count + i] * tile_area * kinds_[rule].share;
                if (dice.between(0, 1 + expected / 2) >= expected) continue;
                const double east = dice.between(0.1, 0.9);
                const double south = dice.between(0.3, 0.7);
                bed.offer({static_cast<double>(x) + east, static_cast<double>(y) + south, rule,
                           static_cast<std::uint32_t>(dice.bits())});
            }
        }
    }
}

std::vector<MapObject> Planter::plant(const World& world, const Patch& patch,
                                      std::vector<std::uint8_t>& blocked) const {
    Bed bed(patch, blocked);
    if (!listed_.empty()) add_instances(world, bed);
    if (!crowded_.empty()) add_stand_ins(world, bed);
    std::ranges::sort(bed.seedlings, {},
                      [](const Bed::Seedling& one) { return std::tie(one.y, one.x, one.rule, one.luck); });

    std::vector<MapObject> objects;
    objects.reserve(bed.seedlings.size());
    for (const auto& [x, y, rule, luck] : bed.seedlings) {
        const Kind& kind = kinds_[rule];
        const Tileset::Tile* tile = kind.tileset == nullptr ? nullptr : &kind.tileset->tiles[kind.tiles.pick(luck) - 1];
        objects.push_back({x, y, rule, tile, kind.tileset != options_.tileset.get()});
        if (kind.solid) blocked[static_cast<std::int64_t>(y) * patch.width() + static_cast<std::int64_t>(x)] = 1;
    }
    return objects;
}

}  // namespace drumlin::tiles
