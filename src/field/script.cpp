#include "field/script.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/text.hpp"

namespace drumlin::field {

Location Script::locate(Span span) const {
    const auto place = [&](std::uint32_t offset) {
        const Mark& mark = *(std::ranges::upper_bound(marks, offset, {}, &Mark::offset) - 1);
        return Mark{offset, mark.line, mark.column + (offset - mark.offset)};
    };
    const Mark begin = place(span.begin);
    const Mark end = place(span.end);
    const std::size_t length = end.line == begin.line ? std::max(end.column - begin.column, 1U) : 1;
    return {.file = source->name, .line = begin.line, .column = begin.column, .length = length, .line_text = {}};
}

void Script::refuse(Span span, std::string message, std::string help) const {
    pass_on(span, {.message = std::move(message), .help = std::move(help)});
}

void Script::pass_on(Span span, Error error) const {
    error.location = source ? std::optional(with_line(locate(span), source->text)) : std::nullopt;
    throw Failure{std::move(error)};
}

Location with_line(Location location, std::string_view file_text) {
    file_text = without_byte_order_mark(file_text);
    for (std::size_t line = 1; line < location.line; ++line) {
        const std::size_t end = file_text.find('\n');
        file_text.remove_prefix(end == std::string_view::npos ? file_text.size() : end + 1);
    }
    location.line_text = file_text.substr(0, file_text.find_first_of("\r\n"));
    return location;
}

}  // namespace drumlin::field
