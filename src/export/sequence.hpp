#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "export/format.hpp"

namespace drumlin::exporting {

/// For the buffers of all the pieces that are under way.
inline constexpr std::size_t kMemoryBudget = std::size_t{160} << 20;

/// How many threads an export uses when it is allowed these.
[[nodiscard]] int thread_count(Threads threads);

/// The stretch of a share of the progress between two fractions of it.
[[nodiscard]] inline Range part_of(Range share, double from, double to) {
    return {share.low + (share.high - share.low) * from, share.low + (share.high - share.low) * to};
}

[[nodiscard]] inline tl::unexpected<Error> cancelled() { return fail("the export was cancelled"); }

/// Numbered pieces of a job, made on all its threads and in bounded memory, with progress and cancelling.
class Sequence {
  public:
    /// `bytes_per_piece` is the working memory that one needs. Progress runs over `share`.
    Sequence(const Job& job, std::int64_t count, std::size_t bytes_per_piece, Range share = {0, 1});

    /// Calls `make(index, buffers)` on any thread, then `take(buffers)` in order and one at a time.
    /// `Buffers` are reused for later pieces. Stops with the error of the first piece that has one.
    template <class Buffers, class Make, class Take>
    [[nodiscard]] Result<void> run(Make make, Take take) const {
        std::vector<Buffers> buffers(slots_);
        return run_slots([&](std::int64_t index, std::size_t slot) { return make(index, buffers[slot]); },
                         [&](std::size_t slot) { return take(buffers[slot]); });
    }

  private:
    [[nodiscard]] Result<void> run_slots(const std::function<Result<void>(std::int64_t, std::size_t)>& make,
                                         const std::function<Result<void>(std::size_t)>& take) const;

    const Progress& progress_;
    Range share_;
    std::int64_t count_;
    int threads_;
    std::size_t slots_;  ///< Pieces under way at once.
};

}  // namespace drumlin::exporting
