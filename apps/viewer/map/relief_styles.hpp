#pragma once

#include <drumlin/picture.hpp>
#include <map>
#include <memory>
#include <mutex>

namespace drumlin::viewer {

/// One style for all of a world's pages at each zoom, so that they match where they meet. Safe to share between
/// threads.
class ReliefStyles {
  public:
    /// Fits the styles to the world's bounds, or to the land around `middle`. With `tuned_from`, they stay as that
    /// world's were while they still suit: fitting them anew would hide what a slider does to the heights.
    ReliefStyles(World world, const Position& middle, const ReliefStyles* tuned_from);

    /// For pages with this many metres between pixels. Surveys the world when first asked, and the grid `fallback`
    /// if the world has no values somewhere.
    [[nodiscard]] Result<MapStyle> at(double step, const Grid& fallback);

  private:
    /// By the step of their survey.
    struct Fitted {
        std::mutex mutex;
        std::map<double, MapStyle> styles;
    };

    [[nodiscard]] Result<MapStyle> fit(double step, const Grid& fallback);
    [[nodiscard]] Grid survey_grid(double step) const;

    World world_;
    Position middle_;
    Fitted own_;
    std::shared_ptr<Fitted> lasting_;
};

}  // namespace drumlin::viewer
