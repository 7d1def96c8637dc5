#pragma once

// All that exports need of the operating system beyond <filesystem>. A port replaces platform_posix.cpp.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <system_error>

namespace drumlin::exporting {

/// A file open for writing, without a buffer. Open it once, in one of three ways.
class File {
  public:
    File() = default;
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    /// Deletes a draft that was not published.
    ~File();

    [[nodiscard]] std::error_code open_standard_output();
    /// A pipe or a device.
    [[nodiscard]] std::error_code open_existing(const std::filesystem::path& path);
    /// A new file in the folder of `target`, to take its place and permissions later. Where the file system
    /// allows, it has no name until `close`, so that even a killed process leaves nothing behind.
    [[nodiscard]] std::error_code open_draft(const std::filesystem::path& target);

    /// Claims disk space in advance, if the file system can.
    [[nodiscard]] std::error_code reserve(std::uint64_t bytes) const;
    /// After what was last written, or at `offset` in a draft, which leaves that place as it was.
    [[nodiscard]] std::error_code write(std::span<const std::byte> bytes,
                                        std::optional<std::uint64_t> offset = {}) const;
    /// Reports the errors that some file systems hold back until now.
    [[nodiscard]] std::error_code close();
    /// Renames a closed draft over its target.
    [[nodiscard]] std::error_code publish();
    /// Likewise, but fails with `file_exists` rather than replace anything, even in a race with another machine.
    [[nodiscard]] std::error_code publish_if_absent();

  private:
    int descriptor_ = -1;
    std::filesystem::path target_;
    std::filesystem::path draft_;  ///< Empty while it has no name.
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
    [[nodiscard]] bool held() const { return descriptor_ >= 0; }

  private:
    int descriptor_ = -1;
};

/// Whether `path` leads to what standard output is open on, as /dev/stdout does.
[[nodiscard]] bool is_standard_output(const std::filesystem::path& path);

}  // namespace drumlin::exporting
