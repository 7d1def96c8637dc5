// Commits the fault that it is asked for, to prove that the sanitizers would report one of ours.

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>

#include <latch>
#include <string_view>

#include "base/parallel.hpp"

namespace {

// Each is volatile, or the compiler would see through the fault.
volatile int shared = 0;
volatile int one = 1;
int* volatile pointer = nullptr;

/// Two callers are here at once, and nothing orders what they then do.
void race(std::latch& both) {
    both.arrive_and_wait();
    shared = shared + 1;
}

void race_in_a_loop() {
    std::latch both(2);
    drumlin::share_out(2, 0, [&](std::size_t, std::size_t) { race(both); });
}

void race_in_a_pipeline() {
    using Mode = tbb::filter_mode;
    std::latch both(2);
    int next = 0;
    const auto start = [&](tbb::flow_control& control) {
        if (next == 2) control.stop();
        return next++;
    };
    const auto work = [&](int item) { return race(both), item; };
    tbb::parallel_pipeline(2, tbb::make_filter<void, int>(Mode::serial_in_order, start) &
                                  tbb::make_filter<int, int>(Mode::parallel, work) &
                                  tbb::make_filter<int, void>(Mode::serial_in_order, [](int) {}));
}

}  // namespace

int main(int count, char** arguments) {
    const std::string_view fault = count > 1 ? arguments[1] : "";
    const tbb::global_control two(tbb::global_control::max_allowed_parallelism, 2);
    if (fault == "RaceInALoop") tbb::task_arena(2).execute(race_in_a_loop);
    if (fault == "RaceInAPipeline") tbb::task_arena(2).execute(race_in_a_pipeline);
    if (fault == "Overrun") {
        pointer = new int[1];
        pointer[one] = 0;
    }
    if (fault == "Overflow") shared = one + 0x7fffffff;
    if (fault == "WildCast") shared = static_cast<int>(1e30 * one);
    // A register or the stack may still point at the last few.
    for (int i = 0; fault == "Leak" && i < 100; ++i) pointer = new int;
}
