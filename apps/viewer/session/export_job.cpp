#include "session/export_job.hpp"

#include <chrono>

namespace drumlin::viewer {

void ExportJob::start(const VoxelWorld& voxels, const std::string& path, ExportOptions options) {
    using Clock = std::chrono::steady_clock;
    cancelled_ = false;
    thousandths_ = 0;
    options.progress = [this, told = Clock::now()](double done) mutable {
        thousandths_ = static_cast<int>(1000 * done);
        if (const auto now = Clock::now(); now - told > std::chrono::milliseconds(100)) {
            told = now;
            wake_();
        }
        return !cancelled_;
    };
    worker_.request([=]() -> Result<ExportReport> {
        // Writing to a pipe could wait for ever, where cancelling cannot reach.
        std::error_code ignored;
        if (std::filesystem::is_other(path, ignored)) return fail("'" + path + "' is not a plain file");
        ExportOptions with_edits = options;
        with_edits.edits = &voxels;
        return export_file(voxels.world(), path, with_edits);
    });
}

std::optional<std::string> file_in_the_way(const std::string& path) {
    for (const std::string& name : {path, path + ".json", path + "/manifest.json"}) {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(name, ignored)) return name;
    }
    return {};
}

}  // namespace drumlin::viewer
