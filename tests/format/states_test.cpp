/// Patterns with more than two states, and the rule files that travel with them.

#include <array>

#include "reading.hpp"
#include "support/state_rules.hpp"

namespace vivace::test {
namespace {

using testing::HasSubstr;

const std::string tiny_rule_text = "@RULE Tiny\nAs in\nx = 1, y = 1, rule = "
                                   "Tiny\no!\n@TABLE\nn_states:3\nneighborhood:vonNeumann\n"
                                   "symmetries:permute\n1,0,0,0,0,2\n";

TEST(States, AreSpelledAsGollySpellsThem) {
    const std::string text = "x = 6, y = 3, rule = /2/256\nA.2XpAyO2$.B!\n";
    const Matrix states{{1, 0, 24, 24, 25, 255}, {0, 0, 0, 0, 0, 0}, {0, 2, 0, 0, 0, 0}};
    EXPECT_EQ(parse(text).to_matrix(), states);
    EXPECT_EQ(to_string(parse(text)), text);
    EXPECT_EQ(to_string(parse(text), Format::json),
              "[[1,0,24,24,25,255],[0,0,0,0,0,0],[0,2,0,0,0,0]]\n");
    EXPECT_EQ(parse("#MCell\n#GAME Generations\n#RULE /2/256\n#L A.2XaAjO2$.B").to_matrix(),
              states);
    EXPECT_EQ(parse("[M2]\n#R /2/9\n1 1 0 8 2\n").to_matrix(), (Matrix{{1, 0}, {8, 2}}));
    expect_refusals({{"x = 1, y = 1, rule = /2/3\nC!", "text:2: a cell has state 3 (C)"}});
}

/// MCell's games as its documentation gives them: `next` takes the 3 x 3 cells, in reading order.
template <class Next>
void expect_mcell_game(const std::string& game, const std::string& rule, int states, Next next) {
    const std::size_t half = rule.size() / 2;
    const Rule read = parse("#MCell 4.20\n#GAME " + game + "\n#RULE " + rule.substr(0, half) +
                            "\n#RULE " + rule.substr(half) + "\n#L A")
                          .rule();
    ASSERT_EQ(read.states(), states) << rule;
    Random random(7);
    constexpr int side = 24;
    const Matrix before = random_states(random, side, side, states);
    const Matrix after = advanced(Pattern(before, read), 1).to_matrix();
    for (int y = 1; y < side - 1; ++y) {
        for (int x = 1; x < side - 1; ++x) {
            std::array<int, 9> cells{};
            for (int at = 0; at < 9; ++at) {
                cells[at] = before[y - 1 + (at / 3)][x - 1 + (at % 3)];
            }
            ASSERT_EQ(after[y][x], next(cells)) << rule;
        }
    }
}

TEST(States, FollowMcellsGames) {
    using Nine = std::array<int, 9>;
    const auto sum = [](const Nine& cells, const Nine& places, const std::vector<int>& states) {
        int total = 0;
        for (int at = 0; at < 9; ++at) {
            total += places[at] * states[cells[at]];
        }
        return total;
    };
    const auto among = [](int number, const std::vector<int>& numbers) {
        return std::ranges::count(numbers, number) != 0 ? 1 : 0;
    };
    const auto aged = [](int cell, int born, int stays) {
        return cell == 0 ? born : cell == 1 && stays == 1 ? 1 : (cell + 1) % 4;
    };
    expect_mcell_game("Vote for Life", "46789", 2, [&](const Nine& cells) {
        return among(sum(cells, {1, 1, 1, 1, 1, 1, 1, 1, 1}, {0, 1}), {4, 6, 7, 8, 9});
    });
    expect_mcell_game(
        "Weighted Life", "NW-4,NN2,NE3,WW1,ME-1,EE0,SW5,SS2,SE1,HI4,RS0,RS4,RB0,RB3,RB5", 4,
        [&](const Nine& cells) {
            const int total = sum(cells, {-4, 2, 3, 1, -1, 0, 5, 2, 1}, {0, 1, 0, 0});
            return aged(cells[4], among(total, {3, 5}), total <= 0 || total == 4 ? 1 : 0);
        });
    expect_mcell_game("Weighted Generations",
                      "WeightedGen,C4,SW0;2;0;1,PW1;2;0;1;9;1;1;3,RS4;6;999,RB2;5;6", 4,
                      [&](const Nine& cells) {
                          const int total = sum(cells, {1, 2, 0, 1, 0, 9, 1, 1, 3}, {0, 2, 0, 1});
                          return aged(cells[4], among(total, {2, 5, 6}), among(total, {4, 6}));
                      });
    const std::string rows = "3,1,3,2,0,1,0,0,0,0,0,2,0,1,3,3,0,0,0,0,1,0,3,2,2,0,0,0,0,0,0,3,1";
    const auto entry = [&](int state, int count) {
        const auto at = static_cast<std::size_t>((10 * state) + count) * 2;
        return at == 0 || at >= rows.size() ? 0 : rows[at] - '0';
    };
    expect_mcell_game("Rules table", "1,0,0," + rows, 4, [&](const Nine& cells) {
        return entry(cells[4], sum(cells, {1, 1, 1, 1, 0, 1, 1, 1, 1}, {0, 1, 0, 0}));
    });
    expect_mcell_game("Rules table", "2,1,1," + rows, 4, [&](const Nine& cells) {
        return entry(cells[4], sum(cells, {0, 1, 0, 1, 1, 1, 0, 1, 0}, {0, 1, 0, 1}));
    });
    EXPECT_EQ(parse("#MCell\n#GAME Rules table\n#RULE 1,0,0,0,1\n#L AI").state(1, 0), 9);
}

TEST(States, SurviveEveryFormatThatHoldsThem) {
    Random random(6);
    for (int trial = 0; trial < 40; ++trial) {
        const Rule rule = trial % 4 == 0 ? Rule(random_table_text(random))
                                         : Rule("/2/" + std::to_string(between(random, 2, 256)));
        const Grid grid(between(random, 1, 70), between(random, 1, 9));
        const Pattern board = pattern_of_states(
            random_states(random, grid.width(), grid.height(), rule.states()), rule, grid);
        for (const Format format : {Format::json, Format::csv, Format::npy}) {
            ASSERT_EQ(parse(to_string(board, format), {.rule = rule}), board);
        }
        Pattern scattered = pattern_of_states(board.to_matrix(), rule);
        scattered = scattered | scattered.translated(-999'999, between(random, -99, 99));
        for (const Format format : {Format::rle, Format::mc}) {
            ASSERT_EQ(parse(to_string(board, format)), board);
            ASSERT_TRUE(parse(to_string(scattered, format)) == scattered);
        }
    }
}

TEST(States, AreRefusedByTheOtherFormats) {
    for (const Format format : {Format::cells, Format::life106, Format::pbm}) {
        EXPECT_THAT(error_from([&] { to_string(parse("rule = /2/3\nAB!"), format); }),
                    HasSubstr("use json, csv, rle, mc or npy"));
    }
}

TEST(States, InAMatrixNeedARule) {
    EXPECT_THAT(refusal_of("0,1,0\n2,1,0"), HasSubstr("for more states, set the `rule` option"));
    EXPECT_THAT(refusal_of("[[3]]", {.rule = "/2/3"}), HasSubstr("must be 0 to 2"));
    for (const char* text : {"2 3\n3 2\n1 0", "23\n32\n10", "[[2.0,3],[0.3e1,2],[1,0]]"}) {
        EXPECT_EQ(parse(text, {.rule = "/2/4"}).to_matrix(), (Matrix{{2, 3}, {3, 2}, {1, 0}}))
            << text;
    }
}

TEST(States, InAnApgcodeFollowCatagolue) {
    // Under Generations, the last state is spelled 2 and the one before it 6.
    EXPECT_EQ(parse("xq1_1_011_01", {.rule = "/2/4"}).to_matrix(), (Matrix{{1, 2, 3}}));
    EXPECT_EQ(parse("xs3_101_011", {.rule = "WireWorld"}).to_matrix(), (Matrix{{1, 2, 3}}));
    EXPECT_THAT(refusal_of("xq1_1_011_01"), HasSubstr("more states than the rule"));
    EXPECT_THAT(refusal_of("xq1_1_011_01", {.rule = "/2/3"}),
                HasSubstr("state that the rule lacks"));
}

TEST(History, KeepsItsStatesUnlessFlattened) {
    for (const char* text : {"rule = LifeHistory\nAB$CD!", "[M2]\n#R LifeHistory\n1 1 2 3 4"}) {
        EXPECT_EQ(parse(text).to_matrix(), (Matrix{{1, 2}, {3, 4}}));
        EXPECT_EQ(parse(to_string(parse(text))), parse(text));
        for (const Pattern& flat :
             {parse(text, {.keep_states = false}), parse(text, {.rule = "Life"})}) {
            EXPECT_EQ(flat.rule(), Rule());
            EXPECT_EQ(flat.to_matrix(), (Matrix{{1}, {1}}));
        }
    }
}

TEST(RuleFiles, AreFoundBehindThePatternOrInAFolder) {
    const std::string pattern = "x = 2, y = 1, rule = Tiny\nAB!\n";
    EXPECT_EQ(parse(pattern + tiny_rule_text).rule(), Rule(tiny_rule_text));
    EXPECT_EQ(notes_on(pattern + tiny_rule_text), "");
    EXPECT_EQ(parse(pattern + tiny_rule_text + "x = 1, y = 1, rule = Tiny\nB!\n", {.pick = 2})
                  .population(),
              1);
    EXPECT_EQ(parse("```\n" + tiny_rule_text + "```\nruns\n```\n" + pattern + "```").states(), 3);
    EXPECT_THAT(refusal_of(tiny_rule_text), HasSubstr("this is a rule file"));

    const ScratchFolder folder;
    std::ofstream(folder / "Tiny.rule") << tiny_rule_text;
    std::ofstream(folder / "a.rle") << pattern;
    EXPECT_EQ(read(folder / "a.rle").rule(), Rule(tiny_rule_text));
    EXPECT_EQ(parse(pattern, {.rule_folders = {(folder / "").string()}}).states(), 3);
    EXPECT_THAT(refusal_of(pattern), HasSubstr("Tiny"));
    EXPECT_EQ(parse(pattern, {.rule = "/2/3"}).rule(), Rule("/2/3"));
}

} // namespace
} // namespace vivace::test
