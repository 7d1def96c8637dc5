#include "export/scene/land_paint.hpp"

#include <numbers>

#include "base/operand.hpp"
#include "export/scene/paint_kernel.hpp"

namespace drumlin::exporting::scene {
namespace {

double texels_per_cell(const Grid& grid) {
    constexpr double kFinestTexel = 0.5;
    const auto cells = static_cast<double>(std::max(grid.x.count, grid.z.count) - 1);
    double count = 4;
    while (count > 1 && (count * cells > 4096 || grid.x.step / count < kFinestTexel)) count /= 2;
    while (count * cells > 8192) count /= 2;
    return count;
}

Axis texel_axis(const Axis& vertices, double per_cell) {
    const double step = vertices.step / per_cell;
    return {vertices.position(0) + step / 2,
            static_cast<std::int64_t>(std::ceil(double(vertices.count - 1) * per_cell)), step};
}

/// The normals that a renderer blends across the tile's triangles, in planes of x, y and z.
std::array<std::vector<float>, 3> blended_normals(const LandTile& tile, const Window& window, double per_cell) {
    const auto count = static_cast<std::size_t>(window.width * window.height) + kMaxLanes;
    std::array planes{std::vector<float>(count, 0), std::vector<float>(count, 1), std::vector<float>(count, 0)};
    const auto indices = tile.triangulation.indices();
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        std::array<Spot, 3> corners{};
        std::array<Vec3, 3> normals{};
        for (std::size_t i = 0; i < 3; ++i) {
            const Point& point = tile.triangulation.points()[indices[first + i]];
            corners[i] = {point.x * per_cell - 0.5, point.z * per_cell - 0.5};
            normals[i] = tile.ground.vertices[indices[first + i]].normal;
        }
        rasterise(corners, [&](int x, int z, const std::array<double, 3>& weights) {
            const Vec3 normal =
                float(weights[0]) * normals[0] + float(weights[1]) * normals[1] + float(weights[2]) * normals[2];
            for (int axis = 0; axis < 3; ++axis) planes[axis][z * window.width + x] = normal.array()[axis];
        });
    }
    return planes;
}

/// What plants hide of the ground, at each of a tile's samples.
class Canopy {
  public:
    Canopy(std::span<const ScatterRule> rules, std::span<const float> shares, const Relief& relief)
        : stride_(relief.width + 1), paints_(stride_ * (relief.depth + 1)) {
        for (std::size_t i = 0; i < rules.size(); ++i) {
            const ScatterRule& rule = rules[i];
            if (rule.structure.empty() && !rule.model) continue;
            // From the side, a tree hides more ground than it stands on. One that is there only tints its own floor.
            const double size = (rule.sizes.low + rule.sizes.high) / 2;
            const double hidden = size * size * rule.radius * (std::numbers::pi * rule.radius + 2 * rule.height);
            const float cover = static_cast<float>(hidden) * mesh::mix(1.0F, 0.3F, shares[i]);
            const Vec3 color = 0.8F * mesh::channels_of(rule.color);
            for (int z = 0; z <= relief.depth; ++z) {
                for (int x = 0; x <= relief.width; ++x) {
                    const float amount = cover * relief.samples.density(i, x, z);
                    Paint& paint = paints_[z * stride_ + x];
                    paint = {paint[0] + amount * color.x, paint[1] + amount * color.y, paint[2] + amount * color.z,
                             paint[3] + amount};
                }
            }
        }
    }

    /// Fills planes of red, green, blue and cover for a row of texels.
    void row(int z, double per_cell, std::array<std::vector<float>, 4>& planes, int count) const {
        const auto between = [&](int texel, std::size_t samples) {
            const double place = std::min((texel + 0.5) / per_cell, double(samples - 1));
            const std::size_t first = std::min(static_cast<std::size_t>(place), samples - 2);
            return std::pair(first, static_cast<float>(place - double(first)));
        };
        const auto [row, south] = between(z, paints_.size() / stride_);
        std::vector<Paint> line(stride_);
        for (std::size_t x = 0; x < stride_; ++x) {
            for (int i = 0; i < 4; ++i)
                line[x][i] = mesh::mix(paints_[row * stride_ + x][i], paints_[(row + 1) * stride_ + x][i], south);
        }
        for (int x = 0; x < count; ++x) {
            const auto [column, east] = between(x, stride_);
            for (int i = 0; i < 4; ++i) planes[i][x] = mesh::mix(line[column][i], line[column + 1][i], east);
        }
    }

