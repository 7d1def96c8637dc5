#include "erosion/source.hpp"

#include <algorithm>

#include "base/lease.hpp"
#include "field/evaluate.hpp"
#include "field/runner.hpp"

namespace drumlin::erosion {
namespace {

using field::kX;
using field::kZ;

constexpr std::size_t kWidest = 128;
constexpr std::size_t kDeepest = 64;
// A huge expression gets fewer rows at a time, not more memory.
constexpr std::size_t kBufferSamples = std::size_t{1} << 21;
// On a chunk, pruning costs more than it saves.
constexpr std::size_t kFewestWorthPruning = 2048;

struct Workspace {
    field::TapeEditor editor;
    field::Runner runner;
    alignas(64) std::array<std::array<double, kWidest + kMaxLanes>, field::kAxisCount> coordinates{};
    std::array<field::Interval, field::kAxisCount> intervals;

    std::size_t place(std::size_t axis, std::span<const double> rest, std::size_t most) {
        const std::span part = rest.first(std::min(most, rest.size()));
        std::ranges::copy(part, coordinates[axis].begin());
        const auto [low, high] = std::ranges::minmax(part);
        intervals[axis] = field::Interval::of({low, high});
        return part.size();
    }
};

}  // namespace

void Source::grid(std::span<const double> x, std::span<const double> z, float* out, std::size_t stride) const {
    const Lease<Workspace> lease;
    Workspace& space = lease.get();
    const field::Tape& whole = program_.whole;
    const std::size_t rows = std::clamp<std::size_t>(kBufferSamples / kWidest / (whole.slots[2] + 1), 1, kDeepest);
    const std::array<const void*, field::kAxisCount> inputs{space.coordinates[0].data(), space.coordinates[1].data(),
                                                            space.coordinates[2].data()};
    for (std::size_t row = 0; row < z.size(); row += rows) {
        for (std::size_t column = 0; column < x.size(); column += kWidest) {
            const field::Extent extent{space.place(kX, x.subspan(column), kWidest),
                                       space.place(kZ, z.subspan(row), rows), 1};
            const bool prunes = program_.optimised && whole.decides && extent[kX] * extent[kZ] >= kFewestWorthPruning;
            const field::Tape& tape = prunes ? space.editor.shorten(whole, space.intervals) : whole;
            space.runner.run_grid(tape, inputs, extent);
            const field::NodeId output = tape.outputs[0];
            // A value that is not finite is passed on, for the field that reads it to report.
            static_cast<void>(space.runner.emit(tape, output, program_.kernels(tape.steps[output].type),
                                                {out + row * stride + column, {1, stride, 0}}));
        }
    }
}

field::Interval Source::bound(Range x, Range z) const {
    const Lease<Workspace> lease;
    const std::array box{field::Interval::of(x), field::Interval::of(z), field::Interval::of(0.0)};
    const field::Interval exact = lease.get().editor.bound(program_.whole, box, true)[program_.whole.outputs[0]];
    return {static_cast<float>(exact.low), static_cast<float>(exact.high), exact.maybe_nan};
}

void Source::points(const double* x, const double* z, std::size_t count, float* out) const {
    if (count == 1) {
        *out = evaluate(program_, *x, *z, 0);
    } else if (count > 1) {
        static_cast<void>(evaluate(program_, {x, z, nullptr}, count, std::array{out}, 1));
    }
}

}  // namespace drumlin::erosion
