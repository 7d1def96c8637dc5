#include "recipe/resolve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <unordered_map>

#include "base/failure.hpp"
#include "base/float_mode.hpp"
#include "base/position.hpp"
#include "base/text.hpp"
#include "recipe/functions.hpp"
#include "recipe/order.hpp"
#include "recipe/params.hpp"

namespace drumlin::recipe {
namespace {

using field::Argument;
using field::Value;

const Definition* find_definition(const Document& document, std::string_view name) {
    const auto found =
        std::ranges::find_if(document.definitions, [&](const Definition& other) { return other.name.text == name; });
    return found == document.definitions.end() ? nullptr : &*found;
}

// The built-in values, written in the language itself. A recipe's own names shadow them.
std::vector<Definition> implied_by(const Document& document) {
    std::vector<Definition> implied;
    const auto imply = [&](const std::string& name, const std::string& text) {
        if (find_definition(document, name) == nullptr)
            implied.push_back({.name = {name}, .value = field::parse({text})});
    };
    imply("pi", fmt::format("{}", std::numbers::pi));
    if (const Definition* height = find_definition(document, "height"); height != nullptr && !height->is_param) {
        imply("solid", "y < height");
        imply("slope", "slope(height)");
    }
    return implied;
}

class Resolver {
  public:
    Resolver(const Document& document, const WorldOptions& options, Simd simd)
        : document_(document),
          graph_(std::make_shared<field::Graph>(simd, options.optimise)),
          result_{.graph = graph_,
                  .seed = options.seed.value_or(document.seed),
                  .params = {},
                  .fields = {},
                  .sea_level = {},
                  .bounds = {},
                  .streams = {}},
          lowerer_(*graph_, function_table(), result_.seed),
          implied_(implied_by(document)) {
        for (const Setting& setting : options.settings) add_setting(setting);
        for (const FunctionDefinition& function : document.functions) {
            field::Signature signature{function.name, {}};
            for (const std::string& parameter : function.parameters) signature.parameters.push_back({parameter});
            functions_.push_back({std::move(signature), &function.body});
        }
        for (const field::UserFunction& function : functions_) lowerer_.define(function);
    }

    Resolved run() && {
        for (const Definition* definition : in_order_of_use(document_, implied_, lowerer_)) {
            definition->is_param ? define_param(*definition) : define_field(*definition);
        }
        for (const Definition& definition : document_.definitions) {
            const std::string& name = definition.name.text;
            if (definition.is_param) {
                result_.params.push_back(std::move(params_.at(name)));
                limit_param(definition, result_.params.back(), lowerer_, *graph_);
            } else {
                list_field(name);
            }
        }
        if (const auto solid = std::ranges::find(implied_, "solid", [](const Definition& d) { return d.name.text; });
            solid != implied_.end()) {
            define_field(*solid);
            list_field(solid->name.text);
        }
        resolve_world();
        result_.streams = lowerer_.streams();
        return std::move(result_);
    }

  private:
    void add_setting(const Setting& setting) {
        const Definition* definition = find_definition(document_, setting.name);
        if (definition == nullptr || !definition->is_param) {
            std::vector<std::string> names;
            for (const Definition& other : document_.definitions) {
                if (other.is_param) names.push_back(other.name.text);
            }
            refuse(fmt::format("'{}' has no param named '{}'", document_.sources[0].name, setting.name),
                   suggest(setting.name, names, "params"));
        }
        settings_[setting.name] = &setting.value;
    }

    void define_param(const Definition& definition) {
        const std::string& name = definition.name.text;
        const auto setting = settings_.find(name);
        Param param =
            settle_param(definition, setting == settings_.end() ? nullptr : setting->second, lowerer_, *graph_);
        lowerer_.define(name, value_of(param, *graph_));
        params_.emplace(name, std::move(param));
    }

    void define_field(const Definition& definition) {
        const std::string& name = definition.name.text;
        const Argument value = lowerer_.lower(definition.value, name);
        // A field may name a list of points or a text, for other fields to use; it cannot be sampled.
        const bool sampled = value.value.kind == Value::Kind::number || value.value.kind == Value::Kind::condition;
        if (sampled || name == "height") nodes_[name] = value.number();
        if (name == "solid") static_cast<void>(value.condition());
        if (name == "height" && ((*graph_)[nodes_[name]].axes & field::bit_of(field::kY)) != 0) {
            value.refuse("'height' cannot depend on y", "put caves and overhangs in 'solid'; a 2D noise takes x and z");
        }
        lowerer_.define(name, value.value);
    }

    void list_field(const std::string& name) {
        if (const auto found = nodes_.find(name); found != nodes_.end())
            result_.fields.push_back({name, found->second});
    }

    void resolve_world() {
        if (document_.sea_level) {
            const Argument level = lowerer_.lower(*document_.sea_level, "sea_level");
            if (level.value.kind == Value::Kind::condition)
                level.refuse("'sea_level' must be a number", "for no sea, leave it out");
            result_.sea_level = level.constant(*graph_, "'sea_level'");
        }
        if (document_.bounds.empty()) return;
        std::array<double, 4> numbers{};
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const Argument value = lowerer_.lower(document_.bounds[i], "bounds");
            numbers[i] = value.constant(*graph_, "'bounds'");
            const bool size = i >= 2;
            if (size && numbers[i] <= 0)
                value.refuse(fmt::format("a size must be more than 0, but this is {}", numbers[i]));
            if (const double edge = numbers[i] + (size ? numbers[i - 2] : 0); !in_world(edge)) {
                const Error error = out_of_world(i % 2 == 0 ? 'x' : 'z', edge).value();
                value.refuse(error.message, error.help);
            }
        }
        result_.bounds = {numbers[0], numbers[1], numbers[2], numbers[3]};
    }

    const Document& document_;
    std::shared_ptr<field::Graph> graph_;
    Resolved result_;
    field::Lowerer lowerer_;
    std::vector<Definition> implied_;
    std::vector<field::UserFunction> functions_;
    std::unordered_map<std::string_view, const ParamValue*> settings_;
    std::unordered_map<std::string_view, Param> params_;
    std::unordered_map<std::string_view, field::NodeId> nodes_;
};

}  // namespace

Result<Resolved> resolve(const Document& document, const WorldOptions& options, Simd simd) {
    const StandardFloatMode mode;
    return catching_failure([&] { return Resolver(document, options, simd).run(); });
}

}  // namespace drumlin::recipe
