#pragma once

#include <cstdint>
#include <drumlin/recipe.hpp>
#include <memory>
#include <string>
#include <vector>

namespace drumlin::field {

/// Bytes of a script's text.
struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
};

/// Text from a user's file, which knows where each of its bytes stands there.
struct Script {
    /// From byte `offset` on, each byte is one column further along `line`, until the next mark.
    struct Mark {
        std::uint32_t offset;
        std::uint32_t line;
        std::uint32_t column;
    };

    std::string text;
    std::shared_ptr<const Source> source = {};  ///< Null for Drumlin's own scripts.
    std::vector<Mark> marks = {};               ///< The first is at offset 0.

    [[nodiscard]] Span all() const { return {0, static_cast<std::uint32_t>(text.size())}; }

    /// Leaves out the line's text, which is slow to find.
    [[nodiscard]] Location locate(Span span) const;

    /// Throws a `Failure` that points at `span`.
    [[noreturn]] void refuse(Span span, std::string message, std::string help = {}) const;
    /// Likewise for an error from elsewhere, whose own location is dropped.
    [[noreturn]] void pass_on(Span span, Error error) const;
};

/// Fills in the text of the location's line.
[[nodiscard]] Location with_line(Location location, std::string_view file_text);

}  // namespace drumlin::field
