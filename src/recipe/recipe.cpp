#include <drumlin/recipe.hpp>

#include "base/failure.hpp"
#include "base/float_mode.hpp"
#include "recipe/document.hpp"
#include "recipe/resolve.hpp"

namespace drumlin {

struct Recipe::State {
    recipe::Document document;
    std::vector<Param> params;
};

Result<Recipe> Recipe::parse(Source source, const Assets* assets) {
    const StandardFloatMode mode;
    return catching_failure([&] {
        recipe::Document document = recipe::read_document(std::move(source), assets);
        recipe::Resolved defaults = or_throw(recipe::resolve(document, {}, Simd::scalar));
        document.library->seal();
        return Recipe(std::make_shared<const State>(State{std::move(document), std::move(defaults.params)}));
    });
}

Result<Recipe> Recipe::built_in(std::string_view name) {
    return catching_failure([&] { return recipe::built_in_source(name); }).and_then([](Source source) {
        return parse(std::move(source));
    });
}

std::span<const Source> Recipe::sources() const { return state_->document.sources; }
std::span<const Source> Recipe::inputs() const { return state_->document.library->inputs(); }
const Seed& Recipe::seed() const { return state_->document.seed; }
std::span<const Param> Recipe::params() const { return state_->params; }
const recipe::Document& Recipe::document() const { return state_->document; }

}  // namespace drumlin
