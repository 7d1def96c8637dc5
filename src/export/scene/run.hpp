#pragma once

#include <optional>

#include "export/sequence.hpp"
#include "world/errors.hpp"

namespace drumlin::exporting::scene {

/// A `Sequence` for work that throws a `Failure`: `take` gets what `make(index)` returned, in order.
template <class Made, class Make, class Take>
void run_tiles(const Job& job, std::int64_t count, std::size_t bytes_each, Range share, const Make& make,
               const Take& take) {
    using Slot = std::optional<Made>;
    or_throw(Sequence(job, count, bytes_each, share)
                 .run<Slot>([&](std::int64_t index,
                                Slot& slot) { return catching_failure([&] { slot.emplace(make(index)); }); },
                            [&](Slot& slot) {
                                return catching_failure([&] {
                                    if (slot) take(*slot);
                                    slot.reset();
                                });
                            }));
}

}  // namespace drumlin::exporting::scene
