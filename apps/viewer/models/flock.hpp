#pragma once

// The models of one pass, sorted into as few draw calls as can be.

#include <array>

#include "models/models.hpp"
#include "models/squares.hpp"

namespace drumlin::viewer::models {

/// A model in its place, as the vertex shader reads it.
struct Placed {
    glm::vec3 place;  ///< From the eye.
    float size;
    float turn;  ///< In radians, clockwise from above.
};

/// A run of placed models that are drawn alike.
struct Batch {
    const Versions::Version* version;
    std::size_t map;  ///< Past the last, for no shadows.
    std::size_t first;
    std::size_t count;
};

class Flock {
  public:
    /// Empties it. The maps must stay until `sort`.
    void begin(const glm::mat4& projection, std::span<const ShadowMap> maps);
    /// Whether some of a ball is within the sides of the projection.
    [[nodiscard]] bool may_show(const glm::vec3& centre, float radius) const;
    /// Leaves it out unless it may show.
    void add(const Versions& versions, const Placed& placed);
    /// Gives each the simplest version that is off by less than `angle`, which grows until the picture fits
    /// `triangles`.
    void sort(float angle, double triangles);

    [[nodiscard]] std::span<const Placed> placed() const { return sorted_; }
    [[nodiscard]] std::span<const Batch> batches() const { return batches_; }

  private:
    /// Distances, in a model's own metres, are ranked in quarters of an octave.
    static constexpr int kRanks = 128;

    struct Entry {
        Placed placed;
        std::uint16_t rank;
        std::uint16_t map;
    };
    struct Kind {
        std::vector<Entry> entries;
        std::array<std::uint32_t, kRanks> counts{};
        std::array<std::uint8_t, kRanks> versions{};
    };

    [[nodiscard]] std::size_t map_for(const glm::vec3& centre, float radius) const;
    /// Returns the triangles beyond those of the simplest versions.
    double choose_versions(float angle);
    void add_batches(const Versions& versions, const Kind& kind);

    std::array<glm::vec4, 4> sides_{};
    std::span<const ShadowMap> maps_;
    std::vector<glm::vec3> map_scales_;
    std::vector<std::pair<const Versions*, Kind>> kinds_;  ///< In order of first appearance.
    std::size_t last_ = 0;
    std::vector<Placed> sorted_;
    std::vector<Batch> batches_;
};

}  // namespace drumlin::viewer::models
