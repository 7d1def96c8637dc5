#include "mesh/ground_maps.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <numbers>

namespace drumlin::viewer::mesh {
namespace {

/// Samples beyond a map's own, for slopes and hollows.
constexpr int kApron = 2;

/// The part of an axis within the limits, and for each of its samples the nearest of those.
struct Clipped {
    Axis axis;
    std::vector<int> nearest;

    Clipped(const Axis& whole, Range limits) {
        std::int64_t begin = 0;
        std::int64_t end = whole.count;
        while (begin < end && whole.position(begin) < limits.low) ++begin;
        while (begin < end && whole.position(end - 1) > limits.high) --end;
        axis = begin < end ? whole.slice(begin, end - begin) : Axis{.origin = (limits.low + limits.high) / 2};
        for (std::int64_t i = 0; i < whole.count; ++i)
            nearest.push_back(static_cast<int>(std::clamp<std::int64_t>(i - begin, 0, axis.count - 1)));
    }
};

/// The centres of a map's texels and of its apron. Outside the world's bounds the edge is repeated.
class Lattice {
  public:
    Lattice(const Design& design, const PieceKey& key, int levels_up)
        : step(design.quadtree().side(key.level + levels_up) / design.profile.texels),
          side(((design.profile.texels + 2 * kMapBorder) >> levels_up) + 2 * kApron),
          detail{key.level + levels_up == 0 ? 0 : std::min(step, kWorldLimit)},
          x_(axis(key.x, design.profile.texels, levels_up), design.quadtree().bounds().x),
          z_(axis(key.z, design.profile.texels, levels_up), design.quadtree().bounds().z) {}

    [[nodiscard]] Grid grid() const { return {x_.axis, z_.axis}; }
    [[nodiscard]] std::size_t samples() const { return static_cast<std::size_t>(x_.axis.count * z_.axis.count); }

    /// From one item for each sample of `grid` to one for each point.
    template <class T>
    void spread(std::vector<T>& items) const {
        if (items.size() == static_cast<std::size_t>(side * side)) return;
        std::vector<T> all;
        all.reserve(static_cast<std::size_t>(side * side));
        for (const int row : z_.nearest) {
            for (const int column : x_.nearest) all.push_back(items[row * x_.axis.count + column]);
        }
        items = std::move(all);
    }

    double step;
    int side;
    Detail detail;

  private:
    [[nodiscard]] Axis axis(std::int64_t tile, int texels, int levels_up) const {
        return {step / 2, side, step, ((tile * texels - kMapBorder) >> levels_up) - kApron};
    }

    Clipped x_;
    Clipped z_;
};

glm::vec3 channels(Color color) { return {color.red, color.green, color.blue}; }

/// The trees and plants over a lattice: their colour times their cover, and that cover.
using Canopy = std::vector<glm::vec4>;

/// Where instances are drawn, the ground beneath takes only a little of their colour.
float tint_at(int level, int last_drawn) { return level > last_drawn ? 1.0F : level == last_drawn ? 0.55F : 0.25F; }

/// As a patch of `level` shows it and as its parent does, both on the parent's lattice.
Result<std::array<Canopy, 2>> survey_canopy(const Design& design, const Lattice& lattice, int level) {
    const auto rules = design.world.scatter_rules();
    const std::size_t count = lattice.samples();
    std::array<Canopy, 2> canopies{Canopy(count, glm::vec4(0)), Canopy(count, glm::vec4(0))};
    std::vector<float> density(count * rules.size());
    if (!rules.empty()) {
        const auto done = design.world.scatter_density(lattice.grid(), density, lattice.detail, {1});
        if (!done) return tl::unexpected(done.error());
    }
    for (std::size_t rule = 0; rule < rules.size(); ++rule) {
        const ScatterRule& about = rules[rule];
        if (about.structure.empty()) continue;
        // From the side, a tree hides more ground than it stands on.
        const double size = (about.sizes.low + about.sizes.high) / 2;
        const double hidden = size * size * about.radius * (std::numbers::pi * about.radius + 2 * about.height);
        const glm::vec4 paint = static_cast<float>(hidden) * glm::vec4(channels(about.color), 1);
        for (int up = 0; up < 2; ++up) {
            const float tint = tint_at(level + up, design.plant_levels[rule]);
            for (std::size_t i = 0; i < count; ++i) canopies[up][i] += tint * tint * density[rule * count + i] * paint;
        }
    }
    for (Canopy& canopy : canopies) {
        for (glm::vec4& point : canopy) point /= std::sqrt(1 + point.a * point.a);
        lattice.spread(canopy);
    }
    return canopies;
}

/// From the parent's lattice of `side` points to a patch's own.
Canopy refine(const Canopy& coarse, int side) {
    const int fine_side = 2 * (side - kApron);
    Canopy fine;
    fine.reserve(static_cast<std::size_t>(fine_side * fine_side));
    const auto nearest = [](int i) { return (i + kApron) / 2; };
    const auto second = [&](int i) { return nearest(i) + ((i + kApron) % 2 == 0 ? -1 : 1); };
    for (int row = 0; row < fine_side; ++row) {
        const glm::vec4* near = &coarse[nearest(row) * side];
        const glm::vec4* far = &coarse[second(row) * side];
        for (int i = 0; i < fine_side; ++i)
            fine.push_back((9.0F * near[nearest(i)] + 3.0F * (near[second(i)] + far[nearest(i)]) + far[second(i)]) /
                           16.0F);
    }
    return fine;
}

class MapMaker {
  public:
    MapMaker(const Design& design, const Lattice& lattice, int level)
        : world_(design.world),
          lattice_(lattice),
          step_(static_cast<float>(lattice.step)),
          depth_unit_(static_cast<float>(design.depth_unit(level))),
          sea_(static_cast<float>(design.world.sea_level().value_or(kNoWater))) {}

