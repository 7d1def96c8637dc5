#include "recipe/toml_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "field/parser.hpp"

namespace drumlin::recipe {
namespace {

using field::Script;

constexpr std::size_t npos = std::string_view::npos;

// The end of the string or comment that starts at `i`, or of the character there.
std::size_t skip_token(std::string_view text, std::size_t i) {
    const char quote = text[i];
    if (quote == '#') return std::min(text.find('\n', i), text.size());
    if (quote != '"' && quote != '\'') return i + 1;
    const std::string triple(3, quote);
    const std::string_view fence = std::string_view(triple).substr(0, text.substr(i, 3) == triple ? 3 : 1);
    for (i += fence.size(); i < text.size(); i += text[i] == '\\' && quote == '"' ? 2 : 1) {
        if (text[i] == '\n' && fence.size() == 1) return i;
        if (text.substr(i, fence.size()) != fence) continue;
        return fence.size() == 1 ? i + 1 : std::min(text.find_first_not_of(quote, i), text.size());
    }
    return text.size();
}

class TomlReader {
  public:
    explicit TomlReader(const std::shared_ptr<const Source>& source)
        : source_(source), text_(without_byte_order_mark(source->text)) {
        for (std::size_t i = 0; i < text_.size(); i += character_offset(text_.substr(i), 1)) {
            character_bytes_.push_back(static_cast<std::uint32_t>(i));
            if (text_[i] == '\n') line_characters_.push_back(character_bytes_.size());
        }
        character_bytes_.push_back(static_cast<std::uint32_t>(text_.size()));
    }

    Toml read() {
        check_depth();
        try {
            const toml::table root = toml::parse(without_long_seed());
            return convert(root);
        } catch (const toml::parse_error& error) {
            const std::size_t offset = byte_at(error.source().begin);
            const std::string_view why = error.description();
            refuse_at(offset,
                      fmt::format("this is not valid TOML: {}", why.substr(why.starts_with("Error while ") ? 6 : 0)),
                      advice(why, offset));
        }
    }

  private:
    [[nodiscard]] std::size_t byte_at(toml::source_position position) const {
        const std::size_t line = std::clamp<std::size_t>(position.line, 1, line_characters_.size());
        const std::size_t character = line_characters_[line - 1] + std::max(position.column, 1U) - 1;
        return character_bytes_[std::min(character, character_bytes_.size() - 1)];
    }

    [[nodiscard]] Script::Mark mark_at(std::size_t byte, std::size_t offset) const {
        const std::size_t character = std::ranges::lower_bound(character_bytes_, byte) - character_bytes_.begin();
        const std::size_t line = std::ranges::upper_bound(line_characters_, character) - line_characters_.begin();
        return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(line),
                static_cast<std::uint32_t>(character - line_characters_[line - 1] + 1)};
    }

    [[noreturn]] void refuse_at(std::size_t byte, std::string message, std::string help) const {
        Script{"", source_, {mark_at(byte, 0)}}.refuse({}, std::move(message), std::move(help));
    }

    [[nodiscard]] std::string advice(std::string_view why, std::size_t offset) const {
        if (why.find("utf-8") != npos) return "save the file as UTF-8";
        const std::size_t line_start = offset == 0 ? 0 : text_.rfind('\n', offset - 1) + 1;
        const std::string_view line = text_.substr(line_start, text_.find('\n', offset) - line_start);
        if (line.find("\xE2\x80") != npos || line.find("\xC2\xA0") != npos) {
            return "use plain quotes, minus signs and spaces: word processors change them";
        }
        if (line.find('\\') != npos) return "within double quotes, write a backslash as \\\\; in a path, write /";
        if (line.find('(') < line.find('=') && line.find_first_of("\"'") > line.find('(')) {
            return R"-(a function's name and arguments need quotes: "ridge(p)" = "...")-";
        }
        const bool unquoted = line.find('=') != npos && line.find_first_of("\"'") == npos;
        return unquoted ? R"(expressions and text need quotes, as in height = "2 * x"; a number looks like 0.5)" : "";
    }

