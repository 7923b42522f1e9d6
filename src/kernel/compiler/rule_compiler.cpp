#include "kernel/compiler/rule_compiler.hpp"

#include <algorithm>
#include <mutex>

#include "kernel/compiler/synthesis.hpp"

namespace vivace::detail {
namespace {

Transition transposed(const Transition& transition) {
    Transition result;
    for (unsigned cells = 0; cells < neighbourhood_count; ++cells) {
        result[cells] =
            transition[(cells & 0421U) | ((cells & 0042U) << 2U) | ((cells & 0210U) >> 2U) |
                       ((cells & 0004U) << 4U) | ((cells & 0100U) >> 4U)];
    }
    return result;
}

} // namespace

std::shared_ptr<RuleCompiler> RuleCompiler::of(const Task& task) {
    static std::mutex mutex;
    static std::array<std::shared_ptr<RuleCompiler>, 16> latest_first;
    const std::scoped_lock lock(mutex);
    auto* const found =
        std::find_if(latest_first.data(), &latest_first.back(),
                     [&](const auto& kept) { return !kept || kept->task_ == task; });
    if (!*found || (*found)->task_ != task) {
        *found = std::make_shared<RuleCompiler>(task);
    }
    std::rotate(latest_first.data(), found, found + 1);
    return latest_first.front();
}

void RuleCompiler::count(std::int64_t vectors) {
    if (const std::size_t stage = next_stage_; stage < stages.size()) {
        work_ += vectors * gates_;
        if (work_ >= stages[stage].work_before) {
            compile(stage);
        }
    }
}

void RuleCompiler::expect(double bytes) {
    const double vectors = bytes / 8 / words_per_vector(task_.simd);
    if (next_stage_ == 0 && 3 * vectors * static_cast<double>(gates_) >= stages[0].work_before) {
        compile(0);
    }
}

// If this throws for lack of memory, the flag stays set, and the rule goes on as it was.
void RuleCompiler::compile(std::size_t stage) {
    if (is_compiling_.test_and_set()) {
        return;
    }
    if (next_stage_ == stage) {
        auto& [from_even, from_odd] = codes_[stage];
        std::int64_t gates = 0;
        const auto sweeps_for = [&](const Transition& by_rows) {
            const Transition transition =
                task_.triples == Triples::rows ? by_rows : transposed(by_rows);
            const GateList list =
                synthesise(transition, stages[stage].rounds, task_.simd >= Simd::avx512);
            gates = std::max<std::int64_t>(gates, std::ssize(list.gates));
            return make_sweeps(list, transition, task_.simd);
        };
        const auto& [even, odd] = task_.transitions;
        from_even = sweeps_for(even);
        from_odd = odd == even ? from_even : sweeps_for(odd);
        const bool runs = from_even.memory && from_odd.memory;
        if (runs && (stage == 0 || gates < gates_)) {
            gates_ = gates;
            best_ = &codes_[stage];
        }
        next_stage_ = runs ? stage + 1 : stages.size();
    }
    is_compiling_.clear();
}

} // namespace vivace::detail
