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

}  // namespace
}  // namespace drumlin::test
