#include "core/rule/tree/builtins.hpp"

#include <algorithm>

#include "core/rule/notation.hpp"
#include "core/rule/tree/builder.hpp"
#include "core/text/phrases.hpp"

namespace vivace::detail {
namespace {

/// A head becomes a tail, a tail wire, and wire a head beside one or two heads.
RuleDefinition define_wireworld() {
    constexpr int head = 1;
    constexpr int wire = 3;
    // The summary is the centre, plus four times the heads beside it.
    const auto fold = [](int input, std::uint64_t summary, int state) -> std::uint64_t {
        summary += input == 0 ? state : state == head ? 4 : 0;
        if (input < 8) {
            return summary;
        }
        const std::uint64_t cell = summary % 4;
        const std::uint64_t heads = summary / 4;
        if (cell == wire) {
            return heads == 1 || heads == 2 ? head : wire;
        }
        return cell == 0 ? 0 : cell + 1;
    };
    return {Rule::Family::table,
            "",
            build_rule_tree(4, clockwise_inputs(compass::moore), fold),
            {0, 0x3090ff, 0xffffff, 0xe08020},
            {"empty", "electron head", "electron tail", "wire"}};
}

/// States 0 and 1 are colours; 2 to 5 an ant heading N, E, S or W on colour 0; 6 to 9 on colour 1.
/// It turns right on 0 and left on 1, flips the colour, and steps. Ants that meet vanish.
RuleDefinition define_langtons_ant() {
    constexpr std::uint64_t no_ant = 0;
    constexpr std::uint64_t several_ants = 5;
    // The summary is the next colour, plus twice the ant that arrives: its heading plus one.
    const auto fold = [](int input, std::uint64_t summary, int state) -> std::uint64_t {
        if (input == 0) {
            return state < 2 ? state : state < 6 ? 1 : 0;
        }
        const std::uint64_t colour = summary % 2;
        std::uint64_t ant = summary / 2;
        const int heading = (state + (state < 6 ? 3 : 1)) % 4;
        if (state >= 2 && heading == (input + 1) % 4) {
            ant = ant == no_ant ? heading + 1 : several_ants;
        }
        if (input < 4) {
            return colour + (2 * ant);
        }
        return ant == no_ant || ant == several_ants ? colour : 1 + ant + (4 * colour);
    };
    RuleDefinition rule{Rule::Family::table,
                        "",
                        build_rule_tree(10, clockwise_inputs(compass::von_neumann), fold),
                        {0, 0x20a060},
                        {"colour 0", "colour 1"}};
    for (const std::string colour : {"0", "1"}) {
        for (const char* heading : {"north", "east", "south", "west"}) {
            rule.colours.push_back(colour == "0" ? 0xff4040 : 0xffc040);
            rule.state_names.push_back("ant on " + colour + " heading " + heading);
        }
    }
    return rule;
}

struct BuiltinTable {
    std::string_view name;
    /// What older files call it.
    std::string_view old_name;
    RuleDefinition (*define)();
};

constexpr BuiltinTable builtin_tables[] = {
    {"WireWorld", "WireWorld", define_wireworld},
    {"Langtons-Ant", "Langtons-Ant", define_langtons_ant},
    {"JvN29", "JvN-29", [] { return define_von_neumann_rule(VonNeumannVariant::original); }},
    {"Nobili32", "JvN-32", [] { return define_von_neumann_rule(VonNeumannVariant::nobili); }},
    {"Hutton32", "modJvN-32", [] { return define_von_neumann_rule(VonNeumannVariant::hutton); }},
};

} // namespace

std::optional<RuleDefinition> find_builtin_table(std::string_view name) {
    const std::string key = name_key(name);
    for (const BuiltinTable& table : builtin_tables) {
        if (key == name_key(table.name) || key == name_key(table.old_name)) {
            RuleDefinition rule = table.define();
            rule.name = table.name;
            return rule;
        }
    }
    return std::nullopt;
}

std::vector<std::string_view> builtin_table_names() {
    std::vector<std::string_view> names(std::size(builtin_tables));
    std::ranges::transform(builtin_tables, names.begin(), &BuiltinTable::name);
    return names;
}

} // namespace vivace::detail
