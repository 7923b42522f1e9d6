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
        {"!\n.O.\nsome words\nOOO", "text:3: 'some words' stands between rows"},
    });
}

TEST(Pictures, NeverDropALabelledRow) {
    EXPECT_THAT(refusal_of(".O.\n..O\nOOO   <- glider\n"), HasSubstr("text:3: unexpected '<'"));
    EXPECT_THAT(refusal_of(".*. its first row\n..*\n***\n"), HasSubstr("text:1: unexpected"));
}

TEST(Pictures, TakeAnyOneMarkAmongDots) {
    expect_all_read_as(
        pattern_of(glider_matrix()),
        {".0.\n..0\n000", "-+-\n--+\n+++", ". 1 .\n. . 1\n1 1 1",
         ".\u2665.\n..\u2665\n\u2665\u2665\u2665",
         "\u2b1c\u2b1b\u2b1c\n\u2b1c\u2b1c\u2b1b\n\u2b1b\u2b1b\u2b1b",
         "\u2b1b\U0001F7E9\u2b1b\n\u2b1b\u2b1b\U0001F7E9\n\U0001F7E9\U0001F7E9\U0001F7E9",
         "board = ['.#.', '..#', '###']",
         "{\"tags\": [\"ship\"], \"rows\": [\n\" X\",\n\"  X\",\n\"XXX\"]}",
         ".O.\n\n..O\n\nOOO\n"});
    EXPECT_EQ(parse("0. 0.\n0. 0."), parse("[[0,0],[0,0]]"));
    expect_refusals({{".+.\n..=\n+++", "text:2: unexpected '='"}});
}

TEST(Pictures, TakeDigitsAsStates) {
    const ReadOptions options{.rule = "345/2/4"};
    for (const char* text : {".12.\n3..1\n.22", " 12\n3  1\n 22", ". 1 2 .\n3 . . 1\n. 2 2 .",
                             R"([".12.", "3..1", ".22."])", R"(["0120", "3001", "0220"])"}) {
        EXPECT_EQ(parse(text, options).to_matrix(),
                  (Matrix{{0, 1, 2, 0}, {3, 0, 0, 1}, {0, 2, 2, 0}}))
            << text;
    }
    // These stay matrices.
    for (const char* text : {"2 3\n121\n232", "1 2 1\n2 3 2", "1. 2. 1.\n2. 3. 2.", "121\n232"}) {
        EXPECT_EQ(parse(text, options).grid(), Grid(3, 2)) << text;
    }
    EXPECT_THAT(refusal_of("1 2 1\n23 2\n1 1 1", options), HasSubstr("text:2"));
    EXPECT_THAT(refusal_of(".12\n..4", options), HasSubstr("text:2: unexpected '4'"));
}

TEST(Pictures, CountRowsOfBlanksUnderASize) {
    EXPECT_EQ(parse("4 3\n   \n X \nXX \n   \n"), parse("[[0,0,0],[0,1,0],[1,1,0],[0,0,0]]"));
    EXPECT_EQ(parse("2 3\n X \nXX \n   \n"), parse("[[0,1,0],[1,1,0]]"));
}

TEST(Pictures, TellAHashCommentFromACell) {
    expect_all_read_as(pattern_of(glider_matrix()),
                       {"# title\n#\n# more\n.#\n..#\n###", "#####\n# a\n.O.\n..O\nOOO\n#",
                        "# title\n#\n.#.\n..#\n###\n#\n# the end"});
    EXPECT_EQ(parse("# title\n#\n.#\n#\n").population(), 3);
}

} // namespace
} // namespace vivace::test
