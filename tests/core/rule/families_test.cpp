/// The rules that are not Life-like, apart from rule files.
#include <algorithm>
#include <set>

#include <gmock/gmock.h>

#include <vivace/error.hpp>

#include "core/rule/forms.hpp"
#include "core/rule/history.hpp"
#include "support/state_rules.hpp"

namespace vivace::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Texts = std::vector<std::pair<std::string, std::string>>;

TEST(Families, HaveOneSpellingEach) {
    const std::string bosco = "R5,C0,M1,S34..58,B34..45,NM";
    const Texts spellings = {
        {"345/2/4", "345/2/4"},
        {"B2/S345/4", "345/2/4"},
        {"S345/B2/C4", "345/2/4"},
        {"B2S345G4", "345/2/4"},
        {"G4/B2/S345", "345/2/4"},
        {"g4b2s345", "345/2/4"},
        {"Star Wars", "345/2/4"},
        {"briansbrain", "/2/3"},
        {"B2nic/S2-a/3", "2-a/2cin/3"},
        {"B2/S34H/4", "34/2/4H"},
        {"g4b2s34h", "34/2/4H"},
        {"1/1/256v", "1/1/256V"},
        {"MAPAAD//w/3", "MAPAAD//w/3"},
        {"23/3/2", "B3/S23"},
        {"r5,c1,m1,s34..58,b34..45,nm", bosco},
        {"5,34,45,34,58", bosco},
        {"r5b34t45s34t58", bosco},
        {"g4r2b3t4s5t6", "R2,C4,M1,S5..6,B3..4,NM"},
        {"R3,C2,S9,2,5-7,8,B,NM", "R3,C0,S2,5-9,B"},
        {"r1b04s06z", "R1,C0,S0,2-3,B3"},
        {"R1,C3,S2,B3,Nw1a1202121,012", "R1,C3,S2,B3,NW1A1202121,012"},
        {"b3s23history", "LifeHistory"},
        {"HighLifeSuper", "B36/S23Super"},
        {"B2/S34HInvestigator", "B2/S34HInvestigator"},
        {"MAPAAAAAAAAAAD//////////wHistory", "MAPAAAAAAAAAAD//////////wHistory"},
        {"wireworld", "WireWorld"},
        {"Langton's Ant", "Langtons-Ant"},
        {"modJvN-32", "Hutton32"}};
    for (const auto& [text, canonical] : spellings) {
        const Rule rule(text);
        EXPECT_EQ(rule.to_string(), canonical) << text;
        EXPECT_EQ(Rule(rule.definition()), rule) << text;
    }
}

TEST(Families, AreNeverTakenForLife) {
    for (const Rule rule : {"23/3/3", "LifeHistory", "R1,C0,S2-3,B3"}) {
        EXPECT_NE(rule, Rule());
        EXPECT_THROW(rule.next(0), Error);
        EXPECT_THAT([&] { return detail::TwoStateRule(rule); },
                    ThrowsMessage<Error>(HasSubstr(rule.to_string())));
    }
    EXPECT_NE(Rule("23/3/3"), Rule("23/3/4"));
}

TEST(Families, RefuseWithTheCause) {
    const Texts causes = {{"23/3/257", "2 to 256 states"},
                          {"23/03/3", "cannot have B0"},
                          {"B0/S2History", "flash"},
                          {"R501,C0,S1,B1", "1 to 500"},
                          {"R1,C257,S1,B1", "at most 256"},
                          {"R1,C0,M0,S2..9,B3..3,NM", "0 to 8"},
                          {"R2,C0,S5-3,B1", "backwards"},
                          {"R2,C0,M1,S5,B1..2,NM", "'..' should come before ',B1"},
                          {"R2,C0,S5,B1,NQ", "one of MNC"},
                          {"R2,C0,S5,B1,N@FF", "takes 6 hex digits"},
                          {"R51,C0,S5,B1,NG", "1 to 50"},
                          {"R1,C0,S5,B1,NW111101111,11", "state 0 must weigh 0"},
                          {"B13/S012345678|B/S15", "alternating"},
                          {"M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"},
                          {"B4/S345L", "triangular"},
                          {"B2o/S2m34H", "isotropic hexagonal"},
                          {"B2/S1HT", "tripod"},
                          {"2PCA4,0,2,4,3,8,10,9,7,1,6,5,11,12,13,14,15", "PCA"},
                          {"R2,C0,S5,B1,NF1,1", "corner-and-edge"},
                          {"R2,C0,S5,B1,NM,P50", "probabilistic"},
                          {"WireWold", "did you mean WireWorld?"},
                          {"Nowhere", "no file 'Nowhere.rule' in "}};
    for (const auto& cause : causes) {
        EXPECT_THAT([&] { return Rule(cause.first); },
                    ThrowsMessage<Error>(HasSubstr(cause.second)))
            << cause.first;
    }
}

