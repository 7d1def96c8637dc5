#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <drumlin/result.hpp>
#include <memory>
#include <optional>
#include <string>

#include "scene/input.hpp"

struct GLFWwindow;

namespace drumlin::viewer {

/// One of GLFW's, with its codes.
struct Event {
    enum class Kind : std::uint8_t { key, character, button, move, turn, leave, blur, scroll, drop };

    Kind kind;
    int code = 0;
    int scancode = 0;
    bool down = false;
    int modifiers = 0;
    Pixel at = {};  ///< For a turn or a scroll, its amounts.
    std::string path = {};
    double time = 0;
};

/// The program's one window, with an OpenGL 3.3 context. Losing the display ends the program with a message.
class Window {
  public:
    [[nodiscard]] static Result<std::unique_ptr<Window>> open();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    [[nodiscard]] GLFWwindow* handle() const { return handle_; }
    /// In pixels. Empty while minimised.
    [[nodiscard]] Pixel size() const;
    /// Pixels for each pixel of a screen of ordinary density.
    [[nodiscard]] double density() const;
    /// In seconds.
    [[nodiscard]] static double now();

    /// Sleeps until there is an event, `wake` is called, or the time `until`. True if it was woken.
    [[nodiscard]] bool wait(std::optional<double> until);
    /// Sleeps likewise, but not for `wake`.
    void rest(double until);
    void wait_while_hidden();
    /// From any thread.
    void wake();
    /// Those that have not been handled, oldest first.
    [[nodiscard]] std::deque<Event>& events() { return events_; }

    /// Hides the pointer and keeps it in the window. The mouse then gives turns instead of moves.
    void capture_pointer(bool captured);
    [[nodiscard]] bool has_pointer_captured() const { return captured_at_.has_value(); }

    void set_title(const std::string& title);
    void show_frame();
    /// From any thread.
    void close();
    void stay_open();
    [[nodiscard]] bool closed() const;

  private:
    explicit Window(GLFWwindow* handle);
    void listen();
    void sleep(std::optional<double> until, bool wakeable);
    static void add(GLFWwindow* handle, Event event);
    static void add_move(GLFWwindow* handle, double x, double y);
    static void add_present_place(GLFWwindow* handle);

    GLFWwindow* handle_;
    std::deque<Event> events_;
    std::atomic<bool> woken_ = false;
    std::string title_;
    std::optional<Pixel> captured_at_;  ///< GLFW's last position for it, which has no limits.
};

}  // namespace drumlin::viewer
