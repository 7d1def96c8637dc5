#pragma once

// What all the generated tiles are painted with.

#include <cstdint>
#include <drumlin/tile_art.hpp>
#include <functional>
#include <initializer_list>
#include <string_view>

namespace drumlin::art {

using Texel = Bitmap::Texel;

inline constexpr int kSide = kArtTilePixels;
inline constexpr Color kShade{20, 22, 58};
inline constexpr Color kGlint{255, 252, 228};

[[nodiscard]] Color mixed(Color from, Color to, double share);
/// Some steps lighter or darker. Light leans to yellow and shade to blue.
[[nodiscard]] Color tone(Color color, double steps);
/// From 0 to 255.
[[nodiscard]] double lightness(Color color);
[[nodiscard]] bool is_green(Color color);
/// Whether `name` holds any of `words`, in any letter case.
[[nodiscard]] bool mentions(std::string_view name, std::initializer_list<std::string_view> words);

/// From 0 up to 1.
[[nodiscard]] double grain(std::uint64_t seed, int x, int y);
/// From -1 to 1, smooth over `size` pixels. With a `size` that divides a tile's side, `wraps` makes it repeat as tiles
/// do.
[[nodiscard]] double cloud(std::uint64_t seed, double x, double y, double size, bool wraps = false);

[[nodiscard]] Texel over(Texel top, Texel beneath);

/// One tile of a sheet. What falls outside it is dropped.
class Canvas {
  public:
    Canvas(Bitmap& sheet, const Tileset::Tile& tile)
        : sheet_(sheet), x_(tile.x), y_(tile.y), width(tile.width), height(tile.height) {}

    [[nodiscard]] Texel at(int x, int y) const;
    /// Over what is there.
    void dab(int x, int y, Color color, int alpha = 255);
    /// Rows are parted by '/'. A digit is that tone of `color`, with 4 for itself; '*' is `accent` and '+' a pale
    /// yellow.
    void stamp(int x, int y, std::string_view rows, Color color, Color accent = kGlint);

    template <class Work>
    void each(const Work& work) const {
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) work(x, y);
        }
    }

  private:
    Bitmap& sheet_;
    int x_;
    int y_;

  public:
    const int width;
    const int height;
};

/// Makes a tileset with one image, which grows as tiles are added.
class SheetMaker {
  public:
    SheetMaker(std::string name, int tile_width, int tile_height, int columns);

    /// Returns the tile's index.
    std::uint32_t add(const std::string& name, double probability, const std::function<void(Canvas&)>& paint);
    /// Starts a Wang set of one terrain, and a new row.
    void begin_set(const std::string& name, Color color, Tileset::Match match);
    /// Adds a tile to that set, with its terrain at the places of the rim whose bits are set.
    void add_to_set(unsigned places, double probability, const std::function<void(Canvas&)>& paint);
    [[nodiscard]] Tileset finish();

  private:
    void fill_row();

    Tileset set_;
    int columns_;
    std::shared_ptr<Bitmap> sheet_ = std::make_shared<Bitmap>();
};

}  // namespace drumlin::art