TEST(Families, AShortMapBeforeHistoryIsInTheGenerationsOrder) {
    EXPECT_EQ(detail::without_history(Rule("MAPAAAAAAAAAAD//////////wHistory")),
              Rule("MAPAAAAAAAAAAD//////////w/2"));
}

TEST(Families, NeighbourhoodsHaveTheirShapes) {
    const Texts shapes = {{"N", "..1.. .111. 11.11 .111. ..1.."},
                          {"C", ".111. 11111 11.11 11111 .111."},
                          {"2", "..1.. .111. 11.11 .111. ..1.."},
                          {"B", ".1.1. 1.1.1 .1.1. 1.1.1 .1.1."},
                          {"D", "1.1.1 .1.1. 1...1 .1.1. 1.1.1"},
                          {"3", "..1.. ..1.. 11... ...1. ....1"},
                          {"*", "1.1.1 .111. 11.11 .111. 1.1.1"},
                          {"#", ".1.1. 11111 .1.1. 11111 .1.1."},
                          {"H", "111.. 1111. 11.11 .1111 ..111"},
                          {"A", "1.1.. .11.. 11.11 ..11. ..1.1"},
                          {"G", "12321 24642 36963 24642 12321"},
                          {"L", ".1111111. 111111111 1111.1111 .1111111. ..11111.."},
                          {"@C01801", "11... ..... .1.1. ..... ....1"}};
    for (const auto& [code, expected] : shapes) {
        const Rule rule("R2,C0,S1,B1,N" + code);
        const auto& form = *detail::form_of<detail::RangeRule>(rule);
        std::string drawn;
        for (int dy = -2; dy <= 2; ++dy) {
            for (int dx = -form.reach_x; dx <= form.reach_x; ++dx) {
                drawn += ".123456789"[form.weight(dx, dy)];
            }
            drawn += ' ';
        }
        EXPECT_EQ(drawn, expected + ' ') << code;
    }
}

TEST(Families, RangeRulesWithB0AreStoredAsLifeLikeOnesAre) {
    Random random(1);
    const Matrix soup = random_matrix(random, 12, 9);
    for (const auto& [range, life_like] : Texts{{"R1,C0,S2-3,B0,3", "B03/S23"},
                                                {"R1,C0,S1,6-8,B0-2", "B012/S1678"},
                                                {"R1,C0,M1,S6..9,B0..2,NM", "B012/S5678"}}) {
        EXPECT_EQ(advanced(pattern_of(soup, range), 5).to_matrix(),
                  advanced(pattern_of(soup, life_like), 5).to_matrix())
            << range;
    }
}

using States = std::multiset<int>;

bool any_of(const States& states, std::initializer_list<int> wanted) {
    return std::ranges::any_of(wanted, [&](int state) { return states.contains(state); });
}

int count_of(const States& states, std::initializer_list<int> wanted) {
    return static_cast<int>(
        std::ranges::count_if(states, [&](int s) { return std::ranges::count(wanted, s) != 0; }));
}

int child_in_super(const std::set<int>& parents) {
    const int largest = *parents.rbegin();
    using Set = std::set<int>;
    if ((parents == Set{largest} && largest >= 9) ||
        (parents == Set{3, largest} && largest >= 13) || parents == Set{7, 9} ||
        parents == Set{7, 11}) {
        return largest;
    }
    return std::ranges::all_of(parents, [](int s) { return s == 7 || s >= 13; }) ? 13 : 1;
}

