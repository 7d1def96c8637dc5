#pragma once

#include <cstddef>
#include <cstdint>
#include <drumlin/picture.hpp>
#include <vector>

#include "export/sequence.hpp"

namespace drumlin::exporting {

/// A run of samples that are consecutive in the file: whole layers, whole rows, or part of one row.
struct Piece {
    Window window;  ///< In each of its layers.
    std::int64_t layer = 0;
    std::int64_t layers = 1;
};

/// It is flat.
[[nodiscard]] inline Grid window_of(const Grid& grid, const Window& window) {
    return {grid.x.slice(window.column, window.width), grid.z.slice(window.row, window.height)};
}

/// Samples `piece` of the job's grid on the calling thread, resizing `samples` to fit.
[[nodiscard]] Result<void> sample_piece(const Job& job, const Piece& piece, std::vector<float>& samples);

/// How a format wants a grid swept.
struct Plan {
    std::size_t bytes_per_sample = 0;  ///< The working memory that a piece needs.
    Range share = {0, 1};              ///< What progress runs over.
    std::int64_t rows = 32;            ///< The fewest worth giving a piece, if they fit.
};

/// One sweep over a grid, in the order of the file.
/// The pieces depend on the grid's shape alone, so output does not vary with the number of threads.
class Pass {
  public:
    Pass(const Job& job, const Grid& grid, const Plan& plan);

    /// As `Sequence::run`, but `make` is given a `Piece`.
    template <class Buffers, class Make, class Take>
    [[nodiscard]] Result<void> run(Make make, Take take) const {
        return sequence_.run<Buffers>([&](std::int64_t index, Buffers& buffers) { return make(piece(index), buffers); },
                                      take);
    }

  private:
    [[nodiscard]] Piece piece(std::int64_t index) const;

    Grid grid_;
    Piece largest_;
    std::int64_t across_;  ///< Pieces along x.
    std::int64_t down_;    ///< Pieces along z.
    Sequence sequence_;
};

/// The lowest and highest sample of the job's grid, or the error at the first position that has one.
[[nodiscard]] Result<Range> measure_range(const Job& job, Range share);

}  // namespace drumlin::exporting
