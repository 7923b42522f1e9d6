#include <map>

#include <gmock/gmock.h>

#include <vivace/vivace.hpp>

namespace vivace::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

std::vector<Pattern> all_found(std::int64_t width, std::int64_t height, SearchOptions options) {
    options.threads = std::max(options.threads, 1);
    Search search(width, height, options);
    std::vector<Pattern> found;
    while (const auto object = search.next()) {
        found.push_back(*object);
    }
    EXPECT_FALSE(search.is_out_of_time());
    return found;
}

std::vector<std::string> codes_found(std::int64_t width, std::int64_t height,
                                     const SearchOptions& options) {
    std::vector<std::string> codes;
    for (const Pattern& object : all_found(width, height, options)) {
        codes.push_back(identify(object).apgcode);
    }
    return codes;
}

TEST(Search, CountsTheStrictStillLifesOnAnyNumberOfThreads) {
    for (const int threads : {1, 4}) {
        std::map<std::int64_t, int> by_population;
        for (const Pattern& object : all_found(6, 6, {.max_population = 8, .threads = threads})) {
            ++by_population[object.population().to_int64()];
        }
        // OEIS A019473.
        EXPECT_EQ(by_population,
                  (std::map<std::int64_t, int>{{4, 2}, {5, 1}, {6, 5}, {7, 4}, {8, 9}}));
    }
}

TEST(Search, GivesTheTruePeriodAndMove) {
    EXPECT_THAT(codes_found(4, 4, {.period = 2}),
                UnorderedElementsAre("xp2_7", "xp2_7e", "xp2_318c", "xp2_2a54"));
    EXPECT_THAT(codes_found(4, 4, {.period = 4}), IsEmpty());
    EXPECT_THAT(codes_found(4, 4, {.period = 4, .dx = -1, .dy = 1}), ElementsAre("xq4_153"));
    EXPECT_THAT(codes_found(5, 5, {.period = 8, .dx = 2, .dy = 2}), IsEmpty());
    EXPECT_THAT(codes_found(3, 3, {.period = 4, .dx = 1, .dy = 1}), IsEmpty());
    EXPECT_THAT(codes_found(7, 5, {.period = 4, .dx = 2}), ElementsAre("xq4_6frc"));
    // The moon, of Seeds, moves a cell in every generation.
    EXPECT_THAT(codes_found(3, 4, {.dx = 1, .rule = "B2/S"}), testing::Contains("xq1_69"));
}

TEST(Search, KeepsToASymmetryWhereverItsCentreLies) {
    EXPECT_THAT(codes_found(4, 4, {.symmetry = "D8"}),
                UnorderedElementsAre("xs4_33", "xs4_252", "xs8_6996"));
    EXPECT_THAT(codes_found(4, 4, {.symmetry = "d8_1"}), ElementsAre("xs4_252"));
    EXPECT_THAT(codes_found(4, 3, {.symmetry = "D4_+2"}), ElementsAre("xs6_696"));
    EXPECT_THAT(codes_found(3, 3, {.symmetry = "D2_x"}),
                UnorderedElementsAre("xs4_33", "xs4_252", "xs5_253", "xs6_356"));
}

TEST(Search, RefusesStopsAndGoesOn) {
    EXPECT_THROW(Search(1000, 1000), Error);
    EXPECT_THROW(Search(5, 5, {.symmetry = "D3"}), Error);
    EXPECT_THROW(Search(5, 5, {.period = 4, .dx = 1, .symmetry = "C2"}), Error);
    EXPECT_THROW(Search(5, 5, {.period = 3, .rule = "B017/S01"}), Error);

    Search hard(12, 12, {.period = 19, .time_limit = 0.02, .threads = 1});
    EXPECT_EQ(hard.next(), std::nullopt);
    EXPECT_TRUE(hard.is_out_of_time());

    Search search(2, 2);
    EXPECT_THROW(search.next([](const Progress&) { return false; }), Cancelled);
    EXPECT_EQ(search.next(), parse("block"));
}

} // namespace
} // namespace vivace::test
