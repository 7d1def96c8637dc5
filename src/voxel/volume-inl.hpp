// One bit for each block of a chunk, and the transposes that turn any face's layers into the same shape.

#if defined(DRUMLIN_VOXEL_VOLUME_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_VOXEL_VOLUME_INL
#undef DRUMLIN_VOXEL_VOLUME_INL
#else
#define DRUMLIN_VOXEL_VOLUME_INL
#endif

#include <array>
#include <bit>
#include <cstdint>

#include "base/bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::voxel::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

// These hide the full-width ones. Faces often span only a few layers, which would leave more lanes than eight idle.
inline constexpr hn::CappedTag<std::uint32_t, 8> kWord;
inline constexpr std::size_t kLanes = hn::MaxLanes(kWord);
using Words = hn::Vec<hn::CappedTag<std::uint32_t, 8>>;
HWY_INLINE Words splat(std::uint32_t value) { return hn::Set(kWord, value); }
HWY_INLINE Words load(const std::uint32_t* from) { return hn::LoadU(kWord, from); }

inline constexpr int kStep = kLanes;
/// Vectors in a line of 32 words.
inline constexpr int kLineVectors = 32 / kStep;

/// 32 lines of 32 words, with a margin of one line and one word all round.
/// As a chunk is stored, lines follow y, words z and bits x.
struct alignas(64) Volume {
    static constexpr int kStride = 40;
    static constexpr int kWords = 35 * kStride + 8;

    std::array<std::uint32_t, kWords> words;

    [[nodiscard]] std::uint32_t* line(int index) { return &words[(index + 1) * kStride + 8]; }
    [[nodiscard]] const std::uint32_t* line(int index) const { return &words[(index + 1) * kStride + 8]; }
};

static_assert(sizeof(Volume) == Volume::kWords * sizeof(std::uint32_t));

/// From `begin` up to, but not at, `end`.
struct Stretch {
    int begin = 0;
    int end = 32;

    /// The least that holds every set bit; there must be one.
    [[nodiscard]] static Stretch of(std::uint32_t bits) {
        return {std::countr_zero(bits), 32 - std::countl_zero(bits)};
    }
    [[nodiscard]] Stretch in_whole_vectors() const {
        const int length = (end - begin + kStep - 1) / kStep * kStep;
        const int first = std::min(begin, 32 - length);
        return {first, first + length};
    }
};

/// `std::fill` becomes a string instruction that is slow to start.
HWY_INLINE void clear_line(std::uint32_t* line) {
    for (int i = 0; i < 32; i += kStep) store(hn::Zero(kWord), line + i);
}

/// Bit i is set if lane i is not 0.
HWY_INLINE std::uint32_t lanes_in_use(Words words) {
    std::array<std::uint8_t, 8> zeros = {};
    hn::StoreMaskBits(kWord, words == hn::Zero(kWord), zeros.data());
    return zeros[0] ^ ((1U << kLanes) - 1);
}

/// Loads each lane from a place of its own. With the same places in several arrays, plain loads beat x86's gather.
class Gather {
  public:
    HWY_INLINE explicit Gather(Words indexes) { store(indexes, indexes_.data()); }

    [[nodiscard]] HWY_INLINE Words from(const std::uint32_t* words) const {
#if HWY_TARGET == HWY_SCALAR
        return splat(words[indexes_[0]]);
#else
        const hn::Repartition<std::uint64_t, hn::DFromV<Words>> pairs;
        const auto two = [&](int i) DRUMLIN_LAMBDA {
            return hn::BitCast(pairs, hn::OddEven(splat(words[indexes_[i + 1]]), splat(words[indexes_[i]])));
        };
        const auto four = [&](int i) DRUMLIN_LAMBDA { return hn::BitCast(kWord, hn::OddEven(two(i + 2), two(i))); };
        return hn::OddEvenBlocks(four(kStep - 4), four(0));
#endif
    }

  private:
    std::array<std::uint32_t, kLanes> indexes_;
};

