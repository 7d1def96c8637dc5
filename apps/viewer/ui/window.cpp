#include "ui/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <drumlin/recipe.hpp>

#include "platform/process.hpp"

namespace drumlin::viewer {
namespace {

constexpr Pixel kUsualSize = {1440, 860};
constexpr Pixel kLeastSize = {640, 420};

Window& window_of(GLFWwindow* handle) { return *static_cast<Window*>(glfwGetWindowUserPointer(handle)); }

std::string last_error() {
    const char* text = nullptr;
    glfwGetError(&text);
    return text != nullptr ? text : "no reason was given";
}

double density_of(float content_scale) {
    const char* asked = std::getenv("DRUMLIN_UI_SCALE");
    return std::clamp(parse_number(asked != nullptr ? asked : "").value_or(content_scale), 0.5, 4.0);
}

// Xlib allows no way back from these, and the other threads must not see destructors run.
[[noreturn]] int on_lost_display(void* /*display*/) {
    std::fputs("error: the connection to the display was lost\n", stderr);
    std::_Exit(1);
}

[[noreturn]] int on_refused_request(void* /*display*/, void* /*error*/) {
    std::fputs("error: the display has destroyed the window, or refuses to draw in it\n", stderr);
    std::_Exit(1);
}

/// Not every system has Xlib.
template <class Handler>
void set_x_handler(const char* setter, Handler* handler) {
    if (void* found = platform::library_function("libX11.so.6", setter))
        reinterpret_cast<Handler* (*)(Handler*)>(found)(handler);
}

/// From 3.4 GLFW would try Wayland first, which prints an error where there is none, and may give a window no frame.
void prefer_x11() {
#ifdef GLFW_PLATFORM_X11
    const bool only_wayland = std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") != nullptr;
    if (!only_wayland && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE)
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
}

GLFWwindow* create_window() {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Drumlin");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "drumlin");
    Pixel size = kUsualSize;
    double density = 1;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        float scale = 1;
        int width = 0;
        int height = 0;
        glfwGetMonitorContentScale(monitor, &scale, nullptr);
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
        density = density_of(scale);
        if (width > 0 && height > 0)
            size = {std::min(size.x * density, 0.92 * width), std::min(size.y * density, 0.92 * height)};
    }
    GLFWwindow* handle =
        glfwCreateWindow(static_cast<int>(size.x), static_cast<int>(size.y), "Drumlin", nullptr, nullptr);
    if (handle != nullptr) {
        glfwSetWindowSizeLimits(handle, static_cast<int>(std::min(kLeastSize.x * density, size.x)),
                                static_cast<int>(std::min(kLeastSize.y * density, size.y)), GLFW_DONT_CARE,
                                GLFW_DONT_CARE);
    }
    return handle;
}

}  // namespace

Result<std::unique_ptr<Window>> Window::open() {
    platform::survive_broken_pipes();
    set_x_handler("XSetIOErrorHandler", on_lost_display);
    prefer_x11();
    if (glfwInit() == GLFW_FALSE) {
        return fail(fmt::format("there is no display to open a window on ({})", last_error()),
                    "'drumlin render' and 'drumlin export --format map' make pictures without one");
    }
    GLFWwindow* handle = create_window();
    if (handle == nullptr) {
        const std::string reason = last_error();
        glfwTerminate();
        return fail(fmt::format("the viewer needs OpenGL 3.3, which this display does not offer ({})", reason),
                    "update the graphics driver, or set LIBGL_ALWAYS_SOFTWARE=1 to use Mesa's software renderer");
    }
    set_x_handler("XSetErrorHandler", on_refused_request);
    return std::unique_ptr<Window>(new Window(handle));
}

Window::Window(GLFWwindow* handle) : handle_(handle) {
    glfwMakeContextCurrent(handle);
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(handle, this);
    listen();
}

Window::~Window() { glfwTerminate(); }

void Window::add(GLFWwindow* handle, Event event) {
    event.time = now();
    window_of(handle).events_.push_back(std::move(event));
}

void Window::add_move(GLFWwindow* handle, double x, double y) {
    if (std::optional<Pixel>& last = window_of(handle).captured_at_) {
        add(handle, {.kind = Event::Kind::turn, .at = {x - last->x, y - last->y}});
        last = {x, y};
        return;
    }
    int width = 0;
    glfwGetWindowSize(handle, &width, nullptr);
    const double pixels = window_of(handle).size().x / std::max(width, 1);
    add(handle, {.kind = Event::Kind::move, .at = {x * pixels, y * pixels}});
}

