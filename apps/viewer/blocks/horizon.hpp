#pragma once

#include "blocks/plan.hpp"
#include "mesh/loader.hpp"
#include "mesh/shot.hpp"

namespace drumlin::viewer::blocks {

/// Loads the height mesh that lies beyond the blocks, and stands in for those that have not come.
class Horizon {
  public:
    explicit Horizon(Host host) : host_(std::move(host)) {}

    /// `only_view` is for a camera that never moves.
    void update(const World& world, const Plan& plan, const glm::dvec3& eye, const std::optional<Frustum>& only_view);

    /// While it is set, a land that is ready gets no finer.
    void give_way(bool gives_way) {
        if (loader_) loader_->pause(gives_way);
    }

    /// Null unless that is the world whose land is ready.
    [[nodiscard]] const mesh::Land* land_of(const World& world) const;
    /// These are of the last update.
    [[nodiscard]] double altitude() const { return altitude_; }
    [[nodiscard]] double reach() const { return reach_; }
    /// Changes whenever the land does.
    [[nodiscard]] std::uint64_t revision() const { return loader_ ? loader_->revision() : 0; }
    [[nodiscard]] bool is_loading() const { return loader_ && (loader_->is_loading() || is_displaced_); }
    [[nodiscard]] bool has_backlog() const { return loader_ && (loader_->has_backlog() || is_displaced_); }
    [[nodiscard]] std::optional<Error> error() const { return loader_ ? loader_->error() : std::nullopt; }

  private:
    Host host_;
    std::optional<mesh::Loader> loader_;
    std::optional<World> world_;
    std::pair<Quality, std::optional<Frustum>> made_for_;
    double altitude_ = 0;
    double reach_ = 0;
    bool is_displaced_ = false;  ///< The ground that has just come changes the altitude.
};

}  // namespace drumlin::viewer::blocks
