// Windows 10 (1903) and later. It passes only UTF-16 to the system, so a host's code page does not matter.

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "platform/files.hpp"
#include "platform/process.hpp"

namespace drumlin::platform {

namespace fs = std::filesystem;

namespace {

/// As on Unix, a file can then be renamed or deleted while it is open.
constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr DWORD kLongestPath = 32768;

/// The error, if any, of the system call that has just been made.
std::error_code error_unless(bool worked) {
    return worked ? std::error_code() : std::error_code(static_cast<int>(::GetLastError()), std::system_category());
}

HANDLE native(std::intptr_t handle) { return reinterpret_cast<HANDLE>(handle); }

/// -1 if it fails. The flag lets it open a folder.
std::intptr_t open_path(const fs::path& path, DWORD access, DWORD how) {
    return reinterpret_cast<std::intptr_t>(
        ::CreateFileW(path.c_str(), access, kShareAll, nullptr, how, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

std::int64_t joined(DWORD high, DWORD low) { return static_cast<std::int64_t>(std::uint64_t{high} << 32U | low); }

/// The volume and the file's number on it come first. All 0 unless it is on a disk.
Stamp stamp_of_handle(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION about{};
    if (::GetFileType(file) != FILE_TYPE_DISK || ::GetFileInformationByHandle(file, &about) == 0) return {};
    return {about.dwVolumeSerialNumber, joined(about.nFileIndexHigh, about.nFileIndexLow),
            joined(about.nFileSizeHigh, about.nFileSizeLow), about.dwFileAttributes,
            joined(about.ftLastWriteTime.dwHighDateTime, about.ftLastWriteTime.dwLowDateTime)};
}

fs::path folder_in(const wchar_t* variable) {
    std::wstring value(kLongestPath, L'\0');
    value.resize(::GetEnvironmentVariableW(variable, value.data(), kLongestPath));
    return value;
}

/// The console outlives this process.
UINT earlier_code_page = 0;
void restore_code_page() {
    if (earlier_code_page != 0) ::SetConsoleOutputCP(earlier_code_page);
}

[[noreturn]] void end_process(DWORD status) {
    restore_code_page();
    ::TerminateProcess(::GetCurrentProcess(), status);
    std::_Exit(static_cast<int>(status));
}

/// Windows calls these on a new thread.
BOOL WINAPI stop_at_event(DWORD /*event*/) {
    stop();
    end_process(STATUS_CONTROL_C_EXIT);
}
BOOL WINAPI ignore_event(DWORD /*event*/) { return TRUE; }

}  // namespace

File::~File() {
    if (handle_ != -1) ::CloseHandle(native(handle_));
}

std::error_code File::open_standard_output() {
    HANDLE copy = nullptr;
    HANDLE self = ::GetCurrentProcess();
    if (::DuplicateHandle(self, ::GetStdHandle(STD_OUTPUT_HANDLE), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS) == 0)
        return error_unless(false);
    handle_ = reinterpret_cast<std::intptr_t>(copy);
    return {};
}

std::error_code File::open_existing(const fs::path& path) {
    handle_ = open_path(path, GENERIC_WRITE, OPEN_EXISTING);
    return error_unless(handle_ != -1);
}

std::error_code File::open_new(const fs::path& path) {
    handle_ = open_path(path, GENERIC_WRITE, CREATE_NEW);
    return error_unless(handle_ != -1);
}

// It takes the permissions of its folder, as the target most likely did.
std::error_code File::open_draft(const fs::path& target) {
    const bool replaces = ::GetFileAttributesW(target.c_str()) != INVALID_FILE_ATTRIBUTES;
    if (const std::error_code error = replaces ? check_writable(target) : std::error_code()) return error;
    target_ = target;
    return name_draft([&](const fs::path& name) { return open_new(name); });
}

std::error_code File::reserve(std::uint64_t bytes) const {
    FILE_ALLOCATION_INFO room{};
    room.AllocationSize.QuadPart = static_cast<LONGLONG>(bytes);
    const bool failed = ::SetFileInformationByHandle(native(handle_), FileAllocationInfo, &room, sizeof room) == 0;
    return error_unless(!failed || ::GetLastError() != ERROR_DISK_FULL);
}

std::error_code File::write_some(std::span<const std::byte>& bytes, std::optional<std::uint64_t> offset) const {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset.value_or(0));
    place.OffsetHigh = static_cast<DWORD>(offset.value_or(0) >> 32U);
    const auto count = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), std::size_t{1} << 24U));
    DWORD written = 0;
    const BOOL worked = ::WriteFile(native(handle_), bytes.data(), count, &written, offset ? &place : nullptr);
    bytes = bytes.subspan(written);
    return error_unless(worked != 0);
}

