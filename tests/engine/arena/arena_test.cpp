#include "engine/arena/arena.hpp"

#include <deque>

#include <gtest/gtest.h>

#include "support/cells_of.hpp"
#include "support/oracle.hpp"

namespace vivace::detail {
namespace {

TEST(Arena, AgreesWithTheReferenceEngineOnEveryInstructionSet) {
    test::Random random(6);
    for (int trial = 0; trial < 24; ++trial) {
        const Rule rule = test::random_rule(random);
        std::vector<Shape> starts;
        std::vector<Shape> expected;
        for (int i = 0; i <= trial % Arena::most_together; ++i) {
            // The second lies across the seam between two bands of tiles.
            const std::int64_t y =
                i == 1 ? test::between(random, 470, 520) : test::between(random, 700, 800);
            const Pattern start =
                test::pattern_of(test::random_matrix(random, 30, 30, trial % 3 == 0 ? 0.1 : 0.4),
                                 rule)
                    .translated(test::between(random, 700, 800), y);
            starts.push_back(cells_of(start));
            expected.push_back(cells_of(test::advanced(start, 64)));
        }
        test::for_each_simd([&] {
            std::deque<Arena> arenas;
            std::vector<Arena*> together;
            while (together.size() < starts.size()) {
                together.push_back(&arenas.emplace_back(TwoStateRule(rule)));
            }
            for (int use = 0; use < 2; ++use) {
                for (std::size_t i = 0; i < starts.size(); ++i) {
                    arenas[i].reset();
                    ASSERT_TRUE(arenas[i].flip(starts[i]));
                }
                Arena::advance(together, 32);
                Arena::advance(together, 32);
                for (std::size_t i = 0; i < starts.size(); ++i) {
                    Shape cells;
                    arenas[i].list(arenas[i].extent().grown(30), cells);
                    ASSERT_EQ(cells, expected[i]) << rule.to_string();
                }
            }
        });
    }
}

} // namespace
} // namespace vivace::detail
