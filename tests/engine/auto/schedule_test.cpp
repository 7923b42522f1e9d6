#include "engine/auto/schedule.hpp"

#include <array>
#include <cmath>

#include <gtest/gtest.h>

namespace vivace::detail {
namespace {

/// Generations per second for an engine that has run so long, at such a generation.
using Speed = std::function<double(double seconds_run, double generation)>;

/// The seconds that a simulated run takes on a steady engine and a learner.
double simulated_seconds(double generations, const std::array<Speed, 2>& speeds,
                         EngineTraits learner = {.learns = true}) {
    constexpr double handover = 0.001;
    Schedule schedule({{}, learner});
    std::array<double, 2> reached{};
    std::array<double, 2> seconds_run{};
    double total = 0;
    for (double furthest = 0; furthest < generations;) {
        const std::size_t holder = reached[1] > reached[0] ? 1 : 0;
        const Turn turn =
            schedule.next(holder, generations - furthest, [](std::size_t) { return handover; });
        const std::size_t engine = turn.engine;
        Outcome outcome;
        if (!schedule.should_catch_up(engine, furthest - reached[engine])) {
            schedule.note_fresh_start(engine);
            reached[engine] = furthest;
            seconds_run[engine] = 0;
            outcome.handover_seconds = handover;
        }
        const double tick = turn.seconds / 64;
        for (; outcome.seconds < turn.seconds && reached[engine] < generations;
             outcome.seconds += tick) {
            const double progress = speeds[engine](seconds_run[engine], reached[engine]) * tick;
            seconds_run[engine] += tick;
            reached[engine] += progress;
            outcome.generations += progress;
        }
        schedule.record(turn, outcome);
        furthest = std::max(furthest, reached[engine]);
        total += outcome.handover_seconds + outcome.seconds;
    }
    return total;
}

Speed steady(double rate) {
    return [rate](double, double) { return rate; };
}

TEST(Schedule, WastesLittleOnAnEngineThatNeverWins) {
    for (const double seconds : {0.01, 1.0, 1e4}) {
        EXPECT_LT(simulated_seconds(1000 * seconds, {steady(1000), steady(10)}), 1.3 * seconds);
        EXPECT_LT(simulated_seconds(1000 * seconds, {steady(10), steady(1000)}),
                  1.3 * seconds + 0.02);
    }
}

TEST(Schedule, LetsALearnerWarmUp) {
    const Speed after_a_second = [](double seconds, double) { return seconds < 1 ? 500 : 1e9; };
    EXPECT_LT(simulated_seconds(1e7, {steady(1000), after_a_second}), 1.5);
}

TEST(Schedule, ASmallHeadStartWastesLittleWhereTheFinishIsNearerThanItSeems) {
    const Speed settling = [](double, double generation) { return generation < 1000 ? 1e3 : 1e6; };
    EXPECT_GT(simulated_seconds(1e5, {settling, steady(10)}), 4);
    EXPECT_LT(simulated_seconds(1e5, {settling, steady(10)}, {.learns = true, .head_start = 0.25}),
              1.7);
}

TEST(Schedule, SwitchesWhenThePatternChangesCharacter) {
    const Speed once_settled = [](double, double generation) {
        return generation < 5000 ? 10 : 1e9;
    };
    EXPECT_LT(simulated_seconds(20'000, {steady(1000), once_settled}), 10);

    const Speed until_chaos = [](double, double generation) { return generation < 5000 ? 1e4 : 1; };
    EXPECT_LT(simulated_seconds(10'000, {steady(1000), until_chaos}), 8);
}

TEST(Schedule, LeavesAPatternThatGrewHugeInATrialWhereItIs) {
    for (const double generations_in_trial : {1.0, 1e9}) {
        Schedule schedule({{}, {.learns = true}});
        const Turn first = schedule.next(0, 1e30, [](std::size_t) { return 0.0; });
        schedule.record(first, {0, first.seconds, 1000});
        const Turn trial = schedule.next(0, 1e30, [](std::size_t) { return 0.0; });
        ASSERT_EQ(trial.engine, 1);
        schedule.record(trial, {0, trial.seconds, generations_in_trial});
        EXPECT_EQ(schedule.next(1, 1e30, [](std::size_t) { return 1e20; }).engine, 1);
    }
}

TEST(Schedule, JudgesAnEngineByWhatFollowsItsStart) {
    const auto free = [](std::size_t) { return 0.0; };
    for (const bool learns : {false, true}) {
        Schedule schedule({{}, {.learns = learns}});
        schedule.record({0, 1}, {.seconds = 1, .generations = 1000});
        schedule.record(
            {1, 1, true},
            {.seconds = 1, .generations = 500, .first_seconds = 0.9, .first_generations = 10});
        EXPECT_EQ(schedule.next(1, 1e9, free).engine, 1);
        EXPECT_EQ(schedule.leader(), 1);
    }
}

TEST(Schedule, TriesAThirdEngineWhileTheLeaderIsBehindTheSecond) {
    const auto free = [](std::size_t) { return 0.0; };
    Schedule schedule({{.learns = true}, {}, {.learns = true}});
    schedule.record({0, 1}, {.seconds = 1, .generations = 1000});
    schedule.record({0, 1}, {.seconds = 1, .generations = 1000});
    schedule.record({1, 0.1, true}, {.seconds = 0.1, .generations = 1});
    const Turn leaders = schedule.next(1, 1e9, free);
    ASSERT_EQ(leaders.engine, 0);
    schedule.record(leaders, {.seconds = leaders.seconds});
    EXPECT_EQ(schedule.next(1, 1e9, free).engine, 2);
}

TEST(Schedule, TriesAnotherLearnerBeforeASteadyEngineWhileALearnerLeads) {
    Schedule schedule({{.learns = true}, {}, {.learns = true}});
    for (int turn = 0; turn < 2; ++turn) {
        schedule.record({0, 1, false}, {.seconds = 1, .generations = 1000});
    }
    const Turn turn = schedule.next(0, 1e6, [](std::size_t) { return 0.001; });
    EXPECT_TRUE(turn.is_trial);
    EXPECT_EQ(turn.engine, 2U);
}

TEST(Schedule, NeverHandsOverCellsThatWouldTakeTooLongToMove) {
    Schedule schedule({{.learns = true}, {}});
    for (int turns = 0; turns < 50; ++turns) {
        const Turn turn = schedule.next(0, 1e30, [](std::size_t) { return 1e20; });
        ASSERT_EQ(turn.engine, 0);
        schedule.record(turn, {0, turn.seconds, 1});
    }
}

} // namespace
} // namespace vivace::detail
