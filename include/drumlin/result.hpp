#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <tl/expected.hpp>

namespace drumlin {

/// A stretch of one line of a user's file. Lines and columns count characters from 1.
struct Location {
    std::string file;
    std::size_t line = 1;
    std::size_t column = 1;
    std::size_t length = 1;
    std::string line_text;
};

/// Why something failed, in words for the person who gave the input.
struct Error {
    std::string message;
    std::string help = {};  ///< What to try instead; may be empty.
    std::optional<Location> location = {};
    bool out_of_memory = false;  ///< The input may be sound, and the same call may work later.
};

template <class T>
using Result = tl::expected<T, Error>;

[[nodiscard]] inline tl::unexpected<Error> fail(std::string message, std::string help = {}) {
    return tl::unexpected(Error{.message = std::move(message), .help = std::move(help)});
}

/// The error as a compiler would print it: place, message, marked source line and help.
/// Ends with a newline. Control characters from the input are shown as '?'.
[[nodiscard]] std::string render(const Error& error);

}  // namespace drumlin
