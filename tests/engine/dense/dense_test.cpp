#include <gtest/gtest.h>

#include <vivace/vivace.hpp>

#include "engine/dense/dense.hpp"
#include "engine/dense/row_window.hpp"
#include "engine/dense/sliced/sliced_board.hpp"
#include "support/oracle.hpp"
#include "support/stepping.hpp"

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

Rect random_area(test::Random& random, const Grid& grid) {
    return {between(random, 0, grid.width() - 1), between(random, 0, grid.height() - 1),
            between(random, 1, grid.width() / 2 + 1), between(random, 1, grid.height() / 2 + 1)};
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
        expect_dense_equals_reference(board, static_cast<int>(between(random, 1, 11)), 1);
    }
}

TEST(Dense, TwistedEdgesWithLanesSideBySide) {
    test::Random random(11);
    for (const char* suffix : {"K1022*,5", "K1100,9*", "T1100+3,14", "T300,20-7", "C520,30",
                               "K200*,126", "K70,190*", "T130,127+5", "C100,94", "S150", "K64*,9",
                               "K192*,37", "K512*+1,6", "T256+3,20", "K130,64*"}) {
        const Pattern board = random_board(random, Grid::parse(suffix), test::random_rule(random));
        expect_dense_equals_reference(board, 9, 1);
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
        Pattern board = random_board(random, grid, test::random_rule(random));
        if (round % 2 != 0) {
            board = board.cropped(random_area(random, grid));
        }
        const bool wraps = grid.topology() == Grid::Topology::torus;
        const std::int64_t generations = between(random, 1, 12);
        Pattern later = board;
        std::vector<std::int64_t> populations;
        while (std::ssize(populations) < generations) {
            later = test::advanced(later, 1);
            populations.push_back(later.population().to_int64());
        }
        const Bitmap expected = bitmap_of(later);
        Team team(static_cast<int>(between(random, 1, 3)));
        test::for_each_simd([&] {
            const std::int64_t lanes = words_per_vector(active_simd());
            const std::int64_t across = std::min(lanes, std::int64_t{1} << between(random, 0, 3));
            SlicingPlan plan{.layout = LineLayout::of_board(grid.width(), wraps, lanes, across),
                             .wraps_y = wraps,
                             .slabs = between(random, 1, 3),
                             .scratches = 2};
            plan.depth = between(random, 1, grid.height() / plan.slabs / plan.layout.bands());
            SlicedBoard sliced(bitmap_of(board), plan, team);
            std::vector<std::int64_t> counted(generations);
            sliced.advance(CompiledRule(TwoStateRule(board.rule()), Triples::columns),
                           board.generation().bit(0), generations, {counted.data()});
            EXPECT_EQ(counted, populations) << "round " << round;
            EXPECT_EQ(sliced.population(), populations.back()) << "round " << round;
            EXPECT_EQ(sliced.bounds(), later.bounds()) << "round " << round;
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
            one_by_one.snapshot(); // Which keeps the board in rows.
        }
        EXPECT_EQ(test::advanced(board, 21, {.engine = Engine::dense, .threads = 2}),
                  one_by_one.snapshot());
    }
}

TEST(Dense, WatchingARunSeesItsCells) {
    test::Random random(7);
    for (int round = 0; round < 24; ++round) {
        const Grid grid =
            round % 4 == 0
                ? straight_grid(random, between(random, 1, 6), between(random, 1024, 1200))
                : straight_grid(random, between(random, 1, 150), between(random, 1, 150));
        const Pattern board = random_board(random, grid, test::random_rule(random))
                                  .cropped(random_area(random, grid));
        std::vector<Pattern> expected = {board};
        while (expected.size() < 10) {
            expected.push_back(test::advanced(expected.back(), 1));
        }
        const Rect area = random_area(random, grid);
        const Viewport viewport{area.x - 3, area.y, 70, round % 2 == 0 ? 2 : 90, 0};
        std::vector<std::uint8_t> pixels(std::size_t{70} * viewport.height);
        for (std::size_t i = 0; i < pixels.size(); ++i) {
            pixels[i] = expected.back().get(viewport.x + (i % 70), viewport.y + (i / 70)) ? 255 : 0;
        }
        test::for_each_simd([&] {
            Universe universe(board, {.engine = Engine::dense});
            for (const Pattern& now : std::span(expected).subspan(1)) {
                universe.advance();
                EXPECT_EQ(universe.population(), now.population()) << "round " << round;
                EXPECT_EQ(universe.bounds(), now.bounds()) << "round " << round;
            }
            EXPECT_EQ(universe.view(viewport), pixels) << "round " << round;
            EXPECT_EQ(universe.snapshot(), expected.back());
        });
    }
}

TEST(Dense, ThreadsShareTheStripsOfAWideBoard) {
    test::Random random(8);
    for (const char* suffix : {"P49153,1", "T49216,2", "T70001,1"}) {
        const Pattern board = random_board(random, Grid::parse(suffix), test::random_rule(random));
        expect_dense_equals_reference(board, 2, 1);
    }
    // Under this rule a wrong cell spreads at the speed of light, so a whole margin must be right.
    for (const char* suffix : {"P50021,70", "T50021,70", "T50048,3", "P49200,260"}) {
        const Pattern board = random_board(random, Grid::parse(suffix), "B1357/S1357");
        const auto whole =
            make_dense_stepper(PatternAccess::cells(board),
                               {.rule = board.rule(), .grid = board.grid(), .memory = 1U << 30U});
        whole->prepare_for(131); // Which rules strips out.
        test::advance_to(*whole, 131);
        const Pattern by_strips =
            test::advanced(board, 131, {.engine = Engine::dense, .threads = 3});
        EXPECT_TRUE(PatternAccess::cells(by_strips) == whole->cells()) << suffix;
    }
}

TEST(Dense, AThinBoardRunsInTwoBitsForEachCell) {
    test::Random random(9);
    const Pattern board = random_board(random, {3, 100'000, Edges::wrap}, "B2-a3/S12-k4");
    EXPECT_EQ(test::advanced(board, 2, {.engine = Engine::dense, .memory = 2 * 300'000 / 8}),
              test::advanced(board, 2));
}

TEST(Dense, RowsStreamThroughAWindow) {
    test::Random random(10);
    for (int round = 0; round < 60; ++round) {
        const Grid grid = straight_grid(random, between(random, 1, 130), between(random, 1, 90));
        const Pattern board = random_board(random, grid, test::random_rule(random));
        const std::int64_t generations = between(random, 0, 14);
        detail::Setup setup{.rule = board.rule(), .grid = grid, .generation = board.generation()};
        setup.memory = words_for(grid.width()) * sizeof(Word) * between(random, 16, 250);
        Bitmap rows = bitmap_of(board);
        for (std::int64_t left = generations; left > 0;) {
            const std::int64_t count = generations_per_pass(setup, left);
            Bitmap later(grid.width(), grid.height());
            std::int64_t written = 0;
            detail::Work work;
            stream_board(
                setup, count,
                [&](std::int64_t y, std::span<Word> row) {
                    std::ranges::copy(rows.row(y), row.begin());
                },
                [&](std::span<const Word> row) {
                    std::ranges::copy(row, later.row(written++).begin());
                },
                work);
            EXPECT_EQ(written, grid.height());
            rows = std::move(later);
            setup.generation += count;
            left -= count;
        }
        EXPECT_TRUE(rows == bitmap_of(test::advanced(board, generations))) << "round " << round;
    }
    EXPECT_THROW(generations_per_pass({.grid = {1 << 20, 9}, .memory = 1 << 20}, 1), MemoryError);
    EXPECT_THROW(generations_per_pass({.grid = Grid::parse("K9*,9"), .memory = 1 << 20}, 1), Error);
}

TEST(Dense, RowsAreReadAndReplacedInEitherLayout) {
    test::Random random(6);
    const Grid grid(600, 301, Edges::wrap);
    const Pattern board = random_board(random, grid, "B2-a3/S12-k4");
    const Pattern other = random_board(random, grid, board.rule());
    const auto rows_of = [&](const Pattern& from, std::int64_t first, std::int64_t count) {
        return PatternAccess::cells(from).share_bitmap({0, first, grid.width(), count})->clone();
    };
    for (const int generations : {1, 8}) {
        const Pattern later = test::advanced(board, generations);
        const Rect replaced{0, 130, grid.width(), 171};
        const Pattern mixed = (later - later.cropped(replaced)) | other.cropped(replaced);
        const auto stepper = make_dense_stepper(
            PatternAccess::cells(board),
            {.rule = board.rule(), .grid = grid, .threads = 2, .memory = 1U << 30U});
        test::advance_to(*stepper, generations);
        EXPECT_TRUE(stepper->read_rows(3, 290) == rows_of(later, 3, 290));
        stepper->write_rows(130, rows_of(other, 130, 171));
        test::advance_to(*stepper, generations + 2);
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
