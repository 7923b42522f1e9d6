#include "frame/manual.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "frame/help.hpp"

namespace vivace::cli {
namespace {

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
            const std::string letter =
                option.letter == 0 ? "" : fmt::format("-{}, ", option.letter);
            text += man_entry(fmt::format("{}{} {}", letter, option.name, option.value),
                              meaning_of(option));
        }
    }
    return text + ".SS Examples\n" + man_examples(command.examples);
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

} // namespace

std::string generate_manual(const Program& program, std::string_view version,
                            std::span<const std::string> words) {
    constexpr std::array<std::string_view, 4> kinds{"man", "bash", "zsh", "fish"};
    if (words.size() != 1) {
        throw UsageError("--generate: it takes one of " + detail::list_in_words(kinds));
    }
    constexpr std::array completions{bash_completion, zsh_completion, fish_completion};
    const std::size_t kind = detail::parse_choice("--generate", words.front(), kinds);
    return kind == 0 ? man_page(program, version) : completions.at(kind - 1)(program);
}

} // namespace vivace::cli
