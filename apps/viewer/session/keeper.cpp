#include "session/keeper.hpp"

#include <fmt/core.h>

#include <random>

namespace drumlin::viewer {

Result<bool> Keeper::take(const SharedSave& save, const World& world) {
    return save->restyle(world).map([&] {
        shelf_.prefer(save);
        if (save == save_) return true;
        const SharedSave::weak_type last = save_;
        const SharedSave::weak_type last_left = left_;
        if (left_ == save || (left_ && is_same_file(left_->status().file, save->status().file))) left_.reset();
        if (save_ && save_->status().has_edits) left_ = save_;
        save_ = save;
        const auto is_locked_for_nothing = [&](const SharedSave& old) {
            return old && old != left_ && old != save_ && !old->status().file.empty();
        };
        const bool frees_file = is_locked_for_nothing(last.lock()) || is_locked_for_nothing(last_left.lock());
        if (frees_file) shelf_.tidy();
        return false;
    });
}

std::optional<Player> Keeper::player() const {
    const SaveStatus status = save_->status();
    return status.has_edits || !status.file.empty() ? save_->player() : std::nullopt;
}

void Keeper::recall_left() {
    if (!left_ && !save_->status().has_edits) left_ = shelf_.read_akin(save_->voxels().world());
}

void Keeper::forget_left() {
    left_.reset();
    shelf_.tidy();
}

Result<CarryReport> Keeper::carry_over() {
    return save_->carry_from(*left_).map([&](const CarryReport& report) {
        forget_left();
        return report;
    });
}

std::optional<Error> Keeper::trouble() const {
    for (const SharedSave& save : shelf_.open_saves()) {
        if (std::optional<Error> error = save->status().error) {
            error->help = "your edits are kept in memory, and will be saved as soon as they can be";
            return error;
        }
    }
    return {};
}

Result<void> Keeper::flush() {
    Result<void> all;
    for (const SharedSave& save : shelf_.open_saves()) {
        if (Result<void> done = save->flush(); !done && all && save->status().unsaved) all = std::move(done);
    }
    return all;
}

Result<void> Keeper::flush_anywhere() {
    return flush().map_error([&](Error error) {
        error.help.clear();
        std::error_code ignored;
        const std::filesystem::path folder = std::filesystem::temp_directory_path(ignored);
        for (const SharedSave& save : shelf_.open_saves()) {
            if (!save->status().unsaved) continue;
            const auto file = folder / fmt::format("rescued-{:08x}{}", std::random_device()(), kSaveExtension);
            error.help += error.help.empty() ? "" : "; ";
            error.help += save->save_as(file) ? fmt::format("the edits are in '{}' instead", file.string())
                                              : "the latest edits could not be saved anywhere";
        }
        return error;
    });
}

Result<void> Keeper::rescue(const std::filesystem::path& file) {
    for (const SharedSave& save : shelf_.open_saves()) {
        if (const SaveStatus status = save->status(); status.unsaved && status.error)
            return save_under_name(*save, file);
    }
    return save_under_name(*save_, file);
}

void Keeper::refresh_list() {
    lister_.request([this] { return shelf_.list(); });
}

const std::optional<std::vector<ListedSave>>& Keeper::list() {
    if (auto found = lister_.take(); found && *found) list_ = std::move(**found);
    return list_;
}

}  // namespace drumlin::viewer
