#include "reading.hpp"

namespace vivace::test {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Rle, IsReadHoweverItWasPasted) {
    expect_all_read_as(
        pattern_of(glider_matrix()),
        {
            "x = 3, y = 3, rule = B3/S23\rbo$2bo$3o!\r",
            "    x = 3, y = 3\n    bo$2b\n    o$3o!",
            "> x = 3, y = 3\n> bo$2bo$\n> 3o!\n\nThanks!",
            "x\u00a0=\u00a03,\u00a0y\u00a0=\u00a03\n\u200bbo$2bo$3o!",
            "X = 3, Y = 3, RULE = B3/S23\nBO$2BO$3O!",
            "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
            "x = 3, y = 3, rule = B3/S23bo$2bo$3o!",
            "#N Glider #C small x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
            "x = 3,\ny = 3, rule =\nB3/S23\nbo$2\nbo$3 o!",
            "y = 3 x = 3\n.A$2.A$3A!",
            "x = -1, y = ?\nbo$2bo$3o!",
            "x = 99, y = 99, h = 4, v = -2\nbo$2bo$3o!",
            "At x = 1, y = 2 there is a cell: x = 3, y = 3, rule = Life bo$2bo$3o! Nice?",
            "It has period 4 bo$2bo$3o! and flies",
            "Use `bo$2bo$3o!` there",
            "bo$2bo$3o",
            "Run\n```sh\nvivace run\n```\non\n```rle\nbo$2bo$3o!\n```\nnow.",
            "[CODE]#C hi\nx = 3, y = 3\nbo$2bo$3o\n[/CODE] See?",
            "<pre><code class=\"rle\">x = 3, y = 3\nbo$2bo$3o!</code></pre>",
            "#Life 1.05\nx = 3, y = 3\nbo$2bo$3o!\x1a",
            "\xFE\xFF\0b\0o\0$\0\x32\0b\0o\0$\0\x33\0o\0!"sv,
            "b\0o\0$\0\x32\0b\0o\0$\0\x33\0o\0!\0"sv,
        });
}

TEST(Rle, NeverLosesItsRule) {
    expect_all_read_as(pattern_of(glider_matrix(), "B36/S23"),
                       {
                           "x = 3, y = 3, Rule = B36 / S23,\nbo$2bo$3o!",
                           "rule = HighLife\nbo$2bo$3o!",
                           "#r 23/36\nx = 3, y = 3\nbo$2bo$3o!",
                           "#R B36/S23\nbo$2bo$3o!",
                           "#C joined x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
                       });
    expect_refusals({
        {"x = 3, y = 3, rul = B36/S23\nbo$2bo$3o!", "text:1: unknown key 'rul'"},
        {"x: 3, y: 3, rule: B36/S23\nbo$2bo$3o!", "is no RLE header"},
        {"x = 3, y = 3, B36/S23\nbo$2bo$3o!", "is no RLE header"},
        {"x = 40, y = 1, rule = B3/S232o!", "the header runs into the cells"},
    });
}

TEST(Rle, RefusesDamage) {
    expect_refusals({
        {"x = 3, y = 3\nbo$2bo$\n3q%!", "text:3: unexpected '%'"},
        {"x = 3, y = 3\nbo$2bo", "after 2 of 3 rows"},
        {"x = 3, y = 3\nbo$2bo$3", "cut off"},
        {"x = 3, y = 3\n", "cut off"},
        {"x = 3, y = 3\nbo$2bo$3o\nyou", "add the '!'"},
        {"x = 3, y = 3\nbo$2bo$3o\nwow!", "text:3: unexpected 'w'"},
        {"x = 3, y = 3\nbo$2bo$3o\nThanks!", "up to a final '!'"},
        {"x = 3, y = 1\no0bo!", "count of 0"},
        {"x = 3, y = 1\n999999999999999999b999999999999999999bo!", "10^18"},
        {"x = 3, y = 1\nABA!", "LifeHistory"},
        {"x = 3, y = 1\nACA!", "only two states"},
        {"#CXRLE Pos=1,b\nx = 1, y = 1\no!", "no whole number"},
        {"#CXRLE Gen=1,000\nx = 1, y = 1\no!", "plain digits"},
        {"#CXRLE Pos=4,0\nx = 1, y = 1, rule = B3/S23:T8,8\no!", "8 x 8 grid"},
        {"x = 1, y = 1\no\x1b[2J!", "'\\x1b'"},
    });
}

TEST(Rle, NotesRowsWiderThanItsHeader) {
    EXPECT_THAT(notes_on("x = 3, y = 3\nbo2bo$3o!"), HasSubstr("5 cells wide, not 3"));
    EXPECT_EQ(notes_on("x = 3, y = 3\nbo$2bo$3o!") + notes_on("x = 0, y = 0\n3o!"), "");
}

