#include "export/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/operand.hpp"
#include "export/map_painter.hpp"
#include "export/png_writer.hpp"
#include "picture/font.hpp"

namespace drumlin::exporting {
namespace {

constexpr std::int64_t kUsualSide = 320;
constexpr std::int64_t kLongestThumbnail = 1024;

constexpr std::int64_t kGap = 8;
constexpr std::int64_t kLabelHeight = picture::kTextHeight + 6;
constexpr std::int64_t kNarrowestCell = 96;  ///< Room for a short label.
constexpr Color kPaper{0x1d, 0x21, 0x27};
constexpr Color kInk{0xe4, 0xe7, 0xea};

/// Thumbnails are in bands, each of which has a gap above it and its labels below.
struct SheetLayout {
    std::int64_t columns;
    std::int64_t bands;
    std::int64_t cell_width;
    std::int64_t band_height;

    [[nodiscard]] std::int64_t width() const { return columns * (cell_width + kGap) + kGap; }
};

/// About the shape of a screen, with few cells left empty.
SheetLayout lay_out(std::int64_t count, const Grid& thumbnail) {
    constexpr std::int64_t kMostColumns = 20;
    const auto with = [&](std::int64_t columns) {
        return SheetLayout{columns, divide_up(count, columns), std::max(thumbnail.x.count, kNarrowestCell),
                           kGap + thumbnail.z.count + kLabelHeight};
    };
    const auto misfit = [&](const SheetLayout& layout) {
        const double shape =
            static_cast<double>(layout.width()) / static_cast<double>(layout.bands * layout.band_height) / 1.6;
        return std::max(shape, 1 / shape) +
               5 * static_cast<double>(layout.columns * layout.bands - count) / static_cast<double>(count);
    };
    SheetLayout best = with(1);
    for (std::int64_t columns = 2; columns <= std::min(count, kMostColumns); ++columns) {
        if (misfit(with(columns)) < misfit(best)) best = with(columns);
    }
    return best;
}

/// How much `field` differs between places about `distance` apart. Nothing if it has no values there.
double variation(const World& world, const std::string& field, double distance) {
    constexpr std::int64_t kSide = 24;
    // Off the powers of two, where a noise may repeat.
    const Axis axis{.count = kSide, .step = 0.9371 * distance, .first = -kSide / 2};
    std::array<float, kSide * kSide> values{};
    const auto sampled = world.field(field, Detail{distance / 4}).and_then([&](const Field& coarse) {
        return coarse.grid({axis, axis}, values, Threads{1});
    });
    double sum = 0;
    for (std::size_t i = kSide; sampled && i < values.size(); ++i) {
        const double here = values[i];
        if (i % kSide != 0) sum += std::abs(here - values[i - 1]) + std::abs(here - values[i - kSide]);
    }
    return sum;
}

/// The metres that show a few of the largest features of a world without bounds. Closing in from far away,
/// those are met where neighbouring samples start to resemble each other.
double span_of_features(const World& world, const std::string& field) {
    constexpr double kSpanInDistances = 20;
    double most = 0;
    for (std::int64_t metres = 1 << 18; metres >= 4; metres /= 2) {
        const auto distance = static_cast<double>(metres);
        const double found = variation(world, field, distance);
        if (found < 0.6 * most) return kSpanInDistances * distance;
        most = std::max(most, found);
    }
    return kUsualSide;
}

struct Thumbnail {
    std::int64_t index = 0;
    std::vector<std::uint8_t> rgb;
};

Result<void> paint_thumbnail(const Job& job, std::int64_t index, Thumbnail& thumbnail) {
    const Seed& seed = job.options.seeds[index];
    WorldOptions options{.seed = seed, .simd = job.world.simd()};
    for (const Param& param : job.world.params()) {
        if (param.is_set) options.settings.push_back({param.name, param.value});
    }
    const Window whole{0, 0, job.grid.x.count, job.grid.z.count};
    thumbnail.index = index;
    thumbnail.rgb.resize(3 * whole.width * whole.height);
    return World::create(job.world.recipe(), options)
        .and_then([&](const World& world) { return make_map_painter(job, world); })
        .and_then([&](const MapPainter& painter) { return painter.paint(whole, thumbnail.rgb); })
        .map_error([&](Error error) {
            error.message = fmt::format("with the seed '{}', {}", seed.text(), error.message);
            return error;
        });
}

/// Gathers thumbnails in order, and writes each band as it fills.
class Sheet {
  public:
    Sheet(const Job& job, const SheetLayout& layout)
        : job_(job),
          layout_(layout),
          writer_(job.output, {layout.width(), layout.bands * layout.band_height}),
          band_({}) {}

