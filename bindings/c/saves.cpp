#include <cmath>

#include "base/path.hpp"
#include "handles.hpp"

using namespace drumlin;
using namespace drumlin::c;

struct DrumlinSave {
    std::shared_ptr<Save> save;
    Threads threads;
};

namespace {

Save& save_of(const DrumlinSave* save) { return *need(save, "save").save; }

DrumlinSave handle_of(Result<Save> made, Threads threads) {
    return {std::make_shared<Save>(or_throw(std::move(made))), threads};
}

/// An empty one would be a folder that cannot be made, which shows only at the first write.
std::filesystem::path folder_of(const char* folder) {
    const std::string text = text_of(folder, "folder");
    return as_path(text.empty() ? "." : text);
}

}  // namespace

DrumlinSaveOptions drumlin_default_save_options() {
    const SaveOptions usual;
    return {usual.threads.count, usual.autosave, kReserved};
}

DrumlinStatus drumlin_save_start(const DrumlinWorld* world, const char* folder, const DrumlinSaveOptions* options,
                                 DrumlinSave** save, DrumlinError* error) {
    return creating(save, "save", error, [&] {
        const DrumlinWorld& self = need(world, "world");
        const DrumlinSaveOptions given = options_or(options, drumlin_default_save_options, "save");
        return handle_of(Save::start(self.world, folder_of(folder), {given.autosave, self.threads}), self.threads);
    });
}

DrumlinStatus drumlin_save_open(const char* file, const char* folder, const DrumlinSaveOptions* options,
                                DrumlinSave** save, DrumlinError* error) {
    return creating(save, "save", error, [&] {
        const DrumlinSaveOptions given = options_or(options, drumlin_default_save_options, "save");
        const std::filesystem::path path = as_path(text_of(file, "file"));
        const Threads threads{given.threads};
        if (folder == nullptr) return handle_of(Save::read(path, given.autosave ? threads : Threads{1}), threads);
        return handle_of(Save::open(path, folder_of(folder), {given.autosave, threads}), threads);
    });
}

void drumlin_save_destroy(DrumlinSave* save) {
    // The last handle writes as it ends.
    if (save != nullptr && save->save.use_count() > 1) drumlin_save_flush(save, nullptr);
    delete save;
}

DrumlinStatus drumlin_save_world(const DrumlinSave* save, DrumlinWorld** world, DrumlinError* error) {
    return creating(world, "world", error, [&] { return DrumlinWorld{save_of(save).voxels().world(), save->threads}; });
}

DrumlinStatus drumlin_save_voxels(const DrumlinSave* save, DrumlinVoxels** voxels, DrumlinError* error) {
    return creating(voxels, "voxels", error, [&] { return DrumlinVoxels{save_of(save).voxels(), save->save}; });
}

DrumlinStatus drumlin_save_flush(DrumlinSave* save, DrumlinError* error) {
    return guarded(error, [&] { or_throw(save_of(save).flush()); });
}

DrumlinStatus drumlin_save_as(DrumlinSave* save, const char* file, DrumlinError* error) {
    return guarded(error, [&] { or_throw(save_of(save).save_as(as_path(text_of(file, "file")))); });
}

DrumlinStatus drumlin_save_info(const DrumlinSave* save, DrumlinSaveInfo* info, DrumlinError* error) {
    return answering(info, "info", error, [&] {
        const SaveStatus status = save_of(save).status();
        return DrumlinSaveInfo{status.has_edits, status.unsaved, status.error.has_value(), save_of(save).is_damaged()};
    });
}

DrumlinStatus drumlin_save_file(const DrumlinSave* save, char* out, size_t capacity, size_t* count,
                                DrumlinError* error) {
    return listing(out, capacity, count, error, [&] { return save_of(save).status().file.u8string() + u8'\0'; });
}

DrumlinStatus drumlin_save_warnings(const DrumlinSave* save, char* out, size_t capacity, size_t* count,
                                    DrumlinError* error) {
    return listing(out, capacity, count, error, [&] {
        std::string lines;
        for (const std::string& warning : save_of(save).warnings()) lines += warning + '\n';
        return lines + '\0';
    });
}

DrumlinStatus drumlin_save_player(const DrumlinSave* save, DrumlinPlayer* player, bool* found, DrumlinError* error) {
    return answering(found, "found", error, [&] {
        const std::optional<Player> stored = save_of(save).player();
        const Player one = stored.value_or(Player());
        need(player, "player") = {{one.x, one.y, one.z}, one.yaw, one.pitch, one.flying};
        return stored.has_value();
    });
}

DrumlinStatus drumlin_save_set_player(DrumlinSave* save, const DrumlinPlayer* player, DrumlinError* error) {
    return guarded(error, [&] {
        const auto& [eye, yaw, pitch, flying] = need(player, "player");
        check_position(eye);
        if (!std::isfinite(yaw) || !std::isfinite(pitch)) refuse("a player's yaw and pitch must be finite");
        // What the viewer keeps there stays.
        const Player before = save_of(save).player().value_or(Player());
        save_of(save).set_player(
            {eye.x, eye.y, eye.z, yaw, pitch, flying, before.building, before.block, before.hotbar});
    });
}
