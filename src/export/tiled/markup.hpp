#pragma once

// The XML of a map around its tiles and objects, and of its tilesets.

#include "export/tiled/tmx.hpp"

namespace drumlin::exporting::tiled {

/// The first global id of each of a map's tilesets. That of `MapPlan::tileset` is 1.
struct FirstIds {
    explicit FirstIds(const MapPlan& plan)
        : sprites(plan.tileset->tiles.back().id + 2),
          collision(sprites + (plan.sprites == nullptr ? 0 : plan.sprites->tiles.size())) {}

    std::uint32_t sprites;
    std::uint32_t collision;
};

/// Writes the tilesets that are not the user's, and gives the map's text in pieces. Between each two go the contents of
/// one layer: of those in the plan that are `shown`, then the objects if it has any, and then collision.
[[nodiscard]] Result<std::vector<std::string>> write_frame(const Job& job, const MapPlan& plan,
                                                           const std::vector<bool>& shown, std::uint64_t objects);

/// Such as ` name="oak" type="oak"`.
[[nodiscard]] std::string object_names(const std::string& name);

}  // namespace drumlin::exporting::tiled
