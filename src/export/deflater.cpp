#include "export/deflater.hpp"

#include <fmt/core.h>
#include <igzip_lib.h>

#include <algorithm>

namespace drumlin::exporting {

Deflater::Deflater() : stream_(std::make_unique<isal_zstream>()) {}
Deflater::~Deflater() = default;

Result<std::span<const std::uint8_t>> Deflater::deflate(std::span<const std::uint8_t> bytes, Wrapping wrapping) {
    // Data that will not shrink is stored, with a few bytes more for each block.
    out_.resize(bytes.size() + bytes.size() / 64 + std::size_t{4} * ISAL_DEF_MAX_HDR_SIZE);
    workspace_.resize(ISAL_DEF_LVL1_DEFAULT);

    isal_zstream& stream = *stream_;
    isal_deflate_init(&stream);
    stream.level = 1;
    stream.level_buf = workspace_.data();
    stream.level_buf_size = static_cast<std::uint32_t>(workspace_.size());
    stream.gzip_flag = wrapping == Wrapping::piece ? IGZIP_DEFLATE : IGZIP_ZLIB;
    stream.next_in = const_cast<std::uint8_t*>(bytes.data());  // It is only read.
    stream.next_out = out_.data();
    stream.avail_out = static_cast<std::uint32_t>(out_.size());

    // When ISA-L's main loop for x86 starts a stream, it hashes the stream's address in place of the third byte, so the
    // output varies from run to run. An opening that is too short for that loop starts the stream without it.
    constexpr std::size_t kOpening = 12;
    const std::size_t opening = std::min(kOpening, bytes.size());
    stream.flush = SYNC_FLUSH;
    stream.avail_in = static_cast<std::uint32_t>(opening);
    int status = isal_deflate(&stream);

    stream.flush = wrapping == Wrapping::piece ? FULL_FLUSH : NO_FLUSH;
    stream.end_of_stream = wrapping == Wrapping::piece ? 0 : 1;
    stream.avail_in += static_cast<std::uint32_t>(bytes.size() - opening);
    if (status == COMP_OK) status = isal_deflate(&stream);
    if (status == COMP_OK && (stream.avail_in > 0 || stream.avail_out == 0)) status = STATELESS_OVERFLOW;
    if (status != COMP_OK) return fail(fmt::format("the compressor failed with status {}", status));
    return std::span(out_).first(stream.total_out);
}

}  // namespace drumlin::exporting