    // toml++ recurses over brackets and the parts of dotted keys, so refuse a deep one before it is read.
    void check_depth() const {
        std::vector<std::size_t> depth_at_bracket;
        std::size_t depth = 0;
        for (std::size_t i = 0; i < text_.size(); i = skip_token(text_, i)) {
            const char c = text_[i];
            if (c == '[' || c == '{') depth_at_bracket.push_back(++depth);
            if ((c == ']' || c == '}') && !depth_at_bracket.empty()) depth_at_bracket.pop_back();
            if (c == ',' || c == '\n' || c == ']' || c == '}')
                depth = depth_at_bracket.empty() ? 0 : depth_at_bracket.back();
            if (c == '.') ++depth;
            if (depth > field::kMaxNesting) {
                refuse_at(i, fmt::format("the recipe is nested more than {} deep", field::kMaxNesting), "");
            }
        }
    }

    // A seed can be any 64-bit number, which TOML's integers cannot. Hide its digits; `convert` reads them itself.
    std::string without_long_seed() {
        std::string text(text_);
        for (std::size_t i = 0; i < text_.size() && text_[i] != '['; i = skip_token(text_, i)) {
            if (text_.substr(i, 4) != "seed" || (i > 0 && std::string_view(" \t\n").find(text_[i - 1]) == npos))
                continue;
            const std::size_t begin = std::min(text_.find_first_not_of(" \t=", i + 4), text_.size());
            const std::size_t end = std::min(text_.find_first_of(" \t\r\n#", begin), text_.size());
            const std::string_view digits = text_.substr(begin, end - begin);
            if (text_.substr(i, begin - i).find('=') == npos) continue;
            if (!digits.empty() && is_digit(digits.back()) && digits.find_first_not_of("+-0123456789") == npos) {
                text.replace(begin, digits.size(), fmt::format("{:<{}}", 0, digits.size()));
                hidden_seed_ = {begin, digits};
            }
            break;
        }
        return text;
    }

    // Follows the decoded `content` through the string or key that is written at `byte`.
    [[nodiscard]] Script trace(std::string_view content, std::size_t byte) const {
        const char quote = text_[byte];
        const bool quoted = quote == '"' || quote == '\'';
        const bool multiline = quoted && text_.substr(byte, 3) == std::string(3, quote);
        byte += multiline ? 3 : (quoted ? 1 : 0);
        const auto skip = [&](std::string_view what) {
            byte += text_.substr(byte).starts_with(what) ? what.size() : 0;
        };
        if (multiline) skip("\r"), skip("\n");

        Script script{std::string(content), source_};
        for (std::size_t offset = 0;; offset += character_offset(content.substr(offset), 1)) {
            const auto escaped = [&] {
                return quote == '"' && byte + 1 < text_.size() && text_[byte] == '\\' ? text_[byte + 1] : '\0';
            };
            while (std::string_view(" \t\r\n").find(escaped()) != npos)
                byte = std::min(text_.find_first_not_of(" \t\r\n", byte + 1), text_.size());
            const Script::Mark mark = mark_at(byte, offset);
            const bool follows = !script.marks.empty() && script.marks.back().line == mark.line &&
                                 script.marks.back().column + (mark.offset - script.marks.back().offset) == mark.column;
            if (!follows) script.marks.push_back(mark);
            if (offset == content.size() || byte >= text_.size()) return script;
            if (content[offset] != '\r') skip("\r");
            const char escape = escaped();
            byte += escape == '\0' ? character_offset(text_.substr(byte), 1)
                                   : (escape == 'u' ? 6 : (escape == 'U' ? 10 : 2));
            byte = std::min(byte, text_.size());
        }
    }

    [[nodiscard]] std::size_t end_of(const toml::node& node) const {
        const std::size_t begin = byte_at(node.source().begin);
        return begin == hidden_seed_.first ? begin + hidden_seed_.second.size() : byte_at(node.source().end);
    }

