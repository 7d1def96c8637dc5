#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <drumlin/save.hpp>
#include <mutex>
#include <thread>

#include "base/failure.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "save/file.hpp"

namespace drumlin {
namespace {

namespace fs = std::filesystem;
using save::attempting;
using save::Changes;
using save::Fault;

constexpr std::chrono::milliseconds kBetweenWrites{100};
constexpr std::chrono::milliseconds kBetweenRetries{500};
/// A player who only walks is written on one look in this many.
constexpr int kLooksForPlayer = 15;
constexpr std::size_t kLongestNamePart = 24;  // Characters.

/// Safe in a file's name on any system.
std::string name_part(std::string_view text) {
    std::string part(text.substr(0, character_offset(text, kLongestNamePart)));
    const auto is_unsafe = [](char byte) {
        return is_control(byte) || std::string_view(R"( ."'`$&;*/:<>?\|)").find(byte) != std::string_view::npos;
    };
    std::ranges::replace_if(part, is_unsafe, '_');
    return part;
}

fs::path usual_name(const World& world, int number) {
    const std::string recipe = as_text(as_path(world.recipe().sources().front().name).stem());
    return as_path(fmt::format("{}-{}{}{}", name_part(recipe), name_part(world.seed().text()),
                               number == 1 ? "" : fmt::format("-{}", number), kSaveExtension));
}

bool is_same_world(const World& a, const World& b) {
    const auto same = [](const Param& one, const Param& other) {
        return one.value == other.value && one.is_set == other.is_set;
    };
    return &a.recipe().document() == &b.recipe().document() && a.seed().text() == b.seed().text() &&
           std::ranges::equal(a.params(), b.params(), same);
}

std::string damage_in_words(const fs::path& file, const std::set<ChunkPos>& damaged) {
    const ChunkPos first = *damaged.begin();
    // A damaged row may claim any place.
    const auto corner = [](std::int64_t chunk) { return static_cast<double>(chunk) * kChunkSide; };
    return fmt::format(
        "'{}' has {} at {:.0f},{:.0f},{:.0f}: generated ground is shown there, and the file keeps the bytes",
        as_text(file),
        damaged.size() == 1 ? "a damaged chunk" : fmt::format("{} damaged chunks, the first", damaged.size()),
        corner(first.x), corner(first.y), corner(first.z));
}

}  // namespace

class Save::State {
  public:
    State(const World& world, const SaveOptions& options)
        : identity(identity_of(world)), options_(options), build_(world, options.threads) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        if (!folder_) return;
        thread_ = {};
        write_unasked(true);
    }

    /// With a folder, it claims the file if it can.
    static std::unique_ptr<State> load(const fs::path& path, const std::optional<fs::path>& folder,
                                       const SaveOptions& options) {
        save::File file(path, options.threads);
        std::optional<std::string> hindrance;
        try {
            if (folder) file.claim();
        } catch (const Fault& fault) {
            hindrance = fault.reason;
        }
        const save::Contents contents = file.read();
        auto state = std::make_unique<State>(or_throw(save::make_world(contents.world)), options);
        state->take_in(path, contents);
        if (!folder) return state;
        if (!contents.intact) hindrance = "it is damaged";
        if (hindrance) {
            state->warn_of_copy(*hindrance);
        } else {
            state->file_.emplace(std::move(file));
        }
        state->keep_saving(*folder);
        return state;
    }

    void keep_saving(const fs::path& folder) {
        folder_ = folder;
        if (!options_.autosave) return;
        thread_ = std::jthread([this](const std::stop_token& stop) {
            std::mutex idle;
            std::unique_lock lock(idle);
            std::condition_variable_any stopped;
            bool failed = false;
            for (std::uint64_t look = 1;; ++look) {
                stopped.wait_for(lock, stop, failed ? kBetweenRetries : kBetweenWrites, [] { return false; });
                if (stop.stop_requested()) return;
                failed = !write_unasked(failed || look % kLooksForPlayer == 0);
            }
        });
    }

    /// `thorough` writes the player and the recipe even if no block has changed.
    Result<void> write(bool thorough) {
        const platform::Uninterrupted whole;
        const std::lock_guard writing(writing_);
        fs::path target = status().file;
        Changes changes;
        return settle(attempting("save to", target,
                                 [&] {
                                     changes = take_changes(thorough);
                                     store(changes, target);
                                 }),
                      changes);
    }

