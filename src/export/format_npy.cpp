// NumPy's array file, version 1.0.

#include <fmt/core.h>

#include "export/format.hpp"

namespace drumlin::exporting {

std::string npy_header(std::string_view type, const Grid& grid) {
    using namespace std::string_view_literals;
    constexpr std::string_view kMagic = "\x93NUMPY\x01\x00"sv;
    // The data must start on a multiple of 64 bytes, and this holds any shape of up to 2^60 samples.
    constexpr std::size_t kHeaderBytes = 128;
    constexpr std::size_t kTextBytes = kHeaderBytes - kMagic.size() - 2;

    const std::string layers = grid.y ? fmt::format("{}, ", grid.y->count) : "";
    const std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}, {}), }}", type,
                                         layers, grid.z.count, grid.x.count);
    return fmt::format("{}{}{}{:<{}}\n", kMagic, char{kTextBytes}, '\0', text, kTextBytes - 1);
}

constinit const Format kNpyFormat{
    .about = {.name = "npy", .extension = ".npy", .summary = "32-bit floats for NumPy, shaped (z, x) or (y, z, x)"},
    .takes = {.field = true, .y = true, .detail = true, .tile = true, .shard = true},
    .write = [](const Job& job) { return write_floats(job, npy_header("<f4", job.grid)); },
};

}  // namespace drumlin::exporting
