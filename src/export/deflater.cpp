#include "export/deflater.hpp"

#include <fmt/core.h>
#include <isa-l/igzip_lib.h>

namespace drumlin::exporting {

Deflater::Deflater() : stream_(std::make_unique<isal_zstream>()), workspace_(ISAL_DEF_LVL1_DEFAULT) {}

Deflater::~Deflater() = default;

Result<std::span<const std::uint8_t>> Deflater::deflate(std::span<const std::uint8_t> raw) {
    // Data that will not shrink is stored, at five bytes more for each 64 KB.
    packed_.resize(raw.size() + raw.size() / 1024 + ISAL_DEF_MAX_HDR_SIZE);
    isal_deflate_stateless_init(stream_.get());
    stream_->level = 1;
    stream_->level_buf = workspace_.data();
    stream_->level_buf_size = static_cast<std::uint32_t>(workspace_.size());
    stream_->flush = FULL_FLUSH;
    stream_->next_in = const_cast<std::uint8_t*>(raw.data());
    stream_->avail_in = static_cast<std::uint32_t>(raw.size());
    stream_->next_out = packed_.data();
    stream_->avail_out = static_cast<std::uint32_t>(packed_.size());
    if (const int status = isal_deflate_stateless(stream_.get()); status != COMP_OK)
        return fail(fmt::format("the compressor failed with status {}", status));
    return std::span<const std::uint8_t>(packed_).first(stream_->total_out);
}

}  // namespace drumlin::exporting
