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
    Canopy(const World& world, const Grid& map, Detail detail, Simd simd);

    [[nodiscard]] bool empty() const { return drawn_.empty() && tinted_.empty(); }
    /// Throws a `Failure` if the world does.
    [[nodiscard]] Overlay paint(const Window& tile) const;

  private:
    void tint(Overlay& overlay) const;
    void drop_buried(std::vector<Instance>& instances) const;
    [[nodiscard]] std::vector<Instance> instances_near(const Window& tile) const;
    void draw(Overlay& overlay) const;

    const World& world_;
    const Grid& map_;
    Detail detail_;
    Simd simd_;
    std::span<const ScatterRule> rules_;
    std::optional<Field> height_;  ///< If some instances may be in caves.
    std::vector<Look> looks_;
    std::vector<std::uint32_t> drawn_;   ///< The rules whose instances are a pixel or more across.
    std::vector<std::uint32_t> tinted_;  ///< The other visible ones, from the lowest to the tallest.
};

}  // namespace drumlin::picture
