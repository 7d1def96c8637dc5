// A map's tiles and objects as one picture.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/float_mode.hpp"
#include "picture/art/canvas.hpp"
#include "picture/art/sprites.hpp"

namespace drumlin {
namespace {

constexpr std::int64_t kMostPaintedPixels = std::int64_t{1} << 26;

/// With its bottom left corner at that pixel's top left.
void draw_tile(Bitmap& picture, const Tileset::Tile& tile, TileRef flags, std::int64_t left, std::int64_t bottom) {
    const bool swapped = (flags & kSwapAxes) != 0;
    const std::int64_t width = swapped ? tile.height : tile.width;
    const std::int64_t height = swapped ? tile.width : tile.height;
    const std::int64_t top = bottom - height;
    const Bitmap::Texel* corner = &tile.image->texels[std::int64_t{tile.y} * tile.image->width + tile.x];
    const std::int64_t across = swapped ? tile.image->width : 1;
    const std::int64_t down = swapped ? 1 : tile.image->width;
    for (std::int64_t y = std::max<std::int64_t>(-top, 0); y < std::min(height, picture.height - top); ++y) {
        const Bitmap::Texel* row = corner + down * ((flags & kMirrorY) != 0 ? height - 1 - y : y);
        for (std::int64_t x = std::max<std::int64_t>(-left, 0); x < std::min(width, picture.width - left); ++x) {
            const Bitmap::Texel texel = row[across * ((flags & kMirrorX) != 0 ? width - 1 - x : x)];
            Bitmap::Texel& beneath = picture.texels[(top + y) * picture.width + left + x];
            if (texel.alpha != 0) beneath = texel.alpha == 255 ? texel : art::over(texel, beneath);
        }
    }
}

/// How many cells an object can reach from its foot: to either side, and north.
std::pair<std::int64_t, std::int64_t> object_reach(const AutotileOptions& options) {
    constexpr int kFarthest = 16;
    int width = 0;
    int height = 0;
    for (const Tileset* set : {options.tileset.get(), options.sprites.get()}) {
        for (std::size_t i = 0; set != nullptr && i < set->tiles.size(); ++i) {
            width = std::max(width, set->tiles[i].width);
            height = std::max(height, set->tiles[i].height);
        }
    }
    return {std::min(width / 2 / options.tileset->tile_width + 1, kFarthest),
            std::min(height / options.tileset->tile_height + 1, kFarthest)};
}

}  // namespace

Result<Autotiler> illustrate(const World& world, AutotileOptions options) {
    const StandardFloatMode mode;
    if (!options.tileset) options.tileset = world.view().tileset;
    if (!options.tileset) {
        Result<Tileset> generated = terrain_art(world);
        if (!generated) return tl::unexpected(generated.error());
        options.tileset = std::make_shared<const Tileset>(std::move(*generated));
    }
    if (!options.sprites && options.step > 0)
        options.sprites = art::sprites_for(world, options.step, options.tileset->tile_height);
    return Autotiler::create(world, std::move(options));
}

std::array<std::int64_t, 2> object_corner(const MapObject& object, const Tileset& map) {
    const auto pixel = [](double tiles, int side) { return static_cast<std::int64_t>(std::floor(tiles * side)); };
    if (object.tile == nullptr) return {pixel(object.x, map.tile_width), pixel(object.y, map.tile_height)};
    return {pixel(object.x, map.tile_width) - object.tile->width / 2,
            pixel(object.y, map.tile_height) + art::foot_room(map.tile_height)};
}

Result<Bitmap> paint_tiles(const Autotiler& tiler, const Grid& grid, Color backdrop) {
    const StandardFloatMode mode;
    const Tileset& set = *tiler.options().tileset;
    if (std::min(grid.x.count, grid.z.count) < 1 ||
        grid.x.count > kMostPaintedPixels / set.tile_width / set.tile_height / grid.z.count)
        return fail(
            fmt::format("a picture of {} x {} tiles is empty, or has over 2^26 pixels", grid.x.count, grid.z.count));
    const auto [side, south] = object_reach(tiler.options());
    const Grid wide{grid.x.slice(-side, grid.x.count + 2 * side), grid.z.slice(-1, grid.z.count + 1 + south), grid.y};
    const Result<TiledRegion> region = tiler.region(wide);
    if (!region) return tl::unexpected(region.error());

    Bitmap picture{
        static_cast<int>(grid.x.count * set.tile_width), static_cast<int>(grid.z.count * set.tile_height), {}};
    picture.texels.assign(static_cast<std::size_t>(picture.width) * picture.height, {backdrop});
    for (const std::vector<TileRef>& layer : region->layers) {
        for (std::int64_t i = 0; i < std::ssize(layer); ++i) {
            if (layer[i] == 0) continue;
            draw_tile(picture, set.tiles[(layer[i] & kTileNumber) - 1], layer[i],
                      (i % wide.x.count - side) * set.tile_width, i / wide.x.count * set.tile_height);
        }
    }
    for (const MapObject& object : region->objects) {
        const auto [left, bottom] = object_corner(object, set);
        if (object.tile != nullptr)
            draw_tile(picture, *object.tile, 0, left - side * set.tile_width, bottom - set.tile_height);
    }
    return picture;
}

}  // namespace drumlin
