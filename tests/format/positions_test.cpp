#include "reading.hpp"

namespace vivace::test {
namespace {

TEST(LifeFormats, AreRead) {
    expect_all_read_as(pattern_of(glider_matrix()).translated(-1, -1),
                       {"#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n1 1\n",
                        "#life 1.06\n 0\t-1\n+1 0\n\n-1 1\n0 1\n1 1", "0 -1\n1 0\n-1 1\n0 1\n1 1",
                        "#Life 1.05\n#R 23/36\n#N\n#P -1 -1\n.*\n\n..*\n#P -1 1\n***",
                        "#D no header\n#P -1 -1\n.*\n..*\n***"});
    EXPECT_EQ(parse("#Life 1.06\n1000000000000000000000000000000 0").bounds()->x,
              Integer::parse("1e30"));
    EXPECT_EQ(parse("0 1\n1 1", {.format = Format::life106}).bounds(), (Rect{0, 1, 2, 1}));
    expect_refusals({
        {"#Life 1.06\n0 0\n1\n", "text:3: '1' is no position"},
        {"#Life 1.06\n0 0\n90000000000000000000 0", "2^64"},
        {"#Life 1.05\n*?*", "text:2: unexpected '?'"},
        {"0 1\n1 2\n", "option to positions"},
        {"10 01\n11 10\n01 01\n", "must be 0 or 1"},
    });
}

TEST(Positions, AreReadHoweverTheyAreListed) {
    expect_all_read_as(
        pattern_of(glider_matrix()),
        {"1,0\n2,1\n0,2\n1,2\n2,2", "Glider\n5\n1 0\n2 1\n0 2\n1 2\n2 2\nThe end",
         "9 9\n5\n1 0\n2 1\n0 2\n1 2\n2 2", "(1, 0), (2, 1),\n(0, 2) (1, 2) (2, 2)",
         "row;col\n0;1\n1;2\n2;0\n2;1\n2;2",
         "(x=1, y=0)\n(x=2, y=1)\n(x=0, y=2)\n(x=1, y=2)\n(x=2, y=2)",
         "cells = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}",
         "[1, 0]\n[2, 1]\n[0, 2]\n[1, 2]\n[2, 2]",
         R"([{"y":0,"x":1},{"x":2,"y":1},{"x":0,"y":2},{"x":1,"y":2},{"x":2,"y":2}])"});
    expect_refusals({{"6\n1 0\n2 1\n0 2\n1 2\n2 2", "text:1: '6' looks like the number of cells"},
                     {"1 0\n2 1\n0 2\n1\n2 2", "text:4: '1' is no position"},
                     {"1 0\n2 1\n0 2\n1 2\n2", "text:5: '2' is no position"},
                     {"[[1,0],[2,1],[0,2],[1,2]", "brackets must pair up"},
                     {"[[1,0],[2,1],[0,2],[1,2,3]]", "'[1,2,3]]' is no position"}});
}

TEST(Positions, MayBeSpelledAsFloatsButNeverSkipABadOne) {
    EXPECT_EQ(parse("1.0 0.0\n2.000e+00 1.\n0e0 2\n1 2\n2 2"), parse("glider"));
    for (const std::string row : {"NaN,1", "n/a,1", "#DIV/0!,1", "about 4,1", "inf 1", "4.5,1"}) {
        EXPECT_THAT(refusal_of("x,y\n" + row + "\n2,1\n0,2\n1,2\n2,2"),
                    testing::HasSubstr("text:2:"))
            << row;
    }
}

TEST(Positions, AreToldFromANarrowMatrix) {
    EXPECT_EQ(parse("x,y\n0,1\n1,1").bounds(), (Rect{0, 1, 2, 1}));
    EXPECT_EQ(parse("3 2\n0 1\n1 1\n0 0"), parse("[[0,1],[1,1],[0,0]]"));
    EXPECT_EQ(parse(",a\n0,1\n1,0\n2,1\n3,1"), parse("[[1],[0],[1],[1]]"));
    EXPECT_EQ(parse("alive = [[0,1],[1,1]]", {.format = Format::json}).population(), 3);
    EXPECT_EQ(parse("[[0,1],[1,1]]", {.format = Format::positions}).population(), 2);
    for (const Format format : {Format::positions, Format::life106}) {
        EXPECT_EQ(read(cases_folder / "coords_title.txt", {.format = format}).population(), 13);
        EXPECT_EQ(parse("Two cells\n5,5\n6,5", {.format = format}).bounds(), (Rect{5, 5, 2, 1}));
    }
}

TEST(Life106, SpansAllOfInt64) {
    const Pattern pattern = parse("#Life 1.06\n9223372036854775807 -9223372036854775808\n0 0\n"
                                  "-9223372036854775808 9223372036854775807\n");
    const Integer side = Integer::power_of_two(64);
    EXPECT_EQ(pattern.bounds(), (Rect{INT64_MIN, INT64_MIN, side, side}));
    EXPECT_TRUE(pattern.population() == 3 && pattern.get(0, 0) &&
                pattern.get(INT64_MAX, INT64_MIN));
    EXPECT_TRUE(parse(to_string(pattern, Format::life106)) == pattern);
}

} // namespace
} // namespace vivace::test
