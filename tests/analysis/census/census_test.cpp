#include <vivace/census.hpp>

#include <map>

#include <gtest/gtest.h>

#include <vivace/error.hpp>
#include <vivace/identify.hpp>
#include <vivace/io.hpp>
#include <vivace/soup.hpp>

#include "analysis/census/fleet.hpp"
#include "job/checkpoint/census_file.hpp"
#include "support/cells_of.hpp"
#include "support/oracle.hpp"

namespace vivace::detail {
namespace {

using Counts = std::map<std::string, std::uint64_t>;

template <class Object>
Counts counts_of(const std::vector<Object>& objects) {
    Counts counts;
    for (const Object& object : objects) {
        counts[object.apgcode] = object.count;
    }
    return counts;
}

TEST(Fleet, PutsAShipBackBeforeItMeetsAnything) {
    const Pattern glider = test::pattern_of(test::from_picture({".O.", "..O", "OOO"}));
    const Pattern block = test::pattern_of(test::from_picture({"OO", "OO"}));
    for (std::int64_t lane = -12; lane <= 12; lane += 3) {
        const Pattern start = glider.translated(700, 700) | block.translated(800 + lane, 800);
        Catalogue catalogue{Rule()};
        Arena arena{TwoStateRule()};
        Fleet fleet(arena, catalogue);
        arena.flip(cells_of(glider.translated(700, 700)));
        arena.flip(cells_of(block.translated(800 + lane, 800)));
        fleet.clear();
        bool has_flown = false;
        for (std::int64_t generation = 0; generation < 640; generation += Arena::round_length) {
            if (generation % Arena::longest_run == 0) {
                fleet.recruit(generation);
            }
            ASSERT_TRUE(fleet.renew(generation, generation + Arena::round_length));
            has_flown = has_flown || (generation < 300 && !fleet.ships().empty());
            arena.advance(Arena::round_length);
        }
        Shape cells;
        arena.list(arena.extent(), cells);
        for (const Fleet::Ship& ship : fleet.ships()) {
            cells = united(cells, fleet.cells_of(ship, 640));
        }
        EXPECT_TRUE(has_flown);
        EXPECT_EQ(cells, ShapeRule(Rule()).advanced(cells_of(start), 640)) << lane;
    }
}

TEST(Census, AgreesWithIdentifySoupBySoup) {
    for (const char* const rule :
         {"B3/S23", "B36/S125", "B2-a/S12", "B013468/S02", "B0123478/S01234678", "B2/S34H"}) {
        for (std::uint64_t number = 0; number < 8; ++number) {
            Pattern pattern = soup(16, 16, {.seed = "x" + std::to_string(number), .rule = rule});
            pattern.set_grid({});
            const Identity identity = identify(pattern);
            ASSERT_NE(identity.kind, Identity::Kind::unknown) << rule << ' ' << number;
            const Counts expected = identity.apgcode.empty() ? counts_of(identity.objects)
                                                             : Counts{{identity.apgcode, 1}};
            EXPECT_EQ(counts_of(census(1, {"x", rule, number}).objects), expected)
                << rule << ' ' << number;
        }
    }
}

TEST(Census, FollowsASoupThroughALongCalm) {
    // By Golly, it has 646 cells from generation 3,700 to 4,000; then a glider hits, leaving 641.
    Integer cells;
    for (const Census::Object& object : census(1, {.seed = "bench", .first = 2706}).objects) {
        cells += parse(object.apgcode).population() * object.count;
    }
    EXPECT_EQ(cells, 641);
}

TEST(Census, IsTheSameHoweverItIsSplitAndRun) {
    const Census whole = census(600, {.seed = "split", .threads = 1});
    EXPECT_EQ(whole.soups, 600U);
    EXPECT_EQ(census(600, {.seed = "split", .threads = 3}), whole);
    test::for_each_simd([&] {
        Census parts = census(477, {.seed = "split", .first = 123});
        parts += census(123, {.seed = "split"});
        EXPECT_EQ(parts, whole);
    });
}

TEST(Census, LeavesNoGapWhenCancelled) {
    const auto stop = [](const Progress& progress) { return progress.done < 50; };
    const Census partial = census(1'000'000'000, {.seed = "stop", .threads = 3, .progress = stop});
    ASSERT_LT(partial.soups, 1'000'000U);
    EXPECT_EQ(partial, census(partial.soups, {.seed = "stop"}));
}

TEST(Census, CountsExplosionsApart) {
    const Census result = census(12, {.rule = "B2/S"});
    EXPECT_EQ(result.unsettled, 12U);
    EXPECT_EQ(result.unsettled_soups, (std::vector<std::uint64_t>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
    EXPECT_TRUE(result.objects.empty());
}

TEST(CensusFile, ComesBackWholeOrNotAtAll) {
    SavedCensus saved{"a b\n\xff", "B36/S23", census(20, {.rule = "B36/S23"})};
    saved.census += census(2, {.rule = "B2/S"});
    const std::string text = format_census(saved);
    const SavedCensus read = parse_census(text, "file");
    EXPECT_EQ(std::tie(read.seed, read.rule, read.census),
              std::tie(saved.seed, saved.rule, saved.census));
    for (std::size_t i = 0; i < text.size(); ++i) {
        std::string damaged = text;
        damaged[i] ^= 1;
        EXPECT_THROW(parse_census(damaged, "file"), Error) << i;
        EXPECT_THROW(parse_census(text.substr(0, i), "file"), Error) << i;
    }
}

} // namespace
} // namespace vivace::detail
