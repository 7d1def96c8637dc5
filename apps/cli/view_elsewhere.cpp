// `view` and `render` in the program that has no graphics libraries: it becomes its twin, which has.

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "commands.hpp"

namespace drumlin::cli {
namespace {

constexpr const char* kTwin = "drumlin-viewer";

/// Returns only if it fails.
Error hand_over(std::vector<const char*> arguments) {
    if (DRUMLIN_VIEWER == 0) return {"this drumlin was built without the viewer", "build it with -DDRUMLIN_VIEWER=ON"};
    std::error_code unknown;
    std::filesystem::path twin = std::filesystem::read_symlink("/proc/self/exe", unknown);
    if (unknown) twin = arguments.front();
    twin.replace_filename(kTwin);
    arguments.push_back(nullptr);
    ::execvp(twin.c_str(), const_cast<char* const*>(arguments.data()));
    return {fmt::format("cannot run '{}': {}", twin.string(), std::generic_category().message(errno)),
            fmt::format("keep {} in the same folder as drumlin", kTwin)};
}

}  // namespace

Result<void> run(const Common& common, const ViewCommand& command) {
    const Error failure = hand_over(command.arguments);
    return command.bare ? draw_instead(common, failure) : tl::unexpected(failure);
}

}  // namespace drumlin::cli
