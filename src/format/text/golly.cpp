#include "format/text/golly.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/rule/traits.hpp"
#include "core/text/scan.hpp"
#include "format/text/sniff.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {

StatedRule read_stated_rule(const Document& document, std::string_view text,
                            std::string_view definition) {
    const LoadOptions& options = document.options();
    const std::optional<Rule>& replacement = options.rule;
    const bool is_structure = scan::one_of(scan::first(text), "{[");
    if (is_structure && !replacement) {
        document.fail(text, "the rule is given as an object or a list, which cannot be read; write "
                            "it as a string such as \"B36/S23\", or give the `rule` option");
    }
    if (text.empty() || is_structure) {
        return {.rule = options.unnamed_rule(), .states = document.states()};
    }
    StatedRule stated{.is_named = true};
    std::string name(scan::trim(text.substr(0, text.find(':'))));
    for (std::size_t at = name.find("\\/"); at != scan::npos; at = name.find("\\/", at)) {
        name.erase(at, 1); // JSON may escape a slash.
    }
    const auto embedded = find_embedded_rule(document.text(), name);
    definition = definition.empty() ? embedded.value_or("") : definition;
    document.at(text, [&] {
        try {
            stated.rule = Rule(definition.empty() ? std::string_view(name) : definition,
                               {options.rule_folders, options.memory, options.rule_files});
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
    if (embedded && traits_of(stated.rule).form == forms::bits && !replacement) {
        document.leave_out(*embedded); // Colours, which such a rule does not carry.
    }
    stated.states = document.states(stated.rule);
    return stated;
}

Loaded make_pattern(const Document& document, std::string_view where, const StatedRule& stated,
                    Cells cells, Comments comments, const Integer& generation) {
    Pattern pattern;
    pattern.set_generation(generation);
    pattern.set_comments(std::move(comments).lines());
    const Rule& rule = stated.rule;
    const bool needs_more =
        document.states(rule) > rule.states() && highest_state(cells) >= rule.states();
    pattern.set_rule(needs_more ? *document.options().rule : rule);
    document.at(where, [&] { PatternAccess::set_cells(pattern, std::move(cells)); });
    Loaded loaded{.pattern = std::move(pattern), .names_rule = stated.is_named};
    try {
        loaded.pattern.set_grid(stated.grid);
    } catch (const Error& error) {
        loaded.misfit = document.placed(
            where, fmt::format("{}, as the `size` option does, or set the `edges` option to none",
                               error.what()));
    }
    return loaded;
}

} // namespace vivace::detail
