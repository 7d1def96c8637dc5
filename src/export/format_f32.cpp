#include <bit>

#include "export/format.hpp"
#include "export/pass.hpp"

namespace drumlin::exporting {

static_assert(std::endian::native == std::endian::little, "floats are written as they lie in memory");

Result<Written> write_floats(const Job& job, std::string_view header) {
    using Samples = std::vector<float>;
    const auto make = [&](const Piece& piece, Samples& samples) { return sample_piece(job, piece, samples); };
    const auto take = [&](const Samples& samples) { return job.output.write(std::as_bytes(std::span(samples))); };
    return sample_count(job.grid)
        .and_then([&](std::uint64_t count) { return job.output.reserve(header.size() + count * sizeof(float)); })
        .and_then([&] { return job.output.write(header); })
        .and_then([&] { return Pass(job, job.grid, {.bytes_per_sample = sizeof(float)}).run<Samples>(make, take); })
        .map([] { return Written{}; });
}

constinit const Format kF32Format{
    .about = {.name = "f32", .extension = ".f32", .summary = "bare little-endian 32-bit floats"},
    .takes = {.field = true, .y = true, .detail = true, .tile = true, .shard = true},
    .write = [](const Job& job) { return write_floats(job, {}); },
};

}  // namespace drumlin::exporting
