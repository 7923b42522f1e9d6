// `find_parent` and `Search` on one thread, against one plain solver call on the direct clauses.
// An argument sets the cap on each run in seconds; a run that reaches it counts as that long.
#include <chrono>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include <vivace/vivace.hpp>

#include "core/work.hpp"
#include "search/sat/rule_clauses.hpp"
#include "support/race.hpp"

namespace {

using namespace vivace;
using detail::sat::Answer;
using detail::sat::Literal;

/// A formula as a script would write it, for the cells that `cell(generation, x, y)` names.
class PlainCall {
public:
    explicit PlainCall(double cap) : end_(Clock::now() + std::chrono::duration<double>(cap)) {}

    Answer solve() {
        Answer answer = Answer::undecided;
        detail::Work work([this](const Progress&) { return Clock::now() <= end_; });
        work.attempt([&] { answer = solver.solve(); });
        return answer;
    }

    Literal unknown(int generation, int x, int y) {
        Literal& literal = unknowns_[{generation, x, y}];
        return literal = literal != 0 ? literal : solver.fresh();
    }

    template <class Cell>
    void require_rule(int generations, int low, int right, int bottom, const Cell& cell) {
        for (int generation = 0; generation < generations; ++generation) {
            for (int y = low; y < bottom; ++y) {
                for (int x = low; x < right; ++x) {
                    detail::sat::Neighbourhood around;
                    for (int i = 0; i < 9; ++i) {
                        around[i] = cell(generation, x + (i % 3) - 1, y + (i / 3) - 1);
                    }
                    life_.require(solver, around, cell(generation + 1, x, y));
                }
            }
        }
    }

private:
    using Clock = std::chrono::steady_clock;

    std::chrono::time_point<Clock, std::chrono::duration<double>> end_;
    detail::sat::RuleClauses life_{detail::TwoStateRule().transition(false)};
    std::map<std::tuple<int, int, int>, Literal> unknowns_;

public:
    detail::sat::Solver solver;
};

Answer plain_parent(const Pattern& target, int generations, double cap) {
    const bool wraps = target.grid().is_board();
    const auto width =
        static_cast<int>(wraps ? target.grid().width() : target.bounds()->width.to_int64());
    const auto height =
        static_cast<int>(wraps ? target.grid().height() : target.bounds()->height.to_int64());
    PlainCall call(cap);
    call.require_rule(generations, 0, width, height, [&](int generation, int x, int y) {
        if (generation == generations) {
            return target.get(x, y) ? detail::sat::always : detail::sat::never;
        }
        return wraps ? call.unknown(generation, (x + width) % width, (y + height) % height)
                     : call.unknown(generation, x, y);
    });
    return call.solve();
}

/// For a prime period.
Answer plain_search(int side, int period, int dy, double cap) {
    PlainCall call(cap);
    const auto cell = [&](int generation, int x, int y) {
        const int first_y = generation == period ? y - dy : y;
        const bool is_inside = x >= 0 && x < side && std::min(y, first_y) >= 0 && y < side;
        return is_inside ? call.unknown(generation % period, x, first_y) : detail::sat::never;
    };
    call.require_rule(period, -1, side + 1, side + 1, cell);
    std::vector<Literal> changes;
    for (int i = 0; i < side * side; ++i) {
        const Literal changed = changes.emplace_back(call.solver.fresh());
        call.solver.add({-changed, cell(0, i % side, i / side), cell(1, i % side, i / side)});
        call.solver.add({-changed, -cell(0, i % side, i / side), -cell(1, i % side, i / side)});
        if (i / side >= side - dy) {
            call.solver.add({-cell(0, i % side, i / side)});
        }
    }
    call.solver.add(changes);
    return call.solve();
}

void race_proof(const std::string& name, const std::function<Answer()>& plain,
                const std::function<bool()>& finds, int rounds) {
    const std::vector<double> seconds =
        bench::race({[&] { bench::require(plain() != Answer::yes, name); },
                     [&] { bench::require(!finds(), name); }},
                    rounds);
    fmt::print("{:42} plain {:6.2f} s  ours {:6.2f} s  {}\n", name, seconds[0], seconds[1],
               bench::against_target(seconds[0] / seconds[1], 1 / 1.5));
}

void race_proofs(double cap) {
    // Garden of Eden 11, by Steven Eker.
    const Pattern garden = parse("2b2ob3obo$bo2bobobo$ob3o2b3o$bobobo2bobo$b3o2b2o2bo$2o3b2o2bo$"
                                 "obobob3o$o2bobo2bo$b3o2b4o!");
    race_proof(
        "a Garden of Eden of 11 x 9", [&] { return plain_parent(garden, 1, cap); },
        [&] { return find_parent(garden, {.orphan = true, .threads = 1}).pattern.has_value(); }, 3);
    for (const int dy : {0, 1}) {
        const int side = dy == 0 ? 6 : 9;
        const SearchOptions options{.period = 3, .dy = dy, .time_limit = cap, .threads = 1};
        race_proof(
            fmt::format("no {0} of period 3 in {1} x {1}", dy == 0 ? "oscillator" : "ship", side),
            [=] { return plain_search(side, 3, dy, cap); },
            [=] { return Search(side, side, options).next().has_value(); }, 1);
    }
}

void race_parents(double cap) {
    double logarithms = 0;
    int solved = 0;
    for (const char seed : std::string("klmnopqrst")) {
        const Pattern target = soup(25, 25, {.seed = {seed}, .edges = Edges::wrap}).advanced(5);
        const double plain = bench::time_of(
            [&] { bench::require(plain_parent(target, 2, cap) != Answer::no, "plain"); });
        const double ours = bench::time_of([&] {
            const Parent found =
                find_parent(target, {.generations = 2, .time_limit = cap, .threads = 1});
            solved += found.pattern->advanced(2) == target ? 1 : 0;
        });
        logarithms += std::log(plain / ours);
        fmt::print("25 x 25, seed {}, two steps back             plain {:6.2f} s  ours {:6.2f} s\n",
                   seed, plain, ours);
    }
    fmt::print("geometric mean: {}; {} of 10 solved within {} s (target 9 within 60)\n",
               bench::against_target(std::exp(logarithms / 10), 3), solved, cap);
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    const double cap = argc > 1 ? std::stod(argv[1]) : 20;
    race_proofs(cap);
    race_parents(cap);
}
