#include <algorithm>
#include <bitset>
#include <cmath>
#include <drumlin/block_textures.hpp>
#include <drumlin/voxel_panels.hpp>

#include "base/float_mode.hpp"
#include "voxel/space.hpp"

namespace drumlin {
namespace {

using Triple = std::array<float, 3>;

constexpr PlantPanel plant_panel(float way) {
    constexpr float kInset = 0.15F;
    constexpr float kHalfRoot = 0.70710677F;
    const auto corner = [way](float u, float v) {
        const float along = u == 0 ? kInset : 1 - kInset;
        return PlantPanel::Corner{{along, 1 - v, 0.5F + way * (along - 0.5F)}, {u, v}};
    };
    return {{corner(0, 1), corner(1, 1), corner(1, 0), corner(0, 0)}, {-way * kHalfRoot, 0, kHalfRoot}};
}

constexpr std::array kPlantPanels{plant_panel(1), plant_panel(-1)};

/// The blocks that a quad lies on.
BlockPos extent_of(const Quad& quad) {
    const int axis = static_cast<int>(quad.face()) / 2;
    return {axis == 0 ? 1 : quad.width(),
            axis == 0   ? quad.width()
            : axis == 1 ? 1
                        : quad.height(),
            axis == 2 ? 1 : quad.height()};
}

/// `corners_of` a single block's face, for each face and then each occlusion.
class UnitCorners {
  public:
    UnitCorners() {
        for (std::uint32_t i = 0; i < corners_.size(); ++i) corners_[i] = corners_of({i / 256 << 25U, i % 256 << 16U});
    }
    [[nodiscard]] const std::array<QuadCorner, 4>& of(const Quad& quad) const {
        return corners_[static_cast<std::size_t>(quad.face()) * 256 + (quad.look >> 16U & 255U)];
    }

  private:
    std::array<std::array<QuadCorner, 4>, 6 * 256> corners_;
};

// The mesher gives a plant as a cube. Each block with a face there is one plant.
template <class OnQuad, class OnPlant>
void for_each_chosen(const ChunkMesh& mesh, std::span<const BlockType> types, const PanelOptions& options,
                     const OnQuad& on_quad, const OnPlant& on_plant) {
    std::bitset<kChunkVolume> planted;
    const BlockBox chunk = ChunkPos{}.box();
    for (const Quad& quad : mesh.blocks) {
        const BlockType& type = types[quad.block()];
        if (!is_plant(type)) {
            if (type.see_through ? options.see_through : options.opaque) on_quad(quad);
        } else if (options.plants) {
            const BlockBox box{quad.lowest(), extent_of(quad)};
            voxel::for_each_row(box, [&](const BlockPos& row) {
                for (BlockPos at = row; at.x < box.end().x; ++at.x) {
                    if (!planted[chunk.index_of(at)]) on_plant(at, quad.block());
                    planted[chunk.index_of(at)] = true;
                }
            });
        }
    }
    if (options.liquids) std::ranges::for_each(mesh.water, on_quad);
}

class PanelWriter {
  public:
    PanelWriter(std::span<const BlockType> types, bool textured, const PanelArrays& out)
        : types_(types), textured_(textured), out_(out) {
        // A root is close enough to sRGB's curve, and has the same bits everywhere.
        for (int i = 0; i < 4; ++i) shades_[i] = static_cast<unsigned>(256 * std::sqrt(light_of(float(i))));
    }

    void add_quad(const Quad& quad) {
        const BlockPos low = quad.lowest();
        const BlockPos size = extent_of(quad);
        const BlockPos normal = normal_of(quad.face());
        const Color color = color_of(quad.block());
        for (const QuadCorner& unit : units_.of(quad)) {
            const BlockPos at{low.x + unit.x * size.x, low.y + unit.y * size.y, low.z + unit.z * size.z};
            add(floats_of(at), floats_of(normal), uv_of(at, normal), color, unit.occlusion, quad.block());
        }
    }

    void add_plant(const BlockPos& at, BlockId block) {
        const Triple low = floats_of(at);
        for (const PlantPanel& panel : kPlantPanels) {
            for (const auto& [place, uv] : panel.corners)
                add({low[0] + place[0], low[1] + place[1], low[2] + place[2]}, panel.normal, uv, color_of(block), 0,
                    block);
        }
    }

  private:
    static const UnitCorners& unit_corners() {
        static const UnitCorners corners;
        return corners;
    }

    static Triple floats_of(const BlockPos& at) { return {float(at.x), float(at.y), float(at.z)}; }

    template <class T, class... Values>
    static void append(T*& out, Values... values) {
        if (out != nullptr) ((*out++ = values), ...);
    }

    [[nodiscard]] Color color_of(BlockId block) const { return textured_ ? Color{255, 255, 255} : types_[block].color; }

    void add(const Triple& position, const Triple& normal, const std::array<float, 2>& uv, Color color, int occlusion,
             BlockId block) {
        const auto shaded = [shade = shades_[occlusion]](unsigned channel) {
            return static_cast<std::uint8_t>(channel * shade >> 8U);
        };
        append(out_.positions, position[0], position[1], position[2]);
        append(out_.normals, normal[0], normal[1], normal[2]);
        append(out_.uvs, uv[0], uv[1]);
        append(out_.colors, shaded(color.red), shaded(color.green), shaded(color.blue), std::uint8_t{255});
        append(out_.blocks, block);
    }

    const UnitCorners& units_ = unit_corners();
    std::span<const BlockType> types_;
    bool textured_;
    PanelArrays out_;
    std::array<unsigned, 4> shades_{};
};

}  // namespace

const std::array<PlantPanel, 2>& plant_panels() { return kPlantPanels; }

std::size_t count_panels(const ChunkMesh& mesh, std::span<const BlockType> types, const PanelOptions& options) {
    std::size_t count = 0;
    for_each_chosen(
        mesh, types, options, [&](const Quad&) { ++count; },
        [&](const BlockPos&, BlockId) { count += kPlantPanels.size(); });
    return count;
}

// Flattened, the writer's pointers stay in registers. Otherwise each byte of colour might overwrite them.
[[gnu::flatten]] void write_panels(const ChunkMesh& mesh, std::span<const BlockType> types, const PanelOptions& options,
                                   const PanelArrays& out) {
    const StandardFloatMode mode;
    PanelWriter writer(types, options.textured, out);
    for_each_chosen(
        mesh, types, options, [&](const Quad& quad) { writer.add_quad(quad); },
        [&](const BlockPos& at, BlockId block) { writer.add_plant(at, block); });
}

}  // namespace drumlin
