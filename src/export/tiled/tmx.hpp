#pragma once

// Tiled's TMX file, for a map from above or from the side.

#include <drumlin/autotile.hpp>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "export/format.hpp"

namespace drumlin::exporting::tiled {

inline constexpr std::int64_t kMostSide = 32768;

struct LayerPlan {
    std::string name;
    bool always = false;  ///< It is written even if it has no tiles.
    std::optional<Color> tint = {};
};

struct Property {
    std::string name;
    std::string type;
    std::string value;
};

struct MapPlan {
    std::int64_t width = 0;  ///< In tiles.
    std::int64_t height = 0;
    const Tileset* tileset = nullptr;
    const Tileset* sprites = nullptr;    ///< May be null.
    std::vector<LayerPlan> layers = {};  ///< From the bottom up. Those for objects and collision follow.
    bool has_objects = false;
    std::optional<Color> backdrop = {};
    std::vector<Property> properties = {};
    Range share = {0, 1};  ///< What progress runs over.
    /// Some whole rows. Any thread may call it, and more than once.
    std::function<Result<TiledRegion>(std::int64_t first, std::int64_t count)> rows = {};
};

/// Writes the map, and beside it the tilesets that are not the user's. Gives what the rows found missing.
[[nodiscard]] Result<std::set<std::string>> write_map(const Job& job, const MapPlan& plan);

/// Fails unless a map of this size can be written to the job's output.
[[nodiscard]] Result<void> check_map_fits(const Job& job, std::int64_t width, std::int64_t height);

/// The blocks at one z, seen from the south.
[[nodiscard]] Result<Written> write_slice(const Job& job, std::int64_t z);

}  // namespace drumlin::exporting::tiled
