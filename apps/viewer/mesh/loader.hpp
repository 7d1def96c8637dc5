#pragma once

#include <chrono>

#include "mesh/land.hpp"

namespace drumlin::viewer::mesh {

/// Streams patches around the eye. A new world loads out of sight, and replaces the old one all at once.
class Loader {
  public:
    explicit Loader(Host host) : host_(std::move(host)) {}

    /// Of several that come while one is loading out of sight, only the last is loaded.
    void set_design(Result<Design> design);
    /// `radius` is along the ground.
    void update(const glm::dvec3& eye, double altitude, double radius);

    /// Starts no more patches for the land that is shown.
    void pause(bool paused) { is_paused_ = paused; }

    /// Null until there is something to show.
    [[nodiscard]] const Land* land() const { return shown_.get(); }
    /// These count the times that `land` has been replaced, and that it has changed at all.
    [[nodiscard]] std::uint64_t edition() const { return edition_; }
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    [[nodiscard]] bool is_current() const { return !next_ && !hidden_; }
    /// Whether a new world began to load out of sight only a moment ago.
    [[nodiscard]] bool has_just_begun() const {
        return hidden_ && Clock::now() - begun_ < std::chrono::milliseconds(50);
    }
    [[nodiscard]] bool is_loading() const { return !is_current() || deferred_ || !is_idle_; }
    /// Whether another update would do something, even if no worker wakes the host.
    [[nodiscard]] bool has_backlog() const { return backlog_ || deferred_ || (next_ && !hidden_); }
    [[nodiscard]] const std::optional<Error>& error() const { return error_; }
    [[nodiscard]] StreamStats stats() const { return streamer_ ? streamer_->stats() : StreamStats{}; }

  private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] Result<void> begin(Design design);
    void take_patches();
    void reveal();

    Host host_;
    std::optional<Streamer<Patch>> streamer_;
    std::optional<Result<Design>> next_;
    std::unique_ptr<Land> hidden_;
    std::unique_ptr<Land> shown_;
    Clock::time_point begun_;
    Clock::time_point due_;
    Clock::time_point revealed_;
    std::uint64_t edition_ = 0;
    std::uint64_t revision_ = 0;
    bool is_paused_ = false;
    bool backlog_ = false;
    bool deferred_ = false;
    bool is_idle_ = true;
    std::optional<Error> error_;
};

}  // namespace drumlin::viewer::mesh
