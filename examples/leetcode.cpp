// LeetCode problem 289, solved with the library.
#include <iostream>
#include <vector>

#include <vivace/vivace.hpp>

class Solution {
public:
    void gameOfLife(std::vector<std::vector<int>>& board) { vivace::step(board); }
};

int main() {
    std::vector<std::vector<int>> board = {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {0, 0, 0}};
    Solution().gameOfLife(board);

    for (const auto& row : board) {
        for (const int cell : row) {
            std::cout << cell << ' ';
        }
        std::cout << '\n';
    }
    const std::vector<std::vector<int>> expected = {{0, 0, 0}, {1, 0, 1}, {0, 1, 1}, {0, 1, 0}};
    return board == expected ? 0 : 1;
}
