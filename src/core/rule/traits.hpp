/// What a rule guarantees, and what each engine, format and analysis needs of one.
///
/// Both sides start from no: `RuleTraits{}` guarantees nothing, and `RuleNeeds{}` allows nothing.
/// So a new kind of rule is refused everywhere, until each place has been taught to take it. A
/// rule's symmetries take microseconds to find, and so are asked of symmetries.hpp.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vivace/rule.hpp>

namespace vivace::detail {

/// How a rule is given to engines: as two_state.hpp's table, or in a form of forms.hpp.
namespace forms {
constexpr unsigned bits = 1, generations = 2, history = 4, tree = 8, sums = 16;
constexpr unsigned bytes = generations | history | tree | sums;
} // namespace forms

/// What the states above 1 stand for.
enum class HigherStates : std::uint8_t { none, dying, marks, roles, anything };

struct RuleTraits {
    unsigned form = 0;
    int states = 0;
    HigherStates higher_states = HigherStates::anything;
    int reach = 0;
    /// After how many generations, and how many cells, it acts alike again. 0 is never.
    int time_period = 0;
    int space_period = 0;
    /// If not, patterns store the cells that differ from the background.
    bool has_dead_background = false;
    /// Of stored cells. If not, the rule needs a board.
    bool keeps_space_empty = false;
    bool is_deterministic = false;

    /// Whether stored cells mean the same at every generation.
    constexpr bool is_timeless() const { return time_period == 1 && has_dead_background; }
};

struct RuleNeeds {
    /// To follow "takes only".
    std::string_view in_words{};
    unsigned forms = 0;
    int longest_time_period = 1;
    int longest_space_period = 1;
    bool allows_live_background = false;
    bool allows_filled_space = false;

    constexpr bool are_met_by(const RuleTraits& rule) const {
        return (rule.form & forms) != 0 && rule.is_deterministic && rule.time_period > 0 &&
               rule.time_period <= longest_time_period && rule.space_period > 0 &&
               rule.space_period <= longest_space_period &&
               (rule.has_dead_background || allows_live_background) &&
               (rule.keeps_space_empty || allows_filled_space);
    }
};

/// Do not widen these for a new kind of rule: give each place that takes it needs of its own.
constexpr RuleNeeds golly_rules{
    "the rules that Golly runs", forms::bits | forms::bytes, 2, 2, true, true};
/// A bare matrix has no place for a background.
constexpr RuleNeeds matrix_rules{"rules without B0", golly_rules.forms, 1, 2, false, true};

struct RuleAccess {
    /// Null for a Life-like rule.
    static auto& definition(auto& rule) { return rule.definition_; }
    static bool table_entry(const Rule& rule, unsigned cells) { return rule.table_[cells]; }
};

const RuleTraits& stated_traits(const RuleDefinition& definition);

/// Under a Life-like rule this costs no call, and a test of two bits at most.
inline RuleTraits traits_of(const Rule& rule) {
    if (const auto& definition = RuleAccess::definition(rule)) {
        return stated_traits(*definition);
    }
    return {.form = forms::bits,
            .states = 2,
            .higher_states = HigherStates::none,
            .reach = 1,
            .time_period = rule.has_b0() && !RuleAccess::table_entry(rule, 511) ? 2 : 1,
            .space_period = 1,
            .has_dead_background = !rule.has_b0(),
            .keeps_space_empty = true,
            .is_deterministic = true};
}

/// Whether even and odd generations have different transitions.
inline bool alternates(const Rule& rule) {
    return traits_of(rule).time_period == 2;
}

/// Whether it is written as B3/S23 and 345/2/4 are, whatever its form.
inline bool is_spelled_by_counts(const Rule& rule) {
    return rule.family() == Rule::Family::life_like || rule.family() == Rule::Family::generations;
}

/// The rest of a sentence whose subject has those needs.
std::string why_unsuited(const Rule& rule, const RuleNeeds& needs);

inline bool suits(const Rule& rule, const RuleNeeds& needs) {
    return needs.are_met_by(traits_of(rule));
}

/// Throws `Error` unless the rule suits. `what` is a subject, such as `the search`.
void require(const Rule& rule, const RuleNeeds& needs, std::string_view what,
             std::string_view fix = "use a rule like B3/S23");

} // namespace vivace::detail
