#include "seeds.hpp"

#include <fmt/core.h>

#include <charconv>
#include <drumlin/export.hpp>
#include <optional>

#include "lists.hpp"

namespace drumlin::cli {
namespace {

std::optional<std::int64_t> whole_number(std::string_view text) {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Stops once there is one too many.
Result<void> add_seeds(std::string_view item, std::vector<Seed>& seeds) {
    if (item.empty()) return fail("a seed is missing: give a list such as 1..24 or 1,5,hello");
    const auto add = [&](std::string_view text) {
        return Seed::parse(text).map([&](const Seed& seed) { seeds.push_back(seed); });
    };
    const std::size_t dots = item.find("..");
    if (dots == std::string_view::npos) return add(item);
    const auto first = whole_number(trimmed(item.substr(0, dots)));
    const auto last = whole_number(trimmed(item.substr(dots + 2)));
    if (!first || !last || *first > *last)
        return fail(fmt::format("a range runs from a whole number up to another, below 2^63, unlike '{}'", item));
    for (std::int64_t number = *first;; ++number) {
        auto added = add(std::to_string(number));
        if (!added || number == *last || seeds.size() > kMaxSheetSeeds) return added;
    }
}

}  // namespace

Result<std::vector<Seed>> parse_seeds(std::string_view text) {
    std::vector<Seed> seeds;
    for (const std::string_view item : items_of(text)) {
        if (auto added = add_seeds(item, seeds); !added) return tl::unexpected(added.error());
        if (seeds.size() > kMaxSheetSeeds) return fail(fmt::format("a sheet holds at most {} seeds", kMaxSheetSeeds));
    }
    return seeds;
}

}  // namespace drumlin::cli
