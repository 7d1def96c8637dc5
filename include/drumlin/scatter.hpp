#pragma once

// Trees, rocks and plants.

#include <cstdint>
#include <drumlin/blocks.hpp>
#include <drumlin/color.hpp>
#include <drumlin/grid.hpp>
#include <memory>
#include <string>
#include <vector>

namespace drumlin {

struct Model;

/// One of a recipe's `[[scatter]]` entries.
struct ScatterRule {
    std::string name;
    std::string structure = {};  ///< Empty if it places a single block, or only points.
    double spacing = 1;          ///< No two of its instances on one surface are closer, in metres.
    std::uint32_t variants = 1;
    Range sizes = {1, 1};       ///< Its instances are spread evenly over these.
    bool all_surfaces = false;  ///< It also stands in caves and under overhangs.
    /// As seen from above, at size 1. The radius is 0 if there is nothing to see.
    Color color = {};
    double radius = 0;
    double height = 0;
    /// What to draw for it, scaled by the instance's size. Such a rule has blocks only if it also has a structure.
    std::shared_ptr<const Model> model = {};
};

/// One thing that a rule has placed.
struct Instance {
    /// Where it meets the ground. It belongs to whichever half-open area holds x and z.
    double x = 0;
    double y = 0;
    double z = 0;
    BlockPos anchor = {};    ///< The block that its foot fills, which has a solid one beneath.
    std::uint32_t rule = 0;  ///< Indexes `World::scatter_rules()`.
    std::uint32_t variant = 0;
    float turn = 0;  ///< Degrees clockwise, seen from above.
    float size = 1;  ///< A multiple of its usual size.

    friend bool operator==(const Instance&, const Instance&) = default;
};

/// An instance's blocks.
struct Structure {
    BlockBox box;                 ///< Relative to the anchor.
    std::vector<BlockId> blocks;  ///< Air where it has nothing.
};

}  // namespace drumlin
