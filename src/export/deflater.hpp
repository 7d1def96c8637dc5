#pragma once

#include <cstdint>
#include <drumlin/result.hpp>
#include <memory>
#include <span>
#include <vector>

struct isal_zstream;

namespace drumlin::exporting {

/// Deflates pieces that stand alone and end on a byte boundary, so that those of many threads join into one stream.
class Deflater {
  public:
    /// What closes such a stream: an empty final block.
    static constexpr std::uint8_t kEnd[] = {0x03, 0x00};

    Deflater();
    ~Deflater();

    /// `raw` is under 2 GB. The result is valid until the next call.
    [[nodiscard]] Result<std::span<const std::uint8_t>> deflate(std::span<const std::uint8_t> raw);

  private:
    std::unique_ptr<isal_zstream> stream_;
    std::vector<std::uint8_t> workspace_;
    std::vector<std::uint8_t> packed_;
};

}  // namespace drumlin::exporting
