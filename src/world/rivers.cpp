#include <drumlin/world.hpp>

#include "base/float_mode.hpp"
#include "erosion/trace.hpp"
#include "world/errors.hpp"
#include "world/world_state.hpp"

namespace drumlin {

bool World::has_rivers() const { return state_->resolved.rivers != nullptr; }

bool World::is_eroded() const {
    return std::ranges::any_of(state_->resolved.streams,
                               [](const field::StreamUse& use) { return use.function == "erode"; });
}

Result<std::vector<River>> World::rivers(const Area& area, Detail detail, Threads threads,
                                         const Progress& progress) const {
    const StandardFloatMode mode;
    return catching_failure([&] {
        world::check_area(area);
        world::check_detail(detail);
        const auto& terrain = state_->resolved.rivers;
        return terrain ? erosion::trace_rivers(*terrain, area, detail.metres, threads.count, progress)
                       : std::vector<River>{};
    });
}

}  // namespace drumlin
