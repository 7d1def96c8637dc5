#include "world/scatter_ground.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <utility>

#include "base/hash.hpp"
#include "field/evaluate.hpp"
#include "world/errors.hpp"

namespace drumlin::world {
namespace {

using field::Columns;
using field::Conditions;
using field::Holds;

/// The outputs of the ground's program. Only a rule for all surfaces has the last.
enum Output : std::uint8_t { kSolid, kHeight, kFloor, kWaterTop, kPossible };

/// Whole positions, as a program takes them.
struct Blocks {
    std::vector<double> x;
    std::vector<double> z;
    std::vector<double> y;

    Blocks() = default;
    explicit Blocks(std::span<const Site> sites) {
        for (std::vector<double>* axis : {&x, &z, &y}) axis->reserve(sites.size());
        for (const Site& site : sites) add({site.column_x(), site.y, site.column_z()});
    }

    void add(const BlockPos& at) {
        x.push_back(static_cast<double>(at.x));
        z.push_back(static_cast<double>(at.z));
        y.push_back(static_cast<double>(at.y));
    }

    [[nodiscard]] bool evaluate(const field::Program& program, std::span<float* const> out) const {
        return x.empty() || field::evaluate(program, {x.data(), z.data(), y.data()}, x.size(), out, 1);
    }

    void check(std::span<const float> values, std::string_view what) const {
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (!std::isfinite(values[i])) throw Failure{not_finite(what, values[i], {x[i], z[i]}).value()};
        }
    }
};

Layers layers_between(float low, float high) {
    return {static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)};
}

// Within whichever footprint holds it.
std::size_t column_of(std::int64_t x, std::int64_t z) {
    return (z & (kFootprintSide - 1)) * kFootprintSide + (x & (kFootprintSide - 1));
}

// Keeps the sites for whose index `holds` is true, without a branch that could not be predicted.
template <class Test>
void keep_if(std::vector<Site>& sites, const Test& holds) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < sites.size(); ++i) {
        const bool stays = holds(i);
        sites[kept] = sites[i];
        kept += stays ? 1 : 0;
    }
    sites.resize(kept);
}

double fraction(std::uint64_t bits, unsigned first, unsigned count) {
    return static_cast<double>(static_cast<std::int32_t>(bits >> first & ((1U << count) - 1))) / (1U << count);
}

}  // namespace

/// Finds the surfaces in the columns of a batch of sites.
class Prospector::Shafts {
  public:
    Shafts(const Prospector& prospector, std::span<const Site> sites, std::vector<Site>& out)
        : prospector_(prospector),
          sites_(sites),
          out_(out),
          places_(sites),
          columns_(prospector.ground_program(), Columns::Layout::scattered, places_.x, places_.z),
          solid_(columns_, std::array<std::size_t, 1>{kSolid}),
          height_(read(kHeight, "the field 'height'")),
          floor_(read(kFloor, "the field 'height'")),
          water_top_(read(kWaterTop, "the water level")) {}

    void stand_on_tops() {
        const std::optional<Layers>& search = prospector_.ground_.search;
        if (!search) {
            for (std::size_t i = 0; i < sites_.size(); ++i) {
                if (!is_clamped(floor_[i])) stand(i, static_cast<std::int64_t>(floor_[i]));
            }
            return;
        }
        // A column that is solid just past the search has no surface within it.
        std::vector<std::int32_t> tops(sites_.size());
        solid_.tops({search->low, search->high + 1}, tops);
        for (std::size_t i = 0; i < sites_.size(); ++i) {
            if (tops[i] != field::kNoTop && tops[i] != search->high) stand(i, tops[i] + 1);
        }
    }

    /// Goes down the columns, halving runs of layers until bounds settle them or they fit a slab.
    void stand_on_every_face() {
        const Layers search = *prospector_.ground_.search;
        const auto& stock = prospector_.placement_.stock;
        const std::int64_t headroom = stock ? stock->height() : 1;
        const Conditions possible(columns_, std::array<std::size_t, 1>{kPossible});
        std::vector<Layers> pending{{search.low, search.high + headroom + 1}};
        ceilings_.assign(sites_.size(), pending[0].high);
        while (!pending.empty()) {
            const Layers run = pending.back();
            pending.pop_back();
            // Where nothing can stand, nor needs room, rock is as good as anything.
            const bool matters = possible.foresee({run.low - headroom, run.high + 1}) != Holds::nowhere;
            const Holds solid = matters ? solid_.foresee(run) : Holds::everywhere;
            if (solid == Holds::everywhere) {
                for (std::size_t i = 0; i < sites_.size(); ++i) {
                    if (matters) meet_solid(i, run);
                    ceilings_[i] = run.low;
                }
            } else if (solid == Holds::somewhere && run.high - run.low <= field::kSlabLayers / 2) {
                cross_slab(run);
            } else if (solid == Holds::somewhere) {
                const std::int64_t middle = run.low + (run.high - run.low) / 2;
                pending.insert(pending.end(), {{run.low, middle}, {middle, run.high}});
            }
        }
    }

