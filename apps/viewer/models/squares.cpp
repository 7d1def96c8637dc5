#include "models/squares.hpp"

#include <algorithm>
#include <cmath>

namespace drumlin::viewer::models {
namespace {

constexpr double kLeastSide = 4;

/// The side of the squares for a rule, as a power of two.
int scale_of(const ScatterRule& rule, Quality quality, double distance) {
    constexpr double kMostAcross = 64;
    const Profile profile = profile_of(quality);
    const double height = rule.height * (rule.sizes.low + rule.sizes.high) / 2;
    const double wanted = std::max(profile.plant_reach * height, spending_of(quality).least_reach);
    const auto scale_for = [&](double reach) { return std::log2(reach / (2 * profile.sharpness)); };
    const double scale = std::min({std::round(scale_for(wanted)), std::ceil(scale_for(distance)),
                                   std::floor(std::log2(kMostAcross * rule.spacing))});
    return static_cast<int>(std::clamp(scale, std::log2(kLeastSide), 20.0));
}

void add_member(const Instance& instance, Square& square) {
    const glm::dvec3 at(instance.x, instance.y, instance.z);
    if (square.groves.empty() || square.groves.back().rule != instance.rule)
        square.groves.push_back({instance.rule, at, at});
    Grove& grove = square.groves.back();
    const auto block_y = static_cast<double>(instance.anchor.y);
    grove.low = glm::min(grove.low, {at.x, std::min(at.y, block_y), at.z});
    grove.high = glm::max(grove.high, {at.x, std::max(at.y, block_y), at.z});
    grove.members.push_back(
        {at - square.corner, static_cast<float>(block_y), instance.size, glm::radians(instance.turn)});
}

}  // namespace

Spending spending_of(Quality quality) {
    constexpr Spending kSpendings[] = {{96, 1.5F, 8e4}, {160, 0.8F, 2e6}, {256, 0.8F, 4e6}};
    return kSpendings[static_cast<int>(quality)];
}

std::size_t Square::bytes() const {
    std::size_t total = sizeof(Square);
    for (const Grove& grove : groves) total += std::span(grove.members).size_bytes();
    return total;
}

Survey::Survey(World world, Quality quality, double distance, std::shared_ptr<const Wardrobe> earlier)
    : world_(std::move(world)),
      sharpness_(profile_of(quality).sharpness),
      quadtree_(*Quadtree::create(1, 4)),
      earlier_(std::move(earlier)) {
    const auto rules = world_.scatter_rules();
    int finest = 20;
    for (std::uint32_t rule = 0; rule < rules.size(); ++rule) {
        if (rules[rule].model) finest = std::min(finest, levels_[rule] = scale_of(rules[rule], quality, distance));
    }
    for (auto& [rule, level] : levels_) coarsest_ = std::max(coarsest_, level -= finest);
    quadtree_ = *Quadtree::create(std::ldexp(0.25, finest), 4);
}

StreamSource<Square> Survey::source(const std::shared_ptr<Survey>& survey) {
    return ring_source<Square>(survey->quadtree_, {survey->sharpness_, survey->coarsest_ + 1},
                               [survey](const PieceKey& key) { return survey->make(key); });
}

double Survey::reach_of(int level) const {
    constexpr double kMargin = 0.94;
    return kMargin * 2 * sharpness_ * quadtree_.side(level);
}

Result<std::shared_ptr<const Wardrobe>> Survey::dress() {
    const std::shared_ptr<const Wardrobe> earlier = std::move(earlier_);
    return world_.props().map([&](std::vector<Prop> props) {
        Wardrobe wardrobe{std::move(props), {}};
        const auto add = [&](const std::shared_ptr<const Model>& model) {
            auto& versions = wardrobe.versions[model];
            if (earlier && earlier->versions.contains(model)) versions = earlier->versions.at(model);
            if (!versions) versions = std::make_shared<const Versions>(*model);
        };
        for (const Prop& prop : wardrobe.props) add(prop.model);
        for (const auto& [rule, level] : levels_) add(world_.scatter_rules()[rule].model);
        return std::make_shared<const Wardrobe>(std::move(wardrobe));
    });
}

Result<Square> Survey::make(const PieceKey& key) {
    std::call_once(dressed_, [&] { wardrobe_ = dress(); });
    if (!wardrobe_) return tl::unexpected(wardrobe_.error());
    const Area area = quadtree_.area(key);
    Square square{{area.x, 0, area.z}, *wardrobe_};
    std::vector<std::uint32_t> rules;
    for (const auto& [rule, level] : levels_) {
        if (level == key.level) rules.push_back(rule);
    }
    if (rules.empty()) return square;
    return world_.scatter_of(rules, area, {1}).map([&](const std::vector<Instance>& instances) {
        for (const Instance& instance : instances) add_member(instance, square);
        return std::move(square);
    });
}

}  // namespace drumlin::viewer::models
