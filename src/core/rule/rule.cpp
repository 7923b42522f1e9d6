#include <vivace/rule.hpp>

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/forms.hpp"
#include "core/rule/history.hpp"
#include "core/rule/life_like.hpp"
#include "core/rule/mcell.hpp"
#include "core/rule/names.hpp"
#include "core/rule/range/range.hpp"
#include "core/rule/tree/builtins.hpp"
#include "core/rule/tree/library.hpp"
#include "core/rule/tree/rule_file.hpp"
#include "core/rule/tree/table.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"

namespace vivace {
namespace detail {
namespace {

/// Twice what Golly takes.
constexpr std::size_t longest_rule_text = 4096;

using AnyRule = std::variant<SpelledRule, RuleDefinition>;

RuleDefinition define_generations_rule(const SpelledRule& rule) {
    if (rule.table[0]) {
        throw Error("a Generations rule cannot have B0; leave the 0 out of its births");
    }
    return {Rule::Family::generations, write_spelled_rule(rule),
            GenerationsRule{rule.table, rule.states},
            colour_gradient(rule.states, colour_red, colour_yellow)};
}

/// Nothing for a name that only a table can have.
std::optional<AnyRule> read_rule_notation(std::string_view text) {
    if (const auto weighted = respell_weighted_rule(text)) {
        return read_rule_notation(*weighted);
    }
    if (auto marked = read_marked_rule(text)) {
        return std::move(*marked);
    }
    if (auto range = read_range_rule(text)) {
        return std::move(*range);
    }
    const std::optional<SpelledRule> spelled = read_spelled_rule(text);
    if (spelled && spelled->states > 2) {
        return define_generations_rule(*spelled);
    }
    return spelled;
}

AnyRule read_any_rule(std::string_view original, const RuleLibrary& library) {
    using enum RuleLibrary::Shelf;
    if (original.size() > longest_rule_text) {
        throw Error(fmt::format("it is longer than {} characters", longest_rule_text));
    }
    const std::string text = scan::without_blanks(original);
    if (text.empty()) {
        throw Error("it is empty; write a rule like B3/S23");
    }
    if (scan::has(text, ':')) {
        throw Error("a grid suffix does not belong here; give the grid apart from the rule");
    }
    const std::string_view name = scan::trim(original);
    if (auto rule = library.load(name, given)) {
        return std::move(*rule);
    }
    // The user's own file wins over a name such as Coral.
    if (auto rule = find_named_rule(text) ? library.load(name, own) : std::nullopt) {
        return std::move(*rule);
    }
    std::string fault;
    try {
        if (std::optional<AnyRule> rule = read_rule_notation(text)) {
            return std::move(*rule);
        }
    } catch (const Error& error) {
        fault = error.what(); // A rule file may have a name that looks like notation.
    }
    if (auto rule = library.load(name, own)) {
        return std::move(*rule);
    }
    if (auto rule = find_builtin_table(name)) {
        return std::move(*rule);
    }
    if (auto rule = library.load(name, golly)) {
        return std::move(*rule);
    }
    if (const auto notation = find_forum_rule(name)) {
        if (std::optional<AnyRule> rule = read_rule_notation(*notation)) {
            return std::move(*rule);
        }
    }
    if (const auto display = library.find_display(name); display && fault.empty()) {
        throw Error(fmt::format("{} has no @TABLE or @TREE line, and no other rule has its name; "
                                "add one",
                                printable(display->name)));
    }
    throw Error(fault.empty() ? explain_unknown_rule(name, library.folders()) : fault);
}

/// `display` is a rule file that came with the name, and is only for display.
AnyRule read_styled_rule(std::string_view name, const RuleOptions& options,
                         std::string_view display = {}) {
    const RuleLibrary library(options);
    AnyRule rule = read_any_rule(name, library);
    if (auto* const definition = std::get_if<RuleDefinition>(&rule)) {
        auto file = library.find_display(scan::trim(name));
        if (!file && definition->name != name) {
            file = library.find_display(definition->name);
        }
        if (file || !display.empty()) {
            take_display_sections(*definition, display.empty() ? file->text : display,
                                  /*replaces=*/true);
        }
    }
    return rule;
}

AnyRule read_file_text(std::string_view given, const RuleOptions& options) {
    std::string text = with_line_feeds(scan::trim(given));
    return is_only_for_display(text) ? read_styled_rule(rule_file_name(text), options, text)
                                     : read_rule_file(std::move(text), 0, options.memory);
}

AnyRule read_rule_or_file_text(std::string_view text, const RuleOptions& options) {
    // Built-in trees have a fixed size, and a rule file has the memory of `options`.
    const Work outside_any_budget({.memory = UINT64_MAX});
    const bool is_file = is_rule_file_text(text);
    const auto with_rule = [&](const Error& cause) {
        return fmt::format("rule {}: {}", quoted_excerpt(is_file ? rule_file_name(text) : text),
                           cause.what());
    };
    try {
        return is_file ? read_file_text(text, options) : read_styled_rule(text, options);
    } catch (const Cancelled&) {
        throw;
    } catch (const MemoryError& cause) {
        throw MemoryError(with_rule(cause));
    } catch (const Error& cause) {
        throw Error(with_rule(cause));
    }
}

RuleTraits traits_of_near_form(unsigned form, int states, bool keeps_space_empty = true) {
    return {.form = form,
            .states = states,
            .reach = 1,
            .time_period = 1,
            .space_period = 1,
            .keeps_space_empty = keeps_space_empty,
            .is_deterministic = true};
}

RuleTraits traits_of_form(const GenerationsRule& rule) {
    return traits_of_near_form(forms::generations, rule.states);
}

RuleTraits traits_of_form(const HistoryRule& /*rule*/) {
    return traits_of_near_form(forms::history, HistoryRule::states);
}

RuleTraits traits_of_form(const TreeRule& rule) {
    std::size_t node = 0;
    for (const std::vector<std::uint32_t>& level : rule.levels) {
        node = level[node * rule.states];
    }
    return traits_of_near_form(forms::tree, rule.states, node == 0);
}

/// To engines it is a tree: both run by look-ups, in the same kernel.
RuleTraits traits_of_form(const TableRule& rule) {
    return traits_of_near_form(forms::tree, rule.states, next_by_table(rule, {}) == 0);
}

RuleTraits traits_of_form(const RangeRule& rule) {
    const auto has_zero = [](const SumSpan& span) { return span.low <= 0 && span.high >= 0; };
    return {.form = forms::sums,
            .states = rule.states,
            .reach = rule.reach_x,
            .time_period = rule.from_even == rule.from_odd ? 1 : 2,
            .space_period = rule.triangular ? 2 : 1,
            .keeps_space_empty = std::ranges::none_of(rule.from_even.births, has_zero),
            .is_deterministic = true};
}

RuleDefinition with_traits(RuleDefinition rule) {
    using enum HigherStates;
    constexpr std::array of_family = {none, dying, dying, marks, marks, roles, anything};
    rule.traits = std::visit([](const auto& form) { return traits_of_form(form); }, rule.form);
    rule.traits.higher_states = of_family.at(static_cast<std::size_t>(rule.family));
    rule.traits.has_dead_background = !rule.stored_inverted;
    return rule;
}

} // namespace

void check_rule_state(const Rule& rule, int state) {
    if (state < 0 || state >= rule.states()) {
        throw Error(fmt::format("{} has no state {}; its states run from 0 to {}",
                                printable(rule.to_string()), state, rule.states() - 1));
    }
}

const RuleTraits& stated_traits(const RuleDefinition& definition) {
    return definition.traits;
}

std::string why_unsuited(const Rule& rule, const RuleNeeds& needs) {
    constexpr std::array<std::string_view, 7> families = {
        "a Life-like rule", "a Generations rule", "a Larger than Life rule",
        "a History rule",   "a Super rule",       "an Investigator rule",
        "a rule table"};
    return fmt::format("takes only {}, but {} is {} with {} states{}{}", needs.in_words,
                       quoted_excerpt(rule.to_string()),
                       families.at(static_cast<std::size_t>(rule.family())), rule.states(),
                       traits_of(rule).space_period == 2 ? " on triangles" : "",
                       rule.has_b0() ? " and B0" : "");
}

void require(const Rule& rule, const RuleNeeds& needs, std::string_view what,
             std::string_view fix) {
    if (!suits(rule, needs)) {
        throw Error(fmt::format("{} {}; {}", what, why_unsuited(rule, needs), fix));
    }
}

std::vector<std::uint32_t> colour_gradient(int states, std::uint32_t first, std::uint32_t last) {
    std::vector<std::uint32_t> colours(states);
    for (int state = 1; state < states; ++state) {
        for (const unsigned shift : {0U, 8U, 16U}) {
            const auto from = static_cast<int>((first >> shift) & 0xffU);
            const auto to = static_cast<int>((last >> shift) & 0xffU);
            const int value = from + ((to - from) * (state - 1) / std::max(states - 2, 1));
            colours[state] |= static_cast<std::uint32_t>(value) << shift;
        }
    }
    return colours;
}

} // namespace detail

Rule::Rule() : table_(detail::life_rule_table()), neighbours_(detail::compass::moore) {}

Rule::Rule(std::string_view text) : Rule(text, RuleOptions()) {}

Rule::Rule(std::string_view text, const RuleOptions& options) : neighbours_(0) {
    detail::AnyRule rule = detail::read_rule_or_file_text(text, options);
    if (const auto* spelled = std::get_if<detail::SpelledRule>(&rule)) {
        table_ = spelled->table;
        neighbours_ = spelled->neighbours;
        return;
    }
    definition_ = std::make_shared<detail::RuleDefinition>(
        detail::with_traits(std::get<detail::RuleDefinition>(std::move(rule))));
    table_[0] = definition_->stored_inverted;
}

std::string Rule::to_string() const {
    return definition_ ? definition_->name : detail::write_spelled_rule({table_, neighbours_});
}

std::string Rule::definition() const {
    return definition_ && !definition_->file_text.empty() ? definition_->file_text : to_string();
}

Rule::Family Rule::family() const {
    return definition_ ? definition_->family : Family::life_like;
}

int Rule::states() const {
    return detail::traits_of(*this).states;
}

int Rule::range() const {
    return detail::traits_of(*this).reach;
}

std::uint32_t Rule::colour(int state) const {
    detail::check_rule_state(*this, state);
    return definition_ ? definition_->colours[state] : state * 0xffffffU;
}

std::string Rule::state_name(int state) const {
    detail::check_rule_state(*this, state);
    return definition_ && state < std::ssize(definition_->state_names)
               ? definition_->state_names[state]
               : "";
}

bool Rule::next(unsigned neighbourhood) const {
    if (definition_) {
        detail::require(*this, detail::TwoStateRule::needs, "this");
    }
    return table_[neighbourhood % table_.size()];
}

bool operator==(const Rule& a, const Rule& b) {
    if (a.definition_ == b.definition_) {
        return a.table_ == b.table_;
    }
    if (!a.definition_ || !b.definition_ || a.definition_->name != b.definition_->name) {
        return false;
    }
    // Whether a table becomes a tree may depend on the memory.
    const std::string& text = a.definition_->file_text;
    return a.definition_->form == b.definition_->form ||
           (!text.empty() && text == b.definition_->file_text);
}

} // namespace vivace
