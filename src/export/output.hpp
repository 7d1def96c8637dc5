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

#include "export/platform.hpp"

namespace drumlin::exporting {

/// Where an export's bytes go: a file that appears only on `publish`, or else straight to a stream
/// (standard output, a pipe or a device). Errors name the path as the user gave it.
class Output {
  public:
    /// Follows links. Refuses a folder, and any of `inputs` under whatever name.
    [[nodiscard]] Result<void> open(const std::filesystem::path& path, std::span<const Source> inputs);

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
    [[nodiscard]] Result<void> publish();

  private:
    [[nodiscard]] Result<void> explain(std::error_code error) const;

    std::string name_;
    std::optional<std::filesystem::path> target_;
    File file_;
    std::atomic<std::uint64_t> bytes_written_ = 0;
};

}  // namespace drumlin::exporting
