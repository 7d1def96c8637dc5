#include "viewer/desktop.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>
#include <sstream>

#include "support/waiting.hpp"

namespace drumlin::test {
namespace {

namespace fs = std::filesystem;

std::string contents(const fs::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

}  // namespace

Process::Process(std::vector<std::string> arguments, const std::vector<std::string>& environment, const fs::path& log) {
    arguments.insert(arguments.begin(), environment.begin(), environment.end());
    arguments.insert(arguments.begin(), {"env", "-u", "WAYLAND_DISPLAY", "-u", "DRUMLIN_UI_SCALE"});
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) words.push_back(argument.data());
    words.push_back(nullptr);
    id_ = ::fork();
    if (id_ < 0) throw std::runtime_error("cannot start a process");
    if (id_ > 0) return;
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    const int file = ::open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    ::dup2(file, STDOUT_FILENO);
    ::dup2(file, STDERR_FILENO);
    ::execvp(words[0], words.data());
    ::_exit(127);
}

Process::~Process() { stop(); }

std::optional<int> Process::status() {
    if (int raw = 0; !status_ && ::waitpid(id_, &raw, WNOHANG) == id_)
        status_ = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
    return status_;
}

int Process::wait() {
    static_cast<void>(comes_true([&] { return status().has_value(); }));
    return status_.value_or(-1);
}

void Process::stop() {
    if (!status()) ::kill(id_, SIGTERM);
    static_cast<void>(wait());
}

Desktop::Desktop(Point size, const std::vector<std::string>& server_options) {
    // The server takes a display that is free, and prints its number once it is ready.
    std::vector<std::string> command{"sh",
                                     "-c",
                                     R"(exec "$@" 3>"$0")",
                                     folder_ / "display",
                                     "Xvfb",
                                     "-displayfd",
                                     "3",
                                     "-nolisten",
                                     "tcp",
                                     "-noreset",
                                     "-nocursor",
                                     "-fbdir",
                                     folder_.path(),
                                     "-screen",
                                     "0",
                                     fmt::format("{}x{}x24", size.x, size.y)};
    command.insert(command.end(), server_options.begin(), server_options.end());
    server_.emplace(command, std::vector<std::string>(), folder_ / "server.log");
    static_cast<void>(
        comes_true([&] { return (display_ = contents(folder_ / "display")).ends_with('\n') || server_->status(); }));
    if (!display_.ends_with('\n')) throw std::runtime_error("Xvfb did not start: " + contents(folder_ / "server.log"));
    display_ = "DISPLAY=:" + display_.substr(0, display_.size() - 1);
}

void Desktop::launch(std::vector<std::string> arguments, std::vector<std::string> environment) {
    viewer_.reset();
    fs::remove(folder_ / "report");
    arguments.insert(arguments.begin(), DRUMLIN_PROGRAM);
    environment.insert(environment.end(), {display_, "XDG_DATA_HOME=" + data_folder().string(),
                                           "DRUMLIN_VIEWER_REPORT=" + (folder_ / "report").string()});
    viewer_.emplace(arguments, environment, folder_ / "viewer.log");
}

void Desktop::open(const std::vector<std::string>& arguments, const std::vector<std::string>& environment) {
    launch(arguments, environment);
    settle();
    xdotool(on_window({"windowfocus"}));
}

std::vector<std::string> Desktop::on_window(std::vector<std::string> command) const {
    command.insert(command.begin(), {"search", "--onlyvisible", "--class", "Drumlin"});
    return command;
}

int Desktop::await_exit() { return viewer_->wait(); }

std::string Desktop::output() const { return contents(folder_ / "viewer.log"); }

Facts Desktop::facts() const {
    Facts facts;
    std::istringstream lines(contents(folder_ / "report"));
    for (std::string name; std::getline(lines, name, '\t');) std::getline(lines, facts[name]);
    return facts;
}

std::vector<double> Desktop::numbers(const std::string& name) const {
    std::istringstream text(fact(name));
    return {std::istream_iterator<double>(text), {}};
}

void Desktop::await(const std::string& what, const std::function<bool()>& holds) {
    bool held = false;
    static_cast<void>(comes_true([&] { return (held = holds()) || viewer_->status(); }));
    if (!held) {
        throw std::runtime_error(
            fmt::format("waited in vain for {}\n{}\n{}", what, output(), contents(folder_ / "report")));
    }
}

void Desktop::await_fact(const std::string& name, const std::string& text) {
    await(fmt::format("{} to be '{}'", name, text), [&] { return fact(name) == text; });
}

void Desktop::await_part(const std::string& name, const std::string& part) {
    await(fmt::format("{} to hold '{}'", name, part), [&] { return fact(name).find(part) != std::string::npos; });
}

void Desktop::settle() {
    await("a finished picture", [&] {
        Facts now = facts();
        return now["state"] == "sharp" && now["steady"] == "yes";
    });
}

void Desktop::xdotool(const std::vector<std::string>& arguments) {
    std::vector<std::string> command{"xdotool"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    if (Process(command, {display_}, folder_ / "xdotool.log").wait() != 0)
        throw std::runtime_error(
            fmt::format("{} failed: {}", fmt::join(command, " "), contents(folder_ / "xdotool.log")));
}

void Desktop::drag(Point from, Point to, int button) {
    move(from);
    xdotool({"mousedown", std::to_string(button)});
    move(to);
    xdotool({"mouseup", std::to_string(button)});
}

void Desktop::resize(Point size) { xdotool(on_window({"windowsize", std::to_string(size.x), std::to_string(size.y)})); }

Point Desktop::control(const std::string& name, double share) {
    // A dialog that has just changed may still be finding its size.
    std::string edges;
    await("the control " + name, [&] {
        Facts now = facts();
        edges = now["control." + name];
        return !edges.empty() && now["steady"] == "yes";
    });
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;
    std::istringstream(edges) >> left >> top >> right >> bottom;
    return {static_cast<int>(left + share * (right - left - 1)), static_cast<int>((top + bottom) / 2)};
}

void Desktop::click(const std::string& name, double share) {
    const Point at = control(name, share);
    const std::string clicks = std::to_string(std::stoi(fact("clicks")) + 1);
    xdotool({"mousemove", std::to_string(at.x), std::to_string(at.y), "mousedown", "1", "mouseup", "1"});
    await_fact("clicks", clicks);
}

void Desktop::choose(const std::string& list, const std::string& item) {
    click(list);
    click(list + '.' + item);
}

void Desktop::type(const std::string& box, const std::string& text) {
    if (fact("typing") != box) click(box);
    await_fact("typing", box);
    key("ctrl+a");
    xdotool({"type", "--delay", "2", "--", text});
    key("Return");
    await_fact("typing", "");
}

std::vector<Color> Desktop::pixels(Point corner, Point size) const {
    // An XWD file: a header of big-endian words, a colour table, and then rows of blue, green, red and a spare byte.
    const std::string file = contents(folder_ / "Xvfb_screen0");
    const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(file.at(at)); };
    const auto word = [&](std::size_t index) {
        return std::size_t{byte(4 * index + 1)} << 16U | std::size_t{byte(4 * index + 2)} << 8U | byte(4 * index + 3);
    };
    const std::size_t first_row = word(0) + 12 * word(19);
    const std::size_t row_bytes = word(12);
    std::vector<Color> colors;
    for (int y = corner.y; y < corner.y + size.y; ++y) {
        for (int x = corner.x; x < corner.x + size.x; ++x) {
            const std::size_t at = first_row + y * row_bytes + 4 * static_cast<std::size_t>(x);
            colors.push_back({byte(at + 2), byte(at + 1), byte(at)});
        }
    }
    return colors;
}

}  // namespace drumlin::test
