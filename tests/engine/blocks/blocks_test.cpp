#include <fmt/core.h>
#include <gmock/gmock.h>

#include <vivace/error.hpp>

#include "support/state_rules.hpp"

namespace vivace::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr UniverseOptions on_blocks{.engine = Engine::blocks, .threads = 1};

Grid random_plain_grid(Random& random, std::int64_t width, std::int64_t height) {
    const std::vector<const char*> forms = {"P{0},{1}", "T{0},{1}", "T{0},0", "P0,{1}", "P0,0"};
    return Grid::parse(fmt::format(fmt::runtime(forms[random() % forms.size()]), width, height));
}

/// A soup that fills the grid, or lies anywhere on an endless one.
Pattern random_soup(Random& random, const Rule& rule, const Grid& grid, double density = 0.5) {
    const Matrix states =
        random_states(random, grid.has_width() ? grid.width() : 20,
                      grid.has_height() ? grid.height() : 20, rule.states(), density);
    const std::int64_t dx = grid.has_width() ? 0 : between(random, -80, 80);
    Pattern soup = pattern_of_states(states, rule, grid).translated(dx, grid.has_height() ? 0 : -7);
    soup.set_generation(random() % 2);
    return soup;
}

void expect_as_reference(const Pattern& start, int generations) {
    SCOPED_TRACE(start.rule().definition() + start.grid().to_string());
    const Pattern expected = advanced(start, generations);
    for_each_simd([&] {
        Universe universe(start, on_blocks);
        for (const int step : {1, 1, generations - 2}) {
            EXPECT_EQ(universe.bounds(), universe.snapshot().bounds());
            universe.advance(step);
        }
        EXPECT_EQ(universe.bounds(), expected.bounds());
        EXPECT_EQ(universe.snapshot(), expected);
        EXPECT_EQ(universe.population(), expected.population());
    });
}

TEST(Blocks, RunsNearRulesOnEveryGridWithEveryInstructionSet) {
    Random random(1);
    for (int round = 0; round < 20; ++round) {
        for (const Rule& rule :
             {random_generations_rule(random), random_marked_rule(random, "History"),
              Rule(random_table_text(random))}) {
            const std::int64_t width = between(random, 1, round % 2 == 0 ? 6 : 80);
            const std::int64_t height = between(random, 1, round % 3 == 0 ? 6 : 80);
            const Grid grid =
                (round % 4 == 0 ? random_plain_grid : random_grid)(random, width, height);
            expect_as_reference(random_soup(random, rule, grid), 6);
        }
    }
}

TEST(Blocks, RunsRangeRulesOfEveryShapeWithEveryInstructionSet) {
    Random random(2);
    for (int round = 0; round < 70; ++round) {
        const Rule rule = random_range_rule(random, round % 5 == 0 ? 7 : 3);
        const bool is_long = round % 6 == 1;
        const Grid grid = random_plain_grid(random, is_long ? 140 : between(random, 1, 30),
                                            between(random, 1, 14));
        expect_as_reference(random_soup(random, rule, grid), 3);
    }
}

TEST(Blocks, SumsThatPassSixteenBitsAreExact) {
    Random random(3);
    const Rule rule("R16,C3,S20000-41000,B38000-42000,NG");
    expect_as_reference(
        pattern_of_states(random_states(random, 35, 12, 2), rule, Grid(35, 12, Edges::wrap)), 2);
}

TEST(Blocks, ASquareReachesExactlyItsRange) {
    const Pattern pair = pattern_of_states({{1, 1}}, "R130,C0,S,B2");
    for_each_simd([&] {
        const Pattern later = advanced(pair, 1, on_blocks);
        EXPECT_EQ(later.bounds(), (Rect{-129, -130, 260, 261}));
        EXPECT_EQ(later.population(), (260 * 261) - 2);
    });
}

// From range 64 a row's share of a sum outgrows a byte, and from 128 the sum outgrows two.
TEST(Blocks, AFullRowEntersAndLeavesASquare) {
    for (const int range : {63, 64, 127, 128}) {
        const int wide = (2 * range) + 1;
        Matrix lines(wide + 3, Matrix::value_type(wide));
        lines.front() = lines.back() = Matrix::value_type(wide, 1);
        const Pattern start =
            pattern_of_states(lines, Rule(fmt::format("R{},C0,S,B{}", range, wide)));
        for_each_simd([&] {
            // Only the cells straight above and below a line's middle see all of it.
            const Pattern later = advanced(start, 1, on_blocks);
            EXPECT_EQ(later.bounds(), (Rect{range, -range, 1, (2 * wide) + 2}));
            EXPECT_EQ(later.population(), 4 * range);
        });
    }
}

