#pragma once

// Tilesets whose pixels tell which terrain is at each place of a tile's rim.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <png.h>

#include <drumlin/decoders.hpp>
#include <drumlin/files.hpp>
#include <drumlin/tile_art.hpp>
#include <fstream>

#include "cli/harness.hpp"
#include "support/results.hpp"

namespace drumlin::test::sheets {

inline constexpr int kSide = 6;
inline const std::vector<std::string> kNames{"", "Water", "Sand", "Grass", "Deep Snow"};
/// The first is the transparent colour.
inline constexpr std::array<Color, 5> kColors{
    {{255, 0, 255}, {0, 0, 200}, {220, 200, 0}, {0, 160, 0}, {250, 250, 250}}};

/// Four terrains that meet in every way, with nothing the same under any flip.
inline const std::string kPatchwork = R"toml(
tiles = [{ name = "water", color = "#0000c8" }, { name = "sand", color = "#dcc800" },
         { name = "grass", color = "#00a000" }, { name = "deep_snow", color = "#fafafa" }]
[fields]
tile = "if(x < 3 and z < 2 and x >= 0 and z >= 0, 3, 2 + 2.5 * value(period = 2.3) + 2 * perlin(period = 9))"
)toml";

using Rim = std::array<int, 8>;

class Sheet {
  public:
    /// Every way for `top` to lie on `beneath`, which may be 0. A mixed set gets the shapes of a blob.
    Sheet& pair(const std::string& type, int top, int beneath, bool diagonals = true) {
        const unsigned places = type == "corner" ? 0xAA : type == "edge" ? 0x55 : 0xFF;
        std::vector<Rim> rims;
        for (unsigned bits = beneath == 0 ? 1 : 0; bits < 256; ++bits) {
            const unsigned joined = bits & (bits << 1U | bits >> 7U) & (bits >> 1U | bits << 7U);
            if ((bits & ~places) != 0 || (type == "mixed" && (bits & 0xAA & ~joined) != 0)) continue;
            if (!diagonals && (bits == 0x22 || bits == 0x88)) continue;
            Rim& rim = rims.emplace_back();
            for (unsigned i = 0; i < 8; ++i)
                rim[i] = (places >> i & 1U) == 0 ? 0 : (bits >> i & 1U) != 0 ? top : beneath;
        }
        return set(type, rims);
    }

    Sheet& set(const std::string& type, const std::vector<Rim>& rims) {
        sets_ += fmt::format("  <wangset name=\"set\" type=\"{}\" tile=\"-1\">\n", type);
        for (std::size_t i = 1; i < kNames.size(); ++i)
            sets_ +=
                fmt::format("   <wangcolor name=\"{}\" color=\"#ff0000\" tile=\"-1\" probability=\"1\"/>\n", kNames[i]);
        for (const Rim& rim : rims) {
            sets_ += fmt::format("   <wangtile tileid=\"{}\" wangid=\"{}\"/>\n", rims_.size(), fmt::join(rim, ","));
            rims_.push_back(rim);
        }
        sets_ += "  </wangset>\n";
        return *this;
    }

    /// Writes NAME.tsx and NAME.png, with a margin of 2 and a spacing of 1, and gives the text of the first.
    std::string save(const std::string& name, const std::string& more = {}) const {
        constexpr int kColumns = 9;
        const int width = 3 + kColumns * (kSide + 1);
        const int height = 3 + (static_cast<int>(rims_.size()) / kColumns + 1) * (kSide + 1);
        std::vector<Color> pixels(static_cast<std::size_t>(width) * height, {255, 0, 0});
        for (int i = 0; i < std::ssize(rims_) * kSide * kSide; ++i) {
            const int tile = i / kSide / kSide;
            const int x = i % kSide;
            const int y = i / kSide % kSide;
            constexpr std::array kPlaces{7, 0, 1, 6, -1, 2, 5, 4, 3};
            const int place = kPlaces[y / 2 * 3 + x / 2];
            pixels[(2 + tile / kColumns * (kSide + 1) + y) * width + 2 + tile % kColumns * (kSide + 1) + x] =
                kColors[place < 0 ? std::ranges::max(rims_[tile]) : rims_[tile][place]];
        }
        png_image image{};
        image.version = PNG_IMAGE_VERSION;
        image.width = width;
        image.height = height;
        image.format = PNG_FORMAT_RGB;
        EXPECT_TRUE(png_image_write_to_file(&image, (name + ".png").c_str(), 0, pixels.data(), 0, nullptr));
        std::string text = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.11.0" name="own" tilewidth="6" tileheight="6" spacing="1" margin="2" columns="9">
 <image source="{}.png" trans="ff00ff" width="{}" height="{}"/>
{} <wangsets>
{} </wangsets>
</tileset>
)",
                                       std::filesystem::path(name).filename().string(), width, height, more, sets_);
        std::ofstream(name + ".tsx") << text;
        return text;
    }

  private:
    std::vector<Rim> rims_;
    std::string sets_;
};

/// Whole water, with the other three as overlays.
inline Sheet overlays(const std::string& type) {
    Sheet sheet;
    sheet.set("corner", {{0, 1, 0, 1, 0, 1, 0, 1}});
    for (const int terrain : {2, 3, 4}) sheet.pair(type, terrain, 0);
    return sheet;
}

/// Each terrain joins only the next, by opaque tiles: the six shapes that turning makes all the others from.
inline Sheet turned_chain() {
    Sheet sheet;
    for (const int b : {2, 3, 4}) {
        const int a = b - 1;
        sheet.set("corner", {{0, a, 0, a, 0, a, 0, a},
                             {0, b, 0, a, 0, a, 0, a},
                             {0, b, 0, b, 0, a, 0, a},
                             {0, b, 0, b, 0, b, 0, a},
                             {0, b, 0, a, 0, b, 0, a},
                             {0, b, 0, b, 0, b, 0, b}});
    }
    return sheet;
}
inline const std::string kTurning =
    " <transformations hflip=\"1\" vflip=\"0\" rotate=\"1\" preferuntransformed=\"0\"/>\n";

inline std::shared_ptr<const Tileset> load(const std::string& path) {
    return checked(standard_decoders().tileset(path, FileAssets()));
}

inline Color pixel(const Bitmap& picture, std::int64_t x, std::int64_t y) {
    return picture.texels.at(y * picture.width + x).color;
}

inline std::vector<std::uint16_t> tiles_of(const World& world, const Grid& grid) {
    std::vector<std::uint16_t> tiles(grid.x.count * grid.z.count);
    EXPECT_TRUE(world.surface(grid, {.tile = tiles}));
    return tiles;
}

}  // namespace drumlin::test::sheets
