#include <fmt/format.h>

#include <algorithm>
#include <drumlin/result.hpp>

#include "base/text.hpp"

namespace drumlin {
namespace {

// A long line is shown from this many characters before the mark, and this wide.
constexpr std::size_t kLeadIn = 60;
constexpr std::size_t kExcerptWidth = 160;

// Keeps a user's text from steering the terminal. One character stays one column wide.
std::string printable(std::string_view text) {
    std::string shown(text);
    std::ranges::replace(shown, '\t', ' ');
    std::ranges::replace_if(shown, is_control, '?');
    return shown;
}

std::string excerpt(const Location& place) {
    const std::string_view line = place.line_text;
    const std::size_t column = place.column - 1;
    const std::size_t skipped = character_count(line) > kExcerptWidth && column > kLeadIn ? column - kLeadIn : 0;
    const std::size_t begin = character_offset(line, skipped);
    const std::size_t end = character_offset(line, skipped + kExcerptWidth);
    const std::string_view lead = skipped > 0 ? "..." : "";
    const std::size_t marked = std::clamp<std::size_t>(place.length, 1, kExcerptWidth - kLeadIn);

    const std::string number = fmt::format("{:3}", place.line);
    return fmt::format("{} | {}{}{}\n{:{}} | {:{}}{:~<{}}\n", number, lead, printable(line.substr(begin, end - begin)),
                       end < line.size() ? "..." : "", "", number.size(), "", lead.size() + column - skipped, "^",
                       marked);
}

}  // namespace

std::string render(const Error& error) {
    std::string text;
    if (const auto& place = error.location) {
        text = fmt::format("{}:{}:{}: ", printable(place->file), place->line, place->column);
    }
    text += fmt::format("error: {}\n", printable(error.message));
    if (error.location) text += excerpt(*error.location);
    if (!error.help.empty()) text += fmt::format("help: {}\n", printable(error.help));
    return text;
}

}  // namespace drumlin
