#include "player/nearby.hpp"

namespace drumlin::viewer::player {
namespace {

/// The cache drops what has long gone unused, so only the latest chunks are relied on.
constexpr std::size_t kMostRemembered = 128;
/// What is needed may have to wait for this many that were only expected.
constexpr std::size_t kLongestBatch = 12;

}  // namespace

void Nearby::set_voxels(const VoxelWorld& voxels) {
    worker_.forget();
    voxels_ = voxels;
    made_.clear();
}

void Nearby::collect() {
    if (made_.size() > kMostRemembered)
        std::erase_if(made_, [&](const Batch::value_type& entry) { return entry.second.frame != frame_; });
    ++frame_;
    needed_.clear();
    expected_.clear();
    error_.reset();
    if (auto batch = worker_.take(); batch && *batch) made_.merge(**batch);
}

const Error* Nearby::look_up(const BlockBox& box, std::vector<ChunkPos>& missing) {
    const BlockPos end = box.end();
    const ChunkPos first = ChunkPos::of(box.origin);
    const ChunkPos last = ChunkPos::of({end.x - 1, end.y - 1, end.z - 1});
    const Error* error = nullptr;
    for (ChunkPos at = first; at.x <= last.x; ++at.x) {
        for (at.z = first.z; at.z <= last.z; ++at.z) {
            for (at.y = first.y; at.y <= last.y; ++at.y) {
                if (const auto found = made_.find(at); found != made_.end()) {
                    found->second.frame = frame_;
                    if (found->second.error) error = &*found->second.error;
                } else if (std::ranges::find(missing, at) == missing.end()) {
                    missing.push_back(at);
                }
            }
        }
    }
    return error;
}

bool Nearby::has(const BlockBox& box) {
    std::vector<ChunkPos> missing;
    const Error* error = look_up(box, missing);
    if (error != nullptr) error_ = *error;
    if (!missing.empty()) look_up(box, needed_);
    return error == nullptr && missing.empty();
}

void Nearby::expect(const BlockBox& box) { look_up(box, expected_); }

void Nearby::dispatch() {
    expected_.resize(std::min(expected_.size(), kLongestBatch));
    const std::vector<ChunkPos>& wanted = needed_.empty() ? expected_ : needed_;
    if (wanted.empty() || worker_.busy()) return;
    worker_.request([voxels = *voxels_, wanted]() -> Result<Batch> {
        Batch batch;
        for (const ChunkPos& at : wanted) {
            const Result<Chunk> chunk = voxels.chunk(at);
            batch[at].error = chunk ? std::nullopt : std::optional(chunk.error());
        }
        return batch;
    });
}

}  // namespace drumlin::viewer::player
