#include "ui/controls.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

namespace drumlin::viewer {
namespace {

using Kind = Event::Kind;

constexpr double kDoubleClickSeconds = 0.4;
constexpr double kDoubleClickPixels = 6;
constexpr int kShortcutModifiers = GLFW_MOD_CONTROL | GLFW_MOD_SUPER;
constexpr std::array kButtons{Key::left_button, Key::right_button, Key::middle_button};

std::optional<Key> key_of(int code) {
    const auto after = [](Key first, int count) { return static_cast<Key>(static_cast<int>(first) + count); };
    if (code >= GLFW_KEY_A && code <= GLFW_KEY_Z) return after(Key::a, code - GLFW_KEY_A);
    if (code >= GLFW_KEY_0 && code <= GLFW_KEY_9) return after(Key::digit0, code - GLFW_KEY_0);
    static constexpr std::pair<int, Key> kOthers[] = {{GLFW_KEY_LEFT, Key::left},
                                                      {GLFW_KEY_RIGHT, Key::right},
                                                      {GLFW_KEY_UP, Key::up},
                                                      {GLFW_KEY_DOWN, Key::down},
                                                      {GLFW_KEY_LEFT_SHIFT, Key::shift},
                                                      {GLFW_KEY_RIGHT_SHIFT, Key::shift},
                                                      {GLFW_KEY_LEFT_CONTROL, Key::control},
                                                      {GLFW_KEY_RIGHT_CONTROL, Key::control},
                                                      {GLFW_KEY_EQUAL, Key::plus},
                                                      {GLFW_KEY_KP_ADD, Key::plus},
                                                      {GLFW_KEY_MINUS, Key::minus},
                                                      {GLFW_KEY_KP_SUBTRACT, Key::minus},
                                                      {GLFW_KEY_PAGE_UP, Key::page_up},
                                                      {GLFW_KEY_PAGE_DOWN, Key::page_down},
                                                      {GLFW_KEY_SPACE, Key::space}};
    const auto* found = std::ranges::find(kOthers, code, &std::pair<int, Key>::first);
    return found == std::end(kOthers) ? std::nullopt : std::optional(found->second);
}

/// Shortcuts go by the letter on the key, or by its place on a keyboard without Latin letters.
int letter_of(const Event& event) {
    const char* name = glfwGetKeyName(event.code, event.scancode);
    return name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + name[0] - 'a' : event.code;
}

std::optional<Command> command_of(const Event& event, bool typing) {
    struct Shortcut {
        int code;
        bool with_control;
        bool while_typing;
        Command command;
    };
    static constexpr Shortcut kShortcuts[] = {
        {GLFW_KEY_F1, false, true, Command::help},         {GLFW_KEY_F2, false, true, Command::screenshot},
        {GLFW_KEY_F3, false, true, Command::statistics},   {GLFW_KEY_F4, false, false, Command::panel},
        {GLFW_KEY_F5, false, true, Command::regenerate},   {GLFW_KEY_TAB, false, false, Command::next_view},
        {GLFW_KEY_HOME, false, false, Command::home},      {GLFW_KEY_END, false, false, Command::new_seed},
        {GLFW_KEY_ESCAPE, false, false, Command::dismiss}, {GLFW_KEY_S, true, true, Command::save},
        {GLFW_KEY_E, true, true, Command::export_region},  {GLFW_KEY_Q, true, true, Command::quit},
        {GLFW_KEY_Z, true, false, Command::undo},          {GLFW_KEY_Y, true, false, Command::redo}};
    if ((event.modifiers & GLFW_MOD_ALT) != 0) return {};
    const bool control = (event.modifiers & kShortcutModifiers) != 0;
    const int code = control ? letter_of(event) : event.code;
    for (const Shortcut& shortcut : kShortcuts) {
        if (shortcut.code == code && shortcut.with_control == control && (shortcut.while_typing || !typing))
            return shortcut.command == Command::undo && (event.modifiers & GLFW_MOD_SHIFT) != 0 ? Command::redo
                                                                                                : shortcut.command;
    }
    return {};
}

/// Whether only the character that it brings matters to a text box.
bool is_plain_key(const Event& event) {
    const bool is_shift = event.code == GLFW_KEY_LEFT_SHIFT || event.code == GLFW_KEY_RIGHT_SHIFT;
    return event.kind == Kind::key && (is_shift || event.code < GLFW_KEY_ESCAPE) &&
           (event.modifiers & kShortcutModifiers) == 0;
}

/// Those that come in floods all do, so that no backlog can grow.
bool shares_frame(const Event& event) {
    return event.kind == Kind::move || event.kind == Kind::turn || event.kind == Kind::scroll ||
           event.kind == Kind::character || is_plain_key(event);
}

/// ImGui's backend reads the pointer, and from 1.87 the modifiers, as they are now, which may be several events on.
/// This puts back those of the frame's own events.
void rewind_input(ImVec2 pointer, [[maybe_unused]] const std::vector<Event>& events) {
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 18700
    io.MousePos = pointer;
#elif IMGUI_VERSION_NUM < 18900
#error "The viewer needs Dear ImGui 1.86 or 1.90"
#else
    io.ConfigInputTrickleEventQueue = false;  // `take_events` has already spread them over frames.
    io.AddMousePosEvent(pointer.x, pointer.y);
    for (const Event& event : events) {
        // A modifier's own event does not tell of itself on X11.
        if (event.kind != Kind::key || !event.down || event.code >= GLFW_KEY_LEFT_SHIFT) continue;
        io.AddKeyEvent(ImGuiMod_Ctrl, (event.modifiers & GLFW_MOD_CONTROL) != 0);
        io.AddKeyEvent(ImGuiMod_Shift, (event.modifiers & GLFW_MOD_SHIFT) != 0);
        io.AddKeyEvent(ImGuiMod_Alt, (event.modifiers & GLFW_MOD_ALT) != 0);
        io.AddKeyEvent(ImGuiMod_Super, (event.modifiers & GLFW_MOD_SUPER) != 0);
    }
#endif
}

}  // namespace

Controls::Controls(Window& window) : window_(window) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;  // It would need frames while nothing happens.
    ImGui_ImplGlfw_InitForOpenGL(window.handle(), false);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Controls::~Controls() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

std::vector<Event> Controls::take_events() {
    std::deque<Event>& waiting = window_.events();
    std::vector<Event> events;
    // A scene sees which keys were pressed, but not how often or in what order.
    int presses = 0;
    while (!waiting.empty() && (events.empty() || (shares_frame(events.front()) && shares_frame(waiting.front())))) {
        if (waiting.front().down && !ImGui::GetIO().WantTextInput && ++presses > 1) break;
        events.push_back(std::move(waiting.front()));
        waiting.pop_front();
    }
    return events;
}

void Controls::feed(const Event& event) {
    GLFWwindow* handle = window_.handle();
    switch (event.kind) {
        case Kind::key:
            if (event.down && event.code == GLFW_KEY_TAB && !ImGui::IsAnyItemActive()) break;  // It changes the view.
            ImGui_ImplGlfw_KeyCallback(handle,
                                       (event.modifiers & kShortcutModifiers) != 0 ? letter_of(event) : event.code,
                                       event.scancode, event.down ? GLFW_PRESS : GLFW_RELEASE, event.modifiers);
            if (!event.down)
                ImGui_ImplGlfw_KeyCallback(handle, letter_of(event), event.scancode, GLFW_RELEASE, event.modifiers);
            break;
        case Kind::character: ImGui_ImplGlfw_CharCallback(handle, static_cast<unsigned>(event.code)); break;
        case Kind::scroll: ImGui_ImplGlfw_ScrollCallback(handle, event.at.x, event.at.y); break;
        case Kind::button:
            if (event.code < std::ssize(buttons_)) buttons_.at(event.code) = event.down && !has_pointer_captured();
            break;
        case Kind::move:
            if (!has_pointer_captured()) pointer_ = event.at;
            left_window_ = left_window_ && std::ranges::count(buttons_, true) > 0;
            break;
        case Kind::leave: left_window_ = true; break;
        case Kind::blur: capture_pointer(false); break;
        case Kind::turn:
        case Kind::drop: break;
    }
}

void Controls::capture_pointer(bool captured) {
    if (captured == has_pointer_captured()) return;
    window_.capture_pointer(captured);
    // A freed pointer goes back to where it was, and no event tells of that.
    pointer_ = std::exchange(pointer_before_capture_, captured ? pointer_ : std::nullopt);
    buttons_ = {};
    for (const Key button : kButtons) held_.set(button, false);
}

// However slow the frames, a click must not look like a button that is held.
Keys Controls::still_held() const {
    Keys held = held_;
    for (const Event& event : window_.events()) {
        if (has_pointer_captured() && event.kind == Kind::button && event.code < std::ssize(kButtons))
            held.set(kButtons.at(event.code), false);
    }
    return held;
}

bool Controls::dragging_scene() const {
    return std::ranges::any_of(kButtons, [&](Key button) { return held_[button]; });
}

Actions Controls::begin_frame(double drawing_time) {
    const std::optional<Pixel> before = pointer_;
    const std::vector<Event> events = take_events();
    for (const Event& event : events) feed(event);
    if (left_window_ && std::ranges::count(buttons_, true) == 0) pointer_.reset();

    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    // Widgets work in pixels.
    ImGuiIO& io = ImGui::GetIO();
    const Pixel size = window_.size();
    const Pixel at = pointer_.value_or(Pixel{-FLT_MAX, -FLT_MAX});
    io.DisplaySize = {static_cast<float>(size.x), static_cast<float>(size.y)};
    io.DisplayFramebufferScale = {1, 1};
    rewind_input({static_cast<float>(at.x), static_cast<float>(at.y)}, events);
    io.DeltaTime = std::min(io.DeltaTime, 0.1F);  // A key held for one slow frame is not held long enough to repeat.
    std::ranges::copy(buttons_, io.MouseDown);
    ImGui::NewFrame();

    Actions actions;
    actions.any = !events.empty();
    if (dragging_scene() && pointer_ && before) actions.input.drag = {at.x - before->x, at.y - before->y};
    if (dragging_scene() || !io.WantCaptureMouse) actions.input.pointer = pointer_;
    const bool typing = io.WantTextInput && ImGui::IsAnyItemActive();
    for (const Event& event : events) {
        if (event.kind == Kind::key) route_key(event, typing, actions);
        if (event.kind == Kind::button) route_button(event, drawing_time, actions);
        if (event.kind == Kind::scroll && !io.WantCaptureMouse) actions.input.scroll += event.at.y;
        if (event.kind == Kind::turn)
            actions.input.turn = {actions.input.turn.x + event.at.x, actions.input.turn.y + event.at.y};
        if (event.kind == Kind::drop) actions.dropped_file = event.path;
    }
    actions.input.held = still_held();
    return actions;
}

void Controls::route_key(const Event& event, bool typing, Actions& actions) {
    if (const std::optional<Command> command = event.down ? command_of(event, typing) : std::nullopt) {
        // Leaving a box enters its text, so that what is saved is what the user sees.
        if (typing && command == Command::save) ImGui::ClearActiveID();
        return actions.commands.push_back(*command);
    }
    const std::optional<Key> key = key_of(event.code);
    if (!key) return;
    held_.set(*key, event.down && !typing);
    if (event.down && !typing) actions.input.pressed.set(*key);
}

void Controls::route_button(const Event& event, double drawing_time, Actions& actions) {
    if (event.code >= std::ssize(kButtons)) return;
    const Key button = kButtons.at(event.code);
    const std::optional<Pixel>& at = actions.input.pointer;
    held_.set(button, event.down && (at || has_pointer_captured()));
    if (!held_[button]) return;
    actions.input.pressed.set(button);
    if (button != Key::left_button || !at) return;

    // An event is timed when it is fetched, which may be a frame after it happened.
    actions.double_click =
        last_click_ && event.time - drawing_time - last_click_->time < kDoubleClickSeconds &&
        std::hypot(at->x - last_click_->at.x, at->y - last_click_->at.y) < kDoubleClickPixels * window_.density();
    last_click_ = Event{.kind = Kind::button, .at = *at, .time = event.time};
    if (actions.double_click) last_click_.reset();
}

}  // namespace drumlin::viewer
