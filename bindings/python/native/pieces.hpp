#pragma once

// Ctrl-C is noticed only between calls of the library. So a long request is made in pieces, which changes no bit.

#include <array>
#include <cstddef>

#include "interpreter.hpp"

namespace drumlin::python {

/// Along x, z and y: the order of an array's axes, from the fastest.
using Counts = std::array<std::int64_t, 3>;

struct Piece {
    Counts first;
    Counts count;
};

struct Request {
    Counts count;
    std::size_t item_bytes = sizeof(float);
    /// The most that a column may cost, where one of a dense grid costs 1. Pieces grow if it proves less.
    double weight = 1;
    bool splits_layers = true;
    /// Fills a piece's own contiguous array. It is called without the GIL.
    std::function<Result<void>(const Piece&, std::span<std::byte>)> make;
};

/// The weight of samples that are `step` metres apart.
[[nodiscard]] double weight_of(const World& world, double step, double detail);

/// `out` must hold exactly the request. Raises its error, or what a signal's handler raises.
void fill(const Request& request, std::span<std::byte> out);

}  // namespace drumlin::python
