#pragma once

#include <memory>
#include <vector>

#include "erosion/model.hpp"

namespace drumlin::erosion {

/// Water that stands in a pit of the top level: a smooth union of discs, with a noisy shore.
class Lake {
  public:
    struct Disc {
        double x;
        double z;
        float radius;
    };

    /// How far from its pit a lake can affect anything, in cells of the top level.
    static constexpr float kReach = 12;

    Lake(const Model& model, std::uint64_t id, float level, std::vector<Disc> discs);

    [[nodiscard]] std::uint64_t id() const { return id_; }
    [[nodiscard]] float level() const { return level_; }
    /// Holds every point within a top cell of the shore, with room to spare.
    [[nodiscard]] const Zone& influence() const { return influence_; }

    /// The distances outside the shore: negative in the lake. The arrays have room for `kMaxLanes` past their ends.
    [[nodiscard]] std::vector<float> shore(const Model& model, const double* x, const double* z,
                                           std::size_t count) const;
    void shore(const Model& model, Raster& raster) const;

  private:
    [[nodiscard]] float shore(float top, double x, double z, float noise) const;

    std::uint64_t id_;
    float level_;
    std::vector<Disc> discs_;
    Zone influence_;
};

using Lakes = std::vector<std::shared_ptr<const Lake>>;

/// Positions in the world, gathered to be sampled together.
struct Places {
    void add(std::size_t owner, const Zone& frame, Point at) {
        owners.push_back(owner);
        x.push_back(frame.west + at.x);
        z.push_back(frame.north + at.z);
    }
    [[nodiscard]] std::vector<float> base(const Model& model) const;
    [[nodiscard]] std::vector<float> shore(const Model& model, const Lake& lake);

    std::vector<std::size_t> owners;
    std::vector<double> x;
    std::vector<double> z;
};

}  // namespace drumlin::erosion
