#pragma once

// What the workers make.

#include <drumlin/sources.hpp>
#include <glm/glm.hpp>
#include <map>
#include <mutex>

#include "models/versions.hpp"
#include "outdoors/profile.hpp"

namespace drumlin::viewer::models {

/// What a quality spends on models. `Profile` has the rest.
struct Spending {
    double least_reach;  ///< Scatter is drawn at least this many metres, however short it is.
    float tolerance;     ///< How many pixels a simpler version may be off by.
    double triangles;    ///< For one picture, beyond those of the simplest versions. The tolerance gives way to it.
};

[[nodiscard]] Spending spending_of(Quality quality);

/// Every model of a world, ready to draw.
struct Wardrobe {
    std::vector<Prop> props;
    std::map<std::shared_ptr<const Model>, std::shared_ptr<const Versions>> versions;
};

/// One rule's instances in a square.
struct Grove {
    struct Member {
        glm::vec3 place;  ///< x and z are from the square's corner.
        float block_y;    ///< The top of the block beneath.
        float size;
        float turn;  ///< In radians.
    };

    std::uint32_t rule = 0;
    glm::dvec3 low{0};  ///< These hold the members' places, in the world.
    glm::dvec3 high{0};
    std::vector<Member> members = {};
};

struct Square {
    glm::dvec3 corner{0};
    std::shared_ptr<const Wardrobe> wardrobe;
    std::vector<Grove> groves = {};

    [[nodiscard]] std::size_t bytes() const;
};

/// Which squares hold what. A rule's instances lie in one level of them, chosen by how far off they are seen.
/// Safe to share between threads.
class Survey {
  public:
    /// Versions that `earlier` has are not made again. It may be null.
    Survey(World world, Quality quality, double distance, std::shared_ptr<const Wardrobe> earlier);

    [[nodiscard]] static StreamSource<Square> source(const std::shared_ptr<Survey>& survey);

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] bool has_scatter() const { return !levels_.empty(); }
    /// How far to load.
    [[nodiscard]] double radius() const { return reach_of(coarsest_); }
    /// The distance by which a rule's instances must have gone.
    [[nodiscard]] double reach(std::uint32_t rule) const { return reach_of(levels_.at(rule)); }

  private:
    [[nodiscard]] double reach_of(int level) const;
    [[nodiscard]] Result<Square> make(const PieceKey& key);
    [[nodiscard]] Result<std::shared_ptr<const Wardrobe>> dress();

    World world_;
    double sharpness_;
    std::map<std::uint32_t, int> levels_;  ///< For each rule with a model.
    int coarsest_ = 0;
    Quadtree quadtree_;
    std::once_flag dressed_;
    std::shared_ptr<const Wardrobe> earlier_;
    Result<std::shared_ptr<const Wardrobe>> wardrobe_;
};

}  // namespace drumlin::viewer::models
