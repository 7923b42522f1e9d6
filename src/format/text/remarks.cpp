#include "format/text/remarks.hpp"

#include <functional>
#include <iterator>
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

bool reads_as_rule(std::string_view text) {
    try {
        parse_rule_and_grid(text);
        return true;
    } catch (const Error& error) {
        rethrow_unless_bad_input(error);
        return false;
    }
}

/// A bare name may be a title, and bare digits a date, so those need the word `rule`.
std::string_view rule_in_remark(std::string_view remark) {
    remark = scan::trim(remark);
    const bool has_word =
        scan::take_prefix(remark, "rulestring") || scan::take_prefix(remark, "rule");
    const std::string_view gap =
        scan::take_while(remark, [&](char c) { return has_word && scan::one_of(c, " \t:=\"'"); });
    remark = remark.substr(0, remark.find_last_not_of(",;\"'") + 1);
    const std::string_view word = scan::first_word(remark);
    if (has_word && gap.find_first_of(":=") != scan::npos) {
        // One word is meant as a rule, even if it is none that we know.
        if (word == remark || reads_as_rule(remark)) {
            return remark;
        }
        remark = word; // As in `Rule: B36/S23 (HighLife)`.
    }
    const bool is_spelled_out = scan::has(remark, '/') && word == remark &&
                                (has_word ? !gap.empty() : scan::one_of(remark[0], "bBsS"));
    return is_spelled_out && remark.find_first_of("012345678") != scan::npos &&
                   reads_as_rule(remark)
               ? remark
               : "";
}

/// The value of the key that `text` starts with, if that is the rule.
std::string_view rule_of_member(std::string_view text) {
    const char quote = scan::take(text, 1)[0];
    if ((!scan::take_prefix(text, "rulestring") && !scan::take_prefix(text, "rule")) ||
        !scan::take_char(text, quote) || !scan::trim_left(text).starts_with(':')) {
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
            !scan::take_while(line, [](char c) { return scan::one_of(c, "!#%/"); }).empty();
        if (const auto rule = is_comment || scan::begins(line, "rule") ? rule_in_remark(line) : "";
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
