#include <gtest/gtest.h>

#include <vivace/census.hpp>
#include <vivace/identify.hpp>
#include <vivace/io.hpp>

#include "analysis/census/growth_labels.hpp"
#include "analysis/census/settling.hpp"
#include "analysis/census/tally.hpp"
#include "support/cells_of.hpp"

namespace vivace::detail {
namespace {

using Labels = std::vector<std::string>;

// As Catagolue lists them.
constexpr const char* block_laying = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac";
constexpr const char* glider_producing = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326";

Labels growth_of(const Pattern& pattern) {
    Catalogue catalogue(pattern.rule());
    return GrowthLabeller(catalogue).examine(cells_of(pattern)).labels;
}

Labels labels_of_whole(const Pattern& pattern) {
    Catalogue catalogue(pattern.rule());
    SmallAsh small_ash(catalogue);
    SoupRun run(catalogue, small_ash, 256);
    run.start(cells_of(pattern));
    SoupRun::advance_until_one_ends(std::array{&run});
    EXPECT_EQ(run.state(), SoupRun::State::settled);
    return whole_soup_labels(run, [&] { return cells_of(pattern); });
}

TEST(GrowthLabels, ASwitchEngineIsLabelledAndItsAshGoesOnlyToTheHaul) {
    const Census found = census(1, {.seed = "g", .first = 12'529});
    EXPECT_EQ(found.growth, (std::map<std::string, std::uint64_t>{{block_laying, 1}}));
    EXPECT_EQ(found.samples.at(block_laying), std::vector<std::uint64_t>{12'529});
    EXPECT_EQ(found.unsettled, 1U);
    EXPECT_TRUE(found.objects.empty());
    EXPECT_GT(CensusAccess::findings(found, Heading::haul).at("xs4_33").count, 1000U);
}

TEST(GrowthLabels, EachSwitchEngineCountsInAnyPhaseWhateverElseOscillates) {
    Pattern one = soup(16, 16, {.seed = "bench34352"});
    one.set_grid({});
    one = one.advanced(8000);
    for (const int generations : {0, 101, 230}) {
        const Pattern both = one.advanced(generations) | one.translated(50'000, 0) |
                             parse("pentadecathlon").translated(-9000, 0);
        EXPECT_EQ(growth_of(both), Labels(2, glider_producing)) << generations;
    }
}

TEST(GrowthLabels, OtherGrowthGoesByItsSlope) {
    EXPECT_EQ(growth_of(parse("x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!")),
              Labels{"zz_REPLICATOR"});
    EXPECT_EQ(census(1, {.rule = "B2/S"}).growth.begin()->first, "zz_QUADRATIC");
    EXPECT_EQ(growth_of(parse("diehard")), Labels{"PATHOLOGICAL"});
}

TEST(Haul, LabelsWhatCatagolueDoesNotSpellOut) {
    const Rule frozen("B/S012345678");
    const auto in_haul = [&](Pattern still) {
        still.set_rule(frozen);
        const std::string code = identify(still).apgcode;
        Census one;
        CensusAccess::add(one, Heading::object, code, {1, {0}});
        const std::string text = haul(one, {.seed = "s", .rule = frozen});
        const std::size_t start = text.find("TABLE\n") + 6;
        const std::string row = text.substr(start, text.find(' ', start) - start);
        return row == code ? code.substr(0, code.find('_')) : row;
    };
    const auto diagonal = [](int length) {
        Pattern line;
        for (int i = 0; i < length; ++i) {
            line.set(i, i);
        }
        return line;
    };
    EXPECT_EQ(in_haul(diagonal(198)), "xs198");
    EXPECT_EQ(in_haul(diagonal(199)), "ov_s199");
    // Sixteen bands, and the `z`s between them.
    EXPECT_EQ(in_haul(parse("o!").tiled(79, 80, 1, 1)), "xs6320");
    EXPECT_EQ(in_haul(parse("o!").tiled(80, 80, 1, 1)), "ov_s6400");
}

TEST(WholeSoupLabels, FollowTheAgeAndTheFinalPopulation) {
    // Lidka settles at generation 29,055, and diehard dies at 130.
    EXPECT_EQ(labels_of_whole(parse("bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!")),
              Labels{"methuselah_29k"});
    EXPECT_EQ(labels_of_whole(parse("diehard")), Labels{});
    EXPECT_EQ(labels_of_whole(parse("block").tiled(31, 25, 6, 6)), Labels{"megasized_31h"});
    // Two gliders that meet head on, and vanish, at generation 620.
    EXPECT_EQ(labels_of_whole(parse("bo$2bo$3o!") | parse("3o$o$bo!").translated(308, 308)),
              Labels{"messless_6h"});
}

} // namespace
} // namespace vivace::detail
