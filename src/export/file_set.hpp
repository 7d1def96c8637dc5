#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "export/output.hpp"

namespace drumlin::exporting {

/// What tells a file that an export wrote from one that has been changed since.
struct Fingerprint {
    std::uint64_t bytes = 0;
    std::uint64_t crc = 0;

    friend bool operator==(const Fingerprint&, const Fingerprint&) = default;
};

/// By path from the export's folder, with '/' between the parts.
using Listing = std::map<std::string, Fingerprint>;

/// Absent unless `path` is a plain file that can be read.
[[nodiscard]] std::optional<Fingerprint> fingerprint_of(const std::filesystem::path& path);

/// Of their contents, whatever their names.
[[nodiscard]] std::uint64_t checksum_of(std::span<const Source> inputs);

/// For each of a recipe's names, one that is safe on any system as a file's name or a part of it: ASCII letters,
/// digits, '_' and '-'. No two are the same, in any letter case.
[[nodiscard]] std::vector<std::string> file_names(const std::vector<std::string>& names);

/// The files that an export writes into its folder, or beside its main file. They wait in a hidden folder until all
/// are complete, and the export's manifest or sidecar lists them.
///
/// A file that is already there is replaced only if the earlier list has it and it has not been changed since. Files
/// of that list which are no longer written are removed on the same terms. Nothing else in the folder is touched.
/// Whatever was not published is removed with this object.
class FileSet {
  public:
    /// Writes one file. Threads may call it at once. Fails if the export goes to a stream.
    [[nodiscard]] Result<void> add(const std::string& name, const std::function<Result<void>(Output&)>& write);
    [[nodiscard]] Result<void> add(const std::string& name, std::string_view bytes);
    /// Several that are open at once, in the order of their names.
    [[nodiscard]] Result<void> add_together(std::span<const std::string> names,
                                            const std::function<Result<void>(std::span<Output>)>& write);
    /// Likewise for a library that opens files itself: `write` must create and close a file at the path it is given.
    [[nodiscard]] Result<void> add_by_path(const std::string& name,
                                           const std::function<Result<void>(const std::filesystem::path&)>& write);
    /// Takes back a file that was added.
    void withdraw(const std::string& name);
    /// Fails if the disk has less than this free.
    [[nodiscard]] Result<void> check_room(std::uint64_t bytes) const;

    // The rest is for `export_file`.

    /// The files go in the folder of `record`, the manifest or sidecar, whose older version lists `earlier`.
    void open(const std::filesystem::path& record, Listing earlier, std::span<const Source> inputs);
    /// Creates that folder if it is missing, to be removed again unless something is published.
    [[nodiscard]] Result<void> create_folder();
    [[nodiscard]] const Listing& listing() const { return added_; }
    [[nodiscard]] Result<void> publish();

  private:
    [[nodiscard]] Result<void> open_drafts();
    [[nodiscard]] Result<std::filesystem::path> draft_of(const std::string& name);
    [[nodiscard]] Result<void> enlist(const std::string& name);
    [[nodiscard]] Result<void> check_replaceable(const std::string& name, const Fingerprint& fresh) const;
    void remove_stale() const;

    std::filesystem::path folder_;  ///< Empty for a stream.
    std::filesystem::path drafts_;
    Listing earlier_;
    std::span<const Source> inputs_;
    platform::Cleanup remove_folder_;

    std::mutex mutex_;
    platform::Lock lock_;  ///< Held from when `drafts_` is ours.
    platform::Cleanup remove_drafts_;
    Listing added_;
};

}  // namespace drumlin::exporting
