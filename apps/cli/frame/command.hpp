/// How a command describes itself. The description is plain data, from which come the parsing of
/// its arguments and its help. commands/run.cpp is an example.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "job/options/values.hpp"

namespace vivace::cli {

using detail::UsageError;

/// Runs a check of the library's on what the user typed, so that its `Error` is a `UsageError`.
template <class Check>
auto as_usage(Check check) try {
    return check();
} catch (const Error& error) {
    throw UsageError(error.what());
}

/// What the user typed, by the options' long names, such as `--output`. An option that was not
/// given, or that the command does not have, reads as nothing. A bad value throws `UsageError`.
/// A bare `--` reads as a flag.
class Arguments {
public:
    using Values = std::map<std::string, std::string, std::less<>>;

    Arguments(std::vector<std::string> operands, Values values)
        : operands_(std::move(operands)), values_(std::move(values)) {}

    const std::vector<std::string>& operands() const { return operands_; }

    bool has(std::string_view option) const { return values_.contains(option); }
    std::optional<std::string> text(std::string_view option) const;
    /// From 0 up, of any size.
    std::optional<Integer> count(std::string_view option) const;
    std::optional<std::int64_t> whole(std::string_view option, std::int64_t least,
                                      std::int64_t most) const;
    std::optional<double> real(std::string_view option, double least, double most) const;
    std::optional<double> seconds(std::string_view option) const;
    /// So many, of any size, between commas. `wanted` is how a message describes them.
    std::optional<std::vector<Integer>> integers(std::string_view option, std::ptrdiff_t count,
                                                 std::string_view wanted) const;

private:
    std::vector<std::string> operands_;
    Values values_;
};

struct Option {
    /// With its dashes: `--generations`.
    std::string_view name{};
    /// The short form without its dash, if there is one.
    char letter = 0;
    /// What help calls the value, such as `N` or `FILE`. Empty for a flag.
    std::string_view value{};
    /// A phrase in lower case, with no full stop.
    std::string_view help{};
    /// What help gives as the default. The command applies it.
    std::string_view fallback{};
    /// If there are any, nothing else is accepted, and the value arrives spelled as it is here.
    std::span<const std::string_view> choices{};
    bool required = false;
};

/// Options that help shows under one heading.
struct OptionGroup {
    std::string_view title{};
    std::vector<Option> options{};
};

/// What a command takes besides options.
struct Operand {
    enum class Count : std::uint8_t { none, optional, one, one_or_two, any };

    std::string_view name{};
    Count count = Count::none;
    std::string help{};
};

struct Example {
    /// A whole command line.
    std::string_view line{};
    std::string_view meaning{};
};

struct Command {
    std::string_view name{};
    /// One short line, for the list of commands.
    std::string_view summary{};
    /// Sentences, which help wraps. A newline starts a paragraph.
    std::string_view description{};
    Operand operand{};
    std::vector<OptionGroup> groups{};
    std::vector<Example> examples{};
    /// Ends with status 0 by returning. Throwing `UsageError` gives status 2, an `Ending` its own,
    /// and anything else 1; the frame prints the message.
    std::function<void(const Arguments&)> run{};

    /// Those of every group, and `--help`.
    std::vector<Option> options() const;
};

struct Program {
    std::string_view name{};
    std::string_view description{};
    std::vector<Command> commands{};
    std::vector<Example> examples{};
};

/// Reads the words that follow the command's name. If they ask for `--help`, nothing else is
/// checked. `title` is what messages call the command: `vivace run`. Throws `UsageError`.
Arguments parse_arguments(const Command& command, const std::string& title,
                          std::span<const std::string> words);

/// All of a `main`: runs the command that the arguments name, and returns the exit status.
int run_program(const Program& program, int argc, const char* const* argv);

} // namespace vivace::cli
