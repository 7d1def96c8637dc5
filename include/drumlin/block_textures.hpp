#pragma once

// What the faces of blocks look like.

#include <cstdint>
#include <drumlin/blocks.hpp>
#include <drumlin/model.hpp>
#include <drumlin/result.hpp>
#include <drumlin/voxel_mesh.hpp>
#include <vector>

namespace drumlin {

/// The side of a generated texture, in texels.
inline constexpr int kPatternSide = 16;

/// One block wide and high, and it repeats. On a side, its top row is uppermost.
struct BlockTexture {
    /// Square. Alpha is 0 in a hole and 255 elsewhere. Only see-through blocks have holes, and liquids have none.
    Bitmap bitmap;
    /// For each texel, from 0 to 255: how much of the ground's tint it takes. All are 0 unless the block is `tinted`.
    std::vector<std::uint8_t> tint;
};

/// A pattern in the block's colour, or a cell of `atlas` as it is. It is the same on every machine.
/// Fails for an unknown pattern, or a cell that the atlas lacks. `atlas` may be null.
[[nodiscard]] Result<BlockTexture> block_texture(const BlockType& type, Face face, const Atlas* atlas);

/// Whether it is shown as two upright, crossed pictures of its side, and not as a cube.
[[nodiscard]] inline bool is_plant(const BlockType& type) { return type.see_through && !type.solid && !type.liquid; }

}  // namespace drumlin
