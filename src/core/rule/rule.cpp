#include <vivace/rule.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/history.hpp"
#include "core/rule/names.hpp"
#include "core/rule/notation.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace {
namespace detail {
namespace {

/// Far above the 512 characters or so that the wordiest honest spelling takes.
constexpr std::size_t longest_rule_text = 4096;

struct SpelledRule {
    RuleTable table;
    unsigned neighbours = compass::moore;
};

[[noreturn]] void refuse_rule_family(std::string_view family) {
    throw Error(fmt::format("it is a {} rule; only two-state rules over the 3 x 3 neighbourhood "
                            "can be run",
                            family));
}

/// A Generations rule with two states is an ordinary rule.
void require_two_states(std::string_view count) {
    if (count != "2") {
        refuse_rule_family("multi-state Generations");
    }
}

SpelledRule read_map_rule(std::string_view code) {
    // A slash is also a base64 digit, so only the length tells where a number of states begins.
    const auto is_whole = [](std::string_view text) {
        const std::size_t size = text.size() - (text.ends_with("==") ? 2 : 0);
        return size == 86 || size == 22 || size == 6;
    };
    auto order = HexagonalMapOrder::two_state;
    const std::size_t slash = code.rfind('/');
    if (!is_whole(code) && slash != std::string_view::npos && is_whole(code.substr(0, slash)) &&
        scan::all_digits(code.substr(slash + 1))) {
        require_two_states(code.substr(slash + 1));
        code = code.substr(0, slash);
        order = HexagonalMapOrder::generations;
    }
    return {read_map(code, order), code.size() < 22 ? compass::von_neumann : compass::moore};
}

SpelledRule read_counted_rule(std::string_view text) {
    unsigned neighbours = compass::moore;
    if (text.ends_with('v') || text.ends_with('h')) {
        neighbours = text.ends_with('v') ? compass::von_neumann : compass::hexagonal;
        text.remove_suffix(1);
    }
    if (const std::size_t slash = text.rfind('/'); slash != text.find('/')) {
        std::string_view states = text.substr(slash + 1);
        states.remove_prefix(states.starts_with('c') || states.starts_with('g') ? 1 : 0);
        if (!scan::all_digits(states)) {
            throw Error("it has more than one slash; write it like B3/S23");
        }
        require_two_states(states);
        text = text.substr(0, slash);
    }
    return {read_counts(text, neighbours), neighbours};
}

/// Tells notation, even faulty, from a name: `b39/s23` and `bs`, but not `banks-i`.
bool looks_like_counts(std::string_view text) {
    const std::size_t body = text.find_first_not_of("bs_vh");
    return body == std::string_view::npos || text.find('/') != std::string_view::npos ||
           scan::digit(text[body]);
}

SpelledRule read_rule(std::string_view original) {
    if (original.size() > longest_rule_text) {
        throw Error(fmt::format("it is longer than {} characters", longest_rule_text));
    }
    const std::string text = scan::without_blanks(original);
    const std::string lower = scan::lower_case(text);
    const auto has_numbered_prefix = [&](char letter) {
        return lower.size() > 1 && lower[0] == letter && scan::digit(lower[1]);
    };
    if (text.empty()) {
        throw Error("it is empty; write a rule like B3/S23");
    }
    if (text.find(':') != std::string::npos) {
        throw Error("a grid suffix does not belong here; give the grid apart from the rule");
    }
    if (const auto notation = find_named_rule(text)) {
        return read_counted_rule(scan::lower_case(std::string(*notation)));
    }
    if (const auto base = strip_history(text)) {
        throw Error(fmt::format("it has more than two states; its live cells follow {}", *base));
    }
    if (lower.starts_with("map")) {
        return read_map_rule(std::string_view(text).substr(3));
    }
    if (lower.starts_with('w') && scan::all_digits(lower.substr(1))) {
        return {read_wolfram(lower.substr(1))};
    }
    if (has_numbered_prefix('r') ||
        (scan::digit(lower[0]) && std::ranges::count(lower, ',') == 4)) {
        refuse_rule_family("Larger than Life");
    }
    if (has_numbered_prefix('g')) {
        const std::size_t end =
            std::min(lower.find_first_not_of(scan::decimal_digits, 1), lower.size());
        require_two_states(lower.substr(1, end - 1));
        return read_counted_rule(lower.substr(end));
    }
    if (!looks_like_counts(lower)) {
        throw Error(explain_unknown_rule(text));
    }
    return read_counted_rule(lower);
}

const RuleTable& life_rule_table() {
    static const RuleTable table = read_counts("b3/s23", compass::moore);
    return table;
}

} // namespace
} // namespace detail

Rule::Rule() : table_(detail::life_rule_table()) {}

Rule::Rule(std::string_view text) {
    try {
        const auto [table, neighbours] = detail::read_rule(text);
        table_ = table;
        if (neighbours == detail::compass::von_neumann) {
            neighbours_ = Neighbours::von_neumann;
        } else if (neighbours == detail::compass::hexagonal) {
            neighbours_ = Neighbours::hexagonal;
        }
    } catch (const Error& cause) {
        throw Error(fmt::format("rule {}: {}", detail::quoted_excerpt(text), cause.what()));
    }
}

std::string Rule::to_string() const {
    using namespace detail;
    if (table_ == life_rule_table()) {
        return "B3/S23";
    }
    if (neighbours_ == Neighbours::von_neumann) {
        const auto counts = write_counts(table_, compass::von_neumann);
        return counts ? *counts + 'V' : write_map(table_, compass::von_neumann);
    }
    if (neighbours_ == Neighbours::hexagonal) {
        return *write_counts(table_, compass::hexagonal) + 'H';
    }
    if (auto counts = write_counts(table_, compass::moore)) {
        return *counts;
    }
    return write_wolfram(table_).value_or(write_map(table_, compass::moore));
}

} // namespace vivace
