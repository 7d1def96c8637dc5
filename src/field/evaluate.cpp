#include "field/evaluate.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include "base/float_mode.hpp"
#include "base/lease.hpp"
#include "base/parallel.hpp"
#include "field/runner.hpp"

namespace drumlin::field {
namespace {

constexpr std::size_t kLongestSide = 1024;
constexpr std::size_t kPointBatch = 1024;
// Bounding a tape costs about as much as running it on this many samples.
constexpr std::size_t kFewestWorthPruning = 200;
// What one thread's buffers may hold, in samples: a huge recipe gets smaller tiles, not more memory.
constexpr std::size_t kBufferSamples = std::size_t{1} << 21;
// Below this many samples times steps, waking other threads costs more than it saves.
constexpr std::size_t kLeastSharedWork = std::size_t{1} << 19;

struct Stage {
    TapeEditor editor;
    Runner runner;

    const Tape& specialise(const Tape& tape, std::span<const Interval> inputs, std::size_t samples) {
        return tape.decides && samples >= kFewestWorthPruning ? editor.shorten(tape, inputs) : tape;
    }
};

struct Workspace {
    Stage flat;
    Stage main;
    Tape tall;
    std::vector<Axes> axes;
    alignas(64) std::array<std::array<double, kLongestSide + kMaxLanes>, kAxisCount> coordinates{};
    std::vector<const void*> inputs{coordinates[kX].data(), coordinates[kZ].data(), coordinates[kY].data()};
    std::vector<Interval> intervals = std::vector<Interval>(kAxisCount);
};

// Calls `work(workspace, i)` for each i below `jobs`, and tells whether all returned true.
template <class Work>
bool all_jobs(std::size_t jobs, std::size_t cost, unsigned threads, const Work& work) {
    std::atomic<bool> good = true;
    // Cheap jobs go as one, which leaves the threads to a sampler with work of its own to share.
    const bool as_one = cost < kLeastSharedWork;
    share_out(as_one ? 1 : jobs, threads, [&](std::size_t begin, std::size_t end) {
        const Lease<Workspace> lease;
        for (std::size_t i = begin; i != (as_one ? jobs : end); ++i) {
            if (!work(lease.get(), i)) good.store(false, std::memory_order_relaxed);
        }
    });
    return good;
}

std::size_t most_samples(const Program& program) {
    const std::size_t buffers = program.whole.slots[1] + program.whole.slots[2] + program.flat.outputs.size() + 1;
    return std::max(kBufferSamples / buffers, kMaxLanes);
}

// Small tiles stay in the cache between steps and prune well; large ones spread the set-up of each noise.
Extent choose_tile(const Program& program, const Extent& size, unsigned threads) {
    const bool layered = size[kY] > 1;
    Extent tile = layered ? Extent{64, 16, 16} : Extent{128, 64, 1};
    if (program.direct) {
        // A lone noise needs no buffer, so only sharing the work out keeps its tiles short.
        tile = layered ? Extent{128, 64, 256} : Extent{kLongestSide, kLongestSide, 1};
        if (threads != 1) tile[kZ] = layered ? 16 : 128;
    }
    const auto volume = [&] { return tile[kX] * tile[kZ] * tile[kY]; };
    const std::size_t wanted = std::min(volume(), most_samples(program));
    for (std::size_t axis = 0; axis < kAxisCount; ++axis) tile[axis] = std::min(tile[axis], size[axis]);
    while (volume() > wanted) *std::max_element(tile.rbegin(), tile.rend()) /= 2;
    // A thin request gets tiles as full as any other.
    for (std::size_t axis = 0; axis < kAxisCount; ++axis) {
        tile[axis] = std::min({tile[axis] * (wanted / volume()), size[axis], kLongestSide});
    }
    return tile;
}

class GridRequest {
  public:
    GridRequest(const Program& program, const Grid& grid, std::span<float* const> out, unsigned threads)
        : program_(program),
          axes_{grid.x, grid.z, grid.y.value_or(Axis{})},
          size_{static_cast<std::size_t>(grid.x.count), static_cast<std::size_t>(grid.z.count),
                static_cast<std::size_t>(axes_[kY].count)},
          tile_(choose_tile(program, size_, threads)),
          stride_{1, size_[kX], size_[kX] * size_[kZ]},
          out_(out) {}