TEST(Rle, HoldsAHugeRunInLittleMemory) {
    EXPECT_EQ(parse("99999999999999o!", {.memory = 1 << 20}).population(), 99'999'999'999'999);
}

TEST(Rle, KeepsCommentsPositionAndGeneration) {
    const std::string text =
        "#CXRLE Pos=-3,5 Gen=100000000000000000000\n#N Glider\n#O R. K. Guy\n"
        "#C  caf\u00e9\u00a0\uff01\n#C\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
    const Pattern pattern = parse(text);
    EXPECT_THAT(pattern.comments(),
                ElementsAre("Name: Glider", "Author: R. K. Guy", " caf\u00e9\u00a0\uff01", ""));
    EXPECT_EQ(pattern.bounds(), (Rect{-3, 5, 3, 3}));
    EXPECT_EQ(to_string(pattern), text);
    EXPECT_THAT(parse("#C caf\xe9\no!").comments(), ElementsAre("caf\xe9"));
}

TEST(Rle, IsPlacedOnAGridAsInGolly) {
    const auto corner = [](const std::string& header) {
        const Rect box = *parse(header + "\nbo$2bo$3o!").bounds();
        return std::pair(box.x.to_int64(), box.y.to_int64());
    };
    EXPECT_EQ(corner("x = 3, y = 3, rule = B3/S23:T8,7"), std::pair(3L, 2L));
    EXPECT_EQ(corner("x = 0, y = 0, rule = B3/S23:T8,7"), std::pair(0L, 0L));
    EXPECT_EQ(corner("x = 3, y = 3, rule = B3/S23:T8,0"), std::pair(3L, -1L));
    EXPECT_EQ(corner("#CXRLE Pos=-4,0\nx = 3, y = 3, rule = B3/S23:P8,7"), std::pair(0L, 3L));
    EXPECT_EQ(corner("#CXRLE Pos=1,2\n#C edited\n#CXRLE Pos=7,8\nx = 3, y = 3"), std::pair(1L, 2L));
    // Golly would lose cells to this header.
    EXPECT_EQ(corner("x = 1, y = 1, rule = B3/S23:T3,3"), std::pair(0L, 0L));
}

TEST(Rle, NotesSignsOfLostLines) {
    EXPECT_THAT(notes_on("x = 3, y = 3\nbo$3o!"), HasSubstr("2 rows, not 3"));
    EXPECT_THAT(notes_on("bo$2bo$3o"), HasSubstr("no '!'"));
    EXPECT_EQ(notes_on("x = 3, y = 3\nbo$2bo$3o!"), "");
}

TEST(Mcell, TakesItsBoard) {
    const Pattern pattern = parse("#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 8x7\n#WRAP 1\n"
                                  "#D aged cells\n#L .B$2.aA$\n#L 3A");
    EXPECT_EQ(pattern, pattern_of(glider_matrix(), {}, Grid(8, 7, Edges::wrap)).translated(3, 2));
    EXPECT_THAT(pattern.comments(), ElementsAre("aged cells"));
    expect_refusals({{"#MCell 4.20\n#GAME Margolus\n#RULE MS,D0\n#L A", "'Margolus'"},
                     {"#MCell 4.20\n#GAME Rules table\n#RULE 1,0\n#L A", "text:3: a Rules table"},
                     {"#MCell\n#GAME Weighted Life\n#RULE NW1,NN1\n#L A", "SE takes 1 number"},
                     {"#MCell\n#GAME Vote for Life\n#RULE 059\n#L A", "totals from 1 to 9"},
                     {"#MCell\n#L A\nA", "text:3: unexpected 'A'"}});
}

TEST(Mcell, TellsOfACut) {
    expect_refusals({{"#MCell\n#L .A$2.A$\n#L 3", "text:3: the cells end with a count"}});
    for (const std::string cells : {".A$2.A", ".A$2.\n", ".A$2.A$\n"}) {
        EXPECT_THAT(notes_on("#MCell\n#L " + cells), testing::HasSubstr("cut off")) << cells;
    }
    EXPECT_EQ(notes_on("#MCell\n#L .A$2.A$\n#L 3A\n"), "");
}

TEST(Dblife, IsReadWithCountsOrACommand) {
    const Pattern line = parse("12bo$3o!");
    expect_all_read_as(line, {"! a\n12.O\n3O\n"});
    expect_all_read_as(line.translated(0, 1), {"! a\n1k6h@!\n12.O\nOOO", "@!\n12.O\n3O"});
    EXPECT_EQ(parse("!\n.1.\n..1").population(), 2);
    expect_refusals({{"!\n1k@!\n3O\n4j@!\nO", "text:4: unexpected '4' in a dblife row"},
                     {"!\n1k@!\n3O2\nO", "text:3: unexpected '2'"},
                     {"!\n.0O\nOOO", "unexpected '0'"}});
}

} // namespace
} // namespace vivace::test
