/* Drumlin's C interface. It is C99 and also C++. docs/c.md is the manual.
 *
 * Space is right-handed and in metres: x east, y up, z south. Positions reach 2^40 m each way. Arrays over a grid or a
 * box run x fastest, then z (north row first), then y. Every result has the same bits on every machine.
 *
 * Errors   A call that can fail returns a DrumlinStatus, and describes a failure in `error`, which may be null. No
 *          other pointer may be null unless its comment says so. After a failure, a handle that was to be made is null.
 * Handles  Destroy each once, in any order: each keeps alive what it needs. Destroying null does nothing. Any thread
 *          may use any handle at any time, unless a comment says otherwise. The library has nothing to set up.
 * Options  Start from drumlin_default_*_options(), or pass null for the defaults. Later versions take their new options
 *          out of `reserved`, so a program need not be built again.
 * Buffers  They are the caller's, and a capacity counts items. Nothing is written to one that is too short.
 * Lists    A call with `out`, `capacity` and `count` sets `*count` to the list's length, even if `out` is too short.
 *          With a null `out` and a capacity of 0 it only counts, and succeeds.
 * Text     It is UTF-8 and ends with a zero, paths included. Text that the library points to lives as long as the
 *          handle that gave it.
 */
#ifndef DRUMLIN_H
#define DRUMLIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(DRUMLIN_BUILDING_C)
#define DRUMLIN_API __declspec(dllexport)
#elif defined(_WIN32)
#define DRUMLIN_API __declspec(dllimport)
#else
#define DRUMLIN_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(modernize-use-using)

/// The library's, such as "0.1.0".
DRUMLIN_API const char* drumlin_version(void);

// Errors -------------------------------------------------------------------------------------------------------------

typedef int32_t DrumlinStatus;
enum {
    DRUMLIN_OK = 0,
    DRUMLIN_FAILED = 1,  ///< A recipe, a file, a name or a number was refused.
    DRUMLIN_MISUSE = 2,  ///< A null pointer, an unknown constant or index, or options that were never initialised.
    DRUMLIN_SHORT_BUFFER = 3,
    DRUMLIN_OUT_OF_MEMORY = 4
};

/// Written only by a call that fails. Text that does not fit is cut between characters.
typedef struct DrumlinError {
    uint32_t line;    ///< In `file`, from 1. It is 0 unless a file is at fault.
    uint32_t column;  ///< In characters, from 1.
    char file[512];
    char message[512];  ///< The cause alone.
    char text[2048];    ///< To print: the place, the cause, the marked line and help, ending with a newline.
} DrumlinError;

// Plain values -------------------------------------------------------------------------------------------------------

/// Ends each struct of options. Leave it as it is.
typedef struct DrumlinReserved {
    uint64_t words[8];
} DrumlinReserved;

typedef struct DrumlinPosition {
    double x, y, z;
} DrumlinPosition;

/// The numbers from `low` to `high`, both included.
typedef struct DrumlinRange {
    double low, high;
} DrumlinRange;

/// A half-open rectangle of ground, from its north-west corner.
typedef struct DrumlinArea {
    double x, z, width, depth;
} DrumlinArea;

/// In sRGB.
typedef struct DrumlinColor {
    uint8_t red, green, blue;
} DrumlinColor;

/// The i-th of `count` samples lies at `origin + (first + i) * step`. To split a grid, change `first`: moving `origin`
/// could round the positions.
typedef struct DrumlinAxis {
    double origin, step;
    int64_t count, first;
} DrumlinAxis;

/// It is flat if `y.count` is 0.
typedef struct DrumlinGrid {
    DrumlinAxis x, z, y;
} DrumlinGrid;

/// `width` by `depth` samples from the north-west one.
DRUMLIN_API DrumlinGrid drumlin_flat_grid(double x, double z, int64_t width, int64_t depth, double step);

/// Block (x, y, z) fills the unit cube from that corner.
typedef struct DrumlinBlockPos {
    int64_t x, y, z;
} DrumlinBlockPos;

typedef struct DrumlinBlockBox {
    DrumlinBlockPos origin, size;
} DrumlinBlockBox;

/// Chunk (x, y, z) starts at block 32 * (x, y, z).
typedef struct DrumlinChunkPos {
    int64_t x, y, z;
} DrumlinChunkPos;

enum { DRUMLIN_CHUNK_SIDE = 32, DRUMLIN_CHUNK_VOLUME = 32768 };

/// Indexes the world's block types. Only air and water are the same in every world: store names, not ids.
typedef uint16_t DrumlinBlock;
enum { DRUMLIN_AIR = 0, DRUMLIN_WATER = 1 };

/// The way a face looks: -x, +x, -y, +y, -z, +z.
typedef int32_t DrumlinFace;
enum {
    DRUMLIN_FACE_NONE = -1,
    DRUMLIN_FACE_WEST = 0,
    DRUMLIN_FACE_EAST = 1,
    DRUMLIN_FACE_DOWN = 2,
    DRUMLIN_FACE_UP = 3,
    DRUMLIN_FACE_NORTH = 4,
    DRUMLIN_FACE_SOUTH = 5
};

// Recipes ------------------------------------------------------------------------------------------------------------

/// A recipe that has been checked, with every file that it names.
typedef struct DrumlinRecipe DrumlinRecipe;

