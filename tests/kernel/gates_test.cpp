#include <bit>

#include <gtest/gtest.h>

#include "core/rule/two_state.hpp"
#include "kernel/apply_gates.hpp"
#include "support/oracle.hpp"

namespace vivace::detail {
namespace {

std::array<CellBits, 12> all_neighbourhoods(Triples triples) {
    std::array<CellBits, 12> cells{};
    for (unsigned n = 0; n < neighbourhood_count; ++n) {
        for (unsigned y = 0; y < 3; ++y) {
            for (unsigned x = 0; x < 3; ++x) {
                const std::uint64_t alive = (n >> (8 - (3 * y + x))) & 1U;
                cells[triples == Triples::rows ? 3 * y + x : 3 * x + y][n / 64] |= alive
                                                                                   << (n % 64);
            }
        }
    }
    return cells;
}

Transition to_transition(const CellBits& next) {
    Transition result;
    for (unsigned n = 0; n < neighbourhood_count; ++n) {
        result[n] = ((next[n / 64] >> (n % 64)) & 1U) != 0;
    }
    return result;
}

Transition run_all_neighbourhoods(const Circuit& circuit, Triples triples) {
    return to_transition(apply_gates(circuit, all_neighbourhoods(triples)).next);
}

TEST(Gates, ForcingAnInstructionSetRunsIt) {
    test::for_each_simd([] {
        EXPECT_EQ(apply_gates({}, {}).lanes,
                  static_cast<std::size_t>(words_per_vector(active_simd())));
    });
}

TEST(Gates, LifeIsRightOnAllNeighbourhoods) {
    Transition expected;
    for (unsigned n = 0; n < neighbourhood_count; ++n) {
        const int neighbours = std::popcount(n & ~centre_bit);
        expected[n] = neighbours == 3 || (neighbours == 2 && (n & centre_bit) != 0);
    }
    const CompiledRule life{TwoStateRule()};
    ASSERT_EQ(life.kind(), Circuit::Kind::life);
    test::for_each_simd(
        [&] { EXPECT_EQ(run_all_neighbourhoods(life.from(false), Triples::rows), expected); });

    std::array<CellBits, 12> cells = all_neighbourhoods(Triples::rows);
    for (unsigned fourth = 0; fourth < 8; ++fourth) {
        for (unsigned x = 0; x < 3; ++x) {
            cells[9 + x].fill(std::uint64_t{0} - ((fourth >> (2 - x)) & 1U));
        }
        Transition lower;
        for (unsigned n = 0; n < neighbourhood_count; ++n) {
            lower[n] = expected[((n << 3U) | fourth) % neighbourhood_count];
        }
        test::for_each_simd([&] {
            const GateOutput output = apply_gates(life.from(false), cells);
            EXPECT_EQ(to_transition(output.two[0]), expected);
            EXPECT_EQ(to_transition(output.two[1]), lower);
        });
    }
}

TEST(Gates, RandomRulesAreRightOnAllNeighbourhoods) {
    test::Random random(1);
    for (int round = 0; round < 300; ++round) {
        const Rule rule = test::random_rule(random);
        for (const Triples triples : {Triples::rows, Triples::columns}) {
            const CompiledRule compiled(TwoStateRule(rule), triples);
            for (const bool odd : {false, true}) {
                ASSERT_EQ(compiled.from(odd).kind, compiled.kind());
                test::for_each_simd([&] {
                    EXPECT_EQ(run_all_neighbourhoods(compiled.from(odd), triples),
                              TwoStateRule(rule).transition(odd))
                        << rule.to_string();
                });
            }
        }
    }
}

TEST(Gates, LifeLikeRulesAvoidTheTable) {
    EXPECT_EQ(CompiledRule(TwoStateRule("B36/S23")).kind(), Circuit::Kind::totalistic);
    EXPECT_EQ(CompiledRule(TwoStateRule("B03/S23")).kind(), Circuit::Kind::totalistic);
    EXPECT_EQ(CompiledRule(TwoStateRule("B2-a/S12")).kind(), Circuit::Kind::table);
}

} // namespace
} // namespace vivace::detail
