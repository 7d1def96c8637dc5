#include "export/table/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/text.hpp"

namespace drumlin::exporting {
namespace {

constexpr std::size_t kLongestRecord = std::size_t{1} << 20;
constexpr std::size_t kNone = std::string_view::npos;

/// Just past the quote that closes the one that `text` starts with, or the end of `text`.
std::size_t end_of_quotes(std::string_view text) {
    std::size_t end = 0;
    while (end < text.size() && text[end] == '"') end = std::min(text.find('"', end + 1), text.size() - 1) + 1;
    return end;
}

/// Whether a quote after `before` opens a cell, or is the second of a doubled pair within one.
bool opens_quotes(std::string_view before, std::string_view delimiters, std::size_t closed_at) {
    const std::size_t last = before.find_last_not_of(' ');
    return last == kNone || before.size() == closed_at || delimiters.find(before[last]) != kNone ||
           delimiters.find(before.back()) != kNone;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    const auto is_space = [](char letter) { return letter == ' ' || letter == '\t'; };
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

std::string_view split_cells(std::string_view record, char delimiter, std::vector<std::string_view>& cells,
                             std::size_t most) {
    cells.clear();
    while (true) {
        if (delimiter == ' ') record = trimmed(record);
        while (record.starts_with(' ')) record.remove_prefix(1);
        const std::size_t from = end_of_quotes(record);
        const std::size_t end = delimiter == ' ' ? record.find_first_of(" \t", from) : record.find(delimiter, from);
        std::string_view cell = trimmed(record.substr(0, end));
        if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"')
            cell = trimmed(cell.substr(1, cell.size() - 2));
        cells.push_back(cell);
        if (end == kNone || cells.size() == most) return record.substr(std::min(end, record.size()));
        record.remove_prefix(end + 1);
    }
}

int RecordReader::peek() {
    if (unread_.empty() && std::feof(file_) == 0) {
        unread_ = {buffer_.data(), std::fread(buffer_.data(), 1, buffer_.size(), file_)};
        if (!started_ && unread_.starts_with(kByteOrderMark)) {
            byte_order_mark_ = kByteOrderMark;
            unread_.remove_prefix(kByteOrderMark.size());
        }
        started_ = true;
    }
    return unread_.empty() ? EOF : static_cast<unsigned char>(unread_.front());
}

std::string_view RecordReader::take_line_ending(char first) {
    ++line_;
    if (first == '\n') return "\n";
    if (peek() != '\n') return "\r";
    unread_.remove_prefix(1);
    return "\r\n";
}

Result<bool> RecordReader::next(std::string_view delimiters, Record& record) {
    record.text.clear();
    record.line = line_;
    std::size_t opened_at = kNone;
    std::size_t closed_at = kNone;
    while (peek() != EOF && record.text.size() <= kLongestRecord) {
        const auto is_special = [](char byte) { return byte == '\n' || byte == '\r' || byte == '"' || byte == '\0'; };
        const std::size_t plain = std::ranges::find_if(unread_, is_special) - unread_.begin();
        record.text += unread_.substr(0, plain);
        unread_.remove_prefix(plain);
        if (unread_.empty() || record.text.size() > kLongestRecord) continue;

        const char special = unread_.front();
        unread_.remove_prefix(1);
        if (special == '\0') return fail(fmt::format("{} is not UTF-8 text", name_), "save it as \"CSV UTF-8\"");
        if (special == '"' && opened_at != kNone) {
            opened_at = kNone;
            closed_at = (record.text += '"').size();
        } else if (special == '"') {
            if (opens_quotes(record.text, delimiters, closed_at)) opened_at = record.text.size();
            record.text += '"';
        } else if (opened_at != kNone) {
            record.text += take_line_ending(special);
        } else {
            const std::string_view ending = take_line_ending(special);
            if (line_ending_.empty()) line_ending_ = ending;
            return true;
        }
    }
    if (std::ferror(file_) != 0) {
        return fail(fmt::format("cannot read {}: {}", name_, std::generic_category().message(errno)));
    }
    if (opened_at != kNone) {
        return error_at(record, std::string_view(record.text).substr(opened_at, 1), {"this quote is never closed"});
    }
    if (record.text.size() > kLongestRecord) return fail(fmt::format("line {} of {} is over 1 MB", record.line, name_));
    return !record.text.empty();
}

tl::unexpected<Error> RecordReader::error_at(const Record& record, std::string_view part, Error error) const {
    const std::string_view text = record.text;
    const std::string_view before = text.substr(0, part.data() - text.data());
    const std::size_t line_start = before.find_last_of("\r\n") + 1;
    const std::string_view line = text.substr(line_start, text.find_first_of("\r\n", line_start) - line_start);
    error.location = {.file = name_,
                      .line = record.line + std::ranges::count(before, '\n'),
                      .column = 1 + character_count(before.substr(line_start)),
                      .length = std::max<std::size_t>(character_count(part.substr(0, part.find_first_of("\r\n"))), 1),
                      .line_text = std::string(line)};
    return tl::unexpected(std::move(error));
}

}  // namespace drumlin::exporting
