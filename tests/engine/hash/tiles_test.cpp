#include "engine/hash/tiles.hpp"

#include <gtest/gtest.h>

#include "support/oracle.hpp"

namespace vivace::detail {
namespace {

/// The square of `board` whose top-left cell is (left, top).
Leaf leaf_of(const test::Matrix& board, int left, int top) {
    Leaf leaf{};
    for (int y = 0; y < leaf_side; ++y) {
        for (int x = 0; x < leaf_side; ++x) {
            leaf[y] |= static_cast<std::uint32_t>(board[top + y][left + x]) << x;
        }
    }
    return leaf;
}

TEST(Tiles, AnyNumberAtOnceAgreeWithTheNaiveRule) {
    test::Random random(1);
    for (const unsigned generations : {0, 1, 7, 16}) {
        const Rule rule = generations == 16 ? Rule() : test::random_rule(random, false);
        std::vector<Leaf> leaves;
        std::vector<Quad> tiles;
        std::vector<Leaf> expected;
        for (NodeId first = 0; first < 4 * 15; first += 4) {
            test::Matrix board = test::random_matrix(random, 64, 64);
            for (int q = 0; q < 4; ++q) {
                leaves.push_back(leaf_of(board, q % 2 * leaf_side, q / 2 * leaf_side));
            }
            tiles.push_back({first, first + 1, first + 2, first + 3});
            for (unsigned done = 0; done < generations; ++done) {
                board = test::naive_step(board, rule, Edges::dead);
            }
            expected.push_back(leaf_of(board, leaf_side / 2, leaf_side / 2));
        }
        alignas(Pages::alignment) std::array<Leaf, 60> aligned{};
        std::ranges::copy(leaves, aligned.begin());
        test::for_each_simd([&] {
            for (std::size_t count = 1; count <= tiles.size(); ++count) {
                std::vector<Leaf> centres(count);
                two_state_advancer(rule)(false, generations, aligned.data(),
                                         std::span(tiles).first(count), centres.data());
                EXPECT_TRUE(std::ranges::equal(centres, std::span(expected).first(count))) << count;
            }
        });
    }
}

} // namespace
} // namespace vivace::detail
