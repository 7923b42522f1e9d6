#include "core/rule/history.hpp"

#include <vivace/error.hpp>
#include <vivace/rule.hpp>

#include "core/text/scan.hpp"

namespace vivace::detail {

std::optional<std::string> strip_history(std::string_view rule_text) {
    const std::string text = scan::without_blanks(rule_text);
    const std::string name = scan::lower_case(text.substr(0, text.find(':')));
    for (const std::string_view ending : {"history", "super"}) {
        if (!name.ends_with(ending)) {
            continue;
        }
        const std::string base = text.substr(0, name.size() - ending.size());
        // Only one ending comes off, which also bounds the recursion through `Rule`'s messages.
        const std::string lower_base = scan::lower_case(base);
        if (lower_base.ends_with("history") || lower_base.ends_with("super")) {
            return std::nullopt;
        }
        try {
            return Rule(base).to_string() + text.substr(name.size());
        } catch (const Error&) {
            return std::nullopt;
        }
    }
    return std::nullopt;
}

} // namespace vivace::detail
