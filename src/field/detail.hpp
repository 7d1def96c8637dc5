#pragma once

#include <memory>
#include <vector>

#include "field/tape.hpp"

namespace drumlin::field {

/// Gives each sampler of the tape that offers one its coarser copy, for features of `detail` metres.
/// The result owns those copies. The tape must then be finished.
[[nodiscard]] std::vector<std::shared_ptr<const Sampler>> coarsen(Tape& tape, double detail);

}  // namespace drumlin::field
