/// Compiles a rule once it has run long enough to pay for that, and again, harder, as it runs on.
///
/// Engines say how much they are about to compute, and get the best code so far, or none. So a
/// short job never waits for a compiler, and a long one spends a few percent of its time in it. The
/// last few rules keep their compilers, so that many short jobs under one rule count as a long one.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

#include "kernel/compiler/machine_code.hpp"

namespace vivace::detail {

/// The gates see a neighbourhood as three triples of cells: its rows from the top, each from the
/// left; or its columns from the left, each from the top.
enum class Triples : std::uint8_t { rows, columns };

/// Any thread may use it. Code lives as long as its compiler.
class RuleCompiler {
public:
    struct Task {
        /// From an even generation, and from an odd one.
        std::array<Transition, 2> transitions;
        Triples triples;
        Simd simd;

        friend bool operator==(const Task&, const Task&) = default;
    };

    /// The one that is kept for the task, or a new one.
    static std::shared_ptr<RuleCompiler> of(const Task& task);
    explicit RuleCompiler(const Task& task) : task_(task) {}

    /// Counts `vectors` that are about to be computed.
    void count(std::int64_t vectors);
    /// Work that is known ahead, in `bytes` of cells, repays the first code from its start.
    void expect(double bytes);

    /// What leads from an even, or an odd, generation to the next. Null until there is code, and
    /// for ever where the system refuses to run it.
    const Sweeps* code(bool from_odd_generation) const {
        const Code* const best = best_;
        return best == nullptr ? nullptr : &(*best)[from_odd_generation ? 1 : 0];
    }

private:
    using Code = std::array<Sweeps, 2>;
    struct Stage {
        /// In gates on one vector, which take about 0.15 ns.
        std::int64_t work_before;
        int rounds;
    };
    /// Each takes about a tenth of the time that has gone before it, or less. For an intricate rule
    /// each of the last two saves a seventh of the gates.
    static constexpr std::array<Stage, 4> stages = {
        {{25'000'000, 100}, {400'000'000, 400}, {1'500'000'000, 2000}, {10'000'000'000, 10'000}}};

    void compile(std::size_t stage);

    Task task_;
    /// In the best code. Before there is any, a vector counts as under a Life-like rule, even for
    /// the slow table, since a rule that needs the table may also take as much longer to compile.
    std::atomic<std::int64_t> gates_ = 24;
    std::atomic<std::int64_t> work_ = 0;
    std::atomic<std::size_t> next_stage_ = 0;
    std::atomic<const Code*> best_ = nullptr;

    /// Whoever sets this may use the rest; other threads go on with the code that they have.
    std::atomic_flag is_compiling_;
    std::array<Code, stages.size()> codes_;
};

} // namespace vivace::detail
