// One bare line of values for each row, and layer after layer.

#include <charconv>
#include <cmath>

#include "export/format.hpp"
#include "export/pass.hpp"

namespace drumlin::exporting {
namespace {

/// Whole numbers below this are written in full.
constexpr float kLargestPlain = 1e15F;
/// With a sign and a separator.
constexpr std::size_t kLongestCell = 17;

/// The shortest text that reads back as the same float, except that 1000000 is not 1e+06.
char* write_number(float value, char* out) {
    if (std::abs(value) < kLargestPlain) {
        const auto whole = static_cast<std::int64_t>(value);
        if (static_cast<float>(whole) == value) return std::to_chars(out, out + kLongestCell, whole).ptr;
    }
    return std::to_chars(out, out + kLongestCell, value).ptr;
}

struct Buffers {
    std::vector<float> samples;
    std::vector<char> text;
    std::size_t length = 0;
};

void write_cells(const Window& window, bool ends_rows, Buffers& buffers) {
    buffers.text.resize(buffers.samples.size() * kLongestCell);
    char* out = buffers.text.data();
    for (std::size_t row = 0; row < buffers.samples.size(); row += window.width) {
        for (const float value : std::span(buffers.samples).subspan(row, window.width)) {
            out = write_number(value, out);
            *out++ = ',';
        }
        if (ends_rows) out[-1] = '\n';
    }
    buffers.length = out - buffers.text.data();
}

Result<Written> export_csv(const Job& job) {
    const auto make = [&](const Piece& piece, Buffers& buffers) {
        return sample_piece(job, piece, buffers.samples).map([&] {
            write_cells(piece.window, piece.window.column + piece.window.width == job.grid.x.count, buffers);
        });
    };
    const auto take = [&](const Buffers& buffers) {
        return job.output.write(std::string_view(buffers.text.data(), buffers.length));
    };
    const Pass pass(job, job.grid, {.bytes_per_sample = sizeof(float) + kLongestCell});
    return sample_count(job.grid)
        .and_then([&](std::uint64_t count) { return job.output.check_room(2 * count); })
        .and_then([&] { return pass.run<Buffers>(make, take); })
        .map([] { return Written{}; });
}

}  // namespace

constinit const Format kCsvFormat{
    .about = {.name = "csv", .extension = ".csv", .summary = "one bare line of values for each row", .is_text = true},
    .takes = {.field = true, .y = true, .detail = true, .tile = true, .shard = true},
    .write = export_csv,
};

}  // namespace drumlin::exporting
