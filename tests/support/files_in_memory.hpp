#pragma once

#include <drumlin/files.hpp>
#include <map>
#include <string>
#include <utility>

namespace drumlin::test {

class FilesInMemory final : public Assets {
  public:
    /// The bytes of each, by path.
    explicit FilesInMemory(std::map<std::string, std::string> files) : files_(std::move(files)) {}

    [[nodiscard]] const Decoders* decoders() const override { return &standard_decoders(); }
    [[nodiscard]] Result<std::string> read(const std::string& path, std::size_t /*max_bytes*/) const override {
        if (!files_.contains(path)) return fail("there is no '" + path + "'");
        return files_.at(path);
    }

    /// One of them as a recipe, which may name the others.
    [[nodiscard]] Result<Recipe> open(const std::string& path) const {
        return Recipe::parse({path, files_.at(path)}, this);
    }

  private:
    std::map<std::string, std::string> files_;
};

}  // namespace drumlin::test
