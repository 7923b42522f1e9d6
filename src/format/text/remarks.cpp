#include "format/text/remarks.hpp"

#include <functional>
#include <iterator>
#include <optional>
#include <utility>

#include <vivace/error.hpp>

#include "core/failure.hpp"
#include "core/rule/forms.hpp"
#include "core/text/digits.hpp"
#include "core/text/scan.hpp"
#include "core/topology.hpp"

namespace vivace::detail {
namespace {

constexpr std::string_view rule_label = "Rule: ";
constexpr std::string_view generation_label = "Generation: ";

std::optional<Rule> rule_meant_by(std::string_view text) {
    try {
        return text.empty() ? std::nullopt : std::optional(parse_rule_and_grid(text).rule);
    } catch (const Error& error) {
        rethrow_unless_bad_input(error);
        return std::nullopt;
    }
}

bool take_rule_word(std::string_view& text) {
    return scan::take_prefix(text, "rulestring") || scan::take_prefix(text, "rules") ||
           scan::take_prefix(text, "rule");
}

std::string_view without_closing_marks(std::string_view text) {
    return text.substr(0, text.find_last_not_of(" \t.,;\"'") + 1);
}

/// A bare name may be a title, and bare digits a date, so those need the word `rule`.
bool is_spelled_out(std::string_view text, bool has_word) {
    constexpr std::size_t longest_without_slash = 40; // Less than a line of RLE.
    const char letter = scan::folded(scan::first(text));
    const bool has_letter = letter == 'b' || letter == 's';
    const bool has_halves = scan::has(text, '/')
                                ? has_word || has_letter
                                : has_letter && text.size() <= longest_without_slash &&
                                      scan::digit(scan::first(text.substr(1))) &&
                                      scan::mentions(text, letter == 'b' ? "s" : "b");
    return has_halves && text.find_first_of("012345678") != scan::npos && rule_meant_by(text);
}

/// Parts `HighLife (B36/S23)` or `B36/S23, HighLife` in two, and other text before its last word.
std::pair<std::string_view, std::string_view> split_off_aside(std::string_view remark) {
    std::size_t cut = std::min({remark.find('('), remark.find(", "), remark.find(" - ")});
    cut = std::min(cut == scan::npos ? remark.rfind(' ') : cut, remark.size());
    std::string_view aside = remark.substr(cut);
    scan::take_while(aside, [](char c) { return scan::one_of(c, " (,-"); });
    return {without_closing_marks(remark.substr(0, cut)),
            aside.substr(0, aside.find_last_not_of(')') + 1)};
}

/// What follows `Rule:`. Where that is meant as a rule but is none, all of it, to be refused.
std::string_view rule_after_label(std::string_view remark) {
    const std::string_view word = without_closing_marks(scan::first_word(remark));
    if (word == remark || rule_meant_by(remark)) {
        return remark;
    }
    const auto [head, aside] = split_off_aside(remark);
    const std::optional<Rule> named = rule_meant_by(head);
    if (is_spelled_out(aside, true)) {
        return named && named != rule_meant_by(aside) ? remark
               : is_spelled_out(head, true)           ? head
                                                      : aside;
    }
    if (is_spelled_out(word, true)) {
        return word;
    }
    if (named && !scan::all_digits(head)) {
        return head;
    }
    for (std::string_view rest = remark; !rest.empty();) {
        if (is_spelled_out(without_closing_marks(scan::take_word(rest)), false)) {
            return remark;
        }
    }
    return {};
}

std::string_view rule_in_remark(std::string_view remark) {
    remark = scan::trim(remark);
    const bool has_word = take_rule_word(remark);
    const std::string_view gap =
        scan::take_while(remark, [&](char c) { return has_word && scan::one_of(c, " \t:=\"'"); });
    remark = without_closing_marks(remark);
    if (gap.find_first_of(":=") != scan::npos) {
        return rule_after_label(remark);
    }
    if (has_word && gap.empty()) {
        return {};
    }
    if (is_spelled_out(remark, has_word)) {
        return remark;
    }
    if (!scan::has(remark, ' ') && !remark.ends_with(')')) {
        return {};
    }
    // Beside the rule there may be its name, or a remark in brackets. Anything more is prose.
    const auto [head, aside] = split_off_aside(remark);
    if (is_spelled_out(head, has_word)) {
        const bool is_in_brackets =
            remark.ends_with(')') && scan::has(scan::between(head, aside), '(');
        return is_in_brackets || rule_meant_by(aside) == rule_meant_by(head) ? head : "";
    }
    return is_spelled_out(aside, has_word) && rule_meant_by(head) == rule_meant_by(aside) ? aside
                                                                                          : "";
}

/// The value of the key that `text` starts with, if that is the rule.
std::string_view rule_of_member(std::string_view text) {
    const char quote = scan::take(text, 1)[0];
    if (!take_rule_word(text) || !scan::take_char(text, quote) ||
        !scan::trim_left(text).starts_with(':')) {
        return {};
    }
    constexpr std::size_t longest = 8192;
    text = scan::trim_left(scan::trim_left(text).substr(1)).substr(0, longest);
    // What is no string is passed on too, and so refused as a rule.
    const bool is_string = scan::take_char(text, quote);
    text = scan::take_while(
        text, [&](char c) { return is_string ? c != quote : !scan::one_of(c, ",}\n"); });
    return !is_string && (scan::begins(text, "null") || scan::begins(text, "none")) ? "" : text;
}

} // namespace

std::string_view find_rule_remark(std::string_view text) {
    std::string_view found;
    while (!(text = scan::trim_left(text)).empty()) {
        std::string_view line = scan::take_line(text);
        const bool is_comment =
            scan::take_prefix(line, "#c ") || scan::take_prefix(line, "#d ") ||
            scan::take_prefix(line, "#r ") ||
            !scan::take_while(line, [](char c) { return scan::one_of(c, "!#%/"); }).empty();
        // Most lines are cells, and must be passed over quickly.
        const bool may_be_rule = scan::letter(scan::first(line)) &&
                                 (scan::begins(line, "rule") || scan::has(line, '/') ||
                                  scan::has(line, 'S') || scan::has(line, 's'));
        if (const auto rule = is_comment || may_be_rule ? rule_in_remark(line) : "";
            !rule.empty()) {
            found = rule;
        }
    }
    return found;
}

std::vector<RuleKey> find_rule_keys(std::string_view text) {
    std::vector<RuleKey> keys;
    // The objects that are open, each running to the end of the text so far.
    std::vector<RuleKey> open;
    std::string_view rest = text.substr(std::min(text.find('{'), text.size()));
    static constexpr scan::CharacterSet matters("{}\"'");
    constexpr std::size_t deepest = 1000;
    for (; scan::take_while(rest, std::not_fn(std::cref(matters))),
           !rest.empty() && open.size() < deepest;
         scan::take(rest, 1)) {
        if (rest[0] == '{') {
            open.push_back({{}, rest, scan::trim_right(scan::between(text, rest)).ends_with(':')});
        } else if (open.empty()) {
            continue;
        } else if (rest[0] != '}') {
            const std::string_view rule = rule_of_member(rest);
            open.back().rule = rule.empty() ? open.back().rule : rule;
        } else {
            open.back().object = scan::between(open.back().object, rest);
            if (!open.back().rule.empty()) {
                keys.push_back(open.back());
            }
            open.pop_back();
        }
    }
    std::ranges::copy_if(open, std::back_inserter(keys),
                         [](const RuleKey& key) { return !key.rule.empty(); });
    return keys;
}

std::string_view rule_of_keys(const std::vector<RuleKey>& keys, std::string_view piece) {
    const auto is_around = [&](const RuleKey& key) {
        return key.object.data() <= piece.data() && piece.data() <= &key.object.back();
    };
    const RuleKey* best = nullptr;
    for (const RuleKey& key : keys) {
        if (is_around(key) && (best == nullptr || key.object.size() < best->object.size())) {
            best = &key;
        }
    }
    // As in {"settings": {"rule": ...}, "board": ...}, but not the next line of JSON Lines.
    if (best == nullptr && keys.size() == 1 && keys[0].is_nested) {
        best = keys.data();
    }
    return best != nullptr ? best->rule : "";
}

std::vector<std::string> setting_remarks(const Pattern& pattern,
                                         const std::vector<std::string>& comments) {
    std::string_view implied = "B3/S23";
    for (const std::string& comment : comments) {
        const std::string_view rule = rule_in_remark(comment);
        implied = rule.empty() ? implied : rule;
    }
    std::vector<std::string> remarks;
    if (const std::string rule = to_string(pattern.rule(), pattern.grid()); rule != implied) {
        remarks.push_back(std::string(rule_label) + rule);
    }
    if (!traits_of(pattern.rule()).is_timeless() && pattern.generation() != 0) {
        remarks.push_back(std::string(generation_label) + pattern.generation().to_string());
    }
    return remarks;
}

void take_setting_remarks(Pattern& pattern) {
    std::vector<std::string> comments = pattern.comments();
    if (!comments.empty() && !traits_of(pattern.rule()).is_timeless() &&
        comments.back().starts_with(generation_label)) {
        if (const std::string digits = comments.back().substr(generation_label.size());
            scan::all_digits(digits)) {
            pattern.set_generation(parse_stored_integer(digits));
            comments.pop_back();
        }
    }
    if (!comments.empty() && (pattern.rule() != Rule() || !pattern.grid().is_unbounded()) &&
        comments.back() == std::string(rule_label) + to_string(pattern.rule(), pattern.grid())) {
        comments.pop_back();
    }
    pattern.set_comments(std::move(comments));
}

} // namespace vivace::detail
