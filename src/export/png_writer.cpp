// A PNG holds one zlib stream, which libpng can only compress on one thread. Here each piece is deflated alone
// and ends on a byte boundary, so the pieces join into such a stream; each is an IDAT chunk of its own.

#include "export/png_writer.hpp"

#include <fmt/core.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <memory>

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
    std::array<std::uint8_t, 6> end{0x03, 0x00};  // An empty final block, then the checksum.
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

}  // namespace

class PngWriter::Encoder {
  public:
    Result<void> encode(const Window& window, std::size_t pixel_bytes, const PngPainter& paint) {
        const std::int64_t above = window.row > 0 ? 1 : 0;
        const Window painted{window.column, window.row - above, window.width, window.height + above};
        canvas_.pixels.resize(painted.width * painted.height * pixel_bytes);
        return paint(painted, canvas_).and_then([&] {
            filter(window, window.width * pixel_bytes);
            adler_ = isal_adler32(1, filtered_.data(), filtered_.size());
            return deflate();
        });
    }

    [[nodiscard]] std::span<const std::uint8_t> chunk() const { return std::span(chunk_).first(chunk_bytes_); }
    [[nodiscard]] std::uint32_t adler_after(std::uint32_t before) const {
        return join_adler(before, adler_, filtered_.size());
    }

  private:
    void filter(const Window& window, std::size_t row_bytes) {
        const bool starts_rows = window.column == 0;
        filtered_.resize((row_bytes + (starts_rows ? 1 : 0)) * window.height);
        std::uint8_t* out = filtered_.data();
        const std::uint8_t* row = &canvas_.pixels[window.row > 0 ? row_bytes : 0];
        for (std::int64_t z = window.row; z < window.row + window.height; ++z, row += row_bytes) {
            if (starts_rows) *out++ = kUpFilter;
            out = z == 0 ? std::copy_n(row, row_bytes, out)
                         : std::transform(row, row + row_bytes, row - row_bytes, out, std::minus<std::uint8_t>());
        }
    }

    Result<void> deflate() {
        // Data that will not shrink is stored, at five bytes more for each 64 KB.
        const std::size_t most = filtered_.size() + filtered_.size() / 1024 + ISAL_DEF_MAX_HDR_SIZE;
        chunk_.resize(kChunkHead + most + kChunkTail);
        workspace_.resize(ISAL_DEF_LVL1_DEFAULT);

        isal_deflate_stateless_init(stream_.get());
        stream_->level = 1;
        stream_->level_buf = workspace_.data();
        stream_->level_buf_size = static_cast<std::uint32_t>(workspace_.size());
        stream_->flush = FULL_FLUSH;
        stream_->next_in = filtered_.data();
        stream_->avail_in = static_cast<std::uint32_t>(filtered_.size());
        stream_->next_out = &chunk_[kChunkHead];
        stream_->avail_out = static_cast<std::uint32_t>(most);
        if (const int status = isal_deflate_stateless(stream_.get()); status != COMP_OK) {
            return fail(fmt::format("the compressor failed with status {}", status));
        }
        chunk_bytes_ = kChunkHead + stream_->total_out + kChunkTail;
        seal_chunk("IDAT", std::span(chunk_).first(chunk_bytes_));
        return {};
    }

    PngCanvas canvas_;
    Bytes filtered_;
    std::uint32_t adler_ = 1;
    std::unique_ptr<isal_zstream> stream_ = std::make_unique<isal_zstream>();
    Bytes workspace_;
    Bytes chunk_;
    std::size_t chunk_bytes_ = 0;
};

Result<void> PngWriter::begin() {
    const Bytes bytes = opening(shape_);
    return output_.write(std::as_bytes(std::span(bytes)));
}

Result<void> PngWriter::add(const Encoder& piece) {
    adler_ = piece.adler_after(adler_);
    return output_.write(std::as_bytes(piece.chunk()));
}

Result<void> PngWriter::add_rows(std::int64_t count, const PngPainter& paint) {
    constexpr std::int64_t kRowsAtOnce = 64;
    Encoder piece;
    for (const std::int64_t end = next_row_ + count; next_row_ < end;) {
        const Window rows{0, next_row_, shape_.width, std::min(kRowsAtOnce, end - next_row_)};
        auto added =
            piece.encode(rows, layout_of(shape_.pixel).pixel_bytes, paint).and_then([&] { return add(piece); });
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

Result<void> write_png(const Job& job, const PngShape& shape, const PngPainter& paint, Plan plan) {
    using Encoder = PngWriter::Encoder;
    const std::size_t pixel_bytes = layout_of(shape.pixel).pixel_bytes;
    PngWriter writer(job.output, shape);
    const auto make = [&](const Piece& piece, Encoder& encoder) {
        return encoder.encode(piece.window, pixel_bytes, paint);
    };
    const auto take = [&](const Encoder& encoder) { return writer.add(encoder); };
    plan.bytes_per_sample = sizeof(float) + 3 * pixel_bytes;
    const Pass pass(job, {.x = {.count = shape.width}, .z = {.count = shape.height}}, plan);
    return writer.begin().and_then([&] { return pass.run<Encoder>(make, take); }).and_then([&] {
        return writer.end();
    });
}

}  // namespace drumlin::exporting
