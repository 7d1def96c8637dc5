#pragma once

#include "c/support.hpp"

namespace drumlin::test {

/// A good argument of each kind, and a place for each kind of answer.
class CMisuse : public InFolder {
  protected:
    template <class Function, class... Arguments>
    void refused(DrumlinStatus status, const std::string& why, Function function, Arguments... arguments) {
        note(why, function(arguments..., &error_), status, why);
    }

    void note(const std::string& name, DrumlinStatus status, DrumlinStatus expected, const std::string& why) {
        noted_.insert(name);
        EXPECT_EQ(status, expected) << name << ": " << error_.text;
        EXPECT_THAT(std::string(error_.text), HasSubstr(why)) << name;
        error_ = {};
    }

    struct {
        DrumlinRecipe* recipe;
        DrumlinWorld* world;
        DrumlinField* field;
        DrumlinPiece* piece;
        DrumlinHeightMesher* mesher;
        DrumlinTileMap* map;
        DrumlinVoxels* voxels;
        DrumlinSave* save;
        DrumlinStreamer* streamer;
    } made_{};
    struct {
        DrumlinWorldInfo world;
        DrumlinPosition position;
        DrumlinRange range;
        DrumlinSurface surface;
        DrumlinBlockBox box;
        DrumlinPieceInfo piece;
        DrumlinMesh mesh;
        DrumlinRayHit hit;
        DrumlinMove move;
        DrumlinSaveInfo save;
        DrumlinPlayer player;
        DrumlinUpdate update;
        DrumlinStreamStats stats;
        std::int64_t layer;
        std::uint64_t revision;
        std::size_t count;
        float value;
        DrumlinBlock block;
        bool flag;
    } out_{};
    DrumlinError error_{};
    std::set<std::string> noted_;

    const CRecipe recipe_ = c_recipe(kTuned);
    const CWorld world_{drumlin_world_create, recipe_, nullptr};
    const CField field_{drumlin_field_create, world_, "height", 0};
    const CVoxels voxels_{drumlin_voxels_create, world_, nullptr};
    const CMesher mesher_{drumlin_height_mesher_create, world_, nullptr};
    const CMap map_{drumlin_tile_map_create, world_, nullptr};
    const CPiece chunk_{drumlin_voxels_mesh, voxels_, DrumlinChunkPos{0, -1, 0}, true};
    const CStreamer streamer_{drumlin_stream_voxels, voxels_, nullptr};
    const CSave save_{drumlin_save_start, world_, "saves", nullptr};
    const DrumlinGrid grid_ = drumlin_flat_grid(0, 0, 3, 2, 1);
    const DrumlinArea area_{-150, -100, 300, 200};
    const DrumlinBlockBox box_{{0, 90, 0}, {2, 3, 4}};
    const DrumlinPosition spot_{1, 2, 3};
    const DrumlinBody body_{spot_, {1, 2, 1}};
};

}  // namespace drumlin::test
