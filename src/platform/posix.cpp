// Linux and macOS.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "platform/files.hpp"
#include "platform/process.hpp"

namespace drumlin::platform {

namespace fs = std::filesystem;

namespace {

constexpr mode_t kNewFileMode = 0666;

/// The error, if any, of the system call that has just returned `status`.
std::error_code error_of(std::int64_t status) {
    return status < 0 ? std::error_code(errno, std::generic_category()) : std::error_code();
}

int descriptor(std::intptr_t handle) { return static_cast<int>(handle); }

int open_nameless([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
    // Giving the file a name later goes through /proc.
    if (::access("/proc/self/fd", X_OK) == 0) {
        return ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode);
    }
#endif
    return -1;
}

fs::path folder_in(const char* variable) {
    const char* value = std::getenv(variable);
    return value == nullptr ? "" : value;
}

/// A handler may do little but write to a pipe, so a thread waits at its other end.
std::array<int, 2> signal_pipe{-1, -1};

void pass_on_signal(int signal) {
    const int saved = errno;
    const auto byte = static_cast<unsigned char>(signal);
    [[maybe_unused]] const ssize_t written = ::write(signal_pipe[1], &byte, 1);
    errno = saved;
}

void await_signal() {
    unsigned char signal = 0;
    while (::read(signal_pipe[0], &signal, 1) < 0) {
        if (errno != EINTR) return;
    }
    stop();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    std::_Exit(128 + signal);  // The first process of a container is not ended by a signal.
}

}  // namespace

File::~File() {
    if (handle_ >= 0) ::close(descriptor(handle_));
}

std::error_code File::open_standard_output() {
    handle_ = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return error_of(handle_);
}

std::error_code File::open_existing(const fs::path& path) {
    handle_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    return error_of(handle_);
}

std::error_code File::open_new(const fs::path& path) {
    handle_ = ::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode);
    return error_of(handle_);
}

std::error_code File::open_draft(const fs::path& target) {
    struct stat older {};
    const bool replaces = ::stat(target.c_str(), &older) == 0;
    if (const std::error_code error = replaces ? check_writable(target) : std::error_code()) return error;

    target_ = target;
    handle_ = open_nameless(target.parent_path() / ".");
    if (handle_ < 0) {
        if (const std::error_code error = name_draft([&](const fs::path& name) { return open_new(name); }))
            return error;
    }
    // Fails harmlessly where there are no permissions.
    if (replaces) ::fchmod(descriptor(handle_), older.st_mode & 0777);
    return {};
}

std::error_code File::reserve([[maybe_unused]] std::uint64_t bytes) const {
#ifdef __linux__
    const bool failed = ::fallocate(descriptor(handle_), 0, 0, static_cast<off_t>(bytes)) < 0;
    if (failed && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)) return error_of(-1);
#endif
    return {};
}

std::error_code File::write_some(std::span<const std::byte>& bytes, std::optional<std::uint64_t> offset) const {
    const std::size_t count = std::min<std::size_t>(bytes.size(), INT_MAX);  // macOS refuses more.
    const ssize_t written = offset ? ::pwrite(descriptor(handle_), bytes.data(), count, static_cast<off_t>(*offset))
                                   : ::write(descriptor(handle_), bytes.data(), count);
    if (written < 0) return errno == EINTR ? std::error_code() : error_of(written);
    bytes = bytes.subspan(static_cast<std::size_t>(written));
    return {};
}

std::error_code File::sync() const { return error_of(::fsync(descriptor(handle_))); }

std::error_code File::close() {
    if (!target_.empty() && draft_.empty()) {
        const std::string self = "/proc/self/fd/" + std::to_string(handle_);
        const auto link = [&](const fs::path& name) {
            return error_of(::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW));
        };
        if (const std::error_code error = name_draft(link)) return error;
    }
    return error_of(::close(descriptor(std::exchange(handle_, -1))));
}

std::error_code File::publish_if_absent() {
    const Uninterrupted whole;
    const std::error_code error = error_of(::link(draft_.c_str(), target_.c_str()));
    if (!error || error == std::errc::file_exists) return error;
    // A file system without links, such as FAT.
    return ::access(target_.c_str(), F_OK) == 0 ? std::make_error_code(std::errc::file_exists) : publish();
}

Lock::~Lock() {
    if (held()) ::close(descriptor(handle_));
}

bool Lock::take(const fs::path& path) {
    handle_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (held() && ::flock(descriptor(handle_), LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK)
        ::close(descriptor(std::exchange(handle_, -1)));
    return held();
}

std::error_code check_writable(const fs::path& path) { return error_of(::access(path.c_str(), W_OK)); }

bool is_standard_output(const fs::path& path) {
    struct stat named {};
    struct stat standard {};
    return ::stat(path.c_str(), &named) == 0 && ::fstat(STDOUT_FILENO, &standard) == 0 &&
           named.st_dev == standard.st_dev && named.st_ino == standard.st_ino;
}

Stamp stamp_of(const fs::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return {};
    std::error_code ignored;
    const auto written = static_cast<std::int64_t>(fs::last_write_time(path, ignored).time_since_epoch().count());
    return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_mode, status.st_ctime, written};
}

fs::path home_folder() { return folder_in("HOME"); }

fs::path data_folder() {
    if (fs::path chosen = folder_in("XDG_DATA_HOME"); chosen.is_absolute()) return chosen;
#ifdef __APPLE__
    return home_folder() / "Library/Application Support";
#else
    return home_folder() / ".local/share";
#endif
}

fs::path font_folder() {
#ifdef __APPLE__
    return "/System/Library/Fonts";
#else
    return "/usr/share/fonts";
#endif
}

void prepare_standard_streams() {}

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

std::string_view end_of_input_keys() { return "Ctrl-D"; }

void stop_at_signals() {
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then fails the write, like a full disk.
    if (::pipe(signal_pipe.data()) < 0) throw std::system_error(error_of(-1), "cannot listen for signals");
    // Neither end may take the number of a standard stream that was closed.
    for (int& end : signal_pipe) ::close(std::exchange(end, ::fcntl(end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)));
    ::fcntl(signal_pipe[1], F_SETFL, O_NONBLOCK);
    std::thread(await_signal).detach();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(signal, pass_on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
}

void survive_broken_pipes() { std::signal(SIGPIPE, SIG_IGN); }

fs::path program_beside(std::string_view name, const char* first_argument) {
    std::error_code unknown;
#ifdef __APPLE__
    std::array<char, PATH_MAX> text{};
    std::uint32_t size = text.size();
    fs::path self = fs::canonical(::_NSGetExecutablePath(text.data(), &size) == 0 ? text.data() : "", unknown);
#else
    fs::path self = fs::read_symlink("/proc/self/exe", unknown);
#endif
    if (unknown) self = first_argument;
    return self.replace_filename(name);
}

std::error_code become(const fs::path& program, std::span<const char* const> arguments) {
    std::vector<const char*> list(arguments.begin(), arguments.end());
    list.push_back(nullptr);
    return error_of(::execvp(program.c_str(), const_cast<char* const*>(list.data())));
}

void release_free_memory() {
#ifdef __GLIBC__
    ::malloc_trim(0);
#endif
}

void* library_function(const char* library, const char* name) {
    void* handle = ::dlopen(library, RTLD_LAZY);
    return handle != nullptr ? ::dlsym(handle, name) : nullptr;
}

}  // namespace drumlin::platform
