#include "picture/canopy.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/failure.hpp"
#include "base/hash.hpp"

namespace drumlin::picture {
namespace {

/// What is larger than this, in pixels, is left out: a float could not place its edge.
constexpr double kMostPixels = 1 << 20;

/// Numbers the first pixel of a part of `axis` as a map from 0 would.
std::uint32_t world_pixel(const Axis& axis, std::int64_t pixel) {
    const double first = std::fmod(std::floor(axis.position(0) / axis.step), 0x1p32);
    return static_cast<std::uint32_t>(pixel + (std::isfinite(first) ? static_cast<std::int64_t>(first) : 0));
}

/// A block is a metre across, and so is the mark for a bare point, whatever size they are given.
double drawn_size(const ScatterRule& rule, double size) { return rule.structure.empty() ? 1 : size; }

double usual_size(const ScatterRule& rule) { return drawn_size(rule, (rule.sizes.low + rule.sizes.high) / 2); }

std::uint64_t luck_of(const Instance& instance) {
    return hash_with(hash_with(instance.anchor.x, instance.anchor.z), std::bit_cast<std::uint32_t>(instance.turn));
}

}  // namespace

Canopy::Canopy(const World& world, const Grid& map) : world_(world), map_(map), rules_(world.scatter_rules()) {
    for (std::uint32_t i = 0; i < rules_.size(); ++i) {
        looks_.emplace_back(rules_[i]);
        if (rules_[i].radius <= 0) continue;
        (2 * rules_[i].radius * usual_size(rules_[i]) >= std::max(map.x.step, map.z.step) ? drawn_ : tinted_)
            .push_back(i);
    }
    if (std::ranges::any_of(drawn_, [&](std::uint32_t rule) { return rules_[rule].all_surfaces; }))
        height_ = or_throw(world.field("height"));
    std::ranges::stable_sort(tinted_, {},
                             [&](std::uint32_t rule) { return rules_[rule].height * usual_size(rules_[rule]); });
}

Overlay Canopy::paint(const Window& tile, const Window& sampled, std::span<const float> densities) const {
    Overlay overlay(tile);
    if (!tinted_.empty()) tint(sampled, densities, overlay);
    if (!drawn_.empty()) draw(overlay);
    return overlay;
}

void Canopy::tint(const Window& sampled, std::span<const float> densities, Overlay& overlay) const {
    const Window& tile = overlay.window();
    const std::int64_t first = (tile.row - sampled.row) * sampled.width + tile.column - sampled.column;
    for (const std::uint32_t rule : tinted_) {
        const auto radius = static_cast<float>(rules_[rule].radius * usual_size(rules_[rule]));
        const Tint tint{.paint = looks_[rule].paint(),
                        .crown_area = looks_[rule].crown_area(radius),
                        .pixel_area = static_cast<float>(std::min(map_.x.step * map_.z.step, 1e12)),
                        .column = world_pixel(map_.x, tile.column),
                        .row = world_pixel(map_.z, tile.row),
                        .salt = static_cast<std::uint32_t>(scramble(rule))};
        draw_tint(world_.simd(), tint, &densities[rule * sampled.width * sampled.height + first], sampled.width,
                  overlay);
    }
}

void Canopy::drop_buried(std::vector<Instance>& instances) const {
    if (!height_) return;
    std::vector<double> xs;
    std::vector<double> zs;
    for (const Instance& instance : instances) {
        if (!rules_[instance.rule].all_surfaces) continue;
        xs.push_back(instance.x);
        zs.push_back(instance.z);
    }
    std::vector<float> ground(xs.size());
    or_throw(height_->sample({.x = xs, .z = zs}, ground, Threads{1}));
    std::size_t kept = 0;
    for (auto top = ground.begin(); const Instance& instance : instances) {
        const ScatterRule& rule = rules_[instance.rule];
        if (!rule.all_surfaces || instance.y + rule.height * drawn_size(rule, instance.size) + 1 >= *top++)
            instances[kept++] = instance;
    }
    instances.resize(kept);
}

/// All that may reach into the tile, from the lowest to the tallest.
std::vector<Instance> Canopy::instances_near(const Window& tile) const {
    double crown = 0;
    double shadow = 0;
    for (const std::uint32_t rule : drawn_) {
        const double largest = drawn_size(rules_[rule], rules_[rule].sizes.high);
        crown = std::max(crown, kCrownReach * largest * rules_[rule].radius);
        shadow = std::max(shadow, kShadowFall * largest * rules_[rule].height);
    }
    const auto extent = [&](const Axis& axis, std::int64_t first, std::int64_t count) {
        const double margin = crown * axis.step / map_.x.step + 2 * axis.step;
        const double fall = shadow * axis.step / map_.x.step;
        return Range{std::max(std::floor(axis.position(first) - margin - fall), -kWorldLimit),
                     std::min(std::ceil(axis.position(first + count - 1) + margin), kWorldLimit)};
    };
    const Range x = extent(map_.x, tile.column, tile.width);
    const Range z = extent(map_.z, tile.row, tile.height);
    std::vector<Instance> instances =
        or_throw(world_.scatter_of(drawn_, {x.low, z.low, x.high - x.low, z.high - z.low}, Threads{1}));
    drop_buried(instances);
    std::ranges::stable_sort(instances, {}, [&](const Instance& instance) {
        const ScatterRule& rule = rules_[instance.rule];
        return rule.height * drawn_size(rule, instance.size);
    });
    return instances;
}

void Canopy::draw(Overlay& overlay) const {
    std::vector<Stroke> strokes;
    for (const Instance& instance : instances_near(overlay.window())) {
        const ScatterRule& rule = rules_[instance.rule];
        const double east = (instance.x - map_.x.position(0)) / map_.x.step;
        const double south = (instance.z - map_.z.position(0)) / map_.z.step;
        const double scale = drawn_size(rule, instance.size) / map_.x.step;
        if (!(std::max(rule.radius, rule.height) * scale < kMostPixels)) continue;
        const double column = std::floor(east);
        const double row = std::floor(south);
        looks_[instance.rule].sketch({.east = static_cast<float>(east - column),
                                      .south = static_cast<float>(south - row),
                                      .radius = static_cast<float>(rule.radius * scale),
                                      .height = static_cast<float>(rule.height * scale),
                                      .luck = luck_of(instance)},
                                     strokes);
        draw_strokes(world_.simd(), strokes, static_cast<std::int64_t>(column), static_cast<std::int64_t>(row),
                     overlay);
    }
}

}  // namespace drumlin::picture
