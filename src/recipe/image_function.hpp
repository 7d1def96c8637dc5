#pragma once

#include "field/call.hpp"
#include "recipe/library.hpp"

namespace drumlin::recipe {

/// The entry for image(). Its calls must be supplied with the function below.
[[nodiscard]] field::Function image_function();

[[nodiscard]] field::Value image(const field::Call& call, Library& library);

}  // namespace drumlin::recipe
