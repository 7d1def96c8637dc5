#include "structure/imported.hpp"

#include <algorithm>

#include "base/operand.hpp"
#include "structure/modelling.hpp"

namespace drumlin::structure {
namespace {

constexpr std::int64_t kMostCubesAcross = 48;

/// Where the cells lie, from the anchor. A leaning tree stands on its trunk, and not under its crown.
BlockBox anchored(const Voxels& voxels, std::int64_t sink) {
    BlockPos low = voxels.size;
    BlockPos high;
    for (std::int64_t i = 0; i < voxels.size.x * voxels.size.z; ++i) {
        if (voxels.cells[i] == 0) continue;
        low = {std::min(low.x, i % voxels.size.x), 0, std::min(low.z, i / voxels.size.x)};
        high = {std::max(high.x, i % voxels.size.x), 0, std::max(high.z, i / voxels.size.x)};
    }
    return {{-(low.x + high.x) / 2, -sink, -(low.z + high.z) / 2}, voxels.size};
}

/// Each cube of `scale` cells a side becomes one, coloured as the highest of them.
Voxels shrunk(const Voxels& whole, std::int64_t scale) {
    const BlockBox box{
        {}, {divide_up(whole.size.x, scale), divide_up(whole.size.y, scale), divide_up(whole.size.z, scale)}};
    Voxels small{box.size, std::vector<std::uint8_t>(box.volume()), whole.palette};
    const std::uint8_t* cell = whole.cells.data();
    for (std::int64_t y = 0; y < whole.size.y; ++y) {
        for (std::int64_t z = 0; z < whole.size.z; ++z) {
            for (std::int64_t x = 0; x < whole.size.x; ++x, ++cell) {
                if (*cell != 0) small.cells[box.index_of({x / scale, y / scale, z / scale})] = *cell;
            }
        }
    }
    return small;
}

Specimen specimen_of(const Import& import, std::int64_t sink) {
    const Voxels& voxels = *import.voxels;
    const BlockBox box = anchored(voxels, sink);
    const auto layer = static_cast<std::size_t>(box.size.x * box.size.z);
    Specimen specimen;
    std::int64_t widest = 0;
    for (std::int64_t i = 0; i < box.size.x * box.size.z; ++i) {
        if (import.blocks[voxels.cells[i]] == kAir) continue;
        const BlockPos& foot =
            specimen.supports.emplace_back(BlockPos{box.origin.x + i % box.size.x, 0, box.origin.z + i / box.size.x});
        widest = std::max({widest, std::abs(foot.x), std::abs(foot.z)});
    }
    // The lowest layer is repeated down to where roots would reach, so that nothing hangs over a slope.
    const std::int64_t footings = std::max<std::int64_t>(root_depth(widest) - sink, 0);
    for (BlockPos& support : specimen.supports) support.y = -sink - footings - 1;
    specimen.structure.box = {{box.origin.x, -sink - footings, box.origin.z},
                              {box.size.x, box.size.y + footings, box.size.z}};
    for (std::size_t i = 0; i < specimen.structure.box.volume(); ++i) {
        const std::size_t cell = i < footings * layer ? i % layer : i - footings * layer;
        specimen.structure.blocks.push_back(import.blocks[voxels.cells[cell]]);
    }
    return specimen;
}

}  // namespace

std::shared_ptr<const Stock> stock_of(std::vector<Import> imports, std::int64_t sink) {
    std::int64_t reach = 0;
    std::int64_t height = 1;
    for (const Import& import : imports) {
        const BlockBox box = anchored(*import.voxels, sink);
        reach = std::max({reach, -box.origin.x, -box.origin.z, box.end().x - 1, box.end().z - 1});
        height = std::max(height, box.end().y);
    }
    const auto variants = static_cast<std::uint32_t>(imports.size());
    return std::make_shared<const Stock>(
        [all = std::move(imports), sink](std::uint32_t variant, double) { return specimen_of(all[variant], sink); },
        variants, Range{1, 1}, reach, height);
}

Model cubes_of(const Import& import, std::span<const BlockType> types, std::int64_t sink) {
    const Voxels& whole = *import.voxels;
    const std::int64_t scale = divide_up(std::max({whole.size.x, whole.size.y, whole.size.z}), kMostCubesAcross);
    const Voxels voxels = shrunk(whole, scale);
    const BlockBox box{{}, voxels.size};
    const auto cell_at = [&](const std::array<std::int64_t, 3>& at) {
        const BlockPos place{at[0], at[1], at[2]};
        return box.contains(place) ? voxels.cells[box.index_of(place)] : std::uint8_t{0};
    };
    Model model;
    for (std::int64_t i = 0; i < std::ssize(voxels.cells); ++i) {
        if (voxels.cells[i] == 0) continue;
        const std::array at{i % box.size.x, i / (box.size.x * box.size.z), i / box.size.x % box.size.z};
        for (int face = 0; face < 6; ++face) {
            const int axis = face / 2;
            const int far = face % 2;
            std::array neighbour = at;
            neighbour[axis] += 2 * far - 1;
            if (cell_at(neighbour) != 0) continue;
            const auto first = static_cast<std::uint32_t>(model.vertices.size());
            for (const auto& [u, v] : {std::pair{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
                Model::Vertex& vertex = model.vertices.emplace_back();
                vertex.position = {static_cast<float>(at[0]), static_cast<float>(at[1]), static_cast<float>(at[2])};
                vertex.position[axis] += static_cast<float>(far);
                vertex.position[(axis + 1) % 3] += static_cast<float>(far == 1 ? u : v);
                vertex.position[(axis + 2) % 3] += static_cast<float>(far == 1 ? v : u);
                vertex.normal[axis] = static_cast<float>(2 * far - 1);
                vertex.color = types[import.blocks[voxels.cells[i]]].color;
            }
            add_quad({first, first + 1, first + 2, first + 3}, model);
        }
    }
    const BlockPos corner = anchored(whole, sink).origin;
    const std::array offset{static_cast<float>(corner.x) - 0.5F, static_cast<float>(corner.y),
                            static_cast<float>(corner.z) - 0.5F};
    for (Model::Vertex& vertex : model.vertices) {
        for (std::size_t axis = 0; axis < 3; ++axis)
            vertex.position[axis] = vertex.position[axis] * static_cast<float>(scale) + offset[axis];
    }
    finish_model(model);
    return model;
}

}  // namespace drumlin::structure
