#pragma once

#include <drumlin/world.hpp>
#include <optional>

#include "field/lower.hpp"
#include "recipe/document.hpp"

namespace drumlin::recipe {

// Mistakes throw a `Failure`.

/// The param with its value in force: its default, or `setting` read as the same kind. It has no limits yet.
[[nodiscard]] Param settle_param(const Definition& definition, const ParamValue* setting, field::Lowerer& lowerer,
                                 field::Graph& graph);

/// What the param's name stands for in expressions.
[[nodiscard]] field::Value value_of(const Param& param, field::Graph& graph);

/// Adds the param's limits, which may use any other param, and checks its value against them.
void limit_param(const Definition& definition, Param& param, field::Lowerer& lowerer, field::Graph& graph);

}  // namespace drumlin::recipe
