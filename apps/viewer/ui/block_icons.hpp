#pragma once

#include <imgui.h>

#include <drumlin/voxel_mesh.hpp>
#include <drumlin/world.hpp>
#include <map>
#include <optional>

#include "gl/objects.hpp"

namespace drumlin::viewer {

/// Draws small pictures of a world's blocks, from their own textures.
class BlockIcons {
  public:
    /// Before anything is drawn in a frame.
    void set_world(const World& world);
    /// A cube seen from above a corner, or a plant's own picture, in a square of this side.
    void draw(BlockId block, ImVec2 middle, float side, float opacity = 1);

  private:
    [[nodiscard]] ImTextureID texture(BlockId block, Face face);

    std::optional<World> world_;
    std::map<std::pair<BlockId, Face>, gl::Texture> textures_;
};

}  // namespace drumlin::viewer
