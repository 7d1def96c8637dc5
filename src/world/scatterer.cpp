#include "world/scatterer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <tuple>
#include <unordered_map>

#include "base/lease.hpp"
#include "base/parallel.hpp"
#include "world/bounds.hpp"
#include "world/scatter_clearings.hpp"

namespace drumlin::world {
namespace {

constexpr double kMostSites = 100e6;
/// That one part of a request may need because of clearances.
constexpr double kMostSitesNearby = 4e6;
constexpr double kSitesInJob = 4096;
/// Every rule costs every job something, however few sites it has there.
constexpr double kSitesInJobForEachRule = 16;
/// With more sites than this to a square metre, whole footprints cost less than their columns one by one.
constexpr double kDense = 0.2;
constexpr std::int64_t kSquareTicks = kFootprintSide * kTicks;
constexpr std::size_t kSiteCacheBytes = std::size_t{12} << 20;

// A site must be within them, and its column too.
Patch patch_within(const std::optional<Area>& bounds) {
    const BlockBox box = columns_within(bounds);
    const Patch columns{box.origin.x * kTicks, box.origin.z * kTicks, box.end().x * kTicks, box.end().z * kTicks};
    return bounds ? columns.within(Patch::of(*bounds)) : columns;
}

std::int64_t rim_width_for(std::span<const recipe::ScatterTable::Placement> placements) {
    constexpr std::ptrdiff_t kFewestWorthARim = 16;
    using Placement = recipe::ScatterTable::Placement;
    const auto clearing = std::ranges::count_if(placements, [](const Placement& one) { return one.clearance > 0; });
    if (clearing < kFewestWorthARim) return 0;
    return ticks_in(std::ranges::max_element(placements, {}, &Placement::clearance)->clearance);
}

void sort_by_place(std::vector<Site>& sites) {
    std::ranges::sort(sites,
                      [](const Site& a, const Site& b) { return std::tie(a.z, a.x, a.y) < std::tie(b.z, b.x, b.y); });
}

}  // namespace

std::size_t Scatterer::Square::bytes() const {
    std::size_t total = sites.size() * sizeof(SitesByRule::value_type);
    for (const std::vector<Site>& list : sites) total += list.capacity() * sizeof(Site);
    return total;
}

/// Sums up the sites of the rules after some rule.
struct Scatterer::Later {
    std::int64_t rim_width = 0;
    Patch around = {};
    double count = 0;
    std::vector<Site> rim = {};  ///< Has each of them that is within `rim_width` of the edge of `around`.

    void add(std::span<const Site> sites) {
        if (sites.empty()) return;
        Patch more = Patch::of(sites[0]);
        for (const Site& site : sites)
            more = {std::min(more.west, site.x), std::min(more.north, site.z), std::max(more.east, site.x + 1),
                    std::max(more.south, site.z + 1)};
        around = around.with(more);
        count += static_cast<double>(sites.size());
        if (rim_width == 0) return;
        const Patch inside = around.grown(-rim_width);
        std::ranges::copy_if(sites, std::back_inserter(rim),
                             [&](const Site& site) { return !inside.holds(site.x, site.z); });
    }

    /// Drops those of an earlier rule's sites that would widen `around`, and are out of reach of all these.
    /// A wider patch catches more of them, so over many rules it would otherwise grow exponentially.
    void drop_strays(const Patch& wanted, std::int64_t reach, std::vector<Site>& sites) const {
        constexpr std::ptrdiff_t kMostTested = 16;  // Each is compared with the whole rim.
        const auto outside = [&](const Site& site) {
            return !around.holds(site.x, site.z) && !wanted.holds(site.x, site.z);
        };
        if (rim_width == 0 || std::ranges::count_if(sites, outside) > kMostTested) return;
        std::erase_if(sites, [&](const Site& site) {
            const Patch room = Patch::of(site).grown(reach);
            return outside(site) &&
                   std::ranges::none_of(rim, [&](const Site& other) { return room.holds(other.x, other.z); });
        });
    }
};

/// Holds on to the squares that one placing reads.
class Scatterer::Squares {
  public:
    explicit Squares(const Scatterer& scatterer) : scatterer_(scatterer) {}

    void find(std::size_t rule, const Patch& patch, std::vector<Site>& out) {
        for (std::int64_t z = divide_down(patch.north, kSquareTicks); z * kSquareTicks < patch.south; ++z) {
            for (std::int64_t x = divide_down(patch.west, kSquareTicks); x * kSquareTicks < patch.east; ++x) {
                std::ranges::copy_if(at({x, z}).sites[rule], std::back_inserter(out),
                                     [&](const Site& site) { return patch.holds(site.x, site.z); });
            }
        }
    }

