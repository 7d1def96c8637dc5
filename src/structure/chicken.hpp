#pragma once

#include <drumlin/model.hpp>
#include <memory>

namespace drumlin::structure {

/// The built-in model: a hen, about a metre tall.
[[nodiscard]] std::shared_ptr<const Model> chicken();

}  // namespace drumlin::structure