  private:
    /// Colour times cover, and cover.
    using Paint = std::array<float, 4>;

    std::size_t stride_;
    std::vector<Paint> paints_;
};

Color unpacked(std::uint32_t word) {
    return {static_cast<std::uint8_t>(word), static_cast<std::uint8_t>(word >> 8U),
            static_cast<std::uint8_t>(word >> 16U)};
}

}  // namespace

Texels::Texels(const Grid& vertices, double count_per_cell)
    : per_cell(count_per_cell), grid{texel_axis(vertices.x, per_cell), texel_axis(vertices.z, per_cell)} {}

Texels Texels::for_ground(const Grid& vertices) { return {vertices, texels_per_cell(vertices)}; }

Window Texels::of_tile(const Window& samples) const {
    const auto scaled = [&](std::int64_t cells) {
        return static_cast<std::int64_t>(std::ceil(double(cells) * per_cell));
    };
    return {scaled(samples.column), scaled(samples.row), scaled(samples.width - 1), scaled(samples.height - 1)};
}

TilePictures paint_tile(const Job& job, const Texels& texels, const Relief& relief, const LandTile& tile,
                        std::span<const float> shares) {
    const Window window = texels.of_tile(relief.window);
    const Samples samples(job, texels.grid, window, {.color = true});
    const auto normals = blended_normals(tile, window, texels.per_cell);
    const Canopy canopy(job.world.scatter_rules(), shares, relief);

    const auto width = static_cast<std::size_t>(window.width);
    std::array<std::vector<float>, 4> trees;
    trees.fill(std::vector<float>(width + kMaxLanes));
    std::vector<std::uint32_t> colors(width + kMaxLanes);
    std::vector<std::uint32_t> tilts(width + kMaxLanes);
    TilePictures pictures{window, std::vector<Color>(width * window.height), std::vector<Color>(width * window.height)};
    for (int z = 0; z < window.height; ++z) {
        const std::size_t first = samples.index(0, z);
        const std::size_t out = z * width;
        canopy.row(z, texels.per_cell, trees, static_cast<int>(width));
        std::transform(&samples.color[first], &samples.color[first + width], colors.begin(),
                       [](Color color) { return color.red | color.green << 8U | color.blue << 16U; });
        paint_row(job.world.simd(), {.count = width,
                                     .stride = samples.stride,
                                     .step = static_cast<float>(texels.grid.x.step),
                                     .sea = static_cast<float>(job.world.sea_level().value_or(kNoWater)),
                                     .height = &samples.height[first],
                                     .water = &samples.water[first],
                                     .normal = {&normals[0][out], &normals[1][out], &normals[2][out]},
                                     .canopy = {trees[0].data(), trees[1].data(), trees[2].data(), trees[3].data()},
                                     .color = colors.data(),
                                     .tilt = tilts.data()});
        std::transform(colors.data(), &colors[width], &pictures.colors[out], unpacked);
        std::transform(tilts.data(), &tilts[width], &pictures.normals[out], unpacked);
    }
    return pictures;
}

std::vector<Bitmap::Texel> paint_sea(const Texels& texels, const Relief& relief, float sea) {
    constexpr Vec3 kDeepSea{18, 70, 112};
    constexpr float kOpaqueDepth = 45;
    const Window window = texels.of_tile(relief.window);
    const auto sample = [&](int texel, int last) {
        return std::min(static_cast<int>((texel + 0.5) / texels.per_cell), last);
    };
    std::vector<Bitmap::Texel> picture;
    for (int z = 0; z < window.height; ++z) {
        for (int x = 0; x < window.width; ++x) {
            const float depth = sea - relief.samples.height_at({sample(x, relief.width), sample(z, relief.depth)});
            const float deep = std::clamp(depth / kOpaqueDepth, 0.0F, 1.0F);
            const float share = deep * (2 - deep);
            picture.push_back({mesh::color_of(mesh::mix(mesh::channels_of(kClearWater.color), kDeepSea, share)),
                               static_cast<std::uint8_t>(mesh::mix(float{kClearWater.alpha}, 255.0F, share))});
        }
    }
    return picture;
}

}  // namespace drumlin::exporting::scene