    [[nodiscard]] bool run(unsigned threads) const {
        const std::size_t across = divide_up(size_[kX], tile_[kX]);
        const std::size_t cost = size_[kX] * size_[kZ] * size_[kY] * program_.whole.steps.size();
        return all_jobs(across * divide_up(size_[kZ], tile_[kZ]), cost, threads, [&](Workspace& space, std::size_t i) {
            return column(space, i % across * tile_[kX], i / across * tile_[kZ]);
        });
    }

    // For an unoptimised program: no grid path, hoisting or pruning.
    [[nodiscard]] bool run_as_points(unsigned threads) const {
        const std::size_t count = size_[kX] * size_[kZ] * size_[kY];
        const StandardFloatMode mode;
        std::array<std::vector<double>, kAxisCount> positions;
        for (std::size_t axis = 0; axis < kAxisCount; ++axis) {
            for (std::size_t i = 0; i < count; ++i) {
                const auto index = static_cast<std::int64_t>(i / stride_[axis] % size_[axis]);
                positions[axis].push_back(axes_[axis].position(index));
            }
        }
        return evaluate(program_, {positions[kX].data(), positions[kZ].data(), positions[kY].data()}, count, out_,
                        threads);
    }

  private:
    // Makes the tile that starts at sample `first` of this axis the current one, and gives its length.
    std::size_t place(Workspace& space, std::size_t axis, std::size_t first) const {
        const std::size_t count = std::min(tile_[axis], size_[axis] - first);
        double* positions = space.coordinates[axis].data();
        axes_[axis].slice(static_cast<std::int64_t>(first), static_cast<std::int64_t>(count)).positions(positions);
        space.intervals[axis] = Interval::of({positions[0], positions[count - 1]});
        return count;
    }

    // Adds what does not depend on y to the inputs, and gives the tape that reads them. The exact ranges of those
    // values prune far better than derived ones: they tell which layers lie wholly above or below the ground.
    const Tape& hoist(Workspace& space, const Extent& extent) const {
        const Tape& flat = space.flat.specialise(program_.flat, space.intervals, extent[kX] * extent[kZ]);
        space.inputs.resize(kAxisCount + flat.outputs.size());
        space.intervals.resize(space.inputs.size());
        if (flat.outputs.empty()) return program_.tall;
        space.flat.runner.run_grid(flat, space.inputs, extent);
        for (std::size_t i = 0; i < flat.outputs.size(); ++i) {
            const Step& step = flat.steps[flat.outputs[i]];
            const void* values = space.flat.runner.value(flat.outputs[i]);
            space.inputs[kAxisCount + i] = values;
            if (!program_.tall.decides) continue;
            space.intervals[kAxisCount + i] =
                program_.kernels(step.type).measure(values, sample_count(step.axes, extent));
        }
        if (&flat == &program_.flat) return program_.tall;

        // Pruning may have left some of those values with fewer axes.
        space.axes = {bit_of(kX), bit_of(kZ), bit_of(kY)};
        for (const NodeId output : flat.outputs) space.axes.push_back(flat.steps[output].axes);
        space.main.editor.narrow(program_.tall, program_.tall.outputs, space.axes, space.tall);
        space.main.editor.finish(space.tall);
        return space.tall;
    }

    bool column(Workspace& space, std::size_t x, std::size_t z) const {
        Extent extent{place(space, kX, x), place(space, kZ, z), 1};
        const Tape& full = size_[kY] > 1 ? hoist(space, extent) : program_.whole;
        bool finite = true;
        for (std::size_t y = 0; y < size_[kY]; y += tile_[kY]) {
            extent[kY] = place(space, kY, y);
            const Tape& tape = space.main.specialise(full, space.intervals, extent[kX] * extent[kZ] * extent[kY]);
            const std::size_t first = x + z * stride_[kZ] + y * stride_[kY];
            const Destination straight{out_[0] + first, stride_};
            if (space.main.runner.run_grid(tape, space.inputs, extent, program_.direct ? &straight : nullptr)) continue;
            for (std::size_t i = 0; i < out_.size(); ++i) {
                const NodeId output = tape.outputs[i];
                finite &= space.main.runner.emit(tape, output, program_.kernels(tape.steps[output].type),
                                                 {out_[i] + first, stride_});
            }
        }
        return finite;
    }

