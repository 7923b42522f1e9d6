#include "engine/hash/hash.hpp"

#include <gmock/gmock.h>

#include <vivace/error.hpp>

#include "support/oracle.hpp"
#include "support/stepping.hpp"

namespace vivace::test {
namespace {

using detail::PatternAccess;

constexpr std::uint64_t ample_memory = std::uint64_t{1} << 30U;

/// The hash engine on a pattern.
class HashRun {
public:
    explicit HashRun(const Pattern& pattern, int threads = 1, std::uint64_t memory = ample_memory)
        : pattern_(pattern),
          stepper_(detail::make_hash_stepper(
              PatternAccess::cells(pattern),
              {pattern.rule(), pattern.grid(), pattern.generation(), threads, memory})) {}

    detail::Stepper& operator*() const { return *stepper_; }
    detail::Stepper* operator->() const { return stepper_.get(); }

    HashRun& to(const Integer& generation) {
        test::advance_to(*stepper_, generation);
        EXPECT_EQ(stepper_->generation(), generation);
        return *this;
    }

    Pattern snapshot() const {
        Pattern pattern = pattern_;
        PatternAccess::set_cells(pattern, stepper_->cells());
        pattern.set_generation(stepper_->generation());
        return pattern;
    }

private:
    Pattern pattern_;
    std::unique_ptr<detail::Stepper> stepper_;
};

Pattern soup(std::int64_t side, std::uint64_t seed) {
    Random random(seed);
    return pattern_of(random_matrix(random, side, side, 0.4));
}

Pattern acorn() {
    return pattern_of(from_picture({".o.....", "...o...", "oo..ooo"}));
}

Pattern gosper_gun() {
    return pattern_of(from_picture({
        "........................o...........",
        "......................o.o...........",
        "............oo......oo............oo",
        "...........o...o....oo............oo",
        "oo........o.....o...oo..............",
        "oo........o...o.oo....o.o...........",
        "..........o.....o.......o...........",
        "...........o...o....................",
        "............oo......................",
    }));
}

TEST(HashEngine, TheLongFirstStepOfATopHeavyTreeIsExact) {
    Random random(9);
    Pattern pattern = acorn();
    for (int i = 0; i < 200; ++i) {
        pattern = pattern | gosper_gun().translated(64 * between(random, 1, 4000),
                                                    64 * between(random, 1, 4000));
    }
    EXPECT_EQ(HashRun(pattern).to(1100).snapshot(),
              advanced(pattern, 1100, {.engine = Engine::sparse}));
}

TEST(HashEngine, AgreesWithTheReferenceOnEveryRuleSplitAndInstructionSet) {
    Random random(5);
    for (int round = 0; round < 40; ++round) {
        Pattern pattern =
            pattern_of(random_matrix(random, between(random, 1, 70), between(random, 1, 70)),
                       random_rule(random))
                .translated(between(random, -99, 99), between(random, -99, 99));
        const std::int64_t start = between(random, 0, 3);
        const std::int64_t generations = between(random, 1, round % 8 == 0 ? 200 : 70);
        pattern.set_generation(start);
        const Pattern expected = advanced(pattern, generations);
        for_each_simd([&] {
            HashRun run(pattern);
            for (std::int64_t done = 0; done < generations;) {
                done = random() % 3 == 0 ? generations : between(random, done, generations);
                run.to(start + done);
            }
            EXPECT_EQ(run.snapshot(), expected) << "round " << round;
            EXPECT_EQ(run->population(), expected.population());
            EXPECT_EQ(run->bounds(), expected.bounds());
        });
    }
}

TEST(HashEngine, AFlashingRuleKeepsItsParityThroughRepeatedSteps) {
    Pattern pattern = soup(8, 6);
    pattern.set_rule("B017/S01");
    HashRun run(pattern);
    for (int generation = 1; generation <= 60; generation += generation < 20 ? 1 : 5) {
        EXPECT_EQ(run.to(generation).snapshot(), advanced(pattern, generation));
    }
}

TEST(HashEngine, GivesPublishedPopulations) {
    EXPECT_EQ(HashRun(pattern_of(from_picture({".oo", "oo.", ".o."}))).to(1103)->population(), 116);
    EXPECT_EQ(HashRun(acorn()).to(5206)->population(), 633);
    EXPECT_EQ(HashRun(pattern_of(from_picture({"......o.", "oo......", ".o...ooo"})))
                  .to(130)
                  ->population(),
              0);
}

TEST(HashEngine, AGunAddsAGliderEveryThirtyGenerationsForEver) {
    const Integer generations = Integer::parse("10^100");
    ASSERT_EQ(generations % 30, 100 % 30);
    EXPECT_EQ(HashRun(gosper_gun()).to(generations)->population(),
              advanced(gosper_gun(), 100).population() + (5 * ((generations - 100) / 30)));
}

TEST(HashEngine, DepthIsNoLimit) {
    const Pattern glider = pattern_of(from_picture({".o.", "..o", "ooo"}));
    const Integer distance = Integer::parse("10^6000") + 1;
    EXPECT_EQ(HashRun(glider).to(4 * distance).snapshot(), glider.translated(distance, distance));
}

TEST(HashEngine, ThreadsAndTightMemoryChangeNothing) {
    const Pattern pattern = soup(300, 7);
    const Pattern expected = HashRun(pattern).to(3001).snapshot();
    for (const int threads : {1, 2, 5}) {
        for (const std::uint64_t memory :
             {ample_memory, std::uint64_t{2} << 20U, std::uint64_t{200} << 10U}) {
            EXPECT_EQ(HashRun(pattern, threads, memory).to(3001).snapshot(), expected)
                << threads << " threads, " << memory << " bytes";
        }
    }
}

TEST(HashEngine, IsWholeAfterRunningOutOfMemory) {
    Pattern pattern = soup(20, 8);
    pattern.set_rule("B2/S");
    HashRun run(pattern, 1, 100 << 10);
    EXPECT_THAT([&] { run.to(100'000); }, testing::ThrowsMessage<MemoryError>(
                                              testing::HasSubstr("raise the `memory` option")));
    const Integer reached = run->generation();
    EXPECT_GT(reached, 100);
    EXPECT_EQ(run.snapshot(), HashRun(pattern).to(reached).snapshot());
    EXPECT_THROW(run.to(100'000), MemoryError);
}

TEST(HashEngine, GetsThereThoughEveryPollInterruptsIt) {
    const Pattern pattern = soup(300, 9);
    for (const int threads : {1, 3}) {
        HashRun run(pattern, threads, 4 << 20);
        HashRun witness(pattern);
        int calls = 0;
        for (; run->generation() < 4000; ++calls) {
            test::advance_to(*run, 4000, [&](const Progress& reached) {
                return reached.done != run->generation();
            });
            if (calls % 16 == 0) {
                ASSERT_EQ(run.snapshot(), witness.to(run->generation()).snapshot());
            }
        }
        EXPECT_GT(calls, 1);
        EXPECT_EQ(run.snapshot(), witness.to(4000).snapshot());
    }
}

TEST(HashEngine, ASnapshotOutlivesTheRunEvenWhenTooLargeToCopy) {
    const Pattern pattern = soup(5000, 10);
    HashRun run(pattern, 1, 11 << 20);
    const Pattern before = run.snapshot();
    const Pattern after = run.to(1).snapshot();
    EXPECT_EQ(before, pattern);
    EXPECT_EQ(after, HashRun(pattern).to(1).snapshot());
}

TEST(HashEngine, CountsRightAcrossCollections) {
    HashRun run(soup(100, 11), 1, 400 << 10);
    for (int generation = 0; generation < 600; generation += 3) {
        run.to(generation);
        ASSERT_EQ(run->population(), run->cells().population());
    }
}

TEST(HashEngine, RefusesAGridAndNamesAnotherEngine) {
    EXPECT_THAT([] { Universe(Pattern(Matrix{{1}}), {.engine = Engine::hash}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("dense")));
}

} // namespace
} // namespace vivace::test
