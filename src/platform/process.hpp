#pragma once

// What the programs need of the operating system. A library has no business with any of it.

#include <cstdio>
#include <filesystem>
#include <span>
#include <string_view>
#include <system_error>

namespace drumlin::platform {

/// Makes the standard streams carry bytes as they are, and a console show UTF-8 and obey escape codes.
void prepare_standard_streams();
[[nodiscard]] bool is_terminal(std::FILE* stream);
/// What to type to end a terminal's input.
[[nodiscard]] std::string_view end_of_input_keys();

/// From now on Ctrl-C and its like call `stop`, and then end the process as they would have, which is what a calling
/// shell expects. A signal that the caller chose to ignore, as nohup does, stays ignored. Call it once.
void stop_at_signals();
/// A write to a closed pipe then fails, and does not end the process.
void survive_broken_pipes();

/// Hands the heap's free pages back to the system, where its allocator would keep them. It can take milliseconds.
void release_free_memory();

/// The path of the program called `name` in this one's folder. `first_argument` serves if the system cannot tell.
[[nodiscard]] std::filesystem::path program_beside(std::string_view name, const char* first_argument);
/// Runs `program` in place of this one, with the `arguments` that this one was given. Returns only if it fails.
[[nodiscard]] std::error_code become(const std::filesystem::path& program, std::span<const char* const> arguments);
/// A function of a Unix shared library, which then stays loaded; null if either is missing.
[[nodiscard]] void* library_function(const char* library, const char* name);

}  // namespace drumlin::platform
