#include <fmt/format.h>
#include <gtest/gtest.h>

#include "engine/support.hpp"

namespace drumlin::test {
namespace {

TEST(Docs, TheReferenceEndsWithTheFunctionTable) {
    std::string table;
    std::string_view group;
    for (const FunctionHelp& function : function_help()) {
        if (function.group != group)
            table += fmt::format("\n### {}\n\n| Function | Gives |\n|---|---|\n", function.group);
        group = function.group;
        table += fmt::format("| `{}` | {} |\n", function.signature, function.summary);
    }
    EXPECT_TRUE(project_file("docs/functions.md").ends_with(table)) << "docs/functions.md should end with:\n" << table;
}

TEST(Docs, EveryRecipeShownGivesTerrain) {
    constexpr std::string_view kFence = "```toml\n";
    for (const char* page :
         {"README.md", "docs/recipes.md", "docs/biomes.md", "docs/scatter.md", "docs/erosion.md", "docs/imports.md"}) {
        const std::string text = project_file(page);
        ASSERT_NE(text.find(kFence), std::string::npos) << page;
        for (std::size_t at = 0; (at = text.find(kFence, at)) != std::string::npos;) {
            at += kFence.size();
            const World world = world_of(text.substr(at, text.find("```", at) - at));
            const std::vector<float> heights = samples(checked(world.field("height")), square(-500, 20, 50));
            EXPECT_NE(heights.front(), heights.back()) << page;
        }
    }
}

}  // namespace
}  // namespace drumlin::test
