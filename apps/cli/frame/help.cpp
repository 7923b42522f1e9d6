#include "frame/help.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "core/text/wrapping.hpp"

namespace vivace::cli {
namespace {

constexpr std::size_t option_column = 26;
constexpr std::size_t command_column = 14;

constexpr std::array<std::pair<std::string_view, std::string_view>, 3> program_options{{
    {"-h, --help", "show the help; after a command, its options and examples"},
    {"--version", "show the version"},
    {"--generate KIND", "print the man page or shell completions: man, bash, zsh or fish"},
}};
constexpr std::string_view exit_statuses =
    "0 done, 1 bad input or failure, 2 bad usage, 3 proved that there is none,\n"
    "4 the time limit came first, 5 the solution that was checked is at fault,\n"
    "130 interrupted.";

using detail::wrapped;

std::string entry(std::string_view term, std::string_view meaning, std::size_t column) {
    std::string start = fmt::format("  {}", term);
    start += start.size() + 2 > column ? '\n' + std::string(column, ' ')
                                       : std::string(column - start.size(), ' ');
    return start + wrapped(meaning, column);
}

/// The option's help, with its choices and its default.
std::string meaning_of(const Option& option) {
    std::string meaning(option.help);
    if (!option.choices.empty()) {
        meaning += ": " + detail::list_in_words(option.choices);
    }
    if (!option.fallback.empty()) {
        meaning += fmt::format(" (default: {})", option.fallback);
    }
    return meaning;
}

/// What follows the command's name in its usage line.
std::string synopsis(const Command& command) {
    using enum Operand::Count;
    const auto& [name, count, help] = command.operand;
    std::string text = count == none ? "" : fmt::format(" {}", name);
    if (count == optional || count == any) {
        text = fmt::format(" [{}{}]", name, count == any ? "..." : "");
    }
    for (const Option& option : command.options()) {
        text += option.required ? fmt::format(" {} {}", option.name, option.value) : "";
    }
    return text + " [OPTIONS]";
}

/// `-n, --generations N`.
std::string term_of(const Option& option) {
    return fmt::format("{}{}{}{}", option.letter == 0 ? "" : fmt::format("-{}, ", option.letter),
                       option.name, option.value.empty() ? "" : " ", option.value);
}

std::string examples_section(const std::vector<Example>& examples) {
    std::string text = "\nExamples:\n";
    for (const Example& example : examples) {
        text += fmt::format("  {}\n      {}", example.line, wrapped(example.meaning, 6));
    }
    return text;
}

/// Text that roff prints as it is, so that an example can be pasted into a shell.
std::string roff(std::string_view text) {
    std::string lines = "\\&"; // A line that starts with a full stop would be a request.
    for (const char c : text) {
        constexpr std::string_view special = "\\-'`^~\"\n";
        constexpr std::array spelled{"\\e",   "\\-",   "\\(aq", "\\(ga",
                                     "\\(ha", "\\(ti", "\\(dq", "\n.PP\n\\&"};
        const std::size_t index = special.find(c);
        lines += index == std::string_view::npos ? std::string(1, c) : spelled.at(index);
    }
    return lines;
}

std::string man_entry(std::string_view term, std::string_view meaning) {
    return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(meaning));
}

std::string man_examples(const std::vector<Example>& examples) {
    std::string text;
    for (const Example& example : examples) {
        text += fmt::format(".PP\n{}:\n.RS\n.EX\n{}\n.EE\n.RE\n", roff(example.meaning),
                            roff(example.line));
    }
    return text;
}

std::string upper_case(std::string_view text) {
    std::string upper(text);
    std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
    return upper;
}

std::string man_section(const Program& program, const Command& command) {
    std::string text = fmt::format(
        ".SH {} {}\n\\fB{} {}\\fR{}\n.PP\n{}\n", upper_case(program.name), upper_case(command.name),
        roff(program.name), command.name, roff(synopsis(command)), roff(command.description));
    if (!command.operand.help.empty()) {
        text += man_entry(command.operand.name, command.operand.help);
    }
    for (const OptionGroup& group : command.groups) {
        text += fmt::format(".SS {}\n", group.title);
        for (const Option& option : group.options) {
            text += man_entry(term_of(option), meaning_of(option));
        }
    }
    return text + ".SS Examples\n" + man_examples(command.examples);
}

} // namespace

std::string help_for(const Program& program) {
    std::string text = fmt::format("Usage: {} COMMAND [ARGUMENTS]\n\n{}\nCommands:\n", program.name,
                                   wrapped(program.description));
    for (const Command& command : program.commands) {
        text += entry(command.name, command.summary, command_column);
    }
    text += "\nOptions:\n";
    for (const auto& [term, meaning] : program_options) {
        text += entry(term, meaning, command_column);
    }
    text += examples_section(program.examples);
    return text + fmt::format("\nExit status: {}\n", exit_statuses);
}

std::string help_for(const Program& program, const Command& command) {
    std::string text = fmt::format("Usage: {} {}{}\n\n{}", program.name, command.name,
                                   synopsis(command), wrapped(command.description));
    if (!command.operand.help.empty()) {
        text += fmt::format("\n{}:\n  {}", command.operand.name, wrapped(command.operand.help, 2));
    }
    for (const OptionGroup& group : command.groups) {
        text += fmt::format("\n{}:\n", group.title);
        for (const Option& option : group.options) {
            text += entry((option.letter == 0 ? "    " : "") + term_of(option), meaning_of(option),
                          option_column);
        }
    }
    return text + examples_section(command.examples);
}

std::string man_page(const Program& program, std::string_view version) {
    std::string text =
        fmt::format(".TH {0} 1 \"\" \"{1} {2}\" \"User Commands\"\n.nr HY 0\n.nh\n.ad l\n"
                    ".SH NAME\n{1} \\- {3}\n"
                    ".SH SYNOPSIS\n\\fB{1}\\fR COMMAND [ARGUMENTS]\n.SH COMMANDS\n",
                    upper_case(program.name), program.name, version, program.description);
    for (const Command& command : program.commands) {
        text += man_entry(command.name, command.summary);
    }
    text += ".SH OPTIONS\n";
    for (const auto& [term, meaning] : program_options) {
        text += man_entry(term, meaning);
    }
    text += ".SH EXAMPLES\n" + man_examples(program.examples);
    for (const Command& command : program.commands) {
        text += man_section(program, command);
    }
    return text + fmt::format(".SH EXIT STATUS\n{}\n", exit_statuses);
}

} // namespace vivace::cli