typedef struct DrumlinBuiltIn {
    const char* name;
    const char* summary;
    const char* text;
} DrumlinBuiltIn;

/// By name. Their text lives as long as the library.
DRUMLIN_API DrumlinStatus drumlin_built_in_recipes(DrumlinBuiltIn* out, size_t capacity, size_t* count,
                                                   DrumlinError* error);
DRUMLIN_API DrumlinStatus drumlin_recipe_built_in(const char* name, DrumlinRecipe** recipe, DrumlinError* error);
/// The recipe in that file or, if there is no such file, the built-in one of that name.
DRUMLIN_API DrumlinStatus drumlin_recipe_open(const char* file_or_name, DrumlinRecipe** recipe, DrumlinError* error);

/// Takes a file's bytes from the host. It lives until the DrumlinRead that was given it returns.
typedef struct DrumlinFile DrumlinFile;
/// Appends the bytes at `path` to `file`, or returns false if it cannot. It runs within drumlin_recipe_parse, on the
/// same thread.
typedef bool (*DrumlinRead)(void* user, const char* path, DrumlinFile* file);
/// Copies the bytes. It fails past the limit for that kind of file, and then so does the recipe.
DRUMLIN_API DrumlinStatus drumlin_file_append(DrumlinFile* file, const void* bytes, size_t size, DrumlinError* error);

/// Reads `size` bytes of TOML. `name` appears in errors, and paths start from its folder. The files that it names come
/// from `read` and never from the disk. With a null `read` it can name only built-in recipes. `user` may be null.
DRUMLIN_API DrumlinStatus drumlin_recipe_parse(const char* name, const char* text, size_t size, DrumlinRead read,
                                               void* user, DrumlinRecipe** recipe, DrumlinError* error);
DRUMLIN_API void drumlin_recipe_destroy(DrumlinRecipe* recipe);

typedef int32_t DrumlinParamKind;
enum { DRUMLIN_PARAM_NUMBER = 0, DRUMLIN_PARAM_SWITCH = 1, DRUMLIN_PARAM_CHOICE = 2 };

/// A setting that a recipe offers.
typedef struct DrumlinParam {
    const char* name;
    const char* doc;
    const char* text;  ///< Its value, as a DrumlinSetting gives it.
    const char* const* choices;
    size_t choice_count;
    double value;     ///< The number, 0 or 1 for a switch, or the index of the choice.
    double min, max;  ///< Infinite if it has none.
    double step;      ///< 0 if it has none.
    DrumlinParamKind kind;
} DrumlinParam;

/// In the order written, with their default values.
DRUMLIN_API DrumlinStatus drumlin_recipe_params(const DrumlinRecipe* recipe, DrumlinParam* out, size_t capacity,
                                                size_t* count, DrumlinError* error);

// Worlds -------------------------------------------------------------------------------------------------------------

/// A recipe with its seed and params fixed. It never changes.
typedef struct DrumlinWorld DrumlinWorld;

typedef struct DrumlinSetting {
    const char* name;
    const char* text;  ///< Such as "0.5", "true" or the name of a choice. If it is null, `number` is the value.
    double number;     ///< Read as if it were written out: for a choice it is a name such as "2", never an index.
} DrumlinSetting;

typedef struct DrumlinWorldOptions {
    const char* seed;                ///< A whole number or any text. By default null, for the recipe's own.
    const DrumlinSetting* settings;  ///< The last one of a name wins.
    size_t setting_count;
    size_t erosion_cache_bytes;  ///< 256 MB by default. It changes the speed alone.
    /// The most that one call on this world or its fields uses. 0, the default, is every core. With 1 it all runs on
    /// the calling thread, and no thread is started.
    uint32_t threads;
    DrumlinReserved reserved;
} DrumlinWorldOptions;

DRUMLIN_API DrumlinWorldOptions drumlin_default_world_options(void);
DRUMLIN_API DrumlinStatus drumlin_world_create(const DrumlinRecipe* recipe, const DrumlinWorldOptions* options,
                                               DrumlinWorld** world, DrumlinError* error);
DRUMLIN_API void drumlin_world_destroy(DrumlinWorld* world);

typedef struct DrumlinWorldInfo {
    const char* seed;
    double sea_level;
    DrumlinArea bounds;
    bool has_sea;
    bool has_bounds;
} DrumlinWorldInfo;

DRUMLIN_API DrumlinStatus drumlin_world_info(const DrumlinWorld* world, DrumlinWorldInfo* info, DrumlinError* error);
/// With the values in force.
DRUMLIN_API DrumlinStatus drumlin_world_params(const DrumlinWorld* world, DrumlinParam* out, size_t capacity,
                                               size_t* count, DrumlinError* error);
/// Where a visitor's feet start.
DRUMLIN_API DrumlinStatus drumlin_world_spawn(const DrumlinWorld* world, DrumlinPosition* feet, DrumlinError* error);

// Fields -------------------------------------------------------------------------------------------------------------
// Sampling fails if a position is NaN or past the limit, if the field depends on y and none is given, or if a value is
// not finite. What `out` then holds is unspecified. Booleans come out as 0 or 1.

/// One of a world's fields, compiled: keep it for repeated use.
typedef struct DrumlinField DrumlinField;

/// The recipe's own, in the order written.
DRUMLIN_API DrumlinStatus drumlin_world_field_names(const DrumlinWorld* world, const char** out, size_t capacity,
                                                    size_t* count, DrumlinError* error);
