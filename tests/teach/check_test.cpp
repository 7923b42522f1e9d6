#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <set>

#include <gmock/gmock.h>

#include <vivace/check.hpp>
#include <vivace/error.hpp>
#include <vivace/step.hpp>

#include "platform/process.hpp"

namespace vivace {
namespace {

using Board = CheckReport::Board;
using testing::HasSubstr;

int count_around(const Board& board, int row, int column, int first = 0) {
    int count = -board[row][column];
    for (int y = std::max(row - 1, first); y <= row + 1 && y < std::ssize(board); ++y) {
        for (int x = std::max(column - 1, 0); x <= column + 1 && x < std::ssize(board[y]); ++x) {
            count += board[y][x];
        }
    }
    return count;
}

int life(int cell, int count) {
    return count == 3 || (count == 2 && cell == 1) ? 1 : 0;
}

/// A solution that sets each cell to `next(old board, board so far, row, column)`.
template <class Next>
auto by_cell(Next next) {
    return [next](Board& board) {
        const Board old = board;
        for (int row = 0; row < std::ssize(board); ++row) {
            for (int column = 0; column < std::ssize(board[0]); ++column) {
                board[row][column] = next(old, board, row, column);
            }
        }
    };
}

const auto right = by_cell([](const Board& old, const Board&, int y, int x) {
    return life(old[y][x], count_around(old, y, x));
});

int population_of(const Board& board) {
    return std::accumulate(board.begin(), board.end(), 0, [](int sum, const auto& row) {
        return std::accumulate(row.begin(), row.end(), sum);
    });
}

TEST(Check, PassesARightSolution) {
    const CheckReport report = check(right);
    EXPECT_EQ(report.verdict, Verdict::right) << report;
    EXPECT_FALSE(report.board || report.mistake);
    const auto library = [](auto& board) { step(board, {.edges = Edges::wrap}); };
    EXPECT_EQ(check(library, {.edges = Edges::wrap}).verdict, Verdict::right);
}

TEST(Check, TriesEveryShapeAndEverySmallBoard) {
    std::set<std::pair<std::size_t, std::size_t>> shapes;
    std::set<Board> small;
    const auto noting = [&](Board& board) {
        shapes.emplace(board.size(), board[0].size());
        if (board.size() <= 3 && board[0].size() <= 3) {
            small.insert(board);
        }
        right(board);
    };
    check(noting, {.isolate = false});
    EXPECT_EQ(small.size(), 2 + (2 * 4) + (2 * 8) + 16 + (2 * 64) + 512);
    const auto is_promised = [](auto shape) { return std::max(shape.first, shape.second) <= 25; };
    EXPECT_EQ(std::ranges::count_if(shapes, is_promised), 25 * 25);
    EXPECT_GT(shapes.size(), 25 * 25);
}

TEST(Check, NamesTheClassicMistakes) {
    const auto mistake_of = [](const auto& next) { return check(by_cell(next)).mistake; };
    EXPECT_EQ(mistake_of([](auto&, auto& now, int y, int x) {
                  return life(now[y][x], count_around(now, y, x));
              }),
              Mistake::sequential);
    EXPECT_EQ(mistake_of([](auto& old, auto&, int y, int x) {
                  return life(old[y][x], count_around(old, y, x) + old[y][x]);
              }),
              Mistake::counts_itself);
    EXPECT_EQ(mistake_of([](auto& old, auto&, int y, int x) {
                  return old[y][x] + (2 * life(old[y][x], count_around(old, y, x)));
              }),
              Mistake::leftover_codes);
    EXPECT_EQ(mistake_of([](auto& old, auto&, int y, int x) {
                  const int cell = old.at(x).at(y); // Which throws before the count would crash.
                  return life(cell, count_around(old, x, y));
              }),
              Mistake::transposed);
    EXPECT_EQ(mistake_of([](auto& old, auto&, int y, int x) {
                  return life(old[y][x], count_around(old, y, x, 1) + (y == 0 ? old[y][x] : 0));
              }),
              Mistake::wrong_edges);
    EXPECT_EQ(mistake_of([](auto& old, auto&, int y, int x) {
                  const int missed = y > 0 && x > 0 ? old[y - 1][x - 1] : 0;
                  return life(old[y][x], count_around(old, y, x) - missed);
              }),
              Mistake::wrong_neighbours);
    EXPECT_EQ(check([](Board& board) { step(board, {.edges = Edges::wrap}); }).mistake,
              Mistake::wraps);
    EXPECT_EQ(check([](Board board) { right(board); }).mistake, Mistake::not_in_place);
    const auto returning = [](auto& board) {
        Board next = board;
        right(next);
        return next;
    };
    EXPECT_EQ(check(returning).mistake, Mistake::not_in_place);
}

TEST(Check, StatesAnotherRule) {
    for (const char* rule : {"B36/S23", "B3/S234", "B3/S2", "B3-q/S23"}) {
        const CheckReport report = check([&](Board& board) { step(board, {.rule = rule}); });
        EXPECT_EQ(report.mistake, Mistake::other_rule);
        EXPECT_EQ(report.rule, Rule(rule));
    }
}

TEST(Check, NamesNoMistakeThatOnlySomeBoardsSuggest) {
    const auto unless = [](auto is_odd, auto otherwise) {
        return [=](Board& board) { is_odd(board) ? otherwise(board) : right(board); };
    };
    const auto is_oblong = [](const Board& board) { return board.size() != board[0].size(); };
    const auto is_short = [](const Board& board) { return board.size() < 4; };
    const auto is_crowded = [](const Board& board) { return population_of(board) > 300; };
    const auto flip_first = [](Board& board) {
        right(board);
        board[0][0] ^= 1;
    };
    const auto mark_first = [](Board& board) {
        right(board);
        board[0][0] = 2;
    };
    const auto wrap = [](Board& board) { step(board, {.edges = Edges::wrap}); };
    const auto high_life = [](Board& board) { step(board, {.rule = "B36/S23"}); };
    const auto nothing = [](Board& /*board*/) {};
    for (const CheckReport& report :
         {check(unless(is_oblong, flip_first)), check(unless(is_short, wrap)),
          check(unless(is_short, high_life)), check(unless(is_short, nothing)),
          check(unless(is_crowded, wrap)), check(mark_first), check(nothing)}) {
        EXPECT_EQ(report.verdict, Verdict::wrong);
        EXPECT_EQ(report.mistake, std::nullopt) << report;
    }
}

TEST(Check, ShrinksAFailureThatOnlyLargeBoardsShow) {
    const CheckReport report = check(by_cell([](const Board& old, const Board&, int y, int x) {
        return x >= 32 ? 0 : life(old[y][x], count_around(old, y, x));
    }));
    Board smallest(1, std::vector<int>(34));
    std::fill_n(smallest[0].end() - 3, 3, 1);
    EXPECT_EQ(report.board, smallest) << report;
    EXPECT_THAT(report.hint, HasSubstr("up to 25 x 25"));
}

TEST(Check, OutlivesACrashAndALoop) {
    if (!platform::Process::can_copy_this_program) {
        GTEST_SKIP() << "this system runs a function in the caller's own process";
    }
    const auto failing = [](auto fail) {
        return [fail](Board& board) { population_of(board) == 2 ? fail() : right(board); };
    };
    const CheckReport killed = check(failing([] { std::_Exit(9); }));
    const CheckReport thrown = check(failing([] { throw Error("oh"); }));
    const CheckReport looped = check(failing([] {
                                         for (volatile bool is_on = true; is_on;) {
                                         }
                                     }),
                                     {.time_limit = 1});
    EXPECT_EQ(killed.verdict, Verdict::crashed);
    EXPECT_EQ(thrown.message, "it threw: oh");
    EXPECT_EQ(looped.verdict, Verdict::timed_out);
    for (const CheckReport& report : {killed, thrown, looped}) {
        EXPECT_EQ(report.board, (Board{{1, 1}}));
    }
}

TEST(Check, CanBeCancelled) {
    EXPECT_THROW(check(right, {.progress = [](const Progress&) { return false; }}), Cancelled);
}

} // namespace
} // namespace vivace
