#pragma once

#include <imgui.h>

#include <drumlin/color.hpp>

namespace drumlin::viewer {

inline constexpr ImU32 kText = IM_COL32(0xe8, 0xea, 0xee, 0xff);
inline constexpr ImU32 kDimText = IM_COL32(0x98, 0xa0, 0xad, 0xff);
inline constexpr ImU32 kPanel = IM_COL32(0x1d, 0x21, 0x28, 0xff);
inline constexpr ImU32 kCard = IM_COL32(0x17, 0x1a, 0x20, 0xe6);
inline constexpr ImU32 kWell = IM_COL32(0x12, 0x15, 0x1a, 0xff);
inline constexpr ImU32 kRaised = IM_COL32(0x30, 0x36, 0x41, 0xff);
inline constexpr ImU32 kHovered = IM_COL32(0x3e, 0x46, 0x54, 0xff);
inline constexpr ImU32 kAccent = IM_COL32(0x5f, 0xc9, 0xa5, 0xff);
inline constexpr ImU32 kDeepAccent = IM_COL32(0x23, 0x7a, 0x63, 0xff);
inline constexpr ImU32 kWarning = IM_COL32(0xff, 0x9d, 0x8f, 0xff);
inline constexpr ImU32 kWarningCard = IM_COL32(0x34, 0x18, 0x19, 0xf4);

[[nodiscard]] inline ImU32 opaque(Color color) { return IM_COL32(color.red, color.green, color.blue, 0xff); }

/// Dear ImGui's style and fonts, at one density.
struct Theme {
    float density = 0;
    ImFont* small = nullptr;
    ImFont* strong = nullptr;
    ImFont* mono = nullptr;

    /// Call it between frames.
    void apply(double new_density);
};

}  // namespace drumlin::viewer
