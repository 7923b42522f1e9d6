#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "core/failure.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "format/names/builtins.hpp"
#include "frame/command.hpp"
#include "frame/console.hpp"
#include "frame/help.hpp"
#include "frame/interrupt.hpp"

namespace vivace::cli {
namespace {

const Command& command_named(const Program& program, const std::string& name) {
    const auto found = std::ranges::find(program.commands, name, &Command::name);
    if (found != program.commands.end()) {
        return *found;
    }
    std::vector<std::string_view> names(program.commands.size());
    std::ranges::transform(program.commands, names.begin(), &Command::name);
    std::string fix = "start with " + detail::list_in_words(names);
    names.insert(names.end(), {"--help", "--version"});
    if (std::error_code ignored;
        detail::builtin_rle(name) || std::filesystem::is_regular_file(name, ignored)) {
        fix =
            fmt::format("to advance it, write '{} run {}'", program.name, detail::printable(name));
    } else if (const auto nearest = detail::nearest_word(name, names)) {
        fix = fmt::format("did you mean '{}'?", *nearest);
    }
    throw UsageError(fmt::format("{}: {} is not a command; {}", program.name,
                                 detail::quoted_excerpt(name), fix));
}

/// `--time-limit` and `--memory` hold for whichever command has them.
void apply_limits(const Arguments& arguments) {
    if (const auto seconds = arguments.seconds("--time-limit")) {
        set_time_limit(*seconds);
    }
    const auto memory = arguments.text("--memory");
    const std::uint64_t bytes = memory ? detail::parse_bytes("--memory", *memory) : 0;
    if (constexpr std::uint64_t mebibyte = 1 << 20;
        bytes < mebibyte && memory == std::to_string(bytes)) {
        note(
            fmt::format("--memory {0} means {0} bytes; for megabytes, write --memory {0}M", bytes));
    }
    // An OpenCL driver's compiler takes hundreds of megabytes that are not the job's.
    const bool has_driver = arguments.text("--engine") == "gpu";
    detail::limit_process_memory(has_driver ? std::max(bytes, detail::resolve_memory(0)) : bytes);
}

void spell_options_of(const Command& command) {
    spellings() = {{"render", "'vivace render'"}, {"check_command", "'vivace check -- COMMAND'"}};
    for (const Option& option : command.options()) {
        std::string name(option.name == "--from" ? "format" : option.name.substr(2));
        std::ranges::replace(name, '-', '_');
        spellings()[name] = option.name;
    }
}

void dispatch(const Program& program, std::span<const std::string> words) {
    const std::string& first = words.front();
    const std::span<const std::string> rest = words.subspan(1);
    if (first == "--version") {
        print_line(fmt::format("{} {}", program.name, VIVACE_VERSION));
    } else if (first == "--generate") {
        if (rest.size() != 1) {
            throw UsageError("--generate: it takes one of " +
                             detail::list_in_words(generated_kinds));
        }
        const auto kind = generated_kinds[detail::parse_choice(first, rest[0], generated_kinds)];
        print(kind == "man" ? man_page(program, VIVACE_VERSION) : completion_script(program, kind));
    } else if (first == "--complete") {
        print(completions(program, rest));
    } else if (first == "--help" || first == "-h" || first == "help") {
        print(rest.empty() ? help_for(program)
                           : help_for(program, command_named(program, rest.front())));
    } else {
        const Command& command = command_named(program, first);
        spell_options_of(command);
        const Arguments arguments =
            parse_arguments(command, fmt::format("{} {}", program.name, command.name), rest);
        if (arguments.has("--help")) {
            print(help_for(program, command));
        } else {
            apply_limits(arguments);
            command.run(arguments);
        }
    }
}

/// The results that came before a failure are still good, so they go out first.
int fail(Status status, std::string_view message) {
    try {
        flush();
    } catch (const StdoutError& error) {
        tell(error.what());
    }
    if (!message.empty()) {
        tell(message);
    }
    return static_cast<int>(status);
}

} // namespace

int run_program(const Program& program, int argc, const char* const* argv) {
    install_signal_handlers();
    try {
        if (argc < 2) {
            tell_page(help_for(program));
            return static_cast<int>(Status::usage);
        }
        dispatch(program, std::vector<std::string>(argv + 1, argv + argc));
        flush();
        return 0;
    } catch (const Cancelled&) {
        return fail(Status::interrupted, Interrupted().what());
    } catch (const std::exception& error) {
        return fail(status_of(error), detail::message_of(error));
    }
}

} // namespace vivace::cli
