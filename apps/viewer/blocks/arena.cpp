#include "blocks/arena.hpp"

namespace drumlin::viewer::blocks {

Result<std::uint32_t> Arena::add(std::span<const DrawnQuad> quads) {
    const auto count = static_cast<std::uint32_t>(quads.size());
    auto gap = std::ranges::find_if(gaps_, [&](const auto& entry) { return entry.second >= count; });
    if (gap == gaps_.end()) {
        if (!grow(count)) return fail("the graphics driver has no room for more blocks", "use a smaller radius");
        gap = std::prev(gaps_.end());
    }
    const auto [first, length] = *gap;
    gaps_.erase(gap);
    if (length > count) gaps_.emplace(first + count, length - count);
    buffer_.write(first * sizeof(DrawnQuad), std::as_bytes(quads));
    used_ += count;
    return first;
}

void Arena::reserve(std::size_t count) {
    // Failing is no matter until the room is needed.
    if (buffer_.bytes() == 0) static_cast<void>(grow(count));
}

void Arena::remove(std::uint32_t first, std::uint32_t count) {
    used_ -= count;
    if (count > 0) release(first, count);
}

bool Arena::grow(std::size_t more) {
    constexpr std::size_t kLeast = 1U << 17U;
    constexpr std::size_t kMost = 1U << 27U;
    const std::size_t had = buffer_.bytes() / sizeof(DrawnQuad);
    const std::size_t size =
        std::min({std::max(had + had / 2 + more, kLeast), gl::BufferTexture::most_texels(), kMost});
    if (size < had + more) return false;
    buffer_.resize(size * sizeof(DrawnQuad));
    release(static_cast<std::uint32_t>(had), static_cast<std::uint32_t>(size - had));
    return true;
}

void Arena::release(std::uint32_t first, std::uint32_t count) {
    const auto gap = gaps_.emplace(first, count).first;
    const auto join_next = [&](auto before) {
        const auto next = std::next(before);
        if (next == gaps_.end() || before->first + before->second != next->first) return;
        before->second += next->second;
        gaps_.erase(next);
    };
    join_next(gap);
    if (gap != gaps_.begin()) join_next(std::prev(gap));
}

}  // namespace drumlin::viewer::blocks
