// A map is made a band of rows at a time, and its file runs a layer at a time. So a first pass measures each layer, and
// a second writes each band's share of them in place. The first bands are kept between the two, and most maps are all
// kept.

#include "export/tiled/tmx.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <drumlin/tile_art.hpp>

#include "base/operand.hpp"
#include "export/sequence.hpp"
#include "export/tiled/markup.hpp"

namespace drumlin::exporting::tiled {
namespace {

constexpr std::size_t kMostKeptBytes = std::size_t{48} << 20;
constexpr std::int64_t kBandTiles = 1 << 17;
/// Roughly, for its samples, its tiles, their text and its objects.
constexpr std::size_t kBytesPerTile = 300;
constexpr double kMeasuringShare = 0.7;

/// A number and its comma, padded so that every copy is the same size.
struct Cell {
    std::array<char, 15> text{};
    std::uint8_t length = 0;

    explicit Cell(std::uint32_t id) {
        char* end = std::to_chars(text.data(), text.data() + text.size() - 1, id).ptr;
        *end++ = ',';
        length = static_cast<std::uint8_t>(end - text.data());
    }
};

struct Band {
    std::int64_t index = 0;
    std::vector<std::string> layers;   ///< The plan's and then collision. One with no tiles is empty.
    std::vector<std::string> objects;  ///< Each from after its id.
    std::set<std::string> missing;

    [[nodiscard]] std::size_t bytes() const {
        std::size_t sum = 0;
        for (const auto* texts : {&layers, &objects}) {
            for (const std::string& text : *texts) sum += sizeof(std::string) + text.capacity();
        }
        return sum;
    }
};

class MapWriter {
  public:
    MapWriter(const Job& job, const MapPlan& plan)
        : job_(job),
          plan_(plan),
          first_ids_(plan),
          rows_(std::clamp<std::int64_t>(kBandTiles / plan.width, 8, 64)),
          sizes_(plan.layers.size() + 1) {
        cells_.emplace_back(0);
        for (const Tileset::Tile& tile : plan.tileset->tiles) cells_.emplace_back(tile.id + 1);
        for (const ScatterRule& rule : job.world.scatter_rules()) names_.push_back(object_names(rule.name));
        for (const LayerPlan& layer : plan.layers) shown_.push_back(layer.always);
        shown_.push_back(true);
        for (std::int64_t x = 0; x < plan.width; ++x) empty_row_ += "0,";
        empty_row_ += '\n';
    }

    Result<std::set<std::string>> write() {
        const double middle = plan_.share.low + kMeasuringShare * (plan_.share.high - plan_.share.low);
        return sweep({plan_.share.low, middle}, &MapWriter::measure)
            .and_then([&] { return write_frame(job_, plan_, shown_, objects_); })
            .and_then([&](const std::vector<std::string>& frame) { return lay_out(frame); })
            .and_then([&] {
                return sweep({middle, plan_.share.high}, &MapWriter::place);
            })
            .map([&] { return missing_; });
    }

  private:
    [[nodiscard]] std::int64_t bands() const { return divide_up(plan_.height, rows_); }
    [[nodiscard]] std::int64_t rows_of(std::int64_t band) const { return std::min(rows_, plan_.height - band * rows_); }

    Result<void> sweep(Range share, Result<void> (MapWriter::*take)(Band&)) {
        std::vector<Band> kept = std::exchange(kept_, {});
        objects_ = 0;
        const auto make = [&](std::int64_t index, Band& band) {
            if (index >= std::ssize(kept)) return make_band(index, band);
            band = std::move(kept[index]);
            return Result<void>();
        };
        return Sequence(job_, bands(), rows_ * plan_.width * kBytesPerTile, share).run<Band>(make, [&](Band& band) {
            return (this->*take)(band);
        });
    }

    template <class Tile, class CellOf>
    [[nodiscard]] std::string csv_of(const std::vector<Tile>& tiles, const CellOf& cell_of) const {
        std::string text;
        if (std::ranges::all_of(tiles, [](Tile tile) { return tile == 0; })) return text;
        std::vector<char> line(plan_.width * sizeof(Cell) + 1);
        for (const Tile* row = tiles.data(); row != tiles.data() + tiles.size(); row += plan_.width) {
            char* out = line.data();
            for (const Tile tile : std::span(row, plan_.width)) {
                const Cell cell = cell_of(tile);
                std::memcpy(out, &cell, sizeof(Cell));
                out += cell.length;
            }
            *out++ = '\n';
            text.append(line.data(), out);
        }
        text.shrink_to_fit();
        return text;
    }

    [[nodiscard]] std::string text_of(const MapObject& object, std::int64_t first_row) const {
        const auto [left, north] = object_corner(object, *plan_.tileset);
        const std::int64_t bottom = north + first_row * plan_.tileset->tile_height;
        const std::string& names = names_[object.rule];
        if (object.tile == nullptr)
            return fmt::format("\"{} x=\"{}\" y=\"{}\"><point/></object>\n", names, left, bottom);
        const Tileset::Tile& tile = *object.tile;
        const auto [across, down] = (object.is_sprite ? plan_.sprites : plan_.tileset)->object_anchor;
        return fmt::format("\"{} gid=\"{}\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"/>\n", names,
                           tile.id + (object.is_sprite ? first_ids_.sprites : 1),
                           static_cast<double>(left) + across * tile.width,
                           static_cast<double>(bottom) - (1 - down) * tile.height, tile.width, tile.height);
    }