TEST(Blocks, WakesWhatHasFallenAsleep) {
    Random random(4);
    for (int round = 0; round < 16; ++round) {
        const Grid grid = random_grid(random, between(random, 60, 140), between(random, 60, 140));
        Pattern life =
            pattern_of(random_matrix(random, grid.width(), grid.height(), 0.12), {}, grid);
        Pattern expected = advanced(life, 300, {.engine = Engine::dense});
        life.set_rule("R1,C0,M0,S2..3,B3..3,NM");
        expected.set_rule(life.rule());
        EXPECT_EQ(advanced(life, 300, on_blocks), expected) << grid.to_string();
    }
}

TEST(Blocks, FollowsAShipInLittleMemory) {
    const Pattern ship = pattern_of_states({{2, 1}, {2, 1}}, "Brian's Brain");
    EXPECT_EQ(advanced(ship, 20'000, {.engine = Engine::blocks, .memory = 400'000}),
              ship.translated(20'000, 0));
}

TEST(Blocks, SkipsToTheEndOnceTwoGenerationsAlternate) {
    const Pattern blinker = pattern_of_states({{1, 1, 1}}, "LifeHistory");
    const Integer far = Integer::power_of_two(100);
    EXPECT_EQ(advanced(blinker, far, on_blocks), advanced(blinker, 2));
    EXPECT_EQ(advanced(blinker, far + 1, on_blocks), advanced(blinker, 3));
}

TEST(Blocks, FillsABoardButNotThePlaneFromEmptySpace) {
    Random random(5);
    for (int round = 0; round < 4; ++round) {
        const Rule rule(random_table_text(random, true));
        expect_as_reference(random_soup(random, rule, random_grid(random, 130, 9), round * 0.001),
                            4);
        EXPECT_THAT([&] { Universe(pattern_of_states({}, rule)); },
                    ThrowsMessage<Error>(HasSubstr("cells arise in empty space")));
    }
}

TEST(Blocks, GivesTheSameCellsOnAnyNumberOfThreads) {
    Random random(6);
    for (const Rule rule : {"345/2/4", "R5,C0,M1,S34..58,B34..45,NM"}) {
        const Pattern soup = random_soup(random, rule, Grid(500, 400, Edges::wrap));
        EXPECT_EQ(advanced(soup, 9, {.engine = Engine::blocks, .threads = 3}),
                  advanced(soup, 9, on_blocks));
    }
}

TEST(Blocks, IsWholeAfterRunningOutOfMemoryOrBeingCancelled) {
    const Pattern seed = pattern_of_states({{1}}, "1/1/3");
    Universe starved(seed, {.engine = Engine::blocks, .memory = 400'000});
    EXPECT_THROW(starved.advance(5000), MemoryError);
    EXPECT_THROW(starved.advance(5000), MemoryError);
    EXPECT_EQ(starved.snapshot(), advanced(seed, starved.generation(), on_blocks));

    Universe cancelled(seed, on_blocks);
    EXPECT_FALSE(cancelled.advance(5000, [](const Progress&) { return false; }));
    EXPECT_EQ(cancelled.snapshot(), advanced(seed, cancelled.generation(), on_blocks));
}

TEST(Blocks, AutoSkipsCyclesOnATorus) {
    const Pattern ship = pattern_of_states({{2, 1}, {2, 1}}, "/2/3", Grid(100, 70, Edges::wrap));
    EXPECT_EQ(advanced(ship, Integer::parse("1e30") + 7, {}), ship.translated(7, 0));
}

TEST(Blocks, OtherEnginesAndGridsRefuseByName) {
    const Pattern wires = pattern_of_states({{3, 1, 2}}, "WireWorld", Grid(3, 1));
    for (const Engine engine : {Engine::sparse, Engine::gpu}) {
        EXPECT_THAT([&] { Universe(wires, {.engine = engine}); },
                    ThrowsMessage<Error>(testing::AllOf(HasSubstr("'WireWorld' is a rule table"),
                                                        HasSubstr("blocks"))));
    }
    EXPECT_THAT([] { Universe(pattern_of_states({}, "R2,C0,S2,B3", Grid::parse("K9*,9"))); },
                ThrowsMessage<Error>(HasSubstr("cannot run on the Klein bottle")));
}

} // namespace
} // namespace vivace::test