/// "biome", "tile" and "water_level" are fields too, and so is "slope" if the recipe uses it. A `detail` above 0 lets
/// it leave out features smaller than that many metres, for a distant view.
DRUMLIN_API DrumlinStatus drumlin_field_create(const DrumlinWorld* world, const char* name, double detail,
                                               DrumlinField** field, DrumlinError* error);
DRUMLIN_API void drumlin_field_destroy(DrumlinField* field);

DRUMLIN_API DrumlinStatus drumlin_field_depends_on_y(const DrumlinField* field, bool* depends, DrumlinError* error);
DRUMLIN_API DrumlinStatus drumlin_field_grid(const DrumlinField* field, DrumlinGrid grid, float* out, size_t capacity,
                                             DrumlinError* error);
/// At `count` points. `y` may be null for a flat field.
DRUMLIN_API DrumlinStatus drumlin_field_sample(const DrumlinField* field, const double* x, const double* y,
                                               const double* z, size_t count, float* out, size_t capacity,
                                               DrumlinError* error);
DRUMLIN_API DrumlinStatus drumlin_field_at(const DrumlinField* field, DrumlinPosition at, float* value,
                                           DrumlinError* error);
/// Holds every value in the box between two corners. It is derived, not sampled, so it may be wide or infinite.
DRUMLIN_API DrumlinStatus drumlin_field_bounds(const DrumlinField* field, DrumlinPosition low, DrumlinPosition high,
                                               DrumlinRange* range, DrumlinError* error);

// Biomes and the surface ---------------------------------------------------------------------------------------------

typedef int32_t DrumlinCover;
enum { DRUMLIN_COVER_TILES = 0, DRUMLIN_COVER_BIOMES = 1, DRUMLIN_COVER_MATERIALS = 2 };

/// The tile outside a world's bounds.
enum { DRUMLIN_NO_TILE = 65535 };

typedef struct DrumlinSwatch {
    const char* name;
    DrumlinColor color;
} DrumlinSwatch;

/// The world's tiles, biomes or materials. There is at least one of each.
DRUMLIN_API DrumlinStatus drumlin_world_swatches(const DrumlinWorld* world, DrumlinCover cover, DrumlinSwatch* out,
                                                 size_t capacity, size_t* count, DrumlinError* error);

/// Where the surface is written. Start from {0}: an array that is null is not computed.
typedef struct DrumlinSurface {
    float* height;
    float* water_level;   ///< Water stands wherever this is above `height`.
    uint16_t* biome;      ///< Indexes the biomes.
    uint16_t* tile;       ///< Indexes the tiles, or is DRUMLIN_NO_TILE.
    DrumlinColor* color;  ///< The materials' colours, mixed by weight; unlit, and with no water.
    size_t capacity;      ///< Of each of those.
    float* weights;       ///< A whole plane of samples for each material. At a sample they sum to 1.
    size_t weights_capacity;
    float* density;  ///< A whole plane for each scatter rule: about how many instances stand on a square metre.
    size_t density_capacity;
} DrumlinSurface;

/// `grid` must be flat. `detail` is as a field's.
DRUMLIN_API DrumlinStatus drumlin_world_surface(const DrumlinWorld* world, DrumlinGrid grid, double detail,
                                                const DrumlinSurface* out, DrumlinError* error);

// Blocks -------------------------------------------------------------------------------------------------------------

typedef struct DrumlinBlockType {
    const char* name;
    DrumlinColor color;
    bool solid;        ///< Stops a moving box.
    bool see_through;  ///< Does not hide the faces behind it.
    bool liquid;
} DrumlinBlockType;

/// By id.
DRUMLIN_API DrumlinStatus drumlin_world_block_types(const DrumlinWorld* world, DrumlinBlockType* out, size_t capacity,
                                                    size_t* count, DrumlinError* error);
DRUMLIN_API DrumlinStatus drumlin_world_block_id(const DrumlinWorld* world, const char* name, DrumlinBlock* block,
                                                 DrumlinError* error);
/// A list of bytes: a square of sRGB texels with four each, top row first. Alpha is 0 in a hole, and otherwise 255.
DRUMLIN_API DrumlinStatus drumlin_world_block_texture(const DrumlinWorld* world, DrumlinBlock block, DrumlinFace face,
                                                      uint8_t* out, size_t capacity, size_t* count,
                                                      DrumlinError* error);
/// Ground, water and structures, without edits.
DRUMLIN_API DrumlinStatus drumlin_world_blocks(const DrumlinWorld* world, DrumlinBlockBox box, DrumlinBlock* out,
                                               size_t capacity, DrumlinError* error);
/// The layers from `low` up to, but not at, `high` hold the top surface, soil, water and structures over `area`.
DRUMLIN_API DrumlinStatus drumlin_world_surface_layers(const DrumlinWorld* world, DrumlinArea area, int64_t* low,
                                                       int64_t* high, DrumlinError* error);

// Scatter ------------------------------------------------------------------------------------------------------------

typedef struct DrumlinScatterRule {
    const char* name;
    const char* structure;  ///< Empty if it places a single block, or only points.
    double spacing;         ///< No two of its instances on one surface are closer.
    double radius, height;  ///< At size 1. The radius is 0 if there is nothing to see.
    DrumlinRange sizes;
    uint32_t variants;
    DrumlinColor color;
} DrumlinScatterRule;

