#include "format/text/golly.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/rule/history.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/text/sniff.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {

namespace {

RuleOptions rule_options_of(const Document& document) {
    return {document.options().rule_folders, document.options().memory};
}

/// Whether a pattern under a History or Super rule is more than its live cells.
bool needs_its_marks(const Document& document, std::string_view where, const Cells& cells,
                     const std::vector<std::string>& comments) {
    const auto is_mark = [](const std::string& comment) {
        return comment.starts_with(mark_prefix);
    };
    if (document.options().keep_states || document.states() > 2 ||
        std::ranges::any_of(comments, is_mark)) {
        return true;
    }
    if (constexpr int wall = 6; cells_in_state(cells, wall).empty()) {
        return false;
    }
    document.note(where, "kept all states, since wall cells (state 6, F) act on their neighbours");
    return true;
}

} // namespace

StatedRule read_stated_rule(const Document& document, std::string_view text,
                            std::string_view definition) {
    const std::optional<Rule>& replacement = document.options().rule;
    if (text.empty()) {
        return {.rule = replacement.value_or(Rule()), .states = document.states()};
    }
    StatedRule stated{.is_named = true};
    const std::string_view name = scan::trim(text.substr(0, text.find(':')));
    definition =
        definition.empty() ? find_embedded_rule(document.text(), name).value_or("") : definition;
    document.at(text, [&] {
        try {
            const auto two_state = definition.empty() ? strip_history(name) : std::nullopt;
            stated.marked = two_state ? name : "";
            stated.rule = Rule(two_state            ? *two_state
                               : definition.empty() ? name
                                                    : definition,
                               rule_options_of(document));
        } catch (const Error&) {
            if (!replacement) {
                throw;
            }
            stated.rule = *replacement;
        }
        if (scan::has(text, ':')) {
            stated.grid = Grid::parse(text.substr(text.find(':')));
        }
    });
    constexpr int super_states = 26;
    stated.states =
        std::max(stated.marked.empty() ? stated.rule.states() : super_states, document.states());
    return stated;
}

Loaded make_pattern(const Document& document, std::string_view where, const StatedRule& stated,
                    Cells cells, Comments comments, const Integer& generation) {
    Pattern pattern;
    pattern.set_generation(generation);
    pattern.set_comments(std::move(comments).lines());
    Rule rule = stated.rule;
    if (!stated.marked.empty() && needs_its_marks(document, where, cells, pattern.comments())) {
        rule = document.at(where, [&] { return Rule(stated.marked, rule_options_of(document)); });
    } else if (!stated.marked.empty()) {
        cells = Cells(cells.planes().front()); // The odd states are the live ones.
        document.note(where, fmt::format("read {} as its live cells under {}; the marks are "
                                         "dropped, unless the `keep_states` option is on",
                                         quoted_excerpt(stated.marked), rule.to_string()));
    }
    const bool needs_more =
        document.states() > rule.states() && highest_state(cells) >= rule.states();
    pattern.set_rule(needs_more ? *document.options().rule : rule);
    document.at(where, [&] { PatternAccess::set_cells(pattern, std::move(cells)); });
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
