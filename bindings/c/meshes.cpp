// A piece's triangles, in the caller's arrays.

#include <fmt/format.h>

#include <algorithm>
#include <drumlin/voxel_panels.hpp>

#include "handles.hpp"

using namespace drumlin;
using namespace drumlin::c;

namespace {

bool wants(const DrumlinMeshOptions& options, DrumlinParts part) { return (options.parts & part) != 0; }

/// Sets the counts, and tells whether there is anything to write.
bool make_room(DrumlinMesh& out, std::size_t vertices, std::size_t indices) {
    out.vertex_count = vertices;
    out.index_count = indices;
    const bool takes_vertices = out.positions || out.normals || out.uvs || out.colors || out.blocks;
    if (takes_vertices) check_room(out.vertex_capacity, vertices, "mesh");
    if (out.indices != nullptr) check_room(out.index_capacity, indices, "indices");
    return takes_vertices || out.indices != nullptr;
}

void put_vertex(const DrumlinMesh& out, std::size_t i, const Model::Vertex& vertex) {
    const auto put = [i](auto* array, const auto& values) {
        if (array != nullptr) std::ranges::copy(values, array + i * values.size());
    };
    put(out.positions, vertex.position);
    put(out.normals, vertex.normal);
    put(out.uvs, vertex.uv);
    put(out.colors, std::array<std::uint8_t, 4>{vertex.color.red, vertex.color.green, vertex.color.blue, 255});
    put(out.blocks, std::array{kAir});
}

void write_mesh(const ChunkPiece& chunk, const DrumlinMeshOptions& options, DrumlinMesh& out) {
    const PanelOptions chosen{wants(options, DRUMLIN_PART_OPAQUE), wants(options, DRUMLIN_PART_SEE_THROUGH),
                              wants(options, DRUMLIN_PART_PLANTS), wants(options, DRUMLIN_PART_LIQUIDS),
                              options.textured};
    const std::span types = chunk.world.block_types();
    const std::size_t panels = count_panels(*chunk.mesh, types, chosen);
    if (!make_room(out, 4 * panels, 6 * panels)) return;
    write_panels(*chunk.mesh, types, chosen, {out.positions, out.normals, out.uvs, out.colors, out.blocks});
    std::uint32_t* next = out.indices;
    for (std::uint32_t first = 0; next != nullptr && first < 4 * panels; first += 4)
        next = std::ranges::copy(std::array{first, first + 1, first + 2, first, first + 2, first + 3}, next).out;
}

void write_mesh(const HeightPiece& heights, const DrumlinMeshOptions& options, DrumlinMesh& out) {
    const HeightTile& tile = *heights.tile;
    const Borders borders{options.borders.coarser, options.borders.finer};
    PlainMesh ground;
    PlainMesh water;
    if (wants(options, DRUMLIN_PART_OPAQUE)) ground = heights.mesher.ground(tile, borders, options.morph);
    if (wants(options, DRUMLIN_PART_LIQUIDS)) water = heights.mesher.water(tile, borders, options.morph);
    water.colors.assign(water.positions.size(), heights.water);
    if (!make_room(out, ground.positions.size() + water.positions.size(), ground.indices.size() + water.indices.size()))
        return;

    const auto side = static_cast<float>(tile.area.width);
    std::uint32_t first = 0;
    std::uint32_t* next = out.indices;
    for (const PlainMesh* part : {&ground, &water}) {
        if (next != nullptr)
            next = std::ranges::transform(part->indices, next, [first](std::uint32_t i) { return first + i; }).out;
        for (std::size_t i = 0; i < part->positions.size(); ++i) {
            const auto& at = part->positions[i];
            put_vertex(out, first++, {at, part->normals[i], {at[0] / side, at[2] / side}, part->colors[i]});
        }
    }
}

void write_mesh(const ModelPiece& piece, const DrumlinMeshOptions& options, DrumlinMesh& out) {
    if (!piece.model || !wants(options, DRUMLIN_PART_OPAQUE)) return;
    const Model& model = *piece.model;
    if (!make_room(out, model.vertices.size(), model.indices.size())) return;
    for (std::size_t i = 0; i < model.vertices.size(); ++i) put_vertex(out, i, model.vertices[i]);
    if (out.indices != nullptr) std::ranges::copy(model.indices, out.indices);
}

void write_mesh(const TilePiece& /*tiles*/, const DrumlinMeshOptions& /*options*/, DrumlinMesh& /*out*/) {}

void orient(const DrumlinMeshOptions& options, const DrumlinMesh& mesh) {
    for (float* vectors : {mesh.positions, mesh.normals}) {
        if (!options.left_handed || vectors == nullptr) continue;
        for (std::size_t i = 0; i < mesh.vertex_count; ++i) vectors[3 * i + 2] = -vectors[3 * i + 2];
    }
    if (!options.clockwise || mesh.indices == nullptr) return;
    for (std::size_t i = 0; i < mesh.index_count; i += 3) std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
}

}  // namespace

DrumlinMeshOptions drumlin_default_mesh_options() {
    return {DRUMLIN_PART_OPAQUE | DRUMLIN_PART_SEE_THROUGH, 0, {0, 0}, false, false, false, kReserved};
}

DrumlinStatus drumlin_piece_mesh(const DrumlinPiece* piece, const DrumlinMeshOptions* options, DrumlinMesh* mesh,
                                 DrumlinError* error) {
    return guarded(error, [&] {
        DrumlinMesh& out = need(mesh, "mesh");
        out.vertex_count = out.index_count = 0;
        const DrumlinMeshOptions given = options_or(options, drumlin_default_mesh_options, "mesh");
        check_index(given.parts, 2 * DRUMLIN_PART_LIQUIDS, "parts");
        if (!(given.morph >= 0 && given.morph <= 1))
            refuse(fmt::format("the morph must be from 0 to 1, not {}", given.morph));
        std::visit([&](const auto& form) { write_mesh(form, given, out); }, need(piece, "piece").form);
        orient(given, out);
    });
}
