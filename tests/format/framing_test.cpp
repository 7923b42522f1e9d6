#include "reading.hpp"

namespace vivace::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// `sample_board` in several hands.
const std::string sample_rows[] = {"0 1 0 0\n0 0 1 1\n1 0 0 0\n", "0100\n0011\n1000\n",
                                   "0,1,0,0\n0,0,1,1\n1,0,0,0\n", ".*..\n..**\n*...\n",
                                   "- + - -\n- - + +\n+ - - -\n"};

TEST(Framing, IsTheSameAroundAnyRows) {
    for (const std::string& rows : sample_rows) {
        for (const char* above : {"3 4\n", "4,3\n", "3\n4\n", "4x3\n\n", "3\n", "1\n3 4\n",
                                  "3 4 100\n", "Generation 0:\n# as drawn\n\n3 4\n"}) {
            for (const char* below : {"", "1\n", "\n100\n", "0 0\n", "That is all\n"}) {
                expect_all_read_as(sample_board(), {above + rows + below});
            }
        }
        EXPECT_THAT(notes_on(rows + "25\n"), HasSubstr("text:4: skipped '25'"));
        EXPECT_THAT(refusal_of("5 4\n" + rows),
                    HasSubstr("text:1: '5 4' looks like the board's size"));
    }
    EXPECT_EQ(parse("3 4\n.O\n..OO\nO\n"), sample_board());
    EXPECT_EQ(parse("[\"0100\", \"0011\", \"1000\"]"), sample_board());
}

TEST(Framing, NeverTakesARowCutShortForANumber) {
    expect_refusals({{"0 1 0\n1 1 1\n1\n", "text:3: row has 1 cell"},
                     {"010\n111\n10\n", "text:3: row has 2 cells"},
                     {"0,1\n1,1\n10\n", "text:3:"},
                     {"10\n.OOO\n", "text:1: '10' looks like"},
                     {"1,1\n1,0,1\n", "text:2: row has 3 cells"},
                     {".O.\n..O\n0\n", "text:3: unexpected '0'"}});
}

TEST(Framing, PartsEqualFrames) {
    for (const std::string& rows : sample_rows) {
        for (const char* gap : {"\n", "\n\n", "Generation 1:\n", "# next\n"}) {
            const std::string text =
                std::string(rows).append(gap).append(rows).append(gap).append(rows);
            EXPECT_EQ(parse(text), parse(rows)) << text;
            EXPECT_EQ(parse(text, {.pick = 3}), parse(rows)) << text;
            EXPECT_THAT(notes_on(text), HasSubstr("the first of 3")) << text;
        }
        EXPECT_EQ(
            parse(std::string("3 4\n").append(rows).append("3 4\n").append(rows), {.pick = 2}),
            sample_board());
    }
}

TEST(Framing, LeavesOneBoardWhole) {
    EXPECT_EQ(parse("0 1 0 0\n\n0 0 1 1\n\n1 0 0 0\n"), sample_board());
    EXPECT_EQ(parse("4 3\n010\n010\n\n010\n010\n").grid(), Grid(3, 4));
    EXPECT_EQ(parse("0,1\n1,1\n,\n0,1\n1,1\n").grid(), Grid(2, 4));
    for (const char* blocks : {"OO\nOO\n\nOO\nOO", "!Name: two blocks\nOO.\nOO.\n\n.OO\n.OO"}) {
        EXPECT_EQ(parse(blocks).bounds()->height, 5);
    }
}

TEST(Framing, NamesAFlattenedBoard) {
    expect_refusals({{"id,delta,start_0,start_1\n0,1,0,1\n", "flattened"},
                     {",id,steps,start.1\n0,0,1,1\n", "flattened"}});
}

TEST(Tags, InACommentAreText) {
    expect_all_read_as(parse("glider"),
                       {"<code>#C see <code>x</code>\nbo$2bo$3o!</code>",
                        "```\n! use [code] tags\n.O\n..O\nOOO\n```",
                        "[code].#.\n..#\n###[/code] and more", "[code]bo$2bo$3o\n![/code] Nice!"});
}

TEST(Comments, BelowAPatternAreItsOwn) {
    const std::string text = "x = 1, y = 1\no!\n#C after\n#N Two\n#C before\nx = 2, y = 1\n2o!";
    EXPECT_THAT(parse(text).comments(), ElementsAre("after"));
    EXPECT_THAT(parse(text, {.pick = 2}).comments(), ElementsAre("Name: Two", "before"));
}

TEST(Comments, StayWithinTheMemoryLimit) {
    const std::string comment(300'000, 'c');
    for (const std::string& text :
         {"#C " + comment + "\no!", "[M2]\n#C " + comment, "P1\n# " + comment + "\n1 1 1"}) {
        EXPECT_THAT(refusal_of(text, {.memory = 1 << 20}), HasSubstr("remove some"));
        EXPECT_THAT(parse(text).comments(), ElementsAre(comment));
    }
}

} // namespace
} // namespace vivace::test
