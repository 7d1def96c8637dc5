#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <drumlin/recipe.hpp>
#include <drumlin/result.hpp>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/files.hpp"

namespace drumlin::exporting {

/// Fails if `path` is one of `inputs`, under whatever name.
[[nodiscard]] Result<void> check_not_input(const std::filesystem::path& path, std::span<const Source> inputs);
/// Fails if the disk of `folder` has less than `bytes` free. `name` follows "cannot write" in the error.
[[nodiscard]] Result<void> check_disk(const std::filesystem::path& folder, std::uint64_t bytes, std::string_view name);
/// `error`, if it is one, in a user's words. Likewise for `name`.
[[nodiscard]] Result<void> explain_writing(std::string_view name, std::error_code error);

/// Where an export's bytes go: a file that appears only on `publish`, or else straight to a stream
/// (standard output, a pipe or a device). Errors name the path as the user gave it.
class Output {
  public:
    /// Follows links. Refuses a folder, and any of `inputs` under whatever name.
    [[nodiscard]] Result<void> open(const std::filesystem::path& path, std::span<const Source> inputs);
    /// A file at `draft`, which errors call `shown`.
    [[nodiscard]] Result<void> open_part(const std::filesystem::path& draft, const std::filesystem::path& shown);
    /// A stream that appends to `bytes`, which must outlive it.
    void open_memory(std::vector<std::byte>& bytes) { memory_ = &bytes; }

    /// The file that will appear; absent for a stream.
    [[nodiscard]] const std::optional<std::filesystem::path>& target() const { return target_; }
    [[nodiscard]] std::uint64_t bytes_written() const { return bytes_written_; }

    /// Fails if the disk has less than this free.
    [[nodiscard]] Result<void> check_room(std::uint64_t bytes) const;
    /// Checks for room and claims it, for a file of exactly this size.
    [[nodiscard]] Result<void> reserve(std::uint64_t bytes);
    [[nodiscard]] Result<void> write(std::span<const std::byte> bytes);
    [[nodiscard]] Result<void> write(std::string_view text) { return write(std::as_bytes(std::span(text))); }
    /// Only for a file that will appear, not a stream. Threads may call it at once, for different bytes.
    [[nodiscard]] Result<void> write_at(std::uint64_t offset, std::span<const std::byte> bytes);

    /// Close every file of an export before publishing any: after that, only a rename can fail.
    [[nodiscard]] Result<void> close();
    /// Where a file that will appear can be read, between `close` and `publish`.
    [[nodiscard]] const std::filesystem::path& draft() const { return file_.draft(); }
    [[nodiscard]] Result<void> publish();
    /// False, leaving it be, if there is a file at the target by now.
    [[nodiscard]] Result<bool> publish_if_absent();

    /// `error`, if it is one, as a failure to write this.
    [[nodiscard]] Result<void> explain(std::error_code error) const { return explain_writing(name_, error); }

  private:
    std::string name_;
    std::optional<std::filesystem::path> target_;
    platform::File file_;
    std::vector<std::byte>* memory_ = nullptr;
    std::atomic<std::uint64_t> bytes_written_ = 0;
};

}  // namespace drumlin::exporting
