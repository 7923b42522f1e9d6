// Boards of odd shapes against their ordinary neighbours, on the `auto` engine.
#include <fmt/core.h>

#include <vivace/vivace.hpp>

#include "pattern/cells.hpp"
#include "support/boards.hpp"
#include "support/race.hpp"

namespace {

using namespace vivace;

/// A side for `race`, which keeps its result to be checked off the clock.
struct Job {
    Pattern board;
    int generations;
    Pattern result{};

    void operator()() {
        Universe universe(board, {.threads = 1});
        universe.advance(generations);
        result = universe.snapshot();
    }
    double updates() const {
        return static_cast<double>(board.grid().width() * board.grid().height()) * generations;
    }
};

/// Life has the symmetry, and the engine lays the turned board out quite differently.
void check_against_turned(const Job& job) {
    Job turned{job.board.rotated(), job.generations};
    turned();
    bench::require(turned.result == job.result.rotated(), job.board.grid().to_string());
}

void report_rate(const Grid& grid, int generations, double target) {
    Job square{bench::random_board({4096, 4096, Edges::wrap}), 1000};
    Job odd{bench::random_board(grid), generations};
    const auto seconds = bench::race({std::ref(square), std::ref(odd)}, 3);
    check_against_turned(odd);
    const double rate = odd.updates() / seconds[1];
    fmt::print("{:>16} {:6.1f}e9/s, of the rate at 4096x4096 {}\n", grid.to_string(), rate / 1e9,
               bench::against_target(rate / (square.updates() / seconds[0]), target));
}

void report_thin(int generations) {
    constexpr std::int64_t length = 10'000'000;
    Job low{bench::random_board({length, 1, Edges::wrap}), generations};
    Job thin{low.board.rotated(), generations};
    const auto seconds = bench::race({std::ref(low), std::ref(thin)}, 5);
    bench::require(thin.result == low.result.rotated(), "the thin board");
    const auto bits = static_cast<double>(8 * detail::PatternAccess::cells(thin.result).bytes());
    fmt::print("1 x 10^7, {:3} generations: of its transpose's rate {}; cells to a bit {}\n",
               generations, bench::against_target(seconds[0] / seconds[1], 0.1),
               bench::against_target(length / bits, 0.5));
}

} // namespace

int main() {
    report_rate({1'000'000, 256, Edges::wrap}, 1000, 0.7);
    report_rate({131'072, 2048}, 240, 1.0 / 3);
    report_rate({64, 100'000}, 1000, 1.0 / 3);
    report_rate({16, 1'000'000, Edges::wrap}, 240, 1.0 / 3);
    report_rate(Grid::parse("K4096*,4096"), 480, 1.0 / 3);
    report_rate(Grid::parse("K256*,256"), 1000, 1.0 / 3);
    report_thin(1);
    report_thin(100);
}
