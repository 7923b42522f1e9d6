#include <vivace/rule.hpp>

#include <bit>

#include <gmock/gmock.h>

#include <vivace/error.hpp>

#include "core/rule/history.hpp"
#include "support/oracle.hpp"

namespace vivace {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

using TextPairs = std::vector<std::pair<std::string, std::string>>;

/// The index of a neighbourhood drawn as nine characters, row by row.
unsigned drawn_neighbourhood(std::string_view picture) {
    unsigned index = 0;
    for (const char cell : picture) {
        index = (2 * index) + (cell == '.' ? 0 : 1);
    }
    return index;
}

TEST(Rule, IsLifeByDefault) {
    const Rule life;
    for (unsigned index = 0; index < 512; ++index) {
        const int neighbours = std::popcount(index & ~16U);
        EXPECT_EQ(life.next(index), neighbours == 3 || (neighbours == 2 && (index & 16U) != 0));
    }
    EXPECT_FALSE(life.has_b0());
}

// Where bgolly takes a spelling, the canonical form here is the one it prints.
TEST(Rule, PrintsEverySpellingInCanonicalForm) {
    const TextPairs spellings = {{"b3/s23", "B3/S23"},
                                 {"B3S23", "B3/S23"},
                                 {"S23/B3", "B3/S23"},
                                 {"S23B3", "B3/S23"},
                                 {"23/3", "B3/S23"},
                                 {"B3/23", "B3/S23"},
                                 {"23/B3", "B3/S23"},
                                 {"3/S23", "B3/S23"},
                                 {"B33/S322", "B3/S23"},
                                 {" B36 / S23\r", "B36/S23"},
                                 {"3/23", "B23/S3"},
                                 {"B3", "B3/S"},
                                 {"S23", "B/S23"},
                                 {"/2", "B2/S"},
                                 {"/", "B/S"},
                                 {"BS", "B/S"},
                                 {"23/3/2", "B3/S23"},
                                 {"B3/S23/C2", "B3/S23"},
                                 {"g2b3s23", "B3/S23"},
                                 {"b2/s34h", "B2/S34H"},
                                 {"012/31v", "B13/S012V"},
                                 {"B0/S4V", "B0/S4V"},
                                 {"B2-aS12", "B2-a/S12"},
                                 {"B2a_S12", "B2a/S12"},
                                 {"B2c2a/S", "B2ac/S"},
                                 {"B2-/S", "B2/S"},
                                 {"B2CEIKN", "B2-a/S"},
                                 {"B2aceikn", "B2/S"},
                                 {"B2-ace", "B2ikn/S"},
                                 {"B1-e", "B1c/S"},
                                 {"B4aceijkn/S4aceijknq", "B4aceijkn/S4-rtwyz"},
                                 {"w110", "W110"},
                                 {"MAPAAD//w==", "MAPAAD//w"},
                                 {"life", "B3/S23"},
                                 {"Conway's Life", "B3/S23"},
                                 {"HighLife", "B36/S23"},
                                 {"Seeds", "B2/S"},
                                 {"Day & Night", "B3678/S34678"},
                                 {"day-and-night", "B3678/S34678"},
                                 {"2x2", "B36/S125"},
                                 {"MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAA"
                                  "IAAaIDogIAAgACAAIAAAAAAAA",
                                  "B3/S23"}};
    for (const auto& [text, canonical] : spellings) {
        EXPECT_EQ(Rule(text).to_string(), canonical) << text;
    }
}

TEST(Rule, SuffixesLeaveNeighboursOut) {
    EXPECT_TRUE(Rule("B1/SV").next(drawn_neighbourhood("OOO...O.O")));
    EXPECT_FALSE(Rule("B1/SV").next(drawn_neighbourhood("O........")));
    EXPECT_TRUE(Rule("B2/SH").next(drawn_neighbourhood("O.O...O.O")));
    EXPECT_FALSE(Rule("B2/SH").next(drawn_neighbourhood("..O...O..")));
}

TEST(Rule, HenselLettersNameArrangements) {
    EXPECT_TRUE(Rule("B2a/S").next(drawn_neighbourhood("...O..O..")));
    EXPECT_FALSE(Rule("B2-a/S").next(drawn_neighbourhood("...O..O..")));
    EXPECT_TRUE(Rule("B3i/S").next(drawn_neighbourhood("OOO......")));
    EXPECT_TRUE(Rule("B/S5i").next(drawn_neighbourhood("...OOOOOO")));
    EXPECT_TRUE(Rule("B4t/S").next(drawn_neighbourhood("OOO....O.")));
    EXPECT_TRUE(Rule("B7c/S").next(drawn_neighbourhood(".OOO.OOOO")));
}

TEST(Rule, TablesKeepTheirOrientation) {
    // The upper half of each table is set, so its first cell alone decides.
    const TextPairs deciding_cells = {
        {"MAP" + std::string(42, 'A') + "D" + std::string(42, '/') + "w", "O........"},
        {"MAPAAD//w", ".O......."},
        {"MAPAAAAAAAAAAD//////////w", ".......O."},
        {"MAPAAAAAAAAAAD//////////w/2", "O........"}};
    for (const auto& [text, cell] : deciding_cells) {
        const Rule rule(text);
        for (unsigned index = 0; index < 512; ++index) {
            ASSERT_EQ(rule.next(index), (index & drawn_neighbourhood(cell)) != 0) << text;
        }
    }
    EXPECT_TRUE(Rule("W2").next(drawn_neighbourhood("..O......")));
    EXPECT_FALSE(Rule("W2").next(drawn_neighbourhood("O........")));
    EXPECT_TRUE(Rule("W2").next(drawn_neighbourhood("....O....")));
}

TEST(Rule, ReadsBackWhatItPrints) {
    test::Random random(1);
    for (int round = 0; round < 100; ++round) {
        const Rule rule = test::random_rule(random);
        EXPECT_EQ(Rule(rule.to_string()), rule) << rule.to_string();
    }
}

TEST(Rule, RefusesWithTheCause) {
    const TextPairs causes = {{"", "empty"},
                              {"B39/S23", "0 to 8, not 9"},
                              {"B5/S2V", "0 to 4"},
                              {"B7/S2H", "0 to 6"},
                              {"B2o/S2mH", "no letters"},
                              {"B2z/S", "letters aceikn"},
                              {"B0a/S", "no letters"},
                              {"B2a-c/S", "'-' cannot follow 2"},
                              {"B2-a2c/S", "given twice"},
                              {"Ba/S", "count should"},
                              {"B3/B3", "one B part"},
                              {"23", "B3/S23"},
                              {"B3/S2/S3", "more than one slash"},
                              {"W31", "even"},
                              {"W256", "even"},
                              {"W99999999999999999999", "even"},
                              {"MAPAAA", "but has 3"},
                              {"MAPAAD*/w", "'*'"},
                              {"HihgLife", "did you mean HighLife"},
                              {"B3/S23:T8,8", "grid"},
                              {std::string(5000, '3'), "longer than"},
                              {"B3\x1b[2J/S", "\\x1b"}};
    for (const auto& cause : causes) {
        EXPECT_THAT([&] { return Rule(cause.first); },
                    ThrowsMessage<Error>(HasSubstr(cause.second)))
            << cause.first;
    }
}

TEST(Rule, HistoryRulesGiveTheRuleOfTheirLiveCells) {
    EXPECT_EQ(detail::without_history("LifeHistory").to_string(), "B3/S23");
    EXPECT_EQ(detail::without_history("lifesuper").to_string(), "B3/S23");
    EXPECT_EQ(detail::without_history("B36/S23History").to_string(), "B36/S23");
    EXPECT_EQ(detail::without_history("B2/S34HSuper").to_string(), "B2/S34H");
    for (const char* other : {"FooHistory", "LifeHistoryHistory", ""}) {
        EXPECT_THROW(detail::without_history(other), Error) << other;
    }
}

} // namespace
} // namespace vivace
