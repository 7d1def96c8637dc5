// `view` and `render` in the program that has no graphics libraries: it becomes its twin, which has.

#include <fmt/core.h>

#include <filesystem>

#include "commands.hpp"
#include "platform/process.hpp"

namespace drumlin::cli {
namespace {

constexpr const char* kTwin = "drumlin-viewer";

/// Returns only if it fails.
Error hand_over(const std::vector<const char*>& arguments) {
    if (DRUMLIN_VIEWER == 0) return {"this drumlin was built without the viewer", "build it with -DDRUMLIN_VIEWER=ON"};
    const std::filesystem::path twin = platform::program_beside(kTwin, arguments.front());
    return {fmt::format("cannot run '{}': {}", twin.string(), platform::become(twin, arguments).message()),
            fmt::format("keep {} in the same folder as drumlin", kTwin)};
}

}  // namespace

Result<void> run(const Common& common, const ViewCommand& command) {
    const Error failure = hand_over(command.arguments);
    return command.bare ? draw_instead(common, failure) : tl::unexpected(failure);
}

}  // namespace drumlin::cli
