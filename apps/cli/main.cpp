#include <exception>

#include "commands.hpp"
#include "terminal.hpp"

namespace drumlin::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

Result<void> run(const Common& /*common*/, const PrintCommand& command) { return print(command.text); }

int report(const Error& error, int status) {
    tell(render(error));
    return status;
}

int run_program(int count, const char* const* arguments) {
    platform::prepare_standard_streams();
    platform::stop_at_signals();
    const auto invocation = parse_arguments(count, arguments);
    if (!invocation) return report(invocation.error(), kBadUsage);
    const auto done =
        std::visit([&](const auto& command) { return run(invocation->common, command); }, invocation->command);
    return done ? 0 : report(done.error(), kFailure);
}

}  // namespace
}  // namespace drumlin::cli

int main(int count, char** arguments) {
    try {
        return drumlin::cli::run_program(count, arguments);
    } catch (const std::exception& failure) {  // Out of memory or of threads.
        return drumlin::cli::report({.message = failure.what()}, drumlin::cli::kFailure);
    }
}
