#include <fmt/core.h>
#include <toml++/toml.h>

#include <drumlin/export.hpp>
#include <map>
#include <sstream>

#include "base/text.hpp"
#include "recipe/toml_file.hpp"

namespace drumlin {
namespace {

std::string to_toml(const ParamValue& value) {
    const auto* text = std::get_if<std::string>(&value);
    if (text == nullptr) return to_text(value);
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(*text), toml::format_flags::allow_unicode_strings);
    return quoted.str();
}

}  // namespace

Result<std::string> recipe_text(const World& world) {
    const Source& source = world.recipe().sources().front();
    const recipe::Toml root = recipe::read_toml(std::make_shared<const Source>(source));  // It was read once already.

    // The text itself is edited, from its end: writing the TOML out again would drop its comments.
    std::string text(without_byte_order_mark(source.text));
    std::map<std::size_t, std::pair<std::size_t, std::string>, std::greater<>> edits;
    const auto replace = [&](const recipe::Toml& entry, const ParamValue& value) {
        edits[entry.begin] = {entry.end - entry.begin, to_toml(value)};
    };
    if (const std::string& seed = world.seed().text(); seed != world.recipe().seed().text()) {
        if (const recipe::Toml* entry = root.find("seed")) {
            replace(*entry, seed);
        } else {
            const std::size_t after_summary = text.starts_with('#') ? text.find('\n') + 1 : 0;
            edits[after_summary] = {0, fmt::format("seed = {}\n", to_toml(seed))};
        }
    }
    const recipe::Toml* params = root.find("params");
    for (const Param& param : world.params()) {
        if (!param.is_set) continue;
        const recipe::Toml* entry = params == nullptr ? nullptr : params->find(param.name);
        if (entry != nullptr && entry->kind == recipe::Toml::Kind::table) entry = entry->find("value");
        if (entry == nullptr) {
            return fail(
                fmt::format("'{}' inherits the param '{}', so it has no line to change", source.name, param.name),
                "add the param to its [params]");
        }
        replace(*entry, param.value);
    }
    for (const auto& [begin, edit] : edits) text.replace(begin, edit.first, edit.second);
    return text;
}

}  // namespace drumlin
