// The dense engine beside the gate limit and the reference engine, slicing and unslicing included.
#include <algorithm>
#include <thread>

#include <fmt/core.h>

#include <vivace/vivace.hpp>

#include "kernel/simd.hpp"
#include "support/boards.hpp"
#include "support/gate_limit.hpp"
#include "support/race.hpp"

namespace {

using namespace vivace;
using bench::against_target;

constexpr int generations = 1000;

Pattern run(Pattern board, int count, Engine engine, int threads = 1) {
    Universe universe(std::move(board), {.engine = engine, .threads = threads});
    universe.advance(count);
    return universe.snapshot();
}

/// Asked for its cells after every generation, the engine uses its other layout and kernel, so this
/// is a second opinion. The tests hold both to the reference engine.
Pattern run_unsliced(const Pattern& board) {
    Universe universe(board, {.engine = Engine::dense});
    for (int i = 0; i < generations; ++i) {
        universe.advance();
        universe.snapshot();
    }
    return universe.snapshot();
}

/// A board, its right result, and a side for `race` that runs it.
class Workload {
public:
    explicit Workload(const Grid& grid, const Rule& rule = {})
        : board_(bench::random_board(grid, rule)), expected_(run_unsliced(board_)) {}

    double cells() const {
        return static_cast<double>(board_.grid().width() * board_.grid().height()) * generations;
    }
    int rounds() const { return static_cast<int>(std::clamp(2e11 / cells(), 3.0, 300.0)); }

    /// The best seconds so far, after one more run.
    double time(int threads, double best) const {
        Pattern result = bench::unshared(board_);
        const double seconds = bench::time_of(
            [&] { result = run(std::move(result), generations, Engine::dense, threads); });
        bench::require(result == expected_, "dense engine on " + board_.grid().to_string());
        return std::min(best, seconds);
    }

private:
    Pattern board_;
    Pattern expected_;
};

constexpr double never = 1e9;

void report_one_thread(const Grid& grid, double target, double reference_rate) {
    const Workload work(grid);
    double limit = bench::measure_gate_limit();
    double seconds = never;
    for (int round = 0; round < work.rounds(); ++round) {
        seconds = work.time(1, seconds);
    }
    limit = std::max(limit, bench::measure_gate_limit());
    const double rate = work.cells() / seconds;
    fmt::print("{:>14} {:6.1f}e9/s {:5.0f}x reference, of the gate limit {}\n", grid.to_string(),
               rate / 1e9, rate / reference_rate, against_target(rate / limit, target));
}

void report_two_threads(const Grid& grid) {
    const Workload work(grid);
    double one = never;
    double two = never;
    double side_by_side = never;
    for (int round = 0; round < work.rounds(); ++round) {
        one = work.time(1, one);
        two = work.time(2, two);
        double other = never;
        std::thread neighbour([&] { other = work.time(1, never); });
        const double own = work.time(1, never);
        neighbour.join();
        side_by_side = std::min(side_by_side, std::max(own, other));
    }
    fmt::print("{:>14} {}; two separate runs at once reach {:.2f}x\n", grid.to_string(),
               against_target(one / two, grid.width() >= 2048 ? 1.8 : 1), 2 * one / side_by_side);
}

void report_rule(const char* name, const Rule& rule, double target) {
    const Grid grid(1024, 1024, Edges::wrap);
    const Workload life(grid);
    const Workload other(grid, rule);
    double life_seconds = never;
    double other_seconds = never;
    for (int round = 0; round < 20; ++round) {
        life_seconds = life.time(1, life_seconds);
        other_seconds = other.time(1, other_seconds);
    }
    fmt::print("{:>14} {}\n", name, against_target(life_seconds / other_seconds, target));
}

} // namespace

int main() {
    const Pattern small = bench::random_board({512, 512});
    bench::require(run(small, 10, Engine::reference) == run(small, 10, Engine::dense), "reference");
    const double reference_rate =
        512.0 * 512 * 10 / bench::race({[&] { run(small, 10, Engine::reference); }}, 3)[0];
    fmt::print("{}: gate limit {:.0f}e9 cell updates/s, reference engine {:.3f}e9\n",
               detail::simd_name(detail::active_simd()), bench::measure_gate_limit() / 1e9,
               reference_rate / 1e9);

    // Only with three-input gates at the full rate can the engine come this near to the limit.
    const double square_target = detail::active_simd() == detail::Simd::avx512 ? 0.75 : 0.55;
    fmt::print("One thread, {} generations (P has dead edges, T wraps)\n", generations);
    for (const Edges edges : {Edges::dead, Edges::wrap}) {
        for (const int side : {256, 1024, 4096, 16384}) {
            report_one_thread({side, side, edges}, square_target, reference_rate);
        }
        report_one_thread({1000, 1000, edges}, 0.44, reference_rate);
        report_one_thread({4097, 3001, edges}, 0.44, reference_rate);
    }
    fmt::print("Two threads against one\n");
    for (const int side : {2048, 4096, 16384}) {
        report_two_threads({side, side, Edges::wrap});
    }
    fmt::print("Other rules against Life, 1024x1024\n");
    report_rule("B36/S23", "B36/S23", 1.0 / 3);
    report_rule("Day & Night", "B3678/S34678", 1.0 / 3);
    report_rule("B2-a/S12", "B2-a/S12", 0.05);
    // 512 random bits, which leave the circuit no symmetry to use.
    report_rule(
        "a MAP rule",
        "MAPdbFlIkpYt5HfavHYMD5hzcS7hsPRxCcQPDRMQYnrLx571dR+RG/OwqPYEXNhEOV4G8zOppZ2LmEWxunJLZm/NQ",
        0.05);
}
