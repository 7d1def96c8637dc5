#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <string_view>

#include "race.hpp"

namespace drumlin::bench {

/// A temporary folder, which goes with it. There can be one at a time.
class Scratch {
  public:
    Scratch() { std::filesystem::create_directory(path_); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
    void empty() const {
        std::filesystem::remove_all(path_);
        std::filesystem::create_directory(path_);
    }

  private:
    std::filesystem::path path_ = std::filesystem::temp_directory_path() / fmt::format("drumlin-bench-{}", seed());
};

}  // namespace drumlin::bench
