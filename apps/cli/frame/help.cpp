#include "frame/help.hpp"

#include <fmt/core.h>

#include "core/text/wrapping.hpp"
#include "frame/parser.hpp"

namespace vivace::cli {
namespace {

constexpr std::size_t option_column = 26;
constexpr std::size_t command_column = 14;

using detail::wrapped;

std::string entry(std::string_view term, std::string_view meaning, std::size_t column) {
    std::string start = fmt::format("  {}", term);
    start += start.size() + 2 > column ? '\n' + std::string(column, ' ')
                                       : std::string(column - start.size(), ' ');
    return start + wrapped(meaning, column);
}

std::string option_entry(const Option& option) {
    std::string term = option.letter == 0 ? "    " : fmt::format("-{}, ", option.letter);
    term += option.name;
    if (!option.value.empty()) {
        term += fmt::format(" {}", option.value);
    }
    return entry(term, meaning_of(option), option_column);
}

std::string examples_section(const std::vector<Example>& examples) {
    std::string text = "\nExamples:\n";
    for (const Example& example : examples) {
        text += fmt::format("  {}\n      {}", example.line, wrapped(example.meaning, 6));
    }
    return text;
}

} // namespace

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

std::string synopsis(const Command& command) {
    using enum Operand::Count;
    const auto& [name, count, help] = command.operand;
    std::string text = count == none ? "" : fmt::format(" {}", name);
    if (count == optional || count == any) {
        text = fmt::format(" [{}{}]", name, count == any ? "..." : "");
    }
    for (const Option& option : options_of(command)) {
        text += option.required ? fmt::format(" {} {}", option.name, option.value) : "";
    }
    return text + " [OPTIONS]";
}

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
            text += option_entry(option);
        }
    }
    return text + examples_section(command.examples);
}

} // namespace vivace::cli
