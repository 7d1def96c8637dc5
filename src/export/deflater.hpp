#pragma once

#include <array>
#include <cstdint>
#include <drumlin/result.hpp>
#include <memory>
#include <span>
#include <vector>

struct isal_zstream;

namespace drumlin::exporting {

/// Compresses runs of bytes, each on its own and under 4 GB. The result depends on the bytes alone.
/// Keep one for each thread.
class Deflater {
  public:
    enum class Wrapping : std::uint8_t {
        piece,  ///< Bare blocks that end on a byte boundary, so that pieces join into one stream.
        zlib,   ///< A whole stream.
    };

    /// An empty last block, which ends a stream of pieces.
    static constexpr std::array<std::uint8_t, 2> kEnd{0x03, 0x00};

    Deflater();
    ~Deflater();

    /// The result is valid until the next call.
    [[nodiscard]] Result<std::span<const std::uint8_t>> deflate(std::span<const std::uint8_t> bytes, Wrapping wrapping);

  private:
    std::unique_ptr<isal_zstream> stream_;
    std::vector<std::uint8_t> workspace_;
    std::vector<std::uint8_t> out_;
};

}  // namespace drumlin::exporting
