// Points files, as programs and spreadsheets save them.

#include <fmt/core.h>

#include "cli/harness.hpp"

namespace drumlin::test {
namespace {

class Sample : public InFolder {
  protected:
    Sample() { write("ramp.toml", kRamp + "deep = 'x + 10 * y + 100 * z'\nroot = 'sqrt(x)'\n"); }

    std::string sampled(std::string_view table, const std::string& options = "") const {
        write("points.csv", table);
        return succeed("drumlin sample ramp.toml points.csv " + options);
    }

    void expect_bad_table(std::string_view table, const std::string& message, const std::string& options = "") const {
        write("points.csv", table);
        expect_refusal("drumlin sample ramp.toml points.csv " + options, 1, message);
    }
};

TEST_F(Sample, BareRows) {
    EXPECT_EQ(sampled("1,2\n-0.5, +3e0"), "1,2,201\n-0.5, +3e0,299.5\n");
    EXPECT_EQ(sampled("1,2,3\n"), "1,2,3,301\n");
    EXPECT_EQ(sampled("1,2,3\n", "--field deep"), "1,2,3,321\n");
    EXPECT_EQ(sampled("1000000000000.5,-1e10\n"), "1000000000000.5,-1e10,0.5\n");
    EXPECT_EQ(sampled(""), "");
    EXPECT_EQ(succeed("echo 1,2 | drumlin sample ramp.toml"), "1,2,201\n");
}

TEST_F(Sample, HeadersInAnyCaseAndOrderAmongOtherColumns) {
    EXPECT_EQ(sampled("Z,name, X \n2,Ayr,1\n"), "Z,name, X ,height\n2,Ayr,1,201\n");
    EXPECT_EQ(sampled("z (m),Y [m],x_m\n3,2,1\n", "--field deep"), "z (m),Y [m],x_m,deep\n3,2,1,321\n");
    EXPECT_EQ(sampled("x,y,z\n1,,2\n"), "x,y,z,height\n1,,2,201\n");
    EXPECT_EQ(sampled("x,z\n"), "x,z,height\n");
}

TEST_F(Sample, OutputKeepsTheFilesDialect) {
    EXPECT_EQ(sampled("\xef\xbb\xbfX;Z\r\n1,5;2\r\n"), "\xef\xbb\xbfX;Z;height\r\n1,5;2;201,5\r\n");
    EXPECT_EQ(sampled("1.5;2\n"), "1.5;2;201.5\n");
    EXPECT_EQ(sampled("1,5\t2\r3\t4\r"), "1,5\t2\t201,5\r3\t4\t403\r");
    EXPECT_EQ(sampled("\"1,5\",2\n"), "\"1,5\",2,\"201,5\"\n");
    EXPECT_EQ(sampled("# x z\n  1.5   2\n"), "# x z height\n  1.5   2 201.5\n");
}

TEST_F(Sample, OtherCellsPassThroughUntouched) {
    const std::string row = "\"Ayr, \"\"old\"\";\ntown\",\"1\",2,6\" pipe \xe9";
    EXPECT_EQ(sampled("name,\"x\",z,note\n" + row + "\n"), "name,\"x\",z,note,height\n" + row + ",201\n");
}

TEST_F(Sample, BlankRowsTitlesAndRaggedEnds) {
    EXPECT_EQ(sampled("\n1;2\n\n;\n  \n3;4\n\n"), "1;2;201\n3;4;403\n");
    EXPECT_EQ(sampled("Towns by x and z,,\n,,\nx,z,note\n1,2\n3,4,,,\n"),
              "Towns by x and z,,\nx,z,note,height\n1,2,,201\n3,4,,403\n");
    EXPECT_EQ(sampled("sep=;\n1;2\n"), "sep=;\n1;2;201\n");
}

TEST_F(Sample, EmptyCellsAtTheEndAreDroppedHoweverTheyArePartedAndQuoted) {
    for (const std::string end : {"\t\"\"", " \"\" ", " \" \"\t\"\""}) {
        EXPECT_EQ(sampled("1 2\n3 4" + end + "\n"), "1 2 201\n3 4 403\n") << end;
        EXPECT_EQ(sampled("1 2\n3\t4" + end + "\n"), "1 2 201\n3\t4 403\n") << end;
    }
}

TEST_F(Sample, OtherNumbersSettleWhatAMarkMeans) {
    EXPECT_EQ(sampled("1,125;0\n"), "1,125;0;1,125\n");
    EXPECT_EQ(sampled("1.125,0\n"), "1.125,0,1.125\n");
    EXPECT_EQ(sampled("1.125;0\n0.5;0\n"), "1.125;0;1.125\n0.5;0;0.5\n");
    EXPECT_EQ(sampled("1.125;0\n2.000,5;0\n"), "1.125;0;1125\n2.000,5;0;2000,5\n");
    EXPECT_EQ(sampled("\"1,125\",0\n\"2,000.5\",0\n"), "\"1,125\",0,1125\n\"2,000.5\",0,2000.5\n");
    EXPECT_EQ(sampled("\u22121\u00a0125,5;0\n"), "\u22121\u00a0125,5;0;-1125,5\n");
}

TEST_F(Sample, AmbiguityNamesItsLineAndCause) {
    expect_bad_table("x;z\n\n1;1.125\n", "points.csv:3:3: error: bad z: '1.125' could be 1.125 or 1125");
    expect_bad_table("\"1,125\",0\n", "could be 1.125 or 1125");
    expect_bad_table("1,5,2,5\n", "if those are decimal commas");
    expect_bad_table("x,z\n1,5,2\n", "points.csv:2:1: error: this row has 3 cells, but the header has 2");
    expect_bad_table("1,2\n1,5,2\n", "this row has 3 cells, but the first row has 2");
    expect_bad_table("x,y\n1,2\n", "the header has no column named z");
    expect_bad_table("x,z,X\n1,2,3\n", "points.csv:1:5: error: two columns have this name");
    expect_bad_table("east,north\n1,2\n", "points.csv:1:1: error: this is neither a header");
}

TEST_F(Sample, BadTablesAreRefused) {
    expect_bad_table("x,z\n1,2\n3,#N/A\n", "points.csv:3:3: error: bad z: '#N/A' is not a number");
    expect_bad_table("#N/A,2\n3,4\n", "points.csv:1:1: error: this is neither a header");
    expect_bad_table("x,z\nnan,2\n", "'nan' is not a number");
    expect_bad_table("x;z\n1.2.3;2\n", "'1.2.3' is not a number");
    expect_bad_table("x,z\n,2\n", "bad x: the cell is empty");
    expect_bad_table("1,2\n3\n", "this row has 1 cell, but");
    expect_bad_table("1,2\n0,2e12\n", "points.csv:2:3: error: the position z = 2000000000000 is past the limit");
    expect_bad_table("x,z,note\n1,2,\"open\n3,4,\n", "points.csv:2:5: error: this quote is never closed");
    expect_bad_table(std::string("\xff\xfex\0,\0z\0", 8), "not UTF-8");
    expect_bad_table(std::string(2 << 20, '1'), "over 1 MB");
    expect_bad_table("1,2\n", "has no y column", "--field deep");
    expect_bad_table("1,2\n-7,2\n", "-7", "--field root");
    expect_refusal("drumlin sample ramp.toml missing.csv", 1, "cannot read 'missing.csv'");
    expect_refusal("drumlin sample ramp.toml .", 1, "cannot read");
}

TEST_F(Sample, LongTablesGiveTheBitsOfTheGrid) {
    constexpr int kSide = 400;
    write("ramp.toml", kHills);
    const auto heights = samples_of(kHills, {.x = {0, kSide}, .z = {0, kSide}});
    std::string table = "x,z\r\n";
    for (int i = 0; i < kSide * kSide; ++i) table += fmt::format("{},{}\r\n", i % kSide, i / kSide);

    std::istringstream rows(sampled(table));
    std::vector<float> values;
    std::string row;
    std::getline(rows, row);
    while (std::getline(rows, row)) values.push_back(std::stof(row.substr(row.rfind(',') + 1)));
    EXPECT_TRUE(values == heights);
}

}  // namespace
}  // namespace drumlin::test
