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
    if (parsed.rule.states() > 2) {
        document.at(text, [&] {
            require_life_like(parsed.rule, "this format", "convert it to a two-state rule");
        });
    }
    if (two_state) {
        document.note(text, fmt::format("read {} as its live cells under {}; the marks are dropped",
                                        quoted_excerpt(text), parsed.rule.to_string()));
    }
    return {parsed.rule, parsed.grid.value_or(Grid()), two_state.has_value(), true};
}

bool is_marked_alive(std::uint64_t state) {
    if (constexpr std::uint64_t wall = 6; state == wall) {
        throw Error("wall cells (state 6, F) kill their neighbours, which no two-state rule can "
                    "do; remove them, or run the pattern in Golly");
    }
    if (constexpr std::uint64_t last_state = 25; state > last_state) {
        throw Error(fmt::format("a cell has state {}, which the rule does not have", state));
    }
    return state % 2 == 1;
}

Loaded make_pattern(const Document& document, std::string_view where, const StatedRule& stated,
                    Cells cells, Comments comments, const Integer& generation) {
    Pattern pattern;
    pattern.set_rule(stated.rule);
    pattern.set_generation(generation);
    pattern.set_comments(std::move(comments).lines());
    PatternAccess::set_cells(pattern, std::move(cells));
    try {
        pattern.set_grid(stated.grid);
    } catch (const Error& error) {
        if (!document.options().drop_small_grid) {
            document.fail(
                where,
                fmt::format("{}, as the `size` option does, or set the `edges` option to none",
                            error.what()));
        }
    }
    return {.pattern = std::move(pattern), .names_rule = stated.is_named};
}

} // namespace vivace::detail