/// A tree, a rock or a plant.
typedef struct DrumlinInstance {
    DrumlinPosition at;      ///< Where it meets the ground.
    DrumlinBlockPos anchor;  ///< The block that its foot fills.
    uint32_t rule;           ///< Indexes the scatter rules.
    uint32_t variant;
    float turn;  ///< Degrees clockwise, seen from above.
    float size;  ///< A multiple of its usual size.
} DrumlinInstance;

DRUMLIN_API DrumlinStatus drumlin_world_scatter_rules(const DrumlinWorld* world, DrumlinScatterRule* out,
                                                      size_t capacity, size_t* count, DrumlinError* error);

enum { DRUMLIN_ALL_RULES = -1 };
/// The instances of one rule or of all, by rule, then z, x and y. Counting them costs as much as listing them, so keep
/// a buffer and grow it when it is short.
DRUMLIN_API DrumlinStatus drumlin_world_scatter(const DrumlinWorld* world, DrumlinArea area, int32_t rule,
                                                DrumlinInstance* out, size_t capacity, size_t* count,
                                                DrumlinError* error);
/// Lists an instance's blocks over `box`, which is relative to its anchor. It has none if its rule places only points.
DRUMLIN_API DrumlinStatus drumlin_world_structure(const DrumlinWorld* world, const DrumlinInstance* instance,
                                                  DrumlinBlockBox* box, DrumlinBlock* out, size_t capacity,
                                                  size_t* count, DrumlinError* error);

// Pieces and their meshes --------------------------------------------------------------------------------------------

/// A chunk's faces, a tile of a height mesh, a page of a tile map, or a model. It never changes.
typedef struct DrumlinPiece DrumlinPiece;

/// Names a chunk, whose level is 0, or a square of ground, whose y is 0. Squares are counted from the world's origin,
/// each level in its own size. Level 0 has full detail, and each next one has cells twice as wide.
typedef struct DrumlinKey {
    int64_t x, y, z;
    int32_t level;
} DrumlinKey;

typedef int32_t DrumlinPieceKind;
enum { DRUMLIN_PIECE_CHUNK = 0, DRUMLIN_PIECE_HEIGHTS = 1, DRUMLIN_PIECE_TILES = 2, DRUMLIN_PIECE_MODEL = 3 };

/// What a kind of piece lacks is 0.
typedef struct DrumlinPieceInfo {
    DrumlinKey key;
    DrumlinPosition origin;  ///< Its mesh's positions start here. Subtract the camera from this in doubles.
    double side;             ///< In metres.
    DrumlinRange heights;    ///< Holds its mesh, for culling.
    uint64_t revision;       ///< Of the edits that a chunk shows.
    int32_t cells;           ///< Along its side.
    DrumlinPieceKind kind;
} DrumlinPieceInfo;

DRUMLIN_API DrumlinStatus drumlin_piece_info(const DrumlinPiece* piece, DrumlinPieceInfo* info, DrumlinError* error);
/// Another handle to the same piece, such as one that a streamer has lent. It copies no data.
DRUMLIN_API DrumlinStatus drumlin_piece_keep(const DrumlinPiece* piece, DrumlinPiece** kept, DrumlinError* error);
DRUMLIN_API void drumlin_piece_destroy(DrumlinPiece* piece);

/// Bits for the parts of a piece, which want different materials.
typedef uint32_t DrumlinParts;
enum {
    DRUMLIN_PART_OPAQUE = 1,       ///< Also a height mesh's ground, and a model.
    DRUMLIN_PART_SEE_THROUGH = 2,  ///< Solid blocks such as leaves and glass.
    DRUMLIN_PART_PLANTS = 4,       ///< Crossed pictures: draw both sides, with their textures.
    DRUMLIN_PART_LIQUIDS = 8
};

/// Which of the eight tiles around one of a height mesh are a level coarser, and which a level finer. From the lowest
/// bit: west, east, north, south, north-west, north-east, south-west, south-east. A streamer supplies it.
typedef struct DrumlinBorders {
    uint8_t coarser, finer;
} DrumlinBorders;

typedef struct DrumlinMeshOptions {
    DrumlinParts parts;  ///< By default opaque and see-through, which also make a collider.
    /// For heights: from 0, the tile's own shape, to 1, its parent's. The ground's vertices keep their order.
    float morph;
    DrumlinBorders borders;  ///< For heights: joins the tile to its neighbours with no crack.
    bool clockwise;          ///< As seen from outside. Godot and Unity want it; OpenGL and glTF do not.
    bool left_handed;        ///< Negates z, so that it runs north as in Unity. Negate the z of the origin too.
    bool textured;           ///< A chunk's colours are then only its shade, for multiplying its textures.
    DrumlinReserved reserved;
} DrumlinMeshOptions;

/// Where a mesh is written. Start from {0}: an array that is null is left out, and with none the call only counts.
typedef struct DrumlinMesh {
    float* positions;      ///< Three for each vertex, from the piece's origin.
    float* normals;        ///< Three each.
    float* uvs;            ///< Two each, from a texture's top left. A unit is a block, or a whole tile of heights.
    uint8_t* colors;       ///< Four each: sRGB, darker in a chunk's corners, and 255.
    DrumlinBlock* blocks;  ///< One each, for choosing a chunk's textures. Air in other pieces.
    uint32_t* indices;     ///< Three for each triangle.
    size_t vertex_capacity, index_capacity;
    size_t vertex_count, index_count;  ///< Set by the call, even if the arrays are too short.
} DrumlinMesh;