  private:
    const Square& at(const TileKey& key) {
        std::shared_ptr<const Square>& held = held_[key];
        if (!held) held = scatterer_.squares_.get(key, [&] { return make(key); });
        return *held;
    }

    [[nodiscard]] Square make(const TileKey& key) const {
        const Survey& survey = scatterer_.survey_;
        const std::shared_ptr<const Footprint> footprint = survey.footprint(key);
        Square square{SitesByRule(scatterer_.rules_.size())};
        for (std::size_t rule = 0; rule < square.sites.size(); ++rule) {
            const Prospector& prospector = scatterer_.rules_[rule];
            if (prospector.placement().surveyed)
                square.sites[rule] = prospector.find(key, *footprint, survey.chance_of(rule));
        }
        return square;
    }

    const Scatterer& scatterer_;
    std::unordered_map<TileKey, std::shared_ptr<const Square>, TileKey::Hash> held_;
};

Scatterer::Scatterer(const recipe::Resolved& resolved, const Survey& survey)
    : survey_(survey),
      bounds_(patch_within(resolved.world.bounds)),
      rim_width_(rim_width_for(resolved.scatter.placements)),
      squares_(kSiteCacheBytes),
      plantings_(kSiteCacheBytes) {
    for (std::size_t rule = 0; rule < resolved.scatter.rules.size(); ++rule)
        rules_.emplace_back(resolved, rule, bounds_);
}

// Covers what is wanted of a rule, and everywhere that it could keep a later rule's site away from.
void Scatterer::list_patches_near(std::size_t rule, const Patch& wanted, const Later& later, const SitesByRule& sites,
                                  std::vector<Patch>& patches) const {
    patches.assign(1, wanted);
    const std::int64_t reach = ticks_in(rules_[rule].placement().clearance);
    if (reach == 0 || later.count == 0) return;

    // Listing a patch costs about as much as trying a few sites.
    const double density = sites_per_square_metre(rule);
    const double each = 2 + density * Patch{}.grown(reach).square_metres();
    const double apart = density * wanted.square_metres() + each * later.count;
    const Patch whole = wanted.with(later.around.grown(reach));
    const double together = density * whole.square_metres();
    if (later.count + std::min(apart, together) > kMostSitesNearby) {
        refuse(
            fmt::format("the scatter rules' clearances call for more than {} sites around one place", kMostSitesNearby),
            "give fewer rules a clearance, or a smaller one");
    }
    if (together <= apart) return patches.assign(1, whole);
    for (const std::vector<Site>& list : std::span(sites).subspan(rule + 1)) {
        for (const Site& site : list) patches.push_back(Patch::of(site).grown(reach));
    }
}

void Scatterer::keep_clear(const Later& later, SitesByRule& sites) const {
    if (later.count == 0) return;
    const Lease<Clearings> lease;
    Clearings& clearings = lease.get();
    clearings.start(later.around, later.count);
    for (std::size_t rule = 0; rule < sites.size(); ++rule) {
        const bool upright = rules_[rule].rule().all_surfaces;
        std::erase_if(sites[rule], [&](const Site& site) { return clearings.cover(site, upright); });
        clearings.add(sites[rule], rules_[rule].placement().clearance, upright);
    }
}

// Going backwards finds every site that could matter to those wanted; going forwards then settles them.
Scatterer::SitesByRule Scatterer::place(std::span<const Patch> wanted, const Patch& surveyed) const {
    Squares squares(*this);
    SitesByRule sites(rules_.size());
    Later later{rim_width_};
    std::vector<Patch> patches;
    std::vector<Patch> others;
    for (std::size_t rule = rules_.size(); rule-- > 0;) {
        if (rule + 1 < rules_.size()) later.add(sites[rule + 1]);
        list_patches_near(rule, wanted[rule], later, sites, patches);
        others.clear();
        for (Patch patch : patches) {
            patch = patch.within(bounds_);
            if (patch.empty()) continue;
            if (rules_[rule].placement().surveyed && patch.within(surveyed) == patch) {
                squares.find(rule, patch, sites[rule]);
            } else {
                others.push_back(patch);
            }
        }
        rules_[rule].find(others, sites[rule]);
        later.drop_strays(wanted[rule], ticks_in(rules_[rule].placement().clearance), sites[rule]);
        if (patches.size() == 1) continue;
        sort_by_place(sites[rule]);
        const auto same = [](const Site& a, const Site& b) { return a.x == b.x && a.z == b.z && a.y == b.y; };
        sites[rule].erase(std::unique(sites[rule].begin(), sites[rule].end(), same), sites[rule].end());
    }
    keep_clear(later, sites);
    return sites;
}

std::vector<Instance> Scatterer::instances(std::span<const std::uint32_t> rules, const Area& area,
                                           Threads threads) const {
    const Patch whole = Patch::of(area).within(bounds_);
    if (whole.empty() || rules.empty()) return {};
    double density = 0;
    double surveyed = 0;
    for (const std::size_t rule : rules) {
        density += sites_per_square_metre(rule);
        surveyed += rules_[rule].placement().surveyed ? sites_per_square_metre(rule) : 0;
    }
    const bool dense =
        surveyed > kDense && std::min(whole.east - whole.west, whole.south - whole.north) >= kSquareTicks;
    const double sites_in_job = std::max(kSitesInJob, kSitesInJobForEachRule * static_cast<double>(rules.size()));
    const std::int64_t side = ticks_in(std::sqrt(sites_in_job / density));
    const std::int64_t across = divide_up(whole.east - whole.west, side);
    const std::int64_t down = divide_up(whole.south - whole.north, side);
    // A sliver costs as much as if it were one site wide.
    const double count = density * whole.square_metres() + 64 * static_cast<double>(across + down);
    if (count > kMostSites) {
        refuse(
            fmt::format("scatter can try at most {} sites at once, but this area has about {:.2g}", kMostSites, count),
            "ask for it in parts, or widen the smallest 'spacing'");
    }

    std::vector<SitesByRule> parts(across * down);
    share_out_in_order(parts.size(), threads.count, [&](std::size_t job) {
        const std::int64_t west = whole.west + static_cast<std::int64_t>(job) % across * side;
        const std::int64_t north = whole.north + static_cast<std::int64_t>(job) / across * side;
        const Patch patch = whole.within({west, north, west + side, north + side});
        std::vector<Patch> wanted(rules_.size());
        for (const std::size_t rule : rules) wanted[rule] = patch;
        const SitesByRule sites = place(wanted, dense ? patch.grown(kSquareTicks) : Patch{});
        for (const std::size_t rule : rules) {
            std::ranges::copy_if(sites[rule], std::back_inserter(parts[job].emplace_back()),
                                 [&](const Site& site) { return patch.holds(site.x, site.z); });
        }
    });

    // Each rule's part of a row of jobs is one run of the result.
    std::vector<std::size_t> starts(rules.size() * down + 1);
    const auto part_of = [&](std::size_t run, std::int64_t column) -> std::vector<Site>& {
        return parts[run % down * across + column][run / down];
    };
    for (std::size_t run = 0; run + 1 < starts.size(); ++run) {
        starts[run + 1] = starts[run];
        for (std::int64_t column = 0; column < across; ++column) starts[run + 1] += part_of(run, column).size();
    }
    std::vector<Instance> all(starts.back());
    share_out_in_order(starts.size() - 1, parts.size() == 1 ? 1 : threads.count, [&](std::size_t run) {
        std::vector<Site> sites;
        for (std::int64_t column = 0; column < across; ++column) {
            const std::vector<Site> part = std::move(part_of(run, column));
            sites.insert(sites.end(), part.begin(), part.end());
        }
        sort_by_place(sites);
        for (std::size_t i = 0; i < sites.size(); ++i)
            all[starts[run] + i] = rules_[rules[run / down]].instance(sites[i]);
    });
    return all;
}

std::shared_ptr<const Planting> Scatterer::planting(const TileKey& square) const {
    static const auto bare = std::make_shared<const Planting>();
    return rules_.empty() ? bare : plantings_.get(square, [&] { return plant(square); });
}

Planting Scatterer::plant(const TileKey& square) const {
    const Patch columns = patch_of(square);
    std::vector<Patch> wanted;
    for (const Prospector& rule : rules_) {
        const auto& stock = rule.placement().stock;
        wanted.push_back(stock ? columns.grown(stock->reach() * kTicks) : Patch{});
    }
    SitesByRule sites = place(wanted, columns.grown(2 * kSquareTicks));
    Planting planting(square);
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
        const auto& placement = rules_[rule].placement();
        if (!placement.stock) continue;
        // Columns of one kind look alike at any turn, and their order makes no difference.
        const bool alike = placement.stock->reach() == 0 && rules_[rule].rule().variants == 1;
        if (!alike) sort_by_place(sites[rule]);
        const structure::Specimen* single = alike ? &rules_[rule].specimen({}) : nullptr;
        for (const Site& site : sites[rule]) {
            planting.add(single != nullptr ? *single : rules_[rule].specimen(site),
                         {site.column_x(), site.y, site.column_z()}, placement.in_water);
        }
    }
    return planting;
}

}  // namespace drumlin::world
