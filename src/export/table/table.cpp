#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <drumlin/table.hpp>
#include <utility>

#include "base/position.hpp"
#include "export/table/numbers.hpp"
#include "export/table/records.hpp"

namespace drumlin {
namespace {

using namespace exporting;

/// In the order tried: a comma or a space may also be part of a number.
constexpr std::string_view kDelimiters = "\t;|, ";
constexpr std::string_view kCoordinateNames = "xyz";
constexpr std::size_t kMostTitleRows = 32;
constexpr std::size_t kBatchRows = std::size_t{1} << 16;
constexpr std::size_t kBatchBytes = std::size_t{16} << 20;
constexpr const char* kLayoutHelp = "rows are x,z or x,y,z, or any columns under a header that names x and z";

/// Spreadsheets save an empty row as its delimiters.
bool is_blank(const Record& record) { return record.text.find_first_not_of("\t;|, \"") == std::string::npos; }

/// Which of x, y and z a heading names, as in "X", "x (m)", "x_m" or NumPy's "# x"; otherwise npos.
std::size_t coordinate_named(std::string_view heading) {
    if (heading.starts_with('#')) heading = trimmed(heading.substr(1));
    if (heading.empty()) return std::string_view::npos;
    const std::string_view unit = trimmed(heading.substr(1));
    if (!unit.empty() && unit != "(m)" && unit != "[m]" && unit != "_m") return std::string_view::npos;
    return kCoordinateNames.find(static_cast<char>(std::tolower(static_cast<unsigned char>(heading.front()))));
}

/// The number of cells, less any empty ones at the end.
std::size_t filled_count(std::span<const std::string_view> cells) {
    while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
    return cells.size();
}

/// Reads positions from a table, a batch at a time, and writes its rows back with a value added to each.
class PointsTable {
  public:
    explicit PointsTable(RecordReader reader) : reader_(std::move(reader)) {}

    /// Finds the delimiter and the columns, from a header or else from the first row. Call it first.
    [[nodiscard]] Result<void> read_start(const Field& field);
    /// The next positions, valid until the next call. None at the end of the file.
    [[nodiscard]] Result<Points> read_batch();
    /// The last batch's rows with their values, in the file's own dialect. The first includes any header.
    [[nodiscard]] std::string write_batch(std::span<const float> values);

  private:
    enum Coordinate : std::uint8_t { kX, kY, kZ };
    struct Row {
        Record record;
        std::size_t missing_cells = 0;
    };
    /// A cell that has to wait for the rest of its batch.
    struct Doubt {
        std::size_t row;
        Coordinate coordinate;
    };

    [[nodiscard]] Result<bool> try_header(const Record& record);
    [[nodiscard]] Result<bool> try_first_row(const Record& record);
    [[nodiscard]] Result<void> find_columns(const std::string& value_name);
    [[nodiscard]] Result<void> add_row(Row& row);
    [[nodiscard]] Result<void> settle(const Doubt& doubt);

    RecordReader reader_;
    char delimiter_ = ',';
    bool has_header_ = false;
    std::size_t width_ = 0;   ///< The cells in the header or first row.
    std::size_t filled_ = 0;  ///< How many of those a row may fill.
    std::array<std::optional<std::size_t>, 3> columns_;
    NumberReader numbers_{'.'};
    std::optional<char> output_mark_;
    std::string opening_;  ///< Titles and header, until they are written.
    std::optional<Record> first_row_;

