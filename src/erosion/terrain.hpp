#pragma once

#include "erosion/network.hpp"
#include "erosion/patch.hpp"

namespace drumlin::erosion {

/// Finished heights at whole metres. A surface reads each many times over: for its own slope and for its neighbours'.
struct Sheet {
    static constexpr std::int64_t kSide = 64;

    [[nodiscard]] std::size_t bytes() const { return heights.size() * sizeof(float); }

    std::vector<float> heights = std::vector<float>(kSide * kSide);
};

/// What one call of erode() makes: its model, and the caches that all of its fields share, between threads too.
class Terrain {
  public:
    explicit Terrain(Model model);

    [[nodiscard]] const Model& model() const { return model_; }
    [[nodiscard]] const Network& network() const { return network_; }

    [[nodiscard]] double patch_side(int level) const { return kPatchCells * model_.spacing(level); }
    [[nodiscard]] Zone zone_of(const TileKey& patch) const;
    /// `detail` is one that gives the key's level.
    [[nodiscard]] std::shared_ptr<const Patch> patch(const TileKey& key, double detail) const;
    [[nodiscard]] std::shared_ptr<const Riverside> riverside(const TileKey& key) const;
    [[nodiscard]] const SharedCache<Sheet>& sheets() const { return sheets_; }

  private:
    Model model_;
    Network network_;
    SharedCache<Patch> patches_;
    SharedCache<Riverside> riversides_;
    SharedCache<Sheet> sheets_;
};

}  // namespace drumlin::erosion
