#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scene/input.hpp"
#include "ui/window.hpp"

namespace drumlin::viewer {

enum class Command : std::uint8_t {
    // clang-format off
    help, screenshot, statistics, panel, regenerate, next_view, home, new_seed, save, export_region, dismiss, quit,
    undo, redo
    // clang-format on
};

/// What the user did in one frame, apart from working widgets.
struct Actions {
    Input input;
    std::vector<Command> commands;
    bool double_click = false;  ///< On the scene, at `input.pointer`.
    std::optional<std::string> dropped_file;
    bool any = false;  ///< Whether there was an event of any kind.
};

/// Starts Dear ImGui, and shares a window's events between it, the shortcuts and the scene.
class Controls {
  public:
    explicit Controls(Window& window);
    Controls(const Controls&) = delete;
    Controls& operator=(const Controls&) = delete;
    ~Controls();

    /// Begins ImGui's frame. It sees one state of the keys and the pointer, so events that would hide earlier ones
    /// stay for the next: however slow the frames, no click or key is lost. `drawing_time` is the last frame's.
    [[nodiscard]] Actions begin_frame(double drawing_time);

    /// Gives the whole mouse to the scene, or takes it back. The window loses it along with the keyboard.
    void capture_pointer(bool captured);
    [[nodiscard]] bool has_pointer_captured() const { return window_.has_pointer_captured(); }

  private:
    [[nodiscard]] std::vector<Event> take_events();
    void feed(const Event& event);
    void route_key(const Event& event, bool typing, Actions& actions);
    void route_button(const Event& event, double drawing_time, Actions& actions);
    [[nodiscard]] Keys still_held() const;
    [[nodiscard]] bool dragging_scene() const;

    Window& window_;
    std::optional<Pixel> pointer_before_capture_;
    std::optional<Pixel> pointer_;
    bool left_window_ = false;
    std::array<bool, 3> buttons_ = {};
    Keys held_;  ///< For the scene.
    std::optional<Event> last_click_;
};

}  // namespace drumlin::viewer
