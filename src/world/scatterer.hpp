#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "world/scatter_ground.hpp"
#include "world/stamp.hpp"

namespace drumlin::world {

/// Places the instances of all a world's rules. Safe to share between threads. Its methods throw a `Failure`.
class Scatterer {
  public:
    /// `resolved` must outlive it.
    explicit Scatterer(const recipe::Resolved& resolved);

    /// As `World::scatter_of`, for a checked area and rising rules.
    [[nodiscard]] std::vector<Instance> instances(std::span<const std::uint32_t> rules, const Area& area,
                                                  Threads threads) const;
    /// The structures that reach into an area of whole columns.
    [[nodiscard]] std::vector<Planted> plant(const Area& area) const;

    [[nodiscard]] double sites_per_square_metre(std::size_t rule) const {
        return rules_[rule].sites().per_square_metre();
    }
    [[nodiscard]] const Patch& bounds() const { return bounds_; }

  private:
    using SitesByRule = std::vector<std::vector<Site>>;

    /// The sites that are taken in each rule's patch, and perhaps some around it, in no set order.
    [[nodiscard]] SitesByRule place(std::span<const Patch> wanted) const;
    [[nodiscard]] std::vector<Patch> patches_near(std::size_t rule, const Patch& wanted,
                                                  const SitesByRule& sites) const;
    void keep_clear(std::size_t rule, SitesByRule& sites) const;

    Patch bounds_;
    std::deque<Prospector> rules_;
};

}  // namespace drumlin::world
