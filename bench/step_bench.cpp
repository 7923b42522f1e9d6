// vivace::step on int matrices against the two-bit method, written plainly over the same ints.
#include <algorithm>

#include <fmt/core.h>

#include <vivace/vivace.hpp>

#include "support/boards.hpp"
#include "support/race.hpp"

namespace {

using Matrix = std::vector<std::vector<int>>;

void two_bit_method(Matrix& board) {
    const int rows = static_cast<int>(board.size());
    const int columns = static_cast<int>(board[0].size());
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) {
            int neighbours = -(board[y][x] & 1);
            for (int i = std::max(y - 1, 0); i < std::min(y + 2, rows); ++i) {
                for (int j = std::max(x - 1, 0); j < std::min(x + 2, columns); ++j) {
                    neighbours += board[i][j] & 1;
                }
            }
            if (neighbours == 3 || (neighbours == 2 && (board[y][x] & 1) != 0)) {
                board[y][x] |= 2;
            }
        }
    }
    for (auto& row : board) {
        for (int& cell : row) {
            cell >>= 1;
        }
    }
}

void report(int side, int rounds, double target) {
    using namespace vivace;
    const Matrix start = bench::random_board({side, side}).to_matrix();
    Matrix plain;
    Matrix fast;
    double plain_seconds = 1e9;
    double fast_seconds = 1e9;
    for (int round = 0; round < rounds; ++round) {
        plain = start;
        plain_seconds = std::min(plain_seconds, bench::time_of([&] { two_bit_method(plain); }));
        fast = start;
        fast_seconds = std::min(fast_seconds, bench::time_of([&] { step(fast, {.threads = 1}); }));
        bench::require(fast == plain, "step");
    }
    fmt::print("{:5}x{:<5} two-bit {:10.1f} us, step {:8.1f} us: {}\n", side, side,
               plain_seconds * 1e6, fast_seconds * 1e6,
               bench::against_target(plain_seconds / fast_seconds, target));
}

} // namespace

int main() {
    report(25, 2000, 4);
    report(1024, 30, 15);
    report(4096, 5, 15);
}
