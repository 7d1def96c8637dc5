#pragma once

#include <cstdint>
#include <drumlin/picture.hpp>
#include <vector>

#include "picture/brush.hpp"
#include "picture/crown.hpp"

namespace drumlin::picture {

/// A world's trees, rocks and plants, as one map shows them.
class Canopy {
  public:
    Canopy(const World& world, const Grid& map);

    [[nodiscard]] bool empty() const { return drawn_.empty() && tinted_.empty(); }
    /// How many planes of `Surface::density` it needs: all or none.
    [[nodiscard]] std::int64_t density_planes() const { return tinted_.empty() ? 0 : std::ssize(rules_); }
    /// `densities` are those of `sampled`, which holds the tile. Throws a `Failure` if the world does.
    [[nodiscard]] Overlay paint(const Window& tile, const Window& sampled, std::span<const float> densities) const;

  private:
    void tint(const Window& sampled, std::span<const float> densities, Overlay& overlay) const;
    void drop_buried(std::vector<Instance>& instances) const;
    [[nodiscard]] std::vector<Instance> instances_near(const Window& tile) const;
    void draw(Overlay& overlay) const;

    const World& world_;
    const Grid& map_;
    std::span<const ScatterRule> rules_;
    std::optional<Field> height_;  ///< If some instances may be in caves.
    std::vector<Look> looks_;
    std::vector<std::uint32_t> drawn_;   ///< The rules whose instances are a pixel or more across.
    std::vector<std::uint32_t> tinted_;  ///< The other visible ones, from the lowest to the tallest.
};

}  // namespace drumlin::picture
