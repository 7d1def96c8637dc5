#pragma once

#include <cstdio>
#include <drumlin/result.hpp>
#include <drumlin/world.hpp>
#include <functional>
#include <string>
#include <string_view>

namespace drumlin {

using TextWriter = std::function<Result<void>(std::string_view text)>;

/// Reads a table of points and gives `write` its rows, each with the value of `field` added in the table's own dialect.
///
/// Rows are x,z or x,y,z, or any columns under a header that names those; the text is UTF-8, as spreadsheets
/// save it. It streams in bounded memory, so earlier rows may have been written when a bad one is met.
/// `name` stands for the table in errors.
[[nodiscard]] Result<void> sample_table(const Field& field, std::FILE* table, const std::string& name,
                                        const TextWriter& write, Threads threads = {});

}  // namespace drumlin
