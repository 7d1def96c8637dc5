#include "mesher_peer.hpp"

#include <dlfcn.h>

#include <numeric>
#include <stdexcept>

namespace drumlin::bench {

void MesherPeer::Input::set(int x, int y, int z, std::uint8_t block) {
    const std::size_t row = static_cast<std::size_t>(y) * kPadded + x;
    blocks[row * kPadded + z] = block;
    occupancy[row] |= static_cast<std::uint64_t>(block != 0) << z;
}

MesherPeer::MesherPeer(const std::string& path) {
    void* library = dlopen(path.c_str(), RTLD_NOW);
    void* symbol = library == nullptr ? nullptr : dlsym(library, "_Z4meshPKhR8MeshData");
    if (symbol == nullptr) throw std::runtime_error(dlerror());
    mesh_ = reinterpret_cast<decltype(mesh_)>(symbol);
}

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
