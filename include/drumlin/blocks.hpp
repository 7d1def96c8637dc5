#pragma once

// Block (x, y, z) fills the unit cube from that corner, and is decided by the fields at that corner.

#include <cstddef>
#include <cstdint>
#include <drumlin/color.hpp>
#include <string>
#include <variant>

namespace drumlin {

/// An index into `World::block_types()`. It belongs to one world: store names, not ids.
using BlockId = std::uint16_t;

/// These two are the same in every world.
inline constexpr BlockId kAir = 0;
inline constexpr BlockId kWater = 1;

/// Besides air.
inline constexpr std::size_t kMaxBlockTypes = 65535;

/// The name of a generated pattern, or a cell of the user's atlas, counted along its rows from 0.
using Texture = std::variant<std::string, std::uint32_t>;

struct BlockType {
    struct Faces {
        Texture top;
        Texture side;
        Texture bottom;
    };

    std::string name;
    Color color = {};
    bool solid = true;         ///< Stops a moving box.
    bool see_through = false;  ///< Does not hide the faces behind it.
    bool liquid = false;       ///< Goes in the water mesh. A liquid is see-through and not solid.
    Faces texture = {};
    bool tinted = false;  ///< Its green parts are drawn towards the colour of the ground's cover there.
    /// Its names in those games, where the recipe gives them.
    std::string minecraft = {};
    std::string luanti = {};
};

struct BlockPos {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t z = 0;

    friend bool operator==(const BlockPos&, const BlockPos&) = default;
};

/// A box of blocks, from its lowest corner. Arrays over it run x fastest, then z, then y.
struct BlockBox {
    BlockPos origin;
    BlockPos size;

    [[nodiscard]] BlockPos end() const { return {origin.x + size.x, origin.y + size.y, origin.z + size.z}; }
    [[nodiscard]] std::size_t volume() const { return static_cast<std::size_t>(size.x * size.y * size.z); }
    [[nodiscard]] bool contains(const BlockPos& at) const {
        const BlockPos past = end();
        return at.x >= origin.x && at.y >= origin.y && at.z >= origin.z && at.x < past.x && at.y < past.y &&
               at.z < past.z;
    }
    [[nodiscard]] std::size_t index_of(const BlockPos& at) const {
        return static_cast<std::size_t>(((at.y - origin.y) * size.z + at.z - origin.z) * size.x + at.x - origin.x);
    }
};

/// The layers of blocks from `low` up to, but not at, `high`.
struct Layers {
    std::int64_t low = 0;
    std::int64_t high = 0;

    friend bool operator==(const Layers&, const Layers&) = default;
};

}  // namespace drumlin
