// Voxels. A column of chunks is surveyed first, to learn which of them can show.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "base/failure.hpp"
#include "stream/layout.hpp"

namespace drumlin::streaming {
namespace {

constexpr double kSide = kChunkSide;

PieceKey column_of(const PieceKey& key) { return {key.x, key.z, kColumnLevel}; }
std::int64_t block_at(double position) {
    return static_cast<std::int64_t>(std::floor(std::clamp(position, -kWorldLimit, kWorldLimit - 1)));
}
std::int64_t chunk_at(double position) { return block_at(position) >> 5; }

class Surveyor {
  public:
    Surveyor(const World& world, int depth) : world_(world), depth_(depth) {
        if (Result<Field> solid = world.field("solid"); solid && solid->depends_on_y()) solid_ = *solid;
    }

    [[nodiscard]] ChunkColumn survey(const PieceKey& key) const {
        const double x = static_cast<double>(key.x) * kSide;
        const double z = static_cast<double>(key.z) * kSide;
        // Cliffs show down to the ground next door.
        const auto widened = [](double edge) {
            const double low = std::max(edge - 1, -kWorldLimit);
            return std::pair{low, std::min(edge + kSide + 1, kWorldLimit) - low};
        };
        const auto [west, width] = widened(x);
        const auto [north, depth] = widened(z);
        const Layers own = layers_of({x, z, kSide, kSide});
        const std::int64_t low = std::min({layers_of({west, z, width, kSide}).low,
                                           layers_of({x, north, kSide, depth}).low, floor_beneath(x, z, own.low)});
        ChunkColumn column{key.x, key.z, chunk_at(static_cast<double>(low - depth_)), {}};
        list_chunks(key, column.lowest, chunk_at(static_cast<double>(own.high - 1)) + 1, column.chunks);
        return column;
    }

  private:
    [[nodiscard]] Layers layers_of(const Area& area) const { return or_throw(world_.surface_layers(area, {1})); }

    // A floating island hides its own underside, and any ground below, from a search for the top. Sparse probes find
    // the bottom of the lowest gap that is taller than a tunnel.
    [[nodiscard]] std::int64_t floor_beneath(double x, double z, std::int64_t top) const {
        constexpr std::int64_t kStep = 16;
        constexpr std::int64_t kProbes = 64;
        constexpr int kTall = 3;
        const std::int64_t bottom = top - kProbes * kStep;
        std::array<float, kProbes> solid{};
        const Grid line{{x + kSide / 2}, {z + kSide / 2}, Axis{static_cast<double>(bottom), kProbes, kStep}};
        if (!solid_ || !solid_->grid(line, solid, {1})) return top;
        const std::int64_t gap = std::search_n(solid.begin(), solid.end(), kTall, 0.0F) - solid.begin();
        return gap == kProbes ? top : bottom + gap * kStep - kChunkSide;
    }

    // Halving passes over a tall stretch of air in a few tests.
    void list_chunks(const PieceKey& key, std::int64_t low, std::int64_t high, std::vector<std::int64_t>& out) const {
        constexpr std::int64_t kFewestTested = 5;
        if (high - low < kFewestTested) {
            for (std::int64_t y = low; y < high; ++y) out.push_back(y);
            return;
        }
        BlockBox box = ChunkPos{key.x, low, key.z}.box();
        box.size.y *= high - low;
        if (or_throw(world_.uniform_block(box)) == kAir) return;
        list_chunks(key, low, low + (high - low) / 2, out);
        list_chunks(key, low + (high - low) / 2, high, out);
    }

    World world_;
    std::optional<Field> solid_;
    int depth_;
};

class Columns final : public Layout {
  public:
    Columns(const Quadtree& quadtree, VoxelWorld voxels, const ChunkStreamOptions& options, bool selects)
        : Layout(quadtree), voxels_(std::move(voxels)), reach_(options.reach), ring_(options.ring), selects_(selects) {
        note_edits();
    }

    void follow(const PieceKey& key, const void* notes, const Want& want) const override {
        if (key.level != kColumnLevel || notes == nullptr) return;
        for (const std::int64_t y : static_cast<const ChunkColumn*>(notes)->chunks) want({key.x, key.z, 0, y});
    }

    [[nodiscard]] std::vector<PieceKey> take_stale(const Want& want) override {
        std::vector<PieceKey> stale = note_edits();
        for (const PieceKey& key : stale) {
            if (distance(key, focus().at) <= range() && quadtree().has({key.x, key.z})) want(key);
        }
        return stale;
    }

    [[nodiscard]] Rank rank(const PieceKey& key, bool favoured) const override {
        const double favour = favoured ? kSide : 0;
        const double along = distance(key, focus().at) - favour;
        if (ring_ == 0 || along < ring_) return {0, distance_in_space(key) - favour, key};
        const double east = (static_cast<double>(key.x) + 0.5) * kSide - focus().at.x;
        const double south = (static_cast<double>(key.z) + 0.5) * kSide - focus().at.z;
        // It rises steadily with the bearing.
        const double bearing = std::copysign(1 - east / (std::abs(east) + std::abs(south)), south);
        return {static_cast<int>(std::min(along / ring_, 1e9)), bearing, key};
    }

