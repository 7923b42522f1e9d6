#include <gtest/gtest.h>

#include <vivace/vivace.hpp>

#include "engine/dense/dense.hpp"
#include "engine/dense/sliced_board.hpp"
#include "support/oracle.hpp"

namespace vivace::detail {
namespace {

using test::between;

Bitmap bitmap_of(const Pattern& board) {
    return PatternAccess::cells(board)
        .share_bitmap({0, 0, board.grid().width(), board.grid().height()})
        ->clone();
}

Pattern random_board(test::Random& random, const Grid& grid, const Rule& rule) {
    Pattern board =
        test::pattern_of(test::random_matrix(random, grid.width(), grid.height()), rule, grid);
    board.set_generation(between(random, 0, 1));
    return board;
}

Grid straight_grid(test::Random& random, std::int64_t width, std::int64_t height) {
    return {width, height, random() % 2 == 0 ? Edges::dead : Edges::wrap};
}

void expect_dense_equals_reference(const Pattern& board, int generations, int threads) {
    const Pattern expected = test::advanced(board, generations);
    test::for_each_simd([&] {
        EXPECT_EQ(test::advanced(board, generations, {.engine = Engine::dense, .threads = threads}),
                  expected)
            << generations << " generations on " << threads << " threads";
    });
}

TEST(Dense, EveryWidthAroundAVectorBoundary) {
    test::Random random(1);
    for (const int boundary : {3, 64, 128, 256, 512, 1024, 4096}) {
        for (int width = boundary - 2; width <= boundary + 2; ++width) {
            for (const Edges edges : {Edges::dead, Edges::wrap}) {
                const Pattern board =
                    random_board(random, {width, between(random, 1, 19), edges}, {});
                expect_dense_equals_reference(board, 1, 1);
                expect_dense_equals_reference(board, 7, 1);
            }
        }
    }
}

TEST(Dense, RandomRulesOnEveryTopology) {
    test::Random random(2);
    for (int round = 0; round < 300; ++round) {
        const std::int64_t limit = round % 3 == 0 ? 5 : 140;
        const Grid grid =
            test::random_grid(random, between(random, 1, limit), between(random, 1, limit));
        const Pattern board = random_board(random, grid, test::random_rule(random));
        expect_dense_equals_reference(board, static_cast<int>(between(random, 1, 9)), 1);
    }
}

TEST(Dense, ThreadsShareALargeBoard) {
    test::Random random(3);
    // A table rule is slow enough for threads to be used on a board that the reference can check.
    for (const char* suffix : {"P700,400", "T700,400", "K700*,400"}) {
        const Pattern board = random_board(random, Grid::parse(suffix), "B2-a3/S12-k4");
        expect_dense_equals_reference(board, 2, 3);
        expect_dense_equals_reference(board, 7, 4);
    }
}

// Plans that only huge boards get by themselves, forced on small ones.
TEST(Dense, EveryPlanGivesTheSameCells) {
    test::Random random(4);
    for (int round = 0; round < 120; ++round) {
        const Grid grid = straight_grid(random, between(random, 520, round % 8 == 0 ? 4500 : 700),
                                        between(random, 24, round % 8 == 0 ? 40 : 130));
        const Pattern board = random_board(random, grid, test::random_rule(random));
        const bool wraps = grid.topology() == Grid::Topology::torus;
        const std::int64_t generations = between(random, 1, 12);
        const Bitmap expected = bitmap_of(test::advanced(board, generations));
        Team team(static_cast<int>(between(random, 1, 3)));
        test::for_each_simd([&] {
            const std::int64_t lanes = words_per_vector(active_simd());
            const std::int64_t across = std::min(lanes, std::int64_t{1} << between(random, 0, 3));
            SlicingPlan plan{.layout = LineLayout::of_board(grid.width(), wraps, lanes, across),
                             .wraps_y = wraps,
                             .slabs = between(random, 1, 3),
                             .workbenches = 2};
            plan.depth = between(random, 1, grid.height() / plan.slabs / plan.layout.bands());
            SlicedBoard sliced(bitmap_of(board), plan, team);
            sliced.advance(CompiledRule(TwoStateRule(board.rule()), Triples::columns),
                           board.generation().bit(0), generations);
            EXPECT_TRUE(std::move(sliced).release() == expected)
                << "round " << round << ": " << across << " across, " << plan.slabs
                << " slabs, depth " << plan.depth;
        });
    }
}

TEST(Dense, LargeBoardsAgreeInBothLayouts) {
    test::Random random(5);
    for (const Grid& grid : {Grid(4097, 3001, Edges::wrap), Grid(20011, 5003), Grid(70, 40000)}) {
        Bitmap bits(grid.width(), grid.height());
        for (std::int64_t y = 0; y < grid.height(); ++y) {
            std::ranges::generate(bits.row(y), std::ref(random));
            bits.row(y).back() &= low_bits(grid.width() % word_bits);
        }
        Pattern board;
        board.set_grid(grid);
        PatternAccess::set_cells(board, Cells(std::move(bits)));
        Universe one_by_one(board, {.engine = Engine::dense, .threads = 1});
        for (int generation = 0; generation < 21; ++generation) {
            one_by_one.advance();
        }
        EXPECT_EQ(test::advanced(board, 21, {.engine = Engine::dense, .threads = 2}),
                  one_by_one.snapshot());
    }
}

TEST(Dense, RowsAreReadAndReplacedInEitherLayout) {
    test::Random random(6);
    const Grid grid(600, 301, Edges::wrap);
    const Pattern board = random_board(random, grid, "B2-a3/S12-k4");
    const Pattern other = random_board(random, grid, board.rule());
    const auto rows_of = [&](const Pattern& from, std::int64_t first, std::int64_t count) {
        return PatternAccess::cells(from).share_bitmap({0, first, grid.width(), count})->clone();
    };
    const Poll always = [](const Integer&) { return true; };
    for (const int generations : {1, 8}) {
        const Pattern later = test::advanced(board, generations);
        const Rect replaced{0, 130, grid.width(), 171};
        const Pattern mixed = (later - later.cropped(replaced)) | other.cropped(replaced);
        const auto stepper = make_dense_stepper(
            PatternAccess::cells(board),
            {.rule = board.rule(), .grid = grid, .threads = 2, .memory = 1U << 30U});
        stepper->advance_to(generations, always);
        EXPECT_TRUE(stepper->read_rows(3, 290) == rows_of(later, 3, 290));
        stepper->write_rows(130, rows_of(other, 130, 171));
        stepper->advance_to(generations + 2, always);
        EXPECT_TRUE(stepper->cells() == PatternAccess::cells(test::advanced(mixed, 2)));
    }
}

TEST(Dense, RefusesWhatItCannotHold) {
    Pattern pattern;
    EXPECT_THROW(Universe(pattern, {.engine = Engine::dense}), Error);
    pattern.set_grid({100'000, 100'000});
    EXPECT_THROW(Universe(pattern, {.engine = Engine::dense, .memory = 1U << 20U}), MemoryError);
}

} // namespace
} // namespace vivace::detail
