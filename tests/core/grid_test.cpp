#include <vivace/grid.hpp>

#include <gmock/gmock.h>

#include <vivace/error.hpp>

#include "core/topology.hpp"

namespace vivace::detail {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// The canonical forms are those that bgolly prints.
TEST(Grid, PrintsEverySpellingInCanonicalForm) {
    const std::vector<std::pair<std::string, std::string>> spellings = {
        {"T30,20", ":T30,20"},
        {":t30", ":T30,30"},
        {"T30,", ":T30,30"},
        {"p0,50", ":P0,50"},
        {"T100,0", ":T100,0"},
        {"T0,0", ""},
        {"T", ""},
        {"", ""},
        {"T30+5", ":T30+5,30"},
        {"T30-35,20", ":T30-5,20"},
        {"T30,20+20", ":T30,20"},
        {"K30", ":K30,30*"},
        {"K30*-1,20", ":K30*+1,20"},
        {"K31*+1,20", ":K31*,20"},
        {"K30,20*+3", ":K30,20*+1"},
        {"K30,20*+20", ":K30,20*"},
        {"C30,20", ":C30,20"},
        {"s7", ":S7"},
        {"P2000000000,1", ":P2000000000,1"}};
    for (const auto& [text, canonical] : spellings) {
        EXPECT_EQ(Grid::parse(text).to_string(), canonical) << text;
        EXPECT_EQ(Grid::parse(canonical), Grid::parse(text)) << text;
    }
}

TEST(Grid, TellsBoardsFromTubes) {
    EXPECT_EQ(Grid(3, 4), Grid::parse("P3,4"));
    EXPECT_EQ(Grid(3, 4, Edges::wrap), Grid::parse("T3,4"));
    EXPECT_EQ(Grid::parse("T0,0"), Grid());
    EXPECT_TRUE(Grid(0, 4).is_board());
    EXPECT_FALSE(Grid::parse("P0,4").is_board());
    EXPECT_FALSE(Grid::parse("P0,4").is_unbounded());
    EXPECT_THROW(Grid(-1, 4), Error);
    EXPECT_THROW(Grid(4, 2'000'000'001), Error);
}

TEST(Grid, RefusesWithTheCause) {
    const std::vector<std::pair<std::string, std::string>> causes = {
        {"X3,3", "must begin with"},
        {"T,3", "missing"},
        {"T3x3", "'x3'"},
        {"T3,3,3", "',3'"},
        {"T2000000001,3", "2,000,000,000"},
        {"T99999999999999999999", "2,000,000,000"},
        {"T3*,3", "Klein"},
        {"P3+1,3", "takes a shift"},
        {"K4+1,4*", "starred side"},
        {"K4*,4*", "one starred side"},
        {"T4+1,4+1", "only one side"},
        {"T4+1,0", "unbounded"},
        {"T0+1,4", "unbounded"},
        {"K0,4", "unbounded"},
        {"S3,4", "square"}};
    for (const auto& cause : causes) {
        EXPECT_THAT([&] { return Grid::parse(cause.first); },
                    ThrowsMessage<Error>(HasSubstr(cause.second)))
            << cause.first;
    }
}

TEST(Grid, JoinsItsEdges) {
    struct Join {
        const char* grid;
        Point outside;
        std::optional<Point> inside;
    };
    const std::vector<Join> joins = {
        {"P8,6", {3, 2}, {{3, 2}}},    {"P8,6", {-1, 2}, {}},         {"P0,6", {-9, 2}, {{-9, 2}}},
        {"P0,6", {-9, 6}, {}},         {"T8,6", {-1, -1}, {{7, 5}}},  {"T8,0", {8, -7}, {{0, -7}}},
        {"T8+3,6", {1, -1}, {{6, 5}}}, {"T8+3,6", {8, 6}, {{3, 0}}},  {"T8,6-2", {-1, 1}, {{7, 3}}},
        {"K8*,6", {1, -1}, {{6, 5}}},  {"K8*,6", {-1, 1}, {{7, 1}}},  {"K8*,6", {-1, -1}, {{0, 5}}},
        {"K8*+1,6", {7, 6}, {{7, 0}}}, {"K8,6*+1", {8, 1}, {{0, 3}}}, {"C8,6", {1, 6}, {{6, 0}}},
        {"C8,6", {-1, 1}, {{7, 4}}},   {"C8,6", {8, -1}, {{7, 0}}},   {"S6", {2, -1}, {{0, 2}}},
        {"S6", {6, 2}, {{2, 5}}},      {"S6", {-1, 6}, {{0, 5}}}};
    for (const auto& [grid, outside, inside] : joins) {
        EXPECT_EQ(resolve(Grid::parse(grid), outside), inside)
            << grid << " at " << outside.x << ", " << outside.y;
    }
}

TEST(Grid, FollowsARule) {
    EXPECT_EQ(parse_rule_and_grid("HighLife").grid, std::nullopt);
    EXPECT_EQ(parse_rule_and_grid("HighLife:T0,0").grid, Grid());
    const auto [rule, grid] = parse_rule_and_grid("23/36:k30*,20");
    EXPECT_EQ(to_string(rule, grid.value()), "B36/S23:K30*,20");
}

} // namespace
} // namespace vivace::detail
