#include "core/rule/tree/rule_file.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <unistd.h>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <vivace/error.hpp>

#include "core/rule/symmetries.hpp"
#include "core/rule/tree/library.hpp"
#include "engine/reference/many_states.hpp"
#include "kernel/states/cell_kernel.hpp"
#include "kernel/states/table_lookup.hpp"
#include "support/state_rules.hpp"

namespace vivace::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string table(int states, const char* neighbourhood, const char* symmetries,
                  const std::string& lines) {
    return fmt::format("@RULE Test\n@TABLE\nn_states:{}\nneighborhood:{}\nsymmetries:{}\n{}",
                       states, neighbourhood, symmetries, lines);
}

int next_centre(const Rule& rule, const Matrix& neighbourhood) {
    return advanced(Pattern(neighbourhood, rule), 1).state(1, 1);
}

TEST(RuleFile, TheFirstMatchWinsAndNoMatchChangesNothing) {
    const Rule rule(table(4, "vonNeumann", "none", "012303 # compact\nvar a={1,2}\n0 a 2 3 0 1\n"));
    EXPECT_EQ(next_centre(rule, {{0, 1, 0}, {0, 0, 2}, {0, 3, 0}}), 3);
    EXPECT_EQ(next_centre(rule, {{0, 2, 0}, {0, 0, 2}, {0, 3, 0}}), 1);
    EXPECT_EQ(next_centre(rule, {{0, 2, 0}, {0, 2, 2}, {0, 3, 0}}), 2);
}

TEST(RuleFile, ANameUsedTwiceHasOneValueTriedInTheOrderListed) {
    const Rule twice(table(4, "oneDimensional", "none", "var a={1,2}\n0,a,a,3\n"));
    EXPECT_EQ(next_centre(twice, {{0, 0, 0}, {2, 0, 2}}), 3);
    EXPECT_EQ(next_centre(twice, {{0, 0, 0}, {2, 0, 1}}), 0);
    for (const char* symmetries : {"reflect", "permute"}) {
        const Rule either(
            table(4, "oneDimensional", symmetries, "var a={3,1}\nvar b={a}\n0,a,b,a\n"));
        EXPECT_EQ(next_centre(either, {{0, 0, 0}, {1, 0, 3}}), 3);
    }
}

TEST(RuleFile, SymmetriesGiveTheirImages) {
    struct Case {
        const char* neighbourhood;
        const char* symmetries;
        int images;
    };
    // Each image of two different neighbours is one way of placing them on the ring.
    for (const auto& [neighbourhood, symmetries, images] : {Case{"Moore", "none", 1},
                                                            {"Moore", "reflect_horizontal", 2},
                                                            {"Moore", "rotate4", 4},
                                                            {"Moore", "rotate4reflect", 8},
                                                            {"Moore", "rotate8", 8},
                                                            {"Moore", "rotate8reflect", 16},
                                                            {"Moore", "permute", 56},
                                                            {"hexagonal", "rotate3", 3},
                                                            {"hexagonal", "rotate6reflect", 12}}) {
        const Rule rule(table(3, neighbourhood, symmetries,
                              neighbourhood[0] == 'M' ? "0120000001" : "01200001"));
        int found = 0;
        for (int one = 0; one < 9; ++one) {
            for (int two = 0; two < 9; ++two) {
                Matrix cells(3, std::vector<int>(3));
                cells[one / 3][one % 3] = 1;
                cells[two / 3][two % 3] = 2;
                found += cells[1][1] == 0 ? next_centre(rule, cells) : 0;
            }
        }
        EXPECT_EQ(found, images) << symmetries;
    }
}

TEST(RuleFile, PermuteMeansEveryOrderWrittenOut) {
    Random random(1);
    const std::string sets = "var a={0,1}\nvar b={1,2,3}\nvar c={0,3}\nvar d={0,1,2,3}\n";
    std::string brief = sets;
    std::string in_full = sets;
    for (int line = 0; line < 12; ++line) {
        std::string cells = "abcd";
        cells[random() % 4] = "0123"[random() % 4];
        std::ranges::sort(cells);
        const std::int64_t centre = between(random, 1, 3);
        const std::int64_t result = between(random, 0, 3);
        const auto write = [&] {
            return fmt::format("{},{},{},{},{},{}\n", centre, cells[0], cells[1], cells[2],
                               cells[3], result);
        };
        brief += write();
        do {
            in_full += write();
        } while (std::ranges::next_permutation(cells).found);
    }
    EXPECT_EQ(Rule(table(4, "vonNeumann", "permute", brief)),
              Rule(table(4, "vonNeumann", "none", in_full)));
}

/// Every cell takes the state of the one above it.
constexpr std::string_view falling_tree =
    "num_states=2\nnum_neighbors=4\nnum_nodes=9\n1 0 0\n2 0 0\n"
    "3 1 1\n4 2 2\n1 1 1\n2 4 4\n3 5 5\n4 6 6\n5 3 7\n";

