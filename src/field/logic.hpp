#pragma once

#include <cstdint>
#include <vector>

#include "field/program.hpp"
#include "field/runner.hpp"

namespace drumlin::field {

/// Runs tapes whose outputs are conditions. The comparisons behind them give bits, on which `and`, `or` and `not`
/// take a thirty-second of the work that they would on floats. Keeps its buffers from one call to the next.
class Logic {
  public:
    /// The tape need not be finished, but its inputs must have their axes.
    void run(const Program& program, const Tape& tape, std::span<const void* const> inputs, const Extent& extent);

    /// A bit for each sample, in whole words for each layer; any spare bits are unspecified.
    [[nodiscard]] std::span<const std::uint32_t> bits(NodeId output) const {
        return {&words_[gates_[output].first_word], word_count_};
    }

  private:
    enum class Role : std::uint8_t { unused, both, either, opposite, comparison, value };

    struct Gate {
        Axes axes = 0;
        bool wanted = false;
        Role role = Role::unused;
        std::size_t first_word = 0;
    };

    void plan(const Tape& tape);
    [[nodiscard]] Role role_of(const Tape& tape, NodeId id) const;
    [[nodiscard]] bool layerwise(Axes axes) const;
    void compare(BitKernel kernel, const Step& a, const void* a_values, const Step& b, const void* b_values,
                 std::uint32_t* out) const;
    void read_value(const Program& program, NodeId step, std::uint32_t* out);

    Extent extent_{};
    std::size_t word_count_ = 0;
    std::vector<Gate> gates_;
    std::vector<NodeId> operands_;  ///< The steps whose values the gates read, in the order in which they do.
    std::vector<std::uint32_t> words_;
    std::vector<double> spread_;
    TapeEditor editor_;
    Tape numbers_;
    Runner runner_;
};

}  // namespace drumlin::field
