#pragma once

// Controls in the viewer's style. Each has a `name`, which identifies it to Dear ImGui and in the report.

#include <imgui.h>

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.hpp"
#include "ui/report.hpp"
#include "ui/theme.hpp"

namespace drumlin::viewer {

/// A slider's values, from its left end to its right.
struct Scale {
    Range range;
    std::optional<double> step = {};
    bool logarithmic = false;

    [[nodiscard]] double share_of(double value) const;
    /// Rounded to the step, or else to a number that is short to write.
    [[nodiscard]] double value_at(double share) const;
};

class Widgets {
  public:
    Widgets(const Theme& theme, Report& report) : theme_(theme), report_(report) {}

    [[nodiscard]] const Theme& theme() const { return theme_; }
    /// In pixels.
    [[nodiscard]] float length(float at_ordinary_density) const;
    /// Of one of `count` equal items that fill the line.
    [[nodiscard]] static float share_of_line(int count);

    /// Text is shown as it is, and wraps at the window's edge if asked to.
    void text(std::string_view text, ImU32 color = kText, ImFont* font = nullptr, bool wrap = false) const;
    void note(std::string_view words, ImU32 color = kDimText) const { text(words, color, theme_.small, true); }
    void heading(std::string_view words) const;
    /// Starts a line whose controls begin `indent` from its left.
    void label(std::string_view words, float indent = 74) const;
    void swatch(const Swatch& swatch) const;
    /// Labels on the left, texts on the right.
    void rows(const char* name, std::span<const Row> rows, ImU32 label_color = kDimText) const;
    /// For the last item.
    void tip(std::string_view words) const;

    // A width of 0 takes the rest of the line. Those that give a value do so only when the user changes it.
    bool button(const std::string& name, const std::string& label, float width = 0, bool primary = false);
    /// A button to draw a picture on.
    bool square(const std::string& name, float side, bool chosen, const std::string& label = {});
    [[nodiscard]] std::optional<bool> toggle(const std::string& name, bool on);
    [[nodiscard]] std::optional<double> slider(const std::string& name, double value, const Scale& scale);
    [[nodiscard]] std::optional<std::size_t> segments(const std::string& name, std::span<const std::string> labels,
                                                      std::size_t chosen);
    /// A drop-down list, whose items have an optional second line. With no `shown` text it is only its arrow.
    bool begin_list(const std::string& name, const std::optional<std::string>& shown);
    bool item(const std::string& label, bool chosen, std::string_view about = {});
    static void end_list();
    /// Gives its text on Enter, or when the user leaves it.
    [[nodiscard]] std::optional<std::string> box(const std::string& name, const std::string& value, float width = 0);
    [[nodiscard]] std::optional<double> number_box(const std::string& name, double value, float width = 0);
    /// Changes `value` with each key. True on Enter.
    bool live_box(const std::string& name, std::string& value);

    /// A window as large as its contents, with its point `pivot` (0 to 1) at `at`. The pointer passes through it.
    /// It lies under dialogs, unless it `is_urgent`. End it with `ImGui::End`.
    void begin_card(const char* name, ImVec2 at, ImVec2 pivot, ImU32 color = kCard, bool is_urgent = false) const;
    /// A card that can hold controls.
    static void begin_bar(const char* name, ImVec2 at, ImVec2 pivot, float padding);
    /// A window with a title and a cross, which the user can move. False once they close it; end it either way.
    bool begin_dialog(const std::string& title, ImVec2 at, ImVec2 pivot, float width);

  private:
    void mark(std::string_view name);

    const Theme& theme_;
    Report& report_;
    std::string open_list_;
    std::map<std::string, std::string> drafts_;  ///< What is being typed, by the name of its box.
};

}  // namespace drumlin::viewer