DRUMLIN_API DrumlinMeshOptions drumlin_default_mesh_options(void);
/// Triangles that need no special shader. A page of tiles has none.
DRUMLIN_API DrumlinStatus drumlin_piece_mesh(const DrumlinPiece* piece, const DrumlinMeshOptions* options,
                                             DrumlinMesh* mesh, DrumlinError* error);

/// A rectangle of a chunk's faces, for a shader of your own. docs/voxels.md gives the bits.
typedef struct DrumlinQuad {
    uint32_t shape, look;
} DrumlinQuad;

// Each of these lists is empty for the other kinds of piece.

/// A chunk's liquids, or else its other blocks.
DRUMLIN_API DrumlinStatus drumlin_piece_quads(const DrumlinPiece* piece, bool liquids, DrumlinQuad* out,
                                              size_t capacity, size_t* count, DrumlinError* error);
/// What stands on a tile of heights: see `scatter_levels`.
DRUMLIN_API DrumlinStatus drumlin_piece_scatter(const DrumlinPiece* piece, DrumlinInstance* out, size_t capacity,
                                                size_t* count, DrumlinError* error);
/// A page's cells, which index the tiles or the biomes, or are DRUMLIN_NO_TILE.
DRUMLIN_API DrumlinStatus drumlin_piece_tiles(const DrumlinPiece* piece, uint16_t* out, size_t capacity, size_t* count,
                                              DrumlinError* error);

/// What to draw for a rule's instance of size 1, without textures. A generated one has versions from 0, for far, to 2,
/// for near. Its mesh is empty if the rule places only points. Back faces can be culled: a thin leaf has two sides.
/// Generated normals are bent for soft light, so those under leaves and boughs may point into their faces.
DRUMLIN_API DrumlinStatus drumlin_world_model(const DrumlinWorld* world, uint32_t rule, int32_t version,
                                              DrumlinPiece** piece, DrumlinError* error);

// Height meshes and tile maps ----------------------------------------------------------------------------------------
// Their pieces are made on the calling thread.

typedef struct DrumlinHeightMesher DrumlinHeightMesher;

typedef struct DrumlinHeightOptions {
    double cell;             ///< At level 0, in metres: 1 by default.
    int32_t cells;           ///< Along a tile's side: a power of two from 4 to 128, and 32 by default.
    int32_t scatter_levels;  ///< How many of the finest levels list their scatter: none by default.
    DrumlinReserved reserved;
} DrumlinHeightOptions;

DRUMLIN_API DrumlinHeightOptions drumlin_default_height_options(void);
DRUMLIN_API DrumlinStatus drumlin_height_mesher_create(const DrumlinWorld* world, const DrumlinHeightOptions* options,
                                                       DrumlinHeightMesher** mesher, DrumlinError* error);
DRUMLIN_API void drumlin_height_mesher_destroy(DrumlinHeightMesher* mesher);
DRUMLIN_API DrumlinStatus drumlin_height_mesher_tile(const DrumlinHeightMesher* mesher, DrumlinKey key,
                                                     DrumlinPiece** piece, DrumlinError* error);

typedef struct DrumlinTileMap DrumlinTileMap;

typedef struct DrumlinTileOptions {
    double cell;         ///< At level 0, in metres: 1 by default.
    int32_t cells;       ///< Along a page's side: a power of two from 4 to 1024, and 64 by default.
    DrumlinCover cover;  ///< Tiles, the default, or biomes.
    DrumlinReserved reserved;
} DrumlinTileOptions;

DRUMLIN_API DrumlinTileOptions drumlin_default_tile_options(void);
DRUMLIN_API DrumlinStatus drumlin_tile_map_create(const DrumlinWorld* world, const DrumlinTileOptions* options,
                                                  DrumlinTileMap** map, DrumlinError* error);
DRUMLIN_API void drumlin_tile_map_destroy(DrumlinTileMap* map);
DRUMLIN_API DrumlinStatus drumlin_tile_map_page(const DrumlinTileMap* map, DrumlinKey key, DrumlinPiece** piece,
                                                DrumlinError* error);

// Voxels and edits ---------------------------------------------------------------------------------------------------
// Nothing need be loaded first: a call generates what it needs, on the calling thread. Each sees an edit whole or not
// at all, and an edit that fails changes nothing.

/// A world's blocks, with edits laid over them.
typedef struct DrumlinVoxels DrumlinVoxels;

typedef struct DrumlinVoxelOptions {
    size_t cache_bytes;  ///< For generated chunks: 64 MB by default. Edits are kept apart, and never dropped.
    DrumlinReserved reserved;
} DrumlinVoxelOptions;

DRUMLIN_API DrumlinVoxelOptions drumlin_default_voxel_options(void);
DRUMLIN_API DrumlinStatus drumlin_voxels_create(const DrumlinWorld* world, const DrumlinVoxelOptions* options,
                                                DrumlinVoxels** voxels, DrumlinError* error);
DRUMLIN_API void drumlin_voxels_destroy(DrumlinVoxels* voxels);

