/// Patterns as sets, against `std::set`.

#include <algorithm>
#include <future>
#include <sstream>

#include <gmock/gmock.h>

#include <vivace/vivace.hpp>

#include "model.hpp"

namespace vivace::test {
namespace {

Pattern pattern_from(const Model& model, Random& random) {
    return detail::PatternAccess::with_cells({},
                                             cells_of(model, between(random, 0, 1) == 1, random));
}

Model model_from(const Pattern& pattern) {
    return model_of(detail::PatternAccess::cells(pattern));
}

TEST(Algebra, AgreesWithSets) {
    Random random(15);
    for (int trial = 0; trial < 20; ++trial) {
        const Model a = random_model(random);
        const Model b = random_model(random);
        Model different;
        std::ranges::set_symmetric_difference(a, b, std::inserter(different, different.end()));
        const Pattern first = pattern_from(a, random);
        const Pattern second = pattern_from(b, random);
        EXPECT_EQ(model_from(first ^ second), different);
        EXPECT_EQ(first <= second, std::ranges::includes(b, a));
        EXPECT_TRUE(first <= (second | first));
        EXPECT_EQ(first.is_disjoint(second), different.size() == a.size() + b.size());
    }
}

TEST(Algebra, AUnionMadePieceByPieceAnswersAtEveryStep) {
    Random random(16);
    Model model;
    Pattern whole;
    std::vector<Pattern> pieces;
    std::vector<std::pair<Pattern, Model>> earlier;
    for (int step = 0; step < 300; ++step) {
        const std::int64_t spread = step % 10 == 0 ? 1'000'000 : 12;
        const Place at{between(random, -spread, spread), between(random, -spread, spread)};
        const Pattern piece = Pattern::from_cells({{at.first, at.second}});
        EXPECT_EQ(whole.is_disjoint(piece), !model.contains(at));
        EXPECT_EQ(piece <= whole, model.contains(at));
        EXPECT_EQ(whole.get(at.first, at.second), model.contains(at));
        whole = whole | piece;
        model.insert(at);
        pieces.push_back(piece);
        if (step % 70 == 0) {
            earlier.emplace_back(whole, model);
        }
    }
    EXPECT_EQ(model_from(union_of(pieces)), model);
    Pattern changed = whole;
    changed.set(77, 77);
    EXPECT_EQ(changed.population(), model.size() + 1);
    EXPECT_EQ(model_from(whole), model);
    for (const auto& [pattern, cells] : earlier) {
        EXPECT_EQ(model_from(pattern), cells);
    }
}

TEST(Algebra, ThreadsMayShareAUnionThatIsNotYetMerged) {
    const Pattern glider = parse("glider");
    const Pattern both = glider.tiled(50, 50, 7, 9) | glider.translated(-10, 0);
    const auto look = [&] {
        EXPECT_FALSE(both.is_disjoint(glider));
        EXPECT_EQ(both.population(), 5 * 2501);
    };
    auto other = std::async(std::launch::async, look);
    look();
    other.get();
}

TEST(Algebra, TheEarlierPatternGivesACellItsState) {
    const Pattern ones({{1, 1, 0}}, "23/3/4");
    const Pattern threes({{0, 3, 3}}, "23/3/4");
    EXPECT_EQ((ones | threes).to_matrix(), (Matrix{{1, 1, 3}}));
    EXPECT_EQ((ones ^ threes).to_matrix(), (Matrix{{1, 0, 3}}));
    std::vector<Pattern> many(20, threes);
    many[0] = ones;
    EXPECT_EQ(union_of(many), ones | threes);
    EXPECT_FALSE(threes <= (ones | threes));
    EXPECT_EQ((Pattern() | threes).rule(), threes.rule());
    EXPECT_THROW(Pattern(Matrix{{1}}) | threes, Error);
}

TEST(Algebra, TilesAsALoopWould) {
    Random random(17);
    for (int trial = 0; trial < 10; ++trial) {
        const Model cells = random_model(random);
        const auto [columns, rows] = std::pair(between(random, 0, 7), between(random, 0, 3));
        const auto [dx, dy] = std::pair(between(random, -300, 300), between(random, -9, 90));
        Model expected;
        for (std::int64_t i = 0; i < columns * rows; ++i) {
            for (const auto& [x, y] : cells) {
                expected.emplace(x + (i % columns * dx), y + (i / columns * dy));
            }
        }
        EXPECT_EQ(model_from(pattern_from(cells, random).tiled(columns, rows, dx, dy)), expected);
    }
    const Integer many = Integer::parse("1e9");
    EXPECT_EQ(parse("glider").tiled(many, many, 8, 16).population(), 5 * many * many);
    EXPECT_THROW(parse("glider").tiled(-1, 1, 5, 5), Error);
}

/// How many canonical forms there are of five cells that are joined by `steps`.
std::size_t count_forms_of_five(const Rule& rule, const std::vector<Place>& steps) {
    std::set<Model> fixed = {{{0, 0}}};
    for (int size = 1; size < 5; ++size) {
        std::set<Model> grown;
        for (const Model& smaller : fixed) {
            for (const auto& [x, y] : smaller) {
                for (const auto& [dx, dy] : steps) {
                    for (const Place& next : {Place{x + dx, y + dy}, {x - dx, y - dy}}) {
                        if (Model larger = smaller; larger.insert(next).second) {
                            grown.insert(larger);
                        }
                    }
                }
            }
        }
        fixed = grown;
    }
    std::set<Model> free;
    for (const Model& cells : fixed) {
        Pattern pattern;
        pattern.set_rule(rule);
        for (const auto& [x, y] : cells) {
            pattern.set(x, y);
        }
        free.insert(model_from(pattern.canonical()));
    }
    return free.size();
}

TEST(Algebra, TheCanonicalFormForgetsPlaceAndOrientationOnly) {
    // The free pentominoes and pentahexes: OEIS A000105 and A000228.
    EXPECT_EQ(count_forms_of_five({}, {{1, 0}, {0, 1}}), 12);
    EXPECT_EQ(count_forms_of_five("B2/S34H", {{1, 0}, {0, 1}, {1, 1}}), 22);
    EXPECT_EQ(Pattern().canonical(), Pattern());
}

TEST(Algebra, HexagonsKeepTheirStatesAsTheyTurnUpToALimit) {
    const Rule rule = "34/2/4H";
    EXPECT_EQ(Pattern({{1, 3}}, rule).canonical(), Pattern({{3, 0}, {0, 1}}, rule).canonical());
    EXPECT_NE(Pattern({{1, 3}}, rule).canonical(), Pattern({{2, 0}, {0, 1}}, rule).canonical());
    Pattern cell({{1}}, rule);
    cell.set_grid({});
    EXPECT_THROW(cell.tiled(100'000, 100'000, 2, 2).canonical(), Error);
}

TEST(CellLists, GoInAndComeOutInReadingOrder) {
    const Integer far = Integer::parse("1e30");
    const std::vector<Pattern::Cell> cells = {{far, -1}, {-far, 0}, {3, 0}, {far, 0}, {0, far}};
    EXPECT_EQ(Pattern::from_cells({cells.rbegin(), cells.rend()}).cells(), cells);

    std::ostringstream picture;
    picture << Pattern::from_cells({{0, 0}, {1, 0}, {2, 0}}).advanced(3);
    EXPECT_EQ(picture.str(), "O\nO\nO\n");
}

} // namespace
} // namespace vivace::test
