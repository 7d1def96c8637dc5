#include "engine.hpp"

#include <pybind11/stl.h>

#include <bit>
#include <drumlin/files.hpp>
#include <drumlin/save.hpp>

#include "base/path.hpp"

namespace drumlin::python {
namespace {

class CarriedFiles final : public Assets {
  public:
    explicit CarriedFiles(std::span<const Source> files) : files_(files) {}

    [[nodiscard]] Result<std::string> read(const std::string& path, std::size_t /*max_bytes*/) const override {
        std::optional<Source> file = carried(path, false);
        if (!file) return fail("the pickled world holds no file named '" + path + "'");
        return std::move(file->text);
    }
    [[nodiscard]] std::optional<Source> built_in(std::string_view name) const override { return carried(name, true); }
    [[nodiscard]] const Decoders* decoders() const override { return &standard_decoders(); }

  private:
    [[nodiscard]] std::optional<Source> carried(std::string_view name, bool is_built_in) const {
        for (const Source& file : files_) {
            if (file.name == name && file.built_in == is_built_in) return file;
        }
        return {};
    }

    std::span<const Source> files_;
};

Result<Recipe> recipe_from(std::span<const Source> inputs) {
    if (inputs.empty()) return fail("the pickled world holds no recipe");
    const CarriedFiles files(inputs);
    return Recipe::parse(inputs.front(), &files);
}

Result<World> world_from(const Result<Recipe>& recipe, const SeedText& seed, const SettingTexts& set) {
    if (!recipe) return tl::unexpected(recipe.error());
    WorldOptions options;
    if (seed) {
        const Result<Seed> parsed = Seed::parse(*seed);
        if (!parsed) return tl::unexpected(parsed.error());
        options.seed = *parsed;
    }
    for (const auto& [name, value] : set) options.settings.push_back({name, value});
    return World::create(*recipe, options);
}

SettingTexts settings_of(const World& world) {
    SettingTexts set;
    for (const Param& param : world.params()) {
        if (param.is_set) set.emplace_back(param.name, to_text(param.value));
    }
    return set;
}

py::tuple tuple_of(Color color) { return py::make_tuple(color.red, color.green, color.blue); }

py::tuple tuple_of(const Swatch& swatch) { return py::make_tuple(swatch.name, tuple_of(swatch.color)); }

py::tuple tuple_of(const Param& param) {
    return py::make_tuple(param.name, param.value, param.doc, param.min, param.max, param.step, param.choices);
}

py::tuple tuple_of(const BlockType& block) {
    return py::make_tuple(block.name, tuple_of(block.color), block.solid, block.see_through, block.liquid);
}

py::tuple tuple_of(const ScatterRule& rule) {
    return py::make_tuple(rule.name, tuple_of(rule.color), rule.spacing, rule.radius, rule.height);
}

template <class Item>
py::list tuples_of(std::span<const Item> items) {
    py::list tuples;
    for (const Item& item : items) tuples.append(tuple_of(item));
    return tuples;
}

}  // namespace

Engine Engine::open(const std::string& file_or_name, const SeedText& seed, const SettingTexts& set) {
    return Engine(without_gil(kRecipeError, [&]() -> Result<World> {
        if (is_meant_as_save(as_path(file_or_name))) {
            return fail("'" + file_or_name + "' is a save, not a recipe",
                        "'drumlin export' writes its blocks, and 'drumlin new NAME --from SAVE' its recipe");
        }
        return world_from(open_recipe(file_or_name), seed, set);
    }));
}

Engine Engine::parse(const std::string& name, const std::string& text, const SeedText& seed, const SettingTexts& set) {
    const FileAssets files;
    return Engine(without_gil(kRecipeError, [&] {
        return world_from(Recipe::parse({name, text}, &files), seed, set);
    }));
}

Engine Engine::restore(const py::sequence& inputs, const SeedText& seed, const SettingTexts& set) {
    std::vector<Source> files;
    for (const py::tuple input : inputs)
        files.push_back({input[0].cast<std::string>(), input[1].cast<std::string>(), input[2].cast<bool>()});
    return Engine(without_gil(kRecipeError, [&] { return world_from(recipe_from(files), seed, set); }));
}

Engine Engine::derive(const SeedText& seed, const SettingTexts& set) {
    const World from = world();
    return Engine(without_gil(kRecipeError, [&] { return world_from(from.recipe(), seed, set); }));
}

World Engine::world() {
    if (made_after_forks_ != torn_forks()) {
        // What the torn call was using is never freed, since the copies on its lost thread still own it.
        const World old = world_;
        *this = Engine(without_gil(kRecipeError, [&] {
            return world_from(recipe_from(old.recipe().inputs()), old.seed().text(), settings_of(old));
        }));
    }
    return world_;
}

Field Engine::field(const std::string& name, double detail) {
    constexpr std::size_t kMostKept = 256;
    const World from = world();
    std::pair key{name, std::bit_cast<std::uint64_t>(detail)};
    if (const auto kept = fields_.find(key); kept != fields_.end()) return kept->second;
    Field compiled = without_gil(kRequestError, [&] { return from.field(name, {detail}); });
    if (fields_.size() >= kMostKept) fields_.clear();
    fields_.emplace(std::move(key), compiled);
    return compiled;
}

py::list Engine::inputs(bool contents) const {
    const Recipe recipe = world_.recipe();
    py::list files;
    for (const Source& file : recipe.inputs())
        files.append(
            py::make_tuple(py::bytes(file.name), contents ? py::bytes(file.text) : py::bytes(), file.built_in));
    return files;
}

py::dict Engine::facts() const {
    py::dict facts;
    facts["name"] = text_of(world_.recipe().sources()[0].name);
    facts["seed"] = world_.seed().text();
    facts["settings"] = settings_of(world_);
    facts["fields"] = world_.field_names();
    facts["sea_level"] = world_.sea_level();
    facts["bounds"] = py::none();
    if (const auto area = world_.bounds()) facts["bounds"] = py::make_tuple(area->x, area->z, area->width, area->depth);
    facts["params"] = tuples_of(world_.params());
    facts["biomes"] = tuples_of(world_.biomes());
    facts["materials"] = tuples_of(world_.materials());
    facts["tiles"] = tuples_of(world_.tiles());
    facts["block_types"] = tuples_of(world_.block_types());
    facts["scatter_rules"] = tuples_of(world_.scatter_rules());
    return facts;
}

}  // namespace drumlin::python
