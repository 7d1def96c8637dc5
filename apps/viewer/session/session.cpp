#include "session/session.hpp"

#include <algorithm>
#include <cmath>
#include <drumlin/export.hpp>
#include <drumlin/files.hpp>
#include <filesystem>
#include <random>

#include "session/safe_files.hpp"

namespace drumlin::viewer {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestHistory = 200;

class StampingAssets final : public Assets {
  public:
    explicit StampingAssets(Stamps& stamps) : stamps_(stamps) {}

    [[nodiscard]] Result<std::string> read(const std::string& path, std::size_t max_bytes) const override {
        stamps_.emplace(path, stamp_of(path));
        return FileAssets().read(path, max_bytes);
    }
    [[nodiscard]] const Decoders* decoders() const override { return &standard_decoders(); }

  private:
    Stamps& stamps_;
};

OpenedRecipe read_file(const std::string& path) {
    Stamps files;
    const StampingAssets assets(files);
    Result<Recipe> recipe = assets.read(path, kMaxRecipeBytes).and_then([&](std::string text) {
        return Recipe::parse({path, std::move(text)}, &assets);
    });
    return {path, std::move(recipe), std::move(files)};
}

OpenedRecipe recipe_in(const std::string& name, const Result<SharedSave>& save) {
    const auto recipe_of = [](const SharedSave& opened) { return opened->voxels().world().recipe(); };
    return {name, save.map(recipe_of), {}, save.value_or(nullptr), true};
}

const Param* find_param(const Recipe& recipe, const std::string& name) {
    const auto found = std::ranges::find(recipe.params(), name, &Param::name);
    return found == recipe.params().end() ? nullptr : &*found;
}

bool allows(const Param& param, const ParamValue& value) {
    if (const auto* choice = std::get_if<std::string>(&value)) return std::ranges::count(param.choices, *choice) > 0;
    const auto* number = std::get_if<double>(&value);
    return number == nullptr || (*number >= param.min.value_or(*number) && *number <= param.max.value_or(*number) &&
                                 (param.step != 1.0 || std::floor(*number) == *number));
}

}  // namespace

OpenedRecipe open_watched(const std::string& file_or_name) {
    if (is_meant_as_save(file_or_name))
        return recipe_in(file_or_name, Save::open(file_or_name, save_folder()).map(shared));
    std::error_code ignored;
    if (fs::is_regular_file(file_or_name, ignored)) return read_file(file_or_name);
    return {file_or_name, open_recipe(file_or_name), {}};
}

Session::Session(const OpenedRecipe& opened, const World& world, const Wake& wake)
    : name_(opened.name),
      recipe_(world.recipe()),
      world_(world),
      keeper_(wake),
      watcher_(wake),
      reader_(wake),
      builder_(wake) {
    take_tuning(world);
    watcher_.watch(opened.files);
    // These fail only for want of memory or threads.
    if (opened.save) {
        const World saved = opened.save->voxels().world();
        keeper_.take(opened.save, saved).value();
        if (opened.is_save) source_save_.emplace(opened.save->status().file, saved);
    }
    keeper_.take(keeper_.shelf().fetch(world).value(), world).value();
    keeper_.recall_left();
    world_ = voxels().world();
}

Session::Change Session::poll() {
    if (watcher_.take_change()) {
        reader_.request([path = name_] { return read_file(path); });
    }
    if (const auto opened = reader_.take()) {
        if (*opened) watcher_.watch((*opened)->files);
        const Result<Recipe> recipe = opened->and_then([](const OpenedRecipe& read) { return read.recipe; });
        read_error_ = recipe ? std::nullopt : std::optional(recipe.error());
        if (recipe) (*opened)->save ? adopt((*opened)->save) : adopt(*recipe);
    }
    const auto built = builder_.take();
    if (!built) return Change::none;
    const Result<bool> same_save =
        built->and_then([&](const Built& made) { return keeper_.take(made.save, made.world); });
    build_error_ = same_save ? std::nullopt : std::optional(same_save.error());
    if (!same_save) return Change::none;
    world_ = voxels().world();
    if (std::exchange(world_visit_, (*built)->visit) != (*built)->visit) return Change::recipe;
    return *same_save ? Change::looks : Change::world;
}

std::optional<NamedSave> Session::named_save() const {
    const fs::path file = keeper_.save().status().file;
    return file.empty() ? source_save_ : NamedSave(file, world_);
}

void Session::take_tuning(const World& world) {
    seed_ = world.seed().text() == recipe_.seed().text() ? std::nullopt : std::optional(world.seed());
    settings_.clear();
    for (const Param& param : world.params()) {
        if (param.is_set) settings_.push_back({param.name, param.value});
    }
    remember_seed();
}

void Session::adopt(const SharedSave& save) {
    const World world = save->voxels().world();
    opening_ = false;
    ++visit_;
    swap_tuning(world.recipe());
    recipe_ = world.recipe();
    source_save_.emplace(save->status().file, world);
    take_tuning(world);
    build(save);
}

