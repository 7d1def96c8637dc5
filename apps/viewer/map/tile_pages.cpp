#include "map/tile_pages.hpp"

#include <algorithm>
#include <bit>
#include <drumlin/sources.hpp>
#include <drumlin/tile_art.hpp>
#include <mutex>

namespace drumlin::viewer {
namespace {

/// The most texels along a tile's side, and along that of a page before it is shrunk.
constexpr int kSharpestTile = 32;
constexpr int kWidestPainting = 2048;

/// Each texel is the mean of those that it covers.
std::vector<Color> resized(const Bitmap& picture, int side) {
    std::vector<Color> colors;
    colors.reserve(static_cast<std::size_t>(side) * side);
    const auto under = [&](int index, int length) {
        return std::pair(index * length / side, std::max((index + 1) * length / side, index * length / side + 1));
    };
    for (int i = 0; i < side * side; ++i) {
        const auto [left, right] = under(i % side, picture.width);
        const auto [top, bottom] = under(i / side, picture.height);
        std::array<int, 3> sum{};
        for (int y = top; y < bottom; ++y) {
            for (const auto& [color, alpha] : std::span(picture.texels).subspan(y * picture.width + left, right - left))
                sum = {sum[0] + color.red, sum[1] + color.green, sum[2] + color.blue};
        }
        const int count = (right - left) * (bottom - top);
        const auto mean = [&](int total) { return static_cast<std::uint8_t>(count == 1 ? total : total / count); };
        colors.push_back({mean(sum[0]), mean(sum[1]), mean(sum[2])});
    }
    return colors;
}

class TilePages {
  public:
    explicit TilePages(World world) : world_(std::move(world)) {
        if (const auto& own = world_.view().tileset) tile_pixels_ = std::max(own->tile_width, own->tile_height);
    }

    /// Texels to a tile at level 0.
    [[nodiscard]] int sharpest() const {
        return std::clamp<int>(std::bit_ceil<unsigned>(tile_pixels_), kArtTilePixels, kSharpestTile);
    }

    [[nodiscard]] Result<Page> make(const PieceKey& key) const {
        const int texels = sharpest() >> std::min(key.level, 8);  // To a tile.
        // A recipe's own tileset is its look. A generated one waits until its pixels show.
        const int fewest = world_.view().tileset ? 4 : kArtTilePixels;
        if (texels >= fewest && kPageCells / texels * tile_pixels_ <= kWidestPainting) {
            std::call_once(illustrated_, [&] { tiler_ = illustrate(world_); });
            if (*tiler_ || world_.view().tileset) return painted(key, kPageCells / texels);
        }
        const int level = std::max(key.level - std::countr_zero<unsigned>(sharpest()), 0);
        return colored({key.x, key.z, level}, kPageCells / std::max(texels, 1));
    }

  private:
    [[nodiscard]] Result<Page> painted(const PieceKey& key, int tiles) const {
        const Grid grid{{.count = tiles, .first = key.x * tiles}, {.count = tiles, .first = key.z * tiles}};
        return tiler_->and_then([&](const Autotiler& tiler) { return paint_tiles(tiler, grid, kBackdrop); })
            .map([&](const Bitmap& picture) {
                const int side = std::min(tiles * tile_pixels_, 2 * kPageCells);
                return Page{.side = side, .colors = resized(picture, side)};
            });
    }

    [[nodiscard]] Result<Page> colored(const PieceKey& key, int cells) const {
        return TileMap::create(world_, {.cells = cells})
            .and_then([&](const TileMap& map) { return map.page(key); })
            .map([&](const TilePage& tiles) {
                Page page{.side = cells, .colors = std::vector<Color>(tiles.indexes.size())};
                std::ranges::transform(tiles.indexes, page.colors.begin(), [swatches = world_.tiles()](auto index) {
                    return index == kNoTile ? kBackdrop : swatches[index].color;
                });
                return page;
            });
    }

    World world_;
    int tile_pixels_ = kArtTilePixels;
    mutable std::once_flag illustrated_;
    mutable std::optional<Result<Autotiler>> tiler_;
};

}  // namespace

Result<PageSource> tile_source(const World& world) {
    const auto pages = std::make_shared<const TilePages>(world);
    return Quadtree::create(1.0 / pages->sharpest(), kPageCells, world.bounds()).map([&](const Quadtree& quadtree) {
        return PageSource{quadtree,
                          page_source<Page>(quadtree, [pages](const PieceKey& key) { return pages->make(key); })};
    });
}

}  // namespace drumlin::viewer
