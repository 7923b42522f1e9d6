#include <gtest/gtest.h>

#include <vivace/error.hpp>

#include "support/state_rules.hpp"

namespace vivace::test {
namespace {

Rule random_near_rule(Random& random, int round) {
    constexpr std::array endings = {"History", "Super", "Investigator"};
    if (round % 3 == 0) {
        return random_generations_rule(random);
    }
    return round % 3 == 1 ? Rule(random_table_text(random))
                          : random_marked_rule(random, endings.at(round / 3 % 3));
}

TEST(ByteLeaves, AgreeWithTheReferenceOnEveryInstructionSet) {
    Random random(1);
    for_each_simd([&] {
        for (int round = 0; round < 9; ++round) {
            const Rule rule = random_near_rule(random, round);
            const Matrix states = random_states(random, between(random, 1, 40),
                                                between(random, 1, 40), rule.states());
            const Pattern start = pattern_of_states(states, rule).translated(-7, 3);
            Universe hash(start, {.engine = Engine::hash, .threads = 1});
            Universe reference(start, {.engine = Engine::reference});
            for (int call = 0; call < 3; ++call) {
                const std::int64_t step = between(random, 0, 13);
                hash.advance(step);
                reference.advance(step);
                ASSERT_EQ(hash.population(), reference.population()) << rule.to_string();
                ASSERT_EQ(hash.bounds(), reference.bounds());
                ASSERT_EQ(hash.snapshot(), reference.snapshot());
            }
        }
    });
}

TEST(ByteLeaves, AgreeWithBlocksOnThreadsAndInLittleMemory) {
    Random random(2);
    for (const char* rule : {"/2/3", "WireWorld"}) { // A table has smaller leaves.
        const Pattern start =
            pattern_of_states(random_states(random, 60, 60, Rule(rule).states()), rule);
        const Pattern expected = advanced(start, 200, {.engine = Engine::blocks});
        EXPECT_EQ(advanced(start, 200, {.engine = Engine::hash, .threads = 3}), expected);
        EXPECT_EQ(advanced(start, 200, {.engine = Engine::hash, .threads = 1, .memory = 3 << 20}),
                  expected);
    }
}

TEST(ByteLeaves, LetAutoReachAHugeGeneration) {
    // In Brian's Brain, two live cells with two dying ones behind them move a cell a generation.
    const Pattern ship = pattern_of_states({{2, 1}, {2, 1}}, "/2/3");
    const Integer huge = Integer::parse("10^30") + 1;
    EXPECT_EQ(advanced(ship, huge, {}), ship.translated(huge, 0));

    // Too deep for the populations that are kept.
    const Integer deep = Integer::power_of_two(300);
    Universe universe(ship, {.engine = Engine::hash});
    universe.advance(deep);
    EXPECT_EQ(universe.population(), 4);
    EXPECT_EQ(universe.bounds(), (Rect{deep, 0, 2, 2}));
}

} // namespace
} // namespace vivace::test
