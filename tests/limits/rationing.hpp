#pragma once

#include <cstddef>
#include <cstdint>

namespace drumlin::test {

/// While one lives, this thread's allocations are counted, and those past its terms fail.
class Rationing {
  public:
    struct Terms {
        std::size_t failing = SIZE_MAX;  ///< The number of the one allocation that fails, from 0.
        std::size_t bytes = SIZE_MAX;    ///< The most that all together may ask for.
    };

    explicit Rationing(Terms terms);
    ~Rationing();
    Rationing(const Rationing&) = delete;
    Rationing& operator=(const Rationing&) = delete;

    /// Throws `std::bad_alloc` if the terms refuse it.
    void ask(std::size_t bytes);
    [[nodiscard]] bool has_refused() const { return has_refused_; }

  private:
    Terms left_;
    bool has_refused_ = false;
};

}  // namespace drumlin::test