    [[nodiscard]] Result<void> add(const Thumbnail& thumbnail) {
        const std::int64_t place = thumbnail.index % layout_.columns;
        const std::int64_t top = thumbnail.index / layout_.columns * layout_.band_height;
        if (place == 0) {
            // With the row above, which is the blank foot of the last band.
            band_ = picture::Image<Color>({0, top - 1, layout_.width(), layout_.band_height + 1});
            std::ranges::fill(band_.values(), kPaper);
        }
        const std::int64_t left = kGap + place * (layout_.cell_width + kGap);
        const std::int64_t row_bytes = 3 * job_.grid.x.count;
        for (std::int64_t z = 0; z < job_.grid.z.count; ++z)
            std::copy_n(&thumbnail.rgb[z * row_bytes], row_bytes, bytes_at(left, top + kGap + z));
        const Window label{left, top + kGap + job_.grid.z.count + 5, layout_.cell_width, picture::kTextHeight};
        picture::draw_text(job_.options.seeds[thumbnail.index].text(), label, kInk, band_);

        const bool last = thumbnail.index + 1 == std::ssize(job_.options.seeds);
        if (place + 1 < layout_.columns && !last) return {};
        const auto copy = [&](const Window& rows, PngCanvas& canvas) {
            std::copy_n(bytes_at(0, rows.row), canvas.pixels.size(), canvas.pixels.begin());
            return Result<void>{};
        };
        return (top == 0 ? writer_.begin() : Result<void>{})
            .and_then([&] { return writer_.add_rows(layout_.band_height, copy); })
            .and_then([&] { return last ? writer_.end() : Result<void>{}; });
    }

  private:
    [[nodiscard]] std::uint8_t* bytes_at(std::int64_t column, std::int64_t row) {
        return reinterpret_cast<std::uint8_t*>(band_.at(column, row));
    }

    const Job& job_;
    SheetLayout layout_;
    PngWriter writer_;
    picture::Image<Color> band_;
};

}  // namespace

Region thumbnail_region(const World& world, const ExportOptions& options) {
    Region region = options.region;
    const std::optional<Area> bounds = world.bounds();
    if (!region.size && !bounds) region.size = {kUsualSide, kUsualSide};
    if (region.step) return region;
    const double width = bounds ? bounds->width : span_of_features(world, options.field.value_or("height"));
    const double depth = bounds ? bounds->depth : width;
    if (region.size) {
        const double across = width / static_cast<double>(region.size->width);
        const double down = depth / static_cast<double>(region.size->depth);
        region.step = bounds ? std::max(across, down) : std::min(across, down);
        if (!(*region.step > 0) || std::isinf(*region.step)) region.step = 1;  // The size is refused later.
        return region;
    }
    // A power of two keeps tiles square and of one size.
    int exponent = 0;
    std::frexp(std::max(width, depth) / (1.25 * kUsualSide), &exponent);
    region.step = std::ldexp(1.0, exponent);
    return region;
}

Result<Written> write_sheet(const Job& job) {
    const Grid& grid = job.grid;
    if (job.options.seeds.size() > kMaxSheetSeeds)
        return fail(fmt::format("a sheet holds at most {} seeds", kMaxSheetSeeds));
    if (std::max(grid.x.count, grid.z.count) > kLongestThumbnail) {
        return fail(fmt::format("a sheet's maps can be at most {} pixels a side, not {} by {}", kLongestThumbnail,
                                grid.x.count, grid.z.count),
                    "use a smaller --size with a larger --step");
    }
    const std::int64_t count = std::ssize(job.options.seeds);
    Sheet sheet(job, lay_out(count, grid));
    // Each has a world of its own, with that world's caches.
    constexpr std::size_t kWorldBytes = std::size_t{8} << 20;
    return Sequence(job, count, kWorldBytes + 3 * grid.x.count * grid.z.count)
        .run<Thumbnail>(
            [&](std::int64_t index, Thumbnail& thumbnail) { return paint_thumbnail(job, index, thumbnail); },
            [&](const Thumbnail& thumbnail) { return sheet.add(thumbnail); })
        .map([&] { return Written{.range = job.options.range}; });
}

}  // namespace drumlin::exporting
