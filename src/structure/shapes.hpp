#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>

#include "structure/stock.hpp"

namespace drumlin::structure {

class Sketch;

/// A kind of structure that is generated from a seed. Lengths are in blocks, at size 1.
struct Shape {
    struct Material {
        std::string_view key;    ///< With which a recipe chooses its block; empty if the shape has no such part.
        std::string_view block;  ///< The default; empty for the same as the body's.
    };

    std::string_view name;
    std::array<Material, 2> body_and_cover;
    double radius;  ///< Usual, as is the height.
    double height;
    double spacing;  ///< The default, as is the clearance.
    double clearance;
    void (*draw)(Sketch& sketch, double size);
};

[[nodiscard]] std::span<const Shape> shapes();

[[nodiscard]] std::shared_ptr<const Stock> stock_of(const Shape& shape, const std::array<BlockId, 2>& body_and_cover,
                                                    std::uint32_t variants, Range sizes, std::uint64_t seed);

}  // namespace drumlin::structure
