#include <gtest/gtest.h>

#include <vivace/vivace.hpp>

#include "engine/recurrence/cycle_finder.hpp"
#include "engine/recurrence/milestone.hpp"
#include "support/oracle.hpp"

namespace vivace {
namespace {

TEST(Reference, AgreesWithASecondBoard) {
    test::Random random(1);
    for (int round = 0; round < 200; ++round) {
        const std::int64_t width = test::between(random, 1, 12);
        const std::int64_t height = test::between(random, 1, 12);
        const Edges edges = round % 2 == 0 ? Edges::dead : Edges::wrap;
        const Rule rule = test::random_rule(random, false);
        const test::Matrix board = test::random_matrix(random, width, height);
        EXPECT_EQ(
            test::advanced(test::pattern_of(board, rule, {width, height, edges}), 1).to_matrix(),
            test::naive_step(board, rule, edges));
    }
}

TEST(Universe, ACancelledRunIsWholeAndGoesOn) {
    test::Random random(2);
    const Pattern board =
        test::pattern_of(test::random_matrix(random, 200, 90), {}, {200, 90, Edges::wrap});
    for (const Engine engine :
         {Engine::automatic, Engine::reference, Engine::dense, Engine::sparse}) {
        Universe universe(board, {.engine = engine});
        EXPECT_FALSE(
            universe.advance(Integer::parse("10^30"), [](const Progress&) { return false; }));
        universe.advance(3);
        EXPECT_EQ(universe.snapshot(),
                  test::advanced(board, universe.generation(), {.engine = Engine::dense}));
    }
}

TEST(Universe, ASnapshotDoesNotChangeWithTheRun) {
    const test::Matrix blinker = test::from_picture({".O.", ".O.", ".O."});
    Universe universe{Pattern(blinker)};
    universe.advance(2);
    const Pattern snapshot = universe.snapshot();
    universe.advance();
    EXPECT_EQ(snapshot.to_matrix(), blinker);
    EXPECT_EQ(snapshot.generation(), 2);
    EXPECT_EQ(universe.snapshot().to_matrix(), test::from_picture({"...", "OOO", "..."}));
    EXPECT_THROW(universe.advance(-1), Error);
}

TEST(Milestone, TakesNoShiftThatTurnsTrianglesOver) {
    Pattern pattern = parse("3o!");
    pattern.set_rule("R1,C2,S2-3,B3,NL");
    const detail::Milestone start(pattern);
    for (const int dy : {0, 1}) {
        Universe moved(pattern.translated(-3, dy));
        EXPECT_EQ(start.shift_in(moved, 3).has_value(), dy == 1);
    }
}

TEST(CycleFinder, FindsTheShortestPeriodWithinTwoRounds) {
    test::Random random(3);
    detail::CycleFinder finder;
    for (int round = 0; round < 200; ++round) {
        const std::int64_t start = test::between(random, 0, 300);
        const std::int64_t period = test::between(random, 1, 100);
        const std::uint64_t salt = random();
        finder.reset();
        std::optional<std::uint64_t> found;
        for (std::int64_t time = 0; !found && time < start + (2 * period); ++time) {
            found =
                finder.observe(salt + (time < start ? time : start + ((time - start) % period)));
        }
        EXPECT_EQ(found, period);
    }
}

} // namespace
} // namespace vivace
