#pragma once

// The core reads no file format but its own recipes. A program hands it these.

#include <array>
#include <cstdint>
#include <drumlin/blocks.hpp>
#include <drumlin/color.hpp>
#include <drumlin/recipe.hpp>
#include <drumlin/result.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace drumlin {

struct Bitmap;
struct Model;
struct Raster;
struct RasterRequest;
struct Tileset;

/// The most blocks along a side of `Voxels`.
inline constexpr std::int64_t kMaxVoxelsSide = 512;

/// A structure in coloured cubes, in Drumlin's axes and trimmed to what it holds.
struct Voxels {
    BlockPos size;                    ///< Never empty.
    std::vector<std::uint8_t> cells;  ///< x fastest, then z, then y. Each indexes the palette, and 0 is empty.
    std::array<Color, 256> palette = {};
};

/// Each reads the file at `path`, and any that it names, through `files`. Errors name the file.
struct Decoders {
    template <class Thing, class... More>
    using Decoder = Result<std::shared_ptr<const Thing>> (*)(const std::string& path, const Assets& files,
                                                             const More&...);

    Decoder<Raster, RasterRequest> raster = nullptr;
    Decoder<Bitmap> bitmap = nullptr;
    Decoder<Model> model = nullptr;
    Decoder<Voxels> voxels = nullptr;
    Decoder<Tileset> tileset = nullptr;
};

}  // namespace drumlin
