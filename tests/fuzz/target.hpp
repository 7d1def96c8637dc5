#pragma once

// What the fuzzer attacks. None of this needs libFuzzer, so the ordinary tests can run it too.

#include <drumlin/files.hpp>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/support.hpp"

namespace drumlin::test::fuzz {

using Texts = std::vector<std::string>;

struct Target {
    std::string_view name;
    /// Whether the product accepted the input. Throws if it broke a promise.
    bool (*check)(std::string_view input);
    /// Inputs that it accepts.
    Texts (*seeds)();
    /// Worth putting into them.
    Texts (*words)();
    bool is_text = false;
};

extern const Target kRecipes;
extern const Target kPoints;
extern const Target kVox;
extern const Target kSaves;

void require(bool holds, const std::string& promise);

/// Whether it failed, in which case its error must be fit to show.
template <class T>
bool refused(const Result<T>& result) {
    if (!result) require(!result.error().message.empty() && render(result.error()).ends_with('\n'), "errors say why");
    return !result;
}

[[nodiscard]] std::string read_file(const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, std::string_view bytes);

}  // namespace drumlin::test::fuzz
