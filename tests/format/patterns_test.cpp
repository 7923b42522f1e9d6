/// Golly's formats, pictures, apgcodes and built-in names, as they are saved and pasted.

#include <map>

#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"
#include "core/topology.hpp"
#include "format/apgcode/apgcode.hpp"
#include "format/streams.hpp"
#include "reading.hpp"

namespace vivace::test {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Cases, GiveTheirExpectedValues) {
    std::istringstream table(content_of(cases_folder / "expected.tsv"));
    std::string line;
    std::getline(table, line);
    int count = 0;
    for (; std::getline(table, line); ++count) {
        SCOPED_TRACE(line);
        std::string file;
        std::string verdict;
        std::string rule;
        std::int64_t population = 0;
        std::int64_t width = 0;
        std::int64_t height = 0;
        std::int64_t later = 0;
        std::istringstream(line) >> file >> verdict >> rule >> population >> width >> height >>
            later;
        if (verdict == "error") {
            EXPECT_THAT(error_from([&] { read(cases_folder / file); }), HasSubstr(file + ":"));
            continue;
        }
        const Pattern pattern = read(cases_folder / file);
        EXPECT_EQ(detail::to_string(pattern.rule(), pattern.grid()), rule);
        EXPECT_EQ(pattern.population(), population);
        EXPECT_EQ(pattern.bounds().value_or(Rect()).width, width);
        EXPECT_EQ(pattern.bounds().value_or(Rect()).height, height);
        EXPECT_EQ(advanced(pattern, 10, {}).population(), later);
    }
    EXPECT_EQ(count, 53);
    EXPECT_EQ(read(cases_folder / "far_position.rle").bounds(),
              (Rect{-5'000'000'000, 7'000'000'000, 7, 3}));
}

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
                           "x = 3, y = 3, rule = B36/S23History\nBA$2.C$2AE!",
                       });
    expect_refusals({
        {"x = 3, y = 3, rul = B36/S23\nbo$2bo$3o!", "text:1: unknown key 'rul'"},
        {"x: 3, y: 3, rule: B36/S23\nbo$2bo$3o!", "is no RLE header"},
        {"x = 3, y = 3, B36/S23\nbo$2bo$3o!", "is no RLE header"},
        {"x = 40, y = 1, rule = B3/S232o!", "the header runs into the cells"},
        {"x = 3, y = 3, rule = 345/2/4\n.A$2.B$3C!", "Generations"},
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
        {"x = 3, y = 1, rule = LifeHistory\nAFA!", "wall"},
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
    EXPECT_THAT(parse("#C caf\xe9\no!").comments(), ElementsAre("caf\u00e9"));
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
    // Golly would lose cells to this header.
    EXPECT_EQ(corner("x = 1, y = 1, rule = B3/S23:T3,3"), std::pair(0L, 0L));
}

TEST(SeveralPatterns, CanBePicked) {
    for (const char* text :
         {"x = 1, y = 1\no!\n#C two\nx = 2, y = 1\n2o!", "o$!\n2o$!",
          "```\no!\n```\nor\n[code]OO[/code]", "!Name: a\nO\n!Name: b\nOO\n",
          "Input: [[1]]\nOutput: [[1,1]]", "xs1_1\nxs2_11\n", "P1 1 1 1\nP1 2 1 11\n"}) {
        EXPECT_EQ(parse(text).population(), 1) << text;
        EXPECT_THAT(notes_on(text), HasSubstr("`pick` option")) << text;
        EXPECT_EQ(parse(text, {.pick = 2}).population(), 2) << text;
        EXPECT_THAT(refusal_of(text, {.pick = 3}), HasSubstr("it holds 2")) << text;
    }
}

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
        {"0 1\n1 2\n", "`format` option to life106"},
        {"10 01\n11 10\n01 01\n", "must be 0 or 1"},
    });
}

TEST(Mcell, TakesItsBoard) {
    const Pattern pattern = parse("#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 8x7\n#WRAP 1\n"
                                  "#D aged cells\n#L .B$2.aA$\n#L 3A");
    EXPECT_EQ(pattern, pattern_of(glider_matrix(), {}, Grid(8, 7, Edges::wrap)).translated(3, 2));
    EXPECT_THAT(pattern.comments(), ElementsAre("aged cells"));
    expect_refusals({{"#MCell 4.20\n#GAME Rules table\n#RULE 1,0\n#L A", "'Rules table'"}});
}

TEST(EmbeddedMacrocell, KeepsItsLineNumbersAndItsMemory) {
    expect_refusals({{"See:\n```\n[M2]\n*$\n4 1 0 0 2\n```", "text:5: node 2"}});
    std::string leaves = "[M2]\n";
    for (int line = 0; line < 100'000; ++line) {
        leaves += "$\n";
    }
    EXPECT_THROW(parse(leaves, {.memory = 1 << 20}), MemoryError);
}

