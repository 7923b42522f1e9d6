#include <gtest/gtest.h>

#include <vivace/identify.hpp>
#include <vivace/io.hpp>

#include "analysis/objects/shape_rule.hpp"
#include "core/rule/notation.hpp"
#include "support/oracle.hpp"

namespace vivace {
namespace {

bool runs_alike(const Pattern& pattern, const Rule& rule, const Integer& period) {
    Pattern own = pattern;
    for (Integer generation; generation < period; generation += 1) {
        Pattern other = own;
        other.set_rule(rule);
        own = test::advanced(own, 1);
        other = test::advanced(other, 1);
        other.set_rule(own.rule());
        if (other != own) {
            return false;
        }
    }
    return true;
}

/// With the other outcome for a neighbourhood, and for its images under `turns`.
Rule with_flipped(const Rule& rule, unsigned neighbourhood,
                  const std::vector<detail::Orientation>& turns) {
    detail::RuleTable table;
    for (unsigned index = 0; index < table.size(); ++index) {
        table[index] = rule.next(index);
    }
    for (const detail::Orientation turn : turns) {
        table[detail::turned(neighbourhood, detail::Isometry::of(turn))] =
            !rule.next(neighbourhood);
    }
    return detail::write_map(table, detail::compass::moore);
}

/// Returns how many transitions it tried outside the range.
int check_range_of_rules(const Pattern& pattern) {
    SCOPED_TRACE(testing::PrintToString(pattern));
    const Identity identity = identify(pattern);
    const Rule least = identity.min_rule.value();
    const Rule most = identity.max_rule.value();
    EXPECT_TRUE(runs_alike(pattern, least, *identity.period));
    EXPECT_TRUE(runs_alike(pattern, most, *identity.period));

    const std::vector<detail::Orientation> turns = detail::orientations_of(pattern.rule());
    int outside = 0;
    // Changing B0, or S8 beside it, changes what the stored cells mean.
    for (unsigned index = 1; index < (pattern.rule().has_b0() ? 511U : 512U); ++index) {
        EXPECT_LE(least.next(index), pattern.rule().next(index));
        EXPECT_GE(most.next(index), pattern.rule().next(index));
        const bool is_first_image = std::ranges::all_of(turns, [&](detail::Orientation turn) {
            return detail::turned(index, detail::Isometry::of(turn)) >= index;
        });
        if (is_first_image && least.next(index) == most.next(index)) {
            const Rule beyond = with_flipped(least.next(index) ? least : most, index, turns);
            EXPECT_FALSE(runs_alike(pattern, beyond, *identity.period)) << beyond.to_string();
            ++outside;
        }
    }
    return outside;
}

TEST(RangeOfRules, KeepsTheBehaviourAndNoRuleOutsideDoes) {
    for (const char* const name : {"block", "toad", "glider", "lwss", "pentadecathlon"}) {
        EXPECT_GT(check_range_of_rules(parse(name)), 2);
    }
}

TEST(RangeOfRules, HoldsInEveryKindOfRule) {
    test::Random random(8);
    for (const char* const rule : {"B2-a/S12", "B2/S34H", "B026/S1", "B0123478/S01234678"}) {
        int checked = 0;
        for (int trial = 0; trial < 200 && checked < 3; ++trial) {
            const Pattern soup = test::pattern_of(test::random_matrix(random, 4, 4), rule);
            const Pattern ash = test::advanced(soup, 20 + (trial % 2), {});
            if (identify(ash, {.limit = 12}).min_rule) {
                check_range_of_rules(ash);
                ++checked;
            }
        }
        EXPECT_EQ(checked, 3) << rule;
    }
}

// The values are LifeWiki's.
TEST(Traits, ModAndVolatility) {
    const auto traits = [](const char* code) {
        const Identity identity = identify(parse(code));
        return std::pair(identity.mod.value(), std::lround(identity.volatility.value_or(-1) * 100));
    };
    using Traits = std::pair<Integer, long>;
    EXPECT_EQ(traits("block"), Traits(1, 0));
    EXPECT_EQ(traits("beacon"), Traits(2, 25));
    EXPECT_EQ(traits("pulsar"), Traits(3, 73));
    EXPECT_EQ(traits("pentadecathlon"), Traits(15, 100));
    EXPECT_EQ(traits("xp14_j9d0d9j").first, 7);
    EXPECT_EQ(traits("xp4_gg0g88bbgz11078c9a7066zy033").first, 1);
    EXPECT_EQ(traits("lwss"), Traits(2, -100));
}

/// A sixth of a turn of hexagons, as Catagolue makes it.
Pattern turned_by_a_sixth(const Pattern& pattern) {
    Pattern turned;
    turned.set_rule(pattern.rule());
    for (const auto& [x, y] : pattern.cells()) {
        turned.set_state(x - y, x, pattern.state(x, y));
    }
    return turned;
}

TEST(Traits, AreTheSameInEveryTurnOfHexagons) {
    test::Random random(15);
    const auto traits = [](const Identity& identity) {
        return std::tuple(identity.apgcode, identity.objects, identity.mod, identity.symmetry);
    };
    for (const char* const rule : {"B2/S34H", "B/S123H", "0123/3/3H"}) {
        int checked = 0;
        for (int trial = 0; trial < 100 && checked < 8; ++trial) {
            Pattern ash =
                test::advanced(test::pattern_of(test::random_matrix(random, 5, 5), rule), 20, {});
            const Identity first = identify(ash, {.limit = 12});
            checked += first.apgcode.empty() ? 0 : 1;
            for (int turn = 1; turn < 6 && !first.apgcode.empty(); ++turn) {
                ash = turned_by_a_sixth(ash);
                EXPECT_EQ(traits(identify(ash)), traits(first)) << rule << ' ' << trial;
            }
        }
        EXPECT_EQ(checked, 8) << rule;
    }
}

TEST(Traits, EverySymmetryOfHexagons) {
    for (const auto& [rle, symmetry] :
         std::vector<std::pair<const char*, const char*>>{{"4o$o!", "C1"},
                                                          {"b2o$bo$2o!", "C2_1"},
                                                          {"o2$bo$3bo$2bo2bo$bo!", "C3_1"},
                                                          {"bo$4bo$o2$6bo$2bo$5bo!", "C6"},
                                                          {"3o$2b3o!", "C2_4"},
                                                          {"2o$o!", "D2_x"},
                                                          {"2o$2bo!", "D2_x"},
                                                          {"3o$b2o!", "D2_xo"},
                                                          {"3o!", "D4_x1"},
                                                          {"2o!", "D4_x4"},
                                                          {"2o$bo!", "D6_3"},
                                                          {"o$b2o$bo!", "D6_1"},
                                                          {"4o$b3o$2b2o$3bo!", "D6_1o"},
                                                          {"o!", "D12"}}) {
        Pattern pattern = parse(rle);
        pattern.set_rule("B6/S0123456H");
        EXPECT_EQ(identify(pattern).symmetry, symmetry) << rle;
    }
}

TEST(Traits, EverySymmetry) {
    // Under this rule everything is a still life.
    for (const auto& [rle, symmetry] :
         std::vector<std::pair<const char*, const char*>>{{"3o$o!", "C1"},
                                                          {"2o$bo$b2o!", "C2_1"},
                                                          {"2o$b2o!", "C2_2"},
                                                          {"o$4o$4o$3bo!", "C2_4"},
                                                          {"bo$b4o$bobo$4o$3bo!", "C4_1"},
                                                          {"bo$b3o$3o$2bo!", "C4_4"},
                                                          {"3o$bo!", "D2_+1"},
                                                          {"4o$b2o$b2o!", "D2_+2"},
                                                          {"2o$o!", "D2_x"},
                                                          {"3o!", "D4_+1"},
                                                          {"2o!", "D4_+2"},
                                                          {"4o$4o!", "D4_+4"},
                                                          {"o$bo$2bo!", "D4_x1"},
                                                          {"o$bo!", "D4_x4"},
                                                          {"o!", "D8_1"},
                                                          {"2o$2o!", "D8_4"}}) {
        Pattern pattern = parse(rle);
        pattern.set_rule("B/S012345678");
        EXPECT_EQ(identify(pattern).symmetry, symmetry);
        EXPECT_EQ(identify(pattern.rotated()).symmetry, symmetry);
    }
}

} // namespace
} // namespace vivace
