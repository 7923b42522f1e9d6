// Runs solution.cpp on each line of boards.txt. See ../protocol.hpp. Nearly all of it comes before
// the solution, out of reach of that one's macros.

// LeetCode includes everything. These are what a solution might use, and compile in half the time.
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <iomanip>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <set>
#include <span>
#include <sstream>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#if __has_include(<process.h>)
#include <process.h>
#else
#include <unistd.h>
#endif

namespace vivace_harness {

using Board = std::vector<std::vector<int>>;

/// Before the solution's own constructors. With no boards, the judge only asks whether this starts.
std::FILE* const boards = [] {
    std::FILE* const file = std::fopen("boards.txt", "r");
    std::puts("@vivace started");
    std::fflush(stdout);
    if (file == nullptr) {
        std::_Exit(0);
    }
    return file;
}();

inline void write(const char* lead, const Board& board) {
    std::printf("%s[", lead);
    for (const auto& row : board) {
        std::fputs(&row == board.data() ? "[" : ",[", stdout);
        for (const int *cell = row.data(), *end = cell + row.size(); cell != end; ++cell) {
            if (*cell == 0 || *cell == 1) {
                std::putchar('0' + *cell);
            } else {
                std::printf("%d", *cell);
            }
            std::putchar(cell + 1 == end ? ' ' : ',');
        }
        std::putchar(']');
    }
    std::putchar(']');
}

/// With no spare capacity, so that the sanitizer sees a step past the end.
inline Board parse(const char* line) {
    const std::size_t columns = std::strcspn(line, "]") / 2;
    const std::size_t rows = std::strlen(line) / (2 * columns + 2);
    Board board(rows, std::vector<int>(columns));
    for (std::size_t row = 0; row < rows; ++row) {
        int* const cells = board[row].data();
        for (std::size_t column = 0; column < columns; ++column) {
            cells[column] = line[2 + row * (2 * columns + 2) + 2 * column] - '0';
        }
    }
    return board;
}

template <class Call>
int serve(Call call) {
    std::cout.rdbuf(nullptr);
    std::cerr.rdbuf(nullptr);
    const auto own_process = getpid();
    std::puts("\n@vivace ready");
    for (static char line[1 << 16]; std::fflush(stdout), std::fgets(line, sizeof line, boards);) {
        Board board = parse(line);
        Board returned;
        if constexpr (std::is_convertible_v<decltype(call(board)), Board>) {
            returned = call(board);
        } else {
            call(board);
        }
        if (getpid() != own_process) { // A fork that came back would answer too, and fork again.
            std::_Exit(0);
        }
        write("\n@vivace board ", board);
        if (!returned.empty()) {
            write("\t", returned);
        }
        std::putchar('\n');
    }
    return 0;
}

} // namespace vivace_harness

using namespace std;

#define main solution_main
#include "solution.cpp"
#undef main

// The judge defines VIVACE_CALL, as a call on `board`.
signed main() {
    return vivace_harness::serve([](vivace_harness::Board& board) { return VIVACE_CALL; });
}
