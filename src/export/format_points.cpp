// Trees, rocks and plants as a list.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.hpp"
#include "export/format.hpp"
#include "export/instances.hpp"
#include "export/sidecar.hpp"

namespace drumlin::exporting {
namespace {

/// A spreadsheet would run a cell that starts like a formula, and turn one such as 1-2, 007, true or may-5 into a
/// date, a number or a switch. An apostrophe before it keeps it text.
bool looks_like_a_value(std::string_view name) {
    const std::string lower = lower_case(std::string(name));
    if (lower.empty() || lower == "true" || lower == "false") return !lower.empty();
    const bool is_word = (lower[0] >= 'a' && lower[0] <= 'z') || lower[0] == '_' || (lower[0] & 0x80) != 0;
    if (!is_word) return true;

    const std::size_t letters = std::min(lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), lower.size());
    if (letters < 3 || letters == lower.size() ||
        lower.find_first_not_of("0123456789 ,./-", letters) != std::string::npos)
        return false;
    constexpr std::array<std::string_view, 12> kMonths{"january",   "february", "march",    "april",
                                                       "may",       "june",     "july",     "august",
                                                       "september", "october",  "november", "december"};
    return std::ranges::any_of(kMonths,
                               [&](std::string_view month) { return month.starts_with(lower.substr(0, letters)); });
}

std::string csv_cell(std::string_view name) {
    std::string cell = looks_like_a_value(name) ? "'" : "";
    for (const char letter : name) cell.append(letter == '"' ? 2 : 1, letter);
    return cell.find_first_of(",;\"\t\r\n ") == std::string::npos ? cell : '"' + cell + '"';
}

/// The text around and between an instance's seven values.
struct Dialect {
    std::string opening;
    std::vector<std::string> starts;  ///< For each rule.
    std::array<std::string_view, 6> labels;
    std::string_view end;
    std::string_view separator;  ///< Starts every instance but the first.
    std::string_view closing;
};

Dialect csv_dialect(std::span<const ScatterRule> rules) {
    Dialect csv{"rule,x,y,z,turn,size,variant\n", {}, {",", ",", ",", ",", ",", ","}, "\n", "", ""};
    bool is_ascii = true;
    for (const ScatterRule& rule : rules) {
        csv.starts.push_back(csv_cell(rule.name));
        is_ascii &= std::ranges::none_of(rule.name, [](char byte) { return (byte & 0x80) != 0; });
    }
    // Without the mark, Excel reads UTF-8 as some other encoding.
    if (!is_ascii) csv.opening.insert(0, kByteOrderMark);
    return csv;
}

Dialect json_dialect(std::span<const ScatterRule> rules) {
    Dialect json{"[", {},  {R"(,"x":)", R"(,"y":)", R"(,"z":)", R"(,"turn":)", R"(,"size":)", R"(,"variant":)"},
                 "}", ",", "\n]\n"};
    for (const ScatterRule& rule : rules) json.starts.push_back("\n{\"rule\":" + json_string(rule.name));
    return json;
}

void append(const Instance& instance, const Dialect& dialect, std::string& text) {
    std::array<char, 256> line;  // Holds the labels and six numbers of any size.
    char* out = line.data();
    const std::string_view* label = dialect.labels.data();
    const auto add = [&](auto number) {
        out = std::ranges::copy(*label++, out).out;
        out = std::to_chars(out, line.data() + line.size(), number).ptr;
    };
    for (const double coordinate : {instance.x, instance.y, instance.z}) add(coordinate);
    add(instance.turn);
    add(instance.size);
    add(instance.variant);
    text.append(dialect.separator).append(dialect.starts[instance.rule]).append(line.data(), out).append(dialect.end);
}

Result<Written> export_points(const Job& job) {
    const std::span<const ScatterRule> rules = job.world.scatter_rules();
    if (rules.empty()) {
        return fail(
            fmt::format("'{}' has no [[scatter]], so there are no points", job.world.recipe().sources()[0].name));
    }
    if (job.options.json && job.extension == ".csv") return fail("--json would put JSON in a file that ends in .csv");
    const Dialect dialect = job.options.json || job.extension == ".json" ? json_dialect(rules) : csv_dialect(rules);
    const auto print = [&](std::int64_t, const std::vector<Instance>& instances, std::string& text) {
        for (const Instance& instance : instances) append(instance, dialect, text);
        return Result<void>();
    };
    const Box ground = ground_in_bounds(job.world, job.grid);
    return job.output.write(dialect.opening)
        .and_then([&] { return write_instances(job, ground, print, dialect.separator.size()); })
        .and_then([&](std::uint64_t count) {
            return job.output.write(dialect.closing).map([&] {
                return Written{.legend = Legend::scatter, .points = count};
            });
        });
}

}  // namespace

constinit const Format kPointsFormat{
    .about = {.name = "points",
              .extension = ".json",
              .summary = "every tree, rock and plant, as CSV or JSON",
              .is_text = true},
    .takes = {.json = true},
    .write = export_points,
};

}  // namespace drumlin::exporting
