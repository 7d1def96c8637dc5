// Pieces, and what makes them one at a time.

#include <drumlin/plant_models.hpp>

#include "handles.hpp"

using namespace drumlin;
using namespace drumlin::c;

namespace {

DrumlinPieceInfo info_of(const ChunkPiece& chunk) {
    const BlockPos low = chunk.at.origin();
    const DrumlinPosition origin{double(low.x), double(low.y), double(low.z)};
    return {{chunk.at.x, chunk.at.y, chunk.at.z, 0},
            origin,
            kChunkSide,
            {origin.y, origin.y + kChunkSide},
            chunk.mesh->revision,
            kChunkSide,
            DRUMLIN_PIECE_CHUNK};
}

DrumlinPieceInfo square_info(const PieceKey& key, const Area& area, Range heights, int cells, DrumlinPieceKind kind) {
    return {to_c(key), {area.x, 0, area.z}, area.width, to_c(heights), 0, cells, kind};
}

DrumlinPieceInfo info_of(const HeightPiece& heights) {
    const HeightTile& tile = *heights.tile;
    return square_info(tile.key, tile.area, tile.bounds.y, heights.mesher.quadtree().cells(), DRUMLIN_PIECE_HEIGHTS);
}

DrumlinPieceInfo info_of(const TilePiece& tiles) {
    return square_info(tiles.page->key, tiles.page->area, {}, tiles.cells, DRUMLIN_PIECE_TILES);
}

DrumlinPieceInfo info_of(const ModelPiece& piece) {
    return square_info({}, {}, piece.model ? piece.model->bounds.y : Range(), 0, DRUMLIN_PIECE_MODEL);
}

/// The list that `get` finds in a piece of that form, or an empty one.
template <class Form, class Get>
auto list_in(const DrumlinPiece* piece, const Get& get) {
    const Form* form = std::get_if<Form>(&need(piece, "piece").form);
    return form != nullptr ? get(*form) : decltype(get(*form))();
}

template <class T>
std::shared_ptr<const T> shared(Result<T> made) {
    return std::make_shared<const T>(or_throw(std::move(made)));
}

}  // namespace

DrumlinStatus drumlin_piece_info(const DrumlinPiece* piece, DrumlinPieceInfo* info, DrumlinError* error) {
    return answering(info, "info", error, [&] {
        return std::visit([](const auto& form) { return info_of(form); }, need(piece, "piece").form);
    });
}

DrumlinStatus drumlin_piece_keep(const DrumlinPiece* piece, DrumlinPiece** kept, DrumlinError* error) {
    return creating(kept, "kept", error, [&] { return need(piece, "piece"); });
}

void drumlin_piece_destroy(DrumlinPiece* piece) { delete piece; }

DrumlinStatus drumlin_piece_quads(const DrumlinPiece* piece, bool liquids, DrumlinQuad* out, size_t capacity,
                                  size_t* count, DrumlinError* error) {
    const auto quads = [&](const ChunkPiece& chunk) {
        return std::span(liquids ? chunk.mesh->water : chunk.mesh->blocks);
    };
    return listing(
        out, capacity, count, error, [&] { return list_in<ChunkPiece>(piece, quads); },
        [](const Quad& quad) {
            return DrumlinQuad{quad.shape, quad.look};
        });
}

DrumlinStatus drumlin_piece_scatter(const DrumlinPiece* piece, DrumlinInstance* out, size_t capacity, size_t* count,
                                    DrumlinError* error) {
    const auto scatter = [](const HeightPiece& heights) { return std::span(heights.tile->scatter); };
    return listing(
        out, capacity, count, error, [&] { return list_in<HeightPiece>(piece, scatter); }, kToC);
}

DrumlinStatus drumlin_piece_tiles(const DrumlinPiece* piece, uint16_t* out, size_t capacity, size_t* count,
                                  DrumlinError* error) {
    const auto indexes = [](const TilePiece& tiles) { return std::span(tiles.page->indexes); };
    return listing(out, capacity, count, error, [&] { return list_in<TilePiece>(piece, indexes); });
}

DrumlinStatus drumlin_voxels_mesh(const DrumlinVoxels* voxels, DrumlinChunkPos at, bool ambient_occlusion,
                                  DrumlinPiece** piece, DrumlinError* error) {
    return creating(piece, "piece", error, [&] {
        const VoxelWorld& self = need(voxels, "voxels").voxels;
        return DrumlinPiece{ChunkPiece{shared(self.mesh(from_c(at), {ambient_occlusion})), from_c(at), self.world()}};
    });
}

DrumlinStatus drumlin_world_model(const DrumlinWorld* world, uint32_t rule, int32_t version, DrumlinPiece** piece,
                                  DrumlinError* error) {
    return creating(piece, "piece", error, [&] {
        const std::span rules = need(world, "world").world.scatter_rules();
        check_index(rule, rules.size(), "rule");
        check_index(version, kPlantVersions, "version");
        return DrumlinPiece{ModelPiece{model_of(rules[rule], version)}};
    });
}

DrumlinHeightOptions drumlin_default_height_options() {
    const HeightMeshOptions usual;
    return {usual.cell, usual.cells, usual.scatter_levels, kReserved};
}

DrumlinStatus drumlin_height_mesher_create(const DrumlinWorld* world, const DrumlinHeightOptions* options,
                                           DrumlinHeightMesher** mesher, DrumlinError* error) {
    return creating(mesher, "mesher", error, [&] {
        const World& self = need(world, "world").world;
        const DrumlinHeightOptions given = options_or(options, drumlin_default_height_options, "height");
        return DrumlinHeightMesher{
            or_throw(HeightMesher::create(self, {given.cell, given.cells, given.scatter_levels})),
            self.block_types()[kWater].color};
    });
}

void drumlin_height_mesher_destroy(DrumlinHeightMesher* mesher) { delete mesher; }

DrumlinStatus drumlin_height_mesher_tile(const DrumlinHeightMesher* mesher, DrumlinKey key, DrumlinPiece** piece,
                                         DrumlinError* error) {
    return creating(piece, "piece", error, [&] {
        const DrumlinHeightMesher& self = need(mesher, "mesher");
        return DrumlinPiece{HeightPiece{shared(self.mesher.tile(from_c(key))), self.mesher, self.water}};
    });
}

DrumlinTileOptions drumlin_default_tile_options() {
    const TileMapOptions usual;
    return {usual.cell, usual.cells, static_cast<DrumlinCover>(usual.layer), kReserved};
}

DrumlinStatus drumlin_tile_map_create(const DrumlinWorld* world, const DrumlinTileOptions* options,
                                      DrumlinTileMap** map, DrumlinError* error) {
    return creating(map, "map", error, [&] {
        const DrumlinTileOptions given = options_or(options, drumlin_default_tile_options, "tile");
        check_index(given.cover, DRUMLIN_COVER_BIOMES + 1, "cover");
        const TileMapOptions chosen{given.cell, given.cells, static_cast<MapLayer>(given.cover)};
        return DrumlinTileMap{or_throw(TileMap::create(need(world, "world").world, chosen))};
    });
}

void drumlin_tile_map_destroy(DrumlinTileMap* map) { delete map; }

DrumlinStatus drumlin_tile_map_page(const DrumlinTileMap* map, DrumlinKey key, DrumlinPiece** piece,
                                    DrumlinError* error) {
    return creating(piece, "piece", error, [&] {
        const TileMap& self = need(map, "map").map;
        return DrumlinPiece{TilePiece{shared(self.page(from_c(key))), self.quadtree().cells()}};
    });
}
