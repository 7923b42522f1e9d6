
#include <gmock/gmock.h>

#include <vivace/objects.hpp>

#include "analysis/objects/shape_rule.hpp"
#include "support/state_rules.hpp"

namespace vivace::detail {
namespace {

using Kind = Identity::Kind;

Pattern random_soup(test::Random& random, const Rule& rule, int width, int height) {
    return test::pattern_of_states(test::random_states(random, width, height, rule.states()), rule);
}

TEST(States, ShapesRunAsTheReferenceEngineDoes) {
    test::Random random(11);
    for (const char* const rule : {"345/2/4", "WireWorld", "LifeSuper", "R3,C3,M1,S4..14,B3..8,NM",
                                   "R2,C2,M0,S3..6,B0..3,NM"}) {
        const Pattern start =
            random_soup(random, rule, 9, 60) | random_soup(random, rule, 9, 9).translated(16, 40);
        const Shape shape = list_cells(PatternAccess::cells(start)).value();
        EXPECT_EQ(to_cells(shape), PatternAccess::cells(start));
        EXPECT_EQ(to_cells(ShapeRule(rule).advanced(shape, 3)),
                  PatternAccess::cells(test::advanced(start, 3)))
            << rule;
    }
}

TEST(States, AShipOfBriansBrain) {
    const Pattern ship = test::pattern_of_states({{1, 2}, {1, 2}}, "/2/3");
    for (int turns = 0; turns < 4; ++turns) {
        const Identity identity = identify(ship.rotated(turns));
        EXPECT_EQ(to_string(identity).substr(0, 32), "c orthogonal spaceship, period 1");
        EXPECT_EQ(std::tuple(identity.apgcode, identity.heat, identity.symmetry),
                  std::tuple("xq1_03_3", 6.0, "D2_+2"));
        EXPECT_FALSE(identity.min_rule);
    }
    const Identity parting = identify(ship | ship.flipped_x().translated(9, 0));
    EXPECT_EQ(parting.objects, (std::vector<ObjectCount>{{"xq1_03_3", "", 2}}));
    EXPECT_EQ(objects(ship).at(0).pattern, ship);
}

TEST(States, AWireWorldLoopOscillatesThoughNoCellComesOrGoes) {
    const Identity loop = identify(
        test::pattern_of_states({{0, 2, 1, 3, 0}, {3, 0, 0, 0, 3}, {0, 3, 3, 3, 0}}, "WireWorld"));
    EXPECT_EQ(std::tuple(loop.kind, loop.period, loop.heat, loop.volatility, loop.mod),
              std::tuple(Kind::oscillator, 8, 3.0, 1.0, 4));
}

TEST(States, SeparateLoopsAreListedThoughTheirJointPeriodIsLong) {
    Pattern loops;
    loops.set_rule("WireWorld");
    std::int64_t top = 0;
    for (const int length : {4, 6, 10, 12}) { // Each has 2 * length + 2 cells, and that period.
        for (int x = 1; x <= length; ++x) {
            loops.set_state(x, top, x <= 2 ? 3 - x : 3);
            loops.set_state(x, top + 2, 3);
        }
        loops.set_state(0, top + 1, 3);
        loops.set_state(length + 1, top + 1, 3);
        top += 6;
    }
    const Identity identity = identify(loops);
    EXPECT_EQ(identity.period, 10'010);
    std::vector<std::string> classes;
    classes.reserve(identity.objects.size());
    for (const ObjectCount& object : identity.objects) {
        classes.push_back(object.apgcode.substr(0, 4));
    }
    EXPECT_THAT(classes, testing::ElementsAre("xp10", "xp14", "xp22", "xp26"));
}

TEST(States, ObjectsThatLieCloseAreSeveralUnlessTheyNeedEachOther) {
    EXPECT_EQ(identify(test::pattern_of({{1, 1, 0, 1, 1}, {1, 1, 0, 1, 1}}, "23/3/3")).objects,
              (std::vector<ObjectCount>{{"xs4_33", "block", 2}}));
    EXPECT_EQ(
        objects(test::pattern_of({{1, 1, 0, 0}, {1, 0, 0, 1}, {0, 0, 1, 1}}, "23/3/3")).at(0).name,
        "aircraft carrier");
    EXPECT_EQ(identify(parse("x = 9, y = 3, rule = 23/3/3\n2o5b2o$o2bobo2bo$2b2ob2o!")).objects,
              (std::vector<ObjectCount>{{"xs6_39c", "aircraft carrier", 2}}));
}

TEST(States, WhatSettlesIsBorneOut) {
    test::Random random(12);
    int settled = 0;
    for (const char* const rule :
         {"345/3/6", "012345/3/4", "23/34/4", "R2,C3,M1,S5..11,B7..8,NM"}) {
        for (int trial = 0; trial < 6; ++trial) {
            Pattern soup = test::pattern_of(test::random_matrix(random, 8, 8), rule);
            const Identity identity = identify(soup, {.limit = 150});
            if (identity.kind == Kind::settles) {
                ++settled;
                const Pattern ash = test::advanced(soup, *identity.settles_at, {});
                EXPECT_EQ(identify(ash).period, identity.period) << rule;
                EXPECT_EQ(identify(ash).settles_at.value_or(ash.generation()), ash.generation());
                EXPECT_EQ(test::advanced(ash, *identity.period * 20, {}).population(),
                          ash.population());
            }
        }
    }
    EXPECT_GT(settled, 6);
}

} // namespace
} // namespace vivace::detail
