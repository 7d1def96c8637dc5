#include "blocks/piece.hpp"

#include <bitset>
#include <numeric>
#include <utility>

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

/// What the quads of one kind of block, facing one way, have in common.
struct Stencil {
    Stencil(const Style& style, Face face)
        : look(style.tile(face) | std::uint32_t{style.tint} << 12U), body(style.body) {
        const auto way = static_cast<unsigned>(face);
        const std::uint32_t marks = (style.is_foliage ? 1U : 0U) | (style.has_turf && way / 2 != 1 ? 2U : 0U);
        color = style.color.red | style.color.green << 8U | style.color.blue << 16U | marks << 24U;
        run = body == Body::opaque  ? kOpaqueRuns + way
              : body == Body::water ? unsigned{kWaterRun}
              : body == Body::lava  ? unsigned{kLavaRun}
              : body == Body::plant ? unsigned{kPlantRun}
                                    : kCutOutRuns + way;
    }

    std::uint32_t look;
    std::uint32_t color;
    unsigned run;
    Body body;
};

constexpr std::size_t kFaces = 6;

/// By block, and then by face.
std::vector<Stencil> stencils_of(std::span<const Style> styles) {
    std::vector<Stencil> stencils;
    for (const Style& style : styles) {
        for (std::size_t face = 0; face < kFaces; ++face) stencils.emplace_back(style, static_cast<Face>(face));
    }
    return stencils;
}

/// Sorts one chunk's quads into runs, and within each by their layer from the front. It first counts them, so that
/// each is then built once, in its place.
class Sorter {
  public:
    Sorter(const ChunkPos& at, std::span<const Stencil> stencils) : stencils_(stencils) {
        const auto wrapped = [](std::int64_t index) { return static_cast<std::uint32_t>(index & 1023); };
        chunk_ = wrapped(at.x) | wrapped(at.y) << 10U | wrapped(at.z) << 20U;
        origin_ = {at.origin().x, at.origin().y, at.origin().z};
    }

    void add_cap(Face side) {
        const auto face = static_cast<unsigned>(side);
        const glm::ivec3 layer = glm::max(in_chunk(normal_of(side)), 0) * (kChunkSide - 1);
        Stencil stencil({}, side);
        stencil.run = kCapRuns + face;
        add_extra(shape_of(layer, kChunkSide, face), orders_[face << 8U], stencil, face);
    }

    [[nodiscard]] ChunkPiece sort(const ChunkMesh& mesh) {
        for_each_side(mesh, [&](auto face, std::span<const Quad> quads) { count<face>(quads); });
        ChunkPiece piece{std::move(facts_), {}};
        std::exclusive_scan(next_.begin(), next_.end(), next_.begin(), 0U);
        for (std::size_t run = 0; run <= kRuns; ++run) piece.facts.starts[run] = next_[run * kChunkSide];
        piece.quads.resize(next_.back());
        for_each_side(mesh, [&](auto face, std::span<const Quad> quads) { place<face>(quads, piece.quads.data()); });
        for (const auto& [rank, quad] : extras_) piece.quads[next_[rank]++] = quad;
        // Liquids lie a little low, and plants lean.
        constexpr double kMargin = 0.3;
        piece.facts.bounds =
            Bounds::between(origin_ + glm::dvec3(low_) - kMargin, origin_ + glm::dvec3(high_) + kMargin);
        return piece;
    }

  private:
    /// Calls `visit(face, quads)` for the quads of each list that face each way, with the face as a constant.
    template <class Visit>
    static void for_each_side(const ChunkMesh& mesh, const Visit& visit) {
        for (std::span<const Quad> rest : {std::span(mesh.blocks), std::span(mesh.water)}) {
            const auto side = [&](auto face) {
                const auto faces_so = [&](const Quad& quad) { return quad.shape >> kFaceShift == face; };
                const std::size_t count = std::ranges::partition_point(rest, faces_so) - rest.begin();
                visit(face, std::exchange(rest, rest.subspan(count)).first(count));
            };
            [&]<unsigned... Ways>(std::integer_sequence<unsigned, Ways...>) {
                (side(std::integral_constant<unsigned, Ways>()), ...);
            }
            (std::make_integer_sequence<unsigned, kFaces>());
        }
    }

    [[nodiscard]] static unsigned rank_of(unsigned run, std::uint32_t shape, unsigned way) {
        return run * kChunkSide + ((shape >> (way / 2 * 5) & 31U) ^ (way % 2 * 31));
    }

    template <unsigned Way>
    void count(std::span<const Quad> quads) {
        glm::ivec3 least = low_;
        glm::ivec3 most = high_;
        for (const Quad quad : quads) {
            const Stencil& stencil = stencils_[quad.block() * kFaces + Way];
            const glm::ivec3 low = in_chunk(quad.lowest());
            const glm::ivec3 past = low + (Way < 2   ? glm::ivec3(1, quad.width(), quad.height())
                                           : Way < 4 ? glm::ivec3(quad.width(), 1, quad.height())
                                                     : glm::ivec3(quad.width(), quad.height(), 1));
            least = {std::min(least.x, low.x), std::min(least.y, low.y), std::min(least.z, low.z)};
            most = {std::max(most.x, past.x), std::max(most.y, past.y), std::max(most.z, past.z)};
            if (stencil.body == Body::plant) {
                add_plants(low, past, stencils_[quad.block() * kFaces + static_cast<unsigned>(Face::north)]);
                continue;
            }
            if (stencil.body == Body::glass) facts_.has_glass = true;
            if (Way == static_cast<unsigned>(Face::up) && stencil.body == Body::opaque) raise_tops(low, past);
            ++next_[rank_of(stencil.run, quad.shape, Way)];
        }
        low_ = least;
        high_ = most;
    }

