#include "core/rule/life_like.hpp"

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/forms.hpp"
#include "core/rule/names.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

int read_state_count(std::string_view digits) {
    const std::int64_t count = scan::to_int64(digits).value_or(0);
    if (count < 2 || count > most_states) {
        throw Error(fmt::format("a Generations rule has 2 to {} states", most_states));
    }
    return static_cast<int>(count);
}

SpelledRule read_map_rule(std::string_view code, HexagonalMapOrder order) {
    // A slash is also a base64 digit, so only the length tells where a number of states begins.
    const auto is_whole = [](std::string_view text) {
        const std::size_t size = text.size() - (text.ends_with("==") ? 2 : 0);
        return size == 86 || size == 22 || size == 6;
    };
    // Only History and its kin ask what is beside a cell; the others are spelled in full.
    const unsigned of_22 =
        order == HexagonalMapOrder::generations ? compass::hexagonal : compass::moore;
    int states = 2;
    const std::size_t slash = code.rfind('/');
    if (!is_whole(code) && slash != std::string_view::npos && is_whole(code.substr(0, slash)) &&
        scan::all_digits(code.substr(slash + 1))) {
        states = read_state_count(code.substr(slash + 1));
        code = code.substr(0, slash);
        order = HexagonalMapOrder::generations;
    }
    const unsigned neighbours = code.size() < 22   ? compass::von_neumann
                                : code.size() < 86 ? of_22
                                                   : compass::moore;
    return {read_map(code, order), neighbours, states};
}

void take_neighbours_suffix(std::string_view& text, unsigned& neighbours) {
    if (neighbours == compass::moore && (text.ends_with('v') || text.ends_with('h'))) {
        neighbours = text.ends_with('v') ? compass::von_neumann : compass::hexagonal;
        text.remove_suffix(1);
    }
}

/// Takes the number of states off `g4b2s345`, `g4/b2/s345`, `345/2/4`, `b2/s345/c4` or `b2s345g4`.
int take_state_count(std::string_view& text) {
    if (scan::take_char(text, 'g')) {
        const int states = read_state_count(scan::take_while(text, scan::digit));
        scan::take_char(text, '/');
        return states;
    }
    std::size_t end = text.rfind('/');
    if (end == text.find('/')) {
        end = text.rfind('g');
    }
    if (end == std::string_view::npos) {
        return 2;
    }
    std::string_view states = text.substr(end + 1);
    states.remove_prefix(states.starts_with('c') || states.starts_with('g') ? 1 : 0);
    if (!scan::all_digits(states)) {
        if (text[end] == 'g') {
            return 2;
        }
        throw Error("it has more than one slash, but no number of states after the last; write it "
                    "like B3/S23 or 345/2/4");
    }
    text = text.substr(0, end);
    return read_state_count(states);
}

void refuse_other_lattices(std::string_view text) {
    const std::string_view counts = text.substr(0, text.find_last_not_of("/0123456789") + 1);
    for (const std::string_view ending : {"l", "le", "lv", "li", "lo", "lb", "lr"}) {
        if (counts.ends_with(ending)) {
            refuse_lifeviewer_family("a triangular");
        }
    }
    if (counts.ends_with("ht")) {
        refuse_lifeviewer_family("a hexagonal tripod");
    }
    if (counts.ends_with('h') && counts.find_first_of("omp") != std::string_view::npos) {
        throw Error("it is an isotropic hexagonal rule, which only LifeViewer runs; an H rule "
                    "takes no letters here, so write it as a MAP rule");
    }
}

SpelledRule read_counted_rule(std::string_view text) {
    refuse_other_lattices(text);
    SpelledRule rule;
    take_neighbours_suffix(text, rule.neighbours);
    rule.states = take_state_count(text);
    take_neighbours_suffix(text, rule.neighbours);
    rule.table = read_counts(text, rule.neighbours);
    return rule;
}

/// Tells notation, even faulty, from a name: `b39/s23` and `bs`, but not `banks-i`.
bool looks_like_counts(std::string_view text) {
    const std::size_t body = text.find_first_not_of("bs_vh", text.starts_with('g') ? 1 : 0);
    return body == std::string_view::npos || scan::has(text, '/') || scan::digit(text[body]);
}

/// Nothing where only a table will do.
std::optional<std::string> write_counted_rule(const SpelledRule& rule) {
    std::optional<std::string> text = write_counts(rule.table, rule.neighbours);
    if (!text) {
        return std::nullopt;
    }
    if (rule.states > 2) {
        const std::size_t slash = text->find('/');
        text = fmt::format("{}/{}/{}", text->substr(slash + 2), text->substr(1, slash - 1),
                           rule.states);
    }
    if (rule.neighbours != compass::moore) {
        *text += rule.neighbours == compass::hexagonal ? 'H' : 'V';
    }
    return text;
}

} // namespace

void refuse_lifeviewer_family(std::string_view family) {
    throw Error(fmt::format("it is {} rule, which only LifeViewer runs; use a rule file that "
                            "emulates it, as in Golly",
                            family));
}

std::optional<SpelledRule> read_spelled_rule(std::string_view text, HexagonalMapOrder order) {
    const std::string lower = scan::lower_case(find_named_rule(text).value_or(text));
    if (lower.starts_with("map")) {
        return read_map_rule(text.substr(3), order);
    }
    if (lower.starts_with('w') && scan::all_digits(lower.substr(1))) {
        return SpelledRule{read_wolfram(lower.substr(1))};
    }
    if (scan::has(lower, '|')) {
        refuse_lifeviewer_family("an alternating");
    }
    if (lower.starts_with("2pca4")) {
        refuse_lifeviewer_family("a partitioned (PCA)");
    }
    if (lower.starts_with('m') && lower.find_first_of(",;") != std::string::npos) {
        refuse_lifeviewer_family("a Margolus");
    }
    if (!looks_like_counts(lower)) {
        return std::nullopt;
    }
    return read_counted_rule(lower);
}

std::string write_spelled_rule(const SpelledRule& rule) {
    if (rule.states == 2 && rule.table == life_rule_table()) {
        return "B3/S23";
    }
    if (const auto counted = write_counted_rule(rule)) {
        return *counted;
    }
    if (rule.states > 2) {
        return fmt::format("{}/{}", write_map(rule.table, rule.neighbours), rule.states);
    }
    const auto wolfram =
        rule.neighbours == compass::moore ? write_wolfram(rule.table) : std::nullopt;
    return wolfram.value_or(write_map(rule.table, rule.neighbours));
}

const RuleTable& life_rule_table() {
    static const RuleTable table = read_counts("b3/s23", compass::moore);
    return table;
}

} // namespace vivace::detail