DRUMLIN_API DrumlinStatus drumlin_voxels_block(const DrumlinVoxels* voxels, DrumlinBlockPos at, DrumlinBlock* block,
                                               DrumlinError* error);
DRUMLIN_API DrumlinStatus drumlin_voxels_blocks(const DrumlinVoxels* voxels, DrumlinBlockBox box, DrumlinBlock* out,
                                                size_t capacity, DrumlinError* error);
/// DRUMLIN_CHUNK_VOLUME blocks, by way of the cache.
DRUMLIN_API DrumlinStatus drumlin_voxels_chunk(const DrumlinVoxels* voxels, DrumlinChunkPos at, DrumlinBlock* out,
                                               size_t capacity, DrumlinError* error);
/// Without ambient occlusion it has fewer faces.
DRUMLIN_API DrumlinStatus drumlin_voxels_mesh(const DrumlinVoxels* voxels, DrumlinChunkPos at, bool ambient_occlusion,
                                              DrumlinPiece** piece, DrumlinError* error);

/// These two fail for a block that the world lacks, or a place outside its bounds.
DRUMLIN_API DrumlinStatus drumlin_voxels_set(DrumlinVoxels* voxels, DrumlinBlockPos at, DrumlinBlock block,
                                             DrumlinError* error);
DRUMLIN_API DrumlinStatus drumlin_voxels_fill(DrumlinVoxels* voxels, DrumlinBlockBox box, DrumlinBlock block,
                                              DrumlinError* error);
/// Puts back what the world generates.
DRUMLIN_API DrumlinStatus drumlin_voxels_revert(DrumlinVoxels* voxels, DrumlinBlockBox box, DrumlinError* error);
/// Replaces a chunk with exactly DRUMLIN_CHUNK_VOLUME blocks, such as from a network or a save of your own.
DRUMLIN_API DrumlinStatus drumlin_voxels_restore(DrumlinVoxels* voxels, DrumlinChunkPos at, const DrumlinBlock* blocks,
                                                 size_t count, DrumlinError* error);

/// It starts at 0, and goes up by one with each edit that changes something. Read it before the two calls below, and
/// pass it to them next time: an edit made in between is then listed twice instead of missed.
DRUMLIN_API DrumlinStatus drumlin_voxels_revision(const DrumlinVoxels* voxels, uint64_t* revision, DrumlinError* error);
/// The chunks whose blocks have changed after `revision`.
DRUMLIN_API DrumlinStatus drumlin_voxels_edited_since(const DrumlinVoxels* voxels, uint64_t revision,
                                                      DrumlinChunkPos* out, size_t capacity, size_t* count,
                                                      DrumlinError* error);
/// The chunks to mesh again, which include neighbours. A streamer does this by itself.
DRUMLIN_API DrumlinStatus drumlin_voxels_stale_since(const DrumlinVoxels* voxels, uint64_t revision,
                                                     DrumlinChunkPos* out, size_t capacity, size_t* count,
                                                     DrumlinError* error);

// Collision ----------------------------------------------------------------------------------------------------------

/// Which blocks stop a ray. Air never does.
typedef int32_t DrumlinStop;
enum { DRUMLIN_STOP_NOT_LIQUID = 0, DRUMLIN_STOP_SOLID = 1, DRUMLIN_STOP_ANY = 2 };

typedef struct DrumlinRayHit {
    DrumlinBlockPos at;
    DrumlinBlockPos before;  ///< Outside the face that it entered: where a new block goes.
    double distance;
    DrumlinFace face;  ///< DRUMLIN_FACE_NONE if it starts in the block.
    DrumlinBlock block;
    bool hit;  ///< If not, the rest means nothing.
} DrumlinRayHit;

/// `direction` has any length but 0. `reach` is in metres, up to 2^20.
DRUMLIN_API DrumlinStatus drumlin_voxels_cast_ray(const DrumlinVoxels* voxels, DrumlinPosition origin,
                                                  DrumlinPosition direction, double reach, DrumlinStop stop,
                                                  DrumlinRayHit* hit, DrumlinError* error);

/// An upright box, which may touch a block without being in it.
typedef struct DrumlinBody {
    DrumlinPosition feet;  ///< The middle of its base.
    DrumlinPosition size;  ///< Each side is from 1/256 to 64 m. A person is about 0.6, 1.8, 0.6.
} DrumlinBody;

typedef struct DrumlinMove {
    DrumlinPosition feet;
    bool blocked_x, blocked_y, blocked_z;  ///< Zero these parts of its velocity.
    bool on_ground;
    bool in_liquid;
    bool in_solid;  ///< It started in a solid block, and is still in one: see drumlin_voxels_lift_clear.
} DrumlinMove;

/// Sweeps the body along `motion`. Along an axis on which it meets a solid block it stops, and it slides on the others.
DRUMLIN_API DrumlinStatus drumlin_voxels_move_body(const DrumlinVoxels* voxels, DrumlinBody body,
                                                   DrumlinPosition motion, DrumlinMove* move, DrumlinError* error);
/// The lowest feet, up to `reach` metres higher, at which it is in no solid block. If none is `found`, they are its
/// own.
DRUMLIN_API DrumlinStatus drumlin_voxels_lift_clear(const DrumlinVoxels* voxels, DrumlinBody body, double reach,
                                                    DrumlinPosition* feet, bool* found, DrumlinError* error);
