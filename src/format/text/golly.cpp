#include "format/text/golly.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/rule/history.hpp"
#include "core/text/printable.hpp"

namespace vivace::detail {

StatedRule read_stated_rule(const Document& document, std::string_view text) {
    if (text.empty()) {
        return {};
    }
    const std::optional<std::string> two_state = strip_history(text);
    const RuleAndGrid parsed =
        document.at(text, [&] { return parse_rule_and_grid(two_state ? *two_state : text); });
    if (two_state) {
        document.note(text, fmt::format("read {} as its live cells under {}; the marks are dropped",
                                        quoted_excerpt(text), parsed.rule.to_string()));
    }
    return {parsed.rule, parsed.grid.value_or(Grid()), two_state.has_value()};
}

Pattern make_pattern(const Document& document, std::string_view where, const StatedRule& stated,
                     Cells cells) {
    Pattern pattern;
    pattern.set_rule(stated.rule);
    pattern.set_grid(stated.grid);
    document.at(where, [&] { PatternAccess::set_cells(pattern, std::move(cells)); });
    return pattern;
}

} // namespace vivace::detail
