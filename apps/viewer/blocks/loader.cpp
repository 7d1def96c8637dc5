#include "blocks/loader.hpp"

namespace drumlin::viewer::blocks {

void Loader::update(const glm::dvec3& eye, const Settings& settings, const Pace& pace) {
    using namespace std::chrono_literals;
    is_paused_ = pace.is_paused;
    const double cave_reach = Plan::of(nullptr, settings).spending.cave_reach;
    if (!next_ && loading() != nullptr && cave_reach != cave_reach_) next_ = loading()->voxels();
    if (next_ && !hidden_) {
        const VoxelWorld voxels = *next_;
        next_.reset();
        const auto begun = begin(voxels, Plan::of(&voxels.world(), settings));
        error_ = begun ? std::nullopt : std::optional(begun.error());
        if (!begun && streamer_) streamer_->cancel();
        if (!begun) shown_.reset();
        if (!shown_) reveal();
        is_idle_ = true;
        is_filling_ = false;
    }
    Terrain* terrain = loading();
    if (terrain == nullptr || !streamer_) return;

    const Plan plan = Plan::of(world(), settings);
    streamer_->pause(pace.is_paused);
    const auto focused = streamer_->focus({.at = {eye.x, eye.y, eye.z}, .radius = plan.radius});
    error_ = focused ? std::nullopt : std::optional(focused.error());
    const std::vector<ChunkPos> edited = mesh_edits(terrain->voxels());
    terrain->take(streamer_->poll(), edited);
    // Asked after the poll, so that whatever comes in between is still waiting.
    is_idle_ = streamer_->is_idle();
    constexpr double kAll = 1e9;
    if (!pace.is_paused)
        terrain->reveal(eye, static_cast<std::size_t>(pace.is_still ? kAll : std::min(plan.chunks_per_frame, kAll)));
    terrain->settle(plan.radius);

    is_filling_ =
        !is_idle_ && !pace.is_paused && (is_filling_ || !terrain->shows({eye.x, eye.y, eye.z}, plan.radius / 2));
    constexpr double kUnderfoot = 16;
    const bool is_late = Clock::now() - begun_ > (terrain->chunks().empty() ? 600ms : 150ms);
    has_ground_ =
        has_ground_ || is_late || pace.is_paused || (is_idle_ && !terrain->has_backlog()) ||
        (!terrain->chunks().empty() && terrain->shows({eye.x, eye.y, eye.z}, hidden_ ? plan.radius : kUnderfoot));
}

Result<void> Loader::begin(const VoxelWorld& voxels, const Plan& plan) {
    if (!shown_ || !Palette::is_shared(shown_->voxels().world(), voxels.world())) {
        auto palette = Palette::create(voxels.world());
        if (!palette) return tl::unexpected(palette.error());
        palette_ = std::move(*palette);
    }
    edits_seen_ = voxels.revision();
    cave_reach_ = plan.spending.cave_reach;
    const StreamSource<Piece> source = piece_source(voxels, *palette_, cave_reach_);
    if (streamer_) {
        if (auto replaced = streamer_->replace(source); !replaced) return replaced;
    } else {
        // Only a cap: chunks are dropped as they go out of range.
        constexpr std::size_t kBudget = std::size_t{1} << 30U;
        auto made = Streamer<Piece>::create(
            source, {.budget_bytes = kBudget, .workers = host_.threads.count, .notify = host_.wake});
        if (!made) return tl::unexpected(made.error());
        streamer_ = std::move(*made);
    }
    hidden_ = std::make_unique<Terrain>(voxels, palette_, plan.radius);
    begun_ = Clock::now();
    has_ground_ = false;
    return {};
}

std::vector<ChunkPos> Loader::mesh_edits(const VoxelWorld& voxels) {
    const std::uint64_t revision = voxels.revision();
    has_new_edits_ = revision != edits_seen_;
    if (!has_new_edits_ || !streamer_) return {};
    std::vector<ChunkPos> stale = voxels.stale_since(std::exchange(edits_seen_, revision));
    std::ranges::sort(stale);
    streamer_->wait_for_edits();
    return stale;
}

void Loader::reveal() {
    if (!hidden_) return;
    shown_ = std::move(hidden_);
    ++edition_;
}

void Loader::prepare_edit(const BlockPos& block) const {
    // Where the ground is not drawn, the first chunk may take long.
    const Position place{static_cast<double>(block.x), 0, static_cast<double>(block.z)};
    if (!is_current() || !shown_ || !shown_->shows(place, kChunkSide)) return;
    // A block placed beside it changes the shading one farther, and each of those chunks reads all around it.
    constexpr std::int64_t kRead = 2 + kChunkSide;
    const ChunkPos first = ChunkPos::of({block.x - kRead, block.y - kRead, block.z - kRead});
    const ChunkPos last = ChunkPos::of({block.x + kRead, block.y + kRead, block.z + kRead});
    const Clock::time_point end = Clock::now() + std::chrono::milliseconds(2);
    for (ChunkPos at = first; at.y <= last.y; ++at.y) {
        for (at.z = first.z; at.z <= last.z; ++at.z) {
            for (at.x = first.x; at.x <= last.x; ++at.x) {
                if (!shown_->voxels().chunk(at) || Clock::now() > end) return;
            }
        }
    }
}

bool Loader::has_backlog() const {
    return (next_ && !hidden_) || (!is_paused_ && loading() != nullptr && loading()->has_backlog());
}

std::optional<Error> Loader::error() const { return error_ || loading() == nullptr ? error_ : loading()->error(); }

}  // namespace drumlin::viewer::blocks