/// The blocks that it is in. A block placed in none of them does not trap it.
DRUMLIN_API DrumlinStatus drumlin_body_blocks(DrumlinBody body, DrumlinBlockBox* box, DrumlinError* error);

// Saves --------------------------------------------------------------------------------------------------------------

/// A world and its edits in one file. With no file that it may write, it makes one in its `folder` after the first
/// edit. So it does too if its file is moved, damaged, or changed by another program.
typedef struct DrumlinSave DrumlinSave;

typedef struct DrumlinSaveOptions {
    uint32_t threads;  ///< As a world's, for one that is opened. A save that is started follows its world.
    /// By default a thread of its own writes ten times a second. Without it, call drumlin_save_flush.
    bool autosave;
    DrumlinReserved reserved;
} DrumlinSaveOptions;

DRUMLIN_API DrumlinSaveOptions drumlin_default_save_options(void);
/// With no edits and no file.
DRUMLIN_API DrumlinStatus drumlin_save_start(const DrumlinWorld* world, const char* folder,
                                             const DrumlinSaveOptions* options, DrumlinSave** save,
                                             DrumlinError* error);
/// A file that is read-only, or open in another save, is only read. With a null `folder` so is any file, and edits stay
/// in memory until drumlin_save_as; after that it autosaves only if its `threads` is not 1.
DRUMLIN_API DrumlinStatus drumlin_save_open(const char* file, const char* folder, const DrumlinSaveOptions* options,
                                            DrumlinSave** save, DrumlinError* error);
/// Writes what is waiting; flush first to learn whether that works. The file stays open, and edits are still saved,
/// until the handles from drumlin_save_voxels are destroyed too.
DRUMLIN_API void drumlin_save_destroy(DrumlinSave* save);

/// These make new handles. Edits to `voxels` are saved.
DRUMLIN_API DrumlinStatus drumlin_save_world(const DrumlinSave* save, DrumlinWorld** world, DrumlinError* error);
DRUMLIN_API DrumlinStatus drumlin_save_voxels(const DrumlinSave* save, DrumlinVoxels** voxels, DrumlinError* error);

/// Writes all that is waiting, on the calling thread.
DRUMLIN_API DrumlinStatus drumlin_save_flush(DrumlinSave* save, DrumlinError* error);
/// Writes everything to a new file, and carries on with that one. It never replaces a file.
DRUMLIN_API DrumlinStatus drumlin_save_as(DrumlinSave* save, const char* file, DrumlinError* error);

typedef struct DrumlinSaveInfo {
    bool has_edits;
    bool unsaved;  ///< Some edits are only in memory.
    bool failing;  ///< The last write failed. A flush tries again, and tells why.
    bool damaged;  ///< Part of the file could not be read.
} DrumlinSaveInfo;

DRUMLIN_API DrumlinStatus drumlin_save_info(const DrumlinSave* save, DrumlinSaveInfo* info, DrumlinError* error);

// These two list the bytes of a text, with its final zero.

/// The file that was read or written last. Empty if there has been none.
DRUMLIN_API DrumlinStatus drumlin_save_file(const DrumlinSave* save, char* out, size_t capacity, size_t* count,
                                            DrumlinError* error);
/// A line for each thing that the user should hear of: damage, missing blocks, or a file that is no longer written.
DRUMLIN_API DrumlinStatus drumlin_save_warnings(const DrumlinSave* save, char* out, size_t capacity, size_t* count,
                                                DrumlinError* error);

typedef struct DrumlinPlayer {
    DrumlinPosition eye;
    double yaw, pitch;  ///< In degrees: clockwise from north, and above the horizon.
    bool flying;
} DrumlinPlayer;

DRUMLIN_API DrumlinStatus drumlin_save_player(const DrumlinSave* save, DrumlinPlayer* player, bool* found,
                                              DrumlinError* error);
/// It alone makes no file.
DRUMLIN_API DrumlinStatus drumlin_save_set_player(DrumlinSave* save, const DrumlinPlayer* player, DrumlinError* error);

// Streaming ----------------------------------------------------------------------------------------------------------

/// Keeps pieces loaded around a moving focus, nearest first.
typedef struct DrumlinStreamer DrumlinStreamer;

/// Called when there is something to poll, on the thread that made it: for waking an event loop.
typedef void (*DrumlinNotify)(void* user);

typedef struct DrumlinStreamOptions {
    size_t budget_bytes;  ///< For the pieces that have been made and not removed: 256 MB by default.
    DrumlinNotify notify;
    void* user;
    /// Threads of its own. -1, the default, is one for each core but one. With 0, call drumlin_streamer_work or _wait.
    int32_t workers;
    int32_t levels;    ///< Heights: the most to use, 32 by default. With 1, every tile has the finest cells.
    double sharpness;  ///< Heights: a tile splits within this many of its sides of the focus. 2 to 16; 2.5 by default.
    double reach;      ///< Voxels: every chunk this near is loaded, however deep. Up to 512; 96 by default.
    double ring;       ///< Voxels: unless 0, far chunks come in rings this wide. About 176 loads a wide radius fastest.
    int32_t depth;     ///< Voxels: farther off, the surface is loaded with this many blocks beneath it.
    bool ambient_occlusion;  ///< Voxels: on by default.
    DrumlinReserved reserved;
} DrumlinStreamOptions;

