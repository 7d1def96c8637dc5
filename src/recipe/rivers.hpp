#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "erosion/erode.hpp"
#include "recipe/document.hpp"

namespace drumlin::recipe {

/// The names of those that call erode(), themselves or through the recipe's functions.
[[nodiscard]] std::vector<std::string_view> definitions_that_erode(const Document& document);

/// A recipe's one call of erode(), and the built-in values that follow from it.
class Rivers {
  public:
    static constexpr std::array<std::string_view, 4> kValues{"water_level", "river_distance", "catchment", "flow"};

    /// What must be lowered before those values: `height` if the recipe has a ground and erodes, or else the fields
    /// that call erode(). They point into this object.
    [[nodiscard]] std::vector<const Expression*> needs(const Document& document, bool has_ground);

    /// Refuses a second call.
    [[nodiscard]] field::Value erode(const field::Call& call, const erosion::Context& context);

    /// Refuses a ground that changes what erode() gave, at `blamed` if that is not null. One that does not use it
    /// at all has no rivers.
    void check_ground(const field::Graph& graph, field::NodeId height, std::optional<field::NodeId> solid,
                      const Expression* blamed);

    /// `name` is one of `kValues`.
    [[nodiscard]] field::NodeId value(std::string_view name, field::Graph& graph,
                                      std::optional<double> sea_level) const;
    /// Null if the world has no rivers.
    [[nodiscard]] std::shared_ptr<const erosion::Terrain> terrain() const;

  private:
    std::vector<Expression> needs_;
    std::optional<field::Argument> call_;
    std::optional<erosion::Eroded> eroded_;
};

}  // namespace drumlin::recipe
