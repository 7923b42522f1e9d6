#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <vivace/step.hpp>

#include "core/rule/forms.hpp"
#include "engine/dense/generations.hpp"
#include "engine/matrix/matrix.hpp"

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
        if (are_alike && (are_two_state_ || form_of<GenerationsRule>(of(0)) != nullptr)) {
            shared_ = compile_live_part(of(0), Triples::columns);
            return;
        }
        std::optional<std::uint32_t> own;
        for (std::size_t i = 0; are_two_state_ && i < rules.size(); ++i) {
            if (i == 0 || rules[i] != rules[i - 1]) {
                own = totalistic_coefficients(TwoStateRule(rules[i]).transition(false));
            }
            if (!own) {
                coefficients_.clear();
                return;
            }
            coefficients_.push_back(*own);
        }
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
    /// For the live cells, if all boards have one two-state or Generations rule.
    const std::optional<CompiledRule>& shared() const { return shared_; }
    /// Each board's, if they differ but are all Life-like.
    std::span<const std::uint32_t> coefficients() const { return coefficients_; }

    bool are_one_of_two_states() const { return are_two_state_ && shared_; }
    bool suit_batches() const { return shared_ || !coefficients_.empty(); }
    bool are_life_like() const {
        return are_one_of_two_states() ? shared_->kind() != Circuit::Kind::table
                                       : !coefficients_.empty();
    }

private:
    const StepOptions* options_;
    bool are_two_state_;
    std::optional<CompiledRule> shared_;
    std::vector<std::uint32_t> coefficients_;
};

} // namespace vivace::detail
