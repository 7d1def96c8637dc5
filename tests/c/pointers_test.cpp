// Null pointers and short buffers give errors, in every function.

#include <fstream>

#include "c/misuse.hpp"

namespace drumlin::test {
namespace {

/// Those that drumlin.h declares.
std::set<std::string> c_function_names() {
    std::ifstream header(DRUMLIN_SOURCE_DIR "/include/drumlin.h");
    std::set<std::string> names;
    bool declaring = false;
    for (std::string word; header >> word;) {
        if (declaring && word.starts_with("drumlin_")) names.insert(word.substr(0, word.find('(')));
        declaring = word == "DRUMLIN_API" || (declaring && !word.starts_with("drumlin_"));
    }
    return names;
}

/// Marks an argument that may be null.
template <class T>
struct OrNull {
    T pointer;
    operator T() const { return pointer; }
};
template <class T>
OrNull(T) -> OrNull<T>;

struct Null {
    template <class T>
    operator T*() const {
        return nullptr;
    }
};

template <class T>
constexpr bool kMayBeNull = std::is_same_v<T, Null>;
template <class T>
constexpr bool kMayBeNull<OrNull<T>> = true;

/// The argument as its parameter's type, or null.
template <class Parameter, class Argument>
Parameter passed(const Argument& argument, bool nulled) {
    if constexpr (std::is_pointer_v<Parameter>) {
        if (nulled) return nullptr;
    }
    return argument;
}

class CPointers : public CMisuse {
  protected:
    /// The call must work as it is given, and be refused with any pointer made null, with or without an error.
    template <class... Parameters, class... Arguments>
    void probe(const std::string& name, DrumlinStatus (*function)(Parameters...), const Arguments&... arguments) {
        using Types = std::tuple<Parameters...>;
        const std::array<bool, sizeof...(Parameters)> pointers{std::is_pointer_v<Parameters>...};
        const std::array<bool, sizeof...(Parameters)> excused{kMayBeNull<Arguments>..., true};
        const auto attempt = [&]<std::size_t... i>(std::index_sequence<i...>, std::size_t nulled,
                                                   DrumlinError * error) {
            return function(passed<std::tuple_element_t<i, Types>>(arguments, i == nulled)..., error);
        };
        for (std::size_t i = 0; i < pointers.size(); ++i) {
            if (!pointers[i] || excused[i]) continue;
            note(name, attempt(std::index_sequence_for<Arguments...>(), i, nullptr), DRUMLIN_MISUSE, "");
            note(name, attempt(std::index_sequence_for<Arguments...>(), i, &error_), DRUMLIN_MISUSE, "' is null");
        }
        note(name, attempt(std::index_sequence_for<Arguments...>(), pointers.size(), &error_), DRUMLIN_OK, "");
        clear_made();
    }

    /// A list must also be refused, and counted, if it is one item too long.
    template <class T, class Function, class... Arguments>
    void probe_list(const std::string& name, Function function, const Arguments&... arguments) {
        const std::size_t length = list<T>(function, arguments...).size();
        std::vector<T> items(length);
        const std::string before = bytes_of(items);
        std::size_t count = 0;
        note(name, function(arguments..., items.data(), length - 1, &count, &error_), DRUMLIN_SHORT_BUFFER, "room");
        EXPECT_TRUE(length > 0 && count == length && bytes_of(items) == before) << name;
        probe(name, function, arguments..., items.data(), length, &count);
    }

    /// Likewise for a buffer of a known length.
    template <class T, class Function, class... Arguments>
    void probe_buffer(const std::string& name, Function function, std::size_t length, const Arguments&... arguments) {
        std::vector<T> items(length);
        note(name, function(arguments..., items.data(), length - 1, &error_), DRUMLIN_SHORT_BUFFER, "room");
        EXPECT_TRUE(items == std::vector<T>(length)) << name;
        probe(name, function, arguments..., items.data(), length);
    }

    /// Most of them are null, which must do no harm.
    void clear_made() {
        drumlin_recipe_destroy(made_.recipe);
        drumlin_world_destroy(made_.world);
        drumlin_field_destroy(made_.field);
        drumlin_piece_destroy(made_.piece);
        drumlin_height_mesher_destroy(made_.mesher);
        drumlin_tile_map_destroy(made_.map);
        drumlin_voxels_destroy(made_.voxels);
        drumlin_save_destroy(made_.save);
        drumlin_streamer_destroy(made_.streamer);
        made_ = {};
    }

