#include "save/database.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace drumlin::save {
namespace {

constexpr std::size_t kHeaderBytes = 100;

[[noreturn]] void throw_fault(sqlite3* connection, int code) {
    using Kind = Fault::Kind;
    int cause = sqlite3_system_errno(connection);
    if (cause == 0) sqlite3_file_control(connection, "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
    if (code == SQLITE_READONLY_DBMOVED) throw Fault{Kind::taken, "it has been moved or deleted"};
    if (code == SQLITE_READONLY_DIRECTORY) throw Fault{Kind::other, "its folder is read-only"};
    if (code == SQLITE_READONLY_ROLLBACK) {
        throw Fault{Kind::other, "a write to it was interrupted, and cannot be undone while it is read-only",
                    "copy it, with the file beside it that ends in -journal, to a folder of your own"};
    }
    switch (code & 0xff) {
        case SQLITE_NOMEM: throw Fault{Kind::no_memory, "out of memory"};
        case SQLITE_BUSY: throw Fault{Kind::busy, "another program has locked it"};
        case SQLITE_FULL: throw Fault{Kind::other, "the disk is full"};
        case SQLITE_ERROR:  // A table or column is missing.
        case SQLITE_NOTADB:
        case SQLITE_CORRUPT:
            throw Fault{Kind::damaged, std::string("it is damaged (") + sqlite3_errmsg(connection) + ')'};
        case SQLITE_IOERR:
        case SQLITE_CANTOPEN:
            if (cause == ENOSPC) throw Fault{Kind::other, "the disk is full"};
            if (cause != 0) throw Fault{Kind::other, std::generic_category().message(cause)};
            [[fallthrough]];
        default: throw Fault{Kind::other, sqlite3_errstr(code)};
    }
}

void check_on(sqlite3* connection, int code) {
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) throw_fault(connection, code);
}

}  // namespace

void Statement::Finalize::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

void Statement::check(int code) const { check_on(sqlite3_db_handle(statement_.get()), code); }
void Statement::reset() { sqlite3_reset(statement_.get()); }

bool Statement::step() {
    const int code = sqlite3_step(statement_.get());
    check(code);
    return code == SQLITE_ROW;
}

void Statement::bind(int place, std::int64_t value) { check(sqlite3_bind_int64(statement_.get(), place, value)); }
void Statement::bind(int place, double value) { check(sqlite3_bind_double(statement_.get(), place, value)); }

void Statement::bind(int place, const std::string& text) {
    check(sqlite3_bind_text64(statement_.get(), place, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Statement::bind(int place, Blob blob) {
    const char* start = blob.bytes.empty() ? "" : blob.bytes.data();  // A null pointer would bind NULL.
    check(sqlite3_bind_blob64(statement_.get(), place, start, blob.bytes.size(), SQLITE_STATIC));
}

std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }
double Statement::real(int column) const { return sqlite3_column_double(statement_.get(), column); }

std::string Statement::bytes(int column) const {
    const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    return start == nullptr ? std::string() : std::string(start, sqlite3_column_bytes(statement_.get(), column));
}

bool Header::is_sqlite() const {
    constexpr std::string_view kMagic("SQLite format 3\0", 16);
    return file_size > 1 && bytes.starts_with(kMagic.substr(0, std::min<std::uint64_t>(file_size, kMagic.size())));
}

std::uint64_t Header::stated_size() const {
    const std::uint64_t page = number(16, 2);
    return (page == 1 ? 65536 : page) * number(28, 4);
}

std::uint32_t Header::number(std::size_t offset, std::size_t length) const {
    std::uint32_t value = 0;
    for (const char byte : bytes.substr(offset, length)) value = value << 8U | static_cast<unsigned char>(byte);
    return value;
}

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }

Database::Database(const std::filesystem::path& path, Open how) {
    // SQLite gives some relative names, such as ":memory:", another meaning.
    std::error_code ignored;
    const std::u8string name = std::filesystem::absolute(path, ignored).u8string();
    sqlite3* connection = nullptr;
    const int code =
        sqlite3_open_v2(reinterpret_cast<const char*>(name.c_str()), &connection,
                        SQLITE_OPEN_READWRITE | (how == Open::or_create ? SQLITE_OPEN_CREATE : 0), nullptr);
    connection_.reset(connection);
    if (connection == nullptr) throw std::bad_alloc();
    check_on(connection, code);
    sqlite3_extended_result_codes(connection, 1);
    // A save may come from anybody, and has no use for SQL of its own.
    for (const int option :
         {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_TRUSTED_SCHEMA})
        sqlite3_db_config(connection, option, 0, nullptr);
}

Header Database::header() const {
    sqlite3_file* file = nullptr;
    check_on(connection_.get(), sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER, &file));
    sqlite3_int64 size = 0;
    check_on(connection_.get(), file->pMethods->xFileSize(file, &size));
    Header header{std::string(kHeaderBytes, '\0'), static_cast<std::uint64_t>(size)};
    const int code = file->pMethods->xRead(file, header.bytes.data(), kHeaderBytes, 0);
    if (code != SQLITE_IOERR_SHORT_READ) check_on(connection_.get(), code);
    return header;
}

bool Database::is_read_only() const { return sqlite3_db_readonly(connection_.get(), "main") != 0; }
void Database::wait_when_busy(int milliseconds) { sqlite3_busy_timeout(connection_.get(), milliseconds); }

void Database::run(const char* sql) {
    check_on(connection_.get(), sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

Statement Database::prepare(const char* sql) {
    sqlite3_stmt* statement = nullptr;
    check_on(connection_.get(), sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
    return Statement(statement);
}

Statement Database::row(const char* sql) {
    Statement query = prepare(sql);
    if (!query.step()) throw Fault{Fault::Kind::damaged, "it is damaged (a row is missing)"};
    return query;
}

Transaction::~Transaction() {
    sqlite3* connection = database_.connection_.get();
    if (sqlite3_get_autocommit(connection) == 0) sqlite3_exec(connection, "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace drumlin::save