std::error_code File::sync() const { return error_unless(::FlushFileBuffers(native(handle_)) != 0); }

std::error_code File::close() { return error_unless(::CloseHandle(native(std::exchange(handle_, -1))) != 0); }

std::error_code File::publish_if_absent() {
    const Uninterrupted whole;
    const std::error_code error = error_unless(::MoveFileExW(draft_.c_str(), target_.c_str(), 0) != 0);
    if (!error) remove_draft_.dismiss();
    return error;
}

Lock::~Lock() {
    if (held()) ::CloseHandle(native(handle_));
}

// A folder cannot be locked, so an event named after it stands in. That keeps off only this machine's processes.
bool Lock::take(const fs::path& path) {
    const Stamp stamp = stamp_of(path);
    const std::wstring name = L"Global\\drumlin-" + std::to_wstring(stamp[0]) + L'-' + std::to_wstring(stamp[1]);
    HANDLE event = ::CreateEventW(nullptr, FALSE, FALSE, name.c_str());
    if (event == nullptr) return false;
    if (::GetLastError() == ERROR_ALREADY_EXISTS) {
        ::CloseHandle(event);
        return false;
    }
    handle_ = reinterpret_cast<std::intptr_t>(event);
    return true;
}

std::error_code check_writable(const fs::path& path) {
    File file;
    return file.open_existing(path);
}

bool is_standard_output(const fs::path& path) {
    const Stamp standard = stamp_of_handle(::GetStdHandle(STD_OUTPUT_HANDLE));
    if (standard == Stamp{}) return false;
    const Stamp named = stamp_of(path);
    return named[0] == standard[0] && named[1] == standard[1];
}

Stamp stamp_of(const fs::path& path) {
    const std::intptr_t file = open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (file == -1) return {};
    const Stamp stamp = stamp_of_handle(native(file));
    ::CloseHandle(native(file));
    return stamp;
}

fs::path home_folder() { return folder_in(L"USERPROFILE"); }
fs::path data_folder() { return folder_in(L"LOCALAPPDATA"); }
fs::path font_folder() { return folder_in(L"SystemRoot") / L"Fonts"; }

void prepare_standard_streams() {
    // Only in text mode can the keyboard end the input.
    if (!is_terminal(stdin)) ::_setmode(::_fileno(stdin), _O_BINARY);
    if (!is_terminal(stdout)) ::_setmode(::_fileno(stdout), _O_BINARY);
    earlier_code_page = ::GetConsoleOutputCP();
    ::SetConsoleOutputCP(CP_UTF8);
    std::atexit(restore_code_page);
    HANDLE console = ::GetStdHandle(STD_ERROR_HANDLE);
    if (DWORD mode = 0; ::GetConsoleMode(console, &mode) != 0)
        ::SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

// `_isatty` would also hold for NUL.
bool is_terminal(std::FILE* stream) {
    DWORD mode = 0;
    return ::_fileno(stream) >= 0 && ::GetConsoleMode(native(::_get_osfhandle(::_fileno(stream))), &mode) != 0;
}

std::string_view end_of_input_keys() { return "Ctrl-Z and Enter"; }

void stop_at_signals() { ::SetConsoleCtrlHandler(stop_at_event, TRUE); }

void survive_broken_pipes() {}

fs::path program_beside(std::string_view name, const char* /*first_argument*/) {
    std::wstring self(kLongestPath, L'\0');
    self.resize(::GetModuleFileNameW(nullptr, self.data(), kLongestPath));
    return fs::path(self).replace_filename(name).concat(L".exe");
}

// A process cannot be replaced, so this one waits for the other, which hears the same Ctrl-C.
std::error_code become(const fs::path& program, std::span<const char* const> /*arguments*/) {
    std::wstring line = ::GetCommandLineW();
    STARTUPINFOW startup{};
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = ::GetStdHandle(STD_INPUT_HANDLE);
    startup.hStdOutput = ::GetStdHandle(STD_OUTPUT_HANDLE);
    startup.hStdError = ::GetStdHandle(STD_ERROR_HANDLE);
    PROCESS_INFORMATION other{};
    if (::CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &other) ==
        0)
        return error_unless(false);
    ::SetConsoleCtrlHandler(ignore_event, TRUE);
    ::WaitForSingleObject(other.hProcess, INFINITE);
    DWORD status = 1;
    ::GetExitCodeProcess(other.hProcess, &status);
    end_process(status);
}

void release_free_memory() {}

void* library_function(const char* /*library*/, const char* /*name*/) { return nullptr; }

}  // namespace drumlin::platform
