#pragma once

#include <deque>
#include <span>
#include <vector>

#include "world/scatter_ground.hpp"
#include "world/stamp.hpp"

namespace drumlin::world {

/// Places the instances of all a world's rules. Safe to share between threads. Its methods throw a `Failure`.
class Scatterer {
  public:
    /// Both must outlive it.
    Scatterer(const recipe::Resolved& resolved, const Survey& survey);

    /// As `World::scatter_of`, for a checked area and rising rules.
    [[nodiscard]] std::vector<Instance> instances(std::span<const std::uint32_t> rules, const Area& area,
                                                  Threads threads) const;
    /// The structures that reach into a footprint's square.
    [[nodiscard]] std::shared_ptr<const Planting> planting(const TileKey& square) const;

    [[nodiscard]] double sites_per_square_metre(std::size_t rule) const {
        return rules_[rule].sites().per_square_metre();
    }
    [[nodiscard]] const Patch& bounds() const { return bounds_; }

  private:
    using SitesByRule = std::vector<std::vector<Site>>;
    /// What stands in a footprint's square before clearances, of the rules that are surveyed.
    struct Square {
        SitesByRule sites;
        [[nodiscard]] std::size_t bytes() const;
    };
    class Squares;
    struct Later;

    /// The sites that are taken in each rule's patch, and perhaps some around it, in no set order.
    /// Footprints are made and read if they lie in `surveyed`; elsewhere the ground is sampled at each site.
    [[nodiscard]] SitesByRule place(std::span<const Patch> wanted, const Patch& surveyed) const;
    [[nodiscard]] Planting plant(const TileKey& square) const;
    void list_patches_near(std::size_t rule, const Patch& wanted, const Later& later, const SitesByRule& sites,
                           std::vector<Patch>& patches) const;
    /// `later` sums up the sites of all rules but the first.
    void keep_clear(const Later& later, SitesByRule& sites) const;

    const Survey& survey_;
    Patch bounds_;
    std::int64_t rim_width_;  ///< The widest clearance, in ticks; 0 if too few rules have one to leave many strays.
    std::deque<Prospector> rules_;
    SharedCache<Square> squares_;
    SharedCache<Planting> plantings_;
};

}  // namespace drumlin::world
