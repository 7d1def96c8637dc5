#pragma once

#include <drumlin/result.hpp>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace drumlin::test {

/// The value. Throws the rendered error.
template <class T>
T checked(Result<T> result) {
    if (!result) throw std::runtime_error(render(result.error()));
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

template <class T>
[[nodiscard]] std::string message_of(const Result<T>& result) {
    return result ? "no error" : result.error().message;
}

}  // namespace drumlin::test
