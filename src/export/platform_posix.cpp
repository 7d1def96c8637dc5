#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <utility>

#include "export/platform.hpp"

namespace drumlin::exporting {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;

/// The error, if any, of the system call that has just returned `status`.
std::error_code error_of(std::int64_t status) {
    return status < 0 ? std::error_code(errno, std::generic_category()) : std::error_code();
}

fs::path draft_name(const fs::path& target) {
    std::random_device random;
    return target.parent_path() / fmt::format(".drumlin-{:08x}{:08x}.tmp", random(), random());
}

int open_nameless([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
    // Giving the file a name later goes through /proc.
    if (::access("/proc/self/fd", X_OK) == 0) {
        return ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode);
    }
#endif
    return -1;
}

}  // namespace

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!draft_.empty()) ::unlink(draft_.c_str());
}

std::error_code File::open_standard_output() {
    descriptor_ = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return error_of(descriptor_);
}

std::error_code File::open_existing(const fs::path& path) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    return error_of(descriptor_);
}

std::error_code File::open_draft(const fs::path& target) {
    struct stat older {};
    const bool replaces = ::stat(target.c_str(), &older) == 0;
    // Renaming would get round an older file's write protection.
    if (replaces && ::access(target.c_str(), W_OK) < 0) return error_of(-1);

    target_ = target;
    descriptor_ = open_nameless(target.parent_path() / ".");
    if (descriptor_ < 0) {
        const fs::path name = draft_name(target);
        descriptor_ = ::open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode);
        if (descriptor_ < 0) return error_of(-1);
        draft_ = name;
    }
    if (replaces) ::fchmod(descriptor_, older.st_mode & 0777);  // Fails harmlessly where there are no permissions.
    return {};
}

std::error_code File::reserve([[maybe_unused]] std::uint64_t bytes) const {
#ifdef __linux__
    const bool failed = ::fallocate(descriptor_, 0, 0, static_cast<off_t>(bytes)) < 0;
    if (failed && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)) return error_of(-1);
#endif
    return {};
}

std::error_code File::write(std::span<const std::byte> bytes, std::optional<std::uint64_t> offset) const {
    while (!bytes.empty()) {
        const ssize_t written = offset ? ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(*offset))
                                       : ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return error_of(written);
        if (written <= 0) continue;
        bytes = bytes.subspan(static_cast<std::size_t>(written));
        if (offset) *offset += static_cast<std::uint64_t>(written);
    }
    return {};
}

std::error_code File::close() {
    if (!target_.empty() && draft_.empty()) {
        const fs::path name = draft_name(target_);
        const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
        if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) < 0) return error_of(-1);
        draft_ = name;
    }
    return error_of(::close(std::exchange(descriptor_, -1)));
}

std::error_code File::publish() {
    std::error_code error;
    fs::rename(draft_, target_, error);
    if (!error) draft_.clear();
    return error;
}

std::error_code File::publish_if_absent() {
    const std::error_code error = error_of(::link(draft_.c_str(), target_.c_str()));
    if (!error || error == std::errc::file_exists) return error;
    // A file system without links, such as FAT.
    return ::access(target_.c_str(), F_OK) == 0 ? std::make_error_code(std::errc::file_exists) : publish();
}

Lock::~Lock() {
    if (held()) ::close(descriptor_);
}

bool Lock::take(const fs::path& path) {
    descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (held() && ::flock(descriptor_, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK)
        ::close(std::exchange(descriptor_, -1));
    return held();
}

bool is_standard_output(const fs::path& path) {
    struct stat named {};
    struct stat standard {};
    return ::stat(path.c_str(), &named) == 0 && ::fstat(STDOUT_FILENO, &standard) == 0 &&
           named.st_dev == standard.st_dev && named.st_ino == standard.st_ino;
}

}  // namespace drumlin::exporting
