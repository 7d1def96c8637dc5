#include "recipe/functions.hpp"

#include <drumlin/recipe.hpp>

#include "erosion/erode.hpp"
#include "recipe/image_function.hpp"

namespace drumlin {

std::span<const field::Function> recipe::function_table() {
    static const std::vector<field::Function> table = [] {
        std::vector<field::Function> all;
        for (const auto& group : {field::noise_functions(), field::maths_functions(), field::place_functions()}) {
            all.insert(all.end(), group.begin(), group.end());
        }
        all.push_back(erosion::erode_function());
        all.push_back(image_function());
        return all;
    }();
    return table;
}

std::vector<FunctionHelp> function_help() {
    std::vector<FunctionHelp> help;
    for (const field::Function& function : recipe::function_table()) {
        help.push_back({function.group, function.name, function.to_text(), function.summary});
    }
    return help;
}

}  // namespace drumlin
