#include "session/keeper.hpp"

namespace drumlin::viewer {

Result<void> Keeper::take(const SharedSave& save, const World& world) {
    return save->restyle(world).map([&] {
        shelf_.prefer(save);
        if (save == save_) return;
        if (left_ == save) left_.reset();
        if (save_ && save_->status().has_edits) left_ = save_;
        save_ = save;
        player_ = save->status().has_edits || !save->status().file.empty() ? save->player() : std::nullopt;
    });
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

Result<void> Keeper::rescue(const std::filesystem::path& file) {
    for (const SharedSave& save : shelf_.open_saves()) {
        if (const SaveStatus status = save->status(); status.unsaved && status.error) return save->save_as(file);
    }
    return save_->save_as(file);
}

void Keeper::refresh_list() {
    lister_.request([this] { return shelf_.list(); });
}

const std::optional<std::vector<ListedSave>>& Keeper::list() {
    if (auto found = lister_.take(); found && *found) list_ = std::move(**found);
    return list_;
}

}  // namespace drumlin::viewer
