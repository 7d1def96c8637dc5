#pragma once

#include <map>
#include <vector>

#include "player/space.hpp"
#include "scene/background.hpp"

namespace drumlin::viewer::player {

/// Has the chunks around the player generated on a thread of its own, whatever the picture is doing, so that the
/// thread that moves the player finds them in the world's cache.
class Nearby {
  public:
    explicit Nearby(const Wake& wake) : worker_(wake) {}

    void set_voxels(const VoxelWorld& voxels);

    /// Takes in what has been made. Begins a frame.
    void collect();
    /// Whether these blocks have been made. If not, they are next.
    [[nodiscard]] bool has(const BlockBox& box);
    /// They may be needed soon.
    void expect(const BlockBox& box);
    /// Starts on what the frame has asked for.
    void dispatch();

    /// Whether some of what this frame asked for is still to come.
    [[nodiscard]] bool is_awaited() const { return !needed_.empty() || !expected_.empty(); }
    /// Why `has` said no to blocks that cannot be made.
    [[nodiscard]] const std::optional<Error>& error() const { return error_; }

  private:
    struct Made {
        std::optional<Error> error;
        std::uint64_t frame = 0;  ///< When it was last asked for.
    };
    using Batch = std::map<ChunkPos, Made>;

    /// Adds the chunks that are missing to `missing`, and gives the error of one that failed.
    const Error* look_up(const BlockBox& box, std::vector<ChunkPos>& missing);

    std::optional<VoxelWorld> voxels_;
    Batch made_;
    std::vector<ChunkPos> needed_;
    std::vector<ChunkPos> expected_;
    std::optional<Error> error_;
    std::uint64_t frame_ = 0;
    Background<Batch> worker_;
};

}  // namespace drumlin::viewer::player