TEST(RuleFile, ATreeIsReadWithItsColoursAndNames) {
    const Rule rule(
        fmt::format("@RULE Fall\r\nText.\r\n@TREE \r\n{}@COLORS\n1 1 2 3 teal\n@NAMES\n1 a drop\n",
                    falling_tree));
    EXPECT_EQ(advanced(Pattern({{1, 0}, {0, 1}}, rule), 1).to_matrix(), (Matrix{{0, 0}, {1, 0}}));
    EXPECT_EQ(rule.to_string(), "Fall");
    EXPECT_EQ(rule.colour(1), 0x010203U);
    EXPECT_EQ(rule.state_name(1), "a drop");
    EXPECT_EQ(Rule(rule.definition()), rule);
}

TEST(RuleFile, IsFoundByNameAndNeverByPath) {
    const std::filesystem::path folder = testing::TempDir() + "rules" + std::to_string(getpid());
    std::filesystem::create_directories(folder / "inner");
    std::ofstream(folder / "Fall-a.tree") << falling_tree;
    std::ofstream(folder / "Fall-shared.rule") << "@RULE Fall-shared\n@COLORS\n9 9 9 0 0 0\n";
    std::ofstream(folder / "Bad.rule") << "\n@RULE Other\n@TREE\nnum_states=1\n";
    const RuleOptions options{.folders = {(folder / "inner").string(), folder.string()}};
    const Rule rule("Fall-a", options);
    EXPECT_EQ(Rule(rule.definition()).colour(1), 0x090909U);
    EXPECT_THROW(Rule("../Fall-a", options), Error);
    EXPECT_THAT([&] { Rule("Gone", options); },
                ThrowsMessage<Error>(HasSubstr(options.folders[0])));
    EXPECT_THAT([&] { Rule("Bad", options); },
                ThrowsMessage<Error>(HasSubstr("Bad.rule: line 4: num_states")));
    std::filesystem::remove_all(folder);
}

TEST(RuleFile, ABrokenOneGetsItsLineAndCause) {
    const std::string tree = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n";
    const std::vector<std::pair<std::string, std::string>> causes = {
        {"@RULE T\nwords", "no @TABLE or @TREE"},
        {"@RULE\n@TABLE", "name"},
        {"@RULE T\n@TABLE\nn_states:2\n0,0,0,1", "line 4: the table needs a line 'neighborhood:'"},
        {table(300, "Moore", "none", ""), "line 3: n_states must be a number from 2 to 256"},
        {table(2, "Margolus", "none", ""), "line 4: the neighborhood 'Margolus'"},
        {table(2, "vonNeumann", "rotate8", ""), "line 5: in this neighborhood"},
        {table(2, "oneDimensional", "none", "\n0,1,1"), "line 7: a transition takes"},
        {table(2, "oneDimensional", "none", "0,1,2,1"),
         "line 6: a state must be a number from 0 to 1"},
        {table(2, "oneDimensional", "none", "0,1,x,1"), "line 6: 'x' is not a state"},
        {table(2, "oneDimensional", "none", "var a={0,1}\n0,1,1,a"), "line 7: the new state 'a'"},
        {table(4, "oneDimensional", "none", "var a={1-3}"), "line 6: a state must be"},
        {table(2, "oneDimensional", "none", "0111\nneighborhood:Moore"),
         "line 7: the neighborhood"},
        {"@RULE T\n@TREE\nnum_nodes=1\nnum_states=2\n1 0 0", "line 5: 'num_neighbors='"},
        {"@RULE T\n@COLORS\n1 2 3 4", "no rule has this name"},
        {tree + "1 0 0\n2 0 1", "line 7: branch 1 is not an earlier node"},
        {tree + "1 0 0\n", "ends after 1"},
        {tree + "1 0 0\n2 0 0", "level must be 5"}};
    for (const auto& cause : causes) {
        EXPECT_THAT([&] { return Rule(cause.first); },
                    ThrowsMessage<Error>(HasSubstr(cause.second)))
            << cause.first;
    }
}

TEST(RuleFile, TakesGollysSpellings) {
    EXPECT_EQ(Rule("@RULE Test\n@Table\nSymmetries: reflect\nN_States:3 states\nNEIGHBORHOOD:"
                   "oneDimensional\n0102 note: compact\nn_states:3\nVar a={1,2]\n0,a,a,1;\n"),
              Rule(table(3, "oneDimensional", "reflect", "0,1,0,2\nvar a={1,2}\n0,a,a,1\n")));
    const std::string_view nodes = falling_tree.substr(falling_tree.find("1 0 0"));
    EXPECT_EQ(Rule(fmt::format("@RULE F\n@TREE\nnum_nodes = 9;\nnum_neighbors=4 sides\nnum_states=2"
                               "\nnum_nodes=9\n{}",
                               nodes)),
              Rule(fmt::format("@RULE F\n@TREE\n{}", falling_tree)));
}

