#include "session/shelf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <drumlin/files.hpp>
#include <set>

#include "platform/files.hpp"

namespace drumlin::viewer {
namespace {

namespace fs = std::filesystem;

fs::file_time_type written_at(const fs::path& file) {
    std::error_code missing;
    return fs::last_write_time(file, missing);
}

/// The newest first, with links followed.
std::vector<fs::path> saves_in(const fs::path& folder) {
    std::multimap<fs::file_time_type, fs::path, std::greater<>> by_time;
    std::error_code error;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
         !error && entry != fs::directory_iterator(); entry.increment(error)) {
        const fs::path file = folder / entry->path().filename();
        if (file.extension() != kSaveExtension) continue;
        std::error_code missing;
        const fs::path real = entry->is_symlink(missing) ? fs::canonical(file, missing) : file;
        if (!missing) by_time.emplace(written_at(real), real);
    }
    std::vector<fs::path> files;
    for (const auto& [time, file] : by_time) files.push_back(file);
    return files;
}

bool is_named(const std::string& recipe, const World& world) {
    return fs::path(recipe).filename() == fs::path(world.recipe().sources().front().name).filename();
}

/// Whether a save can store `next` in place of `stored` and lose nothing that the user has not changed themselves.
bool may_replace(const Recipe& stored, const Recipe& next) {
    if (&stored.document() == &next.document()) return true;
    const auto lives_on_in = [](const Source& old, std::span<const Source> files) {
        return old.built_in || std::ranges::any_of(files, [&](const Source& file) {
                   return file.text == old.text ||
                          (!file.built_in && fs::path(file.name).filename() == fs::path(old.name).filename());
               });
    };
    const auto is_safe = [&](const Source& old) {
        std::error_code missing;
        return lives_on_in(old, next.inputs()) ||
               (fs::is_regular_file(old.name, missing) && FileAssets().read(old.name, old.text.size()) == old.text);
    };
    return lives_on_in(stored.sources().front(), next.sources()) &&
           std::ranges::all_of(stored.inputs().subspan(1), is_safe);
}

void link_from_save_folder(const fs::path& file) {
    const fs::path folder = save_folder();
    std::error_code error;
    const fs::path real = fs::canonical(file, error);
    if (!error) fs::create_directories(folder, error);
    for (int number = 1; !error; ++number) {
        const fs::path link = folder / fmt::format("{}{}{}", real.stem().string(),
                                                   number == 1 ? "" : fmt::format("-{}", number), kSaveExtension);
        if (is_same_file(link, real)) return;
        fs::create_symlink(real, link, error);
        if (error != std::errc::file_exists) return;
        error.clear();
    }
}

}  // namespace

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code missing;
    return fs::equivalent(a, b, missing);
}

// Without its link the save is still whole, and the folder may be the very thing that cannot be written.
Result<void> save_under_name(Save& save, const fs::path& file) {
    return save.save_as(file).map([&] { link_from_save_folder(file); });
}

fs::path save_folder() { return platform::data_folder() / "drumlin"; }

Shelf::~Shelf() {
    for (const Held& held : held_) held.save->on_change({});
}

SharedSave Shelf::hold(Save save) {
    save.on_change(wake_);
    const fs::path file = save.status().file;
    const std::lock_guard lock(mutex_);
    return held_.emplace_back(Held{shared(std::move(save)), {.file = file}}).save;
}

void Shelf::prefer(const SharedSave& save) {
    save->on_change(wake_);
    const std::lock_guard lock(mutex_);
    auto found = std::ranges::find(held_, save, &Held::save);
    if (found == held_.end()) found = held_.insert(found, Held{save, {.file = save->status().file}});
    std::rotate(held_.begin(), found, found + 1);
}

std::vector<SharedSave> Shelf::open_saves() const {
    std::vector<SharedSave> saves;
    const std::lock_guard lock(mutex_);
    for (const Held& held : held_) saves.push_back(held.save);
    return saves;
}

bool Shelf::holds(const SharedSave& save) const { return std::ranges::count(open_saves(), save) > 0; }

