#pragma once

// As much of SQLite as a save needs. Whatever fails throws a `Fault`.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace drumlin::save {

struct Fault {
    enum class Kind : std::uint8_t {
        other,
        busy,
        damaged,
        no_memory,
        taken,  ///< A new file's name is in use, or an open file is no longer ours.
    };

    Kind kind;
    std::string reason;
    std::string help = {};
};

struct Blob {
    std::string_view bytes;
};

class Statement {
  public:
    /// Starts again with these for its `?`s, and steps once.
    template <class... Values>
    bool run(const Values&... values) {
        reset();
        [[maybe_unused]] int place = 0;
        (bind(++place, values), ...);
        return step();
    }
    /// Whether there is another row.
    bool step();

    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] double real(int column) const;
    /// Of a text or a blob.
    [[nodiscard]] std::string bytes(int column) const;

  private:
    friend class Database;
    struct Finalize {
        void operator()(sqlite3_stmt* statement) const;
    };

    explicit Statement(sqlite3_stmt* statement) : statement_(statement) {}
    void reset();
    void check(int code) const;
    void bind(int place, std::int64_t value);
    void bind(int place, bool value) { bind(place, static_cast<std::int64_t>(value)); }
    void bind(int place, double value);
    void bind(int place, const std::string& text);
    void bind(int place, Blob blob);

    std::unique_ptr<sqlite3_stmt, Finalize> statement_;
};

/// The start of a file, and its length.
struct Header {
    std::string bytes;  ///< 100 of them, with zeros past the file's end.
    std::uint64_t file_size = 0;

    /// Whether it is, or was before being cut short, an SQLite database.
    [[nodiscard]] bool is_sqlite() const;
    [[nodiscard]] bool is_whole() const { return file_size >= bytes.size(); }
    [[nodiscard]] std::uint32_t user_version() const { return number(60, 4); }
    [[nodiscard]] std::uint32_t application_id() const { return number(68, 4); }
    [[nodiscard]] std::uint64_t stated_size() const;
    [[nodiscard]] std::uint32_t number(std::size_t offset, std::size_t length) const;
};

class Database {
  public:
    enum class Open : std::uint8_t { existing, or_create };

    /// Opening reads nothing but the header, and changes no existing file.
    Database(const std::filesystem::path& path, Open how);

    /// Takes no lock. It uses SQLite's own descriptor, since closing another would drop this process's locks.
    [[nodiscard]] Header header() const;
    [[nodiscard]] bool is_read_only() const;
    void wait_when_busy(int milliseconds);

    void run(const char* sql);
    [[nodiscard]] Statement prepare(const char* sql);
    /// The first row of a query that must have one.
    [[nodiscard]] Statement row(const char* sql);

  private:
    friend class Transaction;
    struct Close {
        void operator()(sqlite3* connection) const;
    };

    std::unique_ptr<sqlite3, Close> connection_;
};

/// Rolls back unless it was committed.
class Transaction {
  public:
    Transaction(Database& database, const char* begin) : database_(database) { database.run(begin); }
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    void commit() { database_.run("COMMIT"); }

  private:
    Database& database_;
};

}  // namespace drumlin::save