TEST(RuleFile, OneWithOnlyColoursDressesTheRuleOfItsName) {
    const std::string colours = "@RULE Any\n@COLORS\n1 1 2 3\n";
    for (const std::string name : {"WireWorld", "LifeHistory", "345/2/4", "Star Wars"}) {
        const Rule plain(name);
        const Rule rule(
            name, {.files = {{detail::rule_file_stem(plain.to_string()) + ".rule", colours}}});
        EXPECT_EQ(rule, plain);
        EXPECT_EQ(rule.colour(1), 0x010203U) << name;
        EXPECT_EQ(rule.colour(2), plain.colour(2));
        EXPECT_EQ(Rule(rule.definition()).colour(1), 0x010203U) << name;
    }
    const std::string own = fmt::format("{}@COLORS\n0 9 9 9\n1 9 9 9\n", falling_tree);
    const Rule fall("Fall", {.files = {{"Fall.rule", colours}, {"Fall.tree", own}}});
    for (const Rule& rule : {fall, Rule(fall.definition())}) {
        EXPECT_EQ(rule.colour(0), 0U);
        EXPECT_EQ(rule.colour(1), 0x010203U);
    }
    EXPECT_EQ(Rule("HighLife", {.files = {{"HighLife.rule", colours}}}), Rule("B36/S23"));
    EXPECT_THAT([&] { Rule("Gone", {.files = {{"Gone.rule", colours}}}); },
                ThrowsMessage<Error>(HasSubstr("Gone.rule has no @TABLE")));
}

TEST(RuleFile, ATableMeansTheSameLineByLineAsItsTree) {
    Random random(2);
    constexpr int side = 18;
    for (int trial = 0; trial < 150; ++trial) {
        const std::string text = random_table_text(random, /*may_fill=*/true);
        const detail::TableRule lines =
            detail::read_table_section({std::string_view(text).substr(text.find("n_states")), 0});
        const detail::TreeRule tree = detail::compile_table(lines).value();
        std::vector<std::uint8_t> in(std::size_t{side} * side);
        std::ranges::generate(in, [&] { return random() % 3 == 0 ? 0 : random() % lines.states; });
        std::vector<std::uint8_t> out(in.size());
        detail::TableLookup(lines).step(
            {&in[side + 1], side, &out[side + 1], side, side - 2, side - 2});
        detail::ByteBoard board(side);
        for (std::ptrdiff_t y = 0; y < side; ++y) {
            board[y].assign(in.begin() + (y * side), in.begin() + ((y + 1) * side));
        }
        const Grid grid(side, side);
        for (int y = 1; y < side - 1; ++y) {
            for (int x = 1; x < side - 1; ++x) {
                const detail::CellSurroundings cells{board, grid, {x, y}};
                const int expected = next_cell_state(tree, cells);
                ASSERT_EQ(next_cell_state(lines, cells), expected) << text;
                ASSERT_EQ(out[(y * side) + x], expected) << text;
            }
        }
    }
}

TEST(RuleFile, AShortTableWithManyStatesTakesLittleMemory) {
    std::string variables = "var a={1";
    for (int state = 2; state < 200; ++state) {
        variables += fmt::format(",{}", state);
    }
    variables += "}\nvar b={a}\nvar c={a}\nvar d={a}\n";
    // Written out, each has 199^4 cases.
    const std::string text = table(200, "Moore", "none", variables + "0,a,b,c,d,a,b,c,d,d");
    const Rule opposite(text, {.memory = 1 << 20});
    EXPECT_EQ(opposite, Rule(text));
    EXPECT_EQ(next_centre(opposite, {{7, 150, 9}, {199, 0, 199}, {9, 150, 7}}), 7);
    EXPECT_EQ(next_centre(opposite, {{7, 150, 9}, {199, 0, 199}, {9, 151, 7}}), 0);
    EXPECT_EQ(detail::orientations_of(opposite).size(), 8);
    const Rule pairs(table(200, "Moore", "permute", variables + "0,a,a,b,b,c,c,d,d,d"));
    EXPECT_EQ(next_centre(pairs, {{30, 30, 9}, {199, 0, 77}, {9, 199, 77}}), 9);
    EXPECT_EQ(next_centre(pairs, {{30, 30, 9}, {199, 0, 77}, {9, 199, 9}}), 0);
}

TEST(RuleFile, ATableKeepsToTheMemory) {
    std::string lines;
    for (int cells = 0; cells < 10'000; ++cells) {
        lines += fmt::format("1{:04}{}\n", cells, cells * cells % 7);
    }
    const std::string text = table(10, "vonNeumann", "none", lines);
    EXPECT_NE(detail::form_of<detail::TreeRule>(Rule(text)), nullptr);
    EXPECT_NE(detail::form_of<detail::TableRule>(Rule(text, {.memory = 1 << 20})), nullptr);
    EXPECT_THROW(Rule(text, {.memory = 1 << 18}), MemoryError);
}

} // namespace
} // namespace vivace::test
