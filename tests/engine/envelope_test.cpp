#include <vivace/envelope.hpp>

#include <gtest/gtest.h>

#include <vivace/error.hpp>

#include "support/cell_list.hpp"

namespace vivace::test {
namespace {

Pattern envelope_cell_by_cell(Pattern pattern, int generations) {
    Pattern all = pattern;
    for (; generations > 0; --generations) {
        pattern = advanced_cell_by_cell(pattern, 1);
        all = all | pattern;
    }
    return all;
}

TEST(Envelope, IsTheUnionOfTheGenerationsOnEveryGrid) {
    Random random(1);
    for (int round = 0; round < 45; ++round) {
        const bool life = round % 3 == 0;
        const Grid grid = random_space(random, round % 2 == 0 ? 40 : 1'000'000);
        const Pattern start = random_patches(random, life ? Rule() : random_rule(random), grid);
        const auto generations = static_cast<int>(between(random, 0, life ? 300 : 12));
        const Pattern expected = envelope_cell_by_cell(start, generations);
        EXPECT_EQ(envelope(start, generations), expected);
        const Engine forced = grid.is_unbounded() ? Engine::hash : Engine::sparse;
        EXPECT_EQ(envelope(start, generations, {.engine = forced}), expected);
    }
}

TEST(Envelope, StopsGrowingOnceTheCellsComeBack) {
    const Integer huge = Integer::parse("10^30");
    const Pattern pentadecathlon = placed(from_picture({"..O....O..", "OO.OOOO.OO", "..O....O.."}));
    EXPECT_EQ(envelope(pentadecathlon, huge), envelope_cell_by_cell(pentadecathlon, 15));
    Pattern glider = placed(from_picture({".O.", "..O", "OOO"}));
    glider.set_grid({11, 11, Edges::wrap});
    EXPECT_EQ(envelope(glider, huge), envelope_cell_by_cell(glider, 44));
}

TEST(Envelope, HeedsMemoryAndCancelling) {
    const Pattern glider = placed(from_picture({".O.", "..O", "OOO"}));
    const Integer huge = Integer::parse("10^30");
    EXPECT_THROW(envelope(glider, huge, {.memory = 100'000}), MemoryError);
    EXPECT_THROW(envelope(glider, huge, {}, [](const Progress&) { return false; }), Cancelled);
    EXPECT_THROW(envelope(glider, -1), Error);
}

} // namespace
} // namespace vivace::test
