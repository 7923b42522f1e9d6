#include <fmt/core.h>

#include "format/streams.hpp"
#include "frame/help.hpp"

namespace vivace::cli {
namespace {

constexpr const char* bash_script = R"(_{0}() {{
    local current=${{COMP_WORDS[COMP_CWORD]#=}} answer words
    answer=$("${{COMP_WORDS[0]/#\~/$HOME}}" --complete "${{COMP_WORDS[@]:1:COMP_CWORD}}")
    words=$(cut -sf1 <<<"$answer")
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current"
                             [[ $answer != files* ]] || compgen -f -- "$current")
}}
complete -o filenames -F _{0} {0}
)";

constexpr const char* zsh_script = R"(#compdef {0}
_{0}() {{
    local -a answer=("${{(@f)$(${{~words[1]}} --complete "${{(@)words[2,CURRENT]}}")}}")
    local -a known=(${{${{answer[2,-1]/$'\t'/:}}%:}})
    _describe word known
    [[ $answer[1] != files ]] || {{ compset -P '--*='; _files }}
    ((compstate[nmatches]))
}}
if [[ $funcstack[1] == _{0} ]]; then _{0} "$@"; else compdef _{0} {0}; fi
)";

constexpr const char* fish_script = R"fish(function __{0}_ask
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set words[1] (string replace -r '^~' $HOME -- $words[1])
    $words[1] --complete $words[2..] "$current"
end
complete -c {0} -f -a '(__{0}_ask | tail -n +2)'
complete -c {0} -F -n '__{0}_ask | string match -q files'
)fish";

std::string offer(std::span<const std::string_view> words, std::string_view prefix = "") {
    std::string lines;
    for (const std::string_view word : words) {
        lines += fmt::format("{}{}\t\n", prefix, word);
    }
    return lines;
}

std::string completions_for(const Command& command, std::span<const std::string> words) {
    // Bash splits --to=rle into three words, and the other shells keep it as one.
    const std::string& current = words.back();
    const std::string prefix =
        current.starts_with("--") ? current.substr(0, current.find('=') + 1) : "";
    const std::string previous = prefix.empty()
                                     ? words[words.size() - (words.end()[-2] == "=" ? 3 : 2)]
                                     : prefix.substr(0, prefix.size() - 1);
    std::string options = "\n";
    for (const Option& option : command.options()) {
        if (!option.value.empty() &&
            (previous == option.name || previous == std::string{'-', option.letter})) {
            return (option.value == "FILE" ? "files\n" : "\n") + offer(option.choices, prefix);
        }
        options += fmt::format("{}\t{}\n", option.name, option.help);
    }
    if (current.starts_with('-')) {
        return options;
    }
    if (command.operand.name.find("SOURCE") != std::string_view::npos) {
        return "files\n" + offer(detail::builtin_names());
    }
    return command.operand.name.starts_with("FILE") ? "files\n" : "\n";
}

} // namespace

std::string completion_script(const Program& program, std::string_view shell) {
    const char* const other = shell == "zsh" ? zsh_script : fish_script;
    return fmt::format(fmt::runtime(shell == "bash" ? bash_script : other), program.name);
}

std::string completions(const Program& program, std::span<const std::string> words) {
    std::string first_words =
        '\n' + offer(std::vector<std::string_view>{"--help", "--version", "--generate"});
    for (const Command& command : program.commands) {
        if (words.size() > 1 && words[0] == command.name) {
            return completions_for(command, words);
        }
        first_words += fmt::format("{}\t{}\n", command.name, command.summary);
    }
    if (words.size() > 1) {
        return '\n' + (words[0] == "--generate" ? offer(generated_kinds) : "");
    }
    return first_words;
}

} // namespace vivace::cli