    Result<void> make_band(std::int64_t index, Band& band) const {
        return plan_.rows(index * rows_, rows_of(index)).map([&](TiledRegion region) {
            band = {index, {}, {}, std::move(region.missing)};
            const auto cell_of = [&](TileRef tile) {
                if (tile <= kTileNumber) return cells_[tile];
                return Cell((plan_.tileset->tiles[(tile & kTileNumber) - 1].id + 1) | (tile & ~kTileNumber));
            };
            for (const std::vector<TileRef>& layer : region.layers) band.layers.push_back(csv_of(layer, cell_of));
            const std::array solid{Cell(0), Cell(first_ids_.collision)};
            band.layers.push_back(csv_of(region.blocked, [&](std::uint8_t blocked) { return solid[blocked]; }));
            for (const MapObject& object : region.objects) band.objects.push_back(text_of(object, index * rows_));
        });
    }

    [[nodiscard]] std::string numbered_objects(const Band& band) {
        std::string text;
        for (const std::string& rest : band.objects)
            text.append("  <object id=\"").append(fmt::format_int(++objects_).c_str()).append(rest);
        return text;
    }

    Result<void> measure(Band& band) {
        for (std::size_t i = 0; i < band.layers.size(); ++i) {
            sizes_[i] += band.layers[i].empty() ? rows_of(band.index) * empty_row_.size() : band.layers[i].size();
            if (!band.layers[i].empty()) shown_[i] = true;
        }
        objects_size_ += numbered_objects(band).size();
        missing_.merge(band.missing);
        kept_bytes_ += band.bytes();
        if (kept_bytes_ <= kMostKeptBytes) kept_.push_back(std::move(band));
        return {};
    }

    /// Writes the frame, and finds where the contents of each layer start.
    Result<void> lay_out(const std::vector<std::string>& frame) {
        std::vector<std::uint64_t> starts{0};
        const auto leave = [&](std::uint64_t bytes) {
            const std::uint64_t gap = starts.back() + frame[starts.size() - 1].size();
            starts.push_back(gap + bytes);
            return gap;
        };
        for (std::size_t i = 0; i < sizes_.size(); ++i) {
            if (i + 1 == sizes_.size() && plan_.has_objects) objects_at_ = leave(objects_size_);
            layers_at_.push_back(shown_[i] ? leave(sizes_[i] - 1) : 0);  // The last tile has no comma.
        }
        Result<void> written = job_.output.reserve(starts.back() + frame.back().size());
        for (std::size_t i = 0; written && i < frame.size(); ++i) written = append(starts[i], frame[i]);
        return written;
    }

    Result<void> append(std::uint64_t& at, std::string_view text) const {
        return job_.output.write_at(std::exchange(at, at + text.size()), std::as_bytes(std::span(text)));
    }

    Result<void> place(Band& band) {
        Result<void> written = append(objects_at_, numbered_objects(band));
        for (std::size_t i = 0; written && i < band.layers.size(); ++i) {
            if (!shown_[i]) continue;
            std::string& text = band.layers[i];
            for (std::int64_t left = text.empty() ? rows_of(band.index) : 0; left > 0; --left) text += empty_row_;
            if (band.index + 1 == bands()) text.erase(text.size() - 2, 1);
            written = append(layers_at_[i], text);
        }
        return written;
    }

    const Job& job_;
    const MapPlan& plan_;
    FirstIds first_ids_;
    std::int64_t rows_;               ///< In a band.
    std::vector<Cell> cells_;         ///< By `TileRef`.
    std::vector<std::string> names_;  ///< By scatter rule.
    std::string empty_row_;

    std::vector<std::uint64_t> sizes_;
    std::vector<bool> shown_;
    std::uint64_t objects_ = 0;
    std::uint64_t objects_size_ = 0;
    std::set<std::string> missing_;
    std::vector<Band> kept_;
    std::size_t kept_bytes_ = 0;

    std::vector<std::uint64_t> layers_at_;
    std::uint64_t objects_at_ = 0;
};

}  // namespace

Result<void> check_map_fits(const Job& job, std::int64_t width, std::int64_t height) {
    if (!job.output.target()) return fail("a tmx map has images beside it, so it cannot go to a stream", "use -o FILE");
    if (std::max(width, height) > kMostSide) {
        return fail(fmt::format("a tmx map can be at most {} tiles each way, not {} x {}", kMostSide, width, height),
                    "use a smaller --size or a larger --step");
    }
    constexpr std::uint64_t kLeastBytesPerTile = 6;
    return job.output.check_room(width * height * kLeastBytesPerTile);
}

Result<std::set<std::string>> write_map(const Job& job, const MapPlan& plan) { return MapWriter(job, plan).write(); }

}  // namespace drumlin::exporting::tiled
