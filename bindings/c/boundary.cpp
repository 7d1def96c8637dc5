#include "boundary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/position.hpp"

namespace drumlin::c {
namespace {

/// A fault of the calling program's.
struct Misuse {
    DrumlinStatus status;
    Error error;
};

/// Joins the parts, as far as whole characters fit. It allocates nothing.
void put_text(std::span<char> out, std::initializer_list<std::string_view> parts) {
    std::size_t used = 0;
    for (const std::string_view part : parts) {
        std::size_t size = std::min(part.size(), out.size() - 1 - used);
        while (size > 0 && size < part.size() && (part[size] & 0xC0) == 0x80) --size;
        used += part.copy(&out[used], size);
    }
    out[used] = '\0';
}

DrumlinStatus describe(DrumlinStatus status, std::string_view message, DrumlinError* out) {
    if (out == nullptr) return status;
    *out = {};
    put_text(out->message, {message});
    put_text(out->text, {"error: ", out->message, "\n"});
    return status;
}

DrumlinStatus describe(DrumlinStatus status, const Error& error, DrumlinError* out) {
    if (out == nullptr) return status;
    describe(status, error.message, out);
    if (const auto& place = error.location) {
        out->line = static_cast<std::uint32_t>(place->line);
        out->column = static_cast<std::uint32_t>(place->column);
        put_text(out->file, {place->file});
    }
    try {
        put_text(out->text, {render(error)});
    } catch (const std::bad_alloc&) {  // The message alone has to do.
    }
    return status;
}

}  // namespace

DrumlinStatus report(DrumlinError* error) noexcept {
    try {
        throw;
    } catch (const Misuse& misuse) {
        return describe(misuse.status, misuse.error, error);
    } catch (const Failure& failure) {
        return describe(failure.error.out_of_memory ? DRUMLIN_OUT_OF_MEMORY : DRUMLIN_FAILED, failure.error, error);
    } catch (const std::bad_alloc&) {
        return describe(DRUMLIN_OUT_OF_MEMORY, "out of memory", error);
    } catch (const std::exception& other) {
        return describe(DRUMLIN_FAILED, other.what(), error);
    } catch (...) {
        return describe(DRUMLIN_FAILED, "a callback threw an exception", error);
    }
}

void refuse_null(std::string_view name) { throw Misuse{DRUMLIN_MISUSE, {fmt::format("'{}' is null", name)}}; }

void check_index(std::int64_t value, std::size_t count, std::string_view name) {
    if (value >= 0 && static_cast<std::uint64_t>(value) < count) return;
    throw Misuse{DRUMLIN_MISUSE,
                 {count == 0 ? fmt::format("'{}' is {}, but there are none", name, value)
                             : fmt::format("'{}' is {}, but must be from 0 to {}", name, value, count - 1)}};
}

void check_room(std::size_t capacity, std::uint64_t needed, std::string_view name) {
    if (capacity >= needed) return;
    throw Misuse{DRUMLIN_SHORT_BUFFER,
                 {fmt::format("there is room for {1} items in '{0}', but {2} are needed", name, capacity, needed)}};
}

void check_position(const DrumlinPosition& at) { or_throw(check_in_world(at.x, at.y, at.z)); }

void check_initialised(const DrumlinReserved& reserved, std::string_view kind) {
    if (std::ranges::equal(reserved.words, kReserved.words)) return;
    throw Misuse{DRUMLIN_MISUSE,
                 {"the options were never initialised", fmt::format("start from drumlin_default_{}_options()", kind)}};
}

}  // namespace drumlin::c

const char* drumlin_version() { return DRUMLIN_VERSION; }
