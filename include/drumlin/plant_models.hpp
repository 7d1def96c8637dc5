#pragma once

// Generated low-polygon trees, rocks and plants. They have the same bits on every machine.

#include <array>
#include <cstdint>
#include <drumlin/model.hpp>
#include <drumlin/scatter.hpp>
#include <string_view>
#include <vector>

namespace drumlin {

/// For far, middle and near.
inline constexpr int kPlantVersions = 3;

/// What stands for an instance of size 1: the rule's own model, or else a generated one in its size and colour.
/// Null if the rule places only points. `version` is clamped to those that there are.
[[nodiscard]] std::shared_ptr<const Model> model_of(const ScatterRule& rule, int version = kPlantVersions - 1);

struct ModelVertex {
    std::array<float, 3> position;  ///< In units of the rule's radius, height and radius.
    float foliage;                  ///< 1 takes the rule's colour, and 0 the model's `wood`.
    std::array<float, 3> normal;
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
    std::array<Part, kPlantVersions> versions;
};

/// Every generated model in one pair of buffers, for a renderer that sizes and colours them itself.
struct PlantModels {
    std::vector<ModelVertex> vertices;
    std::vector<std::uint16_t> indices;
    std::vector<PlantModel> models;

    PlantModels();

    /// A single block is a tuft, and a structure of no known kind is a bush.
    [[nodiscard]] const PlantModel& model_for(const ScatterRule& rule) const;
};

}  // namespace drumlin
