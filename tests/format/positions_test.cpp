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
        {"#Life 1.06\n0 0\n9000000000000000000 0", "2^61"},
        {"#Life 1.05\n*?*", "text:2: unexpected '?'"},
        {"0 1\n1 2\n", "option to life106"},
        {"10 01\n11 10\n01 01\n", "must be 0 or 1"},
    });
}

} // namespace
} // namespace vivace::test
