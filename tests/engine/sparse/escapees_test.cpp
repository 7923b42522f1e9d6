#include "engine/sparse/escapees.hpp"

#include <gtest/gtest.h>

#include "support/cell_list.hpp"

namespace vivace::test {
namespace {

constexpr UniverseOptions on_tiles{.engine = Engine::sparse, .threads = 1};
constexpr UniverseOptions on_hash{.engine = Engine::hash, .threads = 1};

Pattern south_east_glider() {
    return placed(from_picture({".O.", "..O", "OOO"}));
}

/// Steps beside HashLife, which knows nothing of gliders, and compares every answer.
void expect_to_follow_hash(Random& random, const Pattern& start, int calls, int longest_step) {
    Universe tiles(start, on_tiles);
    Universe hash(start, on_hash);
    for (; calls > 0; --calls) {
        const std::int64_t step = between(random, 1, calls % 2 == 0 ? longest_step : 3);
        tiles.advance(step);
        hash.advance(step);
        ASSERT_EQ(tiles.population(), hash.population());
        ASSERT_EQ(tiles.bounds(), hash.bounds());
        ASSERT_TRUE(tiles.snapshot() == hash.snapshot()) << tiles.generation();
        const Rect bounds = tiles.bounds().value_or(Rect{});
        const auto level = static_cast<std::uint32_t>(between(random, 0, 6));
        const Viewport viewport{(bounds.x >> level) + 1, (bounds.y >> level) - 1, 90, 70, level};
        ASSERT_EQ(tiles.view(viewport), hash.view(viewport));
    }
}

TEST(Escapees, SoupsRunAsIfNoGliderLeftTheTiles) {
    Random random(1);
    for (const Rule rule : {"B3/S23", "B36/S23", "B38/S238", "B3/S2-i34q"}) {
        for (int round = 0; round < 5; ++round) {
            Pattern soup = placed(random_matrix(random, 50, 50));
            soup.set_rule(rule);
            expect_to_follow_hash(random, soup, 10, 1500);
        }
    }
}

TEST(Escapees, GlidersThatMeetOrGrazeFarFromTheRest) {
    Random random(2);
    const Pattern block = placed(from_picture({"OO", "OO"}));
    for (int round = 0; round < 150; ++round) {
        // They all arrive about one place at generation 2,000.
        Pattern start = block.translated(between(random, -900, 900), between(random, -900, 900));
        for (int count = 0; count < 2 + (round % 2); ++count) {
            const Pattern one = advanced_cell_by_cell(south_east_glider(), round % (count + 3));
            start = start | one.translated(between(random, -508, -492), between(random, -508, -492))
                                .rotated(static_cast<int>(between(random, 0, 3)));
        }
        EXPECT_EQ(advanced(start, 2600, on_tiles), advanced(start, 2600, on_hash));
    }
}

TEST(Escapees, GlidersMeetWhereDoublesAreCoarse) {
    const Pattern block = placed(from_picture({"OO", "OO"}));
    const Integer far = Integer::power_of_two(59);
    for (int miss = -20; miss <= 20; ++miss) {
        const Pattern pair = south_east_glider().translated(-500, -500) |
                             south_east_glider().translated(miss - 500, -500).rotated(1);
        const Pattern start = block | pair.translated(far + (37 * miss), -far);
        EXPECT_TRUE(advanced(start, 2600, on_tiles) == advanced(start, 2600, on_hash)) << miss;
    }
}

TEST(Escapees, TwoLongStreamsLeaveTheTiles) {
    constexpr std::size_t length = 1000;
    constexpr std::array<std::uint64_t, 3> south_east = {0b010, 0b100, 0b111};
    constexpr std::array<std::uint64_t, 3> south_west = {0b010, 0b001, 0b111};
    detail::sparse::TileMap map(64 << 20, false);
    for (std::int64_t y = 10; y <= std::int64_t{length} * 10; y += 10) {
        map.flip({y, y}, south_east, 3, 0);
        map.flip({-y, y}, south_west, 3, 0);
    }
    detail::sparse::Escapees escapees{detail::TwoStateRule(Rule())};
    escapees.review(map, 0);
    EXPECT_EQ(escapees.size(), 2 * length);
}

TEST(Escapees, AFasterShipCatchesOneUp) {
    const Pattern eastward = placed(from_picture({"O..O.", "....O", "O...O", ".OOOO"}));
    for (int miss = -9; miss <= 9; miss += 3) {
        const Pattern start = eastward | south_east_glider().translated(1500, miss - 1500);
        const Pattern end = advanced(start, 6500, on_tiles);
        EXPECT_EQ(end, advanced(start, 6500, on_hash));
        EXPECT_TRUE(miss != 0 || end.population() != start.population());
    }
}

TEST(Escapees, AMethuselahReachesAnyGenerationAtOnce) {
    const Pattern r_pentomino = placed(from_picture({".OO", "OO.", ".O."}));
    Universe tiles(r_pentomino, on_tiles);
    Universe hash(r_pentomino, on_hash);
    for (const char* const step : {"1000000001", "10^17", "10^30", "3", "10^30"}) {
        tiles.advance(Integer::parse(step));
        hash.advance(Integer::parse(step));
        EXPECT_EQ(tiles.population(), 116);
        EXPECT_EQ(tiles.bounds(), hash.bounds());
        EXPECT_TRUE(tiles.snapshot() == hash.snapshot());
    }
}

TEST(Escapees, SoDoTwoThatAreFarApart) {
    const Pattern r_pentomino = placed(from_picture({".OO", "OO.", ".O."}));
    const Pattern two = r_pentomino | r_pentomino.translated(Integer::power_of_two(59), 0);
    Universe tiles(two, on_tiles);
    int reports = 0;
    EXPECT_TRUE(tiles.advance(1'000'000'000'000, [&](const Progress&) { return ++reports < 200; }));
    EXPECT_EQ(tiles.population(), 2 * 116);
}

TEST(Escapees, TheRuleSaysWhatAGliderIs) {
    using detail::sparse::GliderForms;
    const auto count = [](const Rule& rule) {
        const GliderForms forms{detail::TwoStateRule(rule)};
        int found = 0;
        for (unsigned cells = 0; cells < 512; ++cells) {
            found += forms.recognise({{}, cells}, 0) ? 1 : 0;
        }
        return found;
    };
    EXPECT_EQ(count("B3/S23"), 4 * 4);
    EXPECT_EQ(count("B3/S2"), 0);
}

} // namespace
} // namespace vivace::test
