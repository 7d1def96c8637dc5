#pragma once

#include "erosion/terrain.hpp"
#include "erosion/worlds.hpp"
#include "recipe/resolve.hpp"

namespace drumlin::test {

/// A recipe's insides, for what no public call shows.
struct Inside {
    explicit Inside(const Eroding& eroding)
        : recipe(checked(Recipe::parse({"test", eroding.text()}))),
          resolved(checked(recipe::resolve(recipe.document(), {}, checked(default_simd())))) {}

    Recipe recipe;
    recipe::Resolved resolved;
};

}  // namespace drumlin::test
