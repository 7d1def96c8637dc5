#pragma once

// A scene's scatter and props, as instances of meshes that are stored once.

#include <map>

#include "export/format.hpp"
#include "export/scene/glb.hpp"
#include "mesh/vec3.hpp"

namespace drumlin::exporting::scene {

struct Placement {
    mesh::Vec3 at;  ///< In the scene.
    float turn;     ///< Degrees clockwise.
    float size;
    std::uint32_t rule;
    std::uint32_t variant;
    std::uint32_t rank;  ///< Where there are too many, the highest are left out.
};

class Placements {
  public:
    /// The y for an instance to stand at. Absent leaves it out.
    using Footing = std::function<std::optional<float>(const Instance&)>;

    /// `ground` is the scene's, and `expected` about how many instances each rule has there; 0 leaves a rule out.
    Placements(const Job& job, const Box& ground, const Position& centre, std::span<const double> expected);

    /// About what share of each rule's instances will be kept.
    [[nodiscard]] std::span<const float> shares() const { return shares_; }
    /// Those in a half-open part of the ground. Any thread may call it.
    [[nodiscard]] std::vector<Placement> gather(const Box& part, const Footing& footing) const;
    void add(std::span<const Placement> placements);
    /// Adds those that are kept, and the props. Fills in the report's counts of instances.
    void finish(Glb& glb, SceneReport& report);

  private:
    /// Calls `take` for the rule's instances below a rank, some at a time.
    void replay(std::uint32_t rule, std::uint32_t ranks, const std::function<void(std::span<const Placement>)>& take);
    void add_nodes(Glb& glb, std::uint32_t rule, std::uint32_t ranks, std::span<const std::size_t> meshes);
    void add_batch(Glb& glb, std::uint32_t rule, std::uint32_t ranks, std::size_t mesh);

    const Job& job_;
    Box ground_;
    Position centre_;
    std::uint64_t most_;
    std::vector<float> shares_;
    std::vector<std::uint32_t> rules_;               ///< Those worth gathering.
    double unsought_ = 0;                            ///< About how many instances the rest have.
    Spool spool_;                                    ///< A run for each rule.
    std::map<std::uint32_t, std::uint64_t> counts_;  ///< By rank.
};

}  // namespace drumlin::exporting::scene