    Result<GroundMap> make(const Canopy& canopy) {
        height_.resize(lattice_.samples());
        water_.resize(lattice_.samples());
        color_.resize(lattice_.samples());
        const auto done = world_.surface(lattice_.grid(), {.height = height_, .water_level = water_, .color = color_},
                                         lattice_.detail, {1});
        if (!done) return tl::unexpected(done.error());
        lattice_.spread(height_);
        lattice_.spread(water_);
        lattice_.spread(color_);

        GroundMap map;
        map.side = lattice_.side - 2 * kApron;
        map.has_water = !std::ranges::equal(water_, height_, std::less_equal());
        map.cover.reserve(static_cast<std::size_t>(map.side * map.side));
        map.shape.reserve(map.cover.capacity());
        for (int row = kApron; row < lattice_.side - kApron; ++row) {
            for (int column = kApron; column < lattice_.side - kApron; ++column)
                add_texel(row * lattice_.side + column, canopy, map);
        }
        return map;
    }

  private:
    void add_texel(int i, const Canopy& canopy, GroundMap& map) const {
        constexpr float kTreetopShade = 0.8F;
        constexpr float kClearOfShore = 1;
        const float depth = map.has_water ? depth_at(i) : -depth_unit_;
        map.has_land = map.has_land || depth < kClearOfShore;
        const glm::vec4 trees = depth > 0 ? glm::vec4(0) : canopy[i];
        const glm::vec3 color = channels(color_[i]) * (1 - trees.a) + kTreetopShade * glm::vec3(trees);
        map.cover.emplace_back(glm::vec4(color, 255 * trees.a) + 0.5F);

        const float* h = &height_[i];
        const glm::vec3 normal =
            glm::normalize(glm::vec3(h[-1] - h[1], 2 * step_, h[-lattice_.side] - h[lattice_.side]));
        const glm::vec3 signed_part(normal.x, normal.z, depth / (std::abs(depth) + depth_unit_));
        map.shape.emplace_back(127.0F * signed_part + 128.5F, 255 * openness_at(i));
    }

    /// A bank is measured from the water beside it, which puts the shore between the two texels.
    [[nodiscard]] float depth_at(int i) const {
        const float depth = water_[i] - height_[i];
        if (depth > 0) return depth * murkiness(water_[i]);
        float best = std::max(depth, -depth_unit_);
        const int side = lattice_.side;
        for (const int offset : {-1, 1, -side, side, -side - 1, -side + 1, side - 1, side + 1}) {
            const float level = water_[i + offset];
            const float beside = level - height_[i + offset];
            // Steep banks would pinch a stream that is one texel wide out of sight.
            if (beside > 0)
                best = std::max(best, murkiness(level) * std::max(-std::abs(level - height_[i]), -3 * beside));
        }
        return best;
    }

    /// Rivers and lakes are shallow, and would hardly show if they were as clear as the sea.
    [[nodiscard]] float murkiness(float level) const { return 1 + 1.5F * std::clamp(level - sea_, 0.0F, 2.0F); }

    /// A half on a plane, less in a hollow and more on a crest.
    [[nodiscard]] float openness_at(int i) const {
        const float* h = &height_[i];
        const int down = kApron * lattice_.side;
        const float around = h[-kApron] + h[kApron] + h[-down] + h[down] + h[-down - kApron] + h[-down + kApron] +
                             h[down - kApron] + h[down + kApron];
        const float bulge = (*h - around / 8) / (0.5F * step_);
        return 0.5F + 0.5F * bulge / (1 + std::abs(bulge));
    }

    const World& world_;
    const Lattice& lattice_;
    float step_;
    float depth_unit_;
    float sea_;
    std::vector<float> height_;
    std::vector<float> water_;
    std::vector<Color> color_;
};

}  // namespace

Result<std::array<GroundMap, 2>> make_ground_maps(const Design& design, const PieceKey& key) {
    const Lattice own(design, key, 0);
    const Lattice parent(design, key, 1);
    return survey_canopy(design, parent, key.level).and_then([&](const std::array<Canopy, 2>& canopies) {
        return MapMaker(design, own, key.level).make(refine(canopies[0], parent.side)).and_then([&](GroundMap fine) {
            return MapMaker(design, parent, key.level).make(canopies[1]).map([&](GroundMap coarse) {
                return std::array{std::move(fine), std::move(coarse)};
            });
        });
    });
}

}  // namespace drumlin::viewer::mesh
