#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <drumlin/decoders.hpp>
#include <drumlin/files.hpp>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "assets/decode.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace drumlin {

const Decoders& standard_decoders() {
    static constexpr Decoders decoders{
        .raster = assets::read_raster,
        .bitmap = assets::read_bitmap,
        .model = assets::read_model,
        .voxels = assets::read_voxels,
        .tileset = assets::read_tileset,
    };
    return decoders;
}

Result<std::string> FileAssets::read(const std::string& path, std::size_t max_bytes) const {
    const auto too_large = [&] {
        return fail(
            fmt::format("'{}' is larger than the limit of {:g} MB", path, static_cast<double>(max_bytes) / (1 << 20)));
    };
    std::error_code unknown;
    const std::uintmax_t size = std::filesystem::file_size(as_path(path), unknown);
    if (!unknown && size > max_bytes) return too_large();
    // Read in pieces, with no trust in the size: it may be a pipe or a device.
    std::ifstream file(as_path(path), std::ios::binary);
    std::string bytes;
    bytes.reserve(unknown ? 0 : size);
    std::array<char, 1 << 14> piece{};
    while (file && bytes.size() <= max_bytes) {
        file.read(piece.data(), piece.size());
        bytes.append(piece.data(), file.gcount());
    }
    if (bytes.size() > max_bytes) return too_large();
    if (!file.eof()) return fail(fmt::format("cannot read '{}': {}", path, std::generic_category().message(errno)));
    return bytes;
}

bool has_recipe_extension(const std::filesystem::path& file) {
    return lower_case(as_text(file.extension())) == kRecipeExtension;
}

Result<Recipe> open_recipe(const std::string& file_or_name) {
    std::error_code ignored;
    const auto status = std::filesystem::status(as_path(file_or_name), ignored);
    if (is_bare_name(file_or_name) && (!exists(status) || is_directory(status))) {
        return Recipe::built_in(file_or_name).map_error([&](Error error) {
            if (error.out_of_memory) return error;
            error.message = fmt::format("there is no file or built-in recipe named '{}'", file_or_name);
            if (exists(as_path(file_or_name + ".toml"), ignored))
                error.help = fmt::format("did you mean '{}.toml'?", file_or_name);
            return error;
        });
    }
    const FileAssets files;
    return files.read(file_or_name, kMaxRecipeBytes).and_then([&](std::string text) {
        return Recipe::parse({file_or_name, std::move(text)}, &files);
    });
}

}  // namespace drumlin
