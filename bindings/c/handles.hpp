#pragma once

// What the opaque handles hold.

#include <drumlin/height_mesh.hpp>
#include <drumlin/model.hpp>
#include <drumlin/save.hpp>
#include <drumlin/tile_map.hpp>
#include <drumlin/voxel_world.hpp>
#include <variant>

#include "boundary.hpp"
#include "values.hpp"

namespace drumlin::c {

/// Params, with the text that C points to. They must outlive it.
class ParamTable {
  public:
    explicit ParamTable(std::span<const Param> params);
    ParamTable(const ParamTable&) = delete;
    ParamTable& operator=(const ParamTable&) = delete;

    [[nodiscard]] std::span<const DrumlinParam> rows() const { return rows_; }

  private:
    std::vector<std::string> texts_;
    std::vector<std::vector<const char*>> choices_;
    std::vector<DrumlinParam> rows_;
};

struct ChunkPiece {
    std::shared_ptr<const ChunkMesh> mesh;
    ChunkPos at;
    World world;
};

struct HeightPiece {
    std::shared_ptr<const HeightTile> tile;
    HeightMesher mesher;
    Color water;
};

struct TilePiece {
    std::shared_ptr<const TilePage> page;
    int cells;
};

struct ModelPiece {
    std::shared_ptr<const Model> model;  ///< May be null.
};

/// The part of a caller's buffer that a box fills. It is empty if the box is bad, which the engine then explains.
std::span<BlockId> room_for(const BlockBox& box, BlockId* out, std::size_t capacity);

}  // namespace drumlin::c

struct DrumlinRecipe {
    drumlin::Recipe recipe;
    drumlin::c::ParamTable params{recipe.params()};
};

struct DrumlinWorld {
    drumlin::World world;
    drumlin::Threads threads;
    drumlin::c::ParamTable params{world.params()};
    std::vector<std::string> field_names = world.field_names();
};

struct DrumlinVoxels {
    drumlin::VoxelWorld voxels;
    std::shared_ptr<drumlin::Save> save = {};  ///< No edit made through this handle goes unsaved.
};

struct DrumlinHeightMesher {
    drumlin::HeightMesher mesher;
    drumlin::Color water;
};

struct DrumlinTileMap {
    drumlin::TileMap map;
};

struct DrumlinPiece {
    /// In the order of `DrumlinPieceKind`.
    std::variant<drumlin::c::ChunkPiece, drumlin::c::HeightPiece, drumlin::c::TilePiece, drumlin::c::ModelPiece> form;
};
