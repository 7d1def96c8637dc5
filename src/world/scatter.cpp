#include <fmt/format.h>

#include <numeric>
#include <set>

#include "base/float_mode.hpp"
#include "world/errors.hpp"
#include "world/world_state.hpp"

namespace drumlin {

std::span<const ScatterRule> World::scatter_rules() const { return state_->resolved.scatter.rules; }

Result<std::vector<Instance>> World::scatter(const Area& area, Threads threads) const {
    return catching_failure([&] {
        std::vector<std::uint32_t> all(scatter_rules().size());
        std::iota(all.begin(), all.end(), 0);
        return or_throw(scatter_of(all, area, threads));
    });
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

Result<std::vector<Prop>> World::props() const {
    return catching_failure([&] {
        std::vector<Prop> props;
        std::optional<Field> height;
        for (const auto& [prop, on_ground] : state_->resolved.props) {
            props.push_back(prop);
            if (!on_ground) continue;
            if (!height) height = or_throw(field("height"));
            props.back().at.y = or_throw(height->at(prop.at.x, prop.at.z));
        }
        return props;
    });
}

const Structure* World::structure(const Instance& instance) const {
    const StandardFloatMode mode;
    const auto& placements = state_->resolved.scatter.placements;
    if (instance.rule >= placements.size() || !placements[instance.rule].stock) return nullptr;
    return &placements[instance.rule].stock->specimen(instance.variant, instance.size, instance.turn).structure;
}

}  // namespace drumlin
