#include <algorithm>

#include "export/height_scale.hpp"

namespace drumlin::exporting {
namespace {

Result<Written> write_r16(const Job& job) {
    const auto write = [&](const HeightScale& scale, Range share) {
        return write_height_raw(job, scale, FirstRow::north, share);
    };
    return job.output.reserve(2 * job.grid.x.count * job.grid.z.count)
        .and_then([&] { return with_height_scale(job, write, 0.45); })
        .map([](Range range) { return Written{.range = range}; });
}

}  // namespace

Result<void> write_height_raw(const Job& job, const HeightScale& scale, FirstRow first, Range share) {
    struct Buffers {
        Window window;
        std::vector<float> samples;
        std::vector<std::uint8_t> bytes;
    };
    const auto make = [&](const Piece& piece, Buffers& buffers) {
        buffers.window = piece.window;
        buffers.bytes.resize(2 * piece.window.width * piece.window.height);
        return scale.sample(job, piece.window, std::endian::little, buffers.samples, buffers.bytes);
    };
    const auto take = [&](Buffers& buffers) {
        const auto bytes = std::as_bytes(std::span(buffers.bytes));
        if (first == FirstRow::north) return job.output.write(bytes);
        const auto [column, row, width, height] = buffers.window;
        const auto start = [&, length = 2 * width](std::int64_t index) {
            return buffers.bytes.data() + index * length;
        };
        for (std::int64_t i = 0; i < height / 2; ++i) std::swap_ranges(start(i), start(i + 1), start(height - 1 - i));
        return job.output.write_at(2 * ((job.grid.z.count - row - height) * job.grid.x.count + column), bytes);
    };
    return Pass(job, job.grid, {.bytes_per_sample = sizeof(float) + 2, .share = share}).run<Buffers>(make, take);
}

constinit const Format kR16Format{
    .about = {.name = "r16", .extension = ".r16", .summary = "bare little-endian 16-bit heights"},
    .takes = {.field = true, .range = true, .detail = true, .tile = true, .shard = true},
    .write = write_r16,
    .other_extension = ".raw",
};

}  // namespace drumlin::exporting
