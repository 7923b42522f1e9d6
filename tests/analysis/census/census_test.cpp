#include <vivace/census.hpp>

#include <algorithm>
#include <map>

#include <gtest/gtest.h>

#include <vivace/error.hpp>
#include <vivace/identify.hpp>
#include <vivace/io.hpp>
#include <vivace/soup.hpp>

#include "analysis/census/fleet.hpp"
#include "analysis/census/tally.hpp"
#include "analysis/soup/symmetry.hpp"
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
        counts[object.apgcode] += object.count;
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
            Ash ships;
            fleet.add_ships(generation, ships);
            has_flown = has_flown || (generation < 300 && !ships.empty());
            Arena::advance(std::array{&arena}, Arena::round_length);
        }
        Shape cells;
        arena.list(arena.extent(), cells);
        Ash ships;
        fleet.add_ships(640, ships);
        cells = united(cells, ash_at(catalogue.shape_rule(), ships, 0));
        EXPECT_TRUE(has_flown);
        EXPECT_EQ(cells, ShapeRule(Rule()).advanced(cells_of(start), 640)) << lane;
    }
}

/// What a census must be, by `identify` on each of its soups, all of which settle.
Census identified(std::uint64_t soups, const CensusOptions& options) {
    Census total;
    for (std::uint64_t number = options.first; number < options.first + soups; ++number) {
        Pattern pattern = soup(options.width, options.height,
                               {.seed = options.seed + std::to_string(number),
                                .density = options.density,
                                .symmetry = options.symmetry,
                                .rule = options.rule,
                                .inflations = options.inflations});
        pattern.set_grid({});
        const Identity identity = identify(pattern, {.universe = {.threads = 1}});
        EXPECT_NE(identity.kind, Identity::Kind::unknown) << number;
        total.longest.push_back({number, identity.settles_at.value_or(0).to_int64()});
        const bool is_one_object = identity.objects.empty() && !identity.apgcode.empty();
        for (const auto& [apgcode, count] :
             is_one_object ? Counts{{identity.apgcode, 1}} : counts_of(identity.objects)) {
            total.objects.push_back({.apgcode = apgcode, .count = count});
            if (std::ssize(total.samples[apgcode]) < options.samples) {
                total.samples[apgcode].push_back(number);
            }
        }
    }
    std::ranges::stable_sort(total.longest, std::greater(), &Census::Lifespan::settles_at);
    total.longest.resize(options.longest);
    return total;
}

void expect_as_identified(std::uint64_t soups, const CensusOptions& options) {
    const Census expected = identified(soups, options);
    const Census found = census(soups, options);
    EXPECT_EQ(found.unsettled, 0U);
    EXPECT_EQ(counts_of(found.objects), counts_of(expected.objects));
    EXPECT_EQ(found.samples, expected.samples);
    EXPECT_EQ(found.longest, expected.longest);
}

TEST(Census, AgreesWithIdentifyInEverySortOfRule) {
    for (const char* const rule : {"B3/S23", "B36/S125", "B2-a/S12", "B013468/S02",
                                   "B0123478/S01234678", "B2/S34H", "23/3/4", "12/34/3"}) {
        SCOPED_TRACE(rule);
        expect_as_identified(8, {.seed = "x", .rule = rule, .samples = 8, .longest = 8});
    }
}

TEST(Census, AgreesWithIdentifyUnderEverySymmetry) {
    for (int index = 0; index <= static_cast<int>(Symmetry::rows_1x256); ++index) {
        const auto symmetry = static_cast<Symmetry>(index);
        SCOPED_TRACE(SoupSymmetry{symmetry}.name());
        expect_as_identified(
            3, {.seed = "y", .first = 7, .symmetry = symmetry, .samples = 3, .longest = 3});
    }
    expect_as_identified(2, {.symmetry = Symmetry::d2_x, .inflations = 1, .longest = 2});
}

