// Every shell completes the same things: commands, their options, an option's choices, and for a
// SOURCE both files and built-in names.
#include <fmt/core.h>

#include "format/streams.hpp"
#include "frame/manual.hpp"
#include "frame/parser.hpp"

namespace vivace::cli {
namespace {

std::string spaced(const std::vector<std::string_view>& words) {
    std::string text;
    for (const std::string_view word : words) {
        text.append(text.empty() ? "" : " ").append(word);
    }
    return text;
}

/// With a backslash before each character that is among `special`.
std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char c : text) {
        result.append(special.find(c) == std::string_view::npos ? "" : "\\").push_back(c);
    }
    return result;
}

bool takes_file(const Option& option) {
    return option.value.starts_with("FILE");
}

bool takes_source(const Command& command) {
    return command.operand.name.find("SOURCE") != std::string_view::npos;
}

bool takes_file(const Command& command) {
    return command.operand.name.starts_with("FILE");
}

std::string bash_case(const Command& command) {
    std::string text = fmt::format("    {})\n        case $previous in\n", command.name);
    std::vector<std::string_view> names;
    for (const Option& option : options_of(command)) {
        names.push_back(option.name);
        if (!option.value.empty()) {
            text += fmt::format("        {}{}) words='{}' files={} ;;\n", option.name,
                                option.letter == 0 ? "" : fmt::format(" | -{}", option.letter),
                                spaced(option.choices), takes_file(option));
        }
    }
    const std::string operands = takes_source(command) ? "words=$patterns files=true"
                                 : takes_file(command) ? "words='' files=true"
                                                       : "words=''";
    return text +
           fmt::format("        *) if [[ $current == -* ]]; then words='{}'; else {}; fi ;;\n"
                       "        esac\n        ;;\n",
                       spaced(names), operands);
}

std::string zsh_quoted(std::string_view text) {
    std::string quoted = "'";
    for (const char c : text) {
        quoted += c == '\'' ? "'\\''" : std::string(1, c);
    }
    return quoted + "'";
}

std::string zsh_option(const Option& option) {
    std::string rest = fmt::format("[{}]", escaped(option.help, "[]\\"));
    if (!option.value.empty()) {
        const std::string action = takes_file(option)       ? "_files"
                                   : option.choices.empty() ? " "
                                                            : "(" + spaced(option.choices) + ")";
        rest += fmt::format(":{}:{}", escaped(option.value, ":"), action);
    }
    std::string text =
        " \\\n            " +
        zsh_quoted(fmt::format("{}{}{}", option.name, option.value.empty() ? "" : "=", rest));
    return option.letter == 0 ? text
                              : text + " " + zsh_quoted(fmt::format("-{}{}", option.letter, rest));
}

std::string fish_quoted(std::string_view text) {
    return "'" + escaped(text, "'\\") + "'";
}

} // namespace

std::string bash_completion(const Program& program) {
    std::vector<std::string_view> names;
    std::string cases;
    for (const Command& command : program.commands) {
        names.push_back(command.name);
        cases += bash_case(command);
    }
    return fmt::format(R"bash(_{0}() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
    local words='' files=false patterns='{1}'
    # Bash splits --to=rle into three words.
    [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    [[ $current != = ]] || current=''
    case ${{COMP_WORDS[1]}} in
    --generate) words='man bash zsh fish' ;;
{2}    esac
    if ((COMP_CWORD == 1)); then
        words='{3} --help --version --generate' files=false
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current"; ! $files || compgen -f -- "$current")
}}
complete -o filenames -F _{0} {0}
)bash",
                       program.name, spaced(detail::builtin_names()), cases, spaced(names));
}

std::string zsh_completion(const Program& program) {
    std::string names;
    std::string cases;
    for (const Command& command : program.commands) {
        names += "\n        " + zsh_quoted(fmt::format("{}:{}", command.name, command.summary));
        cases += fmt::format("    {})\n        _arguments -s", command.name);
        for (const Option& option : options_of(command)) {
            cases += zsh_option(option);
        }
        cases += takes_source(command)
                     ? fmt::format(" \\\n            '*:SOURCE:_{}_sources' ;;\n", program.name)
                 : takes_file(command) ? " '*:FILE:_files' ;;\n"
                                       : " '*: : ' ;;\n";
    }
    return fmt::format(R"zsh(#compdef {0}
_{0}_sources() {{
    _alternative 'files:file:_files' 'patterns:built-in pattern:({1})'
}}
_{0}() {{
    local -a known=({2}
        '--help:show the help' '--version:show the version'
        '--generate:print the man page or completions')
    if ((CURRENT == 2)); then
        _describe command known
        return
    fi
    shift words
    ((CURRENT--))
    case $words[1] in
    --generate) compadd man bash zsh fish ;;
{3}    esac
}}
if [[ $funcstack[1] == _{0} ]]; then _{0} "$@"; else compdef _{0} {0}; fi
)zsh",
                       program.name, spaced(detail::builtin_names()), names, cases);
}

std::string fish_completion(const Program& program) {
    const std::string first = fmt::format("complete -c {} -n __fish_use_subcommand", program.name);
    std::string text = fmt::format("complete -c {0} -f\n{1} -l help\n{1} -l version\n"
                                   "{1} -l generate -x -a 'man bash zsh fish'\n",
                                   program.name, first);
    for (const Command& command : program.commands) {
        text += fmt::format("{} -a {} -d {}\n", first, command.name, fish_quoted(command.summary));
        const std::string within = fmt::format("complete -c {} -n '__fish_seen_subcommand_from {}'",
                                               program.name, command.name);
        if (takes_source(command)) {
            text += fmt::format("{} -F -a '{}'\n", within, spaced(detail::builtin_names()));
        } else if (takes_file(command)) {
            text += within + " -F\n";
        }
        for (const Option& option : options_of(command)) {
            const std::string value = option.value.empty() ? ""
                                      : takes_file(option)
                                          ? " -r -F"
                                          : fmt::format(" -x -a '{}'", spaced(option.choices));
            text += fmt::format("{} -l {}{}{} -d {}\n", within, option.name.substr(2),
                                option.letter == 0 ? "" : fmt::format(" -s {}", option.letter),
                                value, fish_quoted(option.help));
        }
    }
    return text;
}

} // namespace vivace::cli