  private:
    [[nodiscard]] std::vector<float> read(Output output, std::string_view what) const {
        std::vector<float> values(sites_.size());
        if (!columns_.read(output, values.data())) places_.check(values, what);
        return values;
    }

    void cross_slab(Layers layers) {
        field::Mask mask;
        solid_.test({layers.low, 0, 1}, field::bits_of(layers, layers.low), mask);
        for (std::size_t i = 0; i < sites_.size(); ++i) {
            for (std::uint32_t word = mask.word(i); word != 0;) {
                const int high = std::bit_width(word);
                const int low = high - std::countl_one(word << (32 - high));
                meet_solid(i, {layers.low + low, layers.low + high});
                word &= field::bits_of({0, low});
            }
        }
    }

    void meet_solid(std::size_t column, Layers run) {
        const std::int64_t room = std::exchange(ceilings_[column], run.low) - run.high;
        const Layers search = *prospector_.ground_.search;
        if (room > 0 && run.high > search.low && run.high <= search.high) stand(column, run.high, room);
    }

    void stand(std::size_t column, std::int64_t y, std::int64_t room = INT64_MAX) {
        const auto& placement = prospector_.placement_;
        Site site = sites_[column];
        if (!prospector_.stand(site, y, height_[column], layers_between(floor_[column], water_top_[column]))) return;
        if (prospector_.rule_.all_surfaces) {
            site.bits = hash_with(site.bits, static_cast<std::uint64_t>(y));
            if (placement.stock && prospector_.specimen(site).structure.box.end().y > room) return;
        }
        out_.push_back(site);
    }

    const Prospector& prospector_;
    std::span<const Site> sites_;
    std::vector<Site>& out_;
    Blocks places_;
    Columns columns_;
    Conditions solid_;
    std::vector<float> height_;
    std::vector<float> floor_;
    std::vector<float> water_top_;
    std::vector<std::int64_t> ceilings_;  ///< The lowest solid block met so far.
};

Prospector::Prospector(const recipe::Resolved& resolved, std::size_t rule, const Patch& bounds)
    : graph_(*resolved.graph),
      ground_(ground_of(resolved)),
      rule_(resolved.scatter.rules[rule]),
      placement_(resolved.scatter.placements[rule]),
      number_(static_cast<std::uint32_t>(rule)),
      bounds_(bounds),
      sites_(rule_.spacing, placement_.stream),
      chance_roots_{placement_.chance},
      ground_roots_{ground_.solid, ground_.height, ground_.floor, ground_.water_top} {
    if (rule_.all_surfaces) ground_roots_.push_back(placement_.possible);
}

const field::Program& Prospector::chance_program() const { return chance_program_.get(graph_, chance_roots_); }
const field::Program& Prospector::ground_program() const { return ground_program_.get(graph_, ground_roots_); }

float Prospector::greatest_chance(const Patch& patch) const {
    // A bound costs as much as trying a few sites.
    if (!graph_.optimises() || patch.square_metres() * sites_.per_square_metre() < 4) return 1;
    const auto columns = [](std::int64_t low, std::int64_t high) {
        return Range{static_cast<double>(divide_down(low, kTicks)), static_cast<double>(divide_down(high - 1, kTicks))};
    };
    const field::Interval chance = chance_program().bound(
        {columns(patch.west, patch.east), columns(patch.north, patch.south), {-kWorldLimit, kWorldLimit}});
    return chance.maybe_nan ? 1 : static_cast<float>(chance.high);
}

void Prospector::draw_lots(std::vector<Site>& sites) const {
    const Blocks places(sites);
    std::vector<float> chances(sites.size());
    if (!places.evaluate(chance_program(), std::array{chances.data()}))
        places.check(chances, fmt::format("the density of '{}'", rule_.name));
    keep_if(sites, [&](std::size_t i) { return sites[i].lot() < chances[i]; });
}

bool Prospector::stand(Site& site, std::int64_t y, float height, Layers water) const {
    site.y = static_cast<std::int32_t>(y);
    const auto level = static_cast<float>(y);
    site.surface = height <= level && height > level - 1 ? height : level;
    return placement_.in_water || y < water.low || y >= water.high;
}

