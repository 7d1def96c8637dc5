#include "export/table/numbers.hpp"

#include <fmt/core.h>

#include <string>

#include "base/text.hpp"

namespace drumlin::exporting {
namespace {

constexpr std::string_view kMinusSign = "\u2212";
/// Spaces of three kinds and Swiss apostrophes, which only ever part thousands.
constexpr std::array<std::string_view, 5> kGroupMarks{" ", "\u00a0", "\u202f", "'", "\u2019"};

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

/// The length of the thousands separator that `text` starts with, or 0.
std::size_t separator_length(std::string_view text, char decimal_mark) {
    if (text.starts_with(other_mark(decimal_mark))) return 1;
    for (const std::string_view mark : kGroupMarks) {
        if (text.starts_with(mark)) return mark.size();
    }
    return 0;
}

/// `text` read with the given decimal mark. Thousands separators must stand three digits apart.
std::optional<double> read_with(char decimal_mark, std::string_view text) {
    std::string plain;
    if (text.starts_with(kMinusSign)) {
        plain = "-";
        text.remove_prefix(kMinusSign.size());
    } else if (text.starts_with('-') || text.starts_with('+')) {
        if (text.front() == '-') plain = "-";
        text.remove_prefix(1);
    }
    const bool leading_zero = text.starts_with('0');
    for (bool first = true;; first = false) {
        std::size_t digits = 0;
        while (digits < text.size() && is_digit(text[digits])) ++digits;
        plain += text.substr(0, digits);
        text.remove_prefix(digits);
        if (first ? digits == 0 && !text.starts_with(decimal_mark) : digits != 3) return {};
        const std::size_t separator = separator_length(text, decimal_mark);
        if (separator == 0) break;
        if (digits > 3 || leading_zero) return {};
        text.remove_prefix(separator);
    }
    if (text.starts_with(decimal_mark)) {
        plain += '.';
        text.remove_prefix(1);
    }
    return parse_number(plain += text);
}

/// Whether `text` has a mark with just three digits after it, as any number that reads two ways has.
bool may_be_grouped(std::string_view text) {
    return text.size() > 4 && (text[text.size() - 4] == '.' || text[text.size() - 4] == ',');
}

}  // namespace

bool NumberReader::is_number(std::string_view text) { return read_with('.', text) || read_with(',', text); }

std::optional<double> NumberReader::read_plain(std::string_view text) {
    // Most numbers are of this kind.
    if (const auto number = parse_number(text); number && !may_be_grouped(text)) {
        if (text.find('.') != std::string_view::npos) use_of('.').decimal = true;
        return number;
    }
    const auto with_point = read_with('.', text);
    const auto with_comma = read_with(',', text);
    if (with_point.has_value() == with_comma.has_value()) return with_point == with_comma ? with_point : std::nullopt;

    const char mark = with_point ? '.' : ',';
    if (text.find(mark) != std::string_view::npos) use_of(mark).decimal = true;
    if (text.find(other_mark(mark)) != std::string_view::npos) use_of(other_mark(mark)).thousands = true;
    return with_point ? with_point : with_comma;
}

Result<double> NumberReader::read_doubtful(std::string_view text) const {
    if (!is_number(text)) return fail(text.empty() ? "the cell is empty" : fmt::format("'{}' is not a number", text));

    const char mark = text[text.find_first_of(".,")];
    const double as_decimal = read_with(mark, text).value_or(0);
    const double as_thousands = read_with(other_mark(mark), text).value_or(0);
    const Use& use = use_of(mark);
    if (use.thousands && !use.decimal) return as_thousands;
    if (!use.thousands && (use.decimal || decimal_mark() == mark)) return as_decimal;
    return fail(
        fmt::format("'{}' could be {} or {}, and the other numbers do not show which", text, as_decimal, as_thousands),
        "save the file without thousands separators, or add a fourth decimal place");
}

char NumberReader::decimal_mark() const {
    const bool point = use_of('.').decimal || use_of(',').thousands;
    const bool comma = use_of(',').decimal || use_of('.').thousands;
    if (point == comma) return usual_mark_;
    return point ? '.' : ',';
}

}  // namespace drumlin::exporting
