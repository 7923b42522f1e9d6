#include <gmock/gmock.h>

#include <vivace/error.hpp>

#include "support/cell_list.hpp"

namespace vivace::test {
namespace {

constexpr UniverseOptions on_sparse{.engine = Engine::sparse, .threads = 1};

const Matrix glider = from_picture({".O.", "..O", "OOO"});
const Matrix r_pentomino = from_picture({".OO", "OO.", ".O."});

/// Advances in `calls` random steps, and checks everything that the engine says after each.
void expect_to_follow_oracle(Random& random, Pattern expected, int calls, int longest_step) {
    SCOPED_TRACE(testing::PrintToString(expected));
    Universe universe(expected, on_sparse);
    for (; calls > 0; --calls) {
        const auto step = static_cast<int>(between(random, 0, longest_step));
        universe.advance(step);
        expected = advanced_cell_by_cell(expected, step);
        ASSERT_EQ(universe.snapshot(), expected);
        ASSERT_EQ(universe.generation(), expected.generation());
        ASSERT_EQ(universe.population(), expected.population());
        ASSERT_EQ(universe.bounds(), expected.bounds());
    }
}

TEST(Sparse, RunsEveryRuleOnEveryGridWithEveryInstructionSet) {
    Random random(1);
    for_each_simd([&] {
        for (const std::int64_t longest_side : {5LL, 90LL, 2'000'000'000LL}) {
            for (int round = 0; round < 20; ++round) {
                const Rule rule = random_rule(random);
                const Grid grid = random_space(random, longest_side);
                expect_to_follow_oracle(random, random_patches(random, rule, grid), 4, 9);
            }
        }
    });
}

TEST(Sparse, WakesWhatHasFallenAsleep) {
    Random random(2);
    for (int round = 0; round < 30; ++round) {
        const Grid grid = random_space(random, 200);
        expect_to_follow_oracle(random, random_patches(random, {}, grid), 5, 150);
    }
}

TEST(Sparse, KeepsCountWhileItIsWatched) {
    Random random(7);
    for (int round = 0; round < 12; ++round) {
        Universe universe(random_patches(random, {}, random_space(random, 200)), on_sparse);
        for (int call = 0; call < 300; ++call) {
            universe.advance(between(random, 0, 40) == 0 ? 30 : 1 + (round % 4));
            ASSERT_EQ(universe.population(), universe.snapshot().population());
            ASSERT_EQ(universe.bounds(), universe.snapshot().bounds());
        }
    }
}

TEST(Sparse, AgreesWithTheReferenceOnBusyBoards) {
    Random random(3);
    for (int round = 0; round < 30; ++round) {
        const Grid grid = random_grid(random, between(random, 1, 130), between(random, 1, 130));
        const Matrix cells = random_matrix(random, grid.width(), grid.height());
        const Pattern board = pattern_of(cells, random_rule(random), grid);
        EXPECT_EQ(advanced(board, 37, on_sparse), advanced(board, 37));
    }
}

TEST(Sparse, GivesTheSameCellsOnAnyNumberOfThreads) {
    Random random(4);
    const Pattern soup = placed(random_matrix(random, 1500, 1300, 0.3));
    const Pattern expected = advanced(soup, 50, on_sparse);
    for (const int threads : {2, 3, 7}) {
        EXPECT_EQ(advanced(soup, 50, {.engine = Engine::sparse, .threads = threads}), expected);
    }
}

TEST(Sparse, StepsOneGenerationAtATime) {
    Universe universe(placed(r_pentomino), on_sparse);
    while (universe.generation() < 1103) {
        universe.advance();
    }
    EXPECT_EQ(universe.population(), 116);
    EXPECT_EQ(universe.bounds()->width, 501);
    EXPECT_EQ(universe.bounds()->height, 525);
}

TEST(Sparse, FinishesAtOnceWhenEverythingSleeps) {
    const Pattern row = placed(from_picture({"OOO......OO", ".........OO"}), -1, 0);
    const Integer even = Integer::parse("10^100");
    for (const int more : {0, 1, 2, 5, 6}) {
        EXPECT_EQ(advanced(row, even + more, on_sparse), advanced_cell_by_cell(row, more % 2));
    }
}

TEST(Sparse, KeepsAnOriginBeyond64Bits) {
    const Integer far = Integer::parse("10^40");
    EXPECT_EQ(advanced(placed(glider, far, -far), 400, on_sparse),
              placed(glider, far + 100, 100 - far));
}

TEST(Sparse, CarriesAGliderOverTheCornerOfAHugeTorus) {
    constexpr std::int64_t side = 1'000'000;
    Pattern start = placed(glider, side - 50, side - 50);
    start.set_grid(Grid(side, side, Edges::wrap));
    Universe universe(start, {.engine = Engine::sparse, .memory = 64 << 10});
    universe.advance(40'000);
    EXPECT_EQ(universe.bounds(), (Rect{9950, 9950, 3, 3}));
}

TEST(Sparse, DrawsWhatItsCellsWouldDraw) {
    Random random(5);
    Universe universe(placed(random_matrix(random, 200, 100), -77, -31), on_sparse);
    universe.advance(5);
    const Universe fresh(universe.snapshot(), {.engine = Engine::reference});
    for (const std::uint32_t level : {0, 2, 7, 100}) {
        const Viewport viewport{-9, -5, 20, 12, level};
        EXPECT_EQ(universe.view(viewport), fresh.view(viewport)) << level;
    }
}

TEST(Sparse, StaysWholeWhenMemoryRunsOut) {
    Random random(6);
    for (const char* const grid : {"", "T0,40", "K4000*,4000"}) {
        Pattern start = placed(random_matrix(random, 20, 20));
        start.set_rule("B2/S");
        start.set_grid(Grid::parse(grid));
        Universe universe(start, {.engine = Engine::sparse, .memory = 24'000});
        EXPECT_THROW(universe.advance(2000), MemoryError);
        EXPECT_THROW(universe.advance(2000), MemoryError);
        const auto reached = static_cast<int>(universe.generation().to_int64());
        EXPECT_GT(reached, 10);
        EXPECT_EQ(universe.snapshot(), advanced_cell_by_cell(start, reached));
    }
}

TEST(Sparse, NamesTheEngineForCellsTooFarApart) {
    const Pattern pair = placed(glider) | placed(glider, Integer::power_of_two(61));
    EXPECT_THAT([&] { return Universe(pair, on_sparse); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("hash engine")));
}

} // namespace
} // namespace vivace::test
