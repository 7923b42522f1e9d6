#include <fstream>

#include <gtest/gtest.h>

#include "kernel/circuit.hpp"
#include "kernel/compiler/synthesis.hpp"
#include "support/oracle.hpp"

namespace vivace::detail {
namespace {

/// One neighbourhood through the list, a gate at a time.
bool evaluate(const GateList& list, unsigned cells) {
    std::array<std::vector<unsigned>, 3> by_age;
    for (int age = 2; age >= 0; --age) {
        const unsigned row = cells >> (3 * age);
        by_age[age] = {(row >> 1U) & 1U, (row >> 2U) & 1U, row & 1U};
        for (const Gate& gate : list.gates) {
            unsigned entry = 0;
            for (std::size_t i = 0; i < gate.inputs.size(); ++i) {
                const int from = age + gate.inputs[i].age;
                entry |= from < 3 ? by_age[from][gate.inputs[i].value] << i : 0;
            }
            by_age[age].push_back((gate.table >> entry) & 1U);
        }
    }
    return by_age[list.result.age][list.result.value] != 0;
}

Transition evaluate(const GateList& list) {
    Transition result;
    for (unsigned cells = 0; cells < neighbourhood_count; ++cells) {
        result[cells] = evaluate(list, cells);
    }
    return result;
}

Transition transition_of(const Rule& rule) {
    return TwoStateRule(rule).transition(false);
}

/// Rules of every density, and those that need one gate or none.
std::vector<Transition> assorted_transitions() {
    test::Random random(4);
    std::vector<Transition> all(10);
    for (unsigned cells = 0; cells < neighbourhood_count; ++cells) {
        for (unsigned cell = 0; cell < 9; ++cell) {
            all[cell][cells] = ((cells >> cell) & 1U) != 0;
        }
    }
    for (int round = 0; round < 24; ++round) {
        all.push_back(transition_of(test::random_rule(random)));
        for (int thinning = 0; thinning < round % 4; ++thinning) {
            all.back() &= transition_of(test::random_rule(random));
        }
    }
    return all;
}

TEST(Compiler, ListsAndTheirCodeAreRightOnAllNeighbourhoods) {
    for (const Transition& transition : assorted_transitions()) {
        const GateList list = synthesise(transition, 100);
        EXPECT_EQ(evaluate(list), transition);
        const GateList merged = synthesise(transition, 100, true);
        EXPECT_EQ(evaluate(merged), transition);
        for (const Simd simd : supported_simd()) {
            EXPECT_TRUE(!has_back_end(simd) ||
                        make_sweeps(simd >= Simd::avx512 ? merged : list, transition, simd).memory)
                << simd_name(simd) << ' ' << transition;
        }
    }
}

TEST(Compiler, ASimpleRuleGetsAShortList) {
    // Two full adders serve the four neighbours, and a few gates choose among their sums.
    EXPECT_LE(synthesise(transition_of("B13/S012V"), 500).gates.size(), 16U);
    const GateList high_life = synthesise(transition_of("B36/S23"), 500);
    EXPECT_LE(high_life.gates.size(), 27U);
    EXPECT_LE(with_three_inputs(high_life).gates.size(), 15U);
}

TEST(Compiler, CodeThatIsWrongOnAnyOneNeighbourhoodIsNotUsed) {
    const Transition transition = transition_of("B2-a/S12");
    const GateList list = synthesise(transition, 0);
    for (unsigned cells = 0; cells < neighbourhood_count && has_back_end(active_simd());
         cells += 7) {
        EXPECT_FALSE(make_sweeps(list, Transition(transition).flip(cells), active_simd()).memory);
    }
}

TEST(Compiler, OnlyALongJobIsCompiled) {
    test::Random random(5);
    const Rule rule = "B2ik3/S23-c5y";
    const CompiledRule watched(TwoStateRule(rule), Triples::columns);
    const Pattern board = test::pattern_of(test::random_matrix(random, 256, 256), rule, {256, 256});
    test::advanced(board, 100, {.engine = Engine::dense});
    EXPECT_EQ(watched.from(false).code(), nullptr);
    // Short jobs add up.
    for (int job = 0; job < 100; ++job) {
        test::advanced(board, 100, {.engine = Engine::dense});
    }
    EXPECT_EQ(watched.from(false).code() != nullptr, has_back_end(active_simd()));
}

#ifdef __linux__
TEST(Compiler, NoMemoryIsWritableAndExecutable) {
    const auto count_mappings = [](std::string_view rights) {
        std::ifstream maps("/proc/self/maps");
        int count = 0;
        for (std::string line; std::getline(maps, line);) {
            count += line.find(rights) != std::string::npos ? 1 : 0;
        }
        return count;
    };
    const int before = count_mappings(" rwx");
    const CompiledRule rule{TwoStateRule("B37e/S23-k")};
    rule.expect(1e12);
    EXPECT_EQ(rule.from(false).code() != nullptr, has_back_end(active_simd()));
    EXPECT_GT(count_mappings(" r-x"), 0);
    EXPECT_EQ(count_mappings(" rwx"), before);
}
#endif

} // namespace
} // namespace vivace::detail
