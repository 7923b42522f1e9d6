#include <set>

#include <gmock/gmock.h>

#include <vivace/vivace.hpp>

#include "support/oracle.hpp"

namespace vivace::test {
namespace {

using Orientation = Match::Orientation;
using testing::ElementsAre;

Pattern turned(const Pattern& pattern, Orientation orientation) {
    const Pattern quarter = pattern.rotated(1);
    return std::array{pattern,
                      quarter,
                      pattern.rotated(2),
                      pattern.rotated(3),
                      pattern.flipped_x(),
                      pattern.flipped_y(),
                      quarter.flipped_x(),
                      quarter.flipped_y()}[static_cast<std::size_t>(orientation)];
}

/// `pattern`, treated as `what` must be to give the match.
Pattern carried_to(const Match& match, const Pattern& what, const Pattern& pattern) {
    const Rect box = *turned(advanced(what, match.phase), match.orientation).bounds();
    return turned(advanced(pattern, match.phase), match.orientation)
        .translated(match.bounds.x - box.x, match.bounds.y - box.y);
}

TEST(Find, TurnsOnlyAsTheRuleAllows) {
    // Among hexagons the first two cells are neighbours, and the second two are not.
    const Pattern pair = parse("x = 2, y = 2, rule = B/S01H\no$bo!");
    const Pattern apart = pair.flipped_x();
    EXPECT_EQ(count_matches(pair | apart.translated(9, 0), pair), 1);
    EXPECT_NE(pair.canonical(), apart.canonical());
    EXPECT_EQ(pair.canonical(), pair.rotated(2).canonical());
}

TEST(Find, TurnsHexagonsInAllTwelveWays) {
    const Rule rule("B/S012H");
    const auto placed = [&](std::vector<Pattern::Cell> cells, bool transposes, int sixths) {
        for (auto& [x, y] : cells) {
            if (transposes) {
                std::swap(x, y);
            }
            for (int i = 0; i < sixths; ++i) {
                y = std::exchange(x, x - y);
            }
        }
        Pattern pattern = Pattern::from_cells(cells).translated(40 * sixths, transposes ? 40 : 0);
        pattern.set_rule(rule);
        return pattern;
    };
    const std::vector<Pattern::Cell> what = {{3, 1}, {4, 1}, {5, 1}, {6, 2}};
    const std::vector<Pattern::Cell> with = {{3, 2}, {7, 1}};
    for (const bool transposes : {false, true}) {
        for (int sixths = 0; sixths < 6; ++sixths) {
            // It touches (3, 1) only if cells are squares.
            const Pattern other = placed({{2, 2}}, transposes, sixths);
            const Pattern source = placed(what, transposes, sixths) | other;
            const std::vector<Match> matches = find_matches(source, Pattern::from_cells(what));
            ASSERT_EQ(matches.size(), 1U);
            if (sixths % 3 != 0) {
                EXPECT_EQ(to_string(matches[0].orientation),
                          (transposes ? "transpose_" : "rotate_") + std::to_string(60 * sixths));
            }
            EXPECT_EQ(replace_matches(source, Pattern::from_cells(what), Pattern::from_cells(with)),
                      placed(with, transposes, sixths) | other);
        }
    }
}

TEST(Find, FindsAndReplacesExactlyWhatWasPlanted) {
    Random random(1);
    // The last spans several stencils, one of them with dead cells only.
    const Pattern wide = parse("block") | parse("beehive").translated(27, 60);
    for (const Pattern& what : {parse("glider"), parse("pentadecathlon"), wide}) {
        const Pattern with = parse("bo$obo$b2o!").translated(1, 2);
        Pattern others = parse("lwss").tiled(5, 5, 211, 209).translated(100, 100);
        std::vector<Pattern> planted;
        for (std::int64_t i = 0; i < 25; ++i) {
            const auto orientation = static_cast<Orientation>(between(random, 0, 7));
            planted.push_back(turned(advanced(what, between(random, 0, 14)), orientation)
                                  .translated((i % 5 * 211) + between(random, -9, 9),
                                              (i / 5 * 209) + between(random, -9, 9)));
        }
        // One cell beside it spoils a match.
        const auto [x, y] = planted.back().cells().front();
        others = others | planted.back() | Pattern::from_cells({{x - 1, y - 1}});
        planted.pop_back();
        const Pattern source = others | union_of(planted);

        const std::vector<Match> matches = find_matches(source, what);
        std::vector<Pattern> found;
        std::vector<Pattern> replacements = {others};
        for (const Match& match : matches) {
            found.push_back(carried_to(match, what, what));
            replacements.push_back(carried_to(match, what, with));
        }
        EXPECT_THAT(found, testing::UnorderedElementsAreArray(planted));
        EXPECT_EQ(replace_matches(source, what, with), union_of(replacements));
        EXPECT_EQ(replace_matches(source, what, Pattern()), others);
    }
}

TEST(Find, AgreesWithLookingAtEveryPlaceOfABoard) {
    Random random(2);
    const Pattern domino = parse("2o!");
    for (const Edges edges : {Edges::dead, Edges::wrap}) {
        const int width = 70;
        const int height = 37;
        const Matrix cells = random_matrix(random, width, height, 0.15);
        const auto at = [&](int x, int y) {
            const bool is_inside = x >= 0 && x < width && y >= 0 && y < height;
            return is_inside || edges == Edges::wrap
                       ? cells[(y + height) % height][(x + width) % width]
                       : 0;
        };
        std::vector<Rect> expected;
        for (int i = 0; i < 2 * width * height; ++i) {
            const int x = i / 2 % width;
            const int y = i / 2 / width;
            const int down = i % 2;
            int around = 0;
            for (int j = 0; j < 12; ++j) {
                around +=
                    at(x - 1 + (down == 1 ? j / 4 : j % 4), y - 1 + (down == 1 ? j % 4 : j / 4));
            }
            if (around == 2 && at(x, y) + at(x + 1 - down, y + down) == 2) {
                expected.push_back({x, y, 2 - down, 1 + down});
            }
        }
        const Pattern board = pattern_of(cells, {}, Grid(width, height, edges));
        std::vector<Rect> found;
        for (const Match& match : find_matches(board, domino)) {
            found.push_back(match.bounds);
        }
        EXPECT_EQ(found, expected);
        EXPECT_EQ(replace_matches(board, domino, Pattern()).population(),
                  board.population() - (2 * std::ssize(expected)));
    }
}

TEST(Find, ReplacesAcrossTheCornerOfATorus) {
    const Pattern corners = parse("x = 6, y = 5, rule = B3/S23:T6,5\no4bo4$o4bo!");
    EXPECT_THAT(find_matches(corners, parse("block")), ElementsAre(Match{{5, 4, 2, 2}}));
    EXPECT_EQ(replace_matches(corners, parse("block"), parse("3o!")),
              parse("x = 6, y = 5, rule = B3/S23:T6,5\n4$2o3bo!"));
}

TEST(Find, TakesAPatternOfAnySize) {
    const Integer many = Integer::parse("1e12");
    const Pattern glider = parse("glider");
    const Pattern block = parse("block");
    const Pattern fleet = glider.tiled(many, many, 16, 8);
    EXPECT_EQ(count_matches(fleet, glider), many * many);
    EXPECT_EQ(replace_matches(fleet, glider, block), block.tiled(many, many, 16, 8));
    EXPECT_THROW(find_matches(fleet, glider), MemoryError);
}

TEST(Find, TellsStatesApart) {
    const Pattern board({{1, 2, 0, 1, 1, 0, 2}, {0, 0, 0, 0, 0, 0, 1}}, "23/3/3");
    const Pattern what({{1, 2}}, "23/3/3");
    EXPECT_THAT(find_matches(board, what),
                ElementsAre(Match{{0, 0, 2, 1}}, Match{{6, 0, 1, 2}, Orientation::rotate_270}));
    EXPECT_EQ(replace_matches(board, what, Pattern({{2, 0}}, "23/3/3")).to_matrix(),
              (Matrix{{2, 0, 0, 1, 1, 0, 0}, {0, 0, 0, 0, 0, 0, 2}}));
}

TEST(Find, TellsATriangleFromOneThatIsUpsideDown) {
    Pattern source = Pattern::from_cells({{-9, -7}, {-9, 0}, {0, 0}, {5, 0}, {11, 3}, {12, 9}});
    source.set_rule(Rule("R1,C0,S0,B9,NL"));
    EXPECT_THAT(find_matches(source, Pattern::from_cells({{0, 0}})),
                ElementsAre(Match{{-9, -7, 1, 1}}, Match{{0, 0, 1, 1}}, Match{{11, 3, 1, 1}}));
    EXPECT_THAT(find_matches(source, Pattern::from_cells({{1, 0}})),
                ElementsAre(Match{{-9, 0, 1, 1}}, Match{{5, 0, 1, 1}}, Match{{12, 9, 1, 1}}));
}

TEST(Find, RefusesAndCancels) {
    const Pattern glider = parse("glider");
    EXPECT_THROW(find_matches(glider, Pattern()), Error);
    EXPECT_THROW(find_matches(pattern_of({{1}}, {}, Grid::parse("K9*,9")), glider), Error);
    EXPECT_THROW(find_matches(glider, glider, {.progress = [](const Progress&) { return false; }}),
                 Cancelled);
}

} // namespace
} // namespace vivace::test
