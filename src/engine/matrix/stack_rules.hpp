#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <vivace/step.hpp>

#include "core/rule/forms.hpp"
#include "engine/matrix/matrix.hpp"
#include "kernel/circuit.hpp"

namespace vivace::detail {

/// The rules of a stack, compiled for batches.
class StackRules {
public:
    explicit StackRules(const StepOptions& options) : options_(&options) {
        const std::vector<Rule>& rules = options.rules;
        are_two_state_ =
            TwoStateRule::takes(of(0)) && std::ranges::all_of(rules, TwoStateRule::takes);
        const bool are_alike =
            std::ranges::adjacent_find(rules, std::not_equal_to()) == rules.end();
        if (const auto* form = form_of<GenerationsRule>(of(0)); form != nullptr && are_alike) {
            first_.emplace(form->live, Triples::columns);
            suit_batches_ = true;
        }
        if (!are_two_state_) {
            return;
        }
        first_.emplace(TwoStateRule(of(0)), Triples::columns);
        count_neighbours_ = first_->kind() != Circuit::Kind::table;
        if (are_alike) {
            suit_batches_ = true;
            return;
        }
        for (std::size_t i = 0; i < rules.size() && count_neighbours_; ++i) {
            if (i > 0 && rules[i] == rules[i - 1]) {
                circuits_.push_back(circuits_.back());
                continue;
            }
            const CompiledRule rule{TwoStateRule(rules[i])};
            circuits_.push_back(rule.from(false).coefficients);
            count_neighbours_ = rule.kind() != Circuit::Kind::table;
        }
        suit_batches_ = count_neighbours_;
    }

    /// Throws `Error` on a cell that is no state of its board's rule.
    void check_cells(const Stack& boards, const Stack& given, const Stack& out) const {
        if (are_two_state_) {
            boards.check_cells(2, given);
            return;
        }
        for (std::size_t index = 0; index < boards.count; ++index) {
            out.first.check_holds(of(index).states());
            boards.part(index, 1).check_cells(of(index).states(), given, index);
        }
    }

    const Rule& of(std::size_t board) const {
        return options_->rules.empty() ? options_->rule : options_->rules[board];
    }
    const CompiledRule& first() const { return *first_; }
    /// Empty if all boards have the first rule.
    std::span<const std::uint32_t> circuits() const { return circuits_; }
    /// Whether they depend only on the number of neighbours.
    bool count_neighbours() const { return count_neighbours_; }
    bool are_one_life_like() const { return are_two_state_ && suit_batches_ && circuits_.empty(); }
    bool suit_batches() const { return suit_batches_; }

private:
    const StepOptions* options_;
    std::optional<CompiledRule> first_;
    std::vector<std::uint32_t> circuits_;
    bool are_two_state_;
    bool count_neighbours_ = false;
    bool suit_batches_ = false;
};

} // namespace vivace::detail
