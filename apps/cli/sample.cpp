#include <fmt/core.h>

#include <cerrno>
#include <drumlin/table.hpp>
#include <memory>
#include <system_error>

#include "commands.hpp"
#include "terminal.hpp"

namespace drumlin::cli {
namespace {

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace

Result<void> run(const Common& common, const SampleCommand& command) {
    const auto field = open_world(common).and_then(
        [&](const World& world) { return world.field(command.field, command.detail.value_or(Detail{})); });
    if (!field) return tl::unexpected(field.error());

    if (command.points == "-") {
        if (is_terminal(stdin))
            tell(fmt::format("type rows of x,z or x,y,z, then {}\n", platform::end_of_input_keys()));
        return sample_table(*field, stdin, "standard input", print, common.threads);
    }
    const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(command.points.c_str(), "rb"));
    if (!file) return fail(fmt::format("cannot read '{}': {}", command.points, std::generic_category().message(errno)));
    return sample_table(*field, file.get(), command.points, print, common.threads);
}

}  // namespace drumlin::cli
