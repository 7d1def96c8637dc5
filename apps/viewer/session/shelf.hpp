#pragma once

#include <drumlin/save.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "scene/background.hpp"
#include "session/watcher.hpp"

namespace drumlin::viewer {

using SharedSave = std::shared_ptr<Save>;

[[nodiscard]] inline SharedSave shared(Save save) { return std::make_shared<Save>(std::move(save)); }

/// Where saves go unless the user names a file: $XDG_DATA_HOME/drumlin.
[[nodiscard]] std::filesystem::path save_folder();

/// As `Save::save_as`, with a link in the save folder by which later runs find the file.
[[nodiscard]] Result<void> save_under_name(Save& save, const std::filesystem::path& file);

[[nodiscard]] bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

struct ListedSave {
    std::filesystem::path file;
    std::filesystem::file_time_type written;
    Result<SaveSummary> summary;
};

/// Something to tell the user once.
struct Notice {
    std::string text;
    bool is_warning = false;
};

/// Finds each world's save, and keeps open those that are in use or have edits only in memory. For any thread.
class Shelf {
  public:
    explicit Shelf(Wake wake) : wake_(std::move(wake)) {}
    Shelf(const Shelf&) = delete;
    Shelf& operator=(const Shelf&) = delete;
    ~Shelf();

    // These five wait for the disk.

    /// The one that this world last had in this run, else its newest in the save folder, else one with no edits.
    /// It passes over those that would lose their recipe or files to this world's, except `revised`, whose recipe the
    /// user has changed into it.
    [[nodiscard]] Result<SharedSave> fetch(const World& world, const SharedSave& revised = nullptr);
    [[nodiscard]] Result<SharedSave> open(const std::filesystem::path& file);
    /// The newest with edits in the save folder that is of this world or else of a recipe with its name. May be null.
    /// It is only read, so another viewer can have it.
    [[nodiscard]] SharedSave read_akin(const World& world);
    /// Those in the save folder and the working folder, and any that were opened, the newest first.
    [[nodiscard]] std::vector<ListedSave> list();
    /// Closes those that are written and no longer in use, so that another viewer can have them.
    void tidy();

    [[nodiscard]] bool holds(const SharedSave& save) const;
    /// Makes this the one that `fetch` gives for its world.
    void prefer(const SharedSave& save);
    [[nodiscard]] std::vector<SharedSave> open_saves() const;
    [[nodiscard]] std::vector<Notice> take_notices();

  private:
    struct Held {
        SharedSave save;
        SaveStatus told = {};
        std::size_t warnings_told = 0;
    };

    /// What is known of a file, for as long as its stamp holds.
    struct Known {
        Stamp stamp;
        Result<SaveSummary> summary;
        std::optional<WorldIdentity> identity = {};
        bool unreadable = false;
    };

    /// With `mutex_` held.
    void gather_notices(Held& held);
    SharedSave hold(Save save);
    [[nodiscard]] SharedSave held_with(const std::function<bool(const Save&)>& wanted) const;
    [[nodiscard]] SharedSave held_for(const World& world, WorldIdentity identity) const;
    void close_unused();
    [[nodiscard]] Known& known(const std::filesystem::path& file);
    [[nodiscard]] bool is_of(const std::filesystem::path& file, const World& world, WorldIdentity identity);
    /// The files that `fetch` may open for a world, the likeliest first.
    [[nodiscard]] std::vector<std::filesystem::path> files_of(const World& world, WorldIdentity identity);
    [[nodiscard]] bool has_edits(const std::filesystem::path& file);
    [[nodiscard]] std::optional<Save> open_for(const std::filesystem::path& file, const World& world);
    void tell(Notice notice);

    Wake wake_;
    std::filesystem::path folder_ = save_folder();

    mutable std::mutex mutex_;  ///< Guards these two, and is never held while the disk is waited for.
    std::vector<Held> held_;    ///< The preferred ones first.
    std::vector<Notice> notices_;

    std::mutex searching_;                       ///< Guards these two.
    std::vector<std::filesystem::path> closed_;  ///< The latest first.
    std::map<std::filesystem::path, Known> known_;
};

}  // namespace drumlin::viewer
