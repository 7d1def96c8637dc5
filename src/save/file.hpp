#pragma once

// Saves on disk. Whatever fails throws a `Fault`, and leaves the file as it was.

#include <set>

#include "base/failure.hpp"
#include "platform/stop.hpp"
#include "save/build.hpp"
#include "save/database.hpp"
#include "save/stored_world.hpp"

namespace drumlin::save {

struct Contents {
    StoredWorld world;
    std::optional<Player> player = {};
    std::vector<NamedChunk> chunks = {};
    std::set<ChunkPos> damaged = {};
    bool intact = true;  ///< If not, chunks may be missing besides, and writing could do more harm.
};

/// What has yet to be written.
struct Changes {
    ChunkChanges chunks = {};
    std::optional<World> world = {};
    std::optional<Player> player = {};

    [[nodiscard]] bool empty() const { return chunks.empty() && !world && !player; }
};

/// The right to write a save: a lock on an empty file beside it, which ends with the process at the latest.
/// A lock on the save itself would keep readers out.
class Claim {
  public:
    explicit Claim(const std::filesystem::path& save);

  private:
    std::filesystem::path path_;
    Database lock_;
    platform::Cleanup remove_;
};

class File {
  public:
    /// Refuses all but a save of a format that this release knows.
    explicit File(const std::filesystem::path& path, Threads threads = {});
    /// A claimed file, which appears whole or not at all. `everything` must have a world.
    [[nodiscard]] static File create(const std::filesystem::path& path, const Changes& everything, Threads threads);

    /// Claim, then read, and then write.
    void claim();
    [[nodiscard]] Contents read();
    /// All of them or none.
    void write(const Changes& changes);

    [[nodiscard]] StoredWorld world();
    [[nodiscard]] SaveSummary summary();

  private:
    template <class Work>
    auto reading(const Work& work);

    std::filesystem::path path_;
    Threads threads_;
    std::unique_ptr<Claim> claim_;
    Database database_;
    std::int64_t writes_ = 0;
    std::set<ChunkPos> damaged_;
};

/// `verb` is like "open".
[[nodiscard]] Error explain(const Fault& fault, std::string_view verb, const std::filesystem::path& path);

/// Runs `work`, in which `file` is the one being worked on, and gives whatever it throws as an error.
template <class Work>
auto attempting(std::string_view verb, const std::filesystem::path& file, const Work& work)
    -> Result<decltype(work())> try {
    return catching_failure(work);
} catch (const Fault& fault) {
    return tl::unexpected(explain(fault, verb, file));
} catch (const std::exception& failure) {  // Out of threads.
    return tl::unexpected(explain({Fault::Kind::other, failure.what()}, verb, file));
}

}  // namespace drumlin::save
