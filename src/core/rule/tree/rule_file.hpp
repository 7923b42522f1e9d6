/// Golly's rule files: where they are found, and their sections.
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

/// The folders named in the environment variable `VIVACE_PATH`.
std::vector<std::string> vivace_path_folders();

struct RuleFolders {
    explicit RuleFolders(std::vector<std::string> given);

    /// Those given, and then those of `VIVACE_PATH`.
    std::vector<std::string> own;
    std::vector<std::string> golly;
};

/// A rule's name is never a path: as in Golly, slashes in it become underscores.
std::string rule_file_stem(std::string_view name);

/// Reads `name`.rule, or the older .table or .tree, from the first folder that has one.
std::optional<RuleDefinition> load_rule_file(std::string_view name,
                                             const std::vector<std::string>& folders,
                                             std::uint64_t memory);

/// Whether `text` starts with `@RULE`.
bool is_rule_file_text(std::string_view text);
/// The name on its first line.
std::string_view rule_file_name(std::string_view text);

RuleDefinition read_rule_file(std::string_view text, std::uint64_t memory);

/// The lines of one section, without comments and blank lines.
class SectionLines {
public:
    SectionLines(std::string_view text, std::int64_t lines_before)
        : rest_(text), number_(lines_before) {}

    std::optional<std::string_view> next();
    /// Blames the line that was read last.
    [[noreturn]] void fail(std::string_view cause) const;
    /// `word` as a number from `low` to `high`, or else a failure that calls it `what`.
    int number(std::string_view word, int low, int high, std::string_view what) const;

private:
    std::string_view rest_;
    std::int64_t number_;
};

/// The pieces of `line` between blanks and `separators`.
std::vector<std::string_view> split_rule_line(std::string_view line, std::string_view separators);

TreeRule read_table_section(SectionLines lines);
TreeRule read_tree_section(SectionLines lines);

} // namespace vivace::detail
