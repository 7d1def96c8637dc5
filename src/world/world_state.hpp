#pragma once

#include <drumlin/world.hpp>

#include "base/lazy.hpp"
#include "recipe/resolve.hpp"
#include "world/block_maker.hpp"
#include "world/program_cache.hpp"
#include "world/scatterer.hpp"

namespace drumlin {

struct World::State {
    State(Recipe source, recipe::Resolved result) : recipe(std::move(source)), resolved(std::move(result)) {}

    /// These throw a `Failure` if there is no ground.
    [[nodiscard]] const world::Survey& survey() const;
    [[nodiscard]] const world::BlockMaker& block_maker() const;
    [[nodiscard]] const world::Scatterer& scatterer() const { return scatterer_.get(resolved, survey()); }

    Recipe recipe;
    recipe::Resolved resolved;
    world::ProgramCache programs;

  private:
    Lazy<world::Survey> survey_;
    Lazy<world::Scatterer> scatterer_;
    Lazy<world::BlockMaker> block_maker_;
};

}  // namespace drumlin
