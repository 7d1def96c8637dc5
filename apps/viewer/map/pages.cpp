#include "map/pages.hpp"

#include <algorithm>
#include <cmath>
#include <drumlin/sources.hpp>

#include "map/tile_pages.hpp"

namespace drumlin::viewer {
namespace {

constexpr int kCorners = kPageCells + 1;
constexpr double kFinestCell = 1.0 / 32;
/// Shading looks less far than this from a pixel, on a lattice whose spacing divides it.
constexpr std::int64_t kMargin = 64;

/// The part of a page's axis that is within the world's bounds: nothing beyond them is sampled.
struct Stretch {
    Axis map;  ///< With a margin on both sides.
    std::int64_t begin = 0;
    std::int64_t count = 1;
    std::int64_t skipped = 0;  ///< Corners of the page before the first that is sampled.

    [[nodiscard]] Axis sampled() const { return map.slice(begin, count); }
    [[nodiscard]] std::int64_t nearest(int corner) const {
        return std::clamp<std::int64_t>(corner - skipped, 0, count - 1);
    }
};

Stretch stretch_of(const Axis& cells, Range bounds) {
    const auto low = static_cast<std::int64_t>(std::ceil(bounds.low / cells.step));
    const auto high = static_cast<std::int64_t>(std::ceil(bounds.high / cells.step)) - 1;
    if (high < low) return {.map = {.origin = bounds.low, .step = cells.step}};
    const std::int64_t first = std::clamp(cells.first, low, high);
    const std::int64_t last = std::clamp(cells.first + kPageCells, low, high);
    const std::int64_t start = low + std::max<std::int64_t>((first - low) / kMargin - 1, 0) * kMargin;
    return {.map = {.count = std::min(last + kMargin, high) - start + 1, .step = cells.step, .first = start},
            .begin = first - start,
            .count = last - first + 1,
            .skipped = first - cells.first};
}

struct Patch {
    Patch(const Quadtree& quadtree, const PieceKey& key)
        : x(stretch_of(quadtree.grid(key).x, quadtree.bounds().x)),
          z(stretch_of(quadtree.grid(key).z, quadtree.bounds().z)) {}

    [[nodiscard]] std::size_t samples() const { return static_cast<std::size_t>(x.count * z.count); }

    /// Repeats the edges of what was sampled, to fill the page.
    template <class Texel>
    [[nodiscard]] std::vector<Texel> filled(std::vector<Texel> sampled) const {
        if (x.count == kCorners && z.count == kCorners) return sampled;
        std::vector<Texel> texels;
        texels.reserve(std::size_t{kCorners} * kCorners);
        for (int row = 0; row < kCorners; ++row) {
            for (int column = 0; column < kCorners; ++column)
                texels.push_back(sampled[z.nearest(row) * x.count + x.nearest(column)]);
        }
        return texels;
    }

    Stretch x;
    Stretch z;
};

Result<Page> shaded_page(const World& world, const Patch& patch, MapStyle style, MapCover cover) {
    std::vector<Color> colors(patch.samples());
    const std::span bytes(reinterpret_cast<std::uint8_t*>(colors.data()), colors.size() * sizeof(Color));
    style.cover = cover;
    const Window window{patch.x.begin, patch.z.begin, patch.x.count, patch.z.count};
    return paint_map(world, {patch.x.map, patch.z.map}, style, window, bytes).map([&] {
        return Page{.side = kCorners, .colors = patch.filled(std::move(colors))};
    });
}

std::optional<Range> range_of(std::span<const float> values) {
    float low = INFINITY;
    float high = -INFINITY;
    for (const float value : values) {
        if (value == kNoWater) continue;  // It would flatten all the rest.
        low = std::min(low, value);
        high = std::max(high, value);
    }
    return low <= high ? std::optional(Range{low, high}) : std::nullopt;
}

Result<Page> field_page(const Field& field, const Patch& patch, double y) {
    Grid grid{patch.x.sampled(), patch.z.sampled()};
    if (field.depends_on_y()) grid.y = Axis{.origin = y};
    std::vector<float> values(patch.samples());
    return field.grid(grid, values, Threads{1}).map([&] {
        const std::optional<Range> range = range_of(values);
        return Page{.side = kCorners, .values = patch.filled(std::move(values)), .range = range};
    });
}

Result<PageSource> field_source(const World& world, const Quadtree& quadtree, const Layer& layer) {
    const auto make = [=](const PieceKey& key) {
        return world.field(layer.field, map_detail(quadtree.cell(key.level))).and_then([&](const Field& field) {
            return field_page(field, Patch(quadtree, key), layer.y);
        });
    };
    return world.field(layer.field).map([&](const Field& field) {
        return PageSource{quadtree, page_source<Page>(quadtree, make), field.depends_on_y()};
    });
}

PageSource shaded_source(const World& world, const Quadtree& quadtree, MapCover cover,
                         const std::shared_ptr<ReliefStyles>& styles) {
    const auto make = [=](const PieceKey& key) {
        const Patch patch(quadtree, key);
        const double step = quadtree.cell(key.level);
        // Without a style there is no height here: biomes are then drawn flat, and a relief says what is wrong.
        const MapStyle flat{.detail = map_detail(step)};
        return shaded_page(world, patch, styles->at(step, {patch.x.sampled(), patch.z.sampled()}).value_or(flat),
                           cover);
    };
    return {quadtree, page_source<Page>(quadtree, make)};
}

}  // namespace

Layer choose_layer(const World& world, const std::optional<Layer>& wanted) {
    const auto has = [&](std::string_view field) { return world.field(field).has_value(); };
    const std::vector<std::string> names = world.field_names();
    if (wanted && (wanted->kind != Layer::Kind::field || has(wanted->field))) return *wanted;
    const bool own_tiles = world.has_colors() && std::ranges::count(names, "tile") > 0;
    if (own_tiles || world.view().tile_pixels || world.view().tileset) return {Layer::Kind::tiles};
    if (has("height")) return {Layer::Kind::relief};
    if (world.has_colors() || names.empty()) return {Layer::Kind::tiles};
    return {Layer::Kind::field, names.back()};
}

Result<PageSource> page_source_of(const World& world, const Layer& layer, const std::shared_ptr<ReliefStyles>& styles) {
    if (layer.kind == Layer::Kind::tiles) return tile_source(world);
    return Quadtree::create(kFinestCell, kPageCells, world.bounds()).and_then([&](const Quadtree& quadtree) {
        if (layer.kind == Layer::Kind::field) return field_source(world, quadtree, layer);
        const MapCover cover = layer.kind == Layer::Kind::biomes ? MapCover::biomes : MapCover::natural;
        return Result<PageSource>(shaded_source(world, quadtree, cover, styles));
    });
}

}  // namespace drumlin::viewer
