// A PNG holds one zlib stream, which libpng can only compress on one thread. Here each piece is deflated alone
// and ends on a byte boundary, so the pieces join into such a stream; each is an IDAT chunk of its own.

#include "export/png_writer.hpp"

#include <crc.h>
#include <fmt/core.h>
#include <igzip_lib.h>

#include <algorithm>
#include <array>

#include "export/deflater.hpp"

namespace drumlin::exporting {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr std::int64_t kLongestSide = 0x7fffffff;
constexpr std::size_t kChunkHead = 8;  ///< Length and type.
constexpr std::size_t kChunkTail = 4;  ///< CRC.
/// Subtracts the row above. On smooth heights it compresses a tenth better than Paeth's filter, and on rough ones
/// nearly as well.
constexpr std::uint8_t kUpFilter = 2;

struct Layout {
    std::size_t pixel_bytes;
    std::uint8_t bit_depth;
    std::uint8_t colour_type;
};

Layout layout_of(PngPixel pixel) {
    constexpr std::array<Layout, 4> kLayouts{{{1, 8, 0}, {2, 16, 0}, {3, 8, 2}, {4, 8, 6}}};  // As `PngPixel` runs.
    return kLayouts.at(static_cast<std::size_t>(pixel));
}

void store_big_endian(std::uint64_t value, std::uint8_t* out) {
    for (int byte = 0; byte < 4; ++byte) out[byte] = static_cast<std::uint8_t>(value >> (24 - 8 * byte));
}

/// Fills in the head and tail of a chunk whose data is in place.
void seal_chunk(std::string_view type, std::span<std::uint8_t> chunk) {
    const std::size_t length = chunk.size() - kChunkHead - kChunkTail;
    store_big_endian(length, chunk.data());
    std::ranges::copy(type, &chunk[4]);
    store_big_endian(crc32_gzip_refl(0, &chunk[4], type.size() + length), &chunk[kChunkHead + length]);
}

void append_chunk(std::string_view type, std::span<const std::uint8_t> data, Bytes& out) {
    const std::size_t start = out.size();
    out.resize(start + kChunkHead + data.size() + kChunkTail);
    std::ranges::copy(data, &out[start + kChunkHead]);
    seal_chunk(type, std::span(out).subspan(start));
}

Bytes opening(const PngShape& shape) {
    const Layout layout = layout_of(shape.pixel);
    constexpr std::array<std::uint8_t, 2> kZlibHeader{0x78, 0x01};
    std::array<std::uint8_t, 13> header{};
    store_big_endian(shape.width, header.data());
    store_big_endian(shape.height, &header[4]);
    header[8] = layout.bit_depth;
    header[9] = layout.colour_type;

    Bytes bytes{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    append_chunk("IHDR", header, bytes);
    append_chunk("IDAT", kZlibHeader, bytes);
    return bytes;
}

Bytes closing(std::uint32_t adler) {
    std::array<std::uint8_t, 6> end{Deflater::kEnd[0], Deflater::kEnd[1]};  // Then the checksum.
    store_big_endian(adler, &end[2]);
    Bytes bytes;
    append_chunk("IDAT", end, bytes);
    append_chunk("IEND", {}, bytes);
    return bytes;
}

/// The Adler-32 (RFC 1950) of two runs of bytes, from that of each.
std::uint32_t join_adler(std::uint64_t first, std::uint64_t second, std::uint64_t second_length) {
    constexpr std::uint64_t kModulus = 65521;
    const std::uint64_t first_sum = (first & 0xffff) + kModulus - 1;  // Each run's sum starts from 1.
    const std::uint64_t low = (first_sum + (second & 0xffff)) % kModulus;
    const std::uint64_t high = ((first >> 16) + (second >> 16) + second_length * first_sum) % kModulus;
    return static_cast<std::uint32_t>(high << 16 | low);
}

PngsPainter of_one(const PngPainter& paint) {
    return [&](const Window& window, std::span<PngCanvas> canvases) { return paint(window, canvases.front()); };
}

}  // namespace

class PngWriter::Encoder {
  public:
    Result<void> encode(const Window& window, std::size_t pixel_bytes, std::size_t pictures, const PngsPainter& paint) {
        const std::int64_t above = window.row > 0 ? 1 : 0;
        const Window painted{window.column, window.row - above, window.width, window.height + above};
        canvases_.resize(pictures);
        pieces_.resize(pictures);
        for (PngCanvas& canvas : canvases_) canvas.pixels.resize(painted.width * painted.height * pixel_bytes);
        Result<void> made = paint(painted, canvases_);
        for (std::size_t i = 0; made && i < pictures; ++i) {
            filter(canvases_[i], window, window.width * pixel_bytes);
            made = deflater_.deflate(filtered_, Deflater::Wrapping::piece).map([&](std::span<const std::uint8_t> data) {
                pieces_[i].adler = isal_adler32(1, filtered_.data(), filtered_.size());
                pieces_[i].chunk.clear();
                append_chunk("IDAT", data, pieces_[i].chunk);
            });
        }
        return made;
    }

    [[nodiscard]] std::span<const std::uint8_t> chunk(std::size_t picture) const { return pieces_[picture].chunk; }
    [[nodiscard]] std::uint32_t adler_after(std::uint32_t before, std::size_t picture) const {
        return join_adler(before, pieces_[picture].adler, filtered_.size());
    }

