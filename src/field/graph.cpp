#include "field/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/failure.hpp"
#include "base/hash.hpp"
#include "field/kernels.hpp"

namespace drumlin::field {

std::size_t Graph::Identity::operator()(const Node& node) const {
    std::uint64_t hash = hash_with(static_cast<std::uint64_t>(node.op), std::bit_cast<std::uint64_t>(node.value));
    for (const NodeId argument : node.arguments()) hash = scramble(hash ^ argument);
    return hash ^ std::hash<const Sampler*>{}(node.sampler);
}

bool Graph::Identity::operator()(const Node& a, const Node& b) const {
    return a.op == b.op && a.type == b.type && a.adapts == b.adapts && a.args == b.args && a.sampler == b.sampler &&
           std::bit_cast<std::uint64_t>(a.value) == std::bit_cast<std::uint64_t>(b.value);
}

Graph::Graph(Simd simd, bool optimise) : simd_(simd), optimise_(optimise) {
    for (const AxisIndex axis : {kX, kZ, kY}) {
        nodes_.push_back({.op = Op::input, .axes = bit_of(axis), .value = static_cast<double>(axis)});
    }
}

void Graph::spend(std::size_t steps) {
    steps_ += steps;
    if (steps_ > kMaxSteps) {
        refuse(fmt::format("the recipe expands to more than {} operations", kMaxSteps),
               "functions are expanded wherever they are called, and slope() repeats its field four times; "
               "put what is used often in a field");
    }
}

NodeId Graph::add(Node node) {
    spend(1);
    if (node.op == Op::select && is_constant(node.args[0])) return node.args[nodes_[node.args[0]].value == 0 ? 2 : 1];
    const bool folds = node.arity > 0 && (node.sampler == nullptr || !node.sampler->traits().costly);
    if (folds && std::ranges::all_of(node.arguments(), [&](NodeId id) { return is_constant(id); })) {
        return fold(node);
    }
    const auto is_truth = [&](NodeId id) { return nodes_[id].truth; };
    node.truth = is_comparison(node.op) || (node.op == Op::constant && (node.value == 0 || node.value == 1)) ||
                 ((node.op == Op::min || node.op == Op::max) && std::ranges::all_of(node.arguments(), is_truth));
    node.axes = 0;
    for (const NodeId argument : node.arguments()) node.axes |= nodes_[argument].axes;

    const auto id = static_cast<NodeId>(nodes_.size());
    if (optimise_) {
        if (const auto [place, added] = known_.try_emplace(node, id); !added) return place->second;
    }
    nodes_.push_back(node);
    return id;
}

NodeId Graph::fold(const Node& node) {
    std::array<Splat, 3> values;
    std::array<Operand, 3> operands;
    for (std::size_t i = 0; i < node.arity; ++i) {
        values[i].fill(nodes_[node.args[i]].type, nodes_[node.args[i]].value);
        operands[i] = {&values[i], 0};
    }
    Splat result;
    node.kernel(constants_of(node), operands.data(), 1, &result);
    return add(
        {.type = node.type, .adapts = node.adapts || node.type == Type::f64, .value = read_value(node.type, &result)});
}

NodeId Graph::constant(double value) { return add({.adapts = true, .value = value}); }

NodeId Graph::index(std::size_t value) {
    return add({.type = Type::f32, .adapts = true, .value = static_cast<double>(value)});
}

NodeId Graph::convert(NodeId id, Type type) {
    if (nodes_[id].type == type) return id;
    const Op op = type == Type::f64 ? Op::widen : Op::narrow;
    return add({.op = op,
                .type = type,
                .adapts = nodes_[id].adapts,
                .arity = 1,
                .args = {id},
                .kernel = kernels_for(simd_, Type::f64).of(op)});
}

Type Graph::common_type(Op op, std::span<const NodeId> operands) const {
    const auto has = [&](Type type, bool adapts) {
        return std::ranges::any_of(operands,
                                   [&](NodeId id) { return nodes_[id].type == type && nodes_[id].adapts == adapts; });
    };
    if (has(Type::f64, false)) return Type::f64;
    if (has(Type::f32, false)) return Type::f32;
    // Choosing among conditions is exact in either type, and 32 bits are faster.
    const bool chooses = op == Op::min || op == Op::max || op == Op::select || is_comparison(op);
    return chooses && !has(Type::f64, true) ? Type::f32 : Type::f64;
}

NodeId Graph::apply(Op op, std::initializer_list<NodeId> args) {
    Node node{.op = op, .arity = static_cast<std::uint8_t>(args.size())};
    std::ranges::copy(args, node.args.begin());
    const bool selects = op == Op::select;
    if (selects && is_constant(node.args[0])) return add(node);

    const std::span<NodeId> numbers = node.arguments().subspan(selects ? 1 : 0);
    const Type type = common_type(op, numbers);
    node.type = is_comparison(op) ? Type::f32 : type;
    node.adapts = is_comparison(op) || std::ranges::all_of(numbers, [&](NodeId id) { return nodes_[id].adapts; });
    node.kernel = kernels_for(simd_, type).of(op);
    for (NodeId& number : numbers) number = convert(number, type);
    return add(node);
}

NodeId Graph::sample(const Sampler& sampler, Type operand_type, std::span<const NodeId> args) {
    Node node{
        .op = Op::sampler, .type = sampler.traits().result, .sampler = &sampler, .kernel = sampler.traits().kernel};
    for (const NodeId argument : args) node.args.at(node.arity++) = convert(argument, operand_type);
    return add(node);
}

NodeId Graph::move(NodeId root, const std::array<NodeId, kAxisCount>& coordinates) {
    // Each node keeps its type, so the result has the very bits that sampling there would give.
    auto [nodes, moved, roots] = extract(std::array{root});
    spend(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        Node& node = nodes[i];
        for (NodeId& argument : node.arguments()) argument = moved[argument];
        if (node.op == Op::input) moved[i] = convert(coordinates.at(node.input()), Type::f64);
        if (node.args != nodes_[moved[i]].args && node.arity > 0) moved[i] = add(node);
    }
    return moved.back();
}

NodeId Graph::shift(NodeId root, AxisIndex axis, double offset) {
    std::array<NodeId, kAxisCount> place{kX, kZ, kY};
    place[axis] = apply(Op::add, {axis, constant(offset)});
    return move(root, place);
}

NodeId Graph::relabel(NodeId choice, const std::function<std::size_t(std::size_t)>& label) {
    const auto label_of = [&](NodeId id) { return index(label(static_cast<std::size_t>(nodes_[id].value))); };
    std::vector<Node> links;
    for (; !is_constant(choice); choice = links.back().args[2]) links.push_back(nodes_[choice]);
    NodeId result = label_of(choice);
    for (; !links.empty(); links.pop_back())
        result = apply(Op::select, {links.back().args[0], label_of(links.back().args[1]), result});
    return result;
}

NodeId Graph::chooses(NodeId choice, std::size_t index) {
    const auto index_at = [&](NodeId id) { return static_cast<std::size_t>(nodes_[id].value); };
    auto& [rest, earlier, links] = chains_.try_emplace(choice, Chain{choice, truth(false)}).first->second;
    while (!links.contains(index) && !is_constant(rest)) {
        const auto [holds, label, next] = nodes_[rest].args;
        links.try_emplace(index_at(label), std::array{earlier, holds});
        earlier = apply(Op::max, {earlier, holds});
        rest = next;
    }
    const auto link = links.find(index);
    if (link == links.end()) return apply(Op::less, {earlier, truth(index_at(rest) == index)});
    return apply(Op::less, {link->second[0], link->second[1]});
}

const Sampler& Graph::keep(const std::string& key, std::size_t bytes,
                           const std::function<std::unique_ptr<Sampler>()>& make) {
    std::unique_ptr<Sampler>& sampler = samplers_[key];
    if (!sampler) {
        spend(bytes / (2 * sizeof(Node)));
        sampler = make();
    }
    return *sampler;
}

Graph::Extract Graph::extract(std::span<const NodeId> roots, std::span<const NodeId> given) const {
    // Depth first, on a stack of our own: a chain of fields can be very long.
    struct Visit {
        NodeId id;
        Node node;
        std::size_t renumbered_args = 0;
    };
    const auto visit_of = [&](NodeId id) -> Visit {
        const auto place = std::ranges::find(given, id);
        if (place == given.end() || nodes_[id].arity == 0) return {id, nodes_[id]};
        const auto input = static_cast<double>(kAxisCount + (place - given.begin()));
        return {id, {.op = Op::input, .type = nodes_[id].type, .axes = kFlatAxes, .value = input}};
    };
    Extract result;
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<NodeId, NodeId> numbers(&memory);
    std::vector<Visit> stack;
    for (const NodeId root : roots) {
        if (!numbers.contains(root)) stack.push_back(visit_of(root));
        while (!stack.empty()) {
            Visit& visit = stack.back();
            if (visit.renumbered_args == visit.node.arity) {
                numbers[visit.id] = static_cast<NodeId>(result.nodes.size());
                result.nodes.push_back(visit.node);
                result.originals.push_back(visit.id);
                stack.pop_back();
                continue;
            }
            NodeId& argument = visit.node.args[visit.renumbered_args];
            if (const auto found = numbers.find(argument); found != numbers.end()) {
                argument = found->second;
                ++visit.renumbered_args;
            } else {
                stack.push_back(visit_of(argument));
            }
        }
        result.roots.push_back(numbers.at(root));
    }
    return result;
}

}  // namespace drumlin::field
