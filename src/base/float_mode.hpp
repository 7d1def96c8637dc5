#pragma once

#include <cstdint>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#error "Drumlin runs on x86-64 and AArch64"
#endif

namespace drumlin {

/// While one lives, this thread rounds to nearest, keeps denormals and traps on nothing, whatever
/// a host has set. It reads the control register directly: <cfenv> costs more than sampling a point.
class StandardFloatMode {
  public:
    StandardFloatMode() : saved_(read()) {
        if (differs()) write(kStandard);
    }
    ~StandardFloatMode() {
        if (differs()) write(saved_);
    }
    StandardFloatMode(const StandardFloatMode&) = delete;
    StandardFloatMode& operator=(const StandardFloatMode&) = delete;

  private:
#if defined(__aarch64__)
    static constexpr std::uint64_t kStandard = 0;
    static constexpr std::uint64_t kStatusBits = 0;
    static std::uint64_t read() {
        std::uint64_t mode = 0;
        asm volatile("mrs %0, fpcr" : "=r"(mode));
        return mode;
    }
    static void write(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
    static constexpr std::uint64_t kStandard = 0x1F80;
    static constexpr std::uint64_t kStatusBits = 0x3F;
    static std::uint64_t read() { return _mm_getcsr(); }
    static void write(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#endif

    [[nodiscard]] bool differs() const { return (saved_ & ~kStatusBits) != kStandard; }

    std::uint64_t saved_;
};

}  // namespace drumlin
