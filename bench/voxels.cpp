// Meshing, against a peer; making, packing and editing chunks; rays and collision. All on one thread.

#include <fmt/format.h>

#include <cmath>
#include <drumlin/collision.hpp>
#include <map>
#include <memory>

#include "mesher_peer.hpp"
#include "race.hpp"

namespace drumlin::bench {
namespace {

World overworld() { return world_from(Recipe::built_in("overworld").value()); }

// Grass, dirt and stone, within one layer of the peer's chunks.
World hills(std::string_view solid) {
    return world_from(Recipe::parse({"hills", fmt::format(R"toml(
[fields]
height = "34 + 30 * perlin(period = 51, octaves = 3)"
solid = "{}"
[[biomes]]
name = "hills"
layers = [{{ block = "grass", depth = 1 }}, {{ block = "dirt", depth = 3 }}]
)toml",
                                                          solid)})
                          .value());
}

BlockPos spawn_of(const World& world) {
    const Position at = world.spawn().value();
    return {std::llround(std::floor(at.x)), std::llround(at.y), std::llround(std::floor(at.z))};
}

template <class Visit>
void for_each_in(const BlockPos& size, const Visit& visit) {
    for (int z = 0; z < size.z; ++z) {
        for (int x = 0; x < size.x; ++x) {
            for (int y = 0; y < size.y; ++y) visit(x, y, z);
        }
    }
}

// The same blocks as chunks of each mesher. The peer knows only air and opaque blocks, so here what is solid is
// opaque and the rest is air. Neither makes faces at the sides or the bottom. The box is a whole number of the
// peer's chunks; ours stick out of it, and are timed whole.
class Terrain {
  public:
    Terrain(const World& world, const BlockPos& origin, std::int64_t layers)
        : box_{{}, {16 * MesherPeer::kSide, layers * MesherPeer::kSide, 2 * MesherPeer::kSide}}, ids_(box_.volume()) {
        require(world.blocks({origin, box_.size}, ids_));
        for (BlockId& id : ids_) id = world.block_types()[id].solid ? id : kAir;
        make_ours();
        make_theirs();
    }

    [[nodiscard]] double volume() const { return static_cast<double>(box_.volume()); }
    [[nodiscard]] std::size_t peer_chunks() const { return theirs_.size(); }

    [[nodiscard]] std::size_t mesh(VoxelMeshOptions options) const {
        std::size_t quads = 0;
        for (const Neighbourhood& around : ours_) quads += mesher_.mesh(around, options).blocks.size();
        return quads;
    }

    std::size_t mesh(MesherPeer& peer) {
        std::size_t quads = 0;
        for (MesherPeer::Input& input : theirs_) quads += peer.mesh(input);
        return quads;
    }

  private:
    static constexpr BlockId kWall = 2;

    void make_ours() {
        const ChunkPos last = ChunkPos::of({box_.size.x - 1, box_.size.y - 1, box_.size.z - 1});
        const BlockPos count{last.x + 1, last.y + 1, last.z + 1};
        std::vector<BlockId> dense(kChunkVolume);
        for_each_in(count, [&](int cx, int cy, int cz) {
            const BlockBox part = ChunkPos{cx, cy, cz}.box();
            for_each_in(part.size, [&](int x, int y, int z) {
                const BlockPos at{part.origin.x + x, part.origin.y + y, part.origin.z + z};
                dense[part.index_of(at)] = box_.contains(at) ? ids_[box_.index_of(at)] : kAir;
            });
            chunks_[{cx, cy, cz}] = Chunk::pack(dense).value();
            chunks_[{cx, -1, cz}] = Chunk(kWall);
        });
        for_each_in(count, [&](int cx, int cy, int cz) {
            Neighbourhood& around = ours_.emplace_back(Neighbourhood{.centre = {cx, cy, cz}});
            for_each_in({3, 3, 3}, [&](int x, int y, int z) {
                around.chunks[Neighbourhood::index_of(x - 1, y - 1, z - 1)] =
                    &chunks_[{cx + x - 1, cy + y - 1, cz + z - 1}];
            });
        });
    }

