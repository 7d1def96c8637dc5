#pragma once

// The patches of one world that are on the graphics card.

#include <unordered_map>

#include "gl/objects.hpp"
#include "mesh/patch.hpp"
#include "outdoors/geometry.hpp"

namespace drumlin::viewer::mesh {

struct LoadedPatch {
    /// Frees the patch's bulk.
    LoadedPatch(std::shared_ptr<const Patch> made, const gl::Buffer& indices);

    std::shared_ptr<const Patch> patch;
    gl::Texture cover;
    gl::Texture shape;
    gl::Buffer vertices;
    gl::VertexArray array;
    std::optional<gl::Buffer> plants;
};

/// A patch that is part of the picture, if the camera turns to it.
struct Shown {
    const LoadedPatch* loaded;
    Visible visible;
    Bounds bounds;
};

class Land {
  public:
    /// Where the triangles for some borders lie in the buffer of indices.
    struct Triangles {
        std::size_t offset;
        int indices;
    };

    explicit Land(std::shared_ptr<const Design> design);

    /// `visible` is the streamer's, after that update.
    void apply(const Update<Patch>& update, std::span<const Visible> visible);

    [[nodiscard]] const Design& design() const { return *design_; }
    [[nodiscard]] std::span<const Shown> shown() const { return shown_; }
    /// `thinned` gives about a quarter as many, with the same edges.
    [[nodiscard]] Triangles triangles(Borders borders, bool thinned) const {
        return triangles_[2 * (borders.coarser % 16) + thinned];
    }
    /// The lowest ground that is shown.
    [[nodiscard]] double lowest() const { return lowest_; }

    /// The height of the ground or water under `place`, as exactly as matters from that far above it. It does not
    /// depend on the order in which patches came. Absent where nothing is loaded, unless there is sea.
    [[nodiscard]] std::optional<double> height_under(const glm::dvec3& place) const;

  private:
    std::shared_ptr<const Design> design_;
    gl::Buffer indices_;
    std::array<Triangles, 32> triangles_{};
    std::unordered_map<PieceKey, LoadedPatch, PieceKey::Hash> patches_;
    std::vector<Shown> shown_;
    int coarsest_ = 0;
    double lowest_ = 0;
};

}  // namespace drumlin::viewer::mesh
