#include <set>

#include <gmock/gmock.h>

#include "analysis/identify/growth.hpp"
#include "analysis/objects/ash.hpp"
#include "analysis/objects/names.hpp"
#include "analysis/objects/separation.hpp"
#include "core/text/phrases.hpp"
#include "engine/recurrence/track_index.hpp"
#include "format/apgcode/apgcode.hpp"
#include "format/names/objects.hpp"
#include "support/cells_of.hpp"
#include "support/oracle.hpp"

namespace vivace::detail {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

Shape drawn(const std::vector<std::string>& picture) {
    return cells_of(test::pattern_of(test::from_picture(picture)));
}

std::vector<std::string> objects_in(const std::vector<std::string>& picture) {
    Catalogue catalogue{Rule()};
    std::vector<std::string> codes;
    for (const Specimen::Part& object : catalogue.periodic(anchored(drawn(picture))).parts) {
        codes.push_back(catalogue.apgcodes()[object.apgcode]);
    }
    return codes;
}

TEST(ShapeRule, AgreesWithTheReferenceEngine) {
    test::Random random(2);
    for (int trial = 0; trial < 200; ++trial) {
        const Rule rule = test::random_rule(random);
        const Pattern start = test::pattern_of(
            test::random_matrix(random, 30, 20, trial % 2 == 0 ? 0.4 : 0.02), rule);
        ASSERT_EQ(ShapeRule(rule).advanced(cells_of(start), 3), cells_of(test::advanced(start, 3)))
            << rule.to_string();
    }
}

TEST(ShapeRule, KnowsTheRulesSymmetries) {
    EXPECT_EQ(ShapeRule("B2-a/S12").turns().size(), 8U);
    EXPECT_EQ(ShapeRule("B2/S34H").turns().size(), 12U);
    for (const char* const rule :
         {"34/2/3H", "B2/S34HHistory", "B2/S34HSuper", "R2,C2,S3-5,B4,NH"}) {
        EXPECT_TRUE(is_hexagonal(rule)) << rule;
    }
    for (const char* const rule : {"B3/S23", "B2/S3V", "B/S", "WireWorld", "R2,C2,S3-5,B4,NN"}) {
        EXPECT_FALSE(is_hexagonal(rule)) << rule;
    }
}

TEST(Separation, SplitsWhatMerelyLiesClose) {
    EXPECT_THAT(objects_in({"OO.OO", "OO.OO"}), ElementsAre("xs4_33", "xs4_33"));
    EXPECT_THAT(
        objects_in({"..OOO..", ".......", "O.....O", "O.....O", "O.....O", ".......", "..OOO.."}),
        ElementsAre("xp2_7", "xp2_7", "xp2_7", "xp2_7"));
    EXPECT_THAT(objects_in({"....O.", "OO.O.O", "OO.OO."}),
                UnorderedElementsAre("xs4_33", "xs5_253"));
}

TEST(Separation, KeepsTogetherWhatNeedsEachOther) {
    EXPECT_THAT(objects_in({"OO..", "O...", "...O", "..OO"}), ElementsAre("xp2_318c"));
    EXPECT_THAT(objects_in({"OO..", "O..O", "..OO"}), ElementsAre("xs6_39c"));
    EXPECT_THAT(objects_in({"OO..", "OO..", "....", "OOOO", "O..O"}), ElementsAre("xs10_32qr"));
    EXPECT_THAT(objects_in({"...O..", ".O...O", "O.....", "O....O", "OOOOO."}),
                ElementsAre("xq4_27dee6"));
}

TEST(Separation, GivesPartsThatRunAloneAsTheyDoTogether) {
    test::Random random(3);
    int splits = 0;
    for (const char* const rule : {"B3/S23", "B3/S12345", "B35/S2345", "B2-a/S12"}) {
        const ShapeRule shape_rule(rule);
        for (int trial = 0; trial < 100; ++trial) {
            const Shape soup = cells_of(test::pattern_of(test::random_matrix(random, 7, 7, 0.35)));
            const Shape ash = shape_rule.advanced(soup, 30);
            const auto orbit = ash.empty() ? std::nullopt : find_orbit(shape_rule, ash, 12, 200);
            if (!orbit) {
                continue;
            }
            const std::vector<Shape> parts = separate(shape_rule, ash, *orbit);
            splits += parts.size() > 1 ? 1 : 0;
            for (std::int64_t generation = 0; generation <= orbit->period; ++generation) {
                Shape together;
                for (const Shape& part : parts) {
                    together = united(together, shape_rule.advanced(part, generation));
                }
                ASSERT_EQ(together, shape_rule.advanced(ash, generation)) << rule;
            }
        }
    }
    EXPECT_GT(splits, 20);
}

TEST(Ash, WaitsForShipsThatWillCollide) {
    const Shape glider = drawn({".O.", "..O", "OOO"});
    const Shape block = drawn({"OO", "OO"});
    const Shape oncoming = turned(glider, {.across = {-1, 0}});
    Catalogue catalogue{Rule()};
    const auto settles = [&](const Shape& other, Point place) {
        return find_ash(catalogue, united(glider, shifted(other, place)), {1, 12}).has_value();
    };
    EXPECT_FALSE(settles(block, {1'000'000, 1'000'000}));
    EXPECT_TRUE(settles(block, {1'000'000, 1'000'050}));
    EXPECT_TRUE(settles(block, {-50, -50}));
    EXPECT_FALSE(settles(oncoming, {1'000'000, 0}));
    EXPECT_TRUE(settles(oncoming, {1'000'000, 50}));
    EXPECT_TRUE(settles(glider, {5, 0}));
}

TEST(TrackIndex, AgreesWithTryingEveryTrack) {
    test::Random random(7);
    const auto below = [&](int end) { return static_cast<double>(random() % end); };
    std::vector<Track> tracks(600);
    for (Track& track : tracks) {
        for (Track::Axis* const axis : {&track.x, &track.y}) {
            const double low = below(8000);
            *axis = {low, low + below(20), (below(3) - 1) / (axis == &track.x ? 4 : 6)};
        }
    }
    TrackIndex index(tracks);
    std::size_t meetings = 0;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        const bool meets = std::ranges::any_of(tracks, [&](const Track& other) {
            return &other != &tracks[i] && tracks[i].meets(other, 2);
        });
        ASSERT_EQ(index.any_meets(i, 2), meets) << i;
        meetings += meets ? 1 : 0;
    }
    EXPECT_THAT(meetings, testing::AllOf(testing::Gt(60), testing::Lt(540)));
}

