#pragma once

#include <drumlin/world.hpp>

namespace drumlin::save {

/// All that makes a world again, on a machine that has none of its files.
struct StoredWorld {
    std::string seed;
    std::vector<Setting> settings;  ///< As texts, by name.
    std::vector<Source> files;      ///< The recipe is the first.
};

/// The params that the world's options set, as `StoredWorld` has them.
[[nodiscard]] std::vector<Setting> settings_of(const World& world);
[[nodiscard]] std::int64_t checksum_of(const std::string& seed, std::span<const Setting> settings,
                                       std::span<const Source> files);
[[nodiscard]] Result<World> make_world(const StoredWorld& stored);

}  // namespace drumlin::save
