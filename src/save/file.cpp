#include "save/file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>

#include "base/parallel.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"
#include "save/tables.hpp"

namespace drumlin::save {
namespace {

namespace fs = std::filesystem;
using Kind = Fault::Kind;

/// A reader waits out the longest of writes. A writer soon says that it is held up, and tries again.
constexpr int kReaderPatience = 30'000;
constexpr int kWriterPatience = 2'000;
/// Fewer chunks are not worth waking other threads for.
constexpr std::size_t kManyChunks = 32;

fs::path hidden_beside(const fs::path& save, std::string_view ending) {
    std::error_code error;
    fs::path path = fs::weakly_canonical(fs::absolute(save, error), error);
    if (error) throw Fault{Kind::other, error.message()};
    return path.replace_filename(fs::path(".").concat(path.filename().native()).concat(ending));
}

[[noreturn]] void throw_taken() {
    throw Fault{Kind::taken, "it exists already", "a save never replaces a file: choose another name"};
}

[[noreturn]] void throw_truncated(const Header& header) {
    throw Fault{Kind::other,
                header.is_whole()
                    ? fmt::format("it is truncated, to {} of its {} bytes", header.file_size, header.stated_size())
                    : "it is truncated, to less than its header",
                "if it is a copy, copy it again"};
}

void check_kind(const Header& header) {
    if (header.file_size == 0) throw Fault{Kind::other, "it is empty"};
    if (!header.is_sqlite()) throw Fault{Kind::other, "it is not a Drumlin save"};
    if (!header.is_whole()) throw_truncated(header);
    if (header.application_id() != kApplicationId || header.user_version() == 0)
        throw Fault{Kind::other, "it is another program's SQLite database, not a Drumlin save"};
    if (header.user_version() > kFormatVersion) {
        throw Fault{Kind::other,
                    fmt::format("it was made by a newer Drumlin, in format {}, and this one reads up to format {}",
                                header.user_version(), kFormatVersion),
                    "update Drumlin"};
    }
}

/// Never a pipe, from which looking would take bytes.
std::optional<Header> header_of(const fs::path& path) try {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) return {};
    return Database(path, Database::Open::existing).header();
} catch (const Fault&) {
    return {};
}

const fs::path& plain_file(const fs::path& path) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) throw Fault{Kind::other, error ? error.message() : "it is not a plain file"};
    return path;
}

/// Changes, compressed before any lock is taken.
class Batch {
  public:
    Batch(const Changes& changes, Threads threads) : changes_(changes) {
        std::vector<const NamedChunk*> chunks;
        for (const auto& [at, chunk] : changes.chunks) chunk ? chunks.push_back(&*chunk) : reverted_.push_back(at);
        rows_.resize(chunks.size());
        share_out_in_order(chunks.size(), chunks.size() < kManyChunks ? 1 : threads.count,
                           [&](std::size_t i) { rows_[i] = encode(*chunks[i]); });
    }

    void write_to(Database& database) const {
        if (changes_.world) write_world(database, *changes_.world);
        if (changes_.player) write_player(database, *changes_.player);
        write_chunks(database, rows_, reverted_);
    }

  private:
    const Changes& changes_;
    std::vector<ChunkRow> rows_;
    std::vector<ChunkPos> reverted_;
};

void write_draft(const fs::path& draft, const Changes& everything, Threads threads) {
    Database database(draft, Database::Open::or_create);
    database.run("PRAGMA journal_mode = OFF; BEGIN");
    create_tables(database);
    Batch(everything, threads).write_to(database);
    database.run("COMMIT");
}

// A new link, unlike a new name, replaces nothing. Where there are no links, an empty file takes the name first.
void publish_draft(const fs::path& draft, const fs::path& path) {
    std::error_code error;
    fs::create_hard_link(draft, path, error);
    if (!error) return;
    error = platform::create_file(path, {});
    if (error == std::errc::file_exists) throw_taken();
    if (error) throw Fault{Kind::other, error.message()};
    fs::rename(draft, path, error);
    if (!error) return;
    std::error_code ignored;
    fs::remove(path, ignored);
    throw Fault{Kind::other, error.message()};
}

}  // namespace

Claim::Claim(const fs::path& save) try : path_(hidden_beside(save, ".lock")), lock_(path_, Database::Open::or_create) {
    lock_.run("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    remove_.set([this] {
        std::error_code ignored;
        fs::remove(path_, ignored);
    });
} catch (const Fault& fault) {
    if (fault.kind == Kind::busy) throw Fault{Kind::taken, "another viewer has it open"};
    if (fault.kind == Kind::no_memory) throw;
    throw Fault{Kind::other, "no file can be made in its folder"};
}

File::File(const fs::path& path, Threads threads)
    : path_(path), threads_(threads), database_(plain_file(path), Database::Open::existing) {
    check_kind(database_.header());
    database_.wait_when_busy(kReaderPatience);
}

