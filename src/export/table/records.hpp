#pragma once

// The syntax of delimited text (RFC 4180, with any line ending and delimiter), apart from what the cells mean.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <drumlin/result.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace drumlin::exporting {

/// One row: a line, or several if a quoted cell holds line breaks.
struct Record {
    std::string text;      ///< Without its line ending.
    std::size_t line = 0;  ///< Where it starts, from 1.
};

/// Without spaces and tabs at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// The cells of a record as views of it, less the spaces and quotes around each. Doubled quotes stay doubled.
/// A space as `delimiter` stands for any run of spaces and tabs. Stops after `most`, and gives what follows the last.
std::string_view split_cells(std::string_view record, char delimiter, std::vector<std::string_view>& cells,
                             std::size_t most = SIZE_MAX);

/// Reads a file a record at a time, in bounded memory.
class RecordReader {
  public:
    /// `name` is for errors. The caller keeps `file` open.
    RecordReader(std::FILE* file, std::string name) : file_(file), name_(std::move(name)) {}

    /// False at the end of the file. A quote opens a cell only at the start or after one of `delimiters`.
    [[nodiscard]] Result<bool> next(std::string_view delimiters, Record& record);

    [[nodiscard]] const std::string& name() const { return name_; }
    /// That of the first record.
    [[nodiscard]] std::string_view line_ending() const { return line_ending_.empty() ? "\n" : line_ending_; }
    /// Empty unless the file starts with one.
    [[nodiscard]] std::string_view byte_order_mark() const { return byte_order_mark_; }

    /// An error that points at `part`, a view of the record's text.
    [[nodiscard]] tl::unexpected<Error> error_at(const Record& record, std::string_view part, Error error) const;

  private:
    /// The next byte, or EOF.
    int peek();
    /// Takes the rest of the line ending that begins with `first`.
    std::string_view take_line_ending(char first);

    std::FILE* file_;
    std::string name_;
    std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16);
    std::string_view unread_;
    std::size_t line_ = 1;
    std::string_view line_ending_;
    std::string_view byte_order_mark_;
    bool started_ = false;
};

}  // namespace drumlin::exporting
