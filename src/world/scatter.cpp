#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <set>

#include "base/float_mode.hpp"
#include "field/evaluate.hpp"
#include "world/errors.hpp"
#include "world/world_state.hpp"

namespace drumlin {
namespace {

// 1 for each sample within the ticks from `low` up to `high`, and otherwise 0.
std::vector<float> samples_within(const Axis& axis, std::int64_t low, std::int64_t high) {
    std::vector<float> within(axis.count);
    for (std::int64_t i = 0; i < axis.count; ++i) {
        const double tick = axis.position(i) * world::kTicks;
        within[i] = tick >= static_cast<double>(low) && tick < static_cast<double>(high) ? 1 : 0;
    }
    return within;
}

[[noreturn]] void refuse_chances(std::span<const float> chances, const Grid& grid, std::span<const ScatterRule> rules) {
    const auto bad = std::ranges::find_if(chances, [](float value) { return !std::isfinite(value); }) - chances.begin();
    const std::int64_t row = bad / grid.x.count;
    throw Failure{world::not_finite(fmt::format("the density of '{}'", rules[row / grid.z.count].name), chances[bad],
                                    {grid.x.position(bad % grid.x.count), grid.z.position(row % grid.z.count)})
                      .value()};
}

}  // namespace

std::span<const ScatterRule> World::scatter_rules() const { return state_->resolved.scatter.rules; }

Result<std::vector<Instance>> World::scatter(const Area& area, Threads threads) const {
    std::vector<std::uint32_t> all(scatter_rules().size());
    std::iota(all.begin(), all.end(), 0);
    return scatter_of(all, area, threads);
}

Result<std::vector<Instance>> World::scatter_of(std::span<const std::uint32_t> rules, const Area& area,
                                                Threads threads) const {
    const StandardFloatMode mode;
    return catching_failure([&] {
        world::check_area(area);
        const std::set<std::uint32_t> chosen(rules.begin(), rules.end());
        if (!chosen.empty() && *chosen.rbegin() >= scatter_rules().size())
            refuse(fmt::format("there is no scatter rule {}: the recipe has {}", *chosen.rbegin(),
                               scatter_rules().size()));
        if (chosen.empty()) return std::vector<Instance>();
        return state_->scatterer().instances(std::vector(chosen.begin(), chosen.end()), area, threads);
    });
}

Result<void> World::scatter_density(const Grid& grid, std::span<float> out, Detail detail, Threads threads) const {
    const StandardFloatMode mode;
    return catching_failure([&] {
        world::check_detail(detail);
        const auto count = static_cast<std::size_t>(world::or_throw(sample_count(grid)));
        if (grid.y) refuse("a density is seen from above, so its grid cannot have a y");
        const auto& [rules, placements] = state_->resolved.scatter;
        if (out.size() / count != rules.size() || out.size() % count != 0)
            throw Failure{world::wrong_size(out.size(), count * rules.size()).value()};
        if (rules.empty()) return;

        std::vector<field::NodeId> roots;
        std::vector<float*> planes;
        for (const recipe::ScatterTable::Placement& placement : placements) {
            planes.push_back(&out[roots.size() * count]);
            roots.push_back(placement.chance_on_top);
        }
        if (!evaluate(*state_->programs.get(*state_->resolved.graph, roots, detail.metres), grid, planes,
                      threads.count))
            refuse_chances(out, grid, rules);

        const world::Scatterer& scatterer = state_->scatterer();
        const std::vector<float> columns = samples_within(grid.x, scatterer.bounds().west, scatterer.bounds().east);
        const std::vector<float> rows = samples_within(grid.z, scatterer.bounds().north, scatterer.bounds().south);
        for (std::size_t rule = 0; rule < planes.size(); ++rule) {
            const auto sites = static_cast<float>(scatterer.sites_per_square_metre(rule));
            float* sample = planes[rule];
            for (const float row : rows) {
                for (const float column : columns) *sample++ *= sites * row * column;
            }
        }
    });
}

const Structure* World::structure(const Instance& instance) const {
    const StandardFloatMode mode;
    const auto& placements = state_->resolved.scatter.placements;
    if (instance.rule >= placements.size() || !placements[instance.rule].stock) return nullptr;
    return &placements[instance.rule].stock->model(instance.variant, instance.size, instance.turn).structure;
}

}  // namespace drumlin
