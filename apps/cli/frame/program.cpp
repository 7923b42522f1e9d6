#include <algorithm>
#include <filesystem>
#include <new>

#include <fmt/core.h>

#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "format/names/builtins.hpp"
#include "frame/command.hpp"
#include "frame/console.hpp"
#include "frame/help.hpp"
#include "frame/interrupt.hpp"
#include "frame/manual.hpp"
#include "frame/parser.hpp"

namespace vivace::cli {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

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

void dispatch(const Program& program, std::span<const std::string> words) {
    const std::string& first = words.front();
    const std::span<const std::string> rest = words.subspan(1);
    if (first == "--version") {
        print_line(fmt::format("{} {}", program.name, VIVACE_VERSION));
    } else if (first == "--generate") {
        print(generate_manual(program, VIVACE_VERSION, rest));
    } else if (first == "--help" || first == "-h" || first == "help") {
        print(rest.empty() ? help_for(program)
                           : help_for(program, command_named(program, rest.front())));
    } else {
        const Command& command = command_named(program, first);
        const Arguments arguments =
            parse_arguments(command, fmt::format("{} {}", program.name, command.name), rest);
        if (arguments.has("--help")) {
            print(help_for(program, command));
        } else {
            command.run(arguments);
        }
    }
}

/// The results that came before a failure are still good, so they go out first.
int fail(int status, std::string_view message) {
    try {
        flush();
    } catch (const StdoutError& error) {
        tell(error.what());
    }
    if (!message.empty()) {
        tell(message);
    }
    return status;
}

} // namespace

int run_program(const Program& program, int argc, const char* const* argv) {
    install_signal_handlers();
    try {
        if (argc < 2) {
            tell_page(help_for(program));
            return usage_status;
        }
        dispatch(program, std::vector<std::string>(argv + 1, argv + argc));
        flush();
        return 0;
    } catch (const UsageError& error) {
        return fail(usage_status, error.what());
    } catch (const Interrupted& error) {
        return fail(interrupted_status, error.what());
    } catch (const AlreadyReported&) {
        return fail(failure_status, "");
    } catch (const std::bad_alloc&) {
        return fail(failure_status, detail::allocation_failed);
    } catch (const std::exception& error) {
        return fail(failure_status, error.what());
    }
}

} // namespace vivace::cli
