#include "world/scatterer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <tuple>
#include <utility>

#include "base/parallel.hpp"

namespace drumlin::world {
namespace {

constexpr double kMostSites = 100e6;
/// That one part of a request may need because of clearances.
constexpr double kMostSitesNearby = 4e6;
constexpr double kSitesInJob = 4096;

Patch bounds_of(const std::optional<Area>& bounds) {
    const Area area = bounds.value_or(Area{-kWorldLimit, -kWorldLimit, 2 * kWorldLimit + 1, 2 * kWorldLimit + 1});
    // The anchor's column must be within them too.
    Patch patch = Patch::of(area);
    patch.west = static_cast<std::int64_t>(std::ceil(area.x)) * kTicks;
    patch.north = static_cast<std::int64_t>(std::ceil(area.z)) * kTicks;
    return patch;
}

std::int64_t ticks_in(double metres) { return static_cast<std::int64_t>(std::ceil(metres * kTicks)); }

void sort_by_place(std::vector<Site>& sites) {
    std::ranges::sort(sites,
                      [](const Site& a, const Site& b) { return std::tie(a.z, a.x, a.y) < std::tie(b.z, b.x, b.y); });
}

Patch patch_around(std::span<const std::vector<Site>> lists) {
    Patch all;
    for (const std::vector<Site>& sites : lists) {
        for (const Site& site : sites) all = all.with(Patch::of(site));
    }
    return all;
}

/// The room that some sites keep around them, looked up by place.
class Clearings {
  public:
    /// Only places within `window` may be asked about.
    Clearings(std::span<const Site> sites, double clearance, const Patch& window)
        : window_(window), squared_(clearance * kTicks * clearance * kTicks) {
        const std::int64_t reach = ticks_in(clearance);
        const auto cells = [&] { return (cell_x(window.east) + 1) * (cell_z(window.south) + 1); };
        while ((window.east - window.west + window.south - window.north) >> shift_ > 1 << 20 ||
               std::int64_t{1} << shift_ < reach || cells() > 32 * std::ssize(sites))
            ++shift_;
        across_ = cell_x(window.east) + 1;
        firsts_.assign(cells(), kEnd);
        for (const Site& site : sites) {
            const Patch room = Patch::of(site).grown(reach).within(window);
            if (room.empty()) continue;
            for (std::int64_t z = cell_z(room.north); z <= cell_z(room.south - 1); ++z) {
                for (std::int64_t x = cell_x(room.west); x <= cell_x(room.east - 1); ++x)
                    links_.push_back({&site, std::exchange(firsts_[z * across_ + x], links_.size())});
            }
        }
    }

    [[nodiscard]] bool cover(const Site& site, bool counts_height) const {
        for (std::size_t i = firsts_[cell_z(site.z) * across_ + cell_x(site.x)]; i != kEnd; i = links_[i].next) {
            const Site& other = *links_[i].site;
            const auto x = static_cast<double>(site.x - other.x);
            const auto z = static_cast<double>(site.z - other.z);
            const double y = counts_height ? (static_cast<double>(site.surface) - other.surface) * kTicks : 0;
            if (x * x + z * z + y * y < squared_) return true;
        }
        return false;
    }

  private:
    struct Link {
        const Site* site;
        std::size_t next;
    };
    static constexpr std::size_t kEnd = SIZE_MAX;

    [[nodiscard]] std::int64_t cell_x(std::int64_t x) const { return (x - window_.west) >> shift_; }
    [[nodiscard]] std::int64_t cell_z(std::int64_t z) const { return (z - window_.north) >> shift_; }

