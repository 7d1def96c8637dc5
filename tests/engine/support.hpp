#pragma once

#include <cstdint>
#include <drumlin/world.hpp>
#include <string>
#include <vector>

#include "support/results.hpp"

namespace drumlin::test {

// These throw the rendered error.

/// The recipe may name "patches.r16": 45 by 45 samples, level in the west and rough in the east.
[[nodiscard]] World world_of(const std::string& recipe, const WorldOptions& options = {});
/// The field `f` of a recipe with just this expression.
[[nodiscard]] Field field_of(const std::string& expression, const WorldOptions& options = {});
[[nodiscard]] std::vector<float> samples(const Field& field, const Grid& grid, Threads threads = {1});

[[nodiscard]] std::string recipe_for(const std::string& expression);
/// The rendered error from reading the recipe and making its world; empty if there is none.
[[nodiscard]] std::string error_of(const std::string& recipe, const WorldOptions& options = {});
[[nodiscard]] std::string repeated(const std::string& text, std::size_t times);
[[nodiscard]] std::string project_file(const std::string& path);

/// How many trials a property test runs: `DRUMLIN_TEST_EFFORT` multiplies them, for a longer hunt.
[[nodiscard]] std::uint64_t trials(std::uint64_t usual);

[[nodiscard]] inline Grid square(double origin, std::int64_t side, double step = 1) {
    return {{origin, side, step}, {origin, side, step}};
}

/// Ours, because the standard distributions differ between libraries.
class Random {
  public:
    explicit Random(std::uint64_t seed) : state_(seed << 32U) {}

    std::uint64_t bits();
    /// Both ends included.
    std::int64_t whole(std::int64_t low, std::int64_t high);
    double real(double low, double high);
    bool one_in(int n) { return whole(1, n) == 1; }

    template <class T>
    T pick(std::initializer_list<T> options) {
        return options.begin()[whole(0, static_cast<std::int64_t>(options.size()) - 1)];
    }

  private:
    std::uint64_t state_;
};

}  // namespace drumlin::test
