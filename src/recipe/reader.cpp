#include "recipe/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace drumlin::recipe {
namespace {

std::string role_of(const Toml& value) { return fmt::format("'{}'", value.key.text); }

}  // namespace

const Toml& required(const Toml& table, std::string_view key, std::string_view where) {
    const Toml* value = table.find(key);
    if (value == nullptr) table.refuse(fmt::format("{} needs its '{}'", where, key));
    return *value;
}

const std::string& read_text(const Toml& value) {
    value.expect(Toml::Kind::text, "text in quotes");
    return value.value.text;
}

Color read_color(const Toml& value) {
    value.expect(Toml::Kind::text, R"(a colour such as "#4c8a3c")");
    std::string digits = value.value.text.substr(value.value.text.starts_with('#') ? 1 : 0);
    if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
    std::uint32_t bits = 0;
    const char* end = digits.data() + digits.size();
    if (digits.size() != 6 || std::from_chars(digits.data(), end, bits, 16).ptr != end) {
        value.refuse(fmt::format("'{}' is not a colour", value.value.text),
                     R"(write red, green and blue in hexadecimal, as in "#4c8a3c")");
    }
    return {static_cast<std::uint8_t>(bits >> 16U), static_cast<std::uint8_t>(bits >> 8U),
            static_cast<std::uint8_t>(bits)};
}

std::size_t read_choice(const Toml& value, const std::vector<std::string>& names, std::string_view plural) {
    const std::string& text = read_text(value);
    const auto found = std::ranges::find(names, text);
    if (found == names.end())
        value.refuse(fmt::format("'{}' is not one of the {}", text, plural), suggest(text, names, plural));
    return found - names.begin();
}

bool reads_all_surfaces(const Toml& table) {
    const Toml* surfaces = table.find("surfaces");
    return surfaces != nullptr && read_choice(*surfaces, {"top", "all"}, "choices") == 1;
}

field::Argument Reader::lower(const Toml& value, std::string_view owner) const {
    if (!value.formula) value.refuse(fmt::format("{} must be a number, or an expression in quotes", role_of(value)));
    return lowerer_.lower(*value.formula, fmt::format("{}.{}", owner, value.key.text));
}

field::Argument Reader::flat(const Toml& value, std::string_view owner) const {
    field::Argument result = lower(value, owner);
    if ((graph_[result.number()].axes & field::bit_of(field::kY)) != 0) {
        result.refuse(fmt::format("this {} is for a whole column, so it cannot depend on y", role_of(value)),
                      "use height, and noises of x and z; [[rules]] can use y");
    }
    return result;
}

field::NodeId Reader::flat_number(const Toml& value, std::string_view owner) const {
    return flat(value, owner).number();
}

field::NodeId Reader::flat_condition(const Toml& value, std::string_view owner) const {
    return flat(value, owner).condition();
}

double Reader::number(const Toml& value, Range allowed) const {
    const field::Argument given = lower(value);
    if (given.value.kind == field::Value::Kind::condition)
        given.refuse(fmt::format("{} must be a number", role_of(value)), "for none, leave it out");
    const double result = given.constant(graph_, role_of(value));
    if (result < allowed.low || result > allowed.high)
        given.refuse(
            fmt::format("{} must be from {} to {}, but is {}", role_of(value), allowed.low, allowed.high, result));
    return result;
}

std::int64_t Reader::whole(const Toml& value, Range allowed) const {
    const double result = number(value, allowed);
    if (std::floor(result) != result)
        value.refuse(fmt::format("{} must be a whole number, but is {}", role_of(value), result));
    return static_cast<std::int64_t>(result);
}

bool Reader::flag(const Toml& value) const {
    const field::Argument given = lower(value);
    static_cast<void>(given.condition());
    return given.constant(graph_, role_of(value)) != 0;
}

std::array<double, 2> Reader::pair(const Toml& value, Range allowed, std::string_view example) const {
    if (value.kind != Toml::Kind::array || value.children.size() != 2) {
        value.refuse(fmt::format("{} must be two numbers", role_of(value)),
                     fmt::format("write {} = {}", value.key.text, example));
    }
    return {number(value.children[0], allowed), number(value.children[1], allowed)};
}

}  // namespace drumlin::recipe