File File::create(const fs::path& path, const Changes& everything, Threads threads) {
    std::error_code ignored;
    const auto is_taken = [&] { return fs::exists(fs::symlink_status(path, ignored)); };
    if (is_taken()) throw_taken();
    if (!path.has_filename()) throw Fault{Kind::other, "that names a folder, not a file"};
    if (!fs::is_directory(fs::absolute(path, ignored).parent_path(), ignored))
        throw Fault{Kind::other, "there is no such folder", "create its folder first"};
    auto claim = std::make_unique<Claim>(path);
    if (is_taken()) throw_taken();

    // A killed writer of an earlier save by this name may have left these. Its journal would be played into this one.
    const fs::path draft = hidden_beside(path, ".draft");
    fs::remove(draft, ignored);
    fs::remove(fs::path(path).concat("-journal"), ignored);
    try {
        write_draft(draft, everything, threads);
        publish_draft(draft, path);
    } catch (...) {
        fs::remove(draft, ignored);
        throw;
    }
    fs::remove(draft, ignored);
    File file(path, threads);
    file.claim_ = std::move(claim);
    return file;
}

void File::claim() {
    if (database_.is_read_only()) throw Fault{Kind::other, "it is read-only"};
    claim_ = std::make_unique<Claim>(path_);
}

// The length is judged only once SQLite has waited for a writer, or undone the work of one that was killed.
template <class Work>
auto File::reading(const Work& work) {
    const auto check_length = [&] {
        if (const Header header = database_.header(); header.file_size < header.stated_size()) throw_truncated(header);
    };
    const Transaction transaction(database_, "BEGIN");
    try {
        database_.run("SELECT 1 FROM world");
    } catch (const Fault& fault) {
        if (fault.kind == Kind::damaged) check_length();
        throw;
    }
    check_length();
    return work();
}

StoredWorld File::world() {
    return reading([&] { return read_world(database_); });
}

SaveSummary File::summary() {
    return reading([&] { return read_summary(database_); });
}

Contents File::read() {
    std::vector<ChunkRow> rows;
    Contents contents = reading([&] {
        Contents found{
            .world = read_world(database_), .player = read_player(database_), .intact = is_intact(database_)};
        rows = read_chunks(database_, found.intact);
        writes_ = read_write_count(database_);
        return found;
    });
    std::vector<std::optional<NamedChunk>> chunks(rows.size());
    const std::vector<bool> fits = affordable(rows);
    share_out_in_order(rows.size(), rows.size() < kManyChunks ? 1 : threads_.count, [&](std::size_t i) {
        if (fits[i]) chunks[i] = decode(rows[i]);
    });
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (std::optional<NamedChunk>& chunk = chunks[i]) {
            contents.chunks.push_back(std::move(*chunk));
        } else {
            damaged_.insert(rows[i].at);
        }
    }
    contents.damaged = damaged_;
    return contents;
}

void File::write(const Changes& changes) {
    const Batch batch(changes, threads_);
    database_.wait_when_busy(kWriterPatience);
    Transaction transaction(database_, "BEGIN IMMEDIATE");
    // A claim knows the file by its path alone, and some network file systems have no locks.
    if (read_write_count(database_) != writes_) throw Fault{Kind::taken, "another program has changed it"};
    count_write(database_);
    for (const ChunkPos& at : damaged_) {
        if (changes.chunks.contains(at)) set_aside(database_, at);
    }
    batch.write_to(database_);
    transaction.commit();
    ++writes_;
    std::erase_if(damaged_, [&](const ChunkPos& at) { return changes.chunks.contains(at); });
}

Error explain(const Fault& fault, std::string_view verb, const fs::path& path) {
    return {.message = fmt::format("cannot {} '{}': {}", verb, as_text(path), fault.reason),
            .help = fault.help,
            .out_of_memory = fault.kind == Kind::no_memory};
}

}  // namespace drumlin::save

namespace drumlin {

Result<SaveSummary> describe_save(const std::filesystem::path& file) {
    return save::attempting("open", file, [&] { return save::File(file).summary(); });
}

Result<World> saved_world(const std::filesystem::path& file) {
    return save::attempting("open", file, [&] { return or_throw(save::make_world(save::File(file).world())); });
}

bool holds_save(const std::filesystem::path& file) {
    const std::optional<save::Header> header = save::header_of(file);
    return header && header->is_sqlite() && header->application_id() == save::kApplicationId;
}

bool is_meant_as_save(const std::filesystem::path& file) {
    if (lower_case(as_text(file.extension())) == kSaveExtension) return true;
    const std::optional<save::Header> header = save::header_of(file);
    return header && header->is_sqlite();
}

}  // namespace drumlin
