#include <vivace/identify.hpp>

#include <algorithm>
#include <set>

#include <gtest/gtest.h>

#include <vivace/error.hpp>
#include <vivace/io.hpp>

#include "support/oracle.hpp"

namespace vivace {
namespace {

using Kind = Identity::Kind;

Pattern sketch(const std::vector<std::string>& picture, const Rule& rule = {}) {
    return test::pattern_of(test::from_picture(picture), rule);
}

Pattern southeast_glider() {
    return sketch({".O.", "..O", "OOO"});
}

TEST(Identify, GivesOneCodeForEveryPhaseAndOrientation) {
    for (const std::string code : {"xs7_178c", "xp15_4r4z4r4", "xq4_27dee6"}) {
        for (int turn = 0; turn < 8; ++turn) {
            const Pattern turned = test::advanced(parse(code), turn).rotated(turn);
            EXPECT_EQ(identify(turn < 4 ? turned : turned.flipped_x()).apgcode, code);
        }
    }
}

TEST(Identify, TurnsAnObjectOnlyAsItsRuleAllows) {
    // NW and SE are neighbours on the hexagonal grid, but NE and SW are not.
    const Identity pair = identify(sketch({"O.", ".O"}, "B/S01H"));
    const Identity apart = identify(sketch({".O", "O."}, "B/S01H"));
    EXPECT_EQ(pair.apgcode, "xs2_3");
    EXPECT_EQ(apart.apgcode, "xs2_14");
    EXPECT_EQ(apart.objects, (std::vector<ObjectCount>{{"xs1_1", "", 2}}));
}

TEST(RulesNear, EachDiffersInOneOfHenselsTransitions) {
    std::set<std::string> near;
    for (const Rule& rule : rules_near(Rule())) {
        near.insert(rule.to_string());
    }
    EXPECT_EQ(near.size(), 102U);
    for (const char* rule : {"B03/S23", "B38/S23", "B3-q/S23", "B2a3/S23", "B3/S2-i3", "B3/S023"}) {
        EXPECT_TRUE(near.contains(rule)) << rule;
    }
    EXPECT_EQ(std::ranges::count(rules_near("345/2/4"), Rule("345/2-a/4")), 1);
    EXPECT_THROW(rules_near("B2/S34H"), Error);
    EXPECT_THROW(rules_near("WireWorld"), Error);
}

TEST(Identify, CountsFromThePatternsOwnGeneration) {
    Pattern late = parse("diehard").translated(Integer::power_of_two(100), -7);
    late.set_generation(Integer::power_of_two(70));
    EXPECT_EQ(identify(late).settles_at, Integer::power_of_two(70) + 130);
}

TEST(Identify, NeverCallsACollisionCourseSettled) {
    const Pattern doomed = southeast_glider() | sketch({"OO", "OO"}).translated(500, 500);
    EXPECT_EQ(identify(doomed, {.limit = 1000}).kind, Kind::unknown);
    EXPECT_GT(identify(doomed).settles_at.value(), 1900);

    const Identity parting = identify(southeast_glider() | sketch({"OOO"}).translated(-20, 0));
    EXPECT_EQ(parting.kind, Kind::settles);
    EXPECT_EQ(parting.settles_at, 0);
}

TEST(Identify, NeverCallsAGunThatFeedsADistantEaterGrowing) {
    const Pattern gun = parse("x=36,y=9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$"
                              "2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!");
    const Identity free = identify(gun);
    EXPECT_EQ(std::tuple(free.kind, free.period, free.growth, free.dx),
              std::tuple(Kind::grows, 30, 5, 0));

    const Pattern eater = sketch({"OO..", "O.O.", "..O.", "..OO"}).translated(334, 320);
    const Identity fed = identify(gun | eater);
    EXPECT_EQ(std::tuple(fed.kind, fed.period), std::tuple(Kind::settles, 30));
    EXPECT_EQ(identify(gun | eater, {.limit = 500}).kind, Kind::unknown);
}

TEST(Identify, KnowsThePeriodOfManyOscillatorsWithoutRunningIt) {
    Pattern row;
    int x = 0;
    for (const char* const code : {"xp8_gk2gb3z11", "xp14_j9d0d9j", "xp15_4r4z4r4"}) {
        row = row | parse(code).translated(x += 40, 0);
    }
    const Identity identity = identify(row);
    EXPECT_EQ(std::tuple(identity.kind, identity.period), std::tuple(Kind::oscillator, 840));
}

TEST(Identify, FindsTheCycleOfAnyBoard) {
    test::Random random(4);
    for (int trial = 0; trial < 150; ++trial) {
        const Grid grid = test::random_grid(random, 4, 3);
        Pattern board =
            test::pattern_of(test::random_matrix(random, 4, 3), test::random_rule(random), grid);
        board.set_generation(trial % 2);
        const std::ptrdiff_t stride = board.rule().has_b0() && !board.rule().next(511) ? 2 : 1;

        std::vector<Pattern> history = {board};
        std::ptrdiff_t start = -1;
        while (start < 0 && history.back().population() != 0) {
            history.push_back(test::advanced(history.back(), 1));
            for (std::ptrdiff_t i = std::ssize(history) - 1 - stride; i >= 0; i -= stride) {
                start = history[i] == history.back() ? i : start;
            }
        }
        SCOPED_TRACE(testing::PrintToString(board));
        const Identity identity = identify(board);
        if (start >= 0) {
            EXPECT_EQ(identity.kind == Kind::settles, start > 0);
            EXPECT_EQ(identity.settles_at, history[start].generation());
            EXPECT_EQ(identity.period, std::ssize(history) - 1 - start);
        } else if (history.size() > 1) {
            EXPECT_EQ(identity.kind, Kind::dies);
            EXPECT_EQ(identity.settles_at, history.back().generation());
        }
    }
}

TEST(Identify, SaysOnlyWhatTheFutureBearsOut) {
    test::Random random(5);
    int settled = 0;
    for (const char* const rule : {"B3/S23", "B36/S125", "B2-a/S12", "B026/S1", "B0124/S0"}) {
        for (int trial = 0; trial < 12; ++trial) {
            Pattern soup = test::pattern_of(test::random_matrix(random, 6, 6), rule);
            soup.set_generation(trial % 2);
            const Identity identity = identify(soup, {.limit = 200});
            if (identity.kind != Kind::settles) {
                continue;
            }
            ++settled;
            const Pattern ash = test::advanced(soup, *identity.settles_at - soup.generation(), {});
            const Pattern later = test::advanced(ash, *identity.period * 1000, {});
            EXPECT_EQ(later.population(), ash.population()) << rule;
            EXPECT_EQ(identify(later).period, identity.period) << rule;
        }
    }
    EXPECT_GT(settled, 20);
}

TEST(Identify, FollowsAShipAlongATube) {
    Pattern ship = southeast_glider();
    ship.set_grid(Grid::parse("T0,10"));
    const Identity identity = identify(ship);
    EXPECT_EQ(std::tuple(identity.kind, identity.period, identity.dx, identity.dy),
              std::tuple(Kind::spaceship, 40, 10, 0));
}

TEST(Identify, ListsTheObjectsOfWhatIsSeveral) {
    const Pattern fleet = southeast_glider() | southeast_glider().translated(50, 0);
    EXPECT_EQ(identify(fleet).objects, (std::vector<ObjectCount>{{"xq4_153", "glider", 2}}));
    EXPECT_EQ(identify(parse("xs8_rr")).objects,
              (std::vector<ObjectCount>{{"xs4_33", "block", 2}}));
    EXPECT_TRUE(identify(parse("pulsar")).objects.empty());
}

TEST(Identify, LeapsToAPeriodThatNoRunCouldStepThrough) {
    // A glider shuttles between two pentadecathlons. By the Life Lexicon's entry "relay", pulling
    // them apart gives the periods 60 + 120 n.
    const Pattern pentadecathlon = parse("pentadecathlon");
    const Pattern near = pentadecathlon.translated(0, 4) | parse("2o$b2o$o!").translated(16, 1);
    const Pattern far = pentadecathlon.translated(25, 0);
    constexpr std::int64_t n = 100'003;
    const Pattern relay = near | far.translated(15 * n, -15 * n);
    const Identity identity = identify(relay, {.limit = 1'000'000'000});
    EXPECT_EQ(std::tuple(identity.kind, identity.period),
              std::tuple(Kind::oscillator, 60 + (120 * n)));
}

TEST(Identify, HoldsItsMemoryLimit) {
    test::Random random(6);
    const Pattern board(test::random_matrix(random, 1024, 1024));
    EXPECT_THROW(identify(board, {.limit = 5, .universe = {.memory = 200'000}}), MemoryError);
    EXPECT_EQ(identify(board, {.limit = 5, .universe = {.memory = 8 << 20}}).kind, Kind::unknown);

    const Pattern parting =
        southeast_glider() | parse("block").tiled(50, 50, 4, 4).translated(-300, 0);
    EXPECT_EQ(identify(parting, {.limit = 40}).kind, Kind::settles);
    EXPECT_TRUE(identify(parting, {.limit = 40, .universe = {.memory = 4 << 20}})
                    .evidence.ends_with("more memory"));
}

TEST(Identify, CanBeCancelledAndRefusesANegativeLimit) {
    const auto stop = [](const Progress&) { return false; };
    EXPECT_EQ(identify(parse("r-pentomino"), {.progress = stop}).kind, Kind::unknown);
    EXPECT_THROW(identify(southeast_glider(), {.limit = -1}), Error);
}

} // namespace
} // namespace vivace
