#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "export/output.hpp"

namespace drumlin::exporting::scene {

/// Runs of bytes that grow side by side, in one temporary file. Its methods throw a `Failure`.
class Spool {
  public:
    using Run = std::size_t;

    /// Errors name `purpose`, which must outlive it.
    explicit Spool(const Output& purpose);

    [[nodiscard]] Run add_run();
    void append(Run run, std::span<const std::byte> bytes);
    [[nodiscard]] std::uint64_t size(Run run) const { return runs_[run].size; }
    [[nodiscard]] std::uint64_t total_size() const { return total_; }
    /// Gives the run back in the parts that it came in.
    void replay(Run run, const std::function<void(std::span<const std::byte>)>& take);

  private:
    struct Part {
        std::fpos_t place;
        std::size_t size;
    };
    struct Parts {
        std::vector<Part> list;
        std::uint64_t size = 0;
    };

    void check(bool worked) const;

    const Output& purpose_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::vector<Parts> runs_;
    std::uint64_t total_ = 0;
};

}  // namespace drumlin::exporting::scene