/// Where a word lies from the start of line 0.
HWY_INLINE Words offset_in_volume(Words line, Words word) {
    static_assert(Volume::kStride == 32 + 8);
    return hn::ShiftLeft<5>(line) + hn::ShiftLeft<3>(line) + word;
}

HWY_INLINE void transpose_square(const std::uint32_t* from, std::uint32_t* to) {
#if HWY_TARGET == HWY_SCALAR
    *to = *from;
#else
    Words rows[kLanes];
    for (int i = 0; i < kStep; ++i) rows[i] = load(from + i * Volume::kStride);
    // Interleaving twice transposes each 4 x 4 part.
    for (int i = 0; i < 2 * kStep; i += 4) {
        Words* four = rows + i % kStep;
        const Words second = four[1];
        const Words third = four[2];
        four[1] = hn::InterleaveUpper(kWord, four[0], third);
        four[0] = hn::InterleaveLower(kWord, four[0], third);
        four[2] = hn::InterleaveLower(kWord, second, four[3]);
        four[3] = hn::InterleaveUpper(kWord, second, four[3]);
    }
    for (int i = 0; i < 4; ++i) {
        if constexpr (kLanes == 4) {
            store(rows[i], to + i * Volume::kStride);
        } else {
            store(hn::ConcatLowerLower(kWord, rows[i + kStep - 4], rows[i]), to + i * Volume::kStride);
            store(hn::ConcatUpperUpper(kWord, rows[i + kStep - 4], rows[i]), to + (i + 4) * Volume::kStride);
        }
    }
#endif
}

/// Exchanges the roles of lines and words, at least for those of `from` that are named.
inline HWY_NOINLINE void swap_lines_and_words(const Volume& from, Stretch lines, Stretch words, Volume& to) {
    lines = lines.in_whole_vectors();
    words = words.in_whole_vectors();
    for (int line = lines.begin; line < lines.end; line += kStep) {
        for (int word = words.begin; word < words.end; word += kStep)
            transpose_square(from.line(line) + word, to.line(word) + line);
    }
}

/// Half of a transpose, on 16 lines from `first`. Bit 16 h + b of line l goes to bit 16 h + l of line b.
inline HWY_NOINLINE void swap_half_of_lines_and_bits(Volume& volume, int first, Stretch words) {
    for (int word = words.begin; word < words.end; word += kStep) {
        Words rows[16];
        for (int i = 0; i < 16; ++i) rows[i] = load(volume.line(first + i) + word);
        swap_bit_blocks<8, 8>(rows);
        swap_bit_blocks<4, 4>(rows);
        swap_bit_blocks<2, 2>(rows);
        swap_bit_blocks<1, 1>(rows);
        for (int i = 0; i < 16; ++i) store(rows[i], volume.line(first + i) + word);
    }
}

/// Exchanges the roles of lines and bits, at least for the words that are named. It may work in place.
inline void swap_lines_and_bits(const Volume& from, Stretch words, Volume& to) {
    words = words.in_whole_vectors();
    for (int word = words.begin; word < words.end; word += kStep) {
        for (int first = 0; first < 8; ++first) {
            Words rows[4];
            for (int i = 0; i < 4; ++i) rows[i] = load(from.line(first + 8 * i) + word);
            swap_bit_blocks<16, 2>(rows);
            swap_bit_blocks<8, 1>(rows);
            for (int i = 0; i < 4; ++i) store(rows[i], to.line(first + 8 * i) + word);
        }
        for (int first = 0; first < 32; first += 8) {
            Words rows[8];
            for (int i = 0; i < 8; ++i) rows[i] = load(to.line(first + i) + word);
            swap_bit_blocks<4, 4>(rows);
            swap_bit_blocks<2, 2>(rows);
            swap_bit_blocks<1, 1>(rows);
            for (int i = 0; i < 8; ++i) store(rows[i], to.line(first + i) + word);
        }
    }
}

}  // namespace drumlin::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