DRUMLIN_API DrumlinStreamOptions drumlin_default_stream_options(void);
/// Its chunks follow the edits. Those with no faces are not delivered.
DRUMLIN_API DrumlinStatus drumlin_stream_voxels(const DrumlinVoxels* voxels, const DrumlinStreamOptions* options,
                                                DrumlinStreamer** streamer, DrumlinError* error);
/// Its tiles coarsen with distance. The visible ones never overlap, and always join.
DRUMLIN_API DrumlinStatus drumlin_stream_heights(const DrumlinHeightMesher* mesher, const DrumlinStreamOptions* options,
                                                 DrumlinStreamer** streamer, DrumlinError* error);
/// Draw its visible pages in their order: while some are missing, finer ones lie over coarser.
DRUMLIN_API DrumlinStatus drumlin_stream_tiles(const DrumlinTileMap* map, const DrumlinStreamOptions* options,
                                               DrumlinStreamer** streamer, DrumlinError* error);
/// Waits for the jobs under way on its own threads. No other call on it may be running.
DRUMLIN_API void drumlin_streamer_destroy(DrumlinStreamer* streamer);

/// Start from {0}.
typedef struct DrumlinFocus {
    DrumlinPosition at;   ///< Only voxels read its y.
    double radius;        ///< Along the ground.
    double altitude;      ///< Heights: the eye's height above the ground. Higher needs less detail.
    double cell;          ///< Tiles: the widest cell that is sharp enough, such as the metres in a pixel.
    double width, depth;  ///< Tiles: unless 0, these cut the circle down to a rectangle, such as a screen.
} DrumlinFocus;

/// Starts loading, and drops work that is no longer wanted. It never waits for a job.
DRUMLIN_API DrumlinStatus drumlin_streamer_focus(DrumlinStreamer* streamer, const DrumlinFocus* focus,
                                                 DrumlinError* error);
/// Drops the focus, all work and every piece.
DRUMLIN_API DrumlinStatus drumlin_streamer_cancel(DrumlinStreamer* streamer, DrumlinError* error);
/// While paused it starts no job, except to show an edit.
DRUMLIN_API DrumlinStatus drumlin_streamer_pause(DrumlinStreamer* streamer, bool paused, DrumlinError* error);
/// Does one job on the calling thread, if there is one to start. A job may give rise to more.
DRUMLIN_API DrumlinStatus drumlin_streamer_work(DrumlinStreamer* streamer, bool* worked, DrumlinError* error);
/// Works and waits until no job is left. With `only_edits`, until the next poll will show the edits.
DRUMLIN_API DrumlinStatus drumlin_streamer_wait(DrumlinStreamer* streamer, bool only_edits, DrumlinError* error);

typedef int32_t DrumlinEventKind;
enum {
    DRUMLIN_EVENT_REMOVED = 0,
    DRUMLIN_EVENT_ADDED = 1,  ///< If you have a piece with this key, an edit has changed it.
    DRUMLIN_EVENT_FAILED = 2  ///< It is not tried again while it stays wanted and unedited.
};

typedef struct DrumlinEvent {
    DrumlinKey key;
    const DrumlinPiece* piece;  ///< Null unless it was added.
    const char* failure;        ///< Null unless it failed.
    DrumlinEventKind kind;
} DrumlinEvent;

/// The events, and what they point to, are lent until the next poll or the streamer's end. Apply them in order.
typedef struct DrumlinUpdate {
    const DrumlinEvent* events;
    size_t event_count;
    bool redraw;  ///< Whether the visible pieces may have changed.
} DrumlinUpdate;

/// A piece to draw, which an event has added.
typedef struct DrumlinVisible {
    DrumlinKey key;
    /// For heights: to avoid popping, raise a vertex's morph from 0 to 1 across these values of hypot(dx, dz,
    /// altitude).
    DrumlinRange morph;
    DrumlinBorders borders;  ///< For heights.
} DrumlinVisible;

// One thread at a time may use these two.

/// Adds at most `most` pieces, edited ones first and then the nearest. It never waits for a job.
DRUMLIN_API DrumlinStatus drumlin_streamer_poll(DrumlinStreamer* streamer, size_t most, DrumlinUpdate* update,
                                                DrumlinError* error);
/// As of the last poll.
DRUMLIN_API DrumlinStatus drumlin_streamer_visible(const DrumlinStreamer* streamer, DrumlinVisible* out,
                                                   size_t capacity, size_t* count, DrumlinError* error);

/// Whether all that is within `radius` of `place`, along the ground, is delivered and up to date.
DRUMLIN_API DrumlinStatus drumlin_streamer_ready(const DrumlinStreamer* streamer, DrumlinPosition place, double radius,
                                                 bool* ready, DrumlinError* error);

typedef struct DrumlinStreamStats {
    size_t pieces;     ///< Made and not removed.
    size_t bytes;      ///< Of those.
    size_t waiting;    ///< Jobs to do or under way, and pieces to deliver. At 0, loading is complete.
    uint64_t jobs;     ///< Finished so far.
    bool over_budget;  ///< Whether the budget leaves out pieces that the focus wants.
} DrumlinStreamStats;

DRUMLIN_API DrumlinStatus drumlin_streamer_stats(const DrumlinStreamer* streamer, DrumlinStreamStats* stats,
                                                 DrumlinError* error);

// NOLINTEND(modernize-use-using)
#ifdef __cplusplus
}
#endif

#endif
