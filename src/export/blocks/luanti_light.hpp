#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "export/blocks/block_kernels.hpp"
#include "export/blocks/parts.hpp"

namespace drumlin::exporting {

/// Luanti's light in a shaft, from the top down and a slab of 32 layers at a time.
///
/// Sunlight, of level 15, falls straight through what is clear. Any other step through what passes light costs one
/// level. So no light goes further than 14 blocks, and it is known for all but the outermost mapblocks of the last two
/// slabs.
class ShaftLight {
  public:
    /// What a mapblock's light is like.
    struct Summary {
        bool has_sun = false;
        bool changes_at_night = false;
    };

    /// `optics` is the table for `BlockKernels::classify`.
    ShaftLight(const BlockKernels& kernels, std::span<const std::uint64_t> optics);

    /// Starts under the open sky.
    void begin();
    /// Takes the slab below the last. Its first `outside` layers are under the world's floor, and lit as the sky is.
    void add(const BlockId* slab, std::int64_t outside);
    /// Lights the middle 32 layers of the last two slabs.
    void shine();
    /// The one block that fills the mapblock at `corner`, if it is all dark or all sunlit and nothing else.
    [[nodiscard]] std::optional<BlockId> plain_block(const BlockPos& corner) const;
    /// Writes the light of the mapblock at `corner`, from the lower slab's, in the order of `BlockKernels::gather`:
    /// by day in the low four bits, and by night in the high.
    Summary write(const BlockPos& corner, std::uint8_t* out) const;

  private:
    static constexpr std::int64_t kLayers = 2 * kCube;

    /// The light of the middle layers at one time of day, apart from sunlight.
    struct Bank {
        std::vector<std::array<LayerBits, 4>> levels = std::vector<std::array<LayerBits, 4>>(kCube);
        std::array<bool, kCube> is_used = {};
    };

    void flood(Bank& bank, bool by_day);
    [[nodiscard]] const LayerOptics& layer(std::int64_t y) const { return layers_[(y + lowest_) % kLayers]; }

    BlockKernels kernels_;
    std::span<const std::uint64_t> optics_;
    std::vector<LayerOptics> layers_ = std::vector<LayerOptics>(kLayers);
    std::int64_t lowest_ = 0;  ///< Where the last slab is in `layers_`.
    bool has_slab_ = false;
    LayerBits everywhere_;
    LayerBits nowhere_;
    std::vector<LayerBits> dark_ = std::vector<LayerBits>(kLayers);
    std::vector<LayerBits> fronts_ = std::vector<LayerBits>(2 * kLayers);
    Bank day_;
    Bank night_;
};

}  // namespace drumlin::exporting
