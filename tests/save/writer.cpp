// save_writer SAVE LOG FIRST_STEP STEPS_A_FLUSH edits until it is killed, and logs each step with its time.
// With 0 steps a flush, saving is left to the save's own thread.

#include <drumlin/save.hpp>
#include <fstream>
#include <thread>

#include "steps.hpp"

int main(int count, char** arguments) try {
    using namespace drumlin;
    if (count != 5) return 2;
    const std::filesystem::path file = arguments[1];
    const bool is_new = !std::filesystem::exists(file);
    const auto new_world = [] { return World::create(Recipe::parse({"air", test::kWriterRecipe}).value()).value(); };
    Save save = (is_new ? Save::start(new_world(), "copies") : Save::open(file, "copies")).value();
    if (is_new && !save.save_as(file)) return 1;

    std::ofstream log(arguments[2]);
    const std::int64_t first = std::stoll(arguments[3]);
    const std::int64_t steps_a_flush = std::stoll(arguments[4]);
    for (std::int64_t step = first; step < first + 6000; ++step) {  // It does not outlive a test that has crashed.
        save.voxels().set(test::place_of_step(step), test::block_of_step(step)).value();
        log << step << ' ' << test::milliseconds_now() << " ;\n" << std::flush;
        if (steps_a_flush > 0 && step % steps_a_flush == 0 && !save.flush()) return 1;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return 0;
} catch (const std::exception&) {
    return 1;
}
