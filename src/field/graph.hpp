#pragma once

#include <drumlin/simd.hpp>
#include <functional>
#include <initializer_list>
#include <memory>
#include <memory_resource>
#include <string>
#include <unordered_map>
#include <vector>

#include "field/node.hpp"
#include "field/sampler.hpp"

namespace drumlin::field {

/// Every field of a world, as typed operations. Constants are folded, by the same kernels that
/// sample, and equal operations are shared as they are added.
///
/// An operation is 64-bit if an operand is, and otherwise 32-bit; but operands that adapt do not count,
/// and among themselves work in 64 bits. The first three nodes are the coordinates, so an `AxisIndex`
/// is also a `NodeId`.
class Graph {
  public:
    /// How much work building may take, in nodes made or visited: a recipe's functions can
    /// expand exponentially. Passing it throws a `Failure`.
    static constexpr std::size_t kMaxSteps = 3'000'000;

    Graph(Simd simd, bool optimise);

    [[nodiscard]] Simd simd() const { return simd_; }
    [[nodiscard]] bool optimises() const { return optimise_; }
    [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }
    [[nodiscard]] bool is_constant(NodeId id) const { return nodes_[id].op == Op::constant; }

    NodeId constant(double value);
    /// A whole number below 2^24, which is exact in either type and so is kept in the faster.
    NodeId index(std::size_t value);
    NodeId truth(bool holds) { return index(holds ? 1 : 0); }
    NodeId apply(Op op, std::initializer_list<NodeId> args);
    NodeId sample(const Sampler& sampler, Type operand_type, std::span<const NodeId> args);

    /// The value that `root` has at other coordinates, given in storage order.
    NodeId move(NodeId root, const std::array<NodeId, kAxisCount>& coordinates);

    /// The value that `root` has `offset` metres further along an axis.
    NodeId shift(NodeId root, AxisIndex axis, double offset);

    // A choice is a chain of `select`s among indexes. These keep its conditions in view of interval bounds.
    NodeId relabel(NodeId choice, const std::function<std::size_t(std::size_t)>& label);
    NodeId chooses(NodeId choice, std::size_t index);

    /// The sampler with this key, made only the first time. `bytes` is about what it holds.
    const Sampler& keep(const std::string& key, std::size_t bytes,
                        const std::function<std::unique_ptr<Sampler>()>& make);

    /// Copies of some nodes, numbered afresh. Each comes after its arguments, and as near its first use as may be.
    struct Extract {
        std::vector<Node> nodes;
        std::vector<NodeId> originals;  ///< Their numbers in the graph.
        std::vector<NodeId> roots;
    };

    /// What `roots` need. A node in `given` becomes an input, numbered by its place there after the coordinates.
    [[nodiscard]] Extract extract(std::span<const NodeId> roots, std::span<const NodeId> given = {}) const;

    void spend(std::size_t steps);

  private:
    struct Identity {
        std::size_t operator()(const Node& node) const;
        bool operator()(const Node& a, const Node& b) const;
    };

    /// A choice, as far as it has been followed.
    struct Chain {
        NodeId rest;
        NodeId earlier;  ///< Whether a link before the rest holds.
        /// For each index that has been passed: whether an earlier link holds, and whether its own does.
        std::unordered_map<std::size_t, std::array<NodeId, 2>> links = {};
    };

    NodeId add(Node node);
    NodeId fold(const Node& node);
    [[nodiscard]] Type common_type(Op op, std::span<const NodeId> operands) const;
    NodeId convert(NodeId id, Type type);

    Simd simd_;
    bool optimise_;
    std::size_t steps_ = 0;
    std::vector<Node> nodes_;
    std::pmr::monotonic_buffer_resource memory_;
    std::pmr::unordered_map<Node, NodeId, Identity, Identity> known_{&memory_};
    std::unordered_map<NodeId, Chain> chains_;
    std::unordered_map<std::string, std::unique_ptr<Sampler>> samplers_;
};

}  // namespace drumlin::field
