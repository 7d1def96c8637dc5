// The points format.

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "cli/harness.hpp"

namespace drumlin::test {
namespace {

class Points : public InFolder {
  protected:
    Points() { write("woods.toml", kWoods); }

    /// The rows of a CSV, without its header.
    [[nodiscard]] std::vector<std::string> rows(const std::string& region) const {
        std::istringstream text(succeed("drumlin export woods.toml -o - --format points " + region));
        std::vector<std::string> lines;
        std::string line;
        std::getline(text, line);
        EXPECT_EQ(line, "rule,x,y,z,turn,size,variant");
        while (std::getline(text, line)) lines.push_back(line);
        return lines;
    }
};

TEST_F(Points, CsvAndJsonHoldExactlyTheWorldsInstancesNearAndFar) {
    const World world = world_of(kWoods);
    for (const double origin : {-150.25, 1e12}) {
        std::multiset<std::string> expected;
        const std::vector<Instance> instances = world.scatter({origin, -origin, 300, 200}).value();
        for (const Instance& one : instances) {
            expected.insert(fmt::format("{},{},{},{},{},{},{}", world.scatter_rules()[one.rule].name, one.x, one.y,
                                        one.z, one.turn, one.size, one.variant));
        }
        ASSERT_GT(expected.size(), 300);
        const std::string region = fmt::format("--origin {},{} --size 150,100 --step 2", origin, -origin);
        const std::vector<std::string> csv = rows(region);
        EXPECT_TRUE(std::multiset(csv.begin(), csv.end()) == expected);

        succeed("drumlin export woods.toml -o a.json " + region);
        EXPECT_EQ(read_json("a.json.json", "/count"), std::to_string(csv.size()));
        EXPECT_EQ(read_json("a.json.json", "/scatter/1/structure"), R"("conifer")");
        EXPECT_TRUE(succeed("drumlin export woods.toml -o - --format points --json " + region) == read("a.json"));
        std::vector<std::string> from_json;
        for (const auto& one : nlohmann::json::parse(read("a.json"))) {
            from_json.push_back(fmt::format(
                "{},{},{},{},{},{},{}", one["rule"].get<std::string>(), one["x"].get<double>(), one["y"].get<double>(),
                one["z"].get<double>(), one["turn"].get<float>(), one["size"].get<float>(), one["variant"].get<int>()));
        }
        EXPECT_TRUE(from_json == csv);
    }
}

TEST_F(Points, PartsOfARegionShareOutItsInstancesInTheSameOrder) {
    const std::vector<std::string> whole = rows("--origin -140,-140 --size 300");
    // The cuts pass through an instance.
    const Instance on_cut = world_of(kWoods).scatter({-130, -130, 280, 280}).value().at(40);
    std::size_t total = 0;
    for (const double x : {on_cut.x - 400, on_cut.x}) {
        for (const double z : {on_cut.z - 400, on_cut.z}) {
            const std::vector<std::string> part = rows(fmt::format("--origin {},{} --size 400", x, z));
            const std::set<std::string> in_whole(whole.begin(), whole.end());
            auto next = whole.begin();
            for (const std::string& row : part) {
                if (!in_whole.contains(row)) continue;
                next = std::find(next, whole.end(), row);
                ASSERT_NE(next, whole.end()) << row << " is out of order";
                ++total;
            }
        }
    }
    EXPECT_EQ(total, whole.size());
}

TEST_F(Points, NamesStayText) {
    const std::vector<std::pair<std::string, std::string>> cells{{"oak", "oak"},
                                                                 {"maple2", "maple2"},
                                                                 {"=1+1", "'=1+1"},
                                                                 {"@home", "'@home"},
                                                                 {"-x", "'-x"},
                                                                 {"007", "'007"},
                                                                 {"1-2", "'1-2"},
                                                                 {"TRUE", "'TRUE"},
                                                                 {"MARCH1", "'MARCH1"},
                                                                 {"a;b", R"("a;b")"},
                                                                 {"big, \"old\" oak", R"("big, ""old"" oak")"},
                                                                 {"chêne\\", "chêne\\"}};
    std::string recipe = kRamp;
    for (const auto& [name, cell] : cells) recipe += fmt::format("[[scatter]]\nname = '{}'\n", name);
    write("names.toml", recipe);
    succeed(
        "drumlin export names.toml -o a.csv --format points --size 30 && drumlin export names.toml -o a.json --size "
        "30");
    EXPECT_TRUE(read("a.csv").starts_with("\xEF\xBB\xBFrule,"));
    std::set<std::string> in_json;
    for (const auto& one : nlohmann::json::parse(read("a.json"))) in_json.insert(one["rule"].get<std::string>());
    for (const auto& [name, cell] : cells) {
        EXPECT_NE(read("a.csv").find('\n' + cell + ','), std::string::npos) << name;
        EXPECT_TRUE(in_json.contains(name)) << name;
    }
}

TEST_F(Points, OnlyTheBoundsAreSearchedAndAnEmptyListIsWellFormed) {
    write("woods.toml", kRamp + "[world]\nbounds = { origin = [0, 0], size = [50, 50] }\n[[scatter]]\nname = 'a'\n");
    EXPECT_EQ(rows("--size 1000000 --step 1000000"), rows(""));
    EXPECT_THAT(rows("--origin 50,0"), ::testing::IsEmpty());
    EXPECT_EQ(succeed("drumlin export woods.toml -o - --format points --json --origin 900,0"), "[\n]\n");
}

TEST_F(Points, Refusals) {
    write("bare.toml", kHills);
    expect_refusal("drumlin export bare.toml -o a.json", 1, "has no [[scatter]]");
    expect_refusal("drumlin export woods.toml -o a.csv --format points --json", 1, "ends in .csv");
    expect_refusal("drumlin export woods.toml -o a.json --size 1000000000", 1, "at most 2^32 squares");
}

}  // namespace
}  // namespace drumlin::test
