#include "session/shelf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace drumlin::viewer {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code missing;
    return fs::equivalent(a, b, missing);
}

fs::file_time_type written_at(const fs::path& file) {
    std::error_code missing;
    return fs::last_write_time(file, missing);
}

/// The newest first.
std::vector<fs::path> saves_in(const fs::path& folder) {
    std::multimap<fs::file_time_type, fs::path, std::greater<>> by_time;
    std::error_code error;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
         !error && entry != fs::directory_iterator(); entry.increment(error)) {
        const fs::path file = folder / entry->path().filename();
        if (file.extension() == kSaveExtension) by_time.emplace(written_at(file), file);
    }
    std::vector<fs::path> files;
    for (const auto& [time, file] : by_time) files.push_back(file);
    return files;
}

}  // namespace

fs::path save_folder() {
    const auto folder_in = [](const char* variable) {
        const char* value = std::getenv(variable);
        return fs::path(value == nullptr ? "" : value);
    };
    if (const fs::path data = folder_in("XDG_DATA_HOME"); data.is_absolute()) return data / "drumlin";
    return folder_in("HOME") / ".local/share/drumlin";
}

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

Result<SharedSave> Shelf::fetch(const World& world) {
    const WorldIdentity identity = identity_of(world);
    const std::lock_guard lock(searching_);
    const SharedSave held = held_with([&](const Save& save) { return save.identity() == identity; });
    close_unused();
    if (held) return held;

    std::vector<fs::path> files = closed_;
    std::ranges::copy(saves_in(folder_), std::back_inserter(files));
    for (const fs::path& file : files) {
        if (held_with([&](const Save& save) { return save.status().file == file; }) || !is_of(file, world, identity))
            continue;
        Result<Save> opened = Save::open(file, folder_);
        if (!opened) tell({opened.error().message, true});
        if (!opened || opened->identity() != identity) continue;
        tell({fmt::format("This world has edits, saved in {}.", file.string())});
        return hold(std::move(*opened));
    }
    return Save::start(world, folder_).map([&](Save&& save) { return hold(std::move(save)); });
}

Result<SharedSave> Shelf::open(const fs::path& file) {
    const std::lock_guard lock(searching_);
    if (SharedSave held = held_with([&](const Save& save) { return is_same_file(save.status().file, file); }))
        return held;
    return Save::open(file, folder_).map([&](Save&& save) { return hold(std::move(save)); });
}

SharedSave Shelf::open_akin(const World& world) {
    const fs::path recipe = fs::path(world.recipe().sources().front().name).filename();
    const std::lock_guard lock(searching_);
    for (const fs::path& file : saves_in(folder_)) {
        const Result<SaveSummary>& summary = known(file).summary;
        if (!summary || summary->chunks == 0 || fs::path(summary->recipe).filename() != recipe) continue;
        Result<Save> opened = Save::open(file, folder_);
        return opened ? hold(std::move(*opened)) : nullptr;
    }
    return nullptr;
}

std::vector<ListedSave> Shelf::list() {
    const std::lock_guard lock(searching_);
    std::vector<fs::path> files = saves_in(folder_);
    std::ranges::copy(saves_in({}), std::back_inserter(files));
    std::ranges::copy(closed_, std::back_inserter(files));
    for (const SharedSave& save : open_saves()) files.push_back(save->status().file);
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
