#include <algorithm>

#include <gtest/gtest.h>

#include "core/work.hpp"
#include "pattern/cells.hpp"
#include "support/oracle.hpp"

namespace vivace::detail {
namespace {

using PlacedTiles = std::vector<std::tuple<std::int64_t, std::int64_t, Tile>>;

PlacedTiles tiles_in_order(const Cells& cells, const Rect& frame) {
    PlacedTiles tiles;
    cells.for_each_tile(frame, [&](std::int64_t x, std::int64_t y, const Tile& tile) {
        tiles.emplace_back(x, y, tile);
    });
    return tiles;
}

TEST(ThinPatch, ActsAsTheSameCellsInRows) {
    test::Random random(1);
    for (const std::int64_t width : {1, 5, 32}) {
        constexpr std::int64_t height = 9001;
        Bitmap bits(width, height);
        for (Word& row : bits.words().subspan(70, height - 100)) {
            row = random() & low_bits(width);
        }
        const Cells plain = Cells(std::move(bits)).translated(-3, 11);
        Cells thin = Cells::of_rows(width, height, [&](std::int64_t first, std::int64_t count) {
                         return plain.share_bitmap({-3, 11 + first, width, count})->clone();
                     }).translated(-3, 11);

        EXPECT_LE(thin.bytes() * 8, width * (height + word_bits));
        EXPECT_TRUE(thin == plain);
        EXPECT_TRUE(Cells(thin.tree()) == plain);
        EXPECT_EQ(thin.population(), plain.population());
        EXPECT_EQ(thin.bounds(), plain.bounds());
        EXPECT_EQ(thin.digest(), plain.digest());
        for (const Orientation turn : all_orientations) {
            EXPECT_EQ(thin.oriented(turn).digest(), plain.oriented(turn).digest());
        }
        const Rect part{-3, 4000, 3, 2000};
        EXPECT_EQ(thin.cropped(part).digest(), plain.cropped(part).digest());
        const Rect frame{-65, -9, 200, 10'000};
        EXPECT_EQ(tiles_in_order(thin, frame), tiles_in_order(plain, frame));
        for (const std::uint32_t level : {0, 2, 7}) {
            const Viewport viewport{-2, 1, 9, 150, level};
            std::vector<std::uint8_t> drawn(std::size_t{9} * 150);
            std::vector<std::uint8_t> expected = drawn;
            thin.draw(viewport, drawn);
            plain.draw(viewport, expected);
            EXPECT_EQ(drawn, expected);
        }

        const Cells before = thin;
        thin.set(-3, 12, true);
        EXPECT_TRUE(thin.get(-3, 12) && !(thin == before) && before == plain);
    }
}

TEST(ThinPatch, KeepsItsCellsIfOneMoreDoesNotFit) {
    Cells thin = Cells::of_rows(8, 5000, [](std::int64_t, std::int64_t count) {
        Bitmap band(8, count);
        band.set(0, 0);
        return band;
    });
    const Integer before = thin.population();
    const Work work({.memory = 1});
    EXPECT_THROW(thin.set(1'000'000, 0, true), MemoryError);
    EXPECT_EQ(thin.population(), before);
}

} // namespace
} // namespace vivace::detail
