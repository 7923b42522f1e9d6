#include <map>

#include "core/text/phrases.hpp"
#include "format/apgcode/apgcode.hpp"
#include "format/streams.hpp"
#include "reading.hpp"

namespace vivace::test {
namespace {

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
        EXPECT_EQ(detail::encode_apgcode_body({{65, 2}, {66 + gap, 2}}), code);
        EXPECT_EQ(parse("xs2_" + code).bounds(), (Rect{0, 0, gap + 2, 1}));
    }
    EXPECT_EQ(detail::encode_apgcode_body({}), "0");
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

} // namespace
} // namespace vivace::test
