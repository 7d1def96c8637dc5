// An input is a table of points.

#include <cstdio>
#include <drumlin/table.hpp>
#include <memory>

#include "base/text.hpp"
#include "fuzz/target.hpp"

namespace drumlin::test::fuzz {
namespace {

Result<std::string> sampled(const Field& field, std::string table) {
    const auto close = [](std::FILE* open) { std::fclose(open); };
    const std::unique_ptr<std::FILE, decltype(close)> file(::fmemopen(table.data(), table.size(), "rb"));
    std::string written;
    const auto write = [&](std::string_view text) {
        written += text;
        return Result<void>{};
    };
    return sample_table(field, file.get(), "fuzz.csv", write, {1}).map([&] { return written; });
}

bool check_points(std::string_view input) {
    static const Field flat = field_of("x / 4 + z");
    static const Field solid = field_of("x / 4 + y + z");
    const std::string table(without_byte_order_mark(input));
    const Field& field = table.size() % 8 == 0 && table.find('y') != std::string::npos ? solid : flat;
    const Result<std::string> written = sampled(field, std::string(input));
    if (refused(written)) return false;
    if (table == input) {
        const std::string mark(kByteOrderMark);
        require(sampled(field, mark + table) == mark + *written, "a byte order mark changes nothing else");
    }
    return true;
}

Texts points_seeds() {
    Texts seeds{"1,2\n-3.5,4e2\n",
                "1 2\t3\r\n4  5 6\r\n",
                "# x z\n1e12 -1e12\n",
                "sep=;\n1,5;2,25\n1.234,5;\u22127\n",
                "Survey\n\nname,X (m),y,z_m,\n\"a, \"\"b\"\"\nc\",1,2,\"1,234.5\",\n,,,\nd,1.000,3,4\n",
                "\xEF\xBB\xBFx|z\r1'000|2\u202f000\r"};
    seeds.push_back(checked(sampled(field_of("x / 3"), "x\tz\n1\t2\n")));
    return seeds;
}

Texts points_words() {
    return {"x,z\n", "x;y;z\n", " (m)",   " [m]",   "_m",     "# ",     "sep=", "\r\n", "\"\"",
            ",000",  ".000",    "\u2212", "\u00a0", "\u202f", "\u2019", "nan",  "inf",  "0x1p3"};
}

}  // namespace

const Target kPoints{"points", check_points, points_seeds, points_words, true};

}  // namespace drumlin::test::fuzz