TEST(Census, AgreesWithIdentifyAtOtherSizesAndDensities) {
    expect_as_identified(40, {.width = 4, .height = 3, .samples = 2, .longest = 40});
    expect_as_identified(3, {.width = 70, .height = 9, .density = 0.3, .longest = 3});
    expect_as_identified(2, {.width = 1500, .height = 2, .longest = 2}); // Wider than the arena.
    expect_as_identified(2, {.density = 0, .longest = 2});
}

TEST(Census, ListsTheLongestLivedWithoutTimingTheRest) {
    expect_as_identified(60, {.seed = "long", .threads = 1, .samples = 2, .longest = 4});
}

TEST(Census, FollowsASoupThroughALongCalm) {
    // By Golly, it has 646 cells from generation 3,700 to 4,000; then a glider hits, leaving 641.
    Integer cells;
    for (const Census::Object& object : census(1, {.seed = "bench", .first = 2706}).objects) {
        cells += parse(object.apgcode).population() * object.count;
    }
    EXPECT_EQ(cells, 641);
}

TEST(Census, IsTheSameOnAnyThreadsInAnyParts) {
    const auto take = [](std::uint64_t first, std::uint64_t soups, int threads) {
        return census(
            soups,
            {.seed = "split", .first = first, .threads = threads, .samples = 3, .longest = 2});
    };
    const Census whole = take(0, 400, 1);
    EXPECT_EQ(whole.soups, 400U);
    EXPECT_EQ(take(0, 400, 3), whole);
    test::for_each_simd([&] {
        Census parts;
        parts += take(123, 277, 1);
        parts += take(0, 123, 1);
        EXPECT_EQ(parts, whole);
    });
}

TEST(Census, CutsListsToTheShorterLimitWhenAdded) {
    Census sum = census(9, {.samples = 5, .longest = 1});
    sum += census(9, {.first = 9, .samples = 2, .longest = 4});
    EXPECT_EQ(sum, census(18, {.samples = 2, .longest = 1}));
}

TEST(Census, RefusesWhatItCannotDo) {
    EXPECT_THROW(census(1, {.width = 0}), Error);
    EXPECT_THROW(census(1, {.width = 1025, .height = 1024}), Error);
    EXPECT_THROW(census(1, {.width = 600, .height = 600, .symmetry = Symmetry::d8_1}), Error);
    EXPECT_THROW(census(1, {.width = 9, .symmetry = Symmetry::d2_x}), Error);
    EXPECT_THROW(census(1, {.density = 2}), Error);
    EXPECT_THROW(census(1, {.samples = 0}), Error);
    EXPECT_THROW(census(1, {.longest = -1}), Error);
}

TEST(Census, ThreadsLeaveNoGapWhenCancelled) {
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
    CensusOptions options{.seed = "a b\n\xff",
                          .rule = "B36/S23",
                          .first = 5,
                          .width = 9,
                          .height = 9,
                          .density = 0.1 + 0.2,
                          .symmetry = Symmetry::d2_x,
                          .inflations = 1,
                          .samples = 2,
                          .longest = 2};
    SavedCensus saved{options, census(4, options)};
    options.rule = "B2/S";
    saved.census += census(1, options);
    CensusAccess::add(saved.census, Heading::haul, "messless_5h", {3, {6, 7}});
    const std::string text = format_census(saved);
    const SavedCensus read = parse_census(text, "file");
    const auto fields = [](const CensusOptions& of) {
        return std::tie(of.seed, of.rule, of.first, of.width, of.height, of.density, of.symmetry,
                        of.inflations, of.samples, of.longest);
    };
    EXPECT_EQ(fields(read.options), fields(saved.options));
    EXPECT_EQ(read.census, saved.census);
    for (std::size_t i = 0; i < text.size(); ++i) {
        std::string damaged = text;
        damaged[i] ^= 1;
        EXPECT_THROW(parse_census(damaged, "file"), Error) << i;
        EXPECT_THROW(parse_census(text.substr(0, i), "file"), Error) << i;
    }
}

} // namespace
} // namespace vivace::detail
