#include <array>

#include <fmt/core.h>

#include "core/work.hpp"
#include "frame/console.hpp"
#include "frame/interrupt.hpp"
#include "options/options.hpp"
#include "platform/file.hpp"
#include "platform/terminal.hpp"

namespace vivace::cli {
namespace {

std::string prompt_for_paste() {
    // A terminal hands over one line at a time, and silently drops what exceeds this.
    constexpr std::size_t longest_line = 4096;
    tell(std::string("Paste a pattern, then press ") + platform::keys_to_end_input + '.');
    std::string text;
    std::array<char, longest_line> line{};
    const auto input = platform::File::borrow(platform::standard_input);
    while (const std::size_t size = input.read(line)) {
        text.append(line.data(), size);
        if (size == longest_line) {
            // Read on, or the shell would take the rest of the paste for commands.
            while (input.read(line) > 0) {
            }
            throw Error("stdin: a line is too long for the terminal, which cut it short; save the "
                        "pattern to a file, and name that");
        }
    }
    return text;
}

Source load_or_prompt(const std::string& name, const ReadOptions& options,
                      const detail::Overrides& changes) {
    if (name == "-" && platform::is_terminal(platform::standard_input)) {
        return make_source(
            detail::load_text(prompt_for_paste(), "stdin", changes.for_reading({options})), name,
            changes);
    }
    // Patiently, so that a small source is read even when the time is up.
    const detail::Work reading(
        [&](const Progress&) {
            throw_if_interrupted();
            if (out_of_time()) {
                throw OutOfTime("while reading " + printable(name));
            }
            return true;
        },
        {.asking = detail::Asking::patiently});
    Source source = detail::load_source(name, options, changes);
    if (source.mark && source.mark->origin.random.is_random()) {
        const RandomUpdates& random = source.mark->origin.random;
        note(fmt::format(
            "{} is from a run with --synchrony {} --noise {} --seed {}; only those continue it",
            name, random.synchrony, random.noise, *random.seed));
    }
    return source;
}

} // namespace

Source load_named_source(const std::string& name, const ReadOptions& options,
                         const detail::Overrides& changes) {
    if (options.pick == detail::every_pattern) {
        throw UsageError("--pick: this command takes one pattern; give its number");
    }
    return load_or_prompt(name, options, changes);
}

std::vector<Source> load_picked(const std::string& name, const Arguments& arguments,
                                const detail::Overrides& changes) {
    std::vector<Source> sources;
    sources.push_back(load_or_prompt(name, read_options(arguments), changes));
    for (detail::Loaded& other : std::exchange(sources.front().rest, {})) {
        sources.push_back({std::move(other), name});
    }
    return sources;
}

std::vector<std::string> source_names(const Arguments& arguments) {
    return arguments.operands().empty() ? std::vector<std::string>{"-"} : arguments.operands();
}

Operand source_operand(Operand::Count count) {
    return {.name = "SOURCE",
            .count = count,
            .help = fmt::format("A file, - for stdin (the default), a matrix such as "
                                "'[[0,1],[1,1]]', an apgcode such as xq4_153, or a built-in name: "
                                "{}.",
                                detail::list_in_words(detail::builtin_names()))};
}

Source load_source(const Arguments& arguments) {
    return load_named_source(source_names(arguments).front(), read_options(arguments),
                             overrides(arguments));
}

void for_each_source_name(const Arguments& arguments,
                          const std::function<void(const std::string&)>& visit) {
    const std::vector<std::string> names = source_names(arguments);
    bool failed = false;
    for (const std::string& name : names) {
        try {
            visit(name);
        } catch (const UsageError&) {
            throw;
        } catch (const StdoutError&) {
            throw;
        } catch (const Error& error) {
            flush();
            // Among several sources, the message must say which one it is about.
            const std::string_view message = error.what();
            const bool is_placed = names.size() == 1 || message.starts_with(printable(name));
            tell(is_placed ? std::string(message) : fmt::format("{}: {}", name, message));
            failed = true;
        }
        flush();
    }
    if (failed) {
        throw Ending(Status::failure, "");
    }
}

} // namespace vivace::cli