    template <unsigned Way>
    void place(std::span<const Quad> quads, DrawnQuad* out) {
        for (const Quad quad : quads) {
            const Stencil& stencil = stencils_[quad.block() * kFaces + Way];
            if (stencil.body == Body::plant) continue;
            const std::uint32_t order = orders_[Way << 8U | (quad.look >> 16U & 255U)];
            out[next_[rank_of(stencil.run, quad.shape, Way)]++] = drawn(quad.shape, order, stencil);
        }
    }

    [[nodiscard]] DrawnQuad drawn(std::uint32_t shape, std::uint32_t order, const Stencil& stencil) const {
        return {shape, stencil.look | order << 16U, chunk_, stencil.color};
    }

    void add_extra(std::uint32_t shape, std::uint32_t order, const Stencil& stencil, unsigned way) {
        ++next_[extras_.emplace_back(rank_of(stencil.run, shape, way), drawn(shape, order, stencil)).first];
    }

    /// The mesher gives a plant as a cube. Each block with a face there becomes one pair of pictures.
    void add_plants(glm::ivec3 low, glm::ivec3 past, const Stencil& stencil) {
        constexpr std::uint32_t kRoundTheEdge = 0b10'11'01'00U << 8U;
        for (int y = low.y; y < past.y; ++y) {
            for (int z = low.z; z < past.z; ++z) {
                for (int x = low.x; x < past.x; ++x) {
                    const std::size_t block = (y * kChunkSide + z) * kChunkSide + x;
                    if (planted_[block]) continue;
                    planted_[block] = true;
                    for (const std::uint32_t face : {6U, 7U})
                        add_extra(shape_of({x, y, z}, 1, face), kRoundTheEdge, stencil,
                                  static_cast<unsigned>(Face::north));
                }
            }
        }
    }

    void raise_tops(glm::ivec3 low, glm::ivec3 past) {
        facts_.tops.resize(kChunkArea);
        // Whole rows, in a form that the compiler makes vectors of: a quad's width cannot be predicted.
        const auto first = static_cast<std::uint8_t>(low.x);
        const auto width = static_cast<std::uint8_t>(past.x - low.x);
        const auto top = static_cast<std::uint8_t>(past.y);
        for (std::uint8_t* row = &facts_.tops[low.z * kChunkSide]; low.z < past.z; ++low.z, row += kChunkSide) {
            for (std::uint8_t x = 0; x < kChunkSide; ++x)
                row[x] = std::max<std::uint8_t>(row[x], static_cast<std::uint8_t>(x - first) < width ? top : 0);
        }
    }

    std::span<const Stencil> stencils_;
    std::span<const std::uint16_t> orders_ = vertex_orders();
    std::uint32_t chunk_;
    glm::dvec3 origin_;
    glm::ivec3 low_{kChunkSide};
    glm::ivec3 high_{0};
    ChunkFacts facts_;
    /// By rank: first how many quads have it, and then where the next one goes.
    std::array<std::uint32_t, kRuns * kChunkSide + 1> next_{};
    std::vector<std::pair<unsigned, DrawnQuad>> extras_;  ///< Caps and plants, with their ranks.
    std::bitset<kChunkVolume> planted_;
};

/// Whether the layer past that side is mostly opaque. Where it is not, a cap might stand in the open air.
bool has_rock_beyond(const VoxelWorld& voxels, const ChunkPos& at, Face side, std::span<const Stencil> stencils) {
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
        opaque += id != kAir && stencils[id * kFaces].body == Body::opaque ? 1 : 0;
    }
    return opaque >= 5;
}

Result<Piece> make_chunk(const VoxelWorld& voxels, const ChunkPos& at, std::span<const Stencil> stencils) {
    const auto mesh = voxels.mesh(at);
    if (!mesh) return tl::unexpected(mesh.error());
    const auto chunk = voxels.chunk(at);
    if (!chunk) return tl::unexpected(chunk.error());
    Sorter sorter(at, stencils);
    for (int side = 0; side < 6 && !mesh->empty(); ++side) {
        if (has_rock_beyond(voxels, at, static_cast<Face>(side), stencils)) sorter.add_cap(static_cast<Face>(side));
    }
    ChunkPiece piece = sorter.sort(*mesh);
    piece.facts.is_air = *chunk == Chunk(kAir);
    piece.facts.has_liquid =
        std::ranges::any_of(chunk->palette(), [&](BlockId id) { return stencils[id * kFaces].body >= Body::lava; });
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
        [voxels, stencils = stencils_of(*palette.styles)](const PieceKey& key) {
            return make_chunk(voxels, chunk_of(key), stencils);
        },
        [voxels](const ChunkColumn& survey) { return make_column(voxels.world(), survey); });
}

}  // namespace drumlin::viewer::blocks
