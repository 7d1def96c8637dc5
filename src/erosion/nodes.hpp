#pragma once

#include <array>

#include "erosion/tile.hpp"

namespace drumlin::erosion {

/// What a node drains to: one of eight neighbours, clockwise from the east, or one of these.
inline constexpr int kJoin = 8;  ///< A vertex of an inherited stream.
inline constexpr int kNowhere = -1;

/// One tile of a level with its halo: a jittered node in each cell. Each raster has one value for a node.
struct Nodes {
    enum class Kind : std::uint8_t {
        land,
        outlet,     ///< In a lake, or in the sea near land.
        offshore,   ///< In the sea, and too far out to shape any land.
        covered,    ///< On the floor of an inherited valley.
        sheltered,  ///< Near protected ground, which streams go round.
    };

    /// Places the nodes, sets their aims and links them. `window` includes the halo.
    Nodes(const Model& terrain, int level, const Zone& window, std::span<const Reach> curves, const Lakes& lakes);

    [[nodiscard]] Point at(std::size_t i) const { return {x[i], z[i]}; }
    [[nodiscard]] int receiver(std::size_t i) const { return static_cast<int>(drain[i]); }
    /// The node that `i` drains to; itself if there is none.
    [[nodiscard]] std::size_t next(std::size_t i) const {
        const int to = receiver(i);
        return to == kNowhere || to == kJoin ? i : i + steps[to];
    }
    /// The slope of ground that drains little, from node `i` down to a place at height `below`.
    [[nodiscard]] float hillside(std::size_t i, float below) const {
        return std::min(hill_gain[i] * std::max(aim[i] - below, least_rise[i]), hill_limit[i]);
    }
    [[nodiscard]] std::uint64_t hash(std::size_t i) const;

    const Model& model;
    Zone zone;
    float spacing;
    std::size_t side;
    std::uint64_t stream;
    std::array<std::size_t, 8> steps;  ///< To each neighbour. Those that go back wrap round.
    std::vector<Kind> kinds;

    Raster x, z;
    Raster base;
    Raster aim;          ///< The height that it would reach with no erosion.
    Raster least_rise;   ///< It rises over its receiver as if its aim were at least this much higher.
    Raster erodibility;  ///< 0 unless it is land.
    Raster softness;
    Raster talus;
    Raster steepening;  ///< Added to the talus slope, however large the stream.
    Raster hill_gain, hill_limit;
    /// Lengths of the links to the east and south, and across the quad to the south-east, falling and rising.
    std::array<Raster, 4> links;

    struct Join {
        std::int32_t curve = -1;
        bool at_end = false;
    };
    std::vector<Join> joins;
    Raster join_height;  ///< For a covered node, the height of the floor.
    Raster join_length;

    Raster height;
    Raster drain;
    Raster area;  ///< In cells.

  private:
    void place();
    void sample_base(bool exactly);
    void allow_for_bulk(const Raster& around);
    void set_aims(bool top_level);
    void flood(const Lakes& lakes);
    void shelter();
    void meet(std::span<const Reach> curves);
    void cut_links_across(const Line& river);
};

/// The length of a link that is not there.
inline constexpr float kNoLink = 1e14F;

/// Fills in `links`, of which each quad keeps its shorter diagonal, and what `hillside` reads.
void measure(Nodes& nodes);

/// Lowers each node to the least height that a neighbour offers, `carves` times over, and then counts catchments
/// for `counts` links upstream. A sweep reaches one cell, so results are exact that many cells in from the edge.
void sweep(Nodes& nodes, std::size_t carves, std::size_t counts);

}  // namespace drumlin::erosion