    const Program& program_;
    std::array<Axis, kAxisCount> axes_;
    Extent size_;
    Extent tile_;
    Extent stride_;
    std::span<float* const> out_;
};

bool run_batch(const Program& program, Workspace& space, std::array<const double*, kAxisCount> coordinates,
               std::size_t count, std::span<float* const> out, std::size_t first) {
    bool in_world = true;
    const auto measure = [&] {
        for (std::size_t axis = 0; axis < kAxisCount; ++axis) {
            const double* values = coordinates[axis];
            space.intervals[axis] =
                values == nullptr ? Interval::of(0.0) : program.kernels(Type::f64).measure(values, count);
            in_world = in_world && space.intervals[axis].magnitude() <= kWorldLimit;
        }
    };
    std::array<const void*, kAxisCount> inputs{};
    for (std::size_t axis = 0; axis < kAxisCount; ++axis) {
        // The caller's array has no padding, so a ragged last batch is copied.
        const double* values = coordinates[axis];
        const bool copied = values != nullptr && count % kMaxLanes != 0;
        if (copied) std::copy_n(values, count, space.coordinates[axis].data());
        inputs[axis] = copied || values == nullptr ? space.inputs[axis] : values;
    }

    // Unless pruning needs them first, positions are measured last: by then the run has fetched them.
    const bool prunes = program.whole.decides && program.optimised;
    if (prunes) measure();
    const Tape& tape =
        prunes && in_world ? space.main.specialise(program.whole, space.intervals, count) : program.whole;
    const bool direct = program.direct && &tape == &program.whole && count % kMaxLanes == 0;
    space.main.runner.run_points(tape, inputs, count, direct ? out[0] + first : nullptr);
    const auto well_inside = [&](const double* values) {
        return values == nullptr || program.kernels(Type::f64).surely_within(values, count, kWorldLimit);
    };
    if (!prunes && !std::ranges::all_of(coordinates, well_inside)) measure();
    if (direct) return in_world;
    bool finite = true;
    for (std::size_t i = 0; i < out.size(); ++i) {
        const NodeId output = tape.outputs[i];
        finite &= program.kernels(tape.steps[output].type)
                      .emit(space.main.runner.operand(tape, output), count, out[i] + first);
    }
    return finite && in_world;
}

}  // namespace

bool evaluate(const Program& program, const Grid& grid, std::span<float* const> out, unsigned threads) {
    const GridRequest request(program, grid, out, threads);
    return program.optimised ? request.run(threads) : request.run_as_points(threads);
}

bool evaluate(const Program& program, const std::array<const double*, kAxisCount>& coordinates, std::size_t count,
              std::span<float* const> out, unsigned threads) {
    const std::size_t batch = std::min(kPointBatch, most_samples(program) / kMaxLanes * kMaxLanes);
    // A point costs several times what a sample of a grid does.
    const std::size_t cost = 8 * count * program.whole.steps.size();
    return all_jobs(divide_up(count, batch), cost, threads, [&](Workspace& space, std::size_t i) {
        const std::size_t first = i * batch;
        std::array<const double*, kAxisCount> part = coordinates;
        for (const double*& values : part) values = values == nullptr ? nullptr : values + first;
        return run_batch(program, space, part, std::min(batch, count - first), out, first);
    });
}

float evaluate(const Program& program, double x, double z, double y) {
    const StandardFloatMode mode;
    const Lease<Workspace> lease;
    Workspace& space = lease.get();
    // Whole vectors are written, because reading one back from a lone store stalls.
    std::fill_n(space.coordinates[kX].data(), kMaxLanes, x);
    std::fill_n(space.coordinates[kZ].data(), kMaxLanes, z);
    std::fill_n(space.coordinates[kY].data(), kMaxLanes, y);
    space.main.runner.run_points(program.whole, space.inputs, 1);
    const NodeId output = program.whole.outputs[0];
    return static_cast<float>(read_value(program.whole.steps[output].type, space.main.runner.value(output))) + 0.0F;
}

}  // namespace drumlin::field