    [[nodiscard]] Toml convert_number(const toml::node& node, std::size_t begin) const {
        Toml number{.kind = Toml::Kind::number};
        std::string text;
        if (begin == hidden_seed_.first) {
            text = hidden_seed_.second;
        } else if (const auto* whole = node.as_integer()) {
            text = std::to_string(whole->get());
        } else if (const double value = node.as_floating_point()->get(); std::isfinite(value)) {
            text = fmt::format("{:#}", value);
        } else {
            refuse_at(begin, "a recipe's numbers must be finite", "");
        }
        const std::size_t end = end_of(node);
        number.value = {text, source_, {mark_at(begin, 0), mark_at(end, text.size())}};
        return number;
    }

    [[nodiscard]] Toml convert(const toml::node& node) const {
        const std::size_t begin = byte_at(node.source().begin);
        if (node.is_number()) return convert_number(node, begin);
        if (const auto* text = node.as_string()) return {.kind = Toml::Kind::text, .value = trace(text->get(), begin)};
        Toml converted{.value = {"", source_, {mark_at(begin, 0)}}};
        if (const auto* flag = node.as_boolean()) {
            converted.kind = Toml::Kind::boolean;
            converted.value.text = flag->get() ? "true" : "false";
        } else if (const auto* array = node.as_array()) {
            converted.kind = Toml::Kind::array;
            for (const toml::node& item : *array) converted.children.push_back(convert(item));
        } else if (const auto* table = node.as_table()) {
            converted.kind = Toml::Kind::table;
            for (const auto& [key, item] : *table) {
                converted.children.push_back(convert(item));
                converted.children.back().key = trace(key.str(), byte_at(key.source().begin));
                converted.children.back().begin = byte_at(item.source().begin);
                converted.children.back().end = end_of(item);
            }
            std::ranges::sort(converted.children, {}, [](const Toml& child) {
                return std::pair{child.key.marks[0].line, child.key.marks[0].column};
            });
        }
        return converted;
    }

    std::shared_ptr<const Source> source_;
    std::string_view text_;
    std::vector<std::uint32_t> character_bytes_;      // Where each character starts; toml++ counts in characters.
    std::vector<std::size_t> line_characters_ = {0};  // Each line's first character.
    std::pair<std::size_t, std::string_view> hidden_seed_{npos, ""};
};

}  // namespace

const Toml* Toml::find(std::string_view name) const {
    const auto found = std::ranges::find_if(children, [&](const Toml& child) { return child.key.text == name; });
    return found == children.end() ? nullptr : &*found;
}

void Toml::expect(Kind expected, std::string_view wanted) const {
    if (kind != expected)
        refuse(key.text.empty() ? fmt::format("this must be {}", wanted)
                                : fmt::format("'{}' must be {}", key.text, wanted));
}

void Toml::expect_keys(const std::vector<std::string>& known, std::string_view where) const {
    if (kind != Kind::table) {
        refuse(fmt::format("{} must be a table", where),
               fmt::format("write {{ {} = ... }}; its keys are {}", known.front(), quoted_list(known)));
    }
    for (const Toml& child : children) {
        if (std::ranges::find(known, child.key.text) != known.end()) continue;
        child.refuse_key(fmt::format("{} has no key named '{}'", where, child.key.text),
                         suggest(child.key.text, known, "keys"));
    }
}

void Toml::refuse(std::string message, std::string help) const {
    value.refuse(value.all(), std::move(message), std::move(help));
}

void Toml::refuse_key(std::string message, std::string help) const {
    key.refuse(key.all(), std::move(message), std::move(help));
}

Toml read_toml(const std::shared_ptr<const Source>& source) {
    if (source->text.size() > kMaxRecipeBytes)
        refuse(fmt::format("'{}' is larger than 1 MB, the limit for a recipe", source->name));
    if (source->text.find('\0') != npos) {
        refuse(fmt::format("'{}' is not UTF-8 text", source->name),
               "if it was saved as UTF-16 (\"Unicode\" in Notepad), save it as UTF-8");
    }
    return TomlReader(source).read();
}

}  // namespace drumlin::recipe