    std::vector<Row> rows_;  ///< Reused: the batch is as long as `coordinates_[kX]`.
    std::array<std::vector<double>, 3> coordinates_;
    std::vector<Doubt> doubts_;
    std::vector<std::string_view> cells_;
};

Result<bool> PointsTable::try_header(const Record& record) {
    const auto is_coordinate = [](std::string_view cell) { return coordinate_named(cell) != std::string_view::npos; };
    for (const char delimiter : kDelimiters) {
        // A title may well mention x and z, so only a bare "# x z" is split at spaces.
        const std::string_view text = record.text;
        split_cells(delimiter == ' ' && text.starts_with('#') ? text.substr(1) : text, delimiter, cells_);
        const auto named = std::ranges::count_if(cells_, is_coordinate);
        if (named < 2 || (delimiter == ' ' && !is_coordinate(cells_[0]) && !is_coordinate(cells_[1]))) continue;

        for (std::size_t column = 0; column < cells_.size(); ++column) {
            if (!is_coordinate(cells_[column])) continue;
            auto& known = columns_.at(coordinate_named(cells_[column]));
            if (known) return reader_.error_at(record, cells_[column], {"two columns have this name", "rename one"});
            known = column;
        }
        if (!columns_[kX] || !columns_[kZ]) {
            return reader_.error_at(
                record, record.text,
                {fmt::format("the header has no column named {}", columns_[kX] ? 'z' : 'x'),
                 "x is east, z is south and y is up; for points on a map, name the columns x and z"});
        }
        delimiter_ = delimiter;
        width_ = filled_ = cells_.size();
        return true;
    }
    return false;
}

Result<bool> PointsTable::try_first_row(const Record& record) {
    for (const char delimiter : kDelimiters) {
        split_cells(record.text, delimiter, cells_);
        const std::size_t filled = filled_count(cells_);
        if (filled < 2 || !std::ranges::all_of(std::span(cells_).first(filled), NumberReader::is_number)) continue;
        if (filled > 3) {
            return reader_.error_at(
                record, record.text,
                {fmt::format("this row has {} numbers, and no header says which are x and z", filled),
                 delimiter == ',' ? "add a header or, if those are decimal commas, part the cells with ';'"
                                  : kLayoutHelp});
        }
        delimiter_ = delimiter;
        width_ = cells_.size();
        filled_ = filled;
        columns_ = {0, filled == 3 ? std::optional<std::size_t>(1) : std::nullopt, filled - 1};
        return true;
    }
    return false;
}

Result<void> PointsTable::find_columns(const std::string& value_name) {
    // A line that is neither header nor numbers is a title only if a header follows. Otherwise it may be a bad row.
    std::optional<Record> stray;
    Record record;
    for (std::size_t titles = 0; titles <= kMostTitleRows;) {
        const auto more = reader_.next(kDelimiters, record);
        if (!more) return tl::unexpected(more.error());
        if (!*more) break;
        if (is_blank(record)) continue;

        const auto header = try_header(record);
        if (!header) return tl::unexpected(header.error());
        if (*header) {
            has_header_ = true;
            opening_ += fmt::format("{}{}{}{}", record.text, delimiter_, value_name, reader_.line_ending());
            return {};
        }
        const auto numbers = try_first_row(record);
        if (numbers.value_or(true)) {
            if (stray) break;
            first_row_ = record;
            return numbers.map([](bool) {});
        }
        // A comment, or Excel's note of the delimiter, can stand above bare rows too.
        if (!stray && !record.text.starts_with("# ") && !record.text.starts_with("sep=")) stray = record;
        opening_ += fmt::format("{}{}", record.text, reader_.line_ending());
        ++titles;
    }
    if (!stray && opening_.empty()) return {};
    const Record& culprit = stray ? *stray : record;
    return reader_.error_at(culprit, culprit.text,
                            {"this is neither a header with x and z nor a row of two or three numbers", kLayoutHelp});
}

Result<void> PointsTable::read_start(const Field& field) {
    if (auto found = find_columns(field.name()); !found) return found;
    opening_.insert(0, reader_.byte_order_mark());
    numbers_ = NumberReader(delimiter_ == ';' ? ',' : '.');
    if (field.depends_on_y() && columns_[kX] && !columns_[kY]) {
        return fail(fmt::format("the field '{}' depends on y, and {} has no y column", field.name(), reader_.name()),
                    "give rows of x,y,z");
    }
    // Under a header, a y column may be the very heights that are waiting to be filled in.
    if (has_header_ && !field.depends_on_y()) columns_[kY].reset();
    return {};
}

Result<void> PointsTable::add_row(Row& row) {
    const Record& record = row.record;
    split_cells(record.text, delimiter_, cells_);
    const std::size_t filled = filled_count(cells_);
    const std::size_t needed = 1 + std::ranges::max(columns_).value_or(0);
    if (filled > filled_ || cells_.size() < needed) {
        const bool commas = filled > filled_ && delimiter_ == ',';
        return reader_.error_at(
            record, record.text,
            {fmt::format("this row has {} cell{}, but the {} has {}", filled, filled == 1 ? "" : "s",
                         has_header_ ? "header" : "first row", filled_),
             commas ? "put quotes around any cell with a comma in it, or part the cells with ';'" : ""});
    }
    // Rows are padded here, and trimmed below, so that the values all land in one column.
    row.missing_cells = width_ - std::min(width_, cells_.size());
    const std::size_t index = coordinates_[kX].size();
    for (const Coordinate coordinate : {kX, kY, kZ}) {
        const auto column = columns_[coordinate];
        if (!column) continue;
        const auto number = numbers_.read_plain(cells_[*column]);
        if (!number || !in_world(*number)) doubts_.push_back({index, coordinate});
        coordinates_[coordinate].push_back(number.value_or(0));
    }
    if (cells_.size() > width_)
        row.record.text.resize(split_cells(record.text, delimiter_, cells_, width_).data() - record.text.data());
    return {};
}

Result<void> PointsTable::settle(const Doubt& doubt) {
    const Record& record = rows_[doubt.row].record;
    split_cells(record.text, delimiter_, cells_);
    const std::string_view cell = cells_[columns_[doubt.coordinate].value_or(0)];
    double& position = coordinates_[doubt.coordinate][doubt.row];
    const char name = kCoordinateNames[doubt.coordinate];
    if (!in_world(position)) return reader_.error_at(record, cell, out_of_world(name, position).value());

    const auto number = numbers_.read_doubtful(cell);
    if (!number) {
        return reader_.error_at(record, cell,
                                {fmt::format("bad {}: {}", name, number.error().message), number.error().help});
    }
    position = *number;
    return {};
}

Result<Points> PointsTable::read_batch() {
    for (auto& values : coordinates_) values.clear();
    doubts_.clear();
    Result<void> read;
    for (std::size_t bytes = 0; read && bytes < kBatchBytes && coordinates_[kX].size() < kBatchRows;) {
        if (rows_.size() == coordinates_[kX].size()) rows_.emplace_back();
        Row& row = rows_[coordinates_[kX].size()];
        if (first_row_) {
            row.record = *std::exchange(first_row_, std::nullopt);
        } else if (const auto more = reader_.next({&delimiter_, 1}, row.record); !more.value_or(false)) {
            read = more.map([](bool) {});
            break;
        }
        if (is_blank(row.record)) continue;
        bytes += row.record.text.size();
        read = add_row(row);
    }
    // Doubts come from earlier lines than whatever stopped the reading.
    for (const Doubt& doubt : doubts_) {
        if (auto settled = settle(doubt); !settled) return tl::unexpected(settled.error());
    }
    return read.map([&] { return Points{.x = coordinates_[kX], .z = coordinates_[kZ], .y = coordinates_[kY]}; });
}

std::string PointsTable::write_batch(std::span<const float> values) {
    if (!output_mark_) output_mark_ = numbers_.decimal_mark();
    const char mark = *output_mark_;
    const std::string_view quote = mark == delimiter_ ? "\"" : "";
    std::string text = std::exchange(opening_, {});
    std::array<char, 32> digits{};
    for (std::size_t i = 0; i < values.size(); ++i) {
        char* end = std::to_chars(digits.data(), digits.data() + digits.size(), values[i]).ptr;
        std::replace(digits.data(), end, '.', mark);
        text.append(rows_[i].record.text).append(rows_[i].missing_cells + 1, delimiter_);
        text.append(quote).append(digits.data(), end).append(quote).append(reader_.line_ending());
    }
    return text;
}

}  // namespace

Result<void> sample_table(const Field& field, std::FILE* table, const std::string& name, const TextWriter& write,
                          Threads threads) {
    PointsTable points(RecordReader(table, name));
    Result<void> outcome = points.read_start(field);
    std::vector<float> values;
    const auto sample = [&](const Points& batch) {
        values.resize(batch.x.size());
        return values.empty() ? Result<void>{} : field.sample(batch, values, threads);
    };
    while (outcome) {
        outcome = points.read_batch().and_then(sample).and_then([&] { return write(points.write_batch(values)); });
        if (values.empty()) break;
    }
    return outcome;
}

}  // namespace drumlin
