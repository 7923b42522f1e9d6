#include "core/rule/tree/rule_file.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/tree/table.hpp"
#include "core/system/machine.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"

namespace vivace::detail {
namespace {

constexpr std::string_view rule_heading = "@RULE";

struct RuleSection {
    /// In lower case.
    std::string heading;
    SectionLines lines;
    /// With its heading.
    std::string_view text;
};

/// The first whose heading is one of `headings`, in any case.
std::optional<RuleSection> find_section(std::string_view text, std::int64_t lines_before,
                                        std::initializer_list<std::string_view> headings) {
    while (!text.empty()) {
        const std::string_view start = text;
        const std::string_view line = scan::trim_right(scan::take_line(text));
        ++lines_before;
        if (std::ranges::any_of(headings, [&](auto heading) { return scan::is(line, heading); })) {
            const std::size_t end = start.find("\n@");
            const std::string_view whole = start.substr(0, end == scan::npos ? end : end + 1);
            return RuleSection{scan::lower_case(line),
                               {whole.substr(scan::between(start, text).size()), lines_before},
                               whole};
        }
    }
    return std::nullopt;
}

/// These two sections are for display, so lines that make no sense are passed over, as in Golly.
void read_colours(SectionLines lines, std::vector<std::uint32_t>& colours) {
    while (const auto line = lines.next()) {
        std::vector<std::uint32_t> numbers;
        for (const std::string_view word : split_rule_line(*line, ",")) {
            const std::int64_t number = scan::to_int64(word).value_or(-1);
            if (number < 0 || number > 255) {
                break;
            }
            numbers.push_back(static_cast<std::uint32_t>(number));
        }
        const auto colour_at = [&](std::size_t first) {
            return (numbers[first] << 16U) | (numbers[first + 1] << 8U) | numbers[first + 2];
        };
        if (numbers.size() >= 6) {
            const std::uint32_t background = colours[0];
            colours = colour_gradient(static_cast<int>(colours.size()), colour_at(0), colour_at(3));
            colours[0] = background;
        } else if (numbers.size() >= 4 && numbers[0] < colours.size()) {
            colours[numbers[0]] = colour_at(1);
        }
    }
}

void read_state_names(SectionLines lines, std::vector<std::string>& names) {
    while (auto line = lines.next()) {
        const std::int64_t state = scan::to_int64(scan::take_word(*line)).value_or(-1);
        if (state >= 0 && state < std::ssize(names)) {
            names[state] = printable(scan::trim(*line));
        }
    }
}

void read_display_sections(RuleDefinition& rule) {
    if (const auto colours = find_section(rule.file_text, 0, {"@colors"})) {
        read_colours(colours->lines, rule.colours);
    }
    if (const auto names = find_section(rule.file_text, 0, {"@names"})) {
        rule.state_names.resize(rule.colours.size());
        read_state_names(names->lines, rule.state_names);
    }
}

} // namespace

std::string with_line_feeds(std::string_view text) {
    std::string result;
    result.reserve(text.size() + 1);
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.substr(at, 2) != "\r\n") {
            result += text[at] == '\r' ? '\n' : text[at];
        }
    }
    result += result.ends_with('\n') ? "" : "\n";
    return result;
}

RuleDefinition read_rule_file(std::string text, std::int64_t lines_before, std::uint64_t memory) {
    RuleDefinition rule{Rule::Family::table, std::string(rule_file_name(text)), {}};
    if (rule.name.empty() || scan::has(rule.name, ':') || printable(rule.name) != rule.name) {
        throw Error("a rule file starts with @RULE and a printable name that has no colon");
    }
    const auto section = find_section(text, lines_before, {"@table", "@tree"});
    if (!section) {
        throw Error("it has no @TABLE or @TREE line, so it defines no rule; add one");
    }
    const Work reading({.memory = resolve_memory(memory)});
    const auto take = [&](auto form) {
        rule.colours = colour_gradient(form.states, colour_red, colour_yellow);
        rule.form = std::move(form);
    };
    if (section->heading == "@tree") {
        take(read_tree_section(section->lines));
    } else {
        TableRule table = read_table_section(section->lines);
        std::optional<TreeRule> tree = compile_table(table);
        tree ? take(std::move(*tree)) : take(std::move(table));
    }
    rule.file_text = std::move(text);
    read_display_sections(rule);
    return rule;
}

bool is_only_for_display(std::string_view text) {
    return !find_section(text, 0, {"@table", "@tree"}) &&
           find_section(text, 0, {"@colors", "@names", "@icons"});
}

void take_display_sections(RuleDefinition& rule, std::string_view text, bool replaces) {
    std::string& own = rule.file_text;
    if (!own.empty()) { // As if its file were read afresh.
        rule.colours = colour_gradient(std::ssize(rule.colours), colour_red, colour_yellow);
        rule.state_names.clear();
    }
    for (const std::string_view heading : {"@colors", "@names"}) {
        const auto given = find_section(text, 0, {heading});
        const auto old = find_section(own, 0, {heading});
        if (given && old && replaces) {
            own.replace(scan::between(own, old->text).size(), old->text.size(), given->text);
        } else if (given && !old) {
            own += own.empty() ? fmt::format("{} {}\n", rule_heading, rule.name) : "";
            own += given->text;
        }
    }
    read_display_sections(rule);
}

bool is_rule_file_text(std::string_view text) {
    return scan::first_word(text) == rule_heading;
}

std::string_view rule_file_name(std::string_view text) {
    scan::take_word(text);
    return scan::trim(text.substr(0, text.find_first_of("\r\n")));
}

std::optional<std::string_view> SectionLines::next() {
    while (!rest_.empty()) {
        std::string_view line = scan::take_line(rest_);
        ++number_;
        line = scan::trim(line.substr(0, line.find('#')));
        if (!line.empty()) {
            return line;
        }
    }
    return std::nullopt;
}

void SectionLines::fail(std::string_view cause) const {
    throw Error(fmt::format("line {}: {}", number_, cause));
}

int SectionLines::number(std::string_view word, int low, int high, std::string_view what) const {
    std::string_view after = word;
    scan::take_char(after, '+');
    const std::optional<std::int64_t> value = scan::to_int64(scan::take_while(after, scan::digit));
    // Golly would read `1-3` as 1.
    if (!value || std::ranges::any_of(after, scan::digit) || *value < low || *value > high) {
        fail(fmt::format("{} must be a number from {} to {}, not {}", what, low, high,
                         quoted_excerpt(word)));
    }
    return static_cast<int>(*value);
}

std::vector<std::string_view> split_rule_line(std::string_view line, std::string_view separators) {
    const auto separates = [&](char c) { return scan::space(c) || scan::one_of(c, separators); };
    std::vector<std::string_view> words;
    for (scan::take_while(line, separates); !line.empty(); scan::take_while(line, separates)) {
        words.push_back(scan::take_while(line, std::not_fn(separates)));
    }
    return words;
}

} // namespace vivace::detail
