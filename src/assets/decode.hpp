#pragma once

// The decoders behind `standard_decoders()`, and what they share.

#include <cstddef>
#include <drumlin/decoders.hpp>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "base/failure.hpp"

namespace drumlin::assets {

[[nodiscard]] Result<std::shared_ptr<const Raster>> read_raster(const std::string& path, const Assets& files,
                                                                const RasterRequest& request);
/// A PNG or a JPEG.
[[nodiscard]] Result<std::shared_ptr<const Bitmap>> read_bitmap(const std::string& path, const Assets& files);
[[nodiscard]] Result<std::shared_ptr<const Model>> read_model(const std::string& path, const Assets& files);
/// A MagicaVoxel file.
[[nodiscard]] Result<std::shared_ptr<const Voxels>> read_voxels(const std::string& path, const Assets& files);

/// The limit on a picture, or on a model's buffer.
inline constexpr std::size_t kMaxMediaBytes = (std::size_t{1} << 31U) - 1;

/// Throws a `Failure` that names `path`.
[[nodiscard]] Bitmap decode_bitmap(const std::string& path, std::string_view bytes);
[[nodiscard]] Result<std::shared_ptr<const Tileset>> read_tileset(const std::string& path, const Assets& files);

/// Throws a `Failure` such as "'a.png' is cut short".
[[noreturn]] inline void refuse_file(const std::string& path, const std::string& fault, std::string help = {}) {
    refuse("'" + path + "' " + fault, std::move(help));
}

/// What `decode` gives, or the `Failure` that it throws. Running out of memory is an error too.
template <class Decode, class Thing = std::invoke_result_t<Decode>>
[[nodiscard]] Result<std::shared_ptr<const Thing>> decoding(const std::string& path, const Decode& decode) {
    return catching_failure([&] {
        try {
            return std::make_shared<const Thing>(decode());
        } catch (const std::bad_alloc&) {
            throw Failure{{.message = "there is not enough memory to read '" + path + "'", .out_of_memory = true}};
        }
    });
}

}  // namespace drumlin::assets
