#include "core/rule/names.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/tree/builtins.hpp"
#include "core/rule/tree/library.hpp"
#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

struct NamedRule {
    std::string_view name;
    std::string_view notation;
};

constexpr NamedRule named_rules[] = {
    {"Life", "B3/S23"},
    {"Conway", "B3/S23"},
    {"Conway's Life", "B3/S23"},
    {"Game of Life", "B3/S23"},
    {"Conway's Game of Life", "B3/S23"},
    {"HighLife", "B36/S23"},
    {"Seeds", "B2/S"},
    {"Day & Night", "B3678/S34678"},
    {"Day and Night", "B3678/S34678"},
    {"2x2", "B36/S125"},
    {"34 Life", "B34/S34"},
    {"Amoeba", "B357/S1358"},
    {"Anneal", "B4678/S35678"},
    {"AntiLife", "B0123478/S01234678"},
    {"Assimilation", "B345/S4567"},
    {"Coagulations", "B378/S235678"},
    {"Coral", "B3/S45678"},
    {"Diamoeba", "B35678/S5678"},
    {"DotLife", "B3/S023"},
    {"DryLife", "B37/S23"},
    {"EightLife", "B3/S238"},
    {"Flock", "B3/S12"},
    {"Fredkin", "B1357/S02468"},
    {"Gnarl", "B1/S1"},
    {"HoneyLife", "B38/S238"},
    {"Just Friends", "B2-a/S12"},
    {"Life without Death", "B3/S012345678"},
    {"Live Free or Die", "B2/S0"},
    {"Long Life", "B345/S5"},
    {"LowDeath", "B368/S238"},
    {"Maze", "B3/S12345"},
    {"Mazectric", "B3/S1234"},
    {"Morley", "B368/S245"},
    {"Move", "B368/S245"},
    {"Pedestrian Life", "B38/S23"},
    {"Pseudo Life", "B357/S238"},
    {"Replicator", "B1357/S1357"},
    {"Serviettes", "B234/S"},
    {"Stains", "B3678/S235678"},
    {"tlife", "B3/S2-i34q"},
    {"Vote", "B5678/S45678"},
    {"Walled Cities", "B45678/S2345"},
    {"Brian's Brain", "/2/3"},
    {"Caterpillars", "124567/378/4"},
    {"Star Wars", "345/2/4"},
};

/// Conway-- is another rule than Conway.
std::string forum_key(std::string_view name) {
    return name_key(name) + (name.ends_with('-') ? "-" : "");
}

const std::map<std::string, std::vector<NamedRule>>& forum_rules() {
    static const auto rules = [] {
        std::map<std::string, std::vector<NamedRule>> by_key;
        for (std::string_view rest = scan::trim(forum_rule_list); !rest.empty();) {
            std::string_view line = scan::take_line(rest);
            const std::string_view name = scan::take(line, line.find('='));
            by_key[forum_key(name)].push_back({name, line.substr(1)});
        }
        return by_key;
    }();
    return rules;
}

std::optional<std::string_view> forum_notation(std::string_view name) {
    const auto found = forum_rules().find(forum_key(name));
    if (found == forum_rules().end()) {
        return std::nullopt;
    }
    const std::vector<NamedRule>& alike = found->second;
    for (const NamedRule& rule : alike) {
        if (alike.size() == 1 || rule.name == scan::trim(name)) {
            return rule.notation;
        }
    }
    throw Error(fmt::format("it may be {} or {}, which differ; spell it as one of them",
                            alike[0].name, alike[1].name));
}

} // namespace

std::optional<std::string_view> find_named_rule(std::string_view name) {
    static const auto notations = [] {
        std::map<std::string, std::string_view> by_key;
        for (const NamedRule& rule : named_rules) {
            by_key.emplace(name_key(rule.name), rule.notation);
        }
        return by_key;
    }();
    if (name.ends_with('-')) {
        return std::nullopt; // LifeViewer's Conway-- is another rule than Conway.
    }
    const auto found = notations.find(name_key(name));
    return found == notations.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> find_forum_rule(std::string_view name) {
    if (const auto notation = forum_notation(name)) {
        return std::string(*notation);
    }
    for (const std::string_view ending : {"history", "super", "investigator"}) {
        if (scan::lower_case(name).ends_with(ending)) {
            name.remove_suffix(ending.size());
            const auto notation = name.empty() ? find_named_rule("Life") : forum_notation(name);
            return notation ? std::optional(std::string(*notation).append(ending)) : std::nullopt;
        }
    }
    return std::nullopt;
}

std::string explain_unknown_rule(std::string_view name, const std::vector<std::string>& folders) {
    std::vector<std::string_view> names = builtin_table_names();
    std::ranges::transform(named_rules, std::back_inserter(names), &NamedRule::name);
    std::string fix = "name its folder with the `folders` option, or write a rule like B36/S23";
    if (const auto nearest = nearest_word(name, names)) {
        const auto notation = find_named_rule(*nearest);
        fix = fmt::format("did you mean {}{}?", *nearest,
                          notation ? fmt::format(" ({})", *notation) : "");
    } else if (constexpr std::size_t longest_name = 40; name.size() <= longest_name) {
        names.clear();
        std::ranges::transform(forum_rules(), std::back_inserter(names),
                               [](const auto& entry) { return entry.second[0].name; });
        if (const auto forum_name = nearest_word(name, names)) {
            fix += fmt::format("; or did you mean {}?", *forum_name);
        }
    }
    const std::vector<std::string_view> places(folders.begin(), folders.end());
    return fmt::format("no rule has this name, and there is no file {} in {}; {}",
                       quoted_excerpt(rule_file_stem(name) + ".rule"),
                       printable(list_in_words(places)), fix);
}

} // namespace vivace::detail
