#include <fmt/format.h>

#include <algorithm>
#include <drumlin/world.hpp>

#include "base/choose_simd.hpp"
#include "base/float_mode.hpp"
#include "base/text.hpp"
#include "world/errors.hpp"
#include "world/field_state.hpp"
#include "world/world_state.hpp"

namespace drumlin {

Result<World> World::create(const Recipe& recipe, const WorldOptions& options) {
    return catching_failure([&] {
        const Simd simd = or_throw(choose_simd(options.simd));
        return World(
            std::make_shared<const State>(recipe, or_throw(recipe::resolve(recipe.document(), options, simd))));
    });
}

const Recipe& World::recipe() const { return state_->recipe; }
const Seed& World::seed() const { return state_->resolved.seed; }
Simd World::simd() const { return state_->resolved.graph->simd(); }
std::span<const Param> World::params() const { return state_->resolved.params; }
std::optional<double> World::sea_level() const { return state_->resolved.world.sea_level; }
std::optional<Area> World::bounds() const { return state_->resolved.world.bounds; }

const View& World::view() const { return state_->resolved.world.view; }
std::span<const Swatch> World::biomes() const { return state_->resolved.cover.biomes; }
std::span<const Swatch> World::materials() const { return state_->resolved.cover.materials; }
std::span<const Swatch> World::tiles() const { return state_->resolved.cover.tiles; }
bool World::has_colors() const { return state_->resolved.cover.has_colors; }
std::vector<std::string> World::field_names() const { return names_of(state_->resolved.fields); }

std::vector<Stream> World::streams() const {
    std::vector<Stream> streams;
    for (const field::StreamUse& use : state_->resolved.streams) {
        streams.push_back({std::string(use.function), use.salt, use.script->locate(use.span)});
    }
    return streams;
}

Result<Field> World::field(std::string_view name, Detail detail) const {
    const recipe::Resolved& resolved = state_->resolved;
    const recipe::NamedField* found = nullptr;
    for (const std::vector<recipe::NamedField>* fields : {&resolved.built_in_fields, &resolved.fields}) {
        if (const auto place = std::ranges::find(*fields, name, &recipe::NamedField::name); place != fields->end())
            found = &*place;
    }
    if (found == nullptr) {
        return fail(fmt::format("'{}' has no field named '{}'", recipe().sources()[0].name, name),
                    name == "slope" ? "it is computed only if the recipe uses it: add steepness = 'slope' to [fields]"
                                    : suggest(name, field_names(), "fields"));
    }
    const StandardFloatMode mode;
    return catching_failure([&] {
        world::check_detail(detail);
        const bool depends_on_y = ((*resolved.graph)[found->node].axes & field::bit_of(field::kY)) != 0;
        return Field(std::make_shared<const Field::State>(
            Field::State{found->name, depends_on_y, resolved.graph, {*resolved.graph, {found->node}, detail.metres}}));
    });
}

}  // namespace drumlin
