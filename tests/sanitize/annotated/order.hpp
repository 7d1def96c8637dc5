#pragma once

// oneTBB's library is not instrumented, so ThreadSanitizer cannot see it hand work from one thread to another. The
// headers in oneapi/ are found before the real ones and wrap them. They declare the order that each algorithm promises
// and no more, so a race between two of its tasks is still reported.

#include <sanitizer/tsan_interface.h>

namespace drumlin::annotated {

/// What follows its start comes after all that preceded the end of earlier turns on the same mark.
class Turn {
  public:
    explicit Turn(char& mark) : Turn(mark, mark) {}
    Turn(char& after, char& before) : before_(&before) { __tsan_acquire(&after); }
    ~Turn() { __tsan_release(before_); }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

  private:
    char* before_;
};

/// Lives for one call of an algorithm. Its tasks come after its start and before its end, in no order among themselves.
class Call {
  public:
    Call() { __tsan_release(&started_); }
    ~Call() { __tsan_acquire(&ended_); }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    [[nodiscard]] Turn task() { return {started_, ended_}; }

  private:
    char started_;
    char ended_;
};

}  // namespace drumlin::annotated
