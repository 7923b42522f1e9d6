#include <gtest/gtest.h>

#include <vivace/vivace.hpp>

#include "support/state_rules.hpp"

namespace vivace {
namespace {

Pattern random_states_on(test::Random& random, const Grid& grid, const Rule& rule) {
    return test::pattern_of_states(
        test::random_states(random, grid.width(), grid.height(), rule.states()), rule, grid);
}

TEST(DenseGenerations, RandomRulesOnEveryTopology) {
    test::Random random(1);
    for (int round = 0; round < 60; ++round) {
        const std::int64_t width = test::between(random, 1, 140);
        const std::int64_t height = test::between(random, 1, 40);
        const Grid grid = round % 2 == 0
                              ? test::random_grid(random, std::min<std::int64_t>(width, 70), height)
                              : Grid(width, height, round % 4 == 1 ? Edges::wrap : Edges::dead);
        // The first rounds try the most and the fewest states of each number of planes.
        const Rule rule = round < 15
                              ? Rule("23/3/" + std::to_string((2 << (round / 2)) + (round % 2)))
                              : test::random_generations_rule(random);
        const Pattern board = random_states_on(random, grid, rule);
        const Pattern soon = test::advanced(board, 2);
        const Pattern later = test::advanced(soon, 7);
        test::for_each_simd([&] {
            Universe universe(board, {.engine = Engine::dense});
            for (const Pattern& expected : {soon, later}) {
                universe.advance(expected.generation() - universe.generation());
                EXPECT_EQ(universe.population(), expected.population()) << "round " << round;
                EXPECT_EQ(universe.bounds(), expected.bounds()) << "round " << round;
                EXPECT_EQ(universe.snapshot(), expected) << "round " << round;
            }
        });
    }
}

TEST(DenseGenerations, ThreadsShareALargeBoard) {
    test::Random random(2);
    const Pattern board = random_states_on(random, {700, 400, Edges::wrap}, "12-k4/2-a3/5");
    EXPECT_EQ(test::advanced(board, 7, {.engine = Engine::dense, .threads = 3}),
              test::advanced(board, 7));
}

TEST(DenseGenerations, AThinBoardRunsTransposed) {
    test::Random random(4);
    const Pattern board = random_states_on(random, {3, 4000, Edges::wrap}, "12/2/5H");
    // In rows of whole words, its five planes would take 160,000 bytes.
    EXPECT_EQ(test::advanced(board, 5, {.engine = Engine::dense, .memory = 100'000}),
              test::advanced(board, 5));
}

TEST(DenseGenerations, AutoTakesItForABusyBoardThatFits) {
    test::Random random(3);
    const Pattern board = random_states_on(random, {200, 200}, "345/2/4");
    EXPECT_EQ(Universe(board).engine(), Engine::dense);
    EXPECT_THROW(Universe(board, {.engine = Engine::dense, .memory = 20'000}), MemoryError);
}

} // namespace
} // namespace vivace
