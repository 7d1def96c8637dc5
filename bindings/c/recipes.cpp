// Recipes, params and worlds.

#include <fmt/format.h>

#include <algorithm>
#include <drumlin/files.hpp>
#include <limits>

#include "handles.hpp"

using namespace drumlin;
using namespace drumlin::c;

struct DrumlinFile {
    const std::string& path;
    std::size_t max_bytes;
    std::string bytes = {};
    std::exception_ptr failure = {};  ///< A host may ignore it, and must not pass off a part as the whole.
};

namespace {

class HostAssets final : public Assets {
  public:
    HostAssets(DrumlinRead callback, void* user) : read_(callback), user_(user) {}

    [[nodiscard]] Result<std::string> read(const std::string& path, std::size_t max_bytes) const override {
        return catching_failure([&] {
            if (read_ == nullptr)
                refuse(fmt::format("cannot read '{}': the recipe came with no way to read files", path));
            DrumlinFile file{path, max_bytes};
            const bool found = read_(user_, path.c_str(), &file);
            if (file.failure) std::rethrow_exception(file.failure);
            if (!found) refuse(fmt::format("cannot read '{}': the host did not supply it", path));
            return std::move(file.bytes);
        });
    }
    [[nodiscard]] const Decoders* decoders() const override { return &standard_decoders(); }

  private:
    DrumlinRead read_;
    void* user_;
};

double number_of(const Param& param) {
    if (const auto* choice = std::get_if<std::string>(&param.value))
        return static_cast<double>(std::ranges::find(param.choices, *choice) - param.choices.begin());
    const auto* flag = std::get_if<bool>(&param.value);
    return flag != nullptr ? static_cast<double>(*flag) : std::get<double>(param.value);
}

/// The names, summaries and texts, each ending with a zero.
const std::vector<std::array<std::string, 3>>& built_in_texts() {
    static const auto texts = [] {
        std::vector<std::array<std::string, 3>> all;
        for (const auto& [name, summary, text] : built_in_recipes())
            all.push_back({std::string(name), std::string(summary), std::string(text)});
        return all;
    }();
    return texts;
}

}  // namespace

ParamTable::ParamTable(std::span<const Param> params) : texts_(params.size()), choices_(params.size()) {
    constexpr double kNoLimit = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < params.size(); ++i) {
        const Param& param = params[i];
        texts_[i] = to_text(param.value);
        for (const std::string& choice : param.choices) choices_[i].push_back(choice.c_str());
        rows_.push_back({param.name.c_str(), param.doc.c_str(), texts_[i].c_str(), choices_[i].data(),
                         choices_[i].size(), number_of(param), param.min.value_or(-kNoLimit),
                         param.max.value_or(kNoLimit), param.step.value_or(0),
                         static_cast<DrumlinParamKind>(param.value.index())});
    }
}

DrumlinStatus drumlin_built_in_recipes(DrumlinBuiltIn* out, size_t capacity, size_t* count, DrumlinError* error) {
    return listing(out, capacity, count, error, built_in_texts, [](const std::array<std::string, 3>& texts) {
        return DrumlinBuiltIn{texts[0].c_str(), texts[1].c_str(), texts[2].c_str()};
    });
}

DrumlinStatus drumlin_recipe_built_in(const char* name, DrumlinRecipe** recipe, DrumlinError* error) {
    return creating(recipe, "recipe", error,
                    [&] { return DrumlinRecipe{or_throw(Recipe::built_in(text_of(name, "name")))}; });
}

DrumlinStatus drumlin_recipe_open(const char* file_or_name, DrumlinRecipe** recipe, DrumlinError* error) {
    return creating(recipe, "recipe", error,
                    [&] { return DrumlinRecipe{or_throw(open_recipe(text_of(file_or_name, "file_or_name")))}; });
}

DrumlinStatus drumlin_file_append(DrumlinFile* file, const void* bytes, size_t size, DrumlinError* error) {
    return guarded(error, [&] {
        DrumlinFile& whole = need(file, "file");
        try {
            const std::span more = array_of(static_cast<const char*>(bytes), size, "bytes");
            if (size > whole.max_bytes - whole.bytes.size())
                refuse(fmt::format("'{}' is larger than the limit of {} bytes", whole.path, whole.max_bytes));
            whole.bytes.append(more.begin(), more.end());
        } catch (...) {
            whole.failure = std::current_exception();
            throw;
        }
    });
}

DrumlinStatus drumlin_recipe_parse(const char* name, const char* text, size_t size, DrumlinRead read, void* user,
                                   DrumlinRecipe** recipe, DrumlinError* error) {
    return creating(recipe, "recipe", error, [&] {
        // One byte past the limit is enough to be refused.
        const std::span toml = array_of(text, std::min(size, kMaxRecipeBytes + 1), "text");
        const HostAssets assets(read, user);
        return DrumlinRecipe{or_throw(Recipe::parse({text_of(name, "name"), {toml.begin(), toml.end()}}, &assets))};
    });
}

void drumlin_recipe_destroy(DrumlinRecipe* recipe) { delete recipe; }

DrumlinStatus drumlin_recipe_params(const DrumlinRecipe* recipe, DrumlinParam* out, size_t capacity, size_t* count,
                                    DrumlinError* error) {
    return listing(out, capacity, count, error, [&] { return need(recipe, "recipe").params.rows(); });
}

DrumlinWorldOptions drumlin_default_world_options() {
    return {nullptr, nullptr, 0, WorldOptions().erosion_cache_bytes, Threads().count, kReserved};
}

DrumlinStatus drumlin_world_create(const DrumlinRecipe* recipe, const DrumlinWorldOptions* options,
                                   DrumlinWorld** world, DrumlinError* error) {
    return creating(world, "world", error, [&] {
        const DrumlinWorldOptions given = options_or(options, drumlin_default_world_options, "world");
        WorldOptions chosen{.erosion_cache_bytes = given.erosion_cache_bytes};
        if (given.seed != nullptr) chosen.seed = or_throw(Seed::parse(given.seed));
        for (const auto& [name, text, number] : array_of(given.settings, given.setting_count, "settings")) {
            chosen.settings.push_back({text_of(name, "name"), number});
            if (text != nullptr) chosen.settings.back().value = std::string(text);
        }
        return DrumlinWorld{or_throw(World::create(need(recipe, "recipe").recipe, chosen)), {given.threads}};
    });
}

void drumlin_world_destroy(DrumlinWorld* world) { delete world; }

DrumlinStatus drumlin_world_info(const DrumlinWorld* world, DrumlinWorldInfo* info, DrumlinError* error) {
    return answering(info, "info", error, [&] {
        const World& self = need(world, "world").world;
        return DrumlinWorldInfo{self.seed().text().c_str(), self.sea_level().value_or(0),
                                to_c(self.bounds().value_or(Area())), self.sea_level().has_value(),
                                self.bounds().has_value()};
    });
}

DrumlinStatus drumlin_world_params(const DrumlinWorld* world, DrumlinParam* out, size_t capacity, size_t* count,
                                   DrumlinError* error) {
    return listing(out, capacity, count, error, [&] { return need(world, "world").params.rows(); });
}

DrumlinStatus drumlin_world_spawn(const DrumlinWorld* world, DrumlinPosition* feet, DrumlinError* error) {
    return answering(feet, "feet", error, [&] {
        const DrumlinWorld& self = need(world, "world");
        return to_c(or_throw(self.world.spawn(self.threads)));
    });
}
