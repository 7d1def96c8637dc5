#include "recipe/params.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/failure.hpp"
#include "base/text.hpp"

namespace drumlin {

std::string to_text(const ParamValue& value) {
    return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

namespace recipe {
namespace {

ParamValue default_of(const Definition& definition, field::Lowerer& lowerer, field::Graph& graph) {
    if (!definition.choices.empty()) return definition.value.script.text;
    const field::Argument value = lowerer.lower(definition.value, definition.name.text);
    const double number = value.constant(graph, "a param");
    return value.value.kind == field::Value::Kind::condition ? ParamValue(number != 0) : ParamValue(number);
}

ParamValue read_as(const Param& param, const ParamValue& setting) {
    const std::string text = to_text(setting);
    if (std::holds_alternative<std::string>(param.value)) return text;
    if (std::holds_alternative<bool>(param.value)) {
        if (text == "true" || text == "1") return true;
        if (text == "false" || text == "0") return false;
        refuse(fmt::format("the param '{}' must be true or false, not '{}'", param.name, text));
    }
    const std::optional<double> number = parse_number(text);
    if (!number)
        refuse(fmt::format("the param '{}' must be a number, not '{}'", param.name, text),
               "numbers look like 12, 0.5 or 1e6");
    return *number + 0.0;
}

// What is wrong with the value, as the end of a sentence; empty if nothing is.
std::string fault_of(const Param& param) {
    if (const auto* choice = std::get_if<std::string>(&param.value)) {
        return std::ranges::find(param.choices, *choice) == param.choices.end() ? "is not one of its choices" : "";
    }
    const auto* number = std::get_if<double>(&param.value);
    if (number == nullptr) return "";
    const bool below = param.min && *number < *param.min;
    const bool above = param.max && *number > *param.max;
    if ((below || above) && param.min && param.max)
        return fmt::format("is outside its range, {} to {}", *param.min, *param.max);
    if (below) return fmt::format("is below its minimum, {}", *param.min);
    if (above) return fmt::format("is above its maximum, {}", *param.max);
    return param.step == 1.0 && std::floor(*number) != *number ? "is not a whole number" : "";
}

}  // namespace

Param settle_param(const Definition& definition, const ParamValue* setting, field::Lowerer& lowerer,
                   field::Graph& graph) {
    Param param{.name = definition.name.text,
                .value = default_of(definition, lowerer, graph),
                .doc = definition.doc,
                .choices = definition.choices,
                .is_set = setting != nullptr};
    if (setting != nullptr) param.value = read_as(param, *setting);
    return param;
}

field::Value value_of(const Param& param, field::Graph& graph) {
    if (const auto* number = std::get_if<double>(&param.value)) return field::Value::number(graph.constant(*number));
    if (const auto* flag = std::get_if<bool>(&param.value)) return field::Value::condition(graph.truth(*flag));
    field::Value choice = field::Value::of_text(std::get<std::string>(param.value));
    choice.choices = std::make_shared<const std::vector<std::string>>(param.choices);
    return choice;
}

void limit_param(const Definition& definition, Param& param, field::Lowerer& lowerer, field::Graph& graph) {
    const auto limit = [&](const std::optional<Expression>& expression,
                           std::string_view role) -> std::optional<double> {
        if (!expression) return std::nullopt;
        const field::Argument value = lowerer.lower(*expression, param.name);
        if (!std::holds_alternative<double>(param.value)) value.refuse(fmt::format("only a number can have {}", role));
        return value.constant(graph, role);
    };
    param.min = limit(definition.min, "a 'min'");
    param.max = limit(definition.max, "a 'max'");
    param.step = limit(definition.step, "a 'step'");
    const Script& name = definition.name;
    if (param.step && *param.step <= 0)
        name.refuse(name.all(), fmt::format("the 'step' of '{}' must be more than 0", param.name));
    if (param.min && param.max && *param.min > *param.max)
        name.refuse(name.all(), fmt::format("the 'min' of '{}' is above its 'max'", param.name));

    const std::string fault = fault_of(param);
    if (fault.empty()) return;
    const std::string message = fmt::format("the param '{}' is {}, which {}", param.name, to_text(param.value), fault);
    const std::string help = param.choices.empty() ? "" : suggest(to_text(param.value), param.choices, "choices");
    if (param.is_set) refuse(message, help);
    definition.value.script.refuse(definition.value.script.all(), message, help);
}

}  // namespace recipe
}  // namespace drumlin
