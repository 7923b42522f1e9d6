#include "core/rule/history.hpp"

#include <vivace/error.hpp>

#include "core/rule/life_like.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

struct MarkedSpelling {
    Rule::Family family;
    std::string_view ending;
    SpelledRule base{};
};

std::optional<MarkedSpelling> split_marked_rule(std::string_view text) {
    using enum Rule::Family;
    const std::string lower = scan::lower_case(text);
    for (MarkedSpelling spelling :
         {MarkedSpelling{history, "History"}, {super, "Super"}, {investigator, "Investigator"}}) {
        if (lower.size() <= spelling.ending.size() ||
            !lower.ends_with(scan::lower_case(spelling.ending))) {
            continue;
        }
        const auto base = read_spelled_rule(text.substr(0, text.size() - spelling.ending.size()),
                                            HexagonalMapOrder::generations);
        if (base && base->states == 2) {
            spelling.base = *base;
            return spelling;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<RuleDefinition> read_marked_rule(std::string_view text) {
    const std::optional<MarkedSpelling> spelling = split_marked_rule(text);
    if (!spelling) {
        return std::nullopt;
    }
    const SpelledRule& base = spelling->base;
    const bool inverted = base.table[0];
    if (inverted && !base.table[neighbourhood_count - 1]) {
        throw Error("its background would flash, which marks cannot follow; with B0, let a cell "
                    "survive among live neighbours only");
    }
    Transition live;
    for (unsigned index = 0; index < neighbourhood_count; ++index) {
        live[index] = base.table[inverted ? neighbourhood_count - 1 - index : index] != inverted;
    }
    RuleDefinition rule = define_marked_rule(spelling->family, live, base.neighbours);
    rule.name = base.table == life_rule_table() ? "Life" : write_spelled_rule(base);
    rule.name += spelling->ending;
    return rule;
}

Rule without_history(const Rule& rule) {
    SpelledRule base = split_marked_rule(rule.to_string()).value().base;
    if (base.neighbours == compass::hexagonal && !write_counts(base.table, base.neighbours)) {
        base.neighbours = compass::moore; // Alone, the short MAP would be read in another order.
    }
    return write_spelled_rule(base);
}

} // namespace vivace::detail