SharedSave Shelf::held_with(const std::function<bool(const Save&)>& wanted) const {
    for (const SharedSave& save : open_saves()) {
        if (wanted(*save)) return save;
    }
    return nullptr;
}

// Each holds a world and its caches, so a slider must not leave a trail of them.
void Shelf::close_unused() {
    std::vector<SharedSave> closing;
    {
        const std::lock_guard lock(mutex_);
        for (auto held = held_.rbegin(); held != held_.rend(); ++held) {
            if (held->save.use_count() > 1 || held->save->status().unsaved) continue;
            gather_notices(*held);
            closing.push_back(std::move(held->save));
        }
        std::erase_if(held_, [](const Held& held) { return !held.save; });
    }
    for (const SharedSave& save : closing) {
        const fs::path file = save->status().file;
        std::erase(closed_, file);
        if (!file.empty()) closed_.insert(closed_.begin(), file);
    }
}

void Shelf::tidy() {
    const std::lock_guard lock(searching_);
    close_unused();
}

Shelf::Known& Shelf::known(const fs::path& file) {
    const Stamp stamp = stamp_of(file.string());
    const auto found = known_.find(file);
    if (found != known_.end() && found->second.stamp == stamp) return found->second;
    return known_.insert_or_assign(file, Known{stamp, describe_save(file)}).first->second;
}

void Shelf::tell(Notice notice) {
    const std::lock_guard lock(mutex_);
    notices_.push_back(std::move(notice));
}

// An identity is worked out anew in each run, and only for the saves that have the right seed.
bool Shelf::is_of(const fs::path& file, const World& world, WorldIdentity identity) {
    Known& about = known(file);
    if (about.unreadable) return false;
    if (!about.summary) {
        const std::string stem = fs::path(world.recipe().sources().front().name).stem().string();
        about.unreadable = file.filename().string().starts_with(stem + '-');
        if (about.unreadable) tell({about.summary.error().message, true});
        return false;
    }
    const Result<Seed> seed = Seed::parse(about.summary->seed);
    if (!seed || seed->bits() != world.seed().bits()) return false;
    if (!about.identity) {
        const Result<World> saved = saved_world(file);
        about.unreadable = !saved;
        if (saved) about.identity = identity_of(*saved);
        if (!saved)
            tell({fmt::format("the edits in '{}' are not shown: {}", file.string(), saved.error().message), true});
    }
    return about.identity == identity;
}

bool Shelf::has_edits(const fs::path& file) {
    const Result<SaveSummary>& summary = known(file).summary;
    return summary && summary->chunks > 0;
}

std::vector<fs::path> Shelf::files_of(const World& world, WorldIdentity identity) {
    std::vector<fs::path> files;
    const auto consider = [&](const fs::path& file) {
        const auto is_it = [&](const fs::path& other) { return is_same_file(file, other); };
        if (std::ranges::none_of(files, is_it) &&
            !held_with([&](const Save& save) { return is_it(save.status().file); }) && is_of(file, world, identity))
            files.push_back(file);
    };
    std::ranges::for_each(closed_, consider);
    for (const fs::path& file : saves_in(folder_)) {
        // A file that was named and never built in should not hide an older one that was.
        if (file.parent_path() == folder_ || has_edits(file)) consider(file);
    }
    std::stable_partition(files.begin(), files.end(), [&](const fs::path& file) {
        const Result<SaveSummary>& summary = known(file).summary;
        return summary && is_named(summary->recipe, world);
    });
    return files;
}

std::optional<Save> Shelf::open_for(const fs::path& file, const World& world) {
    const Result<World> saved = saved_world(file);
    if (saved && !may_replace(saved->recipe(), world.recipe())) return {};
    Result<Save> opened = Save::open(file, folder_);
    if (!opened) tell({opened.error().message, true});
    if (!opened || opened->identity() != identity_of(world)) return {};
    return std::move(*opened);
}

