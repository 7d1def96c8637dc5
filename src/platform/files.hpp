#pragma once

// What files need of the operating system beyond <filesystem>.

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <system_error>

#include "platform/stop.hpp"

namespace drumlin::platform {

/// A file open for writing, without a buffer. Open it once, in one of four ways.
class File {
  public:
    File() = default;
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    /// Deletes a draft that was not published, as `stop` does.
    ~File();

    [[nodiscard]] std::error_code open_standard_output();
    /// A pipe or a device.
    [[nodiscard]] std::error_code open_existing(const std::filesystem::path& path);
    /// Fails with `file_exists` if anything has that name.
    [[nodiscard]] std::error_code open_new(const std::filesystem::path& path);
    /// A new file in the folder of `target`, to take its place and permissions later. Where the file system
    /// allows, it has no name until `close`, so that even a killed process leaves nothing behind.
    [[nodiscard]] std::error_code open_draft(const std::filesystem::path& target);

    /// Claims disk space in advance, if the file system can.
    [[nodiscard]] std::error_code reserve(std::uint64_t bytes) const;
    /// After what was last written, or at `offset` in a draft, which leaves that place as it was.
    [[nodiscard]] std::error_code write(std::span<const std::byte> bytes, std::optional<std::uint64_t> offset = {});
    /// Returns once what was written is on the disk.
    [[nodiscard]] std::error_code sync() const;
    /// Reports the errors that some file systems hold back until now.
    [[nodiscard]] std::error_code close();
    /// Where a closed draft can be read.
    [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }
    /// Renames a closed draft over its target.
    [[nodiscard]] std::error_code publish();
    /// Likewise, but fails with `file_exists` rather than replace anything, even in a race with another machine.
    [[nodiscard]] std::error_code publish_if_absent();

  private:
    [[nodiscard]] std::error_code name_draft(const std::function<std::error_code(const std::filesystem::path&)>& make);
    /// Takes what it wrote off the front of `bytes`.
    [[nodiscard]] std::error_code write_some(std::span<const std::byte>& bytes,
                                             std::optional<std::uint64_t> offset) const;

    std::intptr_t handle_ = -1;
    std::uint64_t end_ = 0;  ///< Of a draft's writes without an offset.
    std::filesystem::path target_;
    std::filesystem::path draft_;  ///< Empty while it has no name.
    Cleanup remove_draft_;
};

/// Keeps other processes' locks off a file or folder, until it goes or its process does.
class Lock {
  public:
    Lock() = default;
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

    /// False if another has it. A file system without locks lets everyone have it.
    [[nodiscard]] bool take(const std::filesystem::path& path);
    [[nodiscard]] bool held() const { return handle_ != -1; }

  private:
    std::intptr_t handle_ = -1;
};

/// Writes a file through to the disk. Fails with `file_exists` if anything has that name, and leaves nothing behind.
[[nodiscard]] std::error_code create_file(const std::filesystem::path& path, std::string_view bytes);
/// Why this user may not write to a file that exists. Renaming another over it would get round that.
[[nodiscard]] std::error_code check_writable(const std::filesystem::path& path);
/// Whether `path` leads to what standard output is open on, as /dev/stdout does.
[[nodiscard]] bool is_standard_output(const std::filesystem::path& path);

/// Differs after any change to the file that a path leads to, or to which file that is. All 0 if there is none.
using Stamp = std::array<std::int64_t, 5>;
[[nodiscard]] Stamp stamp_of(const std::filesystem::path& path);

/// Empty if it is not known.
[[nodiscard]] std::filesystem::path home_folder();
/// Where this user's programs keep their data, each in a folder of its own.
[[nodiscard]] std::filesystem::path data_folder();
[[nodiscard]] std::filesystem::path font_folder();

}  // namespace drumlin::platform
