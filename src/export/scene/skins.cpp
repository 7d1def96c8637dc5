#include <algorithm>
#include <drumlin/block_textures.hpp>

#include "base/failure.hpp"
#include "export/scene/cubes.hpp"

namespace drumlin::exporting::scene {
namespace {

constexpr std::array kSkinFaces{Face::south, Face::up, Face::down};

BlockTexture texture_of(const World& world, Skin skin) {
    return or_throw(block_texture(world.block_types()[skin.first], skin.second, world.view().atlas.get()));
}

/// A vertex colours all of a face, so a texture that is only partly green takes no tint.
float tint_of(const World& world, const BlockType& type, const BlockTexture& texture) {
    std::size_t seen = 0;
    std::size_t tinted = 0;
    for (std::size_t i = 0; i < texture.tint.size(); ++i) {
        if (texture.bitmap.texels[i].alpha == 0) continue;
        ++seen;
        tinted += texture.tint[i] > 127 ? 1 : 0;
    }
    if (!world.has_colors() || 4 * tinted <= 3 * seen) return 0;
    return type.see_through && type.solid ? 0.25F : 0.8F;
}

}  // namespace

Skins::Skins(const World& world) : world_(world) {
    for (const BlockType& type : world.block_types()) {
        const auto block = static_cast<BlockId>(looks_.size());
        Look& look = looks_.emplace_back();
        const BlockTexture side = texture_of(world, {block, Face::south});
        for (const Face face : kSkinFaces) {
            const BlockTexture texture = texture_of(world, {block, face});
            look.faces[slot_of(face)] = texture.bitmap.texels == side.bitmap.texels ? Face::south : face;
            look.tints[slot_of(face)] = tint_of(world, type, texture);
        }
    }
}

Skin Skins::of(BlockId block, Face face) const { return {block, looks_[block].faces[slot_of(face)]}; }

Material Skins::material(Skin skin, Glb& glb) const {
    constexpr std::array<std::string_view, 3> kEndings{"", " top", " bottom"};
    const BlockType& type = world_.block_types()[skin.first];
    Material material{.name = type.name + std::string(kEndings[slot_of(skin.second)]), .roughness = 1};
    Bitmap bitmap = texture_of(world_, skin).bitmap;
    if (tint(skin) > 0) {
        for (auto& texel : bitmap.texels) texel.color = mesh::color_of(kTintHeadroom * mesh::channels_of(texel.color));
    }
    material.texture = glb.add_texture(material.name, bitmap, Glb::Sampler::blocky);
    material.two_sided = type.see_through;
    if (skin.first == kWater) {
        material.color[3] = 0.72F;
        material.roughness = 0.15F;
        material.alpha = Material::Alpha::blend;
    } else if (std::ranges::any_of(bitmap.texels, [](Bitmap::Texel texel) { return texel.alpha == 0; })) {
        material.alpha = Material::Alpha::mask;
    }
    return material;
}

}  // namespace drumlin::exporting::scene