    // A chunk that is in range and not wanted is a buried one, which the focus has left behind.
    [[nodiscard]] bool keeps(const PieceKey& key) const override {
        const double along = distance(key, focus().at);
        return along > range() ? along <= range() + kSide : distance_in_space(key) - kSide <= reach_ + kSlack;
    }

    [[nodiscard]] bool covers(const Position& place, double radius, const Find& find) const override {
        if (!Layout::covers(place, radius, find)) return false;
        const Position& at = focus().at;
        if (std::hypot(place.x - at.x, place.y - at.y, place.z - at.z) <= reach_ + kSlack) return true;
        const auto* column =
            static_cast<const ChunkColumn*>(find({chunk_at(place.x), chunk_at(place.z), kColumnLevel}));
        return column == nullptr || chunk_at(place.y) >= column->lowest;
    }

    [[nodiscard]] double distance(const PieceKey& key, const Position& from) const override {
        return Layout::distance({key.x, key.z}, from);
    }

    [[nodiscard]] bool selects() const override { return selects_; }

    [[nodiscard]] std::vector<Visible> select(const Holdings& holdings) override {
        std::vector<Visible> visible;
        visible.reserve(holdings.wanted.size());
        for (const PieceKey& key : holdings.wanted) visible.push_back({key});
        return visible;
    }

  private:
    static constexpr double kSlack = 8;

    [[nodiscard]] double distance_in_space(const PieceKey& key) const {
        const double along = distance(key, focus().at);
        const double bottom = static_cast<double>(key.y) * kSide;
        const double up =
            key.level == kColumnLevel ? 0 : std::max({bottom - focus().at.y, focus().at.y - bottom - kSide, 0.0});
        return std::sqrt(along * along + up * up);
    }

    [[nodiscard]] int widest_level(const Focus& /*focus*/) const override { return 0; }
    [[nodiscard]] double slack(const Focus& /*focus*/) const override { return kSlack; }

    void want_all(const Want& want, const Find& find) override {
        const double reach = reach_ + kSlack;
        for (const PieceKey& square : squares_in_range(0)) {
            const PieceKey column = column_of(square);
            want(column);
            follow(column, find(column), want);
            if (const auto edited = edited_.find(column); edited != edited_.end()) {
                for (const std::int64_t y : edited->second) want({square.x, square.z, 0, y});
            }
            const double along = distance(square, focus().at);
            if (along > reach) continue;
            const double up = std::sqrt(reach * reach - along * along);
            for (std::int64_t y = chunk_at(focus().at.y - up); y <= chunk_at(focus().at.y + up); ++y)
                want({square.x, square.z, 0, y});
        }
    }

    std::vector<PieceKey> note_edits() {
        const std::uint64_t now = voxels_.revision();
        if (now == revision_) return {};
        std::vector<PieceKey> stale;
        for (const ChunkPos& chunk : voxels_.stale_since(revision_)) {
            stale.push_back({chunk.x, chunk.z, 0, chunk.y});
            edited_[column_of(stale.back())].insert(chunk.y);
        }
        revision_ = now;
        return stale;
    }

    VoxelWorld voxels_;
    double reach_;
    double ring_;
    bool selects_;
    std::uint64_t revision_ = 0;
    std::unordered_map<PieceKey, std::set<std::int64_t>, PieceKey::Hash> edited_;  // By column.
};

}  // namespace

std::shared_ptr<const Form> columns_of(const VoxelWorld& voxels, const ChunkStreamOptions& options, Maker make_chunk,
                                       std::function<Result<Made>(const ChunkColumn&)> make_column) {
    const auto layout = [voxels, options, selects = !make_column]() -> Result<std::unique_ptr<Layout>> {
        if (!(options.reach >= 0 && options.reach <= 512))
            return fail(fmt::format("the reach must be from 0 to 512 blocks, not {}", options.reach));
        if (options.depth < 0 || options.depth > 8192)
            return fail(fmt::format("the depth must be from 0 to 8192 blocks, not {}", options.depth));
        if (!(options.ring == 0 || options.ring >= kSide))
            return fail(fmt::format("a ring must be 0 or at least 32 blocks wide, not {}", options.ring));
        return Quadtree::create(1, kChunkSide, voxels.world().bounds()).map([&](const Quadtree& quadtree) {
            return std::unique_ptr<Layout>(std::make_unique<Columns>(quadtree, voxels, options, selects));
        });
    };
    const auto surveyor = std::make_shared<const Surveyor>(voxels.world(), options.depth);
    const auto make = [surveyor, chunk = std::move(make_chunk), column = std::move(make_column)](const PieceKey& key) {
        if (key.level != kColumnLevel) return chunk(key);
        return catching_failure([&] {
            const auto survey = std::make_shared<const ChunkColumn>(surveyor->survey(key));
            Made made = column ? or_throw(column(*survey)) : Made{};
            made.notes = survey;
            return made;
        });
    };
    return std::make_shared<const Form>(Form{layout, make});
}

}  // namespace drumlin::streaming

namespace drumlin {

StreamSource<ChunkMesh> source_of(const VoxelWorld& voxels, const ChunkStreamOptions& options) {
    const auto make = [voxels, options](const PieceKey& key) {
        return voxels.mesh(chunk_of(key), options.mesh).map([](ChunkMesh mesh) {
            return mesh.empty() ? streaming::Made{} : streaming::made_of(std::move(mesh));
        });
    };
    return {streaming::columns_of(voxels, options, make, {})};
}

}  // namespace drumlin
