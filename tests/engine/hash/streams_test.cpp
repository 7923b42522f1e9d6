#include <gtest/gtest.h>

#include <vivace/error.hpp>

#include "engine/hash/hash.hpp"
#include "engine/hash/motion.hpp"
#include "support/cell_list.hpp"
#include "support/stepping.hpp"

namespace vivace::test {
namespace {

using detail::PatternAccess;

/// Ships at uneven distances, on their way south-east, or east, to pass the origin.
Pattern random_stream(Random& random, bool diagonal, int ships) {
    const Pattern ship = placed(diagonal ? from_picture({".O.", "..O", "OOO"})
                                         : from_picture({"O..O.", "....O", "O...O", ".OOOO"}));
    Pattern stream;
    for (std::int64_t behind = 0; ships > 0; --ships) {
        behind += between(random, 14, 60);
        stream = stream | advanced_cell_by_cell(ship, static_cast<int>(between(random, 0, 3)))
                              .translated(-behind, diagonal ? -behind : 0);
    }
    return stream;
}

/// Two streams that pass, graze or collide; sometimes with a third across them, and some debris.
Pattern random_streams(Random& random, std::int64_t widest_gap, int ships) {
    const bool diagonal = between(random, 0, 1) == 0;
    Pattern all = random_stream(random, diagonal, ships) |
                  random_stream(random, diagonal, ships)
                      .rotated(2)
                      .translated(0, between(random, -widest_gap, widest_gap));
    if (between(random, 0, 3) == 0) {
        all = all | random_stream(random, between(random, 0, 1) == 0, 3).rotated(1);
    }
    if (between(random, 0, 3) == 0) {
        all = all | placed(random_matrix(random, 5, 5), between(random, -200, 200), 60);
    }
    return all.rotated(static_cast<int>(between(random, 0, 3)));
}

std::unique_ptr<detail::Stepper> apart(const Pattern& pattern, std::uint64_t memory) {
    return detail::make_stream_stepper(PatternAccess::cells(pattern),
                                       {pattern.rule(), {}, pattern.generation(), 1, memory});
}

void expect_as_plain(detail::Stepper& stepper, const Pattern& start) {
    const Pattern expected = advanced(start, stepper.generation() - start.generation(),
                                      {.engine = Engine::hash, .threads = 1});
    EXPECT_TRUE(stepper.cells() == PatternAccess::cells(expected)) << stepper.generation();
    EXPECT_EQ(stepper.population(), expected.population());
    EXPECT_EQ(stepper.bounds(), expected.bounds());
}

TEST(Streams, PassGrazeAndCollideAsInPlainHashLife) {
    Random random(1);
    for (int round = 0; round < 120; ++round) {
        const Pattern start = random_streams(random, round % 3 == 0 ? 70 : 24, 8);
        const auto stepper = apart(start, 64 << 20);
        test::advance_to(*stepper, between(random, 1, 500));
        test::advance_to(*stepper, stepper->generation() + between(random, 1, 700));
        expect_as_plain(*stepper, start);
    }
}

TEST(Streams, RunOtherRulesOnEveryInstructionSet) {
    Random random(2);
    for_each_simd([&] {
        for (int round = 0; round < 4; ++round) {
            const Pattern start = random_patches(random, random_rule(random, false), {});
            const auto stepper = apart(start, 64 << 20);
            test::advance_to(*stepper, between(random, 1, 150));
            expect_as_plain(*stepper, start);
        }
    });
}

TEST(Streams, StayWholeInLittleMemoryAndGoOnFromASnapshot) {
    Random random(3);
    int finished = 0;
    for (int round = 0; round < 12; ++round) {
        const Pattern start = random_streams(random, 60, 30);
        Pattern saved = start;
        for (const int target : {700, 2000}) {
            const auto stepper = apart(saved, std::uint64_t{150'000} << (round % 4));
            try {
                while (stepper->generation() < target) {
                    test::advance_to(*stepper, target, [](const Progress&) { return false; });
                }
                ++finished;
            } catch (const MemoryError&) {
                EXPECT_LT(stepper->generation(), target);
            }
            expect_as_plain(*stepper, start);
            PatternAccess::set_cells(saved, stepper->cells());
            saved.set_generation(stepper->generation());
        }
    }
    EXPECT_GE(finished, 12);
}

TEST(Streams, AreNoticedOnlyWhereTheyOpposeEachOther) {
    Random random(4);
    for (const bool diagonal : {true, false}) {
        const Pattern one = random_stream(random, diagonal, 400);
        const auto opposed = [&](int turns) {
            const Pattern both = one | one.rotated(turns).translated(0, 300);
            return detail::has_opposed_streams(PatternAccess::cells(both), {});
        };
        EXPECT_TRUE(opposed(2));
        EXPECT_FALSE(opposed(0));
        EXPECT_FALSE(opposed(1));
    }
}

} // namespace
} // namespace vivace::test
