#pragma once

#include <drumlin/grid.hpp>
#include <optional>
#include <string_view>

#include "base/failure.hpp"
#include "recipe/resolve.hpp"

namespace drumlin::world {

struct Place {
    double x;
    double z;
    std::optional<double> y = {};
};

[[nodiscard]] tl::unexpected<Error> wrong_size(std::size_t size, std::uint64_t needed);
/// `what` is like "the field 'height'".
[[nodiscard]] tl::unexpected<Error> not_finite(std::string_view what, float value, const Place& at);

// These throw a `Failure`.

[[nodiscard]] const recipe::Ground& ground_of(const recipe::Resolved& resolved);
/// Unless it is finite and not negative.
void check_detail(Detail detail);
/// Unless it lies in the world and has no negative side.
void check_area(const Area& area);

}  // namespace drumlin::world
