#pragma once

#include <span>
#include <vector>

#include "field/columns.hpp"
#include "field/mask_kernels.hpp"

namespace drumlin::field {

/// Some conditions on some columns, taken apart: `and`, `or` and `not` are gates, which are fed by comparisons.
/// What the columns' values settle at every y is left out. It points into the columns.
struct Circuit {
    Circuit(const Columns& columns, std::span<const std::size_t> conditions);

    [[nodiscard]] std::size_t bytes() const;

    /// Each comes after those that it reads.
    struct Gate {
        enum class Role : std::uint8_t { both, either, opposite, edge, test };
        Role role;
        std::array<std::uint32_t, 2> reads{};  ///< Gates; or the first is the number of an edge.
    };

    /// A comparison of y with a flat value. It cuts each column in two, so no layer need be computed.
    struct Edge {
        Comparison comparison;
        Interval interval;
        Type type = Type::f64;
        const std::byte* values = nullptr;  ///< Null if the interval is a single value.
    };

    /// Any other comparison. Its second value may be a double where the first is a float, if it has no flat axis.
    struct Test {
        std::uint32_t gate;
        Comparison comparison;
    };

    /// Tests that share values which fill a slab, and so are best computed together.
    struct Group {
        Tape tape;  ///< It has two outputs for each test. Its inputs are those below, of which the first is y.
        std::vector<Test> tests;
        std::vector<Columns::Values> inputs;
        std::vector<Interval> intervals;
        std::size_t wide_steps = 0;  ///< Those that fill a slab.
        bool graded = false;         ///< It reads y other than as a noise does, so bounds tell more of fewer layers.
    };

    std::vector<Gate> gates;
    std::vector<Edge> edges;
    std::vector<Group> groups;
    std::vector<std::uint32_t> outputs;  ///< A gate for each condition.
};

}  // namespace drumlin::field
