#include "core/rule/traits.hpp"

#include <functional>
#include <map>

#include <gmock/gmock.h>

#include <vivace/vivace.hpp>

#include "core/rule/forms.hpp"
#include "engine/engines.hpp"
#include "format/formats.hpp"

namespace vivace::detail {
namespace {

TEST(Traits, AreStatedByEveryFamily) {
    const auto facts = [](const char* text) {
        const RuleTraits traits = traits_of(Rule(text));
        EXPECT_TRUE(traits.is_deterministic) << text;
        return std::tuple(traits.states, traits.reach, traits.time_period, traits.space_period,
                          traits.has_dead_background, traits.keeps_space_empty);
    };
    EXPECT_EQ(facts("B3/S23"), std::tuple(2, 1, 1, 1, true, true));
    EXPECT_EQ(facts("B03/S23"), std::tuple(2, 1, 2, 1, false, true));
    EXPECT_EQ(facts("B03/S238"), std::tuple(2, 1, 1, 1, false, true));
    EXPECT_EQ(facts("345/2/4"), std::tuple(4, 1, 1, 1, true, true));
    EXPECT_EQ(facts("LifeHistory"), std::tuple(7, 1, 1, 1, true, true));
    EXPECT_EQ(facts("WireWorld"), std::tuple(4, 1, 1, 1, true, true));
    EXPECT_EQ(facts("R5,C0,M1,S34..58,B34..45,NM"), std::tuple(2, 5, 1, 1, true, true));
    EXPECT_EQ(facts("R2,C0,M0,S1..2,B0..1,NM"), std::tuple(2, 2, 2, 1, false, true));
    EXPECT_EQ(facts("R2,C3,M0,S1..2,B0..1,NM"), std::tuple(3, 2, 1, 1, true, false));
    EXPECT_EQ(std::get<3>(facts("R2,C2,S2-3,B3,NL")), 2);
}

/// A Generations rule, which nearly everything takes, but for what it says of itself.
Rule rule_stating(const std::function<void(RuleTraits&)>& change) {
    Rule rule("345/2/4");
    RuleDefinition definition = *RuleAccess::definition(rule);
    change(definition.traits);
    RuleAccess::definition(rule) = std::make_shared<RuleDefinition>(std::move(definition));
    return rule;
}

TEST(Traits, ANewKindOfRuleIsRefusedEverywhere) {
    const std::vector<Rule> new_kinds = {
        rule_stating([](RuleTraits& traits) { traits = {.states = 4, .reach = 1}; }),
        rule_stating([](RuleTraits& traits) { traits.form = 1U << 20U; }),
        rule_stating([](RuleTraits& traits) { traits.is_deterministic = false; }),
        rule_stating([](RuleTraits& traits) { traits.time_period = 3; }),
        rule_stating([](RuleTraits& traits) { traits.space_period = 3; })};
    for (const Rule& rule : new_kinds) {
        const Pattern block = parse("block", {.rule = rule});
        std::vector<std::vector<int>> board = {{1, 1}, {1, 1}};
        std::map<std::string, std::function<void()>> jobs = {
            {"step", [&] { vivace::step(board, {.rule = rule}); }},
            {"trajectory", [&] { vivace::trajectory(board, {.rule = rule}); }},
            {"envelope", [&] { vivace::envelope(block, 2); }},
            {"identify", [&] { vivace::identify(block); }},
            {"objects", [&] { vivace::objects(block); }},
            {"find", [&] { count_matches(block, block); }},
            {"soup", [&] { vivace::soup(4, 4, {.rule = rule}); }},
            {"census", [&] { vivace::census(1, {.rule = rule}); }},
            {"parent", [&] { find_parent(block); }},
            {"search", [&] { Search(2, 2, {.rule = rule}); }},
            {"explain", [&] { vivace::explain(block); }},
            {"check", [&] { test_cases(1, {.rule = rule}); }}};
        for (const Engine engine : all_engines) {
            jobs[std::string(to_string(engine))] = [&, engine] { Universe(block, {engine}); };
            EXPECT_THAT(why_not(engine, rule, {}), testing::HasSubstr("takes only"));
        }
        for (const FormatEntry& entry : format_table()) {
            if (entry.write != nullptr) {
                jobs[std::string(entry.name)] = [&] { vivace::to_string(block, entry.format); };
            }
        }
        for (const auto& [name, job] : jobs) {
            EXPECT_THAT(job, testing::ThrowsMessage<Error>(testing::HasSubstr("takes only")))
                << name;
        }
    }
    EXPECT_TRUE(Universe(parse("block", {.rule = rule_stating([](RuleTraits&) {})})).advance());
}

} // namespace
} // namespace vivace::detail
