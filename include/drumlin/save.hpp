#pragma once

// A world and its edits in one file. docs/saves.md describes the format.

#include <cstdint>
#include <drumlin/voxel_world.hpp>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace drumlin {

inline constexpr std::string_view kSaveExtension = ".drumlin";

/// What edits belong to. It follows the seed and all of the recipe, its params and its files that can decide a block,
/// and ignores comments, layout and looks. It may differ between releases: compare it, but do not store it.
enum class WorldIdentity : std::uint64_t {};

[[nodiscard]] WorldIdentity identity_of(const World& world);

struct Player {
    double x = 0;  ///< Of the eye.
    double y = 0;
    double z = 0;
    double yaw = 0;  ///< In degrees: clockwise from north, and above the horizon.
    double pitch = 0;
    bool flying = false;
    bool building = false;
    std::string block = {};  ///< The name of the one in hand.
    std::vector<std::string> hotbar = {};

    friend bool operator==(const Player&, const Player&) = default;
};

struct SaveStatus {
    std::filesystem::path file = {};  ///< The one that was read or written last. Empty if there has been none.
    bool has_edits = false;           ///< Some were loaded, or have been made.
    bool unsaved = false;             ///< Some are only in memory.
    std::optional<Error> error = {};  ///< Why the last write failed. It is tried again until it succeeds.
};

/// In blocks.
struct CarryReport {
    std::uint64_t carried = 0;
    std::uint64_t left = 0;  ///< Outside this world's bounds, or where it has a different edit of its own.
};

struct SaveOptions {
    /// Without it the save has no thread: only `flush`, `save_as` and its destructor write.
    bool autosave = true;
    Threads threads = {};  ///< For packing and unpacking many chunks at once.
};

/// A world's edits, which a thread of its own writes about ten times a second. Destroying it writes once more.
///
/// With no file that it may write, it makes one in `folder` at the first edit, holding all of its edits. So it does too
/// if its file is moved, damaged or changed by another program. Any thread may call any method.
class Save {
  public:
    /// With no edits and no file.
    [[nodiscard]] static Result<Save> start(const World& world, const std::filesystem::path& folder,
                                            const SaveOptions& options = {});
    /// A file that is truncated, foreign or too new is refused. One that is read-only, or that another `Save` has open,
    /// is only read.
    [[nodiscard]] static Result<Save> open(const std::filesystem::path& file, const std::filesystem::path& folder,
                                           const SaveOptions& options = {});
    /// The file as it is now, even while another program has it open. Edits stay in memory until `save_as`.
    [[nodiscard]] static Result<Save> read(const std::filesystem::path& file, Threads threads = {});

    Save(Save&&) noexcept;
    Save& operator=(Save&&) noexcept;
    ~Save();

    /// Edit this. Clay stands in for a block that the recipe lacks, whose name is kept until that block is changed.
    [[nodiscard]] VoxelWorld voxels() const;
    [[nodiscard]] WorldIdentity identity() const;
    /// Moves the edits to a world of the same identity, whose recipe and files replace the stored ones. Unless it has
    /// the same `Recipe`, seed and params, `voxels()` is then a new one, and edits to the old one are no longer saved.
    [[nodiscard]] Result<void> restyle(const World& world);
    /// Makes, by block name, the changes that `other` has to its own world. Nothing else may edit this one meanwhile.
    [[nodiscard]] Result<CarryReport> carry_from(const Save& other);

    [[nodiscard]] std::optional<Player> player() const;
    /// It is written with the next edit, or within two seconds. It alone makes no file.
    void set_player(const Player& player);

    /// Writes all that is waiting, on the calling thread.
    [[nodiscard]] Result<void> flush();
    /// Writes everything to a new file, and carries on with that one. Never replaces a file.
    [[nodiscard]] Result<void> save_as(const std::filesystem::path& file);

    [[nodiscard]] SaveStatus status() const;
    /// `tell` is called from any thread after a write changes the status. It must not call this object.
    void on_change(std::function<void()> tell);
    /// What the user should hear of, oldest first: damage, missing blocks, and a file that is no longer written.
    /// The list only grows.
    [[nodiscard]] std::vector<std::string> warnings() const;
    /// The chunks that could not be read. They are as the world generates them, and the file keeps their bytes.
    [[nodiscard]] std::vector<ChunkPos> damaged_chunks() const;
    /// Whether the file had any such chunk, or a damaged page.
    [[nodiscard]] bool is_damaged() const;

  private:
    class State;
    explicit Save(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

struct SaveSummary {
    std::string recipe;  ///< Its name.
    std::string seed;
    std::vector<Setting> settings;
    std::uint64_t chunks = 0;
};

// These read no chunks.
[[nodiscard]] Result<SaveSummary> describe_save(const std::filesystem::path& file);
[[nodiscard]] Result<World> saved_world(const std::filesystem::path& file);

/// Writes `copy` as a new recipe file, if it can be read from there, and gives the name that it got. It replaces
/// nothing. If it is a version of a save's recipe, `saved` is that, and provides the files that it names. Unless the
/// same are already where it would look, it and they go in a new folder: "a/" for "a.toml".
[[nodiscard]] Result<std::string> create_recipe_file(Source copy, const Recipe* saved = nullptr);

/// Whether the file starts as a save of any version does.
[[nodiscard]] bool holds_save(const std::filesystem::path& file);
/// Whether a user who names this file means a save and not a recipe: it has the extension, or is any SQLite database.
[[nodiscard]] bool is_meant_as_save(const std::filesystem::path& file);

}  // namespace drumlin