    void make_theirs() {
        constexpr std::int64_t kSide = MesherPeer::kSide;
        for_each_in({box_.size.x / kSide, box_.size.y / kSide, box_.size.z / kSide}, [&](int cx, int cy, int cz) {
            MesherPeer::Input& input = theirs_.emplace_back();
            for_each_in({kSide + 2, kSide + 2, kSide + 2}, [&](int x, int y, int z) {
                const BlockPos at{cx * kSide + x - 1, cy * kSide + y - 1, cz * kSide + z - 1};
                const BlockId outside = at.y < box_.size.y ? kWall : kAir;
                input.set(x, y, z, static_cast<std::uint8_t>(box_.contains(at) ? ids_[box_.index_of(at)] : outside));
            });
        });
    }

    BlockBox box_;
    std::vector<BlockId> ids_;
    VoxelMesher mesher_ =
        VoxelMesher::create({}, Area{0, 0, static_cast<double>(box_.size.x), static_cast<double>(box_.size.z)}).value();
    std::map<ChunkPos, Chunk> chunks_;
    std::vector<Neighbourhood> ours_;
    std::vector<MesherPeer::Input> theirs_;
};

std::string_view name_of(VoxelMeshOptions options) { return options.ambient_occlusion ? "occlusion" : "plain"; }

// Our time runs from packed chunks to newly allocated quads. The peer's starts from padded bytes and an occupancy
// mask that are made beforehand, and ends in a buffer that it reuses.
void add_mesh_race(const std::string& name, const std::shared_ptr<MesherPeer>& peer,
                   const std::function<std::unique_ptr<Terrain>()>& make) {
    const auto kept = std::make_shared<std::unique_ptr<Terrain>>();
    for (const VoxelMeshOptions options : {VoxelMeshOptions{false}, VoxelMeshOptions{true}}) {
        add(fmt::format("voxel/mesh/{}/{}", name, name_of(options)), [=](benchmark::State& state) {
            if (!*kept) *kept = make();
            Terrain& terrain = **kept;
            std::size_t ours = 0;
            std::size_t theirs = 0;
            race(
                state, terrain.volume(), [&] { ours = terrain.mesh(options); },
                peer ? Work([&] { theirs = terrain.mesh(*peer); }) : Work());
            const auto each = [&](std::size_t quads) { return static_cast<double>(quads) / terrain.peer_chunks(); };
            state.counters["quads_in_62^3"] = each(ours);
            if (peer) state.counters["peer_quads"] = each(theirs);
        });
    }
}

// `overworld` around its spawn, with these chunks and their neighbours in the cache.
struct Scene {
    VoxelWorld voxels = VoxelWorld::create(overworld()).value();
    BlockPos spawn = spawn_of(voxels.world());
    std::vector<ChunkPos> places;

