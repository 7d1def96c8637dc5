#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace drumlin::bench {

/// cgerikj/binary-greedy-meshing v2, as a shared library built from its `mesher.h` alone and loaded at run time.
class MesherPeer {
  public:
    static constexpr int kSide = 62;
    static constexpr int kPadded = kSide + 2;

    /// A chunk with a margin of one block from its neighbours.
    struct Input {
        std::vector<std::uint8_t> blocks = std::vector<std::uint8_t>(std::size_t{kPadded} * kPadded * kPadded);
        std::vector<std::uint64_t> occupancy = std::vector<std::uint64_t>(std::size_t{kPadded} * kPadded);

        /// Coordinates count from the margin. 0 is air, and all else is opaque.
        void set(int x, int y, int z, std::uint8_t block);
    };

    /// Throws if `path` is not that library.
    explicit MesherPeer(const std::string& path);

    /// Meshes into one buffer that every call reuses, and gives the number of quads.
    std::size_t mesh(Input& input);

  private:
    // The layout of the library's one argument.
    struct Buffers {
        std::uint64_t* faces;
        std::uint64_t* occupancy;
        std::uint8_t* merged_forward;
        std::uint8_t* merged_right;
        std::vector<std::uint64_t>* quads;
        int count;
        int capacity;
        std::array<int, 6> first_of_face;
        std::array<int, 6> count_of_face;
    };
    using Mesh = void(const std::uint8_t*, Buffers&);

    Mesh* mesh_;
    std::vector<std::uint64_t> faces_ = std::vector<std::uint64_t>(std::size_t{6} * kSide * kSide);
    std::vector<std::uint8_t> merged_forward_ = std::vector<std::uint8_t>(std::size_t{kSide} * kSide);
    std::vector<std::uint8_t> merged_right_ = std::vector<std::uint8_t>(kSide);
    std::vector<std::uint64_t> quads_ = std::vector<std::uint64_t>(100'000);
};

}  // namespace drumlin::bench
