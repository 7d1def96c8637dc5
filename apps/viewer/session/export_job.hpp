#pragma once

#include <atomic>
#include <drumlin/export.hpp>
#include <drumlin/voxel_world.hpp>
#include <string>

#include "scene/background.hpp"

namespace drumlin::viewer {

/// One export at a time, in the background. Destroying it cancels.
class ExportJob {
  public:
    explicit ExportJob(const Wake& wake) : wake_(wake), worker_(wake) {}
    ExportJob(const ExportJob&) = delete;
    ExportJob& operator=(const ExportJob&) = delete;
    ~ExportJob() { cancel(); }

    /// Only while none is running.
    void start(const VoxelWorld& voxels, const std::string& path, ExportOptions options);
    void cancel() { cancelled_ = true; }

    [[nodiscard]] bool running() const { return worker_.busy(); }
    [[nodiscard]] bool cancelled() const { return cancelled_; }
    /// From 0 to 1.
    [[nodiscard]] double progress() const { return thousandths_ / 1000.0; }
    /// The outcome, once.
    [[nodiscard]] std::optional<Result<ExportReport>> take() { return worker_.take(); }

  private:
    Wake wake_;
    std::atomic<bool> cancelled_ = false;
    std::atomic<int> thousandths_ = 0;
    Background<ExportReport> worker_;
};

/// The first of the files that an export to `path` would replace, if there is one.
[[nodiscard]] std::optional<std::string> file_in_the_way(const std::string& path);

}  // namespace drumlin::viewer
