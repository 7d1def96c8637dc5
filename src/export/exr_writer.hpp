#pragma once

#include <functional>
#include <string_view>

#include "export/pass.hpp"

namespace drumlin::exporting {

/// Fills the first of `samples` with one value for each sample of a window. It may use more. Called from many threads.
using ExrSampler = std::function<Result<void>(const Window& window, std::vector<float>& samples)>;

/// An OpenEXR picture of the job's grid, with the same 32 bits in each channel. `channels` has a letter for each, in
/// the alphabet's order. The plan's memory is the sampler's own.
[[nodiscard]] Result<void> write_exr(const Job& job, std::string_view channels, const ExrSampler& sample, Plan plan);

/// The job's field in red, green and blue, which more programs read as grey than they do one channel.
[[nodiscard]] Result<void> write_height_exr(const Job& job, Range share);

}  // namespace drumlin::exporting
