#include "mesher_peer.hpp"

#include <numeric>

#include "shared_library.hpp"

namespace drumlin::bench {

void MesherPeer::Input::set(int x, int y, int z, std::uint8_t block) {
    const std::size_t row = static_cast<std::size_t>(y) * kPadded + x;
    blocks[row * kPadded + z] = block;
    occupancy[row] |= static_cast<std::uint64_t>(block != 0) << z;
}

MesherPeer::MesherPeer(const std::string& path) : mesh_(SharedLibrary(path).find<Mesh>("_Z4meshPKhR8MeshData")) {}

std::size_t MesherPeer::mesh(Input& input) {
    Buffers buffers{faces_.data(),
                    input.occupancy.data(),
                    merged_forward_.data(),
                    merged_right_.data(),
                    &quads_,
                    0,
                    static_cast<int>(quads_.size()),
                    {},
                    {}};
    mesh_(input.blocks.data(), buffers);
    return std::reduce(buffers.count_of_face.begin(), buffers.count_of_face.end());
}

}  // namespace drumlin::bench
