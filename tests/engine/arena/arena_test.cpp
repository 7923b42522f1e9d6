#include "engine/arena/arena.hpp"

#include <gtest/gtest.h>

#include "support/cells_of.hpp"
#include "support/oracle.hpp"

namespace vivace::detail {
namespace {

TEST(Arena, AgreesWithTheReferenceEngineOnEveryInstructionSet) {
    test::Random random(6);
    for (int trial = 0; trial < 40; ++trial) {
        const Rule rule = test::random_rule(random);
        const Pattern start =
            test::pattern_of(test::random_matrix(random, 30, 30, trial % 2 == 0 ? 0.4 : 0.1), rule)
                .translated(test::between(random, 700, 800), test::between(random, 700, 800));
        const Shape expected = cells_of(test::advanced(start, 64));
        test::for_each_simd([&] {
            Arena arena{TwoStateRule(rule)};
            for (int use = 0; use < 2; ++use) {
                arena.reset({});
                ASSERT_TRUE(arena.flip(cells_of(start)));
                arena.advance(32);
                arena.advance(32);
                Shape cells;
                arena.list(arena.extent().grown(30), cells);
                ASSERT_EQ(cells, expected) << rule.to_string();
            }
        });
    }
}

} // namespace
} // namespace vivace::detail
