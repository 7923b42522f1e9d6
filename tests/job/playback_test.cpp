#include "job/playback.hpp"

#include <gtest/gtest.h>

#include <vivace/vivace.hpp>

#include "support/oracle.hpp"

namespace vivace::detail {
namespace {

using namespace std::chrono_literals;

constexpr int board_side = 32;
const Viewport whole_board{0, 0, board_side, board_side};
/// A glider comes home on a torus after this many generations, so any generation can be checked.
constexpr int lap = 4 * board_side;

test::Matrix glider_board() {
    test::Matrix board(board_side, std::vector<int>(board_side));
    board[0][1] = board[1][2] = board[2][0] = board[2][1] = board[2][2] = 1;
    return board;
}

Pattern glider_on_torus() {
    return test::pattern_of(glider_board(), {}, Grid(board_side, board_side, Edges::wrap));
}

std::vector<std::uint8_t> pixels_at(const Integer& generation) {
    test::Matrix board = glider_board();
    for (std::int64_t left = (generation % lap).to_int64(); left > 0; --left) {
        board = test::naive_step(board, {}, Edges::wrap);
    }
    std::vector<std::uint8_t> pixels;
    for (const auto& row : board) {
        for (const int cell : row) {
            pixels.push_back(cell != 0 ? 255 : 0);
        }
    }
    return pixels;
}

/// It computes every generation, so a huge step never ends.
constexpr UniverseOptions plodding{.engine = Engine::reference};

TEST(Playback, StepsExactly) {
    Playback playback(glider_on_torus(), {});
    for (const int generations : {1, 0, 36}) {
        playback.start(generations);
        ASSERT_TRUE(playback.wait(60s));
    }
    const auto [status, pixels, trail] = playback.frame(whole_board);
    EXPECT_EQ(status.generation, 37);
    EXPECT_EQ(status.population, 5);
    EXPECT_FALSE(status.step);
    EXPECT_EQ(pixels, pixels_at(37));
}

TEST(Playback, ShowsTrueGenerationsDuringAnEndlessStepAndAfterCancelling) {
    const Integer endless = Integer::power_of_two(100);
    Playback playback(glider_on_torus(), plodding);
    playback.start(endless);
    playback.start(1); // Ignored: one step at a time.

    const auto during = playback.frame(whole_board);
    ASSERT_TRUE(during.status.step);
    EXPECT_EQ(during.status.step->total, endless);
    EXPECT_EQ(during.pixels, pixels_at(during.status.generation));
    EXPECT_EQ(playback.snapshot().population(), 5);

    playback.cancel();
    const auto after = playback.frame(whole_board);
    EXPECT_FALSE(after.status.step);
    EXPECT_GE(after.status.generation, during.status.generation);
    EXPECT_EQ(after.pixels, pixels_at(after.status.generation));

    playback.start(3);
    ASSERT_TRUE(playback.wait(60s));
    EXPECT_EQ(playback.status().generation, after.status.generation + 3);
}

TEST(Playback, RunsOnlyWhileTheCallerWaitsIfTheCallerDrives) {
    Playback playback(glider_on_torus(), plodding, Playback::Driver::caller);
    playback.start(Integer::power_of_two(100));
    EXPECT_EQ(playback.status().generation, 0);
    while (playback.generation() == 0) {
        ASSERT_FALSE(playback.wait(1ms));
    }
    const auto during = playback.frame(whole_board);
    EXPECT_EQ(during.status.target, Integer::power_of_two(100));
    EXPECT_EQ(during.pixels, pixels_at(during.status.generation));
    playback.cancel();
    EXPECT_FALSE(playback.status().step);
    EXPECT_EQ(playback.generation(), during.status.generation);
}

TEST(Playback, TrailHoldsEveryGenerationOfAStep) {
    constexpr int generations = 21;
    Playback playback(glider_on_torus(), {});
    playback.start_trail(1U << 20U);
    playback.start(generations);
    ASSERT_TRUE(playback.wait(60s));
    std::vector<std::uint8_t> expected = pixels_at(0);
    for (int generation = 1; generation <= generations; ++generation) {
        std::ranges::transform(expected, pixels_at(generation), expected.begin(), std::bit_or());
    }
    EXPECT_EQ(playback.frame(whole_board).trail, expected);

    playback.start_trail(1);
    playback.start(1);
    ASSERT_TRUE(playback.wait(60s));
    EXPECT_TRUE(playback.take_failure());
    EXPECT_FALSE(playback.has_trail());
}

TEST(Playback, LoadingEndsARunningStep) {
    Playback playback(glider_on_torus(), plodding);
    playback.start(Integer::power_of_two(100));
    playback.load(glider_on_torus());
    EXPECT_FALSE(playback.status().step);
    EXPECT_EQ(playback.status().generation, 0);
    playback.start(Integer::power_of_two(100)); // And so does destruction.
}

TEST(Playback, ReportsAFailedStepOnce) {
    Playback playback(glider_on_torus(), {});
    playback.start(-1);
    ASSERT_TRUE(playback.wait(60s));
    EXPECT_TRUE(playback.take_failure());
    EXPECT_FALSE(playback.take_failure());
    EXPECT_EQ(playback.frame(whole_board).pixels, pixels_at(0));
}

} // namespace
} // namespace vivace::detail
