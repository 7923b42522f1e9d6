#include "core/rule/names.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include <fmt/core.h>

#include "core/rule/tree/builtins.hpp"
#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"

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

std::string explain_unknown_rule(std::string_view name, const RuleFolders& folders) {
    std::vector<std::string_view> names = builtin_table_names();
    std::ranges::transform(named_rules, std::back_inserter(names), &NamedRule::name);
    std::string fix = "name its folder with the `folders` option, or write a rule like B36/S23";
    if (const auto nearest = nearest_word(name, names)) {
        const auto notation = find_named_rule(*nearest);
        fix = fmt::format("did you mean {}{}?", *nearest,
                          notation ? fmt::format(" ({})", *notation) : "");
    }
    std::vector<std::string_view> places(folders.own.begin(), folders.own.end());
    places.insert(places.end(), folders.golly.begin(), folders.golly.end());
    return fmt::format("no rule has this name, and there is no file {} in {}; {}",
                       quoted_excerpt(rule_file_stem(name) + ".rule"),
                       printable(list_in_words(places)), fix);
}

} // namespace vivace::detail
