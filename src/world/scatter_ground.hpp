#pragma once

#include <span>
#include <vector>

#include "base/lazy.hpp"
#include "field/columns.hpp"
#include "recipe/resolve.hpp"
#include "world/scatter_sites.hpp"

namespace drumlin::world {

/// Stands one rule's sites on the ground, with no regard to other rules. Safe to share between threads.
/// Its methods throw a `Failure` if a value that they need is not finite.
class Prospector {
  public:
    /// `resolved` must outlive it. Nothing stands outside `bounds`.
    Prospector(const recipe::Resolved& resolved, std::size_t rule, const Patch& bounds);

    [[nodiscard]] const recipe::ScatterTable::Placement& placement() const { return placement_; }
    [[nodiscard]] const ScatterRule& rule() const { return rule_; }
    [[nodiscard]] const Sites& sites() const { return sites_; }

    /// Adds the sites that stand in these patches, once for each patch that holds them.
    void find(std::span<const Patch> patches, std::vector<Site>& out) const;

    [[nodiscard]] Instance instance(const Site& site) const;
    /// The rule must have a stock.
    [[nodiscard]] const structure::Model& model(const Site& site) const;

  private:
    class Shafts;

    [[nodiscard]] const field::Program& chance_program() const;
    [[nodiscard]] const field::Program& ground_program() const;
    [[nodiscard]] float greatest_chance(const Patch& patch) const;
    void draw_lots(std::vector<Site>& sites) const;
    /// Drops the sites whose wide foot would be over a hollow or in water.
    void check_supports(std::vector<Site>& sites) const;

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
