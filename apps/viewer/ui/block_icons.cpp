#include "ui/block_icons.hpp"

#include <drumlin/block_textures.hpp>

namespace drumlin::viewer {

void BlockIcons::set_world(const World& world) {
    if (!world_ || world_->block_types().data() != world.block_types().data()) textures_.clear();
    world_ = world;
}

ImTextureID BlockIcons::texture(BlockId block, Face face) {
    auto found = textures_.find({block, face});
    if (found == textures_.end()) {
        const BlockType& type = world_->block_types()[block];
        const Result<BlockTexture> made = block_texture(type, face, world_->view().atlas.get());
        const Bitmap bitmap = made ? made->bitmap : Bitmap{1, 1, {{type.color}}};
        static_assert(sizeof(Bitmap::Texel) == 4);
        gl::Texture texture({bitmap.width, bitmap.height}, gl::kRgba8, bitmap.texels.data(),
                            {.minify = GL_LINEAR_MIPMAP_LINEAR, .magnify = GL_NEAREST});
        found = textures_.emplace(std::pair(block, face), std::move(texture)).first;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Dear ImGui takes a texture's name.
    return reinterpret_cast<ImTextureID>(std::uintptr_t{found->second.id()});
}

void BlockIcons::draw(BlockId block, ImVec2 middle, float side, float opacity) {
    // Corners run clockwise from the texture's top left, in halves of the side.
    const auto draw_face = [&](Face face, float light, const std::array<ImVec2, 4>& corners) {
        const auto at = [&](std::size_t corner) {
            return ImVec2(middle.x + corners.at(corner).x * side / 2, middle.y + corners.at(corner).y * side / 2);
        };
        ImGui::GetWindowDrawList()->AddImageQuad(texture(block, face), at(0), at(1), at(2), at(3), {0, 0}, {1, 0},
                                                 {1, 1}, {0, 1}, ImGui::GetColorU32({light, light, light, opacity}));
    };
    if (is_plant(world_->block_types()[block]))
        return draw_face(Face::south, 1, {{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}});
    constexpr float kHalf = 0.9F;
    constexpr float kEdge = 0.55F;
    const ImVec2 front(0, 1 - 2 * kEdge);
    draw_face(Face::up, 1, {{{0, -1}, {kHalf, -kEdge}, front, {-kHalf, -kEdge}}});
    draw_face(Face::south, 0.82F, {{{-kHalf, -kEdge}, front, {0, 1}, {-kHalf, kEdge}}});
    draw_face(Face::south, 0.62F, {{front, {kHalf, -kEdge}, {kHalf, kEdge}, {0, 1}}});
}

}  // namespace drumlin::viewer
