#pragma once

#include <drumlin/recipe.hpp>
#include <filesystem>

namespace drumlin {

/// Reads PNG, TIFF and RAW images, MagicaVoxel structures, OBJ and glTF models, and Tiled tilesets.
[[nodiscard]] const Decoders& standard_decoders();

/// Assets on disk. Relative paths start from the working directory.
class FileAssets final : public Assets {
  public:
    [[nodiscard]] Result<std::string> read(const std::string& path, std::size_t max_bytes) const override;
    [[nodiscard]] const Decoders* decoders() const override { return &standard_decoders(); }
};

inline constexpr std::string_view kRecipeExtension = ".toml";

/// In capitals too.
[[nodiscard]] bool has_recipe_extension(const std::filesystem::path& file);

/// The recipe in the file of that name or, if there is no such file, the built-in one.
[[nodiscard]] Result<Recipe> open_recipe(const std::string& file_or_name);

}  // namespace drumlin
