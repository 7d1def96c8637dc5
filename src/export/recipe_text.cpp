#include <fmt/core.h>
#include <toml++/toml.h>

#include <drumlin/export.hpp>
#include <sstream>

#include "base/text.hpp"
#include "export/table_records.hpp"

namespace drumlin {
namespace {

std::string to_toml(const ParamValue& value) {
    const auto* text = std::get_if<std::string>(&value);
    if (text == nullptr) return to_text(value);
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(*text), toml::format_flags::allow_unicode_strings);
    return quoted.str();
}

/// toml++ counts lines and characters from 1.
std::size_t byte_offset(std::string_view text, toml::source_position position) {
    std::size_t offset = 0;
    for (std::size_t line = 1; line < position.line; ++line) offset = text.find('\n', offset) + 1;
    return offset + character_offset(text.substr(offset), position.column - 1);
}

/// Replaces the value at a dotted path, or its `value` key, in the text itself: toml++ would drop the comments.
bool splice(std::string& text, const std::string& path, const ParamValue& value) {
    const toml::table document = toml::parse(text);
    auto node = document.at_path(path);
    if (node.is_table()) node = node["value"];
    if (!node) return false;
    const std::size_t begin = byte_offset(text, node.node()->source().begin);
    text.replace(begin, byte_offset(text, node.node()->source().end) - begin, to_toml(value));
    return true;
}

}  // namespace

Result<std::string> recipe_text(const World& world) {
    using exporting::kByteOrderMark;
    const Recipe& recipe = world.recipe();
    const Source& source = recipe.sources().front();
    std::string text = source.text.substr(source.text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);

    const std::string& seed = world.seed().text();
    if (seed != recipe.seed().text() && !splice(text, "seed", seed)) {
        const std::size_t after_summary = text.starts_with('#') ? text.find('\n') + 1 : 0;
        text.insert(after_summary, fmt::format("seed = {}\n", to_toml(seed)));
    }
    for (std::size_t i = 0; i < world.params().size(); ++i) {
        const Param& param = world.params()[i];
        if (param.value == recipe.params()[i].value || splice(text, "params." + param.name, param.value)) continue;
        return fail(fmt::format("'{}' inherits the param '{}', so it has no line to change", source.name, param.name),
                    "add the param to its [params]");
    }
    return text;
}

}  // namespace drumlin
