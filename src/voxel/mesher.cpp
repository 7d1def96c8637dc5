#include <algorithm>
#include <cmath>
#include <drumlin/voxel_mesh.hpp>

#include "base/choose_simd.hpp"
#include "base/failure.hpp"
#include "base/float_mode.hpp"
#include "voxel/mesh_kernel.hpp"
#include "voxel/space.hpp"

namespace drumlin {
namespace {

voxel::Matter matter_of(const BlockType& type) {
    if (type.liquid) return voxel::kLiquid;
    if (!type.see_through) return voxel::kOpaque;
    return type.solid ? voxel::kGlass : voxel::kPlant;
}

}  // namespace

std::array<QuadCorner, 4> corners_of(const Quad& quad) {
    const auto face = static_cast<std::size_t>(quad.face());
    const std::size_t axis = face / 2;
    // Width, height and normal are right-handed for east, down and south.
    std::array<int, 4> order = (face + axis) % 2 == 1 ? std::array{0, 1, 3, 2} : std::array{0, 2, 3, 1};
    if (quad.occlusion(0) + quad.occlusion(3) > quad.occlusion(1) + quad.occlusion(2))
        std::rotate(order.begin(), order.begin() + 1, order.end());

    const auto byte = [](std::int64_t number) { return static_cast<std::uint8_t>(number); };
    std::array<QuadCorner, 4> corners;
    std::ranges::transform(order, corners.begin(), [&](int corner) {
        auto at = voxel::axes_of(quad.lowest());
        at[axis] += static_cast<std::int64_t>(face % 2);
        at[axis == 0 ? 1 : 0] += corner % 2 * quad.width();
        at[axis == 2 ? 1 : 2] += corner / 2 * quad.height();
        return QuadCorner{byte(at[0]), byte(at[1]), byte(at[2]), byte(quad.occlusion(corner))};
    });
    return corners;
}

struct VoxelMesher::State : voxel::MeshRules {};

Result<VoxelMesher> VoxelMesher::create(std::span<const BlockType> types, std::optional<Area> bounds,
                                        std::optional<Simd> simd) {
    const StandardFloatMode mode;
    if (bounds && !std::isfinite(bounds->x + bounds->width + bounds->z + bounds->depth))
        return fail("the bounds of a mesh must be finite");
    return catching_failure([&] {
        const Simd chosen = or_throw(choose_simd(simd));
        State state{{.matter = {voxel::kNothing}, .bounds = voxel::blocks_within(bounds), .simd = chosen}};
        for (std::size_t id = 1; id < types.size(); ++id) state.matter.push_back(matter_of(types[id]));
        return VoxelMesher(std::make_shared<const State>(std::move(state)));
    });
}

ChunkMesh VoxelMesher::mesh(const Neighbourhood& around, VoxelMeshOptions options) const {
    const StandardFloatMode mode;  // Some targets shift by way of floats.
    const Chunk air;
    Neighbourhood whole = around;
    std::ranges::replace(whole.chunks, nullptr, &air);
    return voxel::mesh(*state_, whole, options);
}

}  // namespace drumlin
