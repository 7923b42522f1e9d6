#include "teach/check/boards.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>

namespace vivace::teach {
namespace {

/// Writes the nine bits of `cells` around a cell. False if a live one would be off the board.
bool place_neighbourhood(Board& board, int row, int column, unsigned cells) {
    for (int place = 0; place < 9; ++place) {
        const int y = row + (place / 3) - 1;
        const int x = column + (place % 3) - 1;
        const int cell = static_cast<int>((cells >> place) & 1U);
        if (y >= 0 && y < rows_of(board) && x >= 0 && x < columns_of(board)) {
            board[y][x] = cell;
        } else if (cell != 0) {
            return false;
        }
    }
    return true;
}

/// Every neighbourhood at each corner and each edge, with more cells around it.
void add_edge_boards(std::vector<Board>& boards, std::mt19937& random) {
    for (int spot = 0; spot < 9; ++spot) {
        for (unsigned cells = 0; cells < 512 && spot != 4; ++cells) {
            for (const auto& [rows, columns] : {std::pair{4, 5}, {5, 4}}) {
                Board board = random_board(rows, columns, 40, random);
                if (place_neighbourhood(board, spot / 3 * (rows - 1) / 2,
                                        spot % 3 * (columns - 1) / 2, cells)) {
                    boards.push_back(std::move(board));
                }
            }
        }
    }
}

/// Every neighbourhood, 64 to a board.
void add_sampler_boards(std::vector<Board>& boards) {
    for (int cells = 0; cells < 512; ++cells) {
        if (cells % 64 == 0) {
            boards.emplace_back(24, std::vector<int>(24));
        }
        place_neighbourhood(boards.back(), (cells / 8 % 8 * 3) + 1, (cells % 8 * 3) + 1, cells);
    }
}

Board without_cells(Board board, bool of_rows, int first, int count) {
    if (of_rows) {
        board.erase(board.begin() + first, board.begin() + first + count);
        return board;
    }
    for (auto& row : board) {
        row.erase(row.begin() + first, row.begin() + first + count);
    }
    return board;
}

} // namespace

std::pair<int, int> size_of(const Board& board) {
    int population = 0;
    for (const auto& row : board) {
        population = std::accumulate(row.begin(), row.end(), population);
    }
    return {rows_of(board) * columns_of(board), population};
}

void sort_by_size(std::vector<Board>& boards) {
    std::multimap<std::pair<int, int>, Board> sorted;
    for (Board& board : boards) {
        const auto size = size_of(board);
        sorted.emplace(size, std::move(board));
    }
    std::ranges::transform(sorted, boards.begin(),
                           [](auto& entry) { return std::move(entry.second); });
}

Board random_board(int rows, int columns, unsigned percent_alive, std::mt19937& random) {
    Board board(rows, std::vector<int>(columns));
    for (auto& row : board) {
        std::ranges::generate(row, [&] { return random() % 100 < percent_alive ? 1 : 0; });
    }
    return board;
}

std::vector<Board> every_board(int least, int most) {
    std::vector<Board> boards;
    for (int rows = 1; rows <= most; ++rows) {
        for (int columns = (least + rows - 1) / rows; rows * columns <= most; ++columns) {
            for (unsigned cells = 0; cells < 1U << (rows * columns); ++cells) {
                Board& board = boards.emplace_back(rows, std::vector<int>(columns));
                for (int place = 0; place < rows * columns; ++place) {
                    board[place / columns][place % columns] =
                        static_cast<int>((cells >> place) & 1U);
                }
            }
        }
    }
    sort_by_size(boards);
    return boards;
}

std::vector<Board> suite() {
    std::mt19937 random(289);
    std::vector<Board> boards = every_board(1, small_area);
    add_edge_boards(boards, random);
    add_sampler_boards(boards);
    for (int rows = 1; rows <= promised_side; ++rows) {
        for (int columns = small_area / rows + 1; columns <= promised_side; ++columns) {
            // Every shape, and the small and the thin ones many times. Little happens on a thin
            // board unless it is crowded.
            const int area = rows * columns;
            const unsigned usual = std::min(rows, columns) == 1 ? 70 : 38;
            for (int turn = 0; turn < std::max(1, (area <= 16 ? 600 : 100) / area); ++turn) {
                boards.push_back(random_board(rows, columns, usual + (turn % 3 * 12), random));
            }
        }
    }
    for (const int side : {4, 5, 10, promised_side}) {
        for (const unsigned percent : {0, 10, 65, 85, 100}) {
            boards.push_back(random_board(side, side, percent, random));
        }
    }
    sort_by_size(boards);
    // Just past the promise, and past the bits of a word.
    constexpr std::array<std::pair<int, int>, 13> larger{{{1, 26},
                                                          {26, 1},
                                                          {3, 33},
                                                          {33, 3},
                                                          {1, 130},
                                                          {130, 1},
                                                          {3, 66},
                                                          {66, 3},
                                                          {26, 26},
                                                          {27, 31},
                                                          {40, 28},
                                                          {33, 33},
                                                          {50, 50}}};
    for (const auto& [rows, columns] : larger) {
        boards.push_back(
            random_board(rows, columns, std::min(rows, columns) == 1 ? 80 : 40, random));
    }
    return boards;
}

std::vector<Board> probes() {
    std::mt19937 random(1970);
    std::vector<Board> boards = every_board(1, 4);
    add_sampler_boards(boards);
    for (int rows = 1; rows <= 8; ++rows) {
        for (int columns = 1; columns <= 8; ++columns) {
            for (const unsigned percent : {25, 35, 45, 60, 80}) {
                boards.push_back(random_board(rows, columns, percent, random));
            }
        }
    }
    return boards;
}

std::vector<Board> reductions(const Board& board) {
    std::set<Board> found;
    for (const bool of_rows : {true, false}) {
        const int length = of_rows ? rows_of(board) : columns_of(board);
        for (int count = 1; count < length; ++count) {
            found.insert(without_cells(board, of_rows, 0, count));
            found.insert(without_cells(board, of_rows, length - count, count));
            found.insert(without_cells(board, of_rows, count, 1));
        }
    }
    // Kill all the live cells, or a half of them, or a quarter, and so on.
    const auto [area, population] = size_of(board);
    constexpr int most_parts = 64;
    for (int parts = 1; parts < 2 * population && parts <= most_parts; parts *= 2) {
        for (int part = 0; part < parts; ++part) {
            Board thinned = board;
            for (int place = 0, seen = 0; place < area; ++place) {
                int& cell = thinned[place / columns_of(board)][place % columns_of(board)];
                if (cell != 0 && seen++ * parts / population == part) {
                    cell = 0;
                }
            }
            found.insert(std::move(thinned));
        }
    }
    found.erase(board);
    std::vector<Board> boards(found.begin(), found.end());
    sort_by_size(boards);
    return boards;
}

std::vector<Board> rivals(const Board& board) {
    constexpr int searched_area = 12;
    std::mt19937 random(1970);
    const auto size = size_of(board);
    const int longest = std::max(rows_of(board), columns_of(board));
    const bool is_promised = longest <= promised_side;
    const auto reach = [&](int side) {
        return is_promised ? std::min(side + 2, promised_side) : side + 2;
    };
    std::vector<Board> boards =
        every_board(small_area + 1, is_promised ? std::min(size.first, searched_area) : 0);
    for (int rows = 1; rows <= reach(rows_of(board)); ++rows) {
        for (int columns = (searched_area / rows) + 1;
             columns <= reach(columns_of(board)) && rows * columns < size.first; ++columns) {
            for (int turn = 0; turn <= 400 / (rows * columns); ++turn) {
                boards.push_back(random_board(rows, columns, 40 + (turn % 3 * 20), random));
            }
        }
    }
    std::erase_if(boards, [&](const Board& rival) { return size_of(rival) >= size; });
    sort_by_size(boards);
    return boards;
}

} // namespace vivace::teach
