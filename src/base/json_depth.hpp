#pragma once

#include <cstddef>
#include <string_view>

namespace drumlin {

/// Libraries copy and convert JSON by recursion, so what is deeper could overflow the stack.
inline constexpr int kMaxJsonDepth = 100;

[[nodiscard]] constexpr bool nests_too_deep(std::string_view json) {
    int depth = 0;
    bool in_text = false;
    for (std::size_t i = 0; i < json.size() && depth <= kMaxJsonDepth; ++i) {
        if (json[i] == '"') in_text = !in_text;
        if (in_text) {
            if (json[i] == '\\') ++i;
        } else if (json[i] == '[' || json[i] == '{') {
            ++depth;
        } else if (json[i] == ']' || json[i] == '}') {
            --depth;
        }
    }
    return depth > kMaxJsonDepth;
}

}  // namespace drumlin
