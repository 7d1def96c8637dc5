#pragma once

// Generated low-polygon trees, rocks and plants.

#include <array>
#include <cstdint>
#include <drumlin/scatter.hpp>
#include <glm/glm.hpp>
#include <string_view>
#include <vector>

namespace drumlin::viewer::mesh {

struct ModelVertex {
    glm::vec3 position;  ///< In units of the rule's radius, height and radius.
    float foliage;       ///< 1 takes the rule's colour, and 0 the model's `wood`.
    glm::vec3 normal;
    float shade;  ///< Below 1 inside and underneath.
};

struct PlantModel {
    /// A run of indices.
    struct Part {
        int first;
        int count;
    };

    std::string_view name;
    Color wood;
    std::array<Part, 3> versions;  ///< For far, middle and near.
};

struct PlantModels {
    std::vector<ModelVertex> vertices;
    std::vector<std::uint16_t> indices;
    std::vector<PlantModel> models;

    PlantModels();

    /// A single block is a tuft, and a structure of no known kind is a bush.
    [[nodiscard]] const PlantModel& model_for(const ScatterRule& rule) const;
};

}  // namespace drumlin::viewer::mesh