void Prospector::check_supports(std::vector<Site>& sites, const Footprint* footprint) const {
    if (!placement_.stock || placement_.stock->reach() == 0) return;
    std::vector<bool> falls(sites.size());
    const auto judge = [&](std::size_t site, std::int64_t y, bool solid, Layers water) {
        const bool wet = std::max(water.low, y + 1) < std::min<std::int64_t>(water.high, sites[site].y + 1);
        if (!solid || (wet && !placement_.in_water)) falls[site] = true;
    };
    Blocks unknown;
    std::vector<std::size_t> owners;
    for (std::size_t i = 0; i < sites.size(); ++i) {
        const BlockPos anchor{sites[i].column_x(), sites[i].y, sites[i].column_z()};
        for (const BlockPos& support : specimen(sites[i]).supports) {
            const BlockPos at{anchor.x + support.x, anchor.y + support.y, anchor.z + support.z};
            if (!bounds_.holds(at.x * kTicks, at.z * kTicks)) falls[i] = true;
            if (falls[i]) break;
            const std::size_t column = column_of(at.x, at.z);
            const bool same_square = (((at.x ^ anchor.x) | (at.z ^ anchor.z)) & -kFootprintSide) == 0;
            if (const auto solid =
                    footprint != nullptr && same_square ? footprint->is_solid(column, at.y) : std::nullopt) {
                judge(i, at.y, *solid, {footprint->floor[column], footprint->water_top[column]});
            } else {
                unknown.add(at);
                owners.push_back(i);
            }
        }
    }
    if (const std::size_t count = owners.size(); count > 0) {
        std::vector<float> values(count * ground_roots_.size());
        std::vector<float*> out;
        for (std::size_t i = 0; i < ground_roots_.size(); ++i) out.push_back(&values[i * count]);
        if (!unknown.evaluate(ground_program(), out)) {
            unknown.check({out[kHeight], count}, "the field 'height'");
            unknown.check({out[kWaterTop], count}, "the water level");
        }
        for (std::size_t i = 0; i < count; ++i)
            judge(owners[i], static_cast<std::int64_t>(unknown.y[i]), out[kSolid][i] != 0,
                  layers_between(out[kFloor][i], out[kWaterTop][i]));
    }
    keep_if(sites, [&](std::size_t i) { return !falls[i]; });
}

std::vector<Site> Prospector::find(const TileKey& square, const Footprint& footprint, std::size_t chance) const {
    if (footprint.columns.interval(chance).is(0)) return {};
    Footprint::Each<float> chances;
    const bool finite = footprint.columns.read(chance, chances.data());
    std::vector<Site> sites;
    sites_.list(patch_of(square).within(bounds_), 1, sites);
    const auto column = [&](std::size_t i) { return column_of(sites[i].column_x(), sites[i].column_z()); };
    if (finite) {
        keep_if(sites, [&](std::size_t i) { return sites[i].lot() < chances[column(i)]; });
    } else {
        draw_lots(sites);
    }
    keep_if(sites, [&](std::size_t i) {
        const std::size_t at = column(i);
        return footprint.top[at] != field::kNoTop && stand(sites[i], footprint.top[at] + 1, footprint.height[at],
                                                           {footprint.floor[at], footprint.water_top[at]});
    });
    check_supports(sites, &footprint);
    return {sites.begin(), sites.end()};
}

void Prospector::find(std::span<const Patch> patches, std::vector<Site>& out) const {
    Patch all;
    for (const Patch& patch : patches) all = all.with(patch);
    if (all.empty()) return;
    const float chance = greatest_chance(all);
    if (chance <= 0) return;

    // With several surfaces to a column, each draws its own lot, at its own height.
    const bool every_face = rule_.all_surfaces;
    std::vector<Site> sites;
    for (const Patch& patch : patches) sites_.list(patch, every_face ? 1 : chance, sites);
    if (!every_face) draw_lots(sites);
    std::vector<Site> standing;
    for (std::size_t first = 0; first < sites.size(); first += Columns::kMost) {
        Shafts shafts(*this, std::span(sites).subspan(first, std::min(Columns::kMost, sites.size() - first)), standing);
        if (every_face && ground_.search) {
            shafts.stand_on_every_face();
        } else {
            shafts.stand_on_tops();
        }
    }
    if (every_face) draw_lots(standing);
    check_supports(standing, nullptr);
    out.insert(out.end(), standing.begin(), standing.end());
}

Instance Prospector::instance(const Site& site) const {
    const auto [smallest, largest] = rule_.sizes;
    return {.x = static_cast<double>(site.x) / kTicks,
            .y = site.surface,
            .z = static_cast<double>(site.z) / kTicks,
            .anchor = {site.column_x(), site.y, site.column_z()},
            .rule = number_,
            .variant = static_cast<std::uint32_t>(fraction(site.bits, 0, 18) * rule_.variants),
            .turn = static_cast<float>(360 * fraction(site.bits, 18, 11)),
            .size = static_cast<float>(smallest + (largest - smallest) * fraction(site.bits, 29, 11))};
}

const structure::Specimen& Prospector::specimen(const Site& site) const {
    const Instance looks = instance(site);
    return placement_.stock->specimen(looks.variant, looks.size, looks.turn);
}

}  // namespace drumlin::world
