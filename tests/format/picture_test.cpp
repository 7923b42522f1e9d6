#include "reading.hpp"

namespace vivace::test {
namespace {

using testing::HasSubstr;

TEST(Pictures, AreReadInAnyHand) {
    expect_all_read_as(pattern_of(glider_matrix()),
                       {".o\n..o\nooo", " X\n  X\nXXX\n", "-#-\n--#\n###", ". * .\n. . *\n* * *",
                        "\n  .O\n  ..O\n  OOO\n", ".O.\n    ..O\n    OOO", "#C a\n.O\n..O\nOOO",
                        "A glider:\n\n.O\n..O\nOOO\n\nIt flies.",
                        "!a\r\r\n.O\r\r\n!b\r\n..O\r\nOOO",
                        "\u25a1\u25a0\n\u25a1\u25a1\u25a0\n\u25a0\u25a0\u25a0"});
    EXPECT_EQ(parse("!\n\nO\n\n\u2026O").bounds(), (Rect{0, 1, 4, 3}));
    expect_refusals({
        {".O.\n..0\nOOO", "text:2: unexpected '0'"},
        {".Q.\n..O\nOOO", "text:1: unexpected 'Q'"},
        {"OXO\nOOX\nXXX", "unclear which is alive"},
        {".O.\n. O\nOOO.", "a space inside a row"},
        {"!\n.O\n  ..O\nOOO", "indented differently"},
        {"!\n.O.\nsome words\nOOO", "text:3: text between rows"},
    });
}

TEST(Pictures, NeverDropALabelledRow) {
    EXPECT_THAT(refusal_of(".O.\n..O\nOOO   <- glider\n"), HasSubstr("text:3: unexpected '<'"));
    EXPECT_THAT(refusal_of(".*. its first row\n..*\n***\n"), HasSubstr("text:1: unexpected"));
}

} // namespace
} // namespace vivace::test
