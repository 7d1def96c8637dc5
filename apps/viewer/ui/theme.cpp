#include "ui/theme.hpp"

#include <imgui_impl_opengl3.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <span>

#include "platform/files.hpp"

namespace drumlin::viewer {
namespace {

// Where Debian, Fedora, Arch, Windows and macOS keep them, the best first.
constexpr std::array kRegularFiles{"truetype/roboto/unhinted/RobotoTTF/Roboto-Regular.ttf",
                                   "google-roboto/Roboto-Regular.ttf",
                                   "TTF/Roboto-Regular.ttf",
                                   "truetype/dejavu/DejaVuSans.ttf",
                                   "dejavu-sans-fonts/DejaVuSans.ttf",
                                   "TTF/DejaVuSans.ttf",
                                   "segoeui.ttf",
                                   "Supplemental/Arial.ttf"};
constexpr std::array kMediumFiles{"truetype/roboto/unhinted/RobotoTTF/Roboto-Medium.ttf",
                                  "google-roboto/Roboto-Medium.ttf",
                                  "TTF/Roboto-Medium.ttf",
                                  "truetype/dejavu/DejaVuSans-Bold.ttf",
                                  "dejavu-sans-fonts/DejaVuSans-Bold.ttf",
                                  "TTF/DejaVuSans-Bold.ttf",
                                  "seguisb.ttf",
                                  "Supplemental/Arial Bold.ttf"};
constexpr std::array kMonoFiles{"truetype/dejavu/DejaVuSansMono.ttf", "dejavu-sans-mono-fonts/DejaVuSansMono.ttf",
                                "TTF/DejaVuSansMono.ttf", "consola.ttf", "Monaco.ttf"};

/// Latin, Greek, Cyrillic and punctuation.
constexpr ImWchar kLetters[] = {0x20, 0x17f, 0x384, 0x3ce, 0x400, 0x45f, 0x2010, 0x2026, 0};

/// Falls back on ImGui's own.
ImFont* load_font(std::span<const char* const> files, float pixels) {
    ImFontConfig config;
    config.SizePixels = std::round(pixels);
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15F;  // Light text on a dark ground looks thin.
    for (const char* file : files) {
        const std::filesystem::path path = platform::font_folder() / file;
        if (std::error_code ignored; !is_regular_file(path, ignored)) continue;
        return ImGui::GetIO().Fonts->AddFontFromFileTTF(path.string().c_str(), config.SizePixels, &config, kLetters);
    }
    return ImGui::GetIO().Fonts->AddFontDefault(&config);
}

void set_colors(ImGuiStyle& style) {
    const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
    };
    paint(kText, {ImGuiCol_Text});
    paint(kDimText, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    paint(kPanel, {ImGuiCol_WindowBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    paint(IM_COL32(0x26, 0x2b, 0x34, 0xff), {ImGuiCol_PopupBg});
    paint(kWell, {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    paint(kRaised, {ImGuiCol_Button, ImGuiCol_Border, ImGuiCol_Separator});
    paint(kHovered,
          {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered});
    paint(kDeepAccent, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg,
                        ImGuiCol_PlotHistogram});
    paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_NavHighlight});
}

}  // namespace

void Theme::apply(double new_density) {
    if (density == static_cast<float>(new_density)) return;
    density = static_cast<float>(new_density);

    ImGuiStyle style;
    set_colors(style);
    style.WindowPadding = {14, 12};
    style.FramePadding = {8, 6};
    style.ItemSpacing = {8, 7};
    style.CellPadding = {6, 1};
    style.WindowRounding = 8;
    style.PopupRounding = 6;
    style.FrameRounding = 5;
    style.ScrollbarSize = 10;
    style.WindowMinSize = {8, 8};
    style.ScaleAllSizes(density);
    style.WindowBorderSize = 0;
    ImGui::GetStyle() = style;

    ImGui::GetIO().Fonts->Clear();
    load_font(kRegularFiles, 16 * density);
    small = load_font(kRegularFiles, 14 * density);
    strong = load_font(kMediumFiles, 16 * density);
    mono = load_font(kMonoFiles, 14 * density);
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    ImGui_ImplOpenGL3_CreateDeviceObjects();
}

}  // namespace drumlin::viewer
