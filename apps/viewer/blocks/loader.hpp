#pragma once

#include <chrono>

#include "blocks/plan.hpp"
#include "blocks/terrain.hpp"

namespace drumlin::viewer::blocks {

/// Streams chunks around the eye. A new world loads out of sight until `reveal`, unless none is shown.
class Loader {
  public:
    struct Pace {
        bool is_paused = false;
        bool is_still = false;  ///< Nobody watches the chunks come.
    };

    explicit Loader(Host host) : host_(std::move(host)) {}

    /// Of several that come while one is loading out of sight, only the last is loaded.
    void set_world(const VoxelWorld& voxels) { next_ = voxels; }
    void update(const glm::dvec3& eye, const Settings& settings, const Pace& pace);
    void reveal();
    /// Spends a moment on keeping the chunks at hand that an edit near `block` would read.
    void prepare_edit(const BlockPos& block) const;

    /// What is shown, or null. `edition` counts the times that it has been replaced.
    [[nodiscard]] const Terrain* terrain() const { return shown_.get(); }
    [[nodiscard]] std::uint64_t edition() const { return edition_; }
    /// The one that is loading, or null.
    [[nodiscard]] const World* world() const { return loading() != nullptr ? &loading()->voxels().world() : nullptr; }
    [[nodiscard]] bool is_afloat() const { return loading() != nullptr && loading()->is_afloat(); }
    /// Whether that one has come around the eye, or is not worth waiting for any longer.
    [[nodiscard]] bool has_ground() const { return has_ground_; }
    /// From when there is a hole within half the radius until all is loaded.
    [[nodiscard]] bool is_filling() const { return is_filling_; }
    [[nodiscard]] bool has_new_edits() const { return has_new_edits_; }

    [[nodiscard]] bool is_current() const { return !next_ && !hidden_; }
    [[nodiscard]] bool is_loading() const { return !is_current() || (!is_paused_ && !is_idle_); }
    /// Whether another update would do something, even if no worker wakes the host.
    [[nodiscard]] bool has_backlog() const;
    [[nodiscard]] std::size_t waiting() const { return streamer_ ? streamer_->stats().waiting : 0; }
    [[nodiscard]] std::optional<Error> error() const;

  private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] Terrain* loading() const { return hidden_ ? hidden_.get() : shown_.get(); }
    [[nodiscard]] Result<void> begin(const VoxelWorld& voxels, const Plan& plan);
    [[nodiscard]] std::vector<ChunkPos> mesh_edits(const VoxelWorld& voxels);

    Host host_;
    std::optional<Streamer<Piece>> streamer_;
    std::optional<VoxelWorld> next_;
    std::shared_ptr<const Palette> palette_;
    std::unique_ptr<Terrain> hidden_;
    std::unique_ptr<Terrain> shown_;
    Clock::time_point begun_;
    double cave_reach_ = 0;
    std::uint64_t edition_ = 0;
    std::uint64_t edits_seen_ = 0;
    bool is_idle_ = true;
    bool is_filling_ = false;
    bool has_ground_ = false;
    bool has_new_edits_ = false;
    bool is_paused_ = false;
    std::optional<Error> error_;
};

}  // namespace drumlin::viewer::blocks
