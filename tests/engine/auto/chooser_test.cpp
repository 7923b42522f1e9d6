#include <cmath>
#include <set>

#include <gmock/gmock.h>

#include <vivace/error.hpp>

#include "engine/auto/auto.hpp"
#include "engine/auto/chooser.hpp"
#include "engine/auto/leaper.hpp"
#include "engine/auto/margin_board.hpp"
#include "engine/engines.hpp"
#include "support/cell_list.hpp"
#include "support/stepping.hpp"

namespace vivace::test {
namespace {

using detail::PatternAccess;

const Matrix south_east_glider = from_picture({".O.", "..O", "OOO"});
const Matrix gosper_gun =
    from_picture({"........................O...........", "......................O.O...........",
                  "............OO......OO............OO", "...........O...O....OO............OO",
                  "OO........O.....O...OO..............", "OO........O...O.OO....O.O...........",
                  "..........O.....O.......O...........", "...........O...O....................",
                  "............OO......................"});

Pattern on_grid(Pattern pattern, const std::string& grid) {
    pattern.set_grid(Grid::parse(grid));
    return pattern;
}

Pattern on_sparse_engine(const Pattern& pattern, const Integer& generations) {
    return advanced(pattern, generations, {.engine = Engine::sparse, .threads = 1});
}

detail::Setup setup_of(const Pattern& pattern, int threads, std::uint64_t memory) {
    return {pattern.rule(), pattern.grid(), pattern.generation(), threads, memory};
}

/// Advances in random steps, some of them cancelled, and checks every answer after each.
/// Gives the engines that were seen at work.
std::set<Engine> expect_to_follow(Random& random, detail::Stepper& stepper, Pattern expected,
                                  int calls, int longest_step) {
    SCOPED_TRACE(testing::PrintToString(expected));
    std::set<Engine> engines;
    for (; calls > 0 && !testing::Test::HasFailure(); --calls) {
        const Integer target = expected.generation() + between(random, 1, longest_step);
        const bool cancels = between(random, 0, 3) == 0;
        test::advance_to(stepper, target, [&](const Progress&) { return !cancels; });
        EXPECT_TRUE(cancels ? stepper.generation() <= target : stepper.generation() == target);
        expected = on_sparse_engine(expected, stepper.generation() - expected.generation());
        EXPECT_TRUE(stepper.cells() == PatternAccess::cells(expected)) << stepper.generation();
        EXPECT_EQ(stepper.population(), expected.population());
        EXPECT_EQ(stepper.bounds(), expected.bounds());
        engines.insert(stepper.engine());
    }
    return engines;
}

TEST(Auto, GivesTheSameCellsHoweverOftenItSwitches) {
    Random random(1);
    // A clock that jumps about makes every engine seem the fastest now and then.
    const detail::Clock erratic = [now = 0.0, jumps = Random(2)]() mutable {
        return now += std::ldexp(1e-6, static_cast<int>(between(jumps, 0, 24)));
    };
    std::set<Engine> engines;
    int switching_runs = 0;
    for_each_simd([&] {
        for (int round = 0; round < 20; ++round) {
            const Rule rule = random_rule(random);
            const Grid grid = random_space(random, round % 2 == 0 ? 1500 : 1'000'000);
            const Pattern start = random_patches(random, rule, grid);
            const auto threads = static_cast<int>(between(random, 1, 3));
            const auto stepper = detail::make_auto_stepper(
                PatternAccess::cells(start), setup_of(start, threads, 64 << 20), erratic);
            const std::set<Engine> seen = expect_to_follow(random, *stepper, start, 16, 12);
            switching_runs += seen.size() > 1 ? 1 : 0;
            engines.insert(seen.begin(), seen.end());
        }
    });
    EXPECT_THAT(engines, testing::ElementsAre(Engine::dense, Engine::sparse, Engine::hash));
    EXPECT_GE(switching_runs, 20);
}

TEST(Auto, LeapsAsTheSparseEngineSteps) {
    Random random(3);
    std::set<Engine> engines;
    for (int round = 0; round < 60; ++round) {
        const bool life = round % 3 != 0;
        const Grid grid = random_space(random, life ? 700 : 100);
        if (!grid.is_unbounded()) {
            const Pattern start = random_patches(random, life ? Rule() : random_rule(random), grid);
            const auto leaper =
                detail::make_leaper(PatternAccess::cells(start), setup_of(start, 1, 64 << 20));
            engines.merge(expect_to_follow(random, *leaper, start, 4, life ? 600 : 50));
        }
    }
    EXPECT_THAT(engines, testing::ElementsAre(Engine::sparse, Engine::hash));
}

TEST(Auto, ABoardWithAMarginRunsAsThePlane) {
    Random random(6);
    for (int round = 0; round < 20; ++round) {
        const Pattern start = random_patches(random, random_rule(random), {});
        const auto board =
            detail::make_margin_board(PatternAccess::cells(start), setup_of(start, 1, 64 << 20));
        expect_to_follow(random, *board, start, 4, 90);
    }
    const Pattern soup = placed(random_matrix(random, 400, 300));
    EXPECT_EQ(Universe(soup).engine(), Engine::dense);
    // With a clock that ticks at every look, turns are short and the choice repeats.
    const auto chooser =
        detail::make_auto_stepper(PatternAccess::cells(soup), setup_of(soup, 1, 64 << 20),
                                  [now = 0.0]() mutable { return now += 1e-4; });
    for (int generation = 10; generation <= 2000; generation += 10) {
        test::advance_to(*chooser, generation);
    }
    EXPECT_NE(chooser->engine(), Engine::dense) << "its gliders have left the board nearly empty";
    EXPECT_TRUE(chooser->cells() == PatternAccess::cells(on_sparse_engine(soup, 2000)));
}

TEST(Auto, NeverTriesAWaitingEngineThatNoLongerSuitsTheCells) {
    const Pattern glider = placed(south_east_glider);
    bool suits = true;
    const auto chooser = detail::make_chooser(
        PatternAccess::cells(glider), setup_of(glider, 1, 64 << 20),
        {{Engine::sparse, detail::factory_of(Engine::sparse), 0.25},
         {Engine::dense, detail::make_margin_board, 0.25, {}, [&](auto&) { return suits; }}},
        [now = 0.0]() mutable { return now += 1e-4; });
    const auto reaches = [&](Engine engine) {
        for (int steps = 0; steps < 5000 && chooser->engine() != engine; ++steps) {
            test::advance_to(*chooser, chooser->generation() + 1);
        }
        return chooser->engine() == engine;
    };
    ASSERT_TRUE(reaches(Engine::dense));
    ASSERT_TRUE(reaches(Engine::sparse));
    suits = false;
    EXPECT_FALSE(reaches(Engine::dense));
}

TEST(Auto, AgreesWithEveryOtherEngineInLittleMemory) {
    Random random(4);
    for (int round = 0; round < 30; ++round) {
        const Rule rule = random_rule(random);
        const Pattern start = random_patches(random, rule, random_space(random, 400));
        Universe universe(start, {.memory = std::uint64_t{8192} << between(random, 0, 7)});
        try {
            universe.advance(60);
        } catch (const MemoryError&) {
            EXPECT_LT(universe.generation(), start.generation() + 60);
        }
        const Pattern expected =
            on_sparse_engine(start, universe.generation() - start.generation());
        EXPECT_EQ(universe.snapshot(), expected);
        if (start.grid().is_unbounded() || start.grid().is_board()) {
            const Engine other = start.grid().is_board() ? Engine::dense : Engine::hash;
            EXPECT_EQ(advanced(start, universe.generation() - start.generation(), {other}),
                      expected);
        }
    }
}

TEST(Auto, GivesThePublishedPopulations) {
    EXPECT_EQ(advanced(placed(from_picture({".OO", "OO.", ".O."})), 1103, {}).population(), 116);
    const Pattern acorn = placed(from_picture({".O.....", "...O...", "OO..OOO"}));
    EXPECT_EQ(advanced(acorn, 5206, {}).population(), 633);
}

TEST(Auto, RunsAGunForAGoogolOfGenerations) {
    // The gun has 36 cells, and adds a glider of 5 in each period of 30.
    const Integer periods = Integer::parse("10^99");
    Universe universe(placed(gosper_gun));
    universe.advance(30 * periods);
    EXPECT_EQ(universe.population(), 36 + (5 * periods));
}

TEST(Auto, NeverExpandsAHugeQuadtree) {
    Pattern blinkers = placed(from_picture({"OOO"}));

    blinkers = blinkers | blinkers.translated(Integer::power_of_two(50), 0);
    for (Integer side = 8; side < Integer::power_of_two(50); side *= 2) {
        blinkers = blinkers | blinkers.translated(side, 0);
        blinkers = blinkers | blinkers.translated(0, side);
    }
    Universe universe(blinkers, {.memory = 16 << 20});
    for (int calls = 0; calls < 100; ++calls) {
        universe.advance(3);
    }
    EXPECT_TRUE(universe.snapshot() == blinkers);
}

TEST(Auto, FallsOverToAnEngineThatCanHoldTheCells) {
    const Pattern glider = placed(south_east_glider);
    const Pattern far_apart = glider | glider.translated(Integer::power_of_two(70), 0);
    EXPECT_EQ(advanced(far_apart, 8, {}), far_apart.translated(2, 2));

    Pattern seeds = on_grid(placed(from_picture({"OO.O", ".O.O"}), 300, 300), "P600,600");
    seeds.set_rule("Seeds");
    Universe universe(seeds, {.memory = 100'000});
    EXPECT_EQ(universe.engine(), Engine::sparse);
    universe.advance(900);
    EXPECT_EQ(universe.engine(), Engine::dense);
    EXPECT_EQ(universe.snapshot(), on_sparse_engine(seeds, 900));
}

TEST(Auto, StopsWholeWhenNoEngineCanGoOn) {
    Random random(5);
    Pattern start = placed(random_matrix(random, 30, 30));
    start.set_rule("Seeds");
    Universe universe(start, {.memory = 200'000});
    for (int attempt = 0; attempt < 2; ++attempt) {
        EXPECT_THAT([&] { universe.advance(100'000); },
                    testing::ThrowsMessage<MemoryError>(testing::HasSubstr("memory limit")));
        EXPECT_EQ(universe.snapshot(), on_sparse_engine(start, universe.generation()));
    }
}

TEST(Auto, RunsOutOfEnginesWhateverTheClockSays) {
    Random random(5);
    const Pattern start = placed(random_matrix(random, 30, 30));
    // The last three end with a fastest engine that cannot take the cells.
    for (const int round : {0, 1, 2, 128, 333, 334}) {
        Random ticks(round);
        double now = 0;
        int looks = 0;
        const auto clock = [&] {
            if (++looks > 200'000) {
                throw std::runtime_error("it is going round in circles");
            }
            return now +=
                   1e-6 * static_cast<double>(1 << between(ticks, round % 8, 8 + (round % 13)));
        };
        const auto stepper = detail::make_auto_stepper(
            detail::PatternAccess::cells(start),
            {.rule = Rule("Seeds"), .memory = 200'000U + (20'000U * (round % 5))}, clock);
        detail::Work work;
        EXPECT_THROW(stepper->advance_to(100'000, work), MemoryError) << "round " << round;
    }
}

TEST(Auto, TakesSpaceshipsRoundHugeGrids) {
    // A glider moves one cell diagonally in four generations.
    const Integer cells = Integer::parse("10^30") + 7;
    const Pattern glider = placed(south_east_glider, 10, 20);
    const auto expect_move = [&](const std::string& grid, const Integer& dx, const Integer& dy) {
        EXPECT_EQ(advanced(on_grid(glider, grid), 4 * cells, {.memory = 64 << 20}),
                  on_grid(glider.translated(dx, dy), grid));
    };
    expect_move("T1000000,1000000", 7, 7);
    expect_move("T999983,1000003", cells % 999'983, cells % 1'000'003);
    expect_move("T1000000+3,999983", (cells + (3 * (cells / 999'983))) % 1'000'000,
                cells % 999'983);
    expect_move("T100,0", 7, cells);
    // An even number of laps undoes the mirror.
    expect_move("K1000000*,1000000", 7, 7);
}

TEST(Auto, LeapsAlongATubeWhosePatternNeverRepeats) {
    const Integer cells = Integer::parse("10^30") + 7;
    const Pattern south_east = placed(south_east_glider, 10, 20);
    const Pattern north_west = south_east.rotated(2).translated(50, 0);
    EXPECT_EQ(
        advanced(on_grid(south_east | north_west, "T100,0"), 4 * cells, {}),
        on_grid(south_east.translated(7, cells) | north_west.translated(-7, -cells), "T100,0"));
}

TEST(Auto, LeapsToTheFarEdgeOfAHugeBoard) {
    // The glider meets the same corner in the same way on both boards.
    const auto remains = [](std::int64_t side, const Integer& generations) {
        Pattern pattern = placed(south_east_glider, 10, 10);
        pattern.set_grid(Grid(side, side));
        pattern = advanced(pattern, generations, {});
        pattern.set_grid({});
        return pattern.translated(-side, -side);
    };
    EXPECT_EQ(remains(2'000'000'000, Integer::parse("10^30")), remains(30, 200));
    EXPECT_EQ(remains(30, 200).population(), 4);
}

} // namespace
} // namespace vivace::test
