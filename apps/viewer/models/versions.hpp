#pragma once

#include <drumlin/model.hpp>
#include <vector>

namespace drumlin::viewer::models {

/// A model, and ever simpler ones to stand in for it.
struct Versions {
    struct Version {
        Model model;  ///< Holes in its textures are black, so that they can be filtered.
        float error;  ///< About how far its surface has moved, in the model's metres.
    };

    explicit Versions(const Model& model);

    std::vector<Version> list;  ///< Each has about a third of the triangles of the one before.
    // A ball that holds the model at any turn.
    float middle;  ///< Above its origin.
    float radius;
};

}  // namespace drumlin::viewer::models