    void probe_worlds();
    void probe_pieces();
    void probe_saves_and_streamers();

    const Null none_{};
};

#define NAMED(function) #function, drumlin_##function

void CPointers::probe_worlds() {
    probe_list<DrumlinBuiltIn>(NAMED(built_in_recipes));
    probe(NAMED(recipe_built_in), "starter", &made_.recipe);
    probe(NAMED(recipe_open), "starter", &made_.recipe);
    const DrumlinRead supply = [](void* user, const char* /*path*/, DrumlinFile* file) {
        DrumlinError error;
        EXPECT_EQ(drumlin_file_append(nullptr, "a", 1, &error), DRUMLIN_MISUSE);
        return user == nullptr ? drumlin_file_append(file, nullptr, 1, &error) == DRUMLIN_OK
                               : drumlin_file_append(file, kHills.data(), kHills.size(), &error) == DRUMLIN_OK;
    };
    const std::string text = "extends = 'b.toml'";
    probe(NAMED(recipe_parse), "a", text.data(), text.size(), OrNull{supply}, OrNull<void*>{this}, &made_.recipe);
    note("file_append", drumlin_recipe_parse("a", text.data(), text.size(), supply, nullptr, &made_.recipe, &error_),
         DRUMLIN_MISUSE, "'bytes' is null");
    probe_list<DrumlinParam>(NAMED(recipe_params), recipe_);
    probe(NAMED(world_create), recipe_, none_, &made_.world);
    probe(NAMED(world_info), world_, &out_.world);
    probe_list<DrumlinParam>(NAMED(world_params), world_);
    probe(NAMED(world_spawn), world_, &out_.position);
    probe_list<const char*>(NAMED(world_field_names), world_);
    probe(NAMED(field_create), world_, "height", 0, &made_.field);
    probe(NAMED(field_depends_on_y), field_, &out_.flag);
    probe_buffer<float>(NAMED(field_grid), 6, field_, grid_);
    const std::array places{1.0, 2.0};
    probe_buffer<float>(NAMED(field_sample), 2, field_, places.data(), none_, places.data(), 2);
    probe(NAMED(field_at), field_, spot_, &out_.value);
    probe(NAMED(field_bounds), field_, spot_, spot_, &out_.range);
    probe_list<DrumlinSwatch>(NAMED(world_swatches), world_, DRUMLIN_COVER_MATERIALS);
    probe(NAMED(world_surface), world_, grid_, 0, &out_.surface);
    probe_list<DrumlinBlockType>(NAMED(world_block_types), world_);
    probe(NAMED(world_block_id), world_, "sand", &out_.block);
    probe_list<std::uint8_t>(NAMED(world_block_texture), world_, 2, DRUMLIN_FACE_UP);
    probe_buffer<DrumlinBlock>(NAMED(world_blocks), 24, world_, box_);
    probe(NAMED(world_surface_layers), world_, DrumlinArea{0, 0, 1, 1}, &out_.layer, &out_.layer);
    probe_list<DrumlinScatterRule>(NAMED(world_scatter_rules), world_);
    probe_list<DrumlinInstance>(NAMED(world_scatter), world_, area_, 1);
    const DrumlinInstance oak{};
    probe_list<DrumlinBlock>(NAMED(world_structure), world_, &oak, &out_.box);
}

void CPointers::probe_pieces() {
    probe(NAMED(piece_info), chunk_, &out_.piece);
    probe(NAMED(piece_keep), chunk_, &made_.piece);
    probe(NAMED(piece_mesh), chunk_, none_, &out_.mesh);
    probe_list<DrumlinQuad>(NAMED(piece_quads), chunk_, false);
    DrumlinHeightOptions planted = drumlin_default_height_options();
    planted.scatter_levels = 3;
    const CPiece tile(drumlin_height_mesher_tile, CMesher(drumlin_height_mesher_create, world_, &planted),
                      DrumlinKey{0, 0, 0, 2});
    probe_list<DrumlinInstance>(NAMED(piece_scatter), tile);
    probe_list<std::uint16_t>(NAMED(piece_tiles), CPiece(drumlin_tile_map_page, map_, DrumlinKey{}));
    probe(NAMED(world_model), world_, 0, 2, &made_.piece);
    probe(NAMED(height_mesher_create), world_, none_, &made_.mesher);
    probe(NAMED(height_mesher_tile), mesher_, DrumlinKey{}, &made_.piece);
    probe(NAMED(tile_map_create), world_, none_, &made_.map);
    probe(NAMED(tile_map_page), map_, DrumlinKey{}, &made_.piece);
    probe(NAMED(voxels_create), world_, none_, &made_.voxels);
    probe(NAMED(voxels_block), voxels_, box_.origin, &out_.block);
    probe_buffer<DrumlinBlock>(NAMED(voxels_blocks), 24, voxels_, box_);
    probe_buffer<DrumlinBlock>(NAMED(voxels_chunk), DRUMLIN_CHUNK_VOLUME, voxels_, DrumlinChunkPos{});
    probe(NAMED(voxels_mesh), voxels_, DrumlinChunkPos{}, true, &made_.piece);
    probe(NAMED(voxels_set), voxels_, box_.origin, 2);
    probe(NAMED(voxels_fill), voxels_, box_, 2);
    probe(NAMED(voxels_revert), voxels_, box_);
    const std::vector<DrumlinBlock> air(DRUMLIN_CHUNK_VOLUME);
    probe(NAMED(voxels_restore), voxels_, DrumlinChunkPos{5, 0, 0}, air.data(), air.size());
    probe(NAMED(voxels_revision), voxels_, &out_.revision);
    probe_list<DrumlinChunkPos>(NAMED(voxels_edited_since), voxels_, 0);
    probe_list<DrumlinChunkPos>(NAMED(voxels_stale_since), voxels_, 0);
    probe(NAMED(voxels_cast_ray), voxels_, spot_, spot_, 9, DRUMLIN_STOP_ANY, &out_.hit);
    probe(NAMED(voxels_move_body), voxels_, body_, spot_, &out_.move);
    probe(NAMED(voxels_lift_clear), voxels_, body_, 9, &out_.position, &out_.flag);
    probe(NAMED(body_blocks), body_, &out_.box);
}

void CPointers::probe_saves_and_streamers() {
    probe(NAMED(save_start), world_, "saves", none_, &made_.save);
    probe(NAMED(save_as), save_, "a.drumlin");
    probe(NAMED(save_open), "a.drumlin", none_, none_, &made_.save);
    probe(NAMED(save_world), save_, &made_.world);
    probe(NAMED(save_voxels), save_, &made_.voxels);
    probe(NAMED(save_flush), save_);
    probe(NAMED(save_info), save_, &out_.save);
    probe_list<char>(NAMED(save_file), save_);
    probe_list<char>(NAMED(save_warnings), save_);
    probe(NAMED(save_player), save_, &out_.player, &out_.flag);
    probe(NAMED(save_set_player), save_, &out_.player);
    probe(NAMED(stream_voxels), voxels_, none_, &made_.streamer);
    probe(NAMED(stream_heights), mesher_, none_, &made_.streamer);
    probe(NAMED(stream_tiles), map_, none_, &made_.streamer);
    const DrumlinFocus focus{spot_, 8, 0, 0, 0, 0};
    probe(NAMED(streamer_focus), streamer_, &focus);
    probe(NAMED(streamer_pause), streamer_, false);
    probe(NAMED(streamer_work), streamer_, &out_.flag);
    probe(NAMED(streamer_wait), streamer_, false);
    probe(NAMED(streamer_poll), streamer_, 99, &out_.update);
    probe_list<DrumlinVisible>(NAMED(streamer_visible), streamer_);
    probe(NAMED(streamer_ready), streamer_, spot_, 1, &out_.flag);
    probe(NAMED(streamer_stats), streamer_, &out_.stats);
    probe(NAMED(streamer_cancel), streamer_);
}

#undef NAMED

TEST_F(CPointers, EveryFunctionRefusesNullPointersAndShortBuffers) {
    probe_worlds();
    probe_pieces();
    probe_saves_and_streamers();
    for (const std::string& name : c_function_names()) {
        const bool cannot_fail = name.ends_with("_destroy") || name.starts_with("drumlin_default_") ||
                                 name == "drumlin_version" || name == "drumlin_flat_grid";
        EXPECT_TRUE(cannot_fail || noted_.contains(name.substr(name.find('_') + 1))) << name;
    }
}

TEST_F(CPointers, TheLibraryExportsWhatTheHeaderDeclaresAndNothingElse) {
    std::string expected;
    for (const std::string& name : c_function_names()) expected += name + '\n';
    EXPECT_EQ(succeed("LC_ALL=C " DRUMLIN_NM " -DP --defined-only '" DRUMLIN_C_LIBRARY "' | cut -d ' ' -f 1"),
              expected);
}

}  // namespace
}  // namespace drumlin::test
