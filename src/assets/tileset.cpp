// Tiled's TSX files.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <drumlin/tileset.hpp>
#include <map>
#include <pugixml.hpp>

#include "assets/decode.hpp"
#include "base/path.hpp"

namespace drumlin::assets {
namespace {

constexpr std::size_t kMostTsxBytes = std::size_t{16} << 20;
constexpr int kMostTiles = 1 << 17;
constexpr int kMostTilePixels = 4096;
constexpr std::size_t kMostTilesetTexels = std::size_t{1} << 26;
constexpr std::size_t kMostTerrainsInASet = 255;
constexpr std::size_t kMostTerrains = 4096;

template <class Whole>
std::optional<Whole> whole_from(std::string_view text, int base = 10) {
    Whole value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// From "#rrggbb" or "#aarrggbb", with or without the mark.
std::optional<Color> hex_color(std::string_view text) {
    if (text.starts_with('#')) text.remove_prefix(1);
    const auto bits = whole_from<std::uint32_t>(text, 16);
    if (!bits || (text.size() != 6 && text.size() != 8)) return {};
    const auto byte = [&](unsigned shift) { return static_cast<std::uint8_t>(*bits >> shift); };
    return Color{byte(16), byte(8), byte(0)};
}

/// Up to `most` + 1 of them.
std::vector<std::string_view> comma_parts(std::string_view text, std::size_t most) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size() && parts.size() <= most; start += parts.back().size() + 1)
        parts.push_back(text.substr(start, text.find(',', start) - start));
    return parts;
}

Tileset::Terrain terrain_of(pugi::xml_node node) {
    const pugi::xml_node collides = node.child("properties").find_child_by_attribute("name", "collides");
    return {node.attribute("name").value(), hex_color(node.attribute("color").value()).value_or(Color{}),
            collides.attribute("value").as_bool()};
}

/// Clears the places that the set's type ignores, and then goes by those that its tiles use: Tiled takes a set with no
/// type as mixed.
void settle_match(std::string_view type, Tileset::WangSet& set) {
    std::array<bool, 2> used{};  // Edges, and corners.
    for (Tileset::WangTile& tile : set.tiles) {
        for (std::size_t i = 0; i < tile.rim.size(); ++i) {
            if (type == (i % 2 == 0 ? "corner" : "edge")) tile.rim[i] = 0;
            used[i % 2] |= tile.rim[i] != 0;
        }
    }
    std::erase_if(set.tiles, [](const Tileset::WangTile& tile) { return tile.rim == decltype(tile.rim){}; });
    set.match = !used[0] ? Tileset::Match::corner : used[1] ? Tileset::Match::mixed : Tileset::Match::edge;
}

class TsxReader {
  public:
    TsxReader(const std::string& path, const Assets& files) : path_(path), files_(files) {}

    Tileset read() {
        text_ = or_throw(files_.read(path_, kMostTsxBytes));
        pugi::xml_document document;
        if (const pugi::xml_parse_result parsed = document.load_buffer(text_.data(), text_.size()); !parsed) {
            refuse_file(path_,
                        fmt::format("is not sound XML: line {}: {}", line_at(parsed.offset), parsed.description()),
                        "save the tileset from Tiled as a .tsx file");
        }
        const pugi::xml_node root = document.document_element();
        if (std::string_view(root.name()) != "tileset")
            refuse_file(path_, "is not a tileset", "in Tiled, Export Tileset As writes a map's own to a .tsx file");
        if (std::string_view(root.child("grid").attribute("orientation").value()) == "isometric")
            refuse_file(path_, "is isometric, and maps are orthogonal");

        set_.name = root.attribute("name").value();
        set_.files = {path_};
        if (root.child("image")) {
            cut_sheet(root);
        } else {
            gather_images(root);
        }
        read_tiles(root);
        read_options(root);
        read_terrain_types(root);
        for (const pugi::xml_node node : root.child("wangsets").children("wangset")) read_wang_set(node);
        if (!root.child("image")) fit_cell_to_terrain();
        return std::move(set_);
    }

