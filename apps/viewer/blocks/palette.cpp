#include "blocks/palette.hpp"

#include <algorithm>
#include <bit>
#include <glm/glm.hpp>
#include <map>

namespace drumlin::viewer::blocks {
namespace {

using Texels = std::vector<glm::u8vec4>;

constexpr int kLargestTile = 128;
constexpr int kMostTiles = 2048;

glm::vec3 channels_of(Color color) { return {color.red, color.green, color.blue}; }

/// Of what is not a hole and, if any of it is tinted, of that.
Color mean_of(const BlockTexture& texture) {
    glm::vec4 sum(0, 0, 0, 1e-6F);
    for (std::size_t i = 0; i < texture.tint.size(); ++i) {
        const Bitmap::Texel& texel = texture.bitmap.texels[i];
        if (texel.alpha > 0)
            sum += (0.001F + static_cast<float>(texture.tint[i])) * glm::vec4(channels_of(texel.color), 1);
    }
    const glm::u8vec4 mean = glm::round(sum / sum.a);
    return {mean.r, mean.g, mean.b};
}

/// Appends a square at another size: each texel is the mean of those under it.
void add_resized(const glm::u8vec4* from, int from_side, int side, float alpha_gain, Texels& out) {
    const auto end_of = [&](int i) { return std::max((i + 1) * from_side / side, i * from_side / side + 1); };
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            glm::vec4 sum(0);
            float count = 0;
            for (int y = row * from_side / side; y < end_of(row); ++y) {
                for (int x = column * from_side / side; x < end_of(column); ++x, ++count)
                    sum += from[y * from_side + x];
            }
            out.emplace_back(glm::min(glm::vec4(1, 1, 1, alpha_gain) * sum / count + 0.5F, 255.0F));
        }
    }
}

Style::Body body_of(const BlockType& type, const BlockTexture& top) {
    if (type.liquid) return type.name.ends_with("lava") ? Style::Body::lava : Style::Body::water;
    if (!type.see_through) return Style::Body::opaque;
    if (is_plant(type)) return Style::Body::plant;
    const auto holes = std::ranges::count(top.bitmap.texels, 0, &Bitmap::Texel::alpha);
    const bool is_dense = 2 * holes < std::ssize(top.bitmap.texels);
    return is_dense && type.texture.top == type.texture.side ? Style::Body::leaves : Style::Body::glass;
}

/// The tiles, with their mipmaps. The first is white.
class TileMaker {
  public:
    explicit TileMaker(const Atlas* atlas) : atlas_(atlas) {
        const auto cell = static_cast<unsigned>(atlas != nullptr ? atlas->cell : kPatternSide);
        // A cell of an odd size is enlarged until its texels look even.
        side_ = std::clamp(static_cast<int>(std::bit_ceil(cell)) * (std::has_single_bit(cell) ? 1 : 4), kPatternSide,
                           kLargestTile);
        levels_.resize(std::bit_width(static_cast<unsigned>(side_)));
        add_tile({glm::u8vec4(255)}, 1, false);
    }

    Result<Style> style_of(const BlockType& type, bool is_tinted) {
        const auto top = block_texture(type, Face::up, atlas_);
        if (!top) return tl::unexpected(top.error());
        Style style{.body = body_of(type, *top), .color = mean_of(*top)};
        style.is_foliage = type.tinted && style.body == Style::Body::leaves;
        style.has_turf = type.tinted && !type.see_through && type.texture.top != type.texture.side;
        if (count_ + 3 > most_) {
            style.tint = Style::kDyed;
            return style;
        }
        if (is_tinted) style.tint = style.body == Style::Body::leaves ? 3 : 8;
        for (std::size_t i = 0; i < style.tiles.size(); ++i) {
            const auto texture = i == 1 ? top : block_texture(type, i == 0 ? Face::north : Face::down, atlas_);
            if (!texture) return tl::unexpected(texture.error());
            style.tiles[i] = tile_of(*texture, type.see_through && !type.liquid);
        }
        return style;
    }

    [[nodiscard]] gl::TextureArray upload() const { return {side_, count_, levels_}; }

  private:
    std::uint16_t tile_of(const BlockTexture& texture, bool has_holes) {
        // Filters mix a hole's colour into its edge, and far leaves show it in place of the hole.
        const glm::vec3 filling = 0.7F * channels_of(mean_of(texture));
        Texels texels;
        for (std::size_t i = 0; i < texture.tint.size(); ++i) {
            const auto [color, alpha] = texture.bitmap.texels[i];
            texels.emplace_back(alpha == 0 ? filling : channels_of(color), has_holes ? alpha : texture.tint[i]);
        }
        const std::string bytes(reinterpret_cast<const char*>(texels.data()), std::span(texels).size_bytes());
        const auto [found, is_new] = known_.try_emplace(bytes, count_);
        if (is_new) add_tile(texels, texture.bitmap.width, has_holes);
        return found->second;
    }

    void add_tile(const Texels& texels, int side, bool has_holes) {
        for (int level = 0; level < std::ssize(levels_); ++level) {
            // Averaging would wear thin blades and frames away.
            const int halvings = std::max(static_cast<int>(std::bit_width(unsigned(side / (side_ >> level)))) - 1, 0);
            const float gain = has_holes ? 1 + 0.22F * static_cast<float>(halvings) : 1;
            add_resized(texels.data(), side, side_ >> level, gain, levels_[level]);
        }
        ++count_;
    }

    const Atlas* atlas_;
    int side_;
    int most_ = std::min(gl::TextureArray::most_layers(), kMostTiles);
    std::uint16_t count_ = 0;
    std::vector<Texels> levels_;
    std::map<std::string, std::uint16_t> known_;
};

}  // namespace

Result<std::shared_ptr<const Palette>> Palette::create(const World& world) {
    TileMaker maker(world.view().atlas.get());
    auto styles = std::make_shared<std::vector<Style>>();
    for (const BlockType& type : world.block_types()) {
        const auto style = maker.style_of(type, type.tinted && world.has_colors());
        if (!style) return tl::unexpected(style.error());
        styles->push_back(*style);
    }
    return std::make_shared<const Palette>(Palette{std::move(styles), maker.upload()});
}

bool Palette::is_shared(const World& a, const World& b) {
    const auto looks = [](const BlockType& type) {
        return std::tie(type.name, type.color, type.solid, type.see_through, type.liquid, type.texture.top,
                        type.texture.side, type.texture.bottom, type.tinted);
    };
    return a.has_colors() == b.has_colors() && a.view().atlas == b.view().atlas &&
           std::ranges::equal(a.block_types(), b.block_types(), {}, looks, looks);
}

}  // namespace drumlin::viewer::blocks