SharedSave Shelf::held_for(const World& world, WorldIdentity identity) const {
    SharedSave of_other_name;
    for (const SharedSave& save : open_saves()) {
        const Recipe stored = save->voxels().world().recipe();
        if (save->identity() != identity || !may_replace(stored, world.recipe())) continue;
        if (&stored.document() == &world.recipe().document()) return save;
        if (const SaveStatus status = save->status(); !status.has_edits && status.file.empty()) continue;
        if (is_named(stored.sources().front().name, world)) return save;
        if (!of_other_name) of_other_name = save;
    }
    return of_other_name;
}

Result<SharedSave> Shelf::fetch(const World& world, const SharedSave& revised) {
    const WorldIdentity identity = identity_of(world);
    const std::lock_guard lock(searching_);
    const SharedSave held = revised && revised->identity() == identity ? revised : held_for(world, identity);
    close_unused();
    if (held) return held;

    std::optional<Save> found;
    std::vector<fs::path> others;
    for (const fs::path& file : files_of(world, identity)) {
        if (!found && (found = open_for(file, world))) {
            tell({fmt::format("This world has edits, saved in {}.", file.string())});
        } else if (has_edits(file)) {
            others.push_back(file);
        }
    }
    if (!others.empty()) {
        tell({fmt::format("The Save list has other edits to this ground, in {}{}.", others.front().filename().string(),
                          others.size() == 1 ? "" : fmt::format(" and {} more", others.size() - 1))});
    }
    if (found) return hold(std::move(*found));
    return Save::start(world, folder_).map([&](Save&& save) { return hold(std::move(save)); });
}

Result<SharedSave> Shelf::open(const fs::path& file) {
    const std::lock_guard lock(searching_);
    if (SharedSave held = held_with([&](const Save& save) { return is_same_file(save.status().file, file); }))
        return held;
    return Save::open(file, folder_).map([&](Save&& save) { return hold(std::move(save)); });
}

SharedSave Shelf::read_akin(const World& world) {
    const std::lock_guard lock(searching_);
    std::vector<fs::path> files = files_of(world, identity_of(world));
    for (const fs::path& file : saves_in(folder_)) {
        const Result<SaveSummary>& summary = known(file).summary;
        if (summary && is_named(summary->recipe, world)) files.push_back(file);
    }
    const auto found = std::ranges::find_if(files, [&](const fs::path& file) { return has_edits(file); });
    return found == files.end() ? nullptr : Save::read(*found).map(shared).value_or(nullptr);
}

std::vector<ListedSave> Shelf::list() {
    const std::lock_guard lock(searching_);
    std::vector<fs::path> files;
    for (const SharedSave& save : open_saves()) files.push_back(save->status().file);
    std::ranges::copy(closed_, std::back_inserter(files));
    std::ranges::copy(saves_in({}), std::back_inserter(files));
    std::ranges::copy(saves_in(folder_), std::back_inserter(files));
    std::vector<ListedSave> listed;
    std::set<fs::path> met;
    for (const fs::path& file : files) {
        std::error_code missing;
        const fs::path real = fs::canonical(file, missing);
        if (!missing && met.insert(real).second) listed.push_back({file, written_at(file), known(file).summary});
    }
    std::ranges::stable_sort(listed, std::greater(), &ListedSave::written);
    return listed;
}

void Shelf::gather_notices(Held& held) {
    const SaveStatus status = held.save->status();
    const std::vector<std::string> warnings = held.save->warnings();
    for (; held.warnings_told < warnings.size(); ++held.warnings_told)
        notices_.push_back({warnings[held.warnings_told], true});
    if (status.file != held.told.file) {
        notices_.push_back({fmt::format("Your edits are saved as you go, in {}.", status.file.string())});
    } else if (held.told.error && !status.error) {
        notices_.push_back({"Saving works again, and nothing was lost."});
    }
    held.told = status;
}

std::vector<Notice> Shelf::take_notices() {
    const std::lock_guard lock(mutex_);
    for (Held& held : held_) gather_notices(held);
    return std::exchange(notices_, {});
}

}  // namespace drumlin::viewer
