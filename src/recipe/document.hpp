#pragma once

#include <drumlin/recipe.hpp>
#include <optional>
#include <string>
#include <vector>

#include "field/parser.hpp"
#include "recipe/library.hpp"
#include "recipe/lists.hpp"

namespace drumlin::recipe {

using field::Expression;
using field::Script;

/// A param or a field.
struct Definition {
    Script name;
    bool is_param = false;
    bool is_addition = false;  ///< The recipe extends another, which has nothing of this name.
    /// A choice's is the bare name of its default, which is not parsed.
    Expression value = {};
    std::optional<Expression> min = {};
    std::optional<Expression> max = {};
    std::optional<Expression> step = {};
    std::vector<std::string> choices = {};
    std::string doc = {};
    /// For a built-in value that is not written as an expression: those that it is made from.
    std::vector<const Expression*> needs = {};
};

struct FunctionDefinition {
    Script head;  ///< Such as "ridge(p, k)".
    std::string name;
    std::vector<std::string> parameters;
    Expression body;
};

/// A recipe as it is written, with all that it extends merged in. Its names are not yet checked.
struct Document {
    std::vector<Source> sources;
    Seed seed;
    std::vector<Definition> definitions;
    std::vector<FunctionDefinition> functions;
    Lists lists;
    std::shared_ptr<Library> library;
};

/// Throws a `Failure` at the first mistake. `assets` may be null, and serves the library until that is sealed.
[[nodiscard]] Document read_document(Source source, const Assets* assets);

/// Throws a `Failure`, with no location, if there is none of that name.
[[nodiscard]] Source built_in_source(std::string_view name);

}  // namespace drumlin::recipe