TEST(Trend, IsTheLongestPatternInTheChanges) {
    std::vector<std::int64_t> populations = {90, 3, 41};
    for (int generation = 0; generation < 100; ++generation) {
        populations.push_back(10 + (5 * (generation / 25)));
    }
    const Trend trend = find_trend(populations).value();
    EXPECT_EQ(std::tuple(trend.period, trend.rise, trend.length), std::tuple(25, 5, 99));
    EXPECT_FALSE(find_trend(std::span(populations).first(10)));
}

TEST(Names, AreDistinctAndGoWithCanonicalCodes) {
    const ShapeRule life{Rule()};
    std::set<std::string> keys;
    for (const auto& [name, apgcode] : named_objects()) {
        const Shape shape = list_cells(decode_apgcode(apgcode)).value();
        EXPECT_EQ(apgcode_of(life, shape, find_orbit(life, shape, 200, 2000).value()), apgcode);
        EXPECT_EQ(common_name(life, apgcode), name);
        EXPECT_TRUE(keys.insert(name_key(name)).second) << name;
    }
}

TEST(Names, HoldWhereAnObjectRunsAsInLife) {
    EXPECT_EQ(common_name(ShapeRule("B36/S23"), "xq4_153"), "glider");
    EXPECT_EQ(common_name(ShapeRule("B3/S013"), "xp2_7"), "");
    EXPECT_EQ(common_name(ShapeRule(Rule()), "xs13_25960ui"), "");
}

} // namespace
} // namespace vivace::detail
