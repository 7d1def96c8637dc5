#pragma once

// Trees, rocks and plants as text. A list runs through squares that are fixed to the world, so any two exports have
// the instances that they share in the same order.

#include <functional>
#include <string>
#include <vector>

#include "export/format.hpp"

namespace drumlin::exporting {

/// Appends the text of one square's instances, and erases any that it leaves out. Called from many threads.
using InstancePrinter = std::function<Result<void>(std::int64_t square, std::vector<Instance>&, std::string& text)>;

/// Writes those in the half-open `ground`, without the first `skip` bytes of their text. Returns how many there were.
[[nodiscard]] Result<std::uint64_t> write_instances(const Job& job, const Box& ground, const InstancePrinter& print,
                                                    std::size_t skip = 0, Range share = {0, 1});

}  // namespace drumlin::exporting
