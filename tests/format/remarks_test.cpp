#include "reading.hpp"

namespace vivace::test {
namespace {

using testing::HasSubstr;

TEST(Remarks, SetTheRuleWhereNoHeaderDoes) {
    for (const char* text :
         {"!Rule: B36/S23\nOO", "!b36/s23\nOO", "!rule = HighLife\nOO", "# Rule B36/S23\n0,1\n1,1",
          "!Rule: B36/S23 (HighLife)\nOO", "#C Rule: 23/36\nx = 2, y = 1\n2o!",
          "x = 2, y = 1\n2o!\n#C B36/S23", "#Life 1.06\n#D Rule: B36/S23\n0 0",
          "# rule: B36/S23\n1,0\n2,1\n0,2", "[M2]\n#C B36/S23\n**$", "# B36/S23\nxs4_33",
          "Rule: Day & Night\nRule: HighLife\n```\nOO.\n.OO\n```",
          "rule = 'B36/S23'\nboard = [[1]]", R"({"board": [[1]], "Rule": "B36/S23"})",
          R"({"setup": {"rule": "HighLife"}, "board": [[1]]})",
          R"({"rule": "B36/S23", "alive": [[5, 5]]})"}) {
        EXPECT_EQ(parse(text).rule(), Rule("B36/S23")) << text;
        EXPECT_EQ(parse(text, {.rule = "Seeds"}).rule(), Rule("B2/S")) << text;
    }
    for (const char* text :
         {"!Also works in B36/S23\nOO", "!Seeds\nOO", "!3/4\nOO", "!Rules of thumb\nOO",
          "!Rule: the usual one\nOO", "#C B36/S23\nx = 2, y = 1, rule = B3/S23\n2o!",
          R"({"rule": null, "board": [[1]]})",
          "{\"board\": [[1]]}\n{\"rule\": \"B2/S\", \"board\": [[1]]}"}) {
        EXPECT_EQ(parse(text).rule(), Rule()) << text;
    }
    EXPECT_EQ(parse(R"({"rule": "/2/3", "board": [[1, 2, 0]]})").to_matrix(), (Matrix{{1, 2, 0}}));
    expect_refusals({{"!Rule: Nonesuch\nOO", "text:1: rule 'Nonesuch'"},
                     {R"({"rule": {"birth": [3, 6]}, "board": [[1]]})", "an object or a list"},
                     {"!Rule: Life (B36/S23)\nOO", "text:1: rule"},
                     {"!Rule: like B36/S23 but slower\nOO", "text:1: rule"}});
    EXPECT_EQ(
        parse(R"({"rule":{"birth":[3,6],"survive":[2,3]},"board":[[1,0]]})", {.rule = "Seeds"}),
        parse("[[1,0]]", {.rule = "Seeds"}));
}

TEST(Remarks, AreHeardHoweverTheyAreWorded) {
    const std::initializer_list<std::pair<std::string, std::string>> places{
        {"#C ", "x = 3, y = 1\n3o!"}, {"!", "OOO"},
        {"P1\n# ", "3 1 111"},        {"# ", "0,1,0\n1,1,1"},
        {"", "x = 3, y = 1\n3o!"},    {"", "[[0,1],[1,1]]"},
        {"", "0,1,0\n1,1,1"},         {"", ".O.\nOOO"},
        {"", "1 0\n2 1\n0 2"}};
    for (const auto& [marker, cells] : places) {
        for (const char* remark :
             {"B36/S23", "B36/S23.", "B36S23", "Rules: B36/S23", "Rule: HighLife (B36/S23)",
              "B36/S23 (HighLife)", "HighLife (B36/S23)", "Rule: HighLife, by Thompson"}) {
            const std::string text = std::string(marker).append(remark).append("\n").append(cells);
            EXPECT_EQ(parse(text).rule(), Rule("B36/S23")) << text;
            EXPECT_THAT(notes_on(text), testing::Not(HasSubstr("skipped"))) << text;
        }
        for (const char* prose : {"Also in HighLife (B36/S23)", "Seen in B36/S23."}) {
            const std::string text = std::string(marker).append(prose).append("\n").append(cells);
            EXPECT_EQ(parse(text).rule(), Rule()) << text;
        }
    }
    for (const char* text :
         {R"({"rules":"B36/S23","board":[[1]]})", R"({"board":[[1]],"rule":"B36\/S23"})"}) {
        EXPECT_EQ(parse(text).rule(), Rule("B36/S23")) << text;
    }
}

TEST(Remarks, BetweenPatternsGoToTheOneWithoutARule) {
    for (const char* text :
         {"#C B36/S23\nx = 3, y = 1\n3o!\n#C B2/S\nx = 3, y = 1\n3o!\n",
          "x = 3, y = 1\n3o!\n#C B36/S23\nx = 3, y = 1\n3o!\n#C B2/S\n",
          "x = 3, y = 1\n3o!\n#C B36/S23\nx = 3, y = 1, rule = B2/S\n3o!\n",
          "#C B36/S23\nx = 3, y = 1\n3o!\n#C B2/S\nx = 3, y = 1, rule = B2/S\n3o!\n",
          "#C B36/S23\n3o!\n#C B2/S\n3o!\n", "!B36/S23\nOOO\n!B2/S\n!Name: b\nOOO\n",
          "# B36/S23\n[[1]]\n# B2/S\n[[1]]\n", "B36/S23\n```\n3o!\n```\nB2/S\n```\n3o!\n```\n"}) {
        EXPECT_EQ(parse(text, {.pick = 1}).rule(), Rule("B36/S23")) << text;
        EXPECT_EQ(parse(text, {.pick = 2}).rule(), Rule("B2/S")) << text;
    }
    const char* unclear = "x = 3, y = 1\n3o!\n#C B2/S\n\nx = 3, y = 1\n3o!\n";
    EXPECT_THAT(refusal_of(unclear), HasSubstr("above or below"));
    EXPECT_EQ(parse(unclear, {.rule = "HighLife"}).rule(), Rule("B36/S23"));
}

TEST(Remarks, CarryTheSettingThroughPlaintextAndLife106) {
    const std::string table = "@RULE Coral\n@TABLE\nn_states:2\nneighborhood:vonNeumann\n"
                              "symmetries:rotate4\n0,1,0,0,0,1\n";
    for (const Rule& rule : {Rule(), Rule("B36/S23"), Rule("B03/S23"), Rule(table)}) {
        for (const char* grid : {"T6,5", "K6*,5", "P3,3"}) {
            Pattern pattern = pattern_of(glider_matrix(), rule, Grid::parse(grid));
            pattern.set_generation(7);
            pattern.set_comments({"B2/S"});
            for (const Format format : {Format::cells, Format::life106}) {
                const std::string text = to_string(pattern, format);
                EXPECT_EQ(parse(text), pattern) << text;
                EXPECT_EQ(to_string(parse(text), format), text);
                EXPECT_EQ(parse(std::string(text).append("\n").append(text), {.pick = 2}).rule(),
                          rule)
                    << text;
            }
        }
    }
    const Pattern life = parse("#C B36/S23\nx = 2, y = 1, rule = B3/S23\n2o!");
    for (const Format format : {Format::cells, Format::mc, Format::pbm}) {
        EXPECT_EQ(parse(to_string(life, format)).rule(), Rule());
    }
}

TEST(Doubts, AboutAPairAreRefusedUntilTheFormatSettlesThem) {
    for (const char* text : {"9 9\n1 0\n2 1\n0 2", "1 0\n2 1\n0 2\n-1 -1"}) {
        EXPECT_THAT(refusal_of(text), HasSubstr("`format` option to positions"));
        EXPECT_EQ(parse(text, {.format = Format::positions}).population(), 4);
    }
    EXPECT_EQ(parse("x,y\n9,9\n1,0\n2,1").population(), 3);
}

TEST(SizedBoards, AreSeveralPatterns) {
    for (const char* first : {"2 2\n0 1\n1 1\n", "2\n2 2\n01\n11\n5\n", "2 2\n.*\n**\n\n"}) {
        for (const char* second :
             {"2 2\n1 0\n0 1\n", "2 3\n1 0 0\n0 1 0\n0 0\n", "3\n100\n010\n000", "1 4\n*..*\n"}) {
            const std::string text = std::string(first) + second;
            EXPECT_EQ(parse(text), parse("[[0,1],[1,1]]")) << text;
            EXPECT_EQ(parse(text, {.pick = 2}), parse(second)) << text;
        }
    }
}

TEST(Saving, OverTheSourceLosesNothing) {
    const ScratchFolder folder;
    std::ofstream(folder / "a.rle") << "x = 3, y = 1\n3o! a blinker";
    const Pattern later = read(folder / "a.rle").advanced(1);
    EXPECT_THAT(error_from([&] { write(later, folder / "." / "a.rle"); }),
                HasSubstr("would lose the text 'a blinker' on line 2"));
    write(later, folder / "b.rle");
    write(read(folder / "b.rle").advanced(1), folder / "b.rle");
    EXPECT_EQ(read(folder / "b.rle"), read(folder / "a.rle"));
    EXPECT_THAT(error_from([&] { write(later, folder / "a.svg"); }),
                HasSubstr("not saved as .svg"));
}

TEST(Combining, NeverChangesARule) {
    const Pattern highlife = parse("3o!", {.rule = "HighLife"});
    const Pattern life = parse("o$o!");
    EXPECT_EQ(Pattern() | highlife, highlife);
    EXPECT_EQ(Pattern() ^ highlife, highlife);
    EXPECT_EQ((highlife | life).rule(), highlife.rule());
    EXPECT_EQ(union_of({Pattern(), highlife, life}), highlife | life);
    EXPECT_THROW(life | highlife, Error);
    EXPECT_THROW(life - highlife, Error);
    EXPECT_THROW(union_of({Pattern(), life, highlife}), Error);
    EXPECT_FALSE(life.is_disjoint(highlife) || life <= highlife);
}

} // namespace
} // namespace vivace::test