  private:
    struct Compressed {
        Bytes chunk;
        std::uint32_t adler = 1;
    };

    void filter(const PngCanvas& canvas, const Window& window, std::size_t row_bytes) {
        const bool starts_rows = window.column == 0;
        filtered_.resize((row_bytes + (starts_rows ? 1 : 0)) * window.height);
        std::uint8_t* out = filtered_.data();
        const std::uint8_t* row = &canvas.pixels[window.row > 0 ? row_bytes : 0];
        for (std::int64_t z = window.row; z < window.row + window.height; ++z, row += row_bytes) {
            if (starts_rows) *out++ = kUpFilter;
            out = z == 0 ? std::copy_n(row, row_bytes, out)
                         : std::transform(row, row + row_bytes, row - row_bytes, out, std::minus<std::uint8_t>());
        }
    }

    std::vector<PngCanvas> canvases_;
    Bytes filtered_;
    Deflater deflater_;
    std::vector<Compressed> pieces_;
};

Result<void> PngWriter::begin() {
    const Bytes bytes = opening(shape_);
    return output_.write(std::as_bytes(std::span(bytes)));
}

Result<void> PngWriter::add(const Encoder& piece, std::size_t picture) {
    adler_ = piece.adler_after(adler_, picture);
    return output_.write(std::as_bytes(piece.chunk(picture)));
}

Result<void> PngWriter::add_rows(std::int64_t count, const PngPainter& paint) {
    constexpr std::int64_t kRowsAtOnce = 64;
    Encoder piece;
    for (const std::int64_t end = next_row_ + count; next_row_ < end;) {
        const Window rows{0, next_row_, shape_.width, std::min(kRowsAtOnce, end - next_row_)};
        auto added = piece.encode(rows, layout_of(shape_.pixel).pixel_bytes, 1, of_one(paint)).and_then([&] {
            return add(piece, 0);
        });
        if (!added) return added;
        next_row_ += rows.height;
    }
    return {};
}

Result<void> PngWriter::end() {
    const Bytes bytes = closing(adler_);
    return output_.write(std::as_bytes(std::span(bytes)));
}

Result<void> check_png_fits(const Output& output, const PngShape& shape) {
    if (std::max(shape.width, shape.height) > kLongestSide) {
        return fail(fmt::format("a PNG cannot be {} by {}: the longest side allowed is {}", shape.width, shape.height,
                                kLongestSide),
                    "use a smaller --size with a larger --step");
    }
    // The true size is known only at the end, which could be hours away. Terrain seldom shrinks further than this.
    constexpr std::uint64_t kBestRatio = 16;
    return output.check_room(shape.width * shape.height * layout_of(shape.pixel).pixel_bytes / kBestRatio);
}

Result<void> write_png(Output& output, const PngShape& shape, std::span<const std::uint8_t> pixels) {
    const std::size_t row_bytes = shape.width * layout_of(shape.pixel).pixel_bytes;
    const auto copy_rows = [&](const Window& rows, PngCanvas& canvas) {
        std::ranges::copy(pixels.subspan(rows.row * row_bytes, canvas.pixels.size()), canvas.pixels.begin());
        return Result<void>();
    };
    PngWriter writer(output, shape);
    return writer.begin().and_then([&] { return writer.add_rows(shape.height, copy_rows); }).and_then([&] {
        return writer.end();
    });
}

Result<void> write_png(Output& output, const Bitmap& bitmap) {
    static_assert(sizeof(Bitmap::Texel) == 4);
    return write_png(output, {bitmap.width, bitmap.height, PngPixel::rgba8},
                     {reinterpret_cast<const std::uint8_t*>(bitmap.texels.data()), 4 * bitmap.texels.size()});
}

Result<void> write_pngs(const Job& job, std::span<Output> outputs, const PngShape& shape, const PngsPainter& paint,
                        Plan plan) {
    using Encoder = PngWriter::Encoder;
    const std::size_t pixel_bytes = layout_of(shape.pixel).pixel_bytes;
    std::vector<PngWriter> writers;
    writers.reserve(outputs.size());
    for (Output& output : outputs) writers.emplace_back(output, shape);
    const auto for_all = [&](const auto& step) {
        Result<void> done;
        for (std::size_t i = 0; done && i < writers.size(); ++i) done = step(i);
        return done;
    };
    const auto make = [&](const Piece& piece, Encoder& encoder) {
        return encoder.encode(piece.window, pixel_bytes, writers.size(), paint);
    };
    const auto take = [&](const Encoder& encoder) {
        return for_all([&](std::size_t i) { return writers[i].add(encoder, i); });
    };
    plan.bytes_per_sample += sizeof(float) + 2 * pixel_bytes * (writers.size() + 1);
    const Pass pass(job, {.x = {.count = shape.width}, .z = {.count = shape.height}}, plan);
    return for_all([&](std::size_t i) { return writers[i].begin(); })
        .and_then([&] { return pass.run<Encoder>(make, take); })
        .and_then([&] { return for_all([&](std::size_t i) { return writers[i].end(); }); });
}

Result<void> write_png(const Job& job, const PngShape& shape, const PngPainter& paint, Plan plan) {
    return write_pngs(job, {&job.output, 1}, shape, of_one(paint), plan);
}

}  // namespace drumlin::exporting