    Result<void> save_as(const fs::path& path) {
        const platform::Uninterrupted whole;
        const std::lock_guard writing(writing_);
        Changes changes;
        Result<void> done = attempting("save to", path, [&] {
            changes = take_changes(true);
            create(path);
            // One that was only read is from now on like any other.
            if (!folder_) keep_saving(path.has_parent_path() ? path.parent_path() : ".");
        });
        if (done) return settle({}, changes);
        const std::lock_guard lock(mutex);
        put_back(changes);
        return done;
    }

    void restyle(const World& world) {
        const std::lock_guard lock(mutex);
        if (is_same_world(world, build_.voxels().world())) return;
        if (identity_of(world) != identity) refuse("these edits belong to another world", "carry them over instead");
        collect();
        save::Build next(world, options_.threads);
        warn_of(next.put(build_.all()));
        build_ = std::move(next);
        collected_ = build_.voxels().revision();
        waiting_.world = world;
    }

    CarryReport carry_from(const save::Build& other) {
        CarryReport report;
        const std::vector<save::NamedChunk> chunks = build().carried_from(other, report);
        const std::lock_guard lock(mutex);
        warn_of(build_.put(chunks));
        // A name may have changed where its stand-in has not.
        for (const save::NamedChunk& chunk : chunks) waiting_.chunks[chunk.at] = chunk;
        return report;
    }

    void set_player(const Player& moved) {
        const std::lock_guard lock(mutex);
        if (player != moved) waiting_.player = player = moved;
    }

    [[nodiscard]] save::Build build() const {
        const std::lock_guard lock(mutex);
        return build_;
    }

    [[nodiscard]] VoxelWorld voxels() const {
        const std::lock_guard lock(mutex);
        return build_.voxels();
    }

    [[nodiscard]] SaveStatus status() const {
        const std::lock_guard lock(mutex);
        const std::uint64_t revision = build_.voxels().revision();
        const bool unsaved = in_flight_ || revision != collected_ || !waiting_.chunks.empty();
        return {.file = path_, .has_edits = revision > 0, .unsaved = unsaved, .error = error_};
    }

    // These three never change once it is loaded.
    const WorldIdentity identity;
    std::vector<ChunkPos> damaged;
    bool intact = true;

    /// Guards all below but the file and the folder. It is never held while the disk is waited for.
    mutable std::mutex mutex;
    std::optional<Player> player;
    std::vector<std::string> warnings;
    std::function<void()> tell;

  private:
    /// For the thread and the destructor, which an exception would end the program from.
    bool write_unasked(bool thorough) try { return write(thorough).has_value(); } catch (const std::bad_alloc&) {
        return false;
    }

    void take_in(const fs::path& path, const save::Contents& contents) {
        path_ = path;
        player = contents.player;
        intact = contents.intact;
        damaged.assign(contents.damaged.begin(), contents.damaged.end());
        if (!damaged.empty()) warnings.push_back(damage_in_words(path, contents.damaged));
        if (!contents.intact)
            warnings.push_back(fmt::format("'{}' has damaged pages; all that could be read is shown", as_text(path)));
        warn_of(build_.put(contents.chunks));
        collected_ = build_.voxels().revision();
    }

    void warn_of(const std::set<std::string>& lacking) {
        if (lacking.empty()) return;
        std::string warning = fmt::format(
            "the edits use {}, which the recipe lacks: clay stands in, and the save keeps "
            "the {}",
            quoted_list({lacking.begin(), lacking.end()}), lacking.size() == 1 ? "name" : "names");
        if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
    }

    void warn_of_copy(const std::string& reason) {
        const std::lock_guard lock(mutex);
        warnings.push_back(
            fmt::format("'{}' is left as it is, since {}: edits made here go to a copy", as_text(path_), reason));
    }

    // The revision is read first, so that an edit made meanwhile is at worst written twice.
    void collect() {
        const std::uint64_t revision = build_.voxels().revision();
        if (revision == collected_) return;
        save::ChunkChanges newer = build_.changed_since(collected_);
        newer.merge(waiting_.chunks);
        waiting_.chunks = std::move(newer);
        collected_ = revision;
    }

    Changes take_changes(bool thorough) {
        const std::lock_guard lock(mutex);
        collect();
        in_flight_ = needs_file_ || !waiting_.chunks.empty();
        return in_flight_ || thorough ? std::exchange(waiting_, {}) : Changes();
    }

