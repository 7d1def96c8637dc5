#pragma once

// Heights as 16 bits: 0 stands for the low end of a range and 65535 for the high end.

#include <atomic>
#include <bit>
#include <functional>

#include "export/pass.hpp"

namespace drumlin::exporting {

class HeightScale {
  public:
    /// `may_clip` unless the range was measured.
    HeightScale(Range range, bool may_clip) : range_(range), may_clip_(may_clip) {}

    [[nodiscard]] Range range() const { return range_; }
    [[nodiscard]] bool has_clipped() const { return has_clipped_; }

    /// Samples a window of the job's grid into two bytes each. Fails if one is out of range. Threads may share it.
    [[nodiscard]] Result<void> sample(const Job& job, const Window& window, std::endian order,
                                      std::vector<float>& scratch, std::span<std::uint8_t> out) const;

  private:
    Range range_;
    bool may_clip_;
    mutable std::atomic<bool> has_clipped_ = false;
};

/// Calls `write(scale, share)` with the job's own scale, the range asked for, or else the one that a first pass finds.
/// `share` is what is left of the progress, of which that pass takes `measuring`. If the scale clips, the error names
/// the range that the job needs.
[[nodiscard]] Result<Range> with_height_scale(const Job& job,
                                              const std::function<Result<void>(const HeightScale&, Range)>& write,
                                              double measuring = 0.35);

[[nodiscard]] Result<void> write_height_png(const Job& job, const HeightScale& scale, Range share);

enum class FirstRow : std::uint8_t { north, south };

/// Bare and little-endian. Only a file, not a stream, can start from the south.
[[nodiscard]] Result<void> write_height_raw(const Job& job, const HeightScale& scale, FirstRow first, Range share);

}  // namespace drumlin::exporting