    Scene() {
        const ChunkPos middle = ChunkPos::of(spawn);
        for_each_in({8, 6, 8}, [&](int x, int y, int z) {
            places.push_back({middle.x + x - 4, middle.y + y - 3, middle.z + z - 4});
            benchmark::DoNotOptimize(voxels.mesh(places.back()).value());
        });
    }
    [[nodiscard]] double volume() const { return static_cast<double>(places.size() * kChunkVolume); }
};

void add_in_scene(const std::string& name, const std::function<void(benchmark::State&, Scene&)>& run) {
    add("voxel/" + name, [=](benchmark::State& state) {
        Scene scene;
        run(state, scene);
    });
}

void add_chunk_benchmarks() {
    // With water, leaves and plants, and the look-ups of edits and neighbours.
    for (const VoxelMeshOptions options : {VoxelMeshOptions{false}, VoxelMeshOptions{true}}) {
        add_in_scene(fmt::format("mesh/voxel_world/{}", name_of(options)), [=](benchmark::State& state, Scene& scene) {
            race(state, scene.volume(), [&] {
                for (const ChunkPos& at : scene.places)
                    benchmark::DoNotOptimize(scene.voxels.mesh(at, options).value());
            });
        });
    }
    for (const bool packing : {true, false}) {
        add_in_scene(packing ? "pack" : "unpack", [=](benchmark::State& state, Scene& scene) {
            const Chunk chunk =
                scene.voxels.chunk(ChunkPos::of({scene.spawn.x, scene.spawn.y - 1, scene.spawn.z})).value();
            std::vector<BlockId> dense(kChunkVolume);
            require(chunk.unpack(dense));
            race(state, kChunkVolume, [&] {
                packing ? benchmark::DoNotOptimize(Chunk::pack(dense).value()) : require(chunk.unpack(dense));
            });
            state.counters["kinds"] = static_cast<double>(chunk.palette().size());
        });
    }
}

void add_player_benchmarks() {
    // At a chunk's corner, which makes eight meshes stale.
    add_in_scene("edit_and_remesh", [](benchmark::State& state, Scene& scene) {
        const BlockPos corner = ChunkPos::of(scene.spawn).origin();
        BlockId block = kAir;
        race(state, 1, [&] {
            block = block == 2 ? 3 : 2;
            const Change change = scene.voxels.set(corner, block).value();
            for (const ChunkPos& at : change.stale) benchmark::DoNotOptimize(scene.voxels.mesh(at).value());
        });
    });
    constexpr int kCalls = 1000;
    add_in_scene("step", [](benchmark::State& state, Scene& scene) {
        const Position start = scene.voxels.world().spawn().value();
        race(state, kCalls, [&] {
            Body body{start};
            for (int i = 0; i < kCalls; ++i) {
                const Position motion{0.1 * std::cos(i / 50.0), i % 40 < 10 ? 0.12 : -0.12, 0.1 * std::sin(i / 50.0)};
                body.feet = move_body(scene.voxels, body, motion).value().feet;
            }
        });
    });
    add_in_scene("ray_of_64_m", [](benchmark::State& state, Scene& scene) {
        Position eye = scene.voxels.world().spawn().value();
        eye.y += 1.6;
        race(state, kCalls, [&] {
            for (int i = 0; i < kCalls; ++i)
                benchmark::DoNotOptimize(
                    cast_ray(scene.voxels, {eye, {std::cos(i), i * 0.5 / kCalls - 0.25, std::sin(i)}, 64}).value());
        });
    });
}

// Each run makes a new world, and so starts with nothing compiled or cached.
void add_generation(const std::string& name, const std::function<void(const World&, const BlockBox&)>& make) {
    add("voxel/generate/" + name, [=](benchmark::State& state) {
        const BlockBox region{{-960, -112, -960}, {1920, 240, 1920}};
        const auto volume = static_cast<double>(region.volume());
        race(state, volume, [&] { make(overworld(), region); });
        state.counters["blocks_a_second"] = volume / state.counters["ours_ms"] * 1e3;
    });
}

void add_generation_benchmarks() {
    // The region is 1.8 GB of ids, so it passes through one buffer in columns.
    add_generation("dense", [](const World& world, const BlockBox& region) {
        const BlockPos size{64, region.size.y, 64};
        std::vector<BlockId> ids(BlockBox{{}, size}.volume());
        for_each_in({region.size.x / size.x, 1, region.size.z / size.z}, [&](int x, int /*y*/, int z) {
            const BlockPos origin{region.origin.x + x * size.x, region.origin.y, region.origin.z + z * size.z};
            require(world.blocks({origin, size}, ids, Threads{1}));
            benchmark::DoNotOptimize(ids.data());
        });
    });
    // Every chunk that the region touches, all kept. Only the region's own blocks are counted.
    add_generation("chunks", [](const World& world, const BlockBox& region) {
        const ChunkPos first = ChunkPos::of(region.origin);
        const ChunkPos last = ChunkPos::of({region.end().x - 1, region.end().y - 1, region.end().z - 1});
        std::vector<Chunk> chunks;
        for_each_in({last.x + 1 - first.x, last.y + 1 - first.y, last.z + 1 - first.z}, [&](int x, int y, int z) {
            chunks.push_back(Chunk::generate(world, {first.x + x, first.y + y, first.z + z}).value());
        });
        benchmark::DoNotOptimize(chunks.data());
    });
}

}  // namespace

void add_voxel_benchmarks(const std::string& peer_path) {
    const auto peer = peer_path.empty() ? nullptr : std::make_shared<MesherPeer>(peer_path);
    add_mesh_race("hills", peer, [] { return std::make_unique<Terrain>(hills("y < height"), BlockPos{}, 1); });
    add_mesh_race("caves", peer, [] {
        return std::make_unique<Terrain>(hills("y < height and perlin3(period = 20, octaves = 2) < 0.24"), BlockPos{},
                                         1);
    });
    add_mesh_race("overworld", peer, [] {
        const World world = overworld();
        const BlockPos spawn = spawn_of(world);
        return std::make_unique<Terrain>(world, BlockPos{spawn.x - 496, -112, spawn.z - 62}, 4);
    });
    add_chunk_benchmarks();
    add_player_benchmarks();
    add_generation_benchmarks();
}

}  // namespace drumlin::bench