    void put_back(Changes& changes) {
        waiting_.chunks.merge(changes.chunks);
        if (!waiting_.world) waiting_.world = changes.world;
        if (!waiting_.player) waiting_.player = changes.player;
        in_flight_ = needs_file_;
    }

    Result<void> settle(Result<void> done, Changes& changes) {
        const std::lock_guard lock(mutex);
        const bool is_news = done ? in_flight_ || error_ : !error_ || error_->message != done.error().message;
        in_flight_ = false;
        error_ = done ? std::nullopt : std::optional(done.error());
        if (!done) put_back(changes);
        if (is_news && tell) tell();
        return done;
    }

    void store(const Changes& changes, fs::path& target) {
        try {
            if (file_ && !changes.empty()) file_->write(changes);
        } catch (const Fault& fault) {
            if (fault.kind != Fault::Kind::taken && fault.kind != Fault::Kind::damaged) throw;
            file_.reset();
            needs_file_ = true;
            warn_of_copy(fault.reason);
        }
        if (file_ || (changes.chunks.empty() && !needs_file_)) return;
        if (!folder_) refuse("this save was opened only to be read", "save it under a new name");
        target = *folder_;
        std::error_code error;
        fs::create_directories(target, error);
        if (error) throw Fault{Fault::Kind::other, error.message()};
        for (int number = 1; !file_; ++number) {
            try {
                create(target = *folder_ / usual_name(voxels().world(), number));
            } catch (const Fault& fault) {
                if (fault.kind != Fault::Kind::taken) throw;
            }
        }
    }

    void create(const fs::path& path) {
        std::unique_lock lock(mutex);
        const Changes everything{build_.changed_since(0), build_.voxels().world(), player};
        lock.unlock();
        save::File file = save::File::create(path, everything, options_.threads);
        file_.emplace(std::move(file));
        needs_file_ = false;
        lock.lock();
        path_ = path;
    }

    const SaveOptions options_;
    save::Build build_;
    std::uint64_t collected_ = 0;  ///< The revision up to which edits are waiting, in flight or written.
    Changes waiting_;
    bool in_flight_ = false;
    fs::path path_;
    std::optional<Error> error_;

    std::mutex writing_;  ///< Held through a write. Guards these three.
    std::optional<save::File> file_;
    bool needs_file_ = false;  ///< The last one was lost, with edits in it.
    std::optional<fs::path> folder_;
    std::jthread thread_;
};

Save::Save(std::unique_ptr<State> state) : state_(std::move(state)) {}
Save::Save(Save&&) noexcept = default;
Save& Save::operator=(Save&&) noexcept = default;
Save::~Save() = default;

Result<Save> Save::start(const World& world, const fs::path& folder, const SaveOptions& options) {
    return attempting("save to", folder, [&] {
        auto state = std::make_unique<State>(world, options);
        state->keep_saving(folder);
        return Save(std::move(state));
    });
}

Result<Save> Save::open(const fs::path& file, const fs::path& folder, const SaveOptions& options) {
    return attempting("open", file, [&] { return Save(State::load(file, folder, options)); });
}

Result<Save> Save::read(const fs::path& file, Threads threads) {
    const SaveOptions after_save_as{.autosave = threads.count != 1, .threads = threads};
    return attempting("open", file, [&] { return Save(State::load(file, {}, after_save_as)); });
}

VoxelWorld Save::voxels() const { return state_->voxels(); }
WorldIdentity Save::identity() const { return state_->identity; }

Result<void> Save::restyle(const World& world) {
    return catching_failure([&] { state_->restyle(world); });
}

Result<CarryReport> Save::carry_from(const Save& other) {
    return catching_failure([&] { return state_->carry_from(other.state_->build()); });
}

std::optional<Player> Save::player() const {
    const std::lock_guard lock(state_->mutex);
    return state_->player;
}

void Save::set_player(const Player& player) { state_->set_player(player); }
Result<void> Save::flush() { return state_->write(true); }
Result<void> Save::save_as(const fs::path& file) { return state_->save_as(file); }
SaveStatus Save::status() const { return state_->status(); }

void Save::on_change(std::function<void()> tell) {
    const std::lock_guard lock(state_->mutex);
    state_->tell = std::move(tell);
}

std::vector<std::string> Save::warnings() const {
    const std::lock_guard lock(state_->mutex);
    return state_->warnings;
}

std::vector<ChunkPos> Save::damaged_chunks() const { return state_->damaged; }
bool Save::is_damaged() const { return !state_->intact || !state_->damaged.empty(); }

}  // namespace drumlin
