#pragma once

#include <span>

#include "field/call.hpp"

namespace drumlin::recipe {

/// Every built-in function, from all the layers that have some.
[[nodiscard]] std::span<const field::Function> function_table();

}  // namespace drumlin::recipe