int next_in_life_super(int cell, const States& beside) {
    States live = beside;
    std::erase_if(live, [](int state) { return state % 2 == 0; });
    if (cell == 6 || (beside.contains(6) && (cell == 7 || cell == 8 || cell >= 13))) {
        return cell == 6 ? 6 : 0;
    }
    if (cell % 2 == 1) {
        constexpr int dead[] = {2, 4, 4, 8, 10, 12, 0, 0, 0, 0, 0, 0, 0};
        return !beside.contains(6) && (live.size() == 2 || live.size() == 3) ? cell
                                                                             : dead[cell / 2];
    }
    if (live.size() == 3) {
        return cell == 4 ? 3 : cell == 8 ? 7 : child_in_super({live.begin(), live.end()});
    }
    const bool touched = !live.empty() || beside.contains(14);
    return cell == 14                                       ? 0
           : cell == 16 && touched                          ? 14
           : cell == 24 && (touched || beside.contains(18)) ? 18
           : cell == 18 && beside.contains(22)              ? 22
           : cell == 20 && beside.contains(18)              ? 18
           : cell == 22 && beside.contains(20)              ? 20
                                                            : cell;
}

int next_in_life_investigator(int cell, const States& beside) {
    constexpr int later[] = {0,  1,  2,  3,  4,  5,  7,  6,  8,  9, 11,
                             10, 13, 12, 14, 15, 16, 17, 18, 20, 19};
    const int alive = count_of(beside, {1, 2, 4, 6, 8, 10, 12, 15, 16});
    if (cell == 1) {
        const int count = alive + count_of(beside, {18, 20});
        return !any_of(beside, {2, 3, 6, 7, 14, 16}) && (count == 2 || count == 3) ? 1 : 0;
    }
    if (cell == 0) {
        const bool barred = any_of(beside, {15, 16}) && !beside.contains(1);
        return any_of(beside, {8, 9, 12, 13, 14}) ||
                       (!barred && alive + count_of(beside, {17, 19}) == 3)
                   ? 1
                   : 0;
    }
    return later[cell];
}

int next_in_wireworld(int cell, const States& beside) {
    return cell == 3 && (beside.count(1) == 1 || beside.count(1) == 2) ? 1 : std::min(cell * 2, 3);
}

void expect_to_follow(const Rule& rule, int (*next)(int, const States&)) {
    Random random(2);
    constexpr int side = 24;
    for (int round = 0; round < 40; ++round) {
        // Among a few states at a time, the rare cases come up.
        const Matrix few = random_states(random, 5, 1, rule.states(), 1);
        Matrix board(side, std::vector<int>(side));
        for (auto& row : board) {
            std::ranges::generate(row,
                                  [&] { return random() % 3 == 0 ? 0 : few[0][random() % 5]; });
        }
        const Matrix later = advanced(Pattern(board, rule), 1).to_matrix();
        for (int y = 1; y < side - 1; ++y) {
            for (int x = 1; x < side - 1; ++x) {
                const States beside = {board[y - 1][x - 1], board[y - 1][x],    board[y - 1][x + 1],
                                       board[y][x - 1],     board[y][x + 1],    board[y + 1][x - 1],
                                       board[y + 1][x],     board[y + 1][x + 1]};
                ASSERT_EQ(later[y][x], next(board[y][x], beside))
                    << rule.to_string() << ": " << board[y][x] << " beside "
                    << testing::PrintToString(beside);
            }
        }
    }
}

TEST(Families, BuiltInOnesFollowTheirDefinitions) {
    expect_to_follow("LifeHistory", next_in_life_super);
    expect_to_follow("LifeSuper", next_in_life_super);
    expect_to_follow("LifeInvestigator", next_in_life_investigator);
    expect_to_follow("WireWorld", next_in_wireworld);
}

TEST(Families, LangtonsAntBuildsItsHighway) {
    // After about 10,000 steps it repeats 104 steps for ever, each time leaving 12 more cells.
    const Pattern before = advanced(pattern_of_states({{2}}, "Langtons-Ant"), 11'000, {});
    EXPECT_EQ(advanced(before, 1040, {}).population() - before.population(), 120);
}

} // namespace
} // namespace vivace::test
