#pragma once

// What the user did during one frame, in terms that need no window.

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace drumlin::viewer {

/// Letters and digits are named by their place on a US keyboard. Mouse buttons count as keys, and so do two
/// shortcuts, which are pressed but never held.
enum class Key : std::uint8_t {
    // clang-format off
    a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z,
    digit0, digit1, digit2, digit3, digit4, digit5, digit6, digit7, digit8, digit9,
    left, right, up, down, space, shift, control, plus, minus, page_up, page_down,
    left_button, right_button, middle_button,
    undo, redo,
    // clang-format on
    count
};

class Keys {
  public:
    [[nodiscard]] bool operator[](Key key) const { return bits_[static_cast<std::size_t>(key)]; }
    [[nodiscard]] bool any() const { return bits_.any(); }
    void set(Key key, bool down = true) { bits_[static_cast<std::size_t>(key)] = down; }

    /// -1, 0 or 1.
    [[nodiscard]] int axis(Key less, Key more) const { return int{(*this)[more]} - int{(*this)[less]}; }

  private:
    std::bitset<static_cast<std::size_t>(Key::count)> bits_;
};

/// In the picture's own pixels, from its top left corner.
struct Pixel {
    double x = 0;
    double y = 0;
};

/// Holds only what is meant for the scene: nothing typed into a box or done on a panel.
struct Input {
    Keys held = {};
    Keys pressed = {};                  ///< Those that went down since the last frame, even if they are up again.
    std::optional<Pixel> pointer = {};  ///< Absent when it is off the picture.
    Pixel drag = {};                    ///< How far the pointer moved while a button was held.
    Pixel turn = {};                    ///< How far the mouse moved while the window had captured the pointer.
    double scroll = 0;                  ///< Notches of the wheel, away from the user.
};

}  // namespace drumlin::viewer
