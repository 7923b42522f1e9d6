#include "core/rule/tree/rule_file.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/failure.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "platform/desktop.hpp"

namespace vivace::detail {
namespace {

constexpr std::string_view rule_heading = "@RULE";

/// The lines after the first heading that is one of `headings`, which becomes `*found`.
std::optional<SectionLines> find_section(std::string_view text, std::int64_t lines_before,
                                         std::initializer_list<std::string_view> headings,
                                         std::string_view* found = nullptr) {
    while (!text.empty()) {
        const std::string_view line = scan::trim_right(scan::take_line(text));
        ++lines_before;
        if (std::ranges::count(headings, line) != 0) {
            if (found != nullptr) {
                *found = line;
            }
            return SectionLines(text.substr(0, text.starts_with('@') ? 0 : text.find("\n@")),
                                lines_before);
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

/// `lines_before` is negative where lines were put in front of the file's own.
RuleDefinition define_from_rule_text(std::string text, std::int64_t lines_before,
                                     std::uint64_t memory) {
    const std::string name(rule_file_name(text));
    if (name.empty() || scan::has(name, ':') || printable(name) != name) {
        throw Error("a rule file starts with @RULE and a printable name that has no colon");
    }
    std::string_view heading;
    const auto section = find_section(text, lines_before, {"@TABLE", "@TREE"}, &heading);
    if (!section) {
        throw Error("it has no @TABLE or @TREE line, so it defines no rule; add one");
    }
    const Work reading({.memory = resolve_memory(memory)});
    TreeRule tree =
        heading == "@TABLE" ? read_table_section(*section) : read_tree_section(*section);
    const int states = tree.states;
    RuleDefinition rule{Rule::Family::table, name, std::move(tree),
                        colour_gradient(states, colour_red, colour_yellow),
                        std::vector<std::string>(states)};
    if (const auto colours = find_section(text, 0, {"@COLORS"})) {
        read_colours(*colours, rule.colours);
    }
    if (const auto names = find_section(text, 0, {"@NAMES"})) {
        read_state_names(*names, rule.state_names);
    }
    rule.file_text = std::move(text);
    return rule;
}

/// Ends every line, the last too, with a line feed alone.
std::string with_line_feeds(std::string_view text) {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.substr(at, 2) != "\r\n") {
            result += text[at] == '\r' ? '\n' : text[at];
        }
    }
    return result.ends_with('\n') ? result : result + '\n';
}

std::optional<std::string> read_regular_file(const std::filesystem::path& path,
                                             std::uint64_t memory) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) {
        return std::nullopt;
    }
    constexpr double copies = 4;
    check_memory("its file", copies * static_cast<double>(size), resolve_memory(memory));
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        throw Error(fmt::format("cannot read {}; check its permissions", printable(path.string())));
    }
    return with_line_feeds(
        std::string_view(bytes).substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
}

/// `Foo-x` takes the display sections that it lacks from `Foo-shared.rule`.
void add_shared_sections(std::string& text, const std::filesystem::path& folder,
                         const std::string& stem, std::uint64_t memory) {
    const std::size_t dash = stem.rfind('-');
    const auto shared =
        dash == std::string::npos
            ? std::nullopt
            : read_regular_file(folder / (stem.substr(0, dash) + "-shared.rule"), memory);
    for (const std::string_view heading : {"@COLORS", "@NAMES"}) {
        auto lines = shared ? find_section(*shared, 0, {heading}) : std::nullopt;
        if (lines && !find_section(text, 0, {heading})) {
            text += fmt::format("{}\n", heading);
            while (const auto line = lines->next()) {
                text += fmt::format("{}\n", *line);
            }
        }
    }
}

} // namespace

std::vector<std::string> vivace_path_folders() {
    const char* const variable = std::getenv("VIVACE_PATH");
    std::vector<std::string> folders;
    for (std::string_view rest = variable != nullptr ? variable : ""; !rest.empty();
         scan::take(rest, 1)) {
        if (const std::string_view folder = scan::take(rest, rest.find(platform::path_separator));
            !folder.empty()) {
            folders.emplace_back(folder);
        }
    }
    return folders;
}

RuleFolders::RuleFolders(std::vector<std::string> given)
    : own(std::move(given)), golly(platform::golly_rule_folders()) {
    std::ranges::move(vivace_path_folders(), std::back_inserter(own));
}

std::string rule_file_stem(std::string_view name) {
    std::string stem(name);
    std::ranges::replace_if(stem, [](char c) { return c == '/' || c == '\\' || c == '\0'; }, '_');
    return stem;
}

std::optional<RuleDefinition> load_rule_file(std::string_view name,
                                             const std::vector<std::string>& folders,
                                             std::uint64_t memory) {
    constexpr std::pair<const char*, std::string_view> kinds[] = {
        {".rule", ""}, {".table", "@TABLE\n"}, {".tree", "@TREE\n"}};
    const std::string stem = rule_file_stem(name);
    for (const std::filesystem::path folder : folders) {
        for (const auto& [extension, heading] : kinds) {
            const std::filesystem::path path = folder / (stem + extension);
            const std::optional<std::string> content = read_regular_file(path, memory);
            if (!content) {
                continue;
            }
            // The file's name is the rule's, whatever its first line says.
            std::string_view body = *content;
            std::int64_t lines_before = heading.empty() ? -1 : -2;
            if (is_rule_file_text(body)) {
                body = scan::trim_left(body);
                scan::take_line(body);
                lines_before += std::ranges::count(scan::between(*content, body), '\n');
            }
            std::string text = fmt::format("{} {}\n{}{}", rule_heading, name, heading, body);
            add_shared_sections(text, folder, stem, memory);
            try {
                return define_from_rule_text(std::move(text), lines_before, memory);
            } catch (const Error& cause) {
                rethrow_unless_bad_input(cause);
                throw Error(fmt::format("{}: {}", printable(path.string()), cause.what()));
            }
        }
    }
    return std::nullopt;
}

bool is_rule_file_text(std::string_view text) {
    return scan::first_word(text) == rule_heading;
}

std::string_view rule_file_name(std::string_view text) {
    scan::take_word(text);
    return scan::trim(text.substr(0, text.find_first_of("\r\n")));
}

RuleDefinition read_rule_file(std::string_view text, std::uint64_t memory) {
    return define_from_rule_text(with_line_feeds(scan::trim(text)), 0, memory);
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
    const std::optional<std::int64_t> value = scan::to_int64(word);
    if (!value || *value < low || *value > high) {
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