  private:
    [[nodiscard]] std::ptrdiff_t line_at(std::ptrdiff_t offset) const {
        return 1 + std::count(text_.begin(), text_.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text_)),
                              '\n');
    }

    [[noreturn]] void refuse_at(pugi::xml_node node, const std::string& fault, std::string help = {}) const {
        refuse(fmt::format("'{}', line {}: {}", path_, line_at(node.offset_debug()), fault), std::move(help));
    }

    /// It is required unless there is a `usual` value.
    [[nodiscard]] int whole(pugi::xml_node node, const char* name, int low, int high,
                            std::optional<int> usual = {}) const {
        const pugi::xml_attribute given = node.attribute(name);
        const std::optional<int> value = given ? whole_from<int>(given.value()) : usual;
        if (value >= low && value <= high) return *value;
        refuse_at(node,
                  fmt::format("{} must be a whole number from {} to {}, not '{:.40}'", name, low, high, given.value()));
    }

    std::shared_ptr<const Bitmap> image(pugi::xml_node node) {
        const std::string source = node.attribute("source").value();
        if (source.empty()) refuse_at(node, "the image has no source", "save it as a PNG file beside the tileset");
        const std::string_view clear = node.attribute("trans").value();
        std::shared_ptr<const Bitmap>& known = images_[{source, std::string(clear)}];
        if (known) return known;

        set_.files.push_back(beside(path_, source));
        const auto read = read_bitmap(set_.files.back(), files_);
        if (!read && read.error().out_of_memory) throw Failure{read.error()};
        if (!read) refuse_at(node, read.error().message, read.error().help);
        texels_ += (*read)->texels.size();
        if (texels_ > kMostTilesetTexels)
            refuse_at(node, fmt::format("a tileset's images may have {} million pixels in all",
                                        kMostTilesetTexels / 1000000));
        if (clear.empty()) return known = *read;

        const std::optional<Color> key = hex_color(clear);
        if (!key) refuse_at(node, fmt::format("trans must be a colour such as ff00ff, not '{:.40}'", clear));
        Bitmap keyed = **read;
        for (Bitmap::Texel& texel : keyed.texels) texel.alpha = texel.color == *key ? 0 : texel.alpha;
        return known = std::make_shared<const Bitmap>(std::move(keyed));
    }

    /// As in Tiled, the image decides how many tiles there are, whatever `columns` and `tilecount` say.
    void cut_sheet(pugi::xml_node root) {
        const int width = set_.tile_width = whole(root, "tilewidth", 1, kMostTilePixels);
        const int height = set_.tile_height = whole(root, "tileheight", 1, kMostTilePixels);
        const int margin = whole(root, "margin", 0, kMostTilePixels, 0);
        const int spacing = whole(root, "spacing", 0, kMostTilePixels, 0);
        const std::shared_ptr<const Bitmap> sheet = image(root.child("image"));
        const int columns = std::max(sheet->width - margin + spacing, 0) / (width + spacing);
        const int count = columns * (std::max(sheet->height - margin + spacing, 0) / (height + spacing));
        if (count < 1 || count > kMostTiles) {
            refuse_at(root, fmt::format("its image of {} x {} holds {} tiles of {} x {}, and must hold from 1 to {}",
                                        sheet->width, sheet->height, count, width, height, kMostTiles));
        }
        for (int id = 0; id < count; ++id) {
            set_.tiles.push_back({.id = static_cast<std::uint32_t>(id),
                                  .image = sheet,
                                  .x = margin + id % columns * (width + spacing),
                                  .y = margin + id / columns * (height + spacing),
                                  .width = width,
                                  .height = height});
        }
    }

    void gather_images(pugi::xml_node root) {
        std::map<int, Tileset::Tile> tiles;
        for (const pugi::xml_node node : root.children("tile")) {
            if (!node.child("image")) continue;
            const int id = whole(node, "id", 0, kMostTiles - 1);
            Tileset::Tile& tile =
                tiles[id] = {.id = static_cast<std::uint32_t>(id), .image = image(node.child("image"))};
            tile.x = whole(node, "x", 0, tile.image->width - 1, 0);
            tile.y = whole(node, "y", 0, tile.image->height - 1, 0);
            const int across = tile.image->width - tile.x;
            const int down = tile.image->height - tile.y;
            tile.width = whole(node, "width", 1, std::min(across, kMostTilePixels), across);
            tile.height = whole(node, "height", 1, std::min(down, kMostTilePixels), down);
        }
        if (tiles.empty()) refuse_at(root, "the tileset has no image");
        for (auto& [id, tile] : tiles) set_.tiles.push_back(std::move(tile));
    }

    /// A collection states only the size of its largest image.
    void fit_cell_to_terrain() {
        const Tileset::Tile& tile = set_.wang_sets.empty()
                                        ? *std::ranges::min_element(set_.tiles, {}, &Tileset::Tile::height)
                                        : set_.tiles[set_.wang_sets.front().tiles.front().tile];
        set_.tile_width = tile.width;
        set_.tile_height = tile.height;
    }

    [[nodiscard]] std::optional<std::uint32_t> index_of(pugi::xml_node node, const char* name) const {
        const auto id = static_cast<std::uint32_t>(whole(node, name, 0, std::numeric_limits<int>::max()));
        const auto found = std::ranges::lower_bound(set_.tiles, id, {}, &Tileset::Tile::id);
        if (found == set_.tiles.end() || found->id != id) return {};
        return found - set_.tiles.begin();
    }

    void read_tiles(pugi::xml_node root) {
        for (const pugi::xml_node node : root.children("tile")) {
            const std::optional<std::uint32_t> index = index_of(node, "id");
            if (!index) continue;  // Tiled keeps these when an image shrinks.
            Tileset::Tile& tile = set_.tiles[*index];
            tile.name = node.attribute("class").as_string(node.attribute("type").value());
            const char* given = node.attribute("probability").as_string("1");
            tile.probability = parse_number(given).value_or(-1);
            if (tile.probability < 0 || tile.probability > 1e9)
                refuse_at(node, fmt::format("probability must be a number from 0 to 1e9, not '{:.40}'", given));
        }
    }

    void read_options(pugi::xml_node root) {
        const auto allows = [node = root.child("transformations")](const char* name) {
            return node.attribute(name).as_bool();
        };
        set_.turns = {allows("hflip"), allows("vflip"), allows("rotate"), allows("preferuntransformed")};
        const std::string_view anchor = root.attribute("objectalignment").as_string("unspecified");
        if (anchor == "unspecified") return;
        set_.object_anchor = {anchor.ends_with("left")    ? 0
                              : anchor.ends_with("right") ? 1
                                                          : 0.5,
                              anchor.starts_with("top")      ? 0
                              : anchor.starts_with("bottom") ? 1
                                                             : 0.5};
    }

    void add_terrain(pugi::xml_node node, Tileset::WangSet& set) {
        set.terrains.push_back(terrain_of(node));
        if (set.terrains.size() <= kMostTerrainsInASet && ++terrains_ <= kMostTerrains) return;
        refuse_at(node,
                  fmt::format("there may be {} terrains in a set, and {} in all", kMostTerrainsInASet, kMostTerrains));
    }

    void add_set(std::string_view type, Tileset::WangSet set) {
        settle_match(type, set);
        if (!set.tiles.empty()) set_.wang_sets.push_back(std::move(set));
    }

    /// Tiled saved corner sets so before version 1.5, and many shared tilesets still have them.
    void read_terrain_types(pugi::xml_node root) {
        Tileset::WangSet set;
        for (const pugi::xml_node node : root.child("terraintypes").children("terrain")) add_terrain(node, set);
        for (const pugi::xml_node node : root.children("tile")) {
            const std::optional<std::uint32_t> index = index_of(node, "id");
            if (!index || !node.attribute("terrain")) continue;
            constexpr std::array kCorners{7, 1, 5, 3};
            const std::vector<std::string_view> parts = comma_parts(node.attribute("terrain").value(), kCorners.size());
            set.tiles.push_back({*index});
            for (std::size_t i = 0; i < parts.size(); ++i) {
                const std::size_t terrain = whole_from<std::size_t>(parts[i]).value_or(set.terrains.size());
                if (parts.size() != kCorners.size() || (!parts[i].empty() && terrain >= set.terrains.size()))
                    refuse_at(node, "terrain must be four of the tileset's terrain types, by number");
                set.tiles.back().rim[kCorners[i]] = parts[i].empty() ? 0 : terrain + 1;
            }
        }
        add_set("corner", std::move(set));
    }

    void read_wang_set(pugi::xml_node from) {
        Tileset::WangSet set{from.attribute("name").value()};
        // Before version 1.5, edges and corners had colours of their own.
        std::array<std::vector<std::uint8_t>, 2> numbers{{{0}, {0}}};
        for (const pugi::xml_node node : from.children()) {
            const std::string_view kind = node.name();
            if (!kind.starts_with("wang") || !kind.ends_with("color")) continue;
            add_terrain(node, set);
            if (kind != "wangcornercolor") numbers[0].push_back(set.terrains.size());
            if (kind != "wangedgecolor") numbers[1].push_back(set.terrains.size());
        }
        for (const pugi::xml_node node : from.children("wangtile")) {
            const std::optional<std::uint32_t> index = index_of(node, "tileid");
            if (!index) {
                refuse_at(node,
                          fmt::format("there is no tile {}: the last is {}", node.attribute("tileid").value(),
                                      set_.tiles.back().id),
                          "see that the image, the size of a tile, the margin and the spacing are right");
            }
            set.tiles.push_back({*index, rim_of(node, numbers)});
        }
        add_set(from.attribute("type").value(), std::move(set));
    }

    [[nodiscard]] std::array<std::uint8_t, 8> rim_of(pugi::xml_node node,
                                                     const std::array<std::vector<std::uint8_t>, 2>& numbers) const {
        const std::string_view text = node.attribute("wangid").value();
        const auto digits = text.starts_with("0x") ? whole_from<std::uint32_t>(text.substr(2), 16) : std::nullopt;
        std::array<std::uint8_t, 8> rim{};
        const std::vector<std::string_view> parts = comma_parts(text, rim.size());
        for (std::size_t i = 0; i < rim.size(); ++i) {
            std::optional<std::size_t> number;
            if (digits) number = *digits >> (4 * i) & 15U;
            if (parts.size() == rim.size()) number = whole_from<std::size_t>(parts[i]);
            if (!number || *number >= numbers[i % 2].size())
                refuse_at(node,
                          fmt::format("wangid must be eight of its set's terrains, by number, not '{:.40}'", text));
            rim[i] = numbers[i % 2][*number];
        }
        return rim;
    }

    const std::string& path_;
    const Assets& files_;
    std::string text_;
    Tileset set_;
    std::map<std::pair<std::string, std::string>, std::shared_ptr<const Bitmap>>
        images_;  ///< By source and key colour.
    std::size_t texels_ = 0;
    std::size_t terrains_ = 0;
};

}  // namespace

Result<std::shared_ptr<const Tileset>> read_tileset(const std::string& path, const Assets& files) {
    return decoding(path, [&] { return TsxReader(path, files).read(); });
}

}  // namespace drumlin::assets
