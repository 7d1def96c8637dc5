#pragma once

#include <drumlin/color.hpp>
#include <drumlin/recipe.hpp>
#include <drumlin/result.hpp>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

namespace drumlin {

struct Image {
    int width = 0;
    int height = 0;
    std::vector<Color> pixels;  ///< Top row first.
};

/// Writes a PNG, which appears only when complete: failing leaves an older file as it was. "-" is standard output.
/// Refuses to replace any of `inputs`. `draw` is called once the path is known to be good.
[[nodiscard]] Result<void> save_png(const std::filesystem::path& path, std::span<const Source> inputs,
                                    const std::function<Result<Image>()>& draw);

}  // namespace drumlin
