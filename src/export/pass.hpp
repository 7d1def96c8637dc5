#pragma once

#include <cstddef>
#include <cstdint>
#include <drumlin/picture.hpp>
#include <functional>
#include <span>
#include <vector>

#include "export/format.hpp"

namespace drumlin::exporting {

/// A run of samples that are consecutive in the file: whole layers, whole rows, or part of one row.
struct Piece {
    Window window;  ///< In each of its layers.
    std::int64_t layer = 0;
    std::int64_t layers = 1;
};

/// Samples `piece` of the job's grid on the calling thread, resizing `samples` to fit.
[[nodiscard]] Result<void> sample_piece(const Job& job, const Piece& piece, std::vector<float>& samples);

/// One sweep over a job's grid, on all its threads and in bounded memory.
/// The pieces depend on the grid's shape alone, so output does not vary with the number of threads.
class Pass {
  public:
    /// `bytes_per_sample` is the working memory that a piece needs. Progress runs over `share`.
    Pass(const Job& job, std::size_t bytes_per_sample, Range share = {0, 1});

    /// Calls `make(piece, buffers)` on any thread, then `take(buffers)` in the order of the file and one at a
    /// time. `Buffers` are reused for later pieces. Stops with the error of the first piece that has one.
    template <class Buffers, class Make, class Take>
    [[nodiscard]] Result<void> run(Make make, Take take) const {
        std::vector<Buffers> buffers(slots_);
        return run_slots([&](const Piece& piece, std::size_t slot) { return make(piece, buffers[slot]); },
                         [&](std::size_t slot) { return take(buffers[slot]); });
    }

  private:
    [[nodiscard]] Piece piece(std::int64_t index) const;
    [[nodiscard]] Result<void> run_slots(const std::function<Result<void>(const Piece&, std::size_t)>& make,
                                         const std::function<Result<void>(std::size_t)>& take) const;

    const Job& job_;
    Range share_;
    Piece largest_;
    std::int64_t across_;  ///< Pieces along x.
    std::int64_t down_;    ///< Pieces along z.
    std::int64_t count_;
    int threads_;
    std::size_t slots_;  ///< Pieces under way at once.
};

/// The lowest and highest sample of the job's grid, or the error at the first position that has one.
[[nodiscard]] Result<Range> measure_range(const Job& job, Range share);

}  // namespace drumlin::exporting
