#pragma once

#include <drumlin/blocks.hpp>
#include <drumlin/view.hpp>
#include <optional>

#include "recipe/block_table.hpp"
#include "recipe/library.hpp"
#include "recipe/reader.hpp"

namespace drumlin::recipe {

/// A recipe's `[world]`.
struct WorldTable {
    struct Spawn {
        double x;
        double z;
        std::optional<double> y;
    };

    std::optional<double> sea_level;
    std::optional<Area> bounds;

    std::optional<Spawn> spawn;
    View view;
};

// These throw a `Failure`. The first two are needed while fields are still being defined.
[[nodiscard]] std::optional<double> read_sea_level(const Toml& world, const Reader& reader);
[[nodiscard]] std::optional<Layers> read_y_range(const Toml& world, const Reader& reader);
/// [X, Z] or [X, Y, Z].
[[nodiscard]] WorldTable::Spawn read_place(const Toml& place, const Reader& reader);
[[nodiscard]] WorldTable read_world_table(const Toml& world, const BlockTable& blocks, Library& library,
                                          const Reader& reader);

}  // namespace drumlin::recipe
