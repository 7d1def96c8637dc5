#include "limits/rationing.hpp"

#include <cstdlib>
#include <new>

namespace drumlin::test {
namespace {

thread_local Rationing* in_force = nullptr;

}  // namespace

Rationing::Rationing(Terms terms) : left_(terms) { in_force = this; }
Rationing::~Rationing() { in_force = nullptr; }

void Rationing::ask(std::size_t bytes) {
    if (left_.failing-- != 0 && bytes <= left_.bytes) {
        left_.bytes -= bytes;
        return;
    }
    has_refused_ = true;
    throw std::bad_alloc();
}

}  // namespace drumlin::test

// Inlined, these would look to the compiler like `new` paired with `free`.
[[gnu::noinline]] void* operator new(std::size_t bytes, std::align_val_t alignment) {
    if (drumlin::test::in_force != nullptr) drumlin::test::in_force->ask(bytes);
    const auto unit = static_cast<std::size_t>(alignment);
    void* memory = std::aligned_alloc(unit, (bytes / unit + 1) * unit);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

[[gnu::noinline]] void* operator new(std::size_t bytes) {
    return operator new (bytes, std::align_val_t{alignof(std::max_align_t)});
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
