#include "pieces.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace drumlin::python {
namespace {

enum : std::size_t { kX, kZ, kY };

constexpr double kPieceSeconds = 0.25;
/// In columns of a dense flat grid. It takes about that long in a rich world.
constexpr double kFirstPiece = 1 << 20;
/// A piece grows to no more than this many times the first, since the next stretch may be dearer than the last...
constexpr double kMostGrowth = 16;
/// ...or to this many columns a core, which keeps them all busy.
constexpr double kColumnsForCore = 8192;
constexpr double kLayersLikeAColumn = 16;
/// A piece that is not one run of the array passes through a buffer of at most this size.
constexpr std::size_t kMostBufferBytes = std::size_t{32} << 20U;
/// Cuts fall on multiples of this where they can, as the library's own tiles do.
constexpr std::int64_t kTileSide = 64;

double columns_in(const Counts& count) {
    return static_cast<double>(count[kX] * count[kZ]) *
           std::max(1.0, static_cast<double>(count[kY]) / kLayersLikeAColumn);
}

class Filler {
  public:
    Filler(const Request& request, std::span<std::byte> out) : request_(request), out_(out) {
        static const double cores = std::max(std::thread::hardware_concurrency(), 1U);
        budget_ = kFirstPiece / request.weight;
        most_ = std::max(kMostGrowth * budget_, kColumnsForCore * cores);
    }

    void fill(const Piece& piece) {
        const bool fits = is_one_run(piece.count) || bytes_in(piece.count) <= kMostBufferBytes;
        const std::size_t axis = axis_to_cut(piece.count);
        const std::int64_t length = piece.count[axis];
        if (length == 1 || (fits && columns_in(piece.count) <= budget_)) return make(piece);

        Piece head = piece;
        Piece tail = piece;
        head.count[axis] = length < 2 * kTileSide ? length / 2 : length / 2 / kTileSide * kTileSide;
        tail.first[axis] += head.count[axis];
        tail.count[axis] -= head.count[axis];
        fill(head);
        fill(tail);
    }

  private:
    /// Whole rows are the best, as they need no buffer. Layers are the worst, as they share their columns' work.
    [[nodiscard]] std::size_t axis_to_cut(const Counts& count) const {
        if (count[kZ] >= 2 * kTileSide) return kZ;
        if (count[kX] * count[kZ] == 1 && request_.splits_layers) return kY;
        return count[kZ] >= count[kX] ? kZ : kX;
    }

    [[nodiscard]] std::size_t bytes_in(const Counts& count) const {
        return static_cast<std::size_t>(count[kX] * count[kZ] * count[kY]) * request_.item_bytes;
    }

    [[nodiscard]] bool is_one_run(const Counts& count) const {
        const bool whole_rows = count[kX] == request_.count[kX];
        return count[kY] == 1 ? whole_rows || count[kZ] == 1 : whole_rows && count[kZ] == request_.count[kZ];
    }

    [[nodiscard]] std::byte* place_of(std::int64_t x, std::int64_t z, std::int64_t y) const {
        return &out_[((y * request_.count[kZ] + z) * request_.count[kX] + x) * request_.item_bytes];
    }

    [[nodiscard]] Result<void> write(const Piece& piece) {
        const auto [x, z, y] = piece.first;
        const std::size_t bytes = bytes_in(piece.count);
        if (is_one_run(piece.count)) return request_.make(piece, {place_of(x, z, y), bytes});

        buffer_.resize(std::max(buffer_.size(), bytes));
        if (Result<void> made = request_.make(piece, {buffer_.data(), bytes}); !made) return made;
        const std::size_t row_bytes = bytes_in({piece.count[kX], 1, 1});
        for (std::int64_t row = 0; row < piece.count[kZ] * piece.count[kY]; ++row) {
            std::copy_n(&buffer_[row * row_bytes], row_bytes,
                        place_of(x, z + row % piece.count[kZ], y + row / piece.count[kZ]));
        }
        return {};
    }

    void make(const Piece& piece) {
        using Clock = std::chrono::steady_clock;
        std::chrono::duration<double> took{};
        check_signals();
        without_gil(kRequestError, [&] {
            const Clock::time_point start = Clock::now();
            Result<void> written = write(piece);
            took = Clock::now() - start;
            return written;
        });
        const double growth = std::clamp(kPieceSeconds / std::max(took.count(), 1e-9), 0.5, 4.0);
        budget_ = std::min(growth * columns_in(piece.count), most_);
    }

    const Request& request_;
    std::span<std::byte> out_;
    double budget_ = 0;
    double most_ = 0;
    std::vector<std::byte> buffer_;
};

}  // namespace

double weight_of(const World& world, double step, double detail) {
    // Erosion is solved for the whole ground between samples, until they are about this many cells apart.
    constexpr double kWidestGap = 1000;
    const double gap = std::min(step / std::max(detail, 1.0), kWidestGap);
    return gap > 1 && world.is_eroded() ? gap * gap : 1;
}

void fill(const Request& request, std::span<std::byte> out) {
    const auto [width, depth, layers] = request.count;
    if (out.size() % request.item_bytes != 0 ||
        out.size() / request.item_bytes != static_cast<std::size_t>(width * depth * layers))
        throw py::value_error("the array does not fit the request");
    if (out.empty()) return;
    const Piece whole{{}, request.count};
    if (columns_in(request.count) * request.weight > kFirstPiece && handles_signals())
        return Filler(request, out).fill(whole);
    without_gil(kRequestError, [&] { return request.make(whole, out); });
}

}  // namespace drumlin::python
