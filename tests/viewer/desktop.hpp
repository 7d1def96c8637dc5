#pragma once

// Works the real window as a user would, on an X server of its own. Whatever goes wrong throws.

#include <sys/types.h>

#include <drumlin/color.hpp>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/scratch_folder.hpp"

namespace drumlin::test {

/// A child, which ends with this object or this program.
class Process {
  public:
    /// `environment` holds "NAME=value" to add. Standard output and error go to `log`.
    Process(std::vector<std::string> arguments, const std::vector<std::string>& environment,
            const std::filesystem::path& log);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Once it has ended. 128 plus the number of the signal, if one ended it.
    [[nodiscard]] std::optional<int> status();
    [[nodiscard]] int wait();
    void stop();
    [[nodiscard]] pid_t id() const { return id_; }

  private:
    pid_t id_;
    std::optional<int> status_;
};

struct Point {
    int x = 0;
    int y = 0;
};

/// What the viewer says of its last frame, by name.
using Facts = std::map<std::string, std::string>;

class Desktop {
  public:
    explicit Desktop(Point size = {1100, 720}, const std::vector<std::string>& server_options = {});
    Desktop(const Desktop&) = delete;
    Desktop& operator=(const Desktop&) = delete;

    /// Starts `drumlin` in the working folder, and does not wait for it.
    void launch(std::vector<std::string> arguments, std::vector<std::string> environment = {});
    /// Launches it, waits for a finished picture, and gives it the keyboard.
    void open(const std::vector<std::string>& arguments, const std::vector<std::string>& environment = {});
    void close() { viewer_.reset(); }
    void unplug() { server_->stop(); }
    [[nodiscard]] int await_exit();
    [[nodiscard]] pid_t viewer_id() const { return viewer_->id(); }
    /// Its standard output and error.
    [[nodiscard]] std::string output() const;

    /// The user's data folder, for every launch on this desktop.
    [[nodiscard]] std::filesystem::path data_folder() const { return folder_ / "data"; }

    [[nodiscard]] Facts facts() const;
    /// Empty if there is none of that name.
    [[nodiscard]] std::string fact(const std::string& name) const { return facts()[name]; }
    [[nodiscard]] std::vector<double> numbers(const std::string& name) const;
    void await(const std::string& what, const std::function<bool()>& holds);
    void await_fact(const std::string& name, const std::string& text);
    void await_part(const std::string& name, const std::string& part);
    /// Until the picture is final and the window at rest.
    void settle();

    void xdotool(const std::vector<std::string>& arguments);
    void key(const std::string& name) { xdotool({"key", name}); }
    void move(Point to) { xdotool({"mousemove", std::to_string(to.x), std::to_string(to.y)}); }
    void drag(Point from, Point to, int button = 1);
    void resize(Point size);
    /// A point of a control, `share` of the way along it.
    [[nodiscard]] Point control(const std::string& name, double share = 0.5);
    void click(const std::string& name, double share = 0.5);
    void choose(const std::string& list, const std::string& item);
    /// Replaces a box's text and presses Enter.
    void type(const std::string& box, const std::string& text);

    /// From the server's own memory, by rows.
    [[nodiscard]] std::vector<Color> pixels(Point corner, Point size) const;
    [[nodiscard]] Color pixel(Point at) const { return pixels(at, {1, 1}).front(); }

  private:
    [[nodiscard]] std::vector<std::string> on_window(std::vector<std::string> command) const;

    // They end in reverse: the viewer before its server, and both before their folder.
    ScratchFolder folder_;
    std::string display_;
    std::optional<Process> server_;
    std::optional<Process> viewer_;
};

}  // namespace drumlin::test
