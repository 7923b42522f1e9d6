#include "pattern/origin.hpp"

#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/history.hpp"
#include "core/rule/traits.hpp"
#include "core/text/printable.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {

bool has_marks(const Rule& rule) {
    return traits_of(rule).higher_states == HigherStates::marks;
}

Pattern with_rule(Pattern pattern, const Rule& rule) {
    if (has_marks(pattern.rule()) && rule.states() == 2) {
        // The odd states are the live ones.
        PatternAccess::set_cells(pattern, Cells(PatternAccess::cells(pattern).planes().front()));
    }
    pattern.set_rule(rule);
    return pattern;
}

Pattern without_marks(Pattern pattern) {
    if (!has_marks(pattern.rule())) {
        return pattern;
    }
    const Rule plain = without_history(pattern.rule());
    return with_rule(std::move(pattern), plain);
}

Pattern subject_of(Pattern pattern) {
    auto& origin = PatternAccess::origin(pattern);
    if (!origin || !origin->has_incidental_marks || !has_marks(pattern.rule()) ||
        !cells_in_state(PatternAccess::cells(pattern), HistoryRule::wall).empty()) {
        return pattern;
    }
    PatternOrigin poorer = *origin;
    poorer.left_out.push_back("the marks of " + pattern.rule().to_string());
    origin = std::make_shared<const PatternOrigin>(std::move(poorer));
    return without_marks(std::move(pattern));
}

void check_rules_agree(const Rule& host, const Rule& guest) {
    if (guest != host && guest != Rule()) {
        throw Error(fmt::format("a pattern under {} cannot join one under {}; give both the same "
                                "rule first",
                                quoted_excerpt(guest.to_string()),
                                quoted_excerpt(host.to_string())));
    }
}

} // namespace vivace::detail
