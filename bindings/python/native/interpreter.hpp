#pragma once

// Living in a Python process: its lock, exceptions, signals and forks. All of it is called with the GIL held.

#include <pybind11/pybind11.h>

#include <drumlin/world.hpp>
#include <functional>
#include <string_view>

namespace drumlin::python {

namespace py = pybind11;

/// The classes in drumlin/_errors.py.
inline constexpr const char* kRecipeError = "RecipeError";
inline constexpr const char* kRequestError = "RequestError";
inline constexpr const char* kExportError = "ExportError";

[[noreturn]] void raise_error(const char* kind, const Error& error);

template <class T>
T or_raise(const char* kind, Result<T> result) {
    if (!result) raise_error(kind, result.error());
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// For text from users' files and file names, which need not be UTF-8.
[[nodiscard]] py::str text_of(std::string_view bytes);

/// `work` must not touch Python. An exception passes to the caller.
void run_without_gil(const std::function<void()>& work);

/// Gives the value of the `Result` that `work` returns, or raises its error.
template <class Work>
auto without_gil(const char* kind, const Work& work) {
    std::optional<decltype(work())> result;
    run_without_gil([&] { result.emplace(work()); });
    return or_raise(kind, std::move(*result));
}

/// Runs `work` on a thread of its own, while this one handles signals and calls `tell(done)`, unless that is None.
/// If either raises, the work is cancelled and waited for, and then the exception passes on. A second Ctrl-C ends that
/// wait and leaves the work to stop by itself, so it must own all that it uses.
void run_watched(std::function<void(const Progress&)> work, const py::object& tell);

/// Likewise for work that returns a `Result`: gives its value, or raises its error.
template <class Work>
auto watched(const char* kind, const py::object& tell, const Work& work) {
    const auto result = std::make_shared<decltype(work(Progress()))>();
    run_watched([result, work](const Progress& progress) { *result = work(progress); }, tell);
    return or_raise(kind, std::move(*result));
}

/// Only the main thread does.
[[nodiscard]] bool handles_signals();
/// Raises what a waiting signal's handler does: KeyboardInterrupt, for Ctrl-C.
void check_signals();

/// The threads that a call may use. A pool does not survive a fork, so the child of a process that had one gets 1.
[[nodiscard]] Threads allowed_threads(unsigned wanted);
/// Counts the forks that caught a call under way. Its locks stay taken in the child, so no older world is safe there.
[[nodiscard]] unsigned torn_forks();
void after_fork_in_child();

}  // namespace drumlin::python
