#pragma once

#include <span>
#include <vector>

#include "base/lazy.hpp"
#include "world/footprint.hpp"
#include "world/scatter_sites.hpp"

namespace drumlin::world {

[[nodiscard]] constexpr Patch patch_of(const TileKey& square) {
    constexpr std::int64_t kSide = kFootprintSide * kTicks;
    return {square.x * kSide, square.z * kSide, (square.x + 1) * kSide, (square.z + 1) * kSide};
}

/// Stands one rule's sites on the ground, with no regard to other rules. Safe to share between threads.
/// Its methods throw a `Failure` if a value that they need is not finite.
class Prospector {
  public:
    /// `resolved` must outlive it. Nothing stands outside `bounds`.
    Prospector(const recipe::Resolved& resolved, std::size_t rule, const Patch& bounds);

    [[nodiscard]] const recipe::ScatterTable::Placement& placement() const { return placement_; }
    [[nodiscard]] const ScatterRule& rule() const { return rule_; }
    [[nodiscard]] const Sites& sites() const { return sites_; }

    /// Adds the sites that stand in these patches, which lie within the bounds, once for each patch that holds them.
    void find(std::span<const Patch> patches, std::vector<Site>& out) const;
    /// Gives the same for a square, from what its footprint knows. `chance` is the output that has the rule's.
    [[nodiscard]] std::vector<Site> find(const TileKey& square, const Footprint& footprint, std::size_t chance) const;

    [[nodiscard]] Instance instance(const Site& site) const;
    /// The rule must have a stock.
    [[nodiscard]] const structure::Specimen& specimen(const Site& site) const;

  private:
    class Shafts;

    [[nodiscard]] const field::Program& chance_program() const;
    [[nodiscard]] const field::Program& ground_program() const;
    [[nodiscard]] float greatest_chance(const Patch& patch) const;
    /// Puts a site's anchor at `y`, unless water forbids it.
    [[nodiscard]] bool stand(Site& site, std::int64_t y, float height, Layers water) const;
    void draw_lots(std::vector<Site>& sites) const;
    /// Drops the sites whose wide foot would be over a hollow or in water. `footprint` may be null, or holds them all.
    void check_supports(std::vector<Site>& sites, const Footprint* footprint) const;

    const field::Graph& graph_;
    const recipe::Ground& ground_;
    const ScatterRule& rule_;
    const recipe::ScatterTable::Placement& placement_;
    std::uint32_t number_;
    Patch bounds_;
    Sites sites_;
    std::vector<field::NodeId> chance_roots_;
    std::vector<field::NodeId> ground_roots_;
    Lazy<field::Program> chance_program_;
    Lazy<field::Program> ground_program_;
};

}  // namespace drumlin::world