    Patch window_;
    double squared_;
    int shift_ = 0;
    std::int64_t across_ = 0;
    std::vector<std::size_t> firsts_;
    std::vector<Link> links_;
};

}  // namespace

Scatterer::Scatterer(const recipe::Resolved& resolved) : bounds_(bounds_of(resolved.world.bounds)) {
    for (std::size_t rule = 0; rule < resolved.scatter.rules.size(); ++rule)
        rules_.emplace_back(resolved, rule, bounds_);
}

// Covers what is wanted of a rule, and everywhere that it could keep a later rule's site away from.
std::vector<Patch> Scatterer::patches_near(std::size_t rule, const Patch& wanted, const SitesByRule& sites) const {
    const std::int64_t reach = ticks_in(rules_[rule].placement().clearance);
    const auto later = std::span(sites).subspan(rule + 1);
    const Patch around = reach == 0 ? Patch{} : patch_around(later);
    if (around.empty()) return {wanted};

    // Listing a patch costs about as much as trying a few sites.
    const double density = sites_per_square_metre(rule);
    const double each = 2 + density * Patch{}.grown(reach).square_metres();
    double apart = density * wanted.square_metres();
    for (const std::vector<Site>& list : later) apart += each * static_cast<double>(list.size());
    const Patch whole = wanted.with(around.grown(reach));
    const double together = density * whole.square_metres();
    if (std::min(apart, together) > kMostSitesNearby) {
        refuse(
            fmt::format("the scatter rules' clearances call for more than {} sites around one place", kMostSitesNearby),
            "give fewer rules a clearance that is many times their spacing");
    }
    if (together <= apart) return {whole};
    std::vector<Patch> patches{wanted};
    for (const std::vector<Site>& list : later) {
        for (const Site& site : list) patches.push_back(Patch::of(site).grown(reach));
    }
    return patches;
}

void Scatterer::keep_clear(std::size_t rule, SitesByRule& sites) const {
    const auto& placement = rules_[rule].placement();
    if (placement.clearance == 0 || sites[rule].empty()) return;
    const Patch window = patch_around(std::span(sites).subspan(rule + 1));
    if (window.empty()) return;
    const Clearings clearings(sites[rule], placement.clearance, window);
    for (std::size_t later = rule + 1; later < sites.size(); ++later) {
        const bool counts_height = rules_[rule].rule().all_surfaces || rules_[later].rule().all_surfaces;
        std::erase_if(sites[later], [&](const Site& site) { return clearings.cover(site, counts_height); });
    }
}

// Going backwards finds every site that could matter to those wanted; going forwards then settles them.
Scatterer::SitesByRule Scatterer::place(std::span<const Patch> wanted) const {
    SitesByRule sites(rules_.size());
    for (std::size_t rule = rules_.size(); rule-- > 0;) {
        const std::vector<Patch> patches = patches_near(rule, wanted[rule], sites);
        rules_[rule].find(patches, sites[rule]);
        if (patches.size() == 1) continue;
        sort_by_place(sites[rule]);
        const auto repeats =
            std::ranges::unique(sites[rule], {}, [](const Site& site) { return std::tuple(site.x, site.z, site.y); });
        sites[rule].erase(repeats.begin(), repeats.end());
    }
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) keep_clear(rule, sites);
    return sites;
}

std::vector<Instance> Scatterer::instances(std::span<const std::uint32_t> rules, const Area& area,
                                           Threads threads) const {
    const Patch whole = Patch::of(area).within(bounds_);
    if (whole.empty() || rules.empty()) return {};
    double density = 0;
    for (const std::size_t rule : rules) density += sites_per_square_metre(rule);
    const std::int64_t side = ticks_in(std::sqrt(kSitesInJob / density));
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
        const SitesByRule sites = place(wanted);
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

std::vector<Planted> Scatterer::plant(const Area& area) const {
    const Patch columns = Patch::of(area);
    std::vector<Patch> wanted;
    for (const Prospector& rule : rules_) {
        const auto& stock = rule.placement().stock;
        wanted.push_back(stock ? columns.grown(stock->reach() * kTicks) : Patch{});
    }
    SitesByRule sites = place(wanted);
    std::vector<Planted> planted;
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
        const auto& placement = rules_[rule].placement();
        if (!placement.stock) continue;
        // The order of single blocks of one kind makes no difference.
        if (placement.stock->reach() > 0) sort_by_place(sites[rule]);
        for (const Site& site : sites[rule]) {
            const Structure& structure = rules_[rule].model(site).structure;
            const auto [x, y, z] = structure.box.origin;
            const BlockBox box{{site.column_x() + x, site.y + y, site.column_z() + z}, structure.box.size};
            const Patch covered{box.origin.x * kTicks, box.origin.z * kTicks, box.end().x * kTicks,
                                box.end().z * kTicks};
            if (!covered.within(columns).empty()) planted.push_back({&structure, box, placement.in_water});
        }
    }
    return planted;
}

}  // namespace drumlin::world
