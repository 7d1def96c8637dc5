#include "field/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace drumlin::field {
namespace {

using Kind = Expr::Kind;

constexpr std::array<std::string_view, 6> kKeywords{"and", "or", "not", "in", "true", "false"};

// From the loosest.
enum class Level : std::uint8_t { either, both, inversion, comparison, sum, product, sign };

struct Spelling {
    std::string_view text;
    Operator op;
    Level level;
};

constexpr std::array<Spelling, 12> kOperators{{
    {"or", Operator::logical_or, Level::either},
    {"and", Operator::logical_and, Level::both},
    {"<", Operator::less, Level::comparison},
    {"<=", Operator::less_equal, Level::comparison},
    {">", Operator::greater, Level::comparison},
    {">=", Operator::greater_equal, Level::comparison},
    {"==", Operator::equal, Level::comparison},
    {"!=", Operator::not_equal, Level::comparison},
    {"+", Operator::plus, Level::sum},
    {"-", Operator::minus, Level::sum},
    {"*", Operator::times, Level::product},
    {"/", Operator::over, Level::product},
}};

// What people bring from other languages.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kAdvice{{
    {"^", "write pow(a, b) for a power"},
    {"**", "write pow(a, b) for a power"},
    {"%", "write mod(a, b) for a remainder"},
    {"&&", "write 'and'"},
    {"||", "write 'or'"},
    {"!", "write 'not'"},
    {"?", "write if(condition, a, b)"},
    {"if", "write if(condition, a, b)"},
    {"=", "write == to compare"},
    {",", "a number's decimal mark is a point, as in 0.5"},
}};

bool starts_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool continues_name(char c) { return starts_name(c) || is_digit(c); }

class Parser {
  public:
    explicit Parser(const Script& script) : script_(script), text_(script.text) { advance(); }

    Expr whole() {
        Expr root = expression(Level::either);
        if (!token().empty()) unexpected("an operator");
        return root;
    }

    [[nodiscard]] std::size_t deepest() const { return deepest_; }

