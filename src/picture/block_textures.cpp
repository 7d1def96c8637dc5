#include <fmt/format.h>

#include <algorithm>
#include <drumlin/block_textures.hpp>

#include "base/float_mode.hpp"
#include "picture/block_patterns.hpp"

namespace drumlin {
namespace {

/// Light tones lean to yellow and dark ones to blue, as a painter would have them.
Color color_of(const picture::Dab& dab) {
    const auto channel = [&](double value, double share) {
        return static_cast<std::uint8_t>(
            std::clamp(value * (1 + share * dab.light) + 24 * dab.light + 0.5, 0.0, 255.0));
    };
    return {channel(dab.color.red, 0.9), channel(dab.color.green, 0.84), channel(dab.color.blue, 0.7)};
}

bool may_have_holes(const BlockType& type) { return type.see_through && !type.liquid; }

Result<BlockTexture> paint_pattern(const BlockType& type, Face face, std::string_view name) {
    // Beds show only from the side.
    const auto pattern = picture::find_pattern(name == "strata" && normal_of(face).y != 0 ? "grain" : name);
    if (!pattern) return fail(fmt::format("the block '{}' asks for an unknown pattern, '{}'", type.name, name));
    const bool is_under_turf = name == "soil" && type.texture.side == Texture("turf_side");
    BlockTexture texture{{kPatternSide, kPatternSide, {}}, {}};
    for (int y = 0; y < kPatternSide; ++y) {
        for (int x = 0; x < kPatternSide; ++x) {
            const picture::Dab dab = (*pattern)(x, y, is_under_turf ? picture::kSoilColor : type.color);
            const std::uint8_t alpha = dab.is_hole && may_have_holes(type) ? 0 : 255;
            texture.bitmap.texels.push_back({color_of(dab), alpha});
            texture.tint.push_back(type.tinted && dab.is_own && !is_under_turf ? 255 : 0);
        }
    }
    return texture;
}

/// Green is tinted fully, and brown and grey not at all.
std::uint8_t greenness(Color color) {
    const int lead = 2 * color.green - color.red - color.blue;
    return static_cast<std::uint8_t>(10 * color.green < 9 * color.red ? 0 : std::clamp(8 * (lead - 8), 0, 255));
}

Result<BlockTexture> cut_cell(const BlockType& type, std::uint32_t cell, const Atlas* atlas) {
    if (atlas == nullptr || !atlas->bitmap || atlas->cell < 1)
        return fail(fmt::format("the block '{}' asks for cell {} of an atlas, but there is none", type.name, cell));
    const Bitmap& sheet = *atlas->bitmap;
    const auto side = static_cast<std::size_t>(atlas->cell);
    const auto width = static_cast<std::size_t>(std::max(sheet.width, 1));
    const std::size_t columns = width / side;
    const std::size_t cells = columns * (sheet.texels.size() / width / side);
    if (cell >= cells)
        return fail(fmt::format("the block '{}' asks for cell {}, but the atlas has {}", type.name, cell, cells));
    BlockTexture texture{{atlas->cell, atlas->cell, {}}, {}};
    const std::size_t corner = (cell / columns * width + cell % columns) * side;
    for (std::size_t i = 0; i < side * side; ++i) {
        Bitmap::Texel texel = sheet.texels[corner + i / side * width + i % side];
        texel.alpha = texel.alpha < 128 && may_have_holes(type) ? 0 : 255;
        texture.bitmap.texels.push_back(texel);
        texture.tint.push_back(type.tinted ? greenness(texel.color) : 0);
    }
    return texture;
}

}  // namespace

Result<BlockTexture> block_texture(const BlockType& type, Face face, const Atlas* atlas) {
    const StandardFloatMode mode;
    const BlockType::Faces& faces = type.texture;
    const Texture& texture = face == Face::up ? faces.top : face == Face::down ? faces.bottom : faces.side;
    if (const auto* cell = std::get_if<std::uint32_t>(&texture)) return cut_cell(type, *cell, atlas);
    return paint_pattern(type, face, std::get<std::string>(texture));
}

}  // namespace drumlin
