#include "blocks/piece.hpp"

#include <bitset>
#include <numeric>

namespace drumlin::viewer::blocks {
namespace {

using Body = Style::Body;

constexpr std::uint32_t kFaceShift = 25;

glm::ivec3 in_chunk(const BlockPos& at) { return {at.x, at.y, at.z}; }

std::uint32_t shape_of(const glm::uvec3& at, std::uint32_t side, std::uint32_t face) {
    return at.x | at.y << 5U | at.z << 10U | (side - 1) << 15U | (side - 1) << 20U | face << kFaceShift;
}

/// The upper half of `DrawnQuad::look`, for each face and then each occlusion.
const std::vector<std::uint16_t>& vertex_orders() {
    static const std::vector<std::uint16_t> orders = [] {
        std::vector<std::uint16_t> all;
        for (std::uint32_t index = 0; index < 6 * 256; ++index) {
            const std::uint32_t axis = index / 512;
            unsigned bits = 0;
            unsigned shift = 0;
            for (const QuadCorner& at : corners_of({index / 256 << kFaceShift, index % 256 << 16U})) {
                const unsigned corner = (axis == 0 ? at.y : at.x) + 2U * (axis == 2 ? at.y : at.z);
                bits |= (at.occlusion | corner << 8U) << shift;
                shift += 2;
            }
            all.push_back(static_cast<std::uint16_t>(bits));
        }
        return all;
    }();
    return orders;
}

/// Sorts one chunk's quads into runs.
class Sorter {
  public:
    Sorter(const ChunkPos& at, std::span<const Style> styles, std::size_t quads) : styles_(styles) {
        quads_.reserve(quads + 6);
        ranks_.reserve(quads + 6);
        const auto wrapped = [](std::int64_t index) { return static_cast<std::uint32_t>(index & 1023); };
        chunk_ = wrapped(at.x) | wrapped(at.y) << 10U | wrapped(at.z) << 20U;
        origin_ = {at.origin().x, at.origin().y, at.origin().z};
    }

    void add(const Quad& quad) {
        const Style& style = styles_[quad.block()];
        const auto face = static_cast<unsigned>(quad.face());
        const glm::ivec3 low = in_chunk(quad.lowest());
        const glm::ivec3 past = low + (face < 2   ? glm::ivec3(1, quad.width(), quad.height())
                                       : face < 4 ? glm::ivec3(quad.width(), 1, quad.height())
                                                  : glm::ivec3(quad.width(), quad.height(), 1));
        low_ = glm::min(low_, low);
        high_ = glm::max(high_, past);
        if (style.body == Body::plant) return add_plants(low, past, style);
        if (style.body == Body::opaque && quad.face() == Face::up) raise_tops(low, past);
        facts_.has_glass = facts_.has_glass || style.body == Body::glass;
        const unsigned run = style.body == Body::opaque  ? kOpaqueRuns + face
                             : style.body == Body::water ? unsigned{kWaterRun}
                             : style.body == Body::lava  ? unsigned{kLavaRun}
                                                         : kCutOutRuns + face;
        add(run, quad.shape, orders_[face << 8U | (quad.look >> 16U & 255U)], style, quad.face());
    }

    void add_cap(Face side) {
        const auto face = static_cast<unsigned>(side);
        const glm::ivec3 layer = glm::max(in_chunk(normal_of(side)), 0) * (kChunkSide - 1);
        add(kCapRuns + face, shape_of(layer, kChunkSide, face), orders_[face << 8U], {}, side);
    }

    [[nodiscard]] ChunkPiece finish() {
        ChunkPiece piece{std::move(facts_), std::vector<DrawnQuad>(quads_.size())};
        std::array<std::uint32_t, kRuns * kChunkSide + 1> next{};
        for (const std::uint16_t rank : ranks_) ++next[rank + 1];
        std::partial_sum(next.begin(), next.end(), next.begin());
        for (std::size_t run = 0; run <= kRuns; ++run) piece.facts.starts[run] = next[run * kChunkSide];
        for (std::size_t i = 0; i < quads_.size(); ++i) piece.quads[next[ranks_[i]]++] = quads_[i];
        // Liquids lie a little low, and plants lean.
        constexpr double kMargin = 0.3;
        piece.facts.bounds =
            Bounds::between(origin_ + glm::dvec3(low_) - kMargin, origin_ + glm::dvec3(high_) + kMargin);
        return piece;
    }

  private:
    void add(unsigned run, std::uint32_t shape, std::uint32_t order, const Style& style, Face face) {
        const auto way = static_cast<unsigned>(face);
        const std::uint32_t marks = (style.is_foliage ? 1U : 0U) | (style.has_turf && way / 2 != 1 ? 2U : 0U);
        const std::uint32_t color = style.color.red | style.color.green << 8U | style.color.blue << 16U | marks << 24U;
        // Built in place: copying a quad that was just written a word at a time stalls the processor.
        DrawnQuad& quad = quads_.emplace_back();
        quad.shape = shape;
        quad.look = style.tile(face) | std::uint32_t{style.tint} << 12U | order << 16U;
        quad.chunk = chunk_;
        quad.color = color;
        const unsigned layer = shape >> (way / 2 * 5) & 31U;
        ranks_.push_back(static_cast<std::uint16_t>(run * kChunkSide + (way % 2 == 0 ? layer : 31 - layer)));
    }