  private:
    [[nodiscard]] std::string_view token() const { return text_.substr(token_.begin, token_.end - token_.begin); }
    [[nodiscard]] char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }

    [[nodiscard]] std::size_t skip_blanks(std::size_t i) const {
        while ((i = text_.find_first_not_of(" \t\r\n", i)) < text_.size() && text_[i] == '#') i = text_.find('\n', i);
        return std::min(i, text_.size());
    }

    [[nodiscard]] std::size_t token_end(std::size_t i) const {
        const char first = at(i);
        if (i == text_.size()) return i;
        if (first == '\'' || first == '"') {
            const std::size_t close = text_.find(first, i + 1);
            if (close == std::string_view::npos)
                script_.refuse({token_.begin, token_.begin}, "this quote is never closed");
            return close + 1;
        }
        if (continues_name(first) || first == '.') {
            const bool number = !starts_name(first);
            const auto in_number = [&] {
                return at(i) == '.' || ((at(i) == '-' || at(i) == '+') && (at(i - 1) == 'e' || at(i - 1) == 'E'));
            };
            while (continues_name(at(i)) || (number && in_number())) ++i;
            return i;
        }
        for (const std::string_view pair : {"<=", ">=", "==", "!=", "**", "&&", "||"}) {
            if (text_.substr(i, 2) == pair) return i + 2;
        }
        return i + character_offset(text_.substr(i), 1);
    }

    void advance() {
        previous_end_ = token_.end;
        token_.begin = static_cast<std::uint32_t>(skip_blanks(token_.end));
        token_.end = static_cast<std::uint32_t>(token_end(token_.begin));
    }

    bool accept(std::string_view text) {
        if (token() != text) return false;
        advance();
        return true;
    }

    [[noreturn]] void unexpected(std::string_view wanted) const {
        if (token().empty()) {
            script_.refuse({previous_end_, previous_end_}, fmt::format("expected {}, but the expression ends", wanted));
        }
        const auto* advice = std::ranges::find(kAdvice, token(), &std::pair<std::string_view, std::string_view>::first);
        std::string help(advice == kAdvice.end() ? "" : advice->second);
        if (static_cast<unsigned char>(token()[0]) > 0x7F) {
            help = "outside quotes, use plain ASCII: word processors change quotes, minus signs and spaces";
        }
        script_.refuse(token_, fmt::format("expected {}, but found '{}'", wanted, token()), help);
    }

    // Parses something one level deeper.
    template <class Inner>
    Expr nested(Expr node, const Inner& inner) {
        node.nesting = static_cast<std::uint16_t>(++depth_);
        deepest_ = std::max(deepest_, depth_);
        if (depth_ > kMaxNesting) {
            script_.refuse(token_, fmt::format("the expression is nested more than {} deep", kMaxNesting),
                           "move a part of it into a field of its own");
        }
        advance();
        inner(node);
        --depth_;
        node.span.end = previous_end_;
        return node;
    }

    void close(std::string_view bracket, Span opening) {
        if (token().empty()) script_.refuse(opening, "this bracket is never closed", fmt::format("add '{}'", bracket));
        if (!accept(bracket)) unexpected(fmt::format("an operator or '{}'", bracket));
    }

    // Items between brackets, with commas between them and perhaps one after.
    Expr items(Expr node, std::string_view bracket) {
        const Span opening = token_;
        return nested(std::move(node), [&](Expr& list) {
            while (token() != bracket && !token().empty()) {
                list.children.push_back(list.kind == Kind::call ? argument() : expression(Level::either));
                if (!accept(",")) break;
            }
            close(bracket, opening);
        });
    }

    Expr argument() {
        const std::size_t next = skip_blanks(token_.end);
        if (!is_name(token()) || at(next) != '=' || at(next + 1) == '=') return expression(Level::either);
        Expr named{.kind = Kind::named, .span = token_, .text = std::string(token())};
        advance();
        advance();
        named.children.push_back(expression(Level::either));
        named.span.end = previous_end_;
        return named;
    }

    Expr prefixed(Kind kind, Level level) {
        return nested({.kind = kind, .span = token_}, [&](Expr& node) { node.children.push_back(expression(level)); });
    }

    [[nodiscard]] const Spelling* next_operator() const {
        const auto* found = std::ranges::find(kOperators, token(), &Spelling::text);
        return found == kOperators.end() ? nullptr : found;
    }

    // An operand, and every operator after it that binds at least as tightly as `level`.
    Expr expression(Level level) {
        Expr left =
            token() == "not" && level <= Level::inversion ? prefixed(Kind::logical_not, Level::inversion) : operand();
        while (true) {
            const Spelling* next = next_operator();
            const bool member = token() == "in";
            const Level found = member ? Level::comparison : (next == nullptr ? Level::sign : next->level);
            if (found == Level::sign || found < level) return left;

            Expr joined{.kind = member ? Kind::membership : Kind::chain, .span = left.span};
            joined.children.push_back(std::move(left));
            left = member ? membership(std::move(joined)) : chain(std::move(joined), found);
            next = next_operator();
            if (found == Level::comparison && (token() == "in" || (next != nullptr && next->level == found))) {
                script_.refuse(token_, "comparisons cannot be chained", "write a < b and b < c");
            }
        }
    }

    Expr chain(Expr node, Level level) {
        for (const Spelling* next = next_operator(); next != nullptr && next->level == level; next = next_operator()) {
            advance();
            node.children.push_back(expression(static_cast<Level>(static_cast<int>(level) + 1)));
            node.children.back().joined_by = next->op;
            if (level == Level::comparison) break;
        }
        node.span.end = previous_end_;
        return node;
    }

    Expr membership(Expr node) {
        advance();
        if (token() != "(" && token() != "[") unexpected("a list such as ('a', 'b')");
        return items(std::move(node), token() == "(" ? ")" : "]");
    }

    Expr operand() {
        const std::string_view word = token();
        const Span span = token_;
        if (word == "-") return prefixed(Kind::negation, Level::sign);
        if (word == "[") return items({.kind = Kind::list, .span = span}, "]");
        if (word == "(" || word == "+") {
            Expr group = nested({}, [&](Expr& node) {
                node.children.push_back(expression(word == "+" ? Level::sign : Level::either));
                if (word == "(") close(")", span);
            });
            Expr inner = std::move(group.children[0]);
            if (inner.kind == Kind::chain) inner.span = {span.begin, previous_end_};
            return inner;
        }
        Expr node = literal(word);
        advance();
        if (node.kind != Kind::name || token() != "(") return node;
        node.kind = Kind::call;
        return items(std::move(node), ")");
    }

    [[nodiscard]] Expr literal(std::string_view word) const {
        const char first = at(token_.begin);
        if (first == '\'' || first == '"') {
            return {.kind = Kind::text, .span = token_, .text = std::string(word.substr(1, word.size() - 2))};
        }
        if (is_name(word) || word == "true" || word == "false") {
            return {.kind = Kind::name, .span = token_, .text = std::string(word)};
        }
        if (!is_digit(first) && first != '.') unexpected("a value");
        std::string digits(word);
        std::erase(digits, '_');
        const auto number = parse_number(digits);
        if (!number) {
            script_.refuse(token_, fmt::format("'{}' is not a usable number", word),
                           "numbers look like 12, 0.5 or 1e6, and a product needs its *");
        }
        return {.span = token_, .number = *number};
    }

    const Script& script_;
    std::string_view text_;
    Span token_;
    std::uint32_t previous_end_ = 0;
    std::size_t depth_ = 0;
    std::size_t deepest_ = 0;
};

}  // namespace

Expression parse(Script script) {
    Parser parser(script);
    Expr root = parser.whole();
    const std::size_t nesting = parser.deepest();
    return {std::move(script), std::move(root), nesting};
}

bool is_name(std::string_view text) {
    return !text.empty() && starts_name(text[0]) && std::ranges::all_of(text, continues_name) &&
           std::ranges::find(kKeywords, text) == kKeywords.end();
}

}  // namespace drumlin::field
