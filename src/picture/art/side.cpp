// Blocks from the side: their own textures, with rounded corners and a dark line where they meet the open.

#include <fmt/core.h>

#include <drumlin/block_textures.hpp>

#include "base/float_mode.hpp"
#include "picture/art/canvas.hpp"

namespace drumlin::art {
namespace {

constexpr std::size_t kMostBlockKinds = 4096;

constexpr int kTurnedVariants = 4;

/// Whether its pattern still looks right when it is mirrored or moved.
bool is_grainy(const BlockType& type) {
    const auto* pattern = std::get_if<std::string>(&type.texture.side);
    return pattern != nullptr && type.solid && mentions(*pattern, {"rock", "ore", "soil", "grain", "leaves"});
}

Bitmap turned(const Bitmap& texture, int turn) {
    Bitmap other = texture;
    const int side = texture.width;
    for (int i = 0; i < side * side; ++i)
        other.texels[i] =
            texture.texels[(i / side + turn / 2 * 5) % side * side + (turn % 2 == 0 ? i % side : side - 1 - i % side)];
    return other;
}

Texel texel_of(const Bitmap& texture, int x, int y) {
    return texture.texels[y * texture.height / kSide * texture.width + x * texture.width / kSide];
}

void paint_liquid(Canvas& canvas, const BlockType& type, const Bitmap& texture, bool is_surface) {
    canvas.each([&](int x, int y) {
        const int depth = is_surface ? y - 2 - ((x + 2) / 4 % 2) : kSide;
        const Color color = mixed(texel_of(texture, x, y).color, type.color, 0.7);
        if (depth >= 0)
            canvas.dab(x, y, depth < 3 ? mixed(color, kGlint, depth == 0 ? 0.8 : 0.2) : color,
                       type.name == "water" && depth > 0 ? 190 : 255);
    });
}

/// Bit 2i of `joined` is side i, clockwise from the top.
void paint_block(Canvas& canvas, const Bitmap& texture, unsigned joined) {
    const auto open = [&](unsigned side, int distance) { return (joined >> 2 * side & 1U) != 0 ? kSide : distance; };
    canvas.each([&](int x, int y) {
        const int top = open(0, y);
        const int left = open(3, x);
        const int across = std::min(left, open(1, kSide - 1 - x));
        const int down = std::min(top, open(2, kSide - 1 - y));
        const int depth = std::min({across, down, across + down - 2});
        const Texel texel = texel_of(texture, x, y);
        const double light = depth == 0 ? -2.6 : depth > 1 ? 0 : top <= 2 || left == 1 ? 1 : -0.9;
        if (depth >= 0) canvas.dab(x, y, tone(texel.color, light), texel.alpha);
    });
}

Result<void> add_block(SheetMaker& sheet, const BlockType& type, const Atlas* atlas) {
    return block_texture(type, Face::south, atlas).map([&](BlockTexture side) {
        // A crown is deep, so its gaps show more leaves and not the sky.
        for (Texel& texel : side.bitmap.texels) {
            if (texel.alpha == 0 && type.texture.side == Texture("leaves")) texel = {tone(type.color, -1.6)};
        }
        const auto paint = [&](unsigned joined) {
            return [&, joined](Canvas& canvas) {
                if (type.liquid) return paint_liquid(canvas, type, side.bitmap, (joined & 1U) == 0);
                paint_block(canvas, side.bitmap, is_plant(type) ? 0xFF : joined);
            };
        };
        if (!is_plant(type)) sheet.begin_set(type.name, type.color, Tileset::Match::edge);
        sheet.add(type.name, 1, paint(0));
        for (unsigned sides = 1; sides < 16 && !is_plant(type); ++sides) {
            const unsigned joined = (sides & 1U) | (sides & 2U) << 1U | (sides & 4U) << 2U | (sides & 8U) << 3U;
            sheet.add_to_set(joined, 1, paint(joined));
        }
        if (!is_grainy(type)) return;
        for (int turn = 1; turn <= kTurnedVariants; ++turn)
            sheet.add_to_set(0x55, 1, [&](Canvas& canvas) { paint_block(canvas, turned(side.bitmap, turn), 0x55); });
    });
}

}  // namespace
}  // namespace drumlin::art

namespace drumlin {

Result<Tileset> block_art(const World& world) {
    const StandardFloatMode mode;
    const std::span<const BlockType> types = world.block_types().subspan(1);
    if (types.size() > art::kMostBlockKinds) {
        return fail(fmt::format("a tileset is generated for at most {} kinds of block, and the recipe has {}",
                                art::kMostBlockKinds, types.size()),
                    "give it a tileset of your own");
    }
    art::SheetMaker sheet("blocks", art::kSide, art::kSide, 16 + art::kTurnedVariants);
    for (const BlockType& type : types) {
        if (auto added = art::add_block(sheet, type, world.view().atlas.get()); !added)
            return tl::unexpected(added.error());
    }
    return sheet.finish();
}

}  // namespace drumlin
