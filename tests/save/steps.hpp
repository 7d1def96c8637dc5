#pragma once

// The edits that the writer makes, one after another, until it is killed.

#include <chrono>
#include <drumlin/blocks.hpp>

namespace drumlin::test {

inline constexpr const char* kWriterRecipe = "[fields]\nheight = -100";

/// Each has a place of its own in the air. Neighbouring ones fall in different chunks about the origin.
[[nodiscard]] inline BlockPos place_of_step(std::int64_t step) {
    return {step % 7 * 20 - 64, step / 7 / 64, step / 7 % 64 - 32};
}
[[nodiscard]] inline BlockId block_of_step(std::int64_t step) { return static_cast<BlockId>(2 + step % 37); }

/// The same in every process.
[[nodiscard]] inline std::int64_t milliseconds_now() {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

}  // namespace drumlin::test
