#pragma once

// Writes the parts of MagicaVoxel files.

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace drumlin::test::vox {

inline std::string ints(const std::vector<int>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size()};
}

inline std::string sized(const std::string& text) { return ints({static_cast<int>(text.size())}) + text; }
inline std::string chunk(const std::string& id, const std::string& content) {
    return id + ints({static_cast<int>(content.size()), 0}) + content;
}
inline std::string vox_file(const std::string& chunks, int version = 150) {
    return "VOX " + ints({version}) + "MAIN" + ints({0}) + sized(chunks);
}

using Pairs = std::vector<std::pair<std::string, std::string>>;

inline std::string dictionary(const Pairs& pairs) {
    std::string bytes = ints({static_cast<int>(pairs.size())});
    for (const auto& [key, value] : pairs) bytes += sized(key) + sized(value);
    return bytes;
}

/// `voxels` has x, y, z and a colour for each.
inline std::string model(const std::vector<int>& size, const std::vector<std::uint8_t>& voxels) {
    return chunk("SIZE", ints(size)) +
           chunk("XYZI", ints({static_cast<int>(voxels.size() / 4)}) + std::string(voxels.begin(), voxels.end()));
}
inline std::string moved(int id, int child, const Pairs& frame = {}, int layer = 0, const Pairs& attributes = {}) {
    return chunk("nTRN", ints({id}) + dictionary(attributes) + ints({child, -1, layer, 1}) + dictionary(frame));
}
inline std::string group(int id, const std::vector<int>& children) {
    return chunk("nGRP", ints({id, 0, static_cast<int>(children.size())}) + ints(children));
}
inline std::string shape(int id, int index) { return chunk("nSHP", ints({id, 0, 1, index, 0})); }

}  // namespace drumlin::test::vox
