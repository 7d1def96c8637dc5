#include <array>
#include <drumlin/recipe.hpp>

namespace drumlin {
namespace {

constexpr BuiltInRecipe entry(std::string_view name, std::string_view text) {
    constexpr std::size_t kCommentMark = std::string_view("# ").size();
    return {name, text.substr(kCommentMark, text.find('\n') - kCommentMark), text};
}

constexpr std::array kRecipes{
#include "built_in_recipes.inc"
};

}  // namespace

std::span<const BuiltInRecipe> built_in_recipes() { return kRecipes; }

}  // namespace drumlin
