#pragma once

#include <span>
#include <vector>

#include "field/lower.hpp"
#include "recipe/document.hpp"

namespace drumlin::recipe {

/// Checks every name and call in the document, and gives its definitions, each after those that it uses.
/// Of the `implied` ones, those come too that the document or the `wanted` expressions use.
/// The lowerer must know the document's functions.
/// Throws a `Failure` at an unknown name, a call that does not fit, or a cycle.
[[nodiscard]] std::vector<const Definition*> in_order_of_use(const Document& document,
                                                             std::span<const Definition> implied,
                                                             std::span<const Expression* const> wanted,
                                                             const field::Lowerer& lowerer);

}  // namespace drumlin::recipe