TEST(Apgcodes, MatchPublishedOnes) {
    const std::map<std::string, Matrix> known = {
        {"xs4_33", from_picture({"OO", "OO"})},
        {"xp2_7", from_picture({"O", "O", "O"})},
        {"xq4_153", from_picture({"OOO", "..O", ".O."})},
        {"xp15_4r4z4r4",
         from_picture({".O.", ".O.", "O.O", ".O.", ".O.", ".O.", ".O.", "O.O", ".O.", ".O."})},
    };
    for (const auto& [code, matrix] : known) {
        EXPECT_EQ(parse(code), pattern_of(matrix));
    }
    expect_refusals({{"xs5_33", "4 live cells"},
                     {"xp2_7y", "cut off"},
                     {"xp2_7-", "letters and digits"},
                     {"yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "census label"}});
}

TEST(Apgcodes, ShortenGaps) {
    for (const auto& [gap, code] : std::map<int, std::string>{
             {1, "101"}, {2, "1w1"}, {3, "1x1"}, {4, "1y01"}, {39, "1yz1"}, {40, "1yz01"}}) {
        detail::Bitmap bitmap(gap + 70, 9);
        bitmap.set(65, 2);
        bitmap.set(66 + gap, 2);
        EXPECT_EQ(detail::encode_apgcode_body(bitmap), code);
        EXPECT_EQ(parse("xs2_" + code).bounds(), (Rect{0, 0, gap + 2, 1}));
    }
    EXPECT_EQ(detail::encode_apgcode_body(detail::Bitmap(3, 3)), "0");
}

TEST(Builtins, BehaveAsPublished) {
    const std::map<std::string, std::pair<int, int>> population_and_period = {
        {"block", {4, 1}},  {"beehive", {6, 1}},      {"loaf", {7, 1}},
        {"boat", {5, 1}},   {"eater", {7, 1}},        {"blinker", {3, 2}},
        {"toad", {6, 2}},   {"beacon", {6, 2}},       {"pulsar", {48, 3}},
        {"glider", {5, 4}}, {"lwss", {9, 4}},         {"mwss", {11, 4}},
        {"hwss", {13, 4}},  {"copperhead", {28, 10}}, {"pentadecathlon", {12, 15}}};
    for (const auto& [name, facts] : population_and_period) {
        EXPECT_EQ(parse(name).population(), facts.first) << name;
        EXPECT_EQ(advanced(parse(name), facts.second).to_matrix(), parse(name).to_matrix()) << name;
    }
    const std::map<std::string, std::pair<int, int>> generation_and_population = {
        {"r-pentomino", {1103, 116}}, {"pi-heptomino", {173, 55}}, {"diehard", {130, 0}},
        {"acorn", {5206, 633}},       {"rabbits", {17331, 1744}},  {"gosper-gun", {30, 36 + 5}},
        {"simkin-gun", {120, 36 + 5}}};
    for (const auto& [name, facts] : generation_and_population) {
        EXPECT_EQ(advanced(parse(name), facts.first, {}).population(), facts.second) << name;
    }
    EXPECT_EQ(detail::builtin_names().size(),
              population_and_period.size() + generation_and_population.size());
}

TEST(Builtins, ForgiveSpellingAndSuggestNames) {
    EXPECT_EQ(parse("Gosper glider gun"), parse("gosper-gun"));
    EXPECT_EQ(detail::nearest_word("gilder", detail::builtin_names()), "glider");
    EXPECT_EQ(detail::nearest_word("gosper", detail::builtin_names()), "gosper-gun");
    EXPECT_EQ(detail::nearest_word("spreadsheet", detail::builtin_names()), std::nullopt);
    expect_refusals({{"pulser", "did you mean 'pulsar'?"}});
}

TEST(Garbage, IsRefusedByKind) {
    expect_refusals({
        {" \n", "empty"},
        {"Dear Bob,\nhow are you? Boo!\no\n", "text:1: 'Dear Bob,' starts no pattern"},
        {"Chapter\n1\nIt was a dark night.", "starts no pattern"},
        {"#N only\n#C comments\n", "starts no pattern"},
        {"\n<!DOCTYPE html><p>x = 1, y = 1\no!", "text:2: this is a web page"},
        {"\x89PNG\r\n\x1a\n", "PNG image"},
        {"PK\3\4", "zip archive"},
        {"\x7f\x45LF\2\1\1\0"sv, "binary data"},
    });
}

TEST(Printable, EscapesWhatCouldSteerATerminal) {
    EXPECT_EQ(detail::printable("caf\u00e9 \U0001F600"), "caf\u00e9 \U0001F600");
    EXPECT_EQ(detail::printable("a\x1b[0m\n\x7f"), "a\\x1b[0m\\x0a\\x7f");
    EXPECT_EQ(detail::printable("\u009b\u2028"), "\\u009b\\u2028");
    EXPECT_EQ(detail::printable("\xff\xc0\x80\xed\xa0\x80\xe2"),
              "\\xff\\xc0\\x80\\xed\\xa0\\x80\\xe2");
    EXPECT_EQ(detail::quoted_excerpt(std::string(99, 'a')), "'" + std::string(40, 'a') + "...'");
}

TEST(Pictures, NeverDropALabelledRow) {
    EXPECT_THAT(refusal_of(".O.\n..O\nOOO   <- glider\n"), HasSubstr("text:3: unexpected '<'"));
    EXPECT_THAT(refusal_of(".*. its first row\n..*\n***\n"), HasSubstr("text:1: unexpected"));
}

TEST(Rle, NotesSignsOfLostLines) {
    EXPECT_THAT(notes_on("x = 3, y = 3\nbo$3o!"), HasSubstr("2 rows, not 3"));
    EXPECT_THAT(notes_on("bo$2bo$3o"), HasSubstr("no '!'"));
    EXPECT_EQ(notes_on("x = 3, y = 3\nbo$2bo$3o!"), "");
}

} // namespace
} // namespace vivace::test