void Session::go_back() {
    const SharedSave save = keeper_.left();
    if (!save) return;
    if (!keeper_.shelf().holds(save)) return open(save->status().file.string());
    const World world = save->voxels().world();
    if (&world.recipe().document() == &recipe_.document()) {
        take_tuning(world);
        return build(save);
    }
    // The recipe's file has moved on, but the save has it as it was.
    const fs::path file = save->status().file;
    name_ = file.empty() ? world.recipe().sources().front().name : file.string();
    stop_reading();
    read_error_.reset();
    adopt(save);
}

void Session::swap_tuning(const Recipe& next) {
    left_.insert_or_assign(recipe_.sources().front().name, Tuning{recipe_, seed_, settings_});
    const Tuning& tuning = left_.try_emplace(next.sources().front().name, Tuning{next, {}, {}}).first->second;
    recipe_ = tuning.recipe;
    seed_ = tuning.seed;
    settings_ = tuning.settings;
}

// What the user has just edited in the file wins over what they tuned before.
void Session::adopt(const Recipe& recipe) {
    if (std::exchange(opening_, false)) {
        ++visit_;
        swap_tuning(recipe);
    }
    if (recipe.seed().text() != recipe_.seed().text()) seed_.reset();
    std::erase_if(settings_, [&](const Setting& setting) {
        const Param* before = find_param(recipe_, setting.name);
        const Param* after = find_param(recipe, setting.name);
        return before == nullptr || after == nullptr || after->value != before->value ||
               after->value == setting.value || !allows(*after, setting.value);
    });
    recipe_ = recipe;
    source_save_.reset();
    remember_seed();
    regenerate();
}

void Session::stop_reading() {
    watcher_.watch({});
    static_cast<void>(watcher_.take_change());
    reader_.forget();
}

void Session::read() {
    stop_reading();
    reader_.request([this, name = name_] {
        return is_meant_as_save(name) ? recipe_in(name, keeper_.shelf().open(name)) : open_watched(name);
    });
}

void Session::open(const std::string& file_or_name) {
    name_ = file_or_name;
    opening_ = true;
    read();
}

void Session::build(const SharedSave& save) {
    if (save) keeper_.shelf().prefer(save);
    const SharedSave revised = visit_ == world_visit_ ? keeper_.present() : nullptr;
    builder_.request([this, save, revised, recipe = recipe_, chosen = options(), visit = visit_] {
        return World::create(recipe, chosen).and_then([&](const World& world) {
            const Result<SharedSave> found = save ? save : keeper_.shelf().fetch(world, revised);
            return found.map([&](const SharedSave& edits) { return Built{world, edits, visit}; });
        });
    });
}

void Session::set_seed(const Seed& seed) {
    seed_ = seed;
    remember_seed();
    regenerate();
}

void Session::draw_seed() {
    constexpr unsigned kSeeds = 1'000'000;  // Short enough to read out.
    std::random_device dice;
    Seed drawn = seed();
    while (std::ranges::count(history_, drawn.text()) > 0) drawn = Seed(dice() % kSeeds);
    set_seed(drawn);
}

void Session::remember_seed() {
    std::erase(history_, seed().text());
    history_.insert(history_.begin(), seed().text());
    if (history_.size() > kLongestHistory) history_.pop_back();
}

std::vector<Param> Session::params() const {
    std::vector<Param> params(world_.params().begin(), world_.params().end());
    for (Param& param : params) {
        const auto setting = std::ranges::find(settings_, param.name, &Setting::name);
        param.is_set = setting != settings_.end();
        if (param.is_set) param.value = setting->value;
    }
    return params;
}

void Session::set(const std::string& param, const ParamValue& value) {
    if (find_param(recipe_, param) == nullptr) return;  // It was the last recipe's.
    std::erase_if(settings_, [&](const Setting& setting) { return setting.name == param; });
    settings_.push_back({param, value});
    regenerate();
}

void Session::reset(const std::string& param) {
    std::erase_if(settings_, [&](const Setting& setting) { return setting.name == param; });
    regenerate();
}

bool Session::tuned() const { return !settings_.empty() || seed().text() != recipe_.seed().text(); }

bool Session::has_file() const {
    const Source& source = recipe_.sources().front();
    std::error_code ignored;
    return !source.built_in && !is_of_save() && fs::is_regular_file(source.name, ignored);
}

// From the values that were asked for last, which `world_` may not have caught up with.
Result<std::string> Session::tuned_text() const { return World::create(recipe_, options()).and_then(recipe_text); }

Result<void> Session::save() {
    const Source source = recipe_.sources().front();
    const FileAssets files;
    return tuned_text().and_then([&](const std::string& text) {
        return Recipe::parse({source.name, text}, &files).and_then([&](const Recipe& saved) {
            return replace_file(source.name, source.text, text).map([&] {
                // Saving again need not wait for the watcher.
                recipe_ = saved;
                settings_.clear();
                seed_.reset();
            });
        });
    });
}

Result<void> Session::save_as(const std::string& path) {
    return tuned_text()
        .and_then([&](const std::string& text) {
            return create_recipe_file({path, text}, is_of_save() ? &recipe_ : nullptr);
        })
        .map([&](const std::string& name) {
            name_ = name;
            opening_ = false;
            read();
        });
}

}  // namespace drumlin::viewer
