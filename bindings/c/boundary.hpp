#pragma once

// What every C function does with its arguments and its errors. All but `guarded` and those built on it may throw.

#include <drumlin.h>

#include <functional>
#include <iterator>
#include <span>
#include <string_view>

#include "base/failure.hpp"
#include "base/float_mode.hpp"

namespace drumlin::c {

/// Describes the exception that is being handled.
DrumlinStatus report(DrumlinError* error) noexcept;

template <class Work>
DrumlinStatus guarded(DrumlinError* error, const Work& work) noexcept {
    try {
        const StandardFloatMode mode;
        work();
        return DRUMLIN_OK;
    } catch (...) {
        return report(error);
    }
}

[[noreturn]] void refuse_null(std::string_view name);
/// Unless `value` is from 0 up to, but not at, `count`.
void check_index(std::int64_t value, std::size_t count, std::string_view name);
/// Unless `capacity` is enough.
void check_room(std::size_t capacity, std::uint64_t needed, std::string_view name = "out");
/// Unless each coordinate is within the world's limit.
void check_position(const DrumlinPosition& at);

template <class T>
T& need(T* pointer, std::string_view name) {
    if (pointer == nullptr) refuse_null(name);
    return *pointer;
}

inline std::string text_of(const char* text, std::string_view name) { return &need(text, name); }

/// An empty array may be null, as languages with empty slices pass it.
template <class T>
std::span<T> array_of(T* items, std::size_t count, std::string_view name) {
    return {count == 0 ? items : &need(items, name), count};
}

/// The part of a caller's buffer that is to be written.
template <class T>
std::span<T> room_for(std::uint64_t needed, T* out, std::size_t capacity, std::string_view name = "out") {
    const std::span<T> all = array_of(out, capacity, name);
    check_room(capacity, needed, name);
    return all.first(needed);
}

/// Sets `*out` to what `make` gives.
template <class T, class Make>
DrumlinStatus answering(T* out, std::string_view name, DrumlinError* error, const Make& make) noexcept {
    return guarded(error, [&] {
        T& answer = need(out, name);
        answer = make();
    });
}

/// Sets `*out` to a new handle, which is null after a failure.
template <class Handle, class Make>
DrumlinStatus creating(Handle** out, std::string_view name, DrumlinError* error, const Make& make) noexcept {
    if (out != nullptr) *out = nullptr;
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): `answering` catches it.
    return answering(out, name, error, [&] { return new Handle(make()); });
}

/// Where a list goes.
template <class T>
class List {
  public:
    List(T* out, std::size_t capacity, std::size_t* count) : count_(need(count, "count")) {
        count_ = 0;
        out_ = array_of(out, capacity, "out");
    }

    template <class Items, class Convert = std::identity>
    void fill(const Items& items, const Convert& convert = {}) const {
        count_ = std::size(items);
        if (out_.data() == nullptr) return;
        check_room(out_.size(), count_);
        T* next = out_.data();
        for (const auto& item : items) *next++ = convert(item);
    }

  private:
    std::size_t& count_;
    std::span<T> out_;
};

/// Lists what `items` gives, each through `convert`.
template <class T, class Items, class Convert = std::identity>
DrumlinStatus listing(T* out, std::size_t capacity, std::size_t* count, DrumlinError* error, const Items& items,
                      const Convert& convert = {}) noexcept {
    return guarded(error, [&] {
        const List list(out, capacity, count);
        list.fill(items(), convert);
    });
}

/// Its last word tells options that came from the library from memory that was never set.
inline constexpr DrumlinReserved kReserved{{0, 0, 0, 0, 0, 0, 0, 0x216E696C6D757244}};

void check_initialised(const DrumlinReserved& reserved, std::string_view kind);

/// `kind` is the middle of the name of the function `defaults`.
template <class Options>
Options options_or(const Options* given, Options (*defaults)(), std::string_view kind) {
    if (given == nullptr) return defaults();
    check_initialised(given->reserved, kind);
    return *given;
}

}  // namespace drumlin::c
