/// The text of Golly's rule files, and its sections. library.hpp says where they are found.
///
/// Readers throw `Error` with the line and the cause; `Rule` adds the rule's name. A `memory` of 0
/// means what the process may use.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/rule/forms.hpp"

namespace vivace::detail {

/// Whether `text` starts with `@RULE`.
bool is_rule_file_text(std::string_view text);
/// The name on its first line.
std::string_view rule_file_name(std::string_view text);

/// Ends every line, the last too, with a line feed alone.
std::string with_line_feeds(std::string_view text);

/// These three take text with line feeds. `lines_before` is negative where lines were put in front
/// of the file's own.
RuleDefinition read_rule_file(std::string text, std::int64_t lines_before, std::uint64_t memory);
/// Whether it says how a rule looks, and not what it does.
bool is_only_for_display(std::string_view text);
/// Gives `rule` the colours and names of states in `text`, which then travel with it. Those that
/// its own file has give way only if `replaces`.
void take_display_sections(RuleDefinition& rule, std::string_view text, bool replaces);

/// The lines of one section, without comments and blank lines.
class SectionLines {
public:
    SectionLines(std::string_view text, std::int64_t lines_before)
        : rest_(text), number_(lines_before) {}

    std::optional<std::string_view> next();
    /// Blames the line that was read last.
    [[noreturn]] void fail(std::string_view cause) const;
    /// `word` as a number from `low` to `high`, or else a failure that calls it `what`. As in
    /// Golly, text may follow the digits.
    int number(std::string_view word, int low, int high, std::string_view what) const;

private:
    std::string_view rest_;
    std::int64_t number_;
};

/// The pieces of `line` between blanks and `separators`.
std::vector<std::string_view> split_rule_line(std::string_view line, std::string_view separators);

TableRule read_table_section(SectionLines lines);
TreeRule read_tree_section(SectionLines lines);

} // namespace vivace::detail
