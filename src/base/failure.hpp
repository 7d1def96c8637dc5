#pragma once

#include <drumlin/result.hpp>
#include <type_traits>
#include <utility>

namespace drumlin {

/// Carries an error out of a deep recursion, such as a parser's. It never leaves the library.
struct Failure {
    Error error;
};

[[noreturn]] inline void refuse(std::string message, std::string help = {}) {
    throw Failure{{.message = std::move(message), .help = std::move(help)}};
}

template <class Work>
[[nodiscard]] Result<std::invoke_result_t<Work>> catching_failure(Work&& work) {
    try {
        return std::forward<Work>(work)();
    } catch (Failure& failure) {
        return tl::unexpected(std::move(failure.error));
    }
}

}  // namespace drumlin
