#pragma once

// A patch is a square of one level, made ready for sampling. Positions in it are measured from its corner.

#include "erosion/tile.hpp"

namespace drumlin::erosion {

/// Cells of its level along a patch. Its rasters start one point before its corner. They have two points to a cell,
/// except a `lowering` with grain, which has one every `kGrainSpacing`.
inline constexpr int kPatchCells = 32;

/// Banks are shaped this far from the water, m.
inline constexpr float kBankWidth = 10;
/// A river's level is given this far under its banks too, which hides the edge of a mesh of it.
inline constexpr float kUnderBank = 1;
/// Rivers are seen from this far, m.
inline constexpr float kRiverSight = 256;
/// A distant view widens a main river, to at most this many times its detail on each side.
inline constexpr float kWidening = 1.2F;

/// Whether a distant view shows a river, by the square root of its catchment: those that lie some dozens of samples
/// apart.
[[nodiscard]] inline bool shows_at(float root, float detail) { return root >= 20 * detail; }

[[nodiscard]] inline float square_kilometres(float root) { return root / 1000 * (root / 1000); }

struct Channel : Line {
    float from_level = 0;  ///< Of the water's surface.
    float to_level = 0;
    float from_radius = 0;
    float to_radius = 0;
    float gradient = 0;
    float brink = 1;  ///< The share of the way along it at which its surface drops to `to_level`.
    float root = 0;
    Rect reach;  ///< Holds its water and its banks.

    [[nodiscard]] float depth() const { return std::min({0.7F * to_radius, 1.1F + 0.12F * to_radius, 8.0F}); }
    /// How far its banks stand above its surface.
    [[nodiscard]] float freeboard() const { return 0.25F + 1.5F * gradient; }
};

/// The ground and its water.
struct Patch {
    struct Pool {
        float level;
        Raster shore;
    };

    [[nodiscard]] std::size_t bytes() const {
        return lowering.bytes() + (lakes.empty() ? 0 : lakes.size() * lakes[0].shore.bytes()) +
               channels.capacity() * sizeof(Channel);
    }

    Raster lowering;  ///< The smoothed base less the land. Finer detail of the base therefore passes through.
    std::vector<Channel> channels;
    std::vector<Pool> lakes;
};

/// The nearest river to each point.
struct Riverside {
    [[nodiscard]] std::size_t bytes() const { return 3 * distance.bytes() + channels.capacity() * sizeof(Channel); }

    Raster distance;
    Raster catchment;               ///< Square kilometres.
    Raster flow;                    ///< Degrees clockwise from north.
    std::vector<Channel> channels;  ///< Close to these, the raster is too coarse for the distance.
};

// Each reads the valleys whose floors come within its margin of `zone`.
[[nodiscard]] float patch_margin(const Model& model, int level);
[[nodiscard]] float riverside_margin(const Model& model, int level);
[[nodiscard]] Patch make_patch(const Model& model, const Tiles& tiles, int level, const Zone& zone, bool grained);
[[nodiscard]] Riverside make_riverside(const Model& model, const Tiles& tiles, int level, const Zone& zone);

/// The water of each reach, as it is drawn.
[[nodiscard]] std::vector<Channel> channels_of(const Model& model, std::span<const Reach> rivers);

}  // namespace drumlin::erosion
