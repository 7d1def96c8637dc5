#pragma once

#include <drumlin/result.hpp>
#include <new>
#include <type_traits>
#include <utility>

namespace drumlin {

/// The message is short enough to need none.
[[nodiscard]] inline tl::unexpected<Error> no_memory() {
    return tl::unexpected(Error{.message = "out of memory", .out_of_memory = true});
}

/// Carries an error out of a deep recursion, such as a parser's. It never leaves the library.
struct Failure {
    Error error;
};

[[noreturn]] inline void refuse(std::string message, std::string help = {}) {
    throw Failure{{.message = std::move(message), .help = std::move(help)}};
}

template <class T>
T or_throw(Result<T> result) {
    if (!result) throw Failure{std::move(result.error())};
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// What `work` gives, or the `Failure` that it throws. Running out of memory is an error too.
template <class Work>
[[nodiscard]] Result<std::invoke_result_t<Work>> catching_failure(Work&& work) {
    try {
        if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
            std::forward<Work>(work)();
            return {};
        } else {
            return std::forward<Work>(work)();
        }
    } catch (Failure& failure) {
        return tl::unexpected(std::move(failure.error));
    } catch (const std::bad_alloc&) {
        return no_memory();
    }
}

}  // namespace drumlin
