#include <gmock/gmock.h>

#include <vivace/vivace.hpp>

#include "search/parent/near_miss.hpp"
#include "search/parent/sampler.hpp"
#include "support/oracle.hpp"

namespace vivace::test {
namespace {

using Outcome = Parent::Outcome;
namespace parent = detail::parent;

/// Garden of Eden 11, by Steven Eker.
const char* const garden_of_eden = "2b2ob3obo$bo2bobobo$ob3o2b3o$bobobo2bobo$b3o2b2o2bo$2o3b2o2bo$"
                                   "obobob3o$o2bobo2bo$b3o2b4o!";

Pattern board_numbered(unsigned number, const Rule& rule, const Grid& grid) {
    Matrix cells(grid.height(), std::vector<int>(grid.width()));
    for (std::int64_t i = 0; i < grid.width() * grid.height(); ++i) {
        cells[i / grid.width()][i % grid.width()] = static_cast<int>((number >> i) & 1U);
    }
    return pattern_of(cells, rule, grid);
}

/// For each board of a small grid, whether any leads to it. It shares only `resolve` with the
/// search.
std::vector<bool> reachable_boards(const Rule& rule, const Grid& grid, int generations) {
    const auto width = static_cast<int>(grid.width());
    const auto size = static_cast<int>(width * grid.height());
    std::vector<int> neighbours;
    for (int i = 0; i < 9 * size; ++i) {
        const auto at = detail::resolve(
            grid, {(i / 9 % width) + (i % 3) - 1, (i / 9 / width) + (i % 9 / 3) - 1});
        neighbours.push_back(at ? static_cast<int>((at->y * width) + at->x) : size);
    }
    std::vector<bool> reachable(1U << size, true);
    for (int generation = 0; generation < generations; ++generation) {
        const detail::Transition table = detail::TwoStateRule(rule).transition(generation % 2 == 1);
        std::vector<bool> later(reachable.size());
        for (unsigned board = 0; board < reachable.size(); ++board) {
            unsigned next = 0;
            const int* neighbour = neighbours.data();
            for (int cell = 0; cell < size; ++cell) {
                unsigned index = 0;
                for (int i = 0; i < 9; ++i) {
                    index = (2 * index) + ((board >> *neighbour++) & 1U);
                }
                next |= table[index] ? 1U << cell : 0;
            }
            later[next] = later[next] || reachable[board];
        }
        reachable = later;
    }
    return reachable;
}

TEST(Parent, ExistsExactlyWhereBruteForceFindsOne) {
    Random random(18);
    std::array<int, 2> answers{};
    for (int trial = 0; trial < 20; ++trial) {
        const Rule rule = random_rule(random);
        const Grid grid = trial % 10 == 0
                              ? random_grid(random, 4, 4)
                              : random_grid(random, between(random, 1, 3), between(random, 1, 4));
        const int generations = 1 + (trial % 2);
        const std::vector<bool> reachable = reachable_boards(rule, grid, generations);
        for (int sample = 0; sample < 6; ++sample) {
            auto number = static_cast<unsigned>(between(random, 0, std::ssize(reachable) - 1));
            while (sample % 2 == 0 && !reachable[number]) {
                --number;
            }
            Pattern target = board_numbered(number, rule, grid);
            target.set_generation(generations);
            SCOPED_TRACE(testing::PrintToString(target));
            const Parent found = find_parent(target, {.generations = generations, .threads = 1});
            ASSERT_EQ(found.outcome, reachable[number] ? Outcome::found : Outcome::none);
            if (found.pattern) {
                EXPECT_EQ(advanced(*found.pattern, generations), target);
            }
            ++answers[reachable[number] ? 1 : 0];
        }
    }
    EXPECT_THAT(answers, testing::Each(testing::Gt(10)));
}

TEST(Parent, LeavesNothingOverOnThePlaneAndOnTubes) {
    for (const char* grid : {"P0,0", "T7,0", "P0,6"}) {
        Pattern target = parse("lwss").translated(1, 1);
        target.set_grid(Grid::parse(grid));
        const Parent found = find_parent(target, {.generations = 2, .margin = 2, .threads = 1});
        EXPECT_EQ(advanced(found.pattern.value(), 2), target) << grid;
        if (target.grid().is_unbounded()) {
            EXPECT_EQ(found.pattern->cropped({-1, -1, 9, 8}), found.pattern);
        }
    }
    Pattern flashing = parse("glider");
    flashing.set_rule("B017/S01");
    flashing = advanced(flashing, 2);
    flashing.set_generation(0);
    const Pattern earlier = find_parent(flashing, {.threads = 1}).pattern.value();
    EXPECT_EQ(advanced(earlier, 1), flashing);
}

TEST(Parent, TellsNoneInTheMarginFromNoneAtAll) {
    const Pattern cell = parse("o!");
    EXPECT_EQ(find_parent(cell, {.margin = 0}).outcome, Outcome::none_within_margin);
    EXPECT_EQ(find_parent(cell).outcome, Outcome::found);
    EXPECT_EQ(find_parent(Pattern()).pattern, Pattern());

    const Pattern garden = parse(garden_of_eden);
    EXPECT_EQ(find_parent(garden, {.orphan = true}).outcome, Outcome::none);
    EXPECT_EQ(find_parent(garden, {.threads = 1}).outcome, Outcome::none);
    const Pattern part = garden.cropped({0, 0, 7, 9});
    const Pattern around = find_parent(part, {.orphan = true}).pattern.value();
    EXPECT_EQ(advanced(around, 1).cropped({0, 0, 7, 9}), part);
}

TEST(Parent, GoesBackOnABusyBoardWithAnyNumberOfThreads) {
    const Pattern target = advanced(soup(7, 7, {.seed = "a", .edges = Edges::wrap}), 5);
    const auto parent_with = [&](int threads) {
        return find_parent(target, {.generations = 2, .threads = threads}).pattern.value();
    };
    EXPECT_EQ(parent_with(1), parent_with(1));
    EXPECT_EQ(advanced(parent_with(3), 2), target);
}

TEST(Parent, EachInexactMethodKeepsItsBooksRight) {
    const Grid grid = Grid::parse("K12*,10");
    const detail::sat::StepClauses clauses(detail::TwoStateRule(), false);
    const detail::Box all{0, 0, 12, 10};
    parent::Problem problem{parent::Frame(grid), clauses, {}, {all, all, all}, false, all};
    const auto to_pattern = [&](const parent::Board& board) {
        Pattern pattern = pattern_of({}, {}, grid);
        for (int cell = 0; cell < 120; ++cell) {
            pattern.set(cell % 12, cell / 12, board[cell] != 0);
        }
        return pattern;
    };
    Random random(3);
    const Pattern target = advanced(pattern_of(random_matrix(random, 12, 10), {}, grid), 4);
    problem.target = problem.frame.blank();
    for (const auto& [x, y] : target.cells()) {
        problem.target[((y * 12) + x).to_int64()] = 1;
    }

    parent::NearMiss near_miss(problem);
    near_miss.anneal(50'000);
    EXPECT_EQ((advanced(to_pattern(near_miss.best()), 2) ^ target).population(),
              near_miss.wrong_cells());
    EXPECT_LT(2 * near_miss.wrong_cells(), target.population());

    parent::Metropolis chance(1);
    const parent::Rarity rarity = parent::learn_rarity(clauses, 0);
    const auto sampled = parent::sample_parent(
        {problem.frame, clauses.from(0), rarity, problem.target, all}, 100, chance);
    EXPECT_EQ(advanced(to_pattern(sampled.value()), 1), target);
}

TEST(Parent, GivesTheNearestMissWhenTimeRunsOut) {
    const Pattern target = advanced(soup(25, 25, {.seed = "b", .edges = Edges::wrap}), 9);
    const Parent miss = find_parent(target, {.generations = 9, .time_limit = 0.05, .threads = 1});
    EXPECT_EQ(miss.outcome, Outcome::out_of_time);
    EXPECT_EQ((advanced(miss.pattern.value(), 9) ^ target).population(), miss.wrong_cells);
}

TEST(Parent, RefusesAndCancels) {
    EXPECT_THAT([] { find_parent(soup(1000, 1000)); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("1000000 unknown cells")));
    EXPECT_THROW(find_parent(soup(100, 100), {.memory = 1U << 26U}), MemoryError);
    EXPECT_THROW(find_parent(Pattern({{2}}, "23/3/3")), Error);
    EXPECT_THROW(find_parent(soup(30, 30), {.progress = [](const Progress&) { return false; }}),
                 Cancelled);
}

TEST(RuleClauses, AreKnuthsForLife) {
    EXPECT_EQ(detail::sat::RuleClauses(detail::TwoStateRule().transition(false)).size(), 190);
}

} // namespace
} // namespace vivace::test
