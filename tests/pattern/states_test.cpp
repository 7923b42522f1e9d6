#include "pattern/states.hpp"

#include <gmock/gmock.h>

#include <vivace/error.hpp>

#include "core/work.hpp"
#include "pattern/digest.hpp"
#include "support/state_rules.hpp"

namespace vivace::test {
namespace {

using detail::Cells;
using detail::PatternAccess;

const Rule widest_rule = "/2/256";

TEST(States, AreSetAndReadOneByOne) {
    Random random(1);
    Matrix matrix = random_states(random, 70, 5, 256);
    Pattern pattern(matrix, widest_rule);
    const Pattern copy = pattern;
    const Matrix original = matrix;
    for (int round = 0; round < 500; ++round) {
        const std::int64_t x = between(random, 0, 69);
        const std::int64_t y = between(random, 0, 4);
        ASSERT_EQ(pattern.state(x, y), matrix[y][x]);
        pattern.set_state(x, y,
                          matrix[y][x] = static_cast<int>(between(random, 0, 255) >> (round % 9)));
    }
    EXPECT_EQ(pattern.to_matrix(), matrix);
    EXPECT_EQ(pattern, Pattern(matrix, widest_rule));
    EXPECT_EQ(copy.to_matrix(), original);
}

TEST(States, LeaveNoTraceWhenTheyGo) {
    Pattern pattern({{1, 5}}, widest_rule);
    EXPECT_THROW(pattern.set_rule("/2/5"), Error);
    pattern.set_rule("/2/6");
    EXPECT_THROW(pattern.set_state(0, 0, 6), Error);
    pattern.set(1, 0, true);
    pattern.set_rule({});
    EXPECT_EQ(pattern, Pattern(Matrix{{1, 1}}));
}

TEST(States, AreAllKeptWhereverSettingOneRunsOutOfMemory) {
    Random random(2);
    const Pattern original(random_states(random, 300, 300, 7), widest_rule);
    const Cells& cells = PatternAccess::cells(original);
    for (const int state : {3, 255}) {
        int refusals = 0;
        for (std::uint64_t memory = 1024; memory < 1 << 24; memory += memory / 8) {
            Cells changed = cells;
            try {
                const detail::Work work({.memory = memory});
                changed.set_state(1'000'000, 0, state);
            } catch (const MemoryError&) {
                ++refusals;
                ASSERT_TRUE(changed == cells) << memory;
                continue;
            }
            ASSERT_EQ(changed.state(1'000'000, 0), state);
            ASSERT_TRUE(changed.cropped({0, 0, 300, 300}) == cells);
            break;
        }
        EXPECT_GT(refusals, 0);
    }
}

TEST(States, FollowGeometryAndSetOperations) {
    const Pattern a({{1, 2, 0}, {0, 7, 4}}, widest_rule);
    const Pattern b({{8, 0, 3}, {0, 0, 1}}, widest_rule);
    EXPECT_EQ(a.rotated().to_matrix(), (Matrix{{0, 1}, {7, 2}, {4, 0}}));
    EXPECT_EQ(a.flipped_y().to_matrix(), (Matrix{{0, 7, 4}, {1, 2, 0}}));
    EXPECT_EQ(a.cropped({0, 0, 2, 1}).translated(1, 1),
              Pattern({{0, 0, 0}, {0, 1, 2}}, widest_rule));
    EXPECT_EQ((a | b).to_matrix(), (Matrix{{1, 2, 3}, {0, 7, 4}}));
    EXPECT_EQ((a & b).to_matrix(), (Matrix{{1, 0, 0}, {0, 0, 4}}));
    EXPECT_EQ((a - b).to_matrix(), (Matrix{{0, 2, 0}, {0, 7, 0}}));
    EXPECT_EQ(a.population(), 4);
    EXPECT_EQ((a - b).bounds(), (Rect{1, 0, 1, 2}));
    EXPECT_EQ(Pattern(Matrix{{0, 0, 0}, {0, 0, 0}}) | a, a);
    EXPECT_THROW(Pattern(Matrix{{1, 0, 0}, {0, 0, 0}}) | a, Error);
}

TEST(States, WeighTheDigest) {
    EXPECT_EQ(Pattern({{200, 3}}, widest_rule).digest(),
              (200 + (3 * detail::digest_base_x)) % detail::digest_prime);
}

TEST(States, AreNeverHandedOutAsBareBits) {
    const Cells cells = PatternAccess::cells(Pattern({{1, 2}}, widest_rule));
    EXPECT_THROW(cells.tree(), Error);
    EXPECT_THROW(cells.share_bitmap({0, 0, 2, 1}), Error);
    EXPECT_EQ(detail::cells_in_state(cells, 2).bounds(), (Rect{1, 0, 1, 1}));
    EXPECT_EQ(detail::with_state(cells, 6).state(0, 0), 6);
}

TEST(States, ComeBackAsTheRunsThatWentIn) {
    using Run = std::array<std::int64_t, 4>;
    const std::vector<Run> runs = {{0, 0, 130, 200},
                                   {130, 0, 1, 1},
                                   {1LL << 40, 0, 2, 1},
                                   {60, 1, 9, 3},
                                   {5, 1LL << 50, 70'000, 255}};
    detail::StatesBuilder builder(256);
    for (const auto& [x, y, length, state] : runs) {
        builder.add_run(x, y, length, static_cast<int>(state));
    }
    const Cells cells = std::move(builder).build();
    std::vector<Run> found;
    for_each_state_run(cells, *cells.bounds(),
                       [&](std::int64_t x, std::int64_t y, std::int64_t length, int state) {
                           found.push_back({x, y, length, state});
                       });
    EXPECT_EQ(found, runs);
}

TEST(States, AreViewedByTheCommonestInEachPixel) {
    const Universe universe(Pattern({{5, 5, 0, 0, 1, 2}, {2, 5, 0, 6, 0, 0}}, "/2/7"));
    EXPECT_THAT(universe.view_states({0, 1, 4, 1, 0}), testing::ElementsAre(2, 5, 0, 6));
    EXPECT_THAT(universe.view_states({0, 0, 4, 1, 1}), testing::ElementsAre(5, 6, 1, 0));
}

} // namespace
} // namespace vivace::test
