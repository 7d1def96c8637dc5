#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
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

/// Edits the text itself: writing the TOML out again would drop its comments.
class Editor {
  public:
    explicit Editor(std::string_view text) : text_(text), newline_(text.find("\r\n") != text.npos ? "\r\n" : "\n") {}

    void replace(const recipe::Toml& entry, const ParamValue& value) {
        edits_[entry.begin] = {entry.end - entry.begin, to_toml(value)};
    }

    void add_seed(const ParamValue& seed) { add_line(text_.starts_with('#') ? after_line(0) : 0, "seed", seed); }

    /// False if `table` is written in a way that leaves no place for it.
    bool add(const recipe::Toml& table, std::string_view key, const ParamValue& value) {
        if (text_[table.begin] == '[') {
            add_line(after_line(table.begin), key, value);
        } else if (text_[table.begin] == '{') {
            std::string& added = edits_[table.begin + 1].text;
            const bool is_last = table.children.empty() && added.empty();
            added.insert(0, fmt::format(" {} = {}{}", key, to_toml(value), is_last ? ' ' : ','));
        }
        return text_[table.begin] == '[' || text_[table.begin] == '{';
    }

    void add_under_new_params(std::string_view key, const ParamValue& value) {
        if (ending_.empty()) ending_ = fmt::format("{0}[params]{0}", newline_);
        ending_ += fmt::format("{} = {}{}", key, to_toml(value), newline_);
    }

    [[nodiscard]] std::string finish() const {
        std::string text(text_);
        for (const auto& [begin, edit] : edits_) text.replace(begin, edit.length, edit.text);
        return text + ending_;
    }

  private:
    struct Edit {
        std::size_t length = 0;
        std::string text;
    };

    [[nodiscard]] std::size_t after_line(std::size_t at) const {
        return std::min(text_.find('\n', at), text_.size() - 1) + 1;
    }

    void add_line(std::size_t at, std::string_view key, const ParamValue& value) {
        std::string& added = edits_[at].text;
        if (added.empty() && at > 0 && text_[at - 1] != '\n') added = newline_;
        added += fmt::format("{} = {}{}", key, to_toml(value), newline_);
    }

    std::string_view text_;
    std::string_view newline_;
    std::map<std::size_t, Edit, std::greater<>> edits_;  ///< From the end, so that none moves the next.
    std::string ending_;
};

/// A param that comes from an extended recipe may have no entry here, or one without a value.
bool write_param(Editor& editor, const recipe::Toml* params, const Param& param) {
    const recipe::Toml* entry = params == nullptr ? nullptr : params->find(param.name);
    if (entry != nullptr) {
        const recipe::Toml* value = entry->kind == recipe::Toml::Kind::table ? entry->find("value") : entry;
        if (value == nullptr) return editor.add(*entry, "value", param.value);
        editor.replace(*value, param.value);
        return true;
    }
    // A header such as [params.relief] makes the table without being its own.
    const auto shares_header = [&](const recipe::Toml& child) { return child.begin == params->begin; };
    if (params != nullptr && std::ranges::none_of(params->children, shares_header))
        return editor.add(*params, param.name, param.value);
    editor.add_under_new_params(param.name, param.value);
    return true;
}

}  // namespace

Result<std::string> recipe_text(const World& world) {
    const Source& source = world.recipe().sources().front();
    const recipe::Toml root = recipe::read_toml(std::make_shared<const Source>(source));  // It was read once already.
    Editor editor(without_byte_order_mark(source.text));
    if (const std::string& seed = world.seed().text(); seed != world.recipe().seed().text()) {
        const recipe::Toml* entry = root.find("seed");
        entry != nullptr ? editor.replace(*entry, seed) : editor.add_seed(seed);
    }
    for (const Param& param : world.params()) {
        if (!param.is_set || write_param(editor, root.find("params"), param)) continue;
        return fail(fmt::format("'{}' inherits the param '{}', so it has no line to change", source.name, param.name),
                    "give the param a value in its [params]");
    }
    return editor.finish();
}

}  // namespace drumlin
