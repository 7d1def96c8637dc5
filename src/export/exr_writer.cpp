// Each row is compressed alone, as in the format's ZIPS method. A table of the rows' places comes before them. A stream
// cannot go back to fill it in, so there the rows are made twice.

#include "export/exr_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "export/bytes.hpp"
#include "export/deflater.hpp"
#include "export/kernels.hpp"

namespace drumlin::exporting {
namespace {

constexpr std::int64_t kWidestExr = 1 << 19;
constexpr std::int64_t kTallestExr = std::numeric_limits<std::int32_t>::max() / 2;

std::string attribute(const std::string& name, const std::string& type, const std::string& value) {
    return name + '\0' + type + '\0' + packed(static_cast<std::int32_t>(value.size())) + value;
}

std::string exr_header(const Grid& grid, std::string_view channels) {
    constexpr std::int32_t kMagic = 20000630;
    constexpr std::int32_t kVersion = 2;
    constexpr std::int32_t kFloatType = 2;
    constexpr std::uint8_t kZips = 2;
    std::string list;
    for (const char name : channels) list += packed(name, '\0', kFloatType, 0, 1, 1);
    const std::string window =
        packed(0, 0, static_cast<std::int32_t>(grid.x.count - 1), static_cast<std::int32_t>(grid.z.count - 1));
    return packed(kMagic, kVersion) + attribute("channels", "chlist", list + '\0') +
           attribute("compression", "compression", packed(kZips)) + attribute("dataWindow", "box2i", window) +
           attribute("displayWindow", "box2i", window) + attribute("lineOrder", "lineOrder", packed('\0')) +
           attribute("pixelAspectRatio", "float", packed(1.0F)) +
           attribute("screenWindowCenter", "v2f", packed(0.0F, 0.0F)) +
           attribute("screenWindowWidth", "float", packed(1.0F)) + '\0';
}

struct ExrRows {
    std::int64_t first = 0;
    std::string bytes;
    std::vector<std::uint64_t> starts;  ///< Of each row, in `bytes`.

    std::vector<float> samples;
    std::vector<std::uint8_t> plain;
    std::vector<std::uint8_t> differences;
    Deflater deflater;

    Result<void> add(std::span<const float> row, std::size_t channels, Simd simd) {
        plain.clear();
        const auto* values = reinterpret_cast<const std::uint8_t*>(row.data());
        for (std::size_t i = 0; i < channels; ++i) plain.insert(plain.end(), values, values + row.size_bytes());
        differences.resize(plain.size());
        exr_differences(simd, plain, differences);
        const auto small = deflater.deflate(differences, Deflater::Wrapping::zlib);
        if (!small) return tl::unexpected(small.error());
        // Readers know a plain row by its length.
        const std::span<const std::uint8_t> data = small->size() < plain.size() ? *small : plain;
        const auto number = static_cast<std::int32_t>(first + std::ssize(starts));
        starts.push_back(bytes.size());
        bytes += packed(number, static_cast<std::int32_t>(data.size()));
        bytes.append(reinterpret_cast<const char*>(data.data()), data.size());
        return {};
    }
};

/// Calls `take` with each run of rows in turn, once their `starts` count from `start`.
Result<void> for_each_run(const Job& job, std::size_t channels, const ExrSampler& sample, const Plan& plan,
                          std::uint64_t start, const std::function<Result<void>(const ExrRows&)>& take) {
    const auto make = [&](const Piece& piece, ExrRows& rows) {
        const Window& window = piece.window;
        rows.first = window.row;
        rows.bytes.clear();
        rows.starts.clear();
        Result<void> made = sample(window, rows.samples);
        for (std::int64_t row = 0; made && row < window.height; ++row)
            made =
                rows.add(std::span(rows.samples).subspan(row * window.width, window.width), channels, job.world.simd());
        return made;
    };
    return Pass(job, job.grid, plan).run<ExrRows>(make, [&](ExrRows& rows) {
        for (std::uint64_t& offset : rows.starts) offset += start;
        start += rows.bytes.size();
        return take(rows);
    });
}

}  // namespace

Result<void> write_exr(const Job& job, std::string_view channels, const ExrSampler& sample, Plan plan) {
    const std::int64_t width = job.grid.x.count;
    const std::int64_t height = job.grid.z.count;
    if (width > kWidestExr || height > kTallestExr) {
        return fail(fmt::format("an EXR cannot be {} by {}: the most allowed is {} by {}", width, height, kWidestExr,
                                kTallestExr),
                    "use --tile, or a smaller --size with a larger --step");
    }
    Output& output = job.output;
    const std::string header = exr_header(job.grid, channels);
    const auto place_in_table = [&](std::int64_t row) { return header.size() + row * sizeof(std::uint64_t); };
    plan.bytes_per_sample += sizeof(float) * (1 + channels.size());
    const auto pass = [&, share = plan.share](double from, double to, const auto& take) {
        plan.share = part_of(share, from, to);
        return for_each_run(job, channels.size(), sample, plan, place_in_table(height), take);
    };
    // The true size is known only at the end. Terrain seldom shrinks further than this.
    return output.check_room(width * height / 4).and_then([&] { return output.write(header); }).and_then([&] {
        if (output.target()) {
            return pass(0, 1, [&](const ExrRows& rows) {
                return output.write_at(rows.starts.front(), std::as_bytes(std::span(rows.bytes))).and_then([&] {
                    return output.write_at(place_in_table(rows.first), std::as_bytes(std::span(rows.starts)));
                });
            });
        }
        return pass(0, 0.5, [&](const ExrRows& rows) { return output.write(std::as_bytes(std::span(rows.starts))); })
            .and_then([&] { return pass(0.5, 1, [&](const ExrRows& rows) { return output.write(rows.bytes); }); });
    });
}

Result<void> write_height_exr(const Job& job, Range share) {
    const auto sample = [&](const Window& window, std::vector<float>& samples) {
        return sample_piece(job, {.window = window}, samples);
    };
    return write_exr(job, "BGR", sample, {.share = share});
}

constinit const Format kExrFormat{
    .about = {.name = "exr", .extension = ".exr", .summary = "32-bit floats as OpenEXR"},
    .takes = {.field = true, .detail = true, .tile = true, .shard = true},
    .write =
        [](const Job& job) {
            return write_height_exr(job, {0, 1}).map([] { return Written{}; });
        },
};

}  // namespace drumlin::exporting