void Window::add_present_place(GLFWwindow* handle) {
    Pixel at;
    glfwGetCursorPos(handle, &at.x, &at.y);
    add_move(handle, at.x, at.y);
}

void Window::capture_pointer(bool captured) {
    if (captured == has_pointer_captured()) return;
    // GLFW captures it only for the window that has the keyboard.
    if (captured && glfwGetWindowAttrib(handle_, GLFW_FOCUSED) == GLFW_FALSE) glfwFocusWindow(handle_);
    glfwSetInputMode(handle_, GLFW_CURSOR, captured ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    if (captured) {
        Pixel& at = captured_at_.emplace();
        glfwGetCursorPos(handle_, &at.x, &at.y);
    } else {
        captured_at_.reset();
        add_present_place(handle_);
    }
}

void Window::listen() {
    using Kind = Event::Kind;
    glfwSetKeyCallback(handle_, [](GLFWwindow* handle, int key, int scancode, int action, int modifiers) {
        if (action == GLFW_REPEAT) window_of(handle).woken_ = true;  // ImGui repeats keys itself, given frames.
        if (action == GLFW_REPEAT || key == GLFW_KEY_UNKNOWN) return;
        add(handle, {Kind::key, key, scancode, action == GLFW_PRESS, modifiers});
    });
    glfwSetCharCallback(handle_, [](GLFWwindow* handle, unsigned code) {
        add(handle, {Kind::character, static_cast<int>(code)});
    });
    glfwSetMouseButtonCallback(handle_, [](GLFWwindow* handle, int button, int action, int modifiers) {
        add(handle, {Kind::button, button, 0, action == GLFW_PRESS, modifiers});
    });
    glfwSetCursorPosCallback(handle_, add_move);
    glfwSetCursorEnterCallback(handle_, [](GLFWwindow* handle, int entered) {
        entered == GLFW_FALSE ? add(handle, {Kind::leave}) : add_present_place(handle);
    });
    glfwSetWindowFocusCallback(handle_, [](GLFWwindow* handle, int focused) {
        if (focused == GLFW_FALSE) add(handle, {Kind::blur});
    });
    glfwSetScrollCallback(handle_, [](GLFWwindow* handle, double x, double y) {
        add(handle, {.kind = Kind::scroll, .at = {x, y}});
    });
    glfwSetDropCallback(handle_, [](GLFWwindow* handle, int count, const char** paths) {
        if (count > 0) add(handle, {.kind = Kind::drop, .path = paths[0]});
    });
    glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* handle) { window_of(handle).woken_ = true; });
    glfwSetFramebufferSizeCallback(handle_, [](GLFWwindow* handle, int, int) { window_of(handle).woken_ = true; });
    glfwSetWindowContentScaleCallback(handle_,
                                      [](GLFWwindow* handle, float, float) { window_of(handle).woken_ = true; });
}

Pixel Window::size() const {
    int width = 0;
    int height = 0;
    if (glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) == GLFW_FALSE) glfwGetFramebufferSize(handle_, &width, &height);
    return {static_cast<double>(width), static_cast<double>(height)};
}

double Window::density() const {
    float scale = 1;
    glfwGetWindowContentScale(handle_, &scale, nullptr);
    return density_of(scale);
}

double Window::now() { return glfwGetTime(); }

void Window::sleep(std::optional<double> until, bool wakeable) {
    glfwPollEvents();
    while (events_.empty() && !(wakeable && woken_) && !closed()) {
        if (!until) {
            glfwWaitEvents();
        } else if (const double left = *until - now(); left > 0) {
            glfwWaitEventsTimeout(left);
        } else {
            return;
        }
    }
}

bool Window::wait(std::optional<double> until) {
    sleep(until, true);
    return woken_.exchange(false);
}

void Window::rest(double until) { sleep(until, false); }

void Window::wait_while_hidden() {
    while (!closed() && (size().x == 0 || size().y == 0)) glfwWaitEvents();
}

void Window::wake() {
    if (!woken_.exchange(true)) glfwPostEmptyEvent();
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle_, title.c_str());
}

void Window::show_frame() { glfwSwapBuffers(handle_); }

void Window::close() {
    glfwSetWindowShouldClose(handle_, GLFW_TRUE);
    glfwPostEmptyEvent();
}

void Window::stay_open() { glfwSetWindowShouldClose(handle_, GLFW_FALSE); }
bool Window::closed() const { return glfwWindowShouldClose(handle_) == GLFW_TRUE; }

}  // namespace drumlin::viewer