    /// The mesher gives a plant as a cube. Each block with a face there becomes one pair of pictures.
    void add_plants(const glm::ivec3& low, const glm::ivec3& past, const Style& style) {
        constexpr std::uint32_t kRoundTheEdge = 0b10'11'01'00U << 8U;
        for (int y = low.y; y < past.y; ++y) {
            for (int z = low.z; z < past.z; ++z) {
                for (int x = low.x; x < past.x; ++x) {
                    const std::size_t place = (y * kChunkSide + z) * kChunkSide + x;
                    if (planted_[place]) continue;
                    planted_[place] = true;
                    for (const std::uint32_t face : {6U, 7U})
                        add(kPlantRun, shape_of({x, y, z}, 1, face), kRoundTheEdge, style, Face::north);
                }
            }
        }
    }

    void raise_tops(const glm::ivec3& low, const glm::ivec3& past) {
        facts_.tops.resize(kChunkArea);
        const auto top = static_cast<std::uint8_t>(past.y);
        const int width = past.x - low.x;
        std::uint8_t* row = &facts_.tops[low.z * kChunkSide + low.x];
        for (int z = 0, depth = past.z - low.z; z < depth; ++z) {
            for (int x = z * kChunkSide; x < z * kChunkSide + width; ++x) row[x] = std::max(row[x], top);
        }
    }

    std::span<const Style> styles_;
    std::span<const std::uint16_t> orders_ = vertex_orders();
    std::uint32_t chunk_;
    glm::dvec3 origin_;
    glm::ivec3 low_{kChunkSide};
    glm::ivec3 high_{0};
    ChunkFacts facts_;
    std::vector<DrawnQuad> quads_;
    std::vector<std::uint16_t> ranks_;  ///< Each quad's run, and then its layer from the front.
    std::bitset<kChunkVolume> planted_;
};

/// Whether the layer past that side is mostly opaque. Where it is not, a cap might stand in the open air.
bool has_rock_beyond(const VoxelWorld& voxels, const ChunkPos& at, Face side, std::span<const Style> styles) {
    const BlockPos step = normal_of(side);
    const auto next = voxels.chunk({at.x + step.x, at.y + step.y, at.z + step.z});
    if (!next) return false;
    const int axis = static_cast<int>(side) / 2;
    int opaque = 0;
    for (int probe = 0; probe < 9; ++probe) {
        glm::ivec3 block;
        block[axis] = static_cast<int>(side) % 2 == 0 ? kChunkSide - 1 : 0;
        block[(axis + 1) % 3] = 1 + probe % 3 * 15;
        block[(axis + 2) % 3] = 1 + probe / 3 * 15;
        const BlockId id = next->at({block.x, block.y, block.z});
        opaque += id != kAir && styles[id].body == Body::opaque ? 1 : 0;
    }
    return opaque >= 5;
}

Result<Piece> make_chunk(const VoxelWorld& voxels, const ChunkPos& at, std::span<const Style> styles) {
    const auto mesh = voxels.mesh(at);
    if (!mesh) return tl::unexpected(mesh.error());
    const auto chunk = voxels.chunk(at);
    if (!chunk) return tl::unexpected(chunk.error());
    Sorter sorter(at, styles, mesh->blocks.size() + mesh->water.size());
    for (const Quad& quad : mesh->blocks) sorter.add(quad);
    for (const Quad& quad : mesh->water) sorter.add(quad);
    for (int side = 0; side < 6 && !mesh->empty(); ++side) {
        if (has_rock_beyond(voxels, at, static_cast<Face>(side), styles)) sorter.add_cap(static_cast<Face>(side));
    }
    ChunkPiece piece = sorter.finish();
    piece.facts.is_air = *chunk == Chunk(kAir);
    piece.facts.has_liquid =
        std::ranges::any_of(chunk->palette(), [&](BlockId id) { return styles[id].body >= Body::lava; });
    return Piece{std::move(piece)};
}

Result<Piece> make_column(const World& world, const ChunkColumn& survey) {
    ColumnPiece piece{survey};
    if (!world.has_colors()) return Piece{std::move(piece)};
    const auto axis = [](std::int64_t chunk) {
        constexpr double kStep = double{kChunkSide} / kTintsAcross;
        return Axis{kStep / 2, kTintsAcross, kStep, chunk * kTintsAcross};
    };
    std::array<Color, std::tuple_size_v<decltype(piece.tints)>> colors;
    const auto sampled = world.surface({axis(survey.x), axis(survey.z)}, {.color = colors}, {}, {1});
    // A column may reach past the world's bounds, where its fields need not have values.
    if (!sampled && !world.bounds()) return tl::unexpected(sampled.error());
    for (std::size_t i = 0; sampled && i < colors.size(); ++i) {
        // Grey cover is rock or snow, which does not say what colour grass would be.
        const auto [least, most] = std::minmax({colors[i].red, colors[i].green, colors[i].blue});
        piece.tints[i] = {colors[i].red, colors[i].green, colors[i].blue,
                          std::min(570 * (most - least) / (most + 1), 255)};
    }
    return Piece{std::move(piece)};
}

}  // namespace

std::size_t Piece::bytes() const {
    const auto* chunk = std::get_if<ChunkPiece>(&part);
    return sizeof(Piece) + (chunk != nullptr ? std::span(chunk->quads).size_bytes() + chunk->facts.tops.size() : 0);
}

StreamSource<Piece> piece_source(const VoxelWorld& voxels, const Palette& palette, double cave_reach) {
    constexpr double kRing = 176;
    return chunk_source<Piece>(
        voxels, {.reach = cave_reach, .ring = kRing},
        [voxels, styles = palette.styles](const PieceKey& key) { return make_chunk(voxels, chunk_of(key), *styles); },
        [voxels](const ChunkColumn& survey) { return make_column(voxels.world(), survey); });
}

}  // namespace drumlin::viewer::blocks
