// Every engine on machine code, against the reference engine.
#include <gtest/gtest.h>

#include <vivace/vivace.hpp>

#include "core/rule/forms.hpp"
#include "engine/arena/arena.hpp"
#include "kernel/circuit.hpp"
#include "support/cells_of.hpp"
#include "support/oracle.hpp"
#include "support/state_rules.hpp"

namespace vivace::detail {
namespace {

using test::between;

Rule random_rule_but_life(test::Random& random, bool allow_b0 = true) {
    for (;;) {
        if (Rule rule = test::random_rule(random, allow_b0); rule != Rule()) {
            return rule;
        }
    }
}

/// Engines share a rule's compiler, so they start on the code that is made here.
template <class Source>
void with_compiled(const Source& rule, const std::function<void()>& check) {
    test::for_each_simd([&] {
        if (has_back_end(active_simd())) {
            for (const Triples triples : {Triples::rows, Triples::columns}) {
                const CompiledRule compiled(rule, triples);
                compiled.expect(1e12);
                ASSERT_NE(compiled.from(true).code(), nullptr);
            }
            check();
        }
    });
}

void expect_as_reference(const Pattern& start, int generations, std::vector<Engine> engines) {
    const Pattern expected = test::advanced(start, generations);
    with_compiled(TwoStateRule(start.rule()), [&] {
        for (const Engine engine : engines) {
            EXPECT_EQ(test::advanced(start, generations, {.engine = engine}), expected)
                << to_string(engine) << ' ' << start.rule().to_string();
        }
    });
}

TEST(CompiledRules, BoardsOfEveryShapeAndTopology) {
    test::Random random(1);
    constexpr std::array widths = {5, 64, 65, 128, 130, 200, 256, 300, 321, 1100};
    for (int round = 0; round < 40; ++round) {
        const std::int64_t width = widths[round % widths.size()];
        const std::int64_t height = between(random, 8, round % 3 == 0 && width < 300 ? 300 : 20);
        const Grid grid = round % 4 == 3 && width < 200
                              ? test::random_grid(random, width, height)
                              : Grid(width, height, random() % 2 == 0 ? Edges::dead : Edges::wrap);
        Pattern board = test::pattern_of(test::random_matrix(random, grid.width(), grid.height()),
                                         random_rule_but_life(random), grid);
        board.set_generation(round % 2);
        expect_as_reference(board, 9, {Engine::dense, Engine::sparse});
    }
}

TEST(CompiledRules, ThePlane) {
    test::Random random(2);
    for (int round = 0; round < 12; ++round) {
        const std::int64_t side = round % 2 == 0 ? 20 : 200;
        expect_as_reference(
            test::pattern_of(test::random_matrix(random, side, side), random_rule_but_life(random)),
            static_cast<int>(between(random, 16, 35)), {Engine::sparse, Engine::hash});
    }
}

TEST(CompiledRules, TheCensusArena) {
    test::Random random(3);
    for (int round = 0; round < 12; ++round) {
        const TwoStateRule rule(random_rule_but_life(random));
        const Pattern start =
            test::pattern_of(test::random_matrix(random, 30, 30), rule.rule()).translated(700, 700);
        const Shape expected = cells_of(test::advanced(start, 32));
        with_compiled(rule, [&] {
            Arena arena(rule);
            arena.reset();
            ASSERT_TRUE(arena.flip(cells_of(start)));
            Arena::advance(std::array{&arena}, 32);
            Shape cells;
            arena.list(arena.extent().grown(30), cells);
            EXPECT_EQ(cells, expected) << rule.rule().to_string();
        });
    }
}

TEST(CompiledRules, Stacks) {
    test::Random random(4);
    constexpr std::size_t boards = 300;
    for (int round = 0; round < 6; ++round) {
        const StepOptions options{.generations = 12,
                                  .rule = random_rule_but_life(random, false),
                                  .edges = round % 2 == 0 ? Edges::dead : Edges::wrap};
        const std::size_t width = 1 + (std::size_t{2} * round);
        std::vector<int> start;
        std::vector<int> expected;
        for (std::size_t board = 0; board < boards; ++board) {
            test::Matrix cells = test::random_matrix(random, width, 5);
            for (int done = 0; done <= 12; ++done) {
                for (std::size_t y = 0; y < 5 && done % 12 == 0; ++y) {
                    std::ranges::copy(cells[y], std::back_inserter(done == 0 ? start : expected));
                }
                cells = test::naive_step(cells, options.rule, options.edges);
            }
        }
        with_compiled(TwoStateRule(options.rule), [&] {
            std::vector<int> cells = start;
            step(StackView<int>{{cells.data(), 5, width}, boards}, options);
            EXPECT_EQ(cells, expected) << options.rule.to_string();
        });
    }
}

TEST(CompiledRules, Generations) {
    test::Random random(5);
    for (const Rule rule : {"345/2/4", "/2/3", "23-a/3ai6/5", "2/24/9H"}) {
        const Pattern board = test::pattern_of_states(
            test::random_states(random, 150, 40, rule.states()), rule, {150, 40});
        const Pattern expected = test::advanced(board, 9);
        with_compiled(form_of<GenerationsRule>(rule)->live, [&] {
            EXPECT_EQ(test::advanced(board, 9, {.engine = Engine::dense}), expected);
        });
    }
}

TEST(CompiledRules, ThreadsChangeOverInMidRun) {
    test::Random random(6);
    const Pattern soup =
        test::pattern_of(test::random_matrix(random, 1300, 1300), "B3-k6i/S23-c4a");
    const Pattern expected = test::advanced(soup, 24);
    const CompiledRule watched{TwoStateRule(soup.rule())};
    watched.count(1'000'000); // Nearly all that it waits for.
    ASSERT_EQ(watched.from(false).code(), nullptr);
    EXPECT_EQ(test::advanced(soup, 24, {.engine = Engine::sparse, .threads = 2}), expected);
    EXPECT_EQ(watched.from(false).code() != nullptr, has_back_end(active_simd()));
}

} // namespace
} // namespace vivace::detail
