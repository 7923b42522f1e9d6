#include <vivace/objects.hpp>

#include <gmock/gmock.h>

#include <vivace/error.hpp>
#include <vivace/io.hpp>

#include "core/topology.hpp"
#include "format/names/objects.hpp"
#include "support/oracle.hpp"

namespace vivace {
namespace {

std::vector<std::string> names_in(const Pattern& pattern, const ObjectsOptions& options = {}) {
    std::vector<std::string> names;
    for (const Object& object : objects(pattern, options)) {
        names.emplace_back(object.name.empty() ? to_string(object.kind) : object.name);
    }
    return names;
}

Pattern cornered(const Pattern& pattern, std::int64_t x, std::int64_t y) {
    const Rect bounds = pattern.bounds().value();
    return pattern.translated(x - bounds.x, y - bounds.y);
}

TEST(Objects, PlantedOnesAreFoundExactly) {
    constexpr std::int64_t spacing = 80;
    test::Random random(9);
    Pattern garden = parse("r-pentomino").translated(-spacing, -spacing);
    std::vector<std::pair<Pattern, Identity>> planted;
    for (const auto& [name, apgcode] : detail::named_objects()) {
        const auto place = std::ssize(planted);
        const Pattern turned =
            test::advanced(parse(name), random() % 30, {}).rotated(static_cast<int>(random() % 4));
        const Pattern one = cornered(turned, 0, place * spacing);
        const Identity identity = identify(one);
        EXPECT_EQ(identity.apgcode, apgcode) << name;
        if (identity.objects.empty()) {
            planted.emplace_back(one, identity);
            garden = garden | one;
        }
    }
    const std::vector<Object> found = objects(garden);
    ASSERT_GT(planted.size(), 300U);
    EXPECT_EQ(found.front().kind, Identity::Kind::unknown);
    ASSERT_EQ(found.size(), planted.size() + 1);
    for (std::size_t i = 0; i < planted.size(); ++i) {
        const auto& [cells, identity] = planted[i];
        const Object& object = found[i + 1];
        EXPECT_EQ(object.pattern, cells) << identity.name;
        EXPECT_EQ(std::tuple(object.name, object.kind, object.bounds, object.period, object.dx),
                  std::tuple(identity.name, identity.kind, cells.bounds(), identity.period,
                             identity.dx.value_or(0)));
    }
}

TEST(Objects, EveryPhaseIsOneObjectEvenBesideChaos) {
    for (const char* const code : {"xp15_4r4z4r4", "xq4_27deee6", "xp30_w33z8kqrqk8zzzx33"}) {
        Pattern phase = parse(code);
        const std::string name = identify(phase).name;
        for (int generation = 0; generation < 30; ++generation) {
            phase = cornered(test::advanced(phase, 1), 0, 0);
            EXPECT_THAT(names_in(phase | parse("r-pentomino").translated(-19, 5), {.limit = 60}),
                        testing::UnorderedElementsAre(name, "unknown"))
                << generation;
        }
    }
}

TEST(Objects, HoldEachCellOnceAndAgreeWithIdentifyOnAsh) {
    test::Random random(10);
    for (const char* const rule : {"B3/S23", "B36/S125", "B026/S1"}) {
        const Pattern soup = test::pattern_of(test::random_matrix(random, 12, 12), rule);
        const Identity identity = identify(soup, {.limit = 5000});
        for (const int generation : {0, 10, 60, 6000}) {
            if (generation > 60 && identity.kind != Identity::Kind::settles) {
                continue;
            }
            const Pattern later = test::advanced(soup, generation, {});
            Pattern rest = later;
            std::map<std::string, std::uint64_t> counts;
            for (const Object& object : objects(later)) {
                ASSERT_EQ(object.pattern & rest, object.pattern);
                rest = rest - object.pattern;
                ++counts[object.apgcode];
                if (object.period) {
                    EXPECT_EQ(test::advanced(object.pattern, *object.period),
                              object.pattern.translated(*object.dx, *object.dy));
                }
            }
            EXPECT_EQ(rest.population(), 0);
            for (const ObjectCount& object : identity.objects) {
                EXPECT_TRUE(generation <= 60 || counts[object.apgcode] == object.count);
            }
        }
    }
}

TEST(Objects, AreListedThoughTheyWillCollide) {
    EXPECT_THAT(names_in(parse("glider") | parse("block").translated(5, 5)),
                testing::ElementsAre("glider", "block"));
}

TEST(Objects, LieWholeAcrossJoinedEdges) {
    for (const char* const grid : {"T12,9", "T0,9", "T90,70", "T14+5,9", "T12,9-2", "K14*,9",
                                   "K14*+1,9", "K14,9*", "K80,70*"}) {
        Pattern board = parse("glider");
        board.set_grid(Grid::parse(grid));
        board = board.translated(0, board.grid().height() - 4);
        for (int generation = 0; generation < 45; generation += 3) {
            board = test::advanced(board, 3);
            ASSERT_THAT(names_in(board), testing::ElementsAre("glider")) << grid << generation;
            const Rect bounds = objects(board).front().bounds;
            EXPECT_EQ(object_at(board, bounds.x + 1, bounds.y + 1).value().bounds, bounds);
        }
    }
}

TEST(Objects, LieWholeAcrossEachEdgeOfASphereOrCrossSurface) {
    for (const char* const grid : {"S20", "C20,20", "K20,20*"}) {
        for (int turns = 0; turns < 4; ++turns) {
            // It crosses the middle of an edge.
            Pattern board = cornered(parse("lwss").rotated(turns), 8, 8);
            board.set_grid(Grid::parse(grid));
            for (int generation = 0; generation < 28; ++generation) {
                board = test::advanced(board, 1);
                ASSERT_THAT(names_in(board), testing::ElementsAre("lightweight spaceship"))
                    << grid << turns << ' ' << generation;
            }
        }
    }
}

TEST(Objects, HoldEachCellOnceOnEveryGrid) {
    test::Random random(13);
    for (const char* const grid : {"T11+4,9", "K12*+1,9", "K11,9*", "C11,9", "S11", "S1", "T2,1"}) {
        for (const double density : {0.05, 0.1, 0.2, 1.0}) {
            const Grid shape = Grid::parse(grid);
            Pattern rest = test::pattern_of(
                test::random_matrix(random, shape.width(), shape.height(), density), {}, shape);
            for (const Object& object : objects(Pattern(rest), {.limit = 4})) {
                for (const auto& [x, y] : object.pattern.cells()) {
                    const detail::Point cell =
                        *detail::resolve(shape, {x.to_int64(), y.to_int64()});
                    ASSERT_TRUE(rest.get(cell.x, cell.y)) << grid << ' ' << density;
                    rest.set(cell.x, cell.y, false);
                }
            }
            EXPECT_EQ(rest.population(), 0) << grid << ' ' << density;
        }
    }
}

TEST(Objects, AreAsTheyLieAtAnOddGenerationOfAFlashingBackground) {
    test::Random random(14);
    int found = 0;
    for (int trial = 0; trial < 8; ++trial) {
        const Pattern soup = test::pattern_of(test::random_matrix(random, 6, 6), "B026/S1");
        const Pattern odd = test::advanced(soup, 61, {});
        Pattern rest = odd;
        for (const Object& object : objects(odd, {.limit = 20})) {
            rest = rest ^ object.pattern;
            if (object.period) {
                EXPECT_EQ(object.apgcode, identify(test::advanced(object.pattern, 1)).apgcode);
                ++found;
            }
        }
        EXPECT_EQ(rest.population(), 0);
    }
    EXPECT_GT(found, 0);
}

TEST(Objects, TheOneAtACellIsFoundInAPatternOfAnySize) {
    const Integer far = Integer::power_of_two(90);
    const Pattern both = parse("glider") | parse("beehive").translated(far, 0);
    EXPECT_EQ(to_string(object_at(both, far + 1, 1).value()),
              "4 x 3 at (" + far.to_string() + ", 0): beehive, xs6_696");
    EXPECT_EQ(to_string(object_at(both, 1, 0).value()),
              "3 x 3 at (0, 0): glider, period 4, heading southeast, xq4_153");
    EXPECT_FALSE(object_at(both, 5, 5));
    EXPECT_THROW(objects(both), Error);
}

TEST(Objects, HeedTheirOptions) {
    const Pattern pulsar = parse("pulsar");
    EXPECT_THAT(names_in(pulsar, {.limit = 3}), testing::ElementsAre("pulsar"));
    EXPECT_THAT(names_in(pulsar, {.limit = 2}), testing::ElementsAre("unknown"));
    EXPECT_THROW(objects(pulsar, {.limit = 0}), Error);
    EXPECT_THROW(objects(pulsar, {.memory = 1000}), MemoryError);
    EXPECT_THROW(objects(pulsar, {.progress = [](const Progress&) { return false; }}), Cancelled);
    EXPECT_TRUE(objects(Pattern()).empty());
}

} // namespace
} // namespace vivace
